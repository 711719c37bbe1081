"""Where a week or a month lies in the year, and what else the calendar knows about it."""

from functools import cache

import numpy as np
import pandas as pd

from clusterwise.data.calendar import holiday_names


def season_length(periods: pd.PeriodIndex) -> int:
    return 52 if periods.freqstr.startswith("W") else 12


def period_names(periods: pd.PeriodIndex) -> pd.Index:
    """Months as 2024-03, and weeks as their first day, which a spreadsheet can sort and read."""
    return pd.Index(
        periods.start_time.strftime("%Y-%m" if season_length(periods) == 12 else "%Y-%m-%d"), name=periods.name
    )


def places_in_year(periods: pd.PeriodIndex) -> np.ndarray:
    """Months as 0 to 11, and weeks as 0 to 51.

    Weeks are counted from New Year in both directions, so that 25 December is always in week 51 and 1 January in
    week 0. A year with 53 weeks repeats a number at midsummer, where it matters least.
    """
    if season_length(periods) == 12:
        return periods.month.to_numpy() - 1
    last_day = periods.asfreq("D", "end")
    day = last_day.day_of_year.to_numpy()
    days_left = 365 + last_day.is_leap_year - day
    return np.where(day <= 182, (day - 1) // 7, 51 - days_left // 7)


def working_days(periods: pd.PeriodIndex) -> np.ndarray:
    """How far each month's count of weekdays is from the usual for that month, as a share. Weeks are all alike."""
    if season_length(periods) == 52:
        return np.zeros(len(periods))
    first = periods.to_timestamp().to_numpy("datetime64[D]")
    following = (periods + 1).to_timestamp().to_numpy("datetime64[D]")
    usual = np.where(periods.month == 2, 28.25, periods.days_in_month) * 5 / 7
    return np.busday_count(first, following) / usual - 1


@cache
def _moving_holidays(country: str, frequency: str, first_year: int) -> dict[str, pd.PeriodIndex]:
    """The periods of each yearly holiday that has no fixed date and no fixed place in the year."""
    days = pd.date_range(f"{first_year}-01-01", periods=45 * 365)
    names = holiday_names(days, country).dropna()
    moving: dict[str, pd.PeriodIndex] = {}
    for name, dates in names.index.groupby(names.to_numpy()).items():
        periods = pd.DatetimeIndex(dates).to_period(frequency).unique()
        fixed = pd.DatetimeIndex(dates).strftime("%m-%d").value_counts().max() > len(periods) / 2
        yearly = periods.year.nunique() > 0.8 * (np.ptp(periods.year) + 1)
        if yearly and not fixed and len(set(places_in_year(periods))) > 1:
            moving[str(name)] = periods
    return moving


def moving_holidays(periods: pd.PeriodIndex, country: str | None) -> dict[str, np.ndarray]:
    """A column of 0 and 1 for each holiday such as Easter, and for the week before it, when people shop."""
    if not country:
        return {}
    holidays = _moving_holidays(country, periods.freqstr, periods[0].year)
    marks = {name: periods.isin(dates) for name, dates in holidays.items()}
    if season_length(periods) == 52:
        marks |= {f"week before {name}": periods.isin(dates - 1) for name, dates in holidays.items()}
    distinct = pd.DataFrame(marks).T.drop_duplicates()  # Good Friday is also the week before Easter Monday
    return {str(name): mark.to_numpy(float)[:, None] for name, mark in distinct.iterrows() if mark.any()}
