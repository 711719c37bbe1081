"""Contracts as parts that add up, read from a YAML file. docs/contracts.md describes the format."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from clusterwise.data import PER_EURO
from clusterwise.data.catalogue import catalogue, locate
from clusterwise.errors import InputError
from clusterwise.files import DATA, read_yaml, validated
from clusterwise.parameters import TimeZone
from clusterwise.tariff.windows import Rate, Strict, Window, check_rates

FORMAT = 1
THESIS_CONTRACTS = DATA / "contracts" / "thesis.yml"
Rates = Annotated[list[Rate], AfterValidator(check_rates)]

# Our limits, in euros. They leave room for critical-peak rates, and for margins that include network fees and taxes.
_HIGHEST_PRICE = 3.0
_HIGHEST_ADDITION = 0.35
_HIGHEST_LONE_MARGIN = 0.2  # where there is no fixed offer to hold it against
_HIGHEST_DAILY_FEE = 25.0
_LOWEST_PRICE = 0.001
_ORDINARY_PRICE = 0.1


def _check_limits(limits: list[float | None], parts: str, key: str) -> None:
    bounds = [limit or np.inf for limit in limits]
    if bounds and (bounds[-1] < np.inf or bounds != sorted(set(bounds))):
        raise ValueError(f"{parts} need rising `{key}` limits, and none on the last")


class Step(Strict):
    up_to_kw: float | None = Field(None, gt=0)
    fee: float


class Demand(Window):
    """A monthly charge on the mean of the `peaks` highest daily peaks, each a mean power over `minutes`."""

    price_per_kw: float | None = Field(None, ge=0)
    steps: list[Step] = []
    above_kw: float = Field(0, ge=0)
    minutes: int | None = Field(None, gt=0)
    peaks: int = Field(1, ge=1, le=31)

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.price_per_kw is None and not self.steps:
            raise ValueError("a demand charge needs price_per_kw or steps")
        if self.minutes and 24 * 60 % self.minutes:
            raise ValueError("`minutes` must divide a day evenly, like 15, 30 or 60")
        _check_limits([step.up_to_kw for step in self.steps], "steps", "up_to_kw")
        return self


class Tier(Strict):
    up_to: float | None = Field(None, gt=0)
    price: float


class Spot(Strict):
    margin: float = 0
    factor: float = Field(1, gt=0, le=10)
    averaging: Literal["interval", "day", "month"] | None = None
    cap: float | None = None
    floor: float | None = None

    @model_validator(mode="after")
    def _cap_above_floor(self) -> Self:
        if self.cap is not None and self.floor is not None and self.cap < self.floor:
            raise ValueError("the cap is below the floor; swap them")
        return self


class Export(Strict):
    price: float = 0
    rates: Rates = []
    spot: bool = False


class PriceComponents(Strict):
    """What one offer charges for, or what all offers have in common."""

    monthly_fee: float = 0
    daily_fee: float = 0
    price: float | None = None
    rates: Rates = []
    spot: Spot | None = None
    consumption_effect: bool = False
    price_cap: float | None = Field(None, gt=0)
    tiers: list[Tier] = []
    demand: list[Demand] = []
    export: Export | None = None
    tax_per_kwh: float = 0
    tax: float | None = Field(None, ge=0, lt=1)
    clock: TimeZone | None = None

    @property
    def follows_exchange(self) -> bool:
        """Whether the price of the energy bought depends on exchange prices."""
        return self.spot is not None or self.consumption_effect

    @property
    def needs_prices(self) -> bool:
        return self.follows_exchange or bool(self.export and self.export.spot)

    @property
    def export_rates(self) -> list[Rate]:
        return self.export.rates if self.export else []

    @property
    def windows(self) -> list[Window]:
        return [*self.rates, *self.demand, *self.export_rates]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        _check_limits([tier.up_to for tier in self.tiers], "tiers", "up_to")
        if self.tiers and self.price_cap:
            raise ValueError("price_cap cannot be combined with tiers; lower the tiers' own prices instead")
        return self


class Contract(PriceComponents):
    @model_validator(mode="after")
    def _has_energy_price(self) -> Self:
        if self.price is None and not (self.rates or self.spot or self.tiers):
            raise ValueError("no price for energy; give price (0 if there is none), rates, spot or tiers")
        return self


class Offers(Strict):
    format: Literal[1]
    title: str = "the contracts given"
    currency: str = Field(pattern="^[A-Z]{3}$")
    vat: float = Field(ge=0, lt=1)
    country: str | None = None
    start: date | None = None
    common: PriceComponents | None = None
    contracts: dict[str, Contract] = Field(min_length=1)

    def tax_on(self, parts: PriceComponents) -> float:
        """The share of tax on these parts. The common one serves for offers that state none."""
        if parts.tax is None and self.common:
            return self.common.tax or 0
        return parts.tax or 0


def _fixed_prices(parts: PriceComponents) -> list[float]:
    prices = [parts.price or 0, *(rate.price for rate in parts.rates), *(tier.price for tier in parts.tiers)]
    return [price for price in prices if price > 0]


def _amounts(parts: PriceComponents, highest_margin: float) -> Iterator[tuple[str, float | None, float]]:
    """Each amount that could be in cents: its place, its value and its limit in euros."""
    yield "price", parts.price, _HIGHEST_PRICE
    yield "price_cap", parts.price_cap, _HIGHEST_PRICE
    yield "tax_per_kwh", parts.tax_per_kwh, _HIGHEST_ADDITION
    yield "daily_fee", parts.daily_fee, _HIGHEST_DAILY_FEE
    for number, rate in enumerate(parts.rates, 1):
        yield f"rates > {number}", rate.price, _HIGHEST_PRICE
    for number, tier in enumerate(parts.tiers, 1):
        yield f"tiers > {number}", tier.price, _HIGHEST_PRICE
    if parts.spot:
        yield "spot > margin", parts.spot.margin, highest_margin
        yield "spot > cap", parts.spot.cap, _HIGHEST_PRICE
        yield "spot > floor", parts.spot.floor, _HIGHEST_PRICE
    if parts.export:
        yield "export > price", parts.export.price, _HIGHEST_PRICE
    for number, rate in enumerate(parts.export_rates, 1):
        yield f"export > rates > {number}", rate.price, _HIGHEST_PRICE


def _check_magnitudes(offers: Offers, file: str) -> None:
    """Refuse prices that were typed in cents, or are a thousand times off."""
    currency = offers.currency
    top_prices = {
        name: max(_fixed_prices(contract))
        for name, contract in offers.contracts.items()
        if _fixed_prices(contract) and not contract.spot
    }
    if currency in PER_EURO:
        per_euro = PER_EURO[currency]
    elif top_prices:  # in any other currency, the offers are held against each other
        per_euro = min(top_prices.values()) / _ORDINARY_PRICE
    else:
        return

    # A margin of 0.24 cents typed as 0.24 could be a real amount, but it is above what the rivals ask for a whole kWh.
    highest_margin = _HIGHEST_LONE_MARGIN
    if top_prices:
        highest_margin = min(_HIGHEST_ADDITION, max(_ORDINARY_PRICE, max(top_prices.values()) / per_euro))

    places: dict[str, PriceComponents] = {
        f"contracts > {name}": contract for name, contract in offers.contracts.items()
    }
    if offers.common:
        places["common"] = offers.common
    faults = [
        f"{place} > {key} is {value:g} {currency} (if that is cents, write {value / 100:g})"
        for place, parts in places.items()
        for key, value, limit in _amounts(parts, highest_margin)
        if value and abs(value) > limit * per_euro
    ]
    if faults:
        raise InputError(
            f"{file}: too high to be meant: {'; '.join(faults)}. Give amounts in {currency}, not in cents, and prices "
            "for a kWh, not a MWh. A margin or daily fee that really is so high can go in price or monthly_fee."
        )
    for name, price in top_prices.items():
        if price < _LOWEST_PRICE * per_euro:
            raise InputError(
                f"{file}, contracts > {name}: {price:g} {currency} is too low for a kWh, as if it had been divided by "
                f"100 or 1,000 once too often. Give {currency} for a kWh."
            )


def read_contracts(path: str | Path | None = None) -> Offers:
    """The offers in a contracts file, or under a name in the catalogue. The default is the thesis's."""
    if str(path) in catalogue():
        path = locate(str(path), "contracts").files[0]
    path = Path(path or THESIS_CONTRACTS).expanduser()
    content = read_yaml(path)
    if isinstance(content, dict) and isinstance(content.get("format"), int) and content["format"] > FORMAT:
        raise InputError(f"{path}: written in format {content['format']}. Upgrade clusterwise to read it.")
    offers = validated(Offers, content, str(path))
    _check_magnitudes(offers, str(path))
    return offers
