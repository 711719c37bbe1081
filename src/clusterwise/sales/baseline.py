"""Sales = baseline · lift. The lift is what weekdays, drivers and events explain, and the members forecast the rest."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from clusterwise.sales.arrays import ratio
from clusterwise.sales.drivers import fit_drivers
from clusterwise.sales.events import fit_events
from clusterwise.sales.history import History, SalesTable
from clusterwise.sales.weekdays import weekday_factors, without_closures


class Decomposition:
    """A history's `lift`, up to the horizon, and its `baseline`: the history as it would have been at a lift of 1.

    Weekdays, drivers and events are fitted in turn, each to what the earlier ones have left.
    """

    def __init__(self, history: History) -> None:
        is_daily = history.table.period == "day"
        rest = history
        self.lift = np.ones((len(history.periods), 1))
        self.driver_effects = pd.DataFrame()
        if is_daily:
            history = replace(history, values=without_closures(history.values))
            self.lift = weekday_factors(history)
            rest = history.divided(self.lift)
        if history.drivers:
            factors, self.driver_effects = fit_drivers(rest)
            self.lift = self.lift * factors
            rest = rest.divided(factors)
        factors, self.event_effects = fit_events(rest)
        self.lift = self.lift * factors
        self.baseline = _weekly_means(history, self.lift) if is_daily else history.divided(self.lift)


def _weekly_means(history: History, lift: np.ndarray) -> History:
    """Daily sales without their lift, as means over weeks that end at the origin."""
    weeks = len(history) // 7
    sales = history.values[-7 * weeks :].reshape(weeks, 7, -1)
    factors = lift[: len(history)][-7 * weeks :].reshape(sales.shape)
    means = ratio(np.nansum(sales * (factors > 0), axis=1), (factors * ~np.isnan(sales)).sum(axis=1), np.nan)
    last_day = history.periods[len(history) - 1].start_time
    index = pd.period_range(end=last_day, periods=weeks, freq=pd.offsets.Week(weekday=last_day.day_of_week))
    table = SalesTable(pd.DataFrame(means, index), -(-history.horizon // 7))
    return History(table, weeks, np.arange(len(history.columns)), means, table.periods, {})


def driver_effects(history: History) -> pd.DataFrame:
    """The % by which each driver moves a typical product's sales, with a 95 % interval and the products' range."""
    return history.once(Decomposition).driver_effects.copy()


def event_effects(history: History) -> pd.DataFrame:
    """The % by which all sales during each event lay above the ordinary periods nearby, with a 95 % interval."""
    return history.once(Decomposition).event_effects.copy()


@dataclass(frozen=True)
class WithLift:
    """Forecast the baseline, and multiply it by the coming lift."""

    method: Callable[..., np.ndarray]
    arguments: tuple[Any, ...] = ()  # what the method takes after the history

    def __call__(self, history: History) -> np.ndarray:
        forecast = history.once(Decomposition).baseline.once(self.method, *self.arguments)
        if history.table.period == "day":
            forecast = forecast.repeat(7, axis=0)[: history.horizon]
        return forecast * history.once(Decomposition).lift[len(history) :]
