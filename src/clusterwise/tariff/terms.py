"""Which dates the readings stand for, where a contract's rates have dates."""

from datetime import date, timedelta
from typing import NamedTuple

import pandas as pd

from clusterwise.errors import InputError
from clusterwise.tariff.contracts import Offers, PriceComponents
from clusterwise.tariff.windows import EARLIEST, term


class RateDates(NamedTuple):
    dates: pd.DatetimeIndex
    note: str = ""
    has_unused_rate: bool = False


def year_from(start: date, days: pd.DatetimeIndex) -> pd.DatetimeIndex:
    """Each day moved by whole years into the twelve months from `start`.

    >>> year_from(date(2025, 3, 1), pd.to_datetime(["2024-02-10", "2024-03-01"])).strftime("%Y-%m-%d").tolist()
    ['2026-02-10', '2025-03-01']
    """
    comes_round_later = 100 * days.month + days.day < 100 * start.month + start.day
    years = start.year - days.year + comes_round_later
    months = (days.to_period("M") + 12 * years.to_numpy()).to_timestamp()
    return months + pd.to_timedelta(days.day.to_numpy().clip(max=months.days_in_month) - 1, unit="D")


def _term(parts: PriceComponents) -> tuple[date, date]:
    firsts, lasts = zip(term(parts.rates), term(parts.export.rates), strict=True)
    return max(firsts), min(lasts)


def _changes(parts: PriceComponents) -> list[date]:
    """The days on which a dated part begins, or has just ended."""
    starts = [window.start for window in parts.windows if window.start]
    return starts + [window.end + timedelta(days=1) for window in parts.windows if window.end]


def _starts_to_try(parts: PriceComponents, offers: Offers, days: pd.DatetimeIndex) -> list[date | None]:
    """First days of the twelve months to bill, best first. None stands for the readings' own dates."""
    first, last = _term(parts)
    own_term = first if first > EARLIEST else last - timedelta(days=364)
    if offers.start:
        return [offers.start, own_term]
    # Once one offer lies ahead, all that say something about the time ahead are compared over the same months.
    newest = max(_term(contract)[0] for contract in offers.contracts.values())
    if newest > days[0].date() and max(_changes(parts)) > days[-1].date():
        return [newest, None, own_term]
    return [None, own_term]


def contract_dates(name: str, parts: PriceComponents, offers: Offers, days: pd.DatetimeIndex) -> RateDates:
    """The date on which each of `days` looks up dated parts' rates, and a sentence on that where one is needed."""
    first, last = _term(parts)
    for start in _starts_to_try(parts, offers, days):
        dates = year_from(start, days) if start else days
        if dates.min().date() < first or dates.max().date() > last:
            continue
        if start:
            return RateDates(dates, f"The dated rates of {name} are those of the twelve months from {start}.")
        later = [window.start for window in parts.windows if window.start and window.start > days[-1].date()]
        if later:
            note = (
                f"The rate of {name} from {min(later)} comes after the readings and is not used. To price a later "
                "year, give its first day as `start` at the top of the contracts file."
            )
            return RateDates(dates, note, has_unused_rate=True)
        return RateDates(dates)
    raise InputError(
        f"The rates of {name} run from {first} to {last}, which leaves some of the readings' months without a price. "
        "Add the rate that follows, or bill those months alone with meters_start and meters_end."
    )


def check_event_days(name: str, events: list[date], dates: pd.DatetimeIndex) -> None:
    """Readings from a year that the list does not cover would miss every dear day."""
    days = pd.to_datetime(events)
    if not days.isin(dates).any() and year_from(dates.min().date(), days).isin(dates).any():
        raise InputError(
            f"None of the event days of {name} lies between {dates.min():%Y-%m-%d} and {dates.max():%Y-%m-%d}. "
            "Add that period's days to `dates`."
        )
