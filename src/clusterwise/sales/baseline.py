"""Sales = baseline · lift. The lift is what weekdays, drivers and events explain, and the members forecast the rest."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from clusterwise.sales.arrays import ratio
from clusterwise.sales.drivers import without_drivers
from clusterwise.sales.events import event_factors
from clusterwise.sales.history import History, SalesTable
from clusterwise.sales.weekdays import without_closures


def lift(history: History) -> np.ndarray:
    """The factor by which weekdays, drivers and events multiply sales, up to the horizon."""
    adjusted, factors = without_drivers(history)
    return factors * event_factors(adjusted)


def baseline(history: History) -> History:
    """The history as it would have been at a lift of 1. Days become their means over weeks that end at the origin."""
    if history.table.period != "day":
        return history.divided(history.once(lift))
    weeks = len(history) // 7
    sales = without_closures(history.values)[-7 * weeks :].reshape(weeks, 7, -1)
    factors = history.once(lift)[: len(history)][-7 * weeks :].reshape(sales.shape)
    means = ratio(np.nansum(sales * (factors > 0), axis=1), (factors * ~np.isnan(sales)).sum(axis=1), np.nan)
    last_day = history.periods[len(history) - 1].start_time
    index = pd.period_range(end=last_day, periods=weeks, freq=pd.offsets.Week(weekday=last_day.day_of_week))
    table = SalesTable(pd.DataFrame(means, index), -(-history.horizon // 7))
    return History(table, weeks, np.arange(len(history.columns)), means, table.periods, {})


@dataclass(frozen=True)
class WithLift:
    """Forecast the baseline, and multiply it by the coming lift."""

    method: Callable[..., np.ndarray]
    arguments: tuple[Any, ...] = ()  # what the method takes after the history

    def __call__(self, history: History) -> np.ndarray:
        forecast = history.once(baseline).once(self.method, *self.arguments)
        if history.table.period == "day":
            forecast = forecast.repeat(7, axis=0)[: history.horizon]
        return forecast * history.once(lift)[len(history) :]
