"""Exchange prices for the intervals of the readings, in their own year and in others."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from clusterwise.data import PER_EURO, Reading
from clusterwise.data.clock import local_days
from clusterwise.errors import InputError
from clusterwise.tariff.contracts import Offers

_WITH_CENTS = ("EUR", "USD", "AUD", "CAD", "NZD", "SGD", "HKD", "ZAR")
_EXCHANGE_RANGE = (0.8, 20_000)  # euros per MWh, for the price that a twentieth of all intervals exceed
_EDGE = pd.Timedelta(hours=2)  # a market's year and the local year differ by an hour or two at each end


def _check_magnitude(prices: pd.Series, currency: str, file: str) -> None:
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


def exchange_prices(reading: Reading, offers: Offers) -> pd.Series:
    """The prices that were read, per MWh, in the offers' currency and without VAT."""
    file, currency = reading.files[0], reading.unit.split("/")[0]
    if currency == "currency" and offers.currency not in _WITH_CENTS:
        raise InputError(
            f"{file}: prices are in cents, but the contracts in {offers.currency}. Convert one, or if these are its "
            "hundredths, name it as `currency` in prices_format."
        )
    if currency not in (offers.currency, "currency"):
        raise InputError(f"{file}: prices are in {reading.unit}, but the contracts in {offers.currency}. Convert one.")
    prices = reading.frame["prices"]
    _check_magnitude(prices, offers.currency, str(file))
    if not reading.includes_vat:
        return prices
    if not offers.vat and any(offers.tax_on(offer) for offer in offers.contracts.values() if offer.follows_exchange):
        raise InputError(
            f"{file}: the prices include VAT, and the contracts would add their `tax` to it. Give prices without VAT, "
            "or enter the contracts with VAT and set `vat`."
        )
    return prices / (1 + offers.vat)


def own_year(index: pd.DatetimeIndex) -> int:
    return int(index[len(index) // 2].year)


def same_weekday_in(days: pd.DatetimeIndex, year: int) -> pd.DatetimeIndex:
    """For each day, the day of `year` that is nearest in the season and has the same weekday.

    >>> same_weekday_in(pd.to_datetime(["2019-01-01", "2019-07-04"]), 2022).strftime("%a %d %b").tolist()
    ['Tue 04 Jan', 'Thu 07 Jul']
    """
    moved = pd.Timestamp(year, 1, 1) + pd.to_timedelta(days.day_of_year - 1, unit="D")
    moved += pd.to_timedelta((days.day_of_week - moved.day_of_week + 3) % 7 - 3, unit="D")
    return moved + pd.to_timedelta(7 * (year - moved.year), unit="D")


def _prices_at(prices: pd.Series, instants: pd.DatetimeIndex) -> np.ndarray:
    """NaN where there is no price, except just beyond either end of the series."""
    first, last = prices.index[0], prices.index[-1]
    instants = instants.where((instants >= first) | (instants < first - _EDGE), first)
    instants = instants.where((instants <= last) | (instants > last + _EDGE), last)
    return prices.reindex(instants).to_numpy()


def aligned_prices(
    prices: pd.Series, times: pd.DatetimeIndex, year: int, own: int
) -> Iterator[tuple[np.ndarray, bool]]:
    """The ways to price `times` in one price year, best first: the prices, and whether they are of other days.

    `own` is the readings' own year. Local time is read on the clock of `prices`; where that is the clock of `times`
    too, each time meets its own instant.
    """
    wall = times.tz_localize(None)
    days = local_days(times)

    def on_days(dates: pd.DatetimeIndex) -> np.ndarray:
        is_summer_time = ~wall.duplicated()  # of the hour that comes twice in autumn, the first
        moved = (dates + (wall - days)).tz_localize(prices.index.tz, is_summer_time, nonexistent="shift_forward")
        return _prices_at(prices, moved)

    if year == own:
        yield _prices_at(prices, times) if prices.index.tz == times.tz else on_days(days), False
    # Readings that straddle New Year fall back on the prices of one year.
    if (days[0].year, days[-1].year) != (year, year):
        yield on_days(same_weekday_in(days, year)), True


def whole_months(times: pd.DatetimeIndex) -> pd.DatetimeIndex:
    """The same regular grid, extended to the start of its first month and the end of its last."""
    step = times[1] - times[0]
    margin = pd.Timedelta(days=32)
    wider = pd.date_range(times[0] - margin, times[-1] + margin, freq=step, unit=times.unit)
    months = wider.tz_localize(None).to_period("M")
    return wider[(months >= f"{times[0]:%Y-%m}") & (months <= f"{times[-1]:%Y-%m}")]


def averaged(prices: pd.Series, averaging: str) -> np.ndarray:
    """Each price replaced by the plain mean of its day or month. One missing price leaves that mean missing."""
    if averaging == "interval":
        return prices.to_numpy()
    periods = prices.index.tz_localize(None).to_period({"day": "D", "month": "M"}[averaging])
    return prices.groupby(periods).transform("mean", skipna=False).to_numpy()
