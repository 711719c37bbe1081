"""Forecasts from earlier origins, scored against what then happened."""

from typing import Any

import numpy as np
import pandas as pd

from clusterwise.errors import InputError
from clusterwise.sales.arrays import column_means, ratio, since_first_sale
from clusterwise.sales.calendar import period_names
from clusterwise.sales.drivers import WithDrivers
from clusterwise.sales.history import FEWEST_PERIODS, Forecaster, SalesTable
from clusterwise.sales.pooled import PooledRegression
from clusterwise.sales.seasons import SharedSeasons
from clusterwise.work import progress

_MOST_ORIGINS = 3


def as_forecasters(models: dict[str, Any], seasons: SharedSeasons) -> dict[str, Forecaster]:
    """A forecaster stays as it is. An ordinary regressor takes the place that the networks have in the blend."""
    return {
        name: model if callable(model) else WithDrivers(PooledRegression(model, seasons))
        for name, model in models.items()
    }


def mase_lag(table: SalesTable, origin: int) -> int:
    """A year, where there are yearly changes for at least half a year to average. Otherwise one period."""
    return table.season if origin >= 1.5 * table.season else 1


def backtest_windows(table: SalesTable) -> list[range]:
    """Up to three stretches of periods to test on, the latest first. Each is a horizon, or a third of the table."""
    length = min(table.horizon, len(table) // 3, len(table) - FEWEST_PERIODS)
    if length < 1:
        return []
    holdout = len(table) - length
    origins = range(holdout, max(FEWEST_PERIODS, len(table) // 3) - 1, -length)[:_MOST_ORIGINS]
    return [
        range(origin, origin + length)
        for origin in origins
        if mase_lag(table, origin) == mase_lag(table, holdout)
        and np.isfinite(table.values[origin : origin + length, table.on_sale(origin)]).any()
    ]


def error_scales(history: np.ndarray, lag: int) -> tuple[np.ndarray, np.ndarray]:
    """What MASE and RMSSE divide by.

    MASE takes the mean absolute change over `lag` periods, as the Monash archive does. RMSSE takes the mean squared
    change over one period from the product's first sale on, as the M5 competition does.
    """
    changes = np.diff(since_first_sale(history), axis=0)
    return column_means(np.abs(history[lag:] - history[:-lag])), column_means(changes**2)


def scaled_errors(scales: tuple[np.ndarray, np.ndarray], actual: np.ndarray, forecast: np.ndarray) -> pd.DataFrame:
    """A row for each product. MASE and RMSSE are undefined where its history never changes."""
    error = forecast - actual
    return pd.DataFrame(
        {
            "mase": ratio(column_means(np.abs(error), np.nan), scales[0], np.nan),
            "rmsse": np.sqrt(ratio(column_means(error**2, np.nan), scales[1], np.nan)),
            "error": np.nansum(error, axis=0),
            "sold": np.nansum(np.abs(actual), axis=0),
        }
    )


def backtest(models: dict[str, Forecaster], table: SalesTable, windows: list[range]) -> pd.DataFrame:
    """Scaled errors by origin (the first period forecast), model and product."""
    errors = {}
    for window in windows:
        history = table.at(window.start)
        actual = table.actual(window.start, window.stop)
        scales = error_scales(table.values[: window.start, history.columns], mase_lag(table, window.start))
        products = table.frame.columns[history.columns]
        origin = period_names(table.periods)[window.start]
        for name, model in progress(list(models.items()), f"from {origin}"):
            forecast = np.asarray(history.once(model), float)
            if forecast.shape != actual.shape or not np.isfinite(forecast).all():
                raise InputError(f"The model {name!r} must give finite numbers, horizon by products: {actual.shape}.")
            errors[origin, name] = scaled_errors(scales, actual, history.feasible(forecast)).set_axis(products)
    return pd.concat(errors, names=["origin", "model", "product"])


def mean_scores(errors: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Mean MASE and RMSSE over products, and the bias: total forecast over total sales, less one."""
    groups = errors.groupby(by, sort=False)
    sold = groups["sold"].sum()
    return groups[["mase", "rmsse"]].mean().assign(bias=groups["error"].sum() / sold.where(sold > 0))
