"""Contracts as parts that add up, read from a YAML file. docs/contracts.md describes the format."""

from datetime import date
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from clusterwise.data.catalogue import catalogue, locate
from clusterwise.errors import InputError
from clusterwise.files import DATA, read_yaml, validated
from clusterwise.parameters import TimeZone
from clusterwise.tariff import magnitudes
from clusterwise.tariff.windows import Rate, Strict, Window, check_rates

FORMAT = 1
THESIS_CONTRACTS = DATA / "contracts" / "thesis.yml"
Rates = Annotated[list[Rate], AfterValidator(check_rates)]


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


class Parts(Strict):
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


class Contract(Parts):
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
    common: Parts | None = None
    contracts: dict[str, Contract] = Field(min_length=1)

    def tax_on(self, parts: Parts) -> float:
        """The share of tax on these parts. The common one serves for offers that state none."""
        if parts.tax is None and self.common:
            return self.common.tax or 0
        return parts.tax or 0


def read_contracts(path: str | Path | None = None) -> Offers:
    """`path` may also be a name from the catalogue. The default is the thesis's offers."""
    if str(path) in catalogue():
        path = locate(str(path), "contracts").files[0]
    path = Path(path or THESIS_CONTRACTS).expanduser()
    content = read_yaml(path)
    if isinstance(content, dict) and isinstance(content.get("format"), int) and content["format"] > FORMAT:
        raise InputError(f"{path}: written in format {content['format']}. Upgrade clusterwise to read it.")
    offers = validated(Offers, content, str(path))
    magnitudes.check_offers(offers, str(path))
    return offers
