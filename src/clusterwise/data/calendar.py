"""Holidays: the days on which most people in a country do not work, weekends aside."""

from collections import Counter
from datetime import date
from functools import cache

import holidays
import numpy as np
import pandas as pd

from clusterwise.errors import InputError

# Days off for most people that the holidays package files under neither "public" nor "de_facto":
# Denmark's Christmas Eve and New Year's Eve, and the feasts of the majority's church.
_FURTHER_CATEGORIES = {"DK": "optional", "ME": "orthodox", "MK": "orthodox"}
# Kept in most regions, but by a minority of the people: Germany's Reformation Day.
_MINORITY_DAYS = {"DE": "10-31"}


@cache
def _days_off(country: str, year: int) -> dict[date, str]:
    """A year's holidays. With no region given, those kept in more than half of the regions count too."""
    code, _, region = country.upper().partition("-")
    try:
        calendar = holidays.country_holidays(code, region or None)
    except NotImplementedError:
        raise InputError(f"country: no holiday calendar for {country!r}. Use a code such as GR or AU-VIC.") from None
    wanted = ("public", "de_facto", _FURTHER_CATEGORIES.get(code))
    categories = [category for category in calendar.supported_categories if category in wanted]
    days = dict(holidays.country_holidays(code, region or None, year, categories=categories))
    if not region:
        regions = [holidays.country_holidays(code, part, year, categories=categories) for part in calendar.subdivisions]
        votes = Counter(day for regional in regions for day in regional if f"{day:%m-%d}" != _MINORITY_DAYS.get(code))
        for regional in regions:
            days = {day: name for day, name in regional.items() if 2 * votes[day] > len(regions)} | days
    return days


def holiday_names(days: pd.DatetimeIndex, country: str | None) -> pd.Series:
    """Each day's holiday in `country`, such as GR or AU-VIC; missing on other days, and with no country."""
    names: dict[date, str] = {}
    if country:
        for year in range(days.min().year, days.max().year + 1):
            names |= _days_off(country, year)
    return pd.Series(list(names.values()), pd.to_datetime(list(names)), dtype=str).reindex(days.normalize())


def is_holiday(days: pd.DatetimeIndex, country: str | None) -> np.ndarray:
    """Whether each day is a holiday in `country`, such as GR or AU-VIC."""
    return holiday_names(days, country).notna().to_numpy()


def occasions(days: pd.DatetimeIndex, country: str | None) -> np.ndarray:
    """A number that recurs each year for every holiday and each of the two days around it; -1 for other days."""
    names = pd.Series(np.nan, days, dtype=str)
    for shift in (0, 1, -1, 2, -2):
        names = names.mask(names.isna(), (holiday_names(days + pd.Timedelta(days=shift), country) + f" {shift}").array)
    return pd.factorize(names)[0]
