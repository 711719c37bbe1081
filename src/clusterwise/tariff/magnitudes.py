"""Refusing prices that were typed in cents, or are a thousand times off."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pandas as pd

from clusterwise.data import PER_EURO
from clusterwise.errors import InputError

if TYPE_CHECKING:
    from clusterwise.tariff.contracts import Offers, Parts

# Our limits, in euros. They leave room for critical-peak rates, and for margins that include network fees and taxes.
_HIGHEST_PRICE = 3.0
_HIGHEST_ADDITION = 0.35
_HIGHEST_LONE_MARGIN = 0.2  # where there is no fixed offer to hold it against
_HIGHEST_DAILY_FEE = 25.0
_LOWEST_PRICE = 0.001
_ORDINARY_PRICE = 0.1
_EXCHANGE_RANGE = (0.8, 20_000)  # per MWh, for the price that a twentieth of all intervals exceed


def _fixed_prices(parts: "Parts") -> list[float]:
    prices = [parts.price or 0, *(rate.price for rate in parts.rates), *(tier.price for tier in parts.tiers)]
    return [price for price in prices if price > 0]


def _amounts(parts: "Parts", highest_margin: float) -> Iterator[tuple[str, float | None, float]]:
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


def check_offers(offers: "Offers", file: str) -> None:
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

    places: dict[str, Parts] = {f"contracts > {name}": contract for name, contract in offers.contracts.items()}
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


def check_exchange(prices: pd.Series, currency: str, file: str) -> None:
    """`prices` are per MWh."""
    high = prices.abs().quantile(0.95)
    if currency not in PER_EURO or not high > 0:
        return
    lowest, highest = (limit * PER_EURO[currency] for limit in _EXCHANGE_RANGE)
    if not lowest <= high <= highest:
        likely = "kWh" if high < lowest else "MWh"
        raise InputError(
            f"{file}: as read, the prices are about {prices.abs().median():,.4g} {currency}/MWh, which looks a "
            f"thousand times off. If the file is in {currency}/{likely}, set prices_unit: {currency}/{likely}."
        )
