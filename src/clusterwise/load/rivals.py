"""Load models that are not regressors on our inputs. Each gives `rolling_forecast`, as `backtest` describes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from clusterwise.chronos import chronos_forecasts
from clusterwise.load.backtest import Backtest
from clusterwise.load.inputs import observed_load
from clusterwise.load.paper import LAGS, paper_inputs

# As in R's stl: locally constant seasons, two passes, and smoothers that are evaluated at every few points.
_STL = {"seasonal_deg": 0, "inner_iter": 2, "outer_iter": 0, "seasonal_jump": 2, "trend_jump": 24, "low_pass_jump": 24}


def _issues(backtest: Backtest, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct origins of `rows`; and for each row, the number of its origin and its hours from there."""
    inputs = backtest.inputs
    origins, issue = np.unique(inputs.origin[rows], return_inverse=True)
    return origins, issue, (inputs.target - inputs.origin)[rows]


class Persistence:
    """The load stays at its last known value."""

    def rolling_forecast(self, backtest: Backtest, rows: np.ndarray) -> np.ndarray:
        return np.zeros(rows.sum())


class LastWeek:
    """The load repeats that of the same hour a week earlier."""

    def rolling_forecast(self, backtest: Backtest, rows: np.ndarray) -> np.ndarray:
        inputs = backtest.inputs
        return (inputs.level[inputs.known_day(7)] - inputs.last)[rows]


class Operator:
    """The system operator's own forecast, as the load's file gives it."""

    def rolling_forecast(self, backtest: Backtest, rows: np.ndarray) -> np.ndarray:
        inputs = backtest.inputs
        return (np.log(inputs.frame["operator"].to_numpy()[inputs.target]) - inputs.last)[rows]


@dataclass
class Recursive:
    """An hour-ahead regressor on the paper's inputs, fed its own forecasts to reach further."""

    regressor: Any

    def rolling_forecast(self, backtest: Backtest, rows: np.ndarray) -> np.ndarray:
        inputs = backtest.inputs
        load = np.exp(inputs.level)
        X = paper_inputs(inputs.frame.assign(load=load), inputs.country).ffill().bfill().to_numpy(float)
        measured = np.flatnonzero(observed_load(inputs.frame).notna())[max(LAGS.values()) :]
        forecast = np.empty(len(rows))
        refits = backtest.last_refit(rows)
        for refit in np.unique(refits[rows]):
            past = measured[measured < refit]
            fitted = clone(self.regressor).fit(X[past], load[past])
            stretch = rows & (refits == refit)
            origins, issue, leads = _issues(backtest, stretch)
            forecast[stretch] = self._paths(fitted, X, origins, leads.max() + 1)[issue, leads]
        return np.log(forecast[rows].clip(1e-9)) - inputs.last[rows]

    @staticmethod
    def _paths(fitted: Any, X: np.ndarray, origins: np.ndarray, hours: int) -> np.ndarray:
        paths = np.zeros((len(origins), hours))
        for lead in range(hours):
            step = X[np.minimum(origins + lead, len(X) - 1)]
            for column, lag in enumerate(LAGS.values()):
                if lag <= lead:
                    step[:, column] = paths[:, lead - lag]
            paths[:, lead] = fitted.predict(step)
        return paths


@dataclass
class Mstl:
    """MSTL (Bandara, Hyndman and Bergmeir, 2021) on the last `weeks` of log load, fitted afresh at every issue.

    The daily and weekly patterns repeat. What remains returns to its last week's mean as an AR(1) process.
    """

    weeks: int = 6

    def _path(self, history: np.ndarray, hours: int) -> np.ndarray:
        from statsmodels.tsa.seasonal import MSTL  # slow to import, and only backtests need it

        periods = [period for period in (24, 168) if 2 * period < len(history)]
        settings = dict(_STL)  # statsmodels removes some of the keys
        seasons = MSTL(history, periods=periods, stl_kwargs=settings).fit().seasonal.reshape(len(history), -1)
        rest = history - seasons.sum(axis=1)
        mean = rest[-168:].mean()
        rest -= mean
        persistence = np.clip(rest[1:] @ rest[:-1] / (rest[:-1] @ rest[:-1] + 1e-12), 0, 1)
        repeated = sum(np.resize(season[-period:], hours) for season, period in zip(seasons.T, periods, strict=True))
        return mean + rest[-1] * persistence ** np.arange(1, hours + 1) + repeated

    def rolling_forecast(self, backtest: Backtest, rows: np.ndarray) -> np.ndarray:
        level = backtest.inputs.level
        origins, issue, leads = _issues(backtest, rows)
        paths = [self._path(level[max(0, origin - 168 * self.weeks) : origin], leads.max() + 1) for origin in origins]
        return np.array(paths)[issue, leads] - backtest.inputs.last[rows]


@dataclass
class Chronos:
    """Chronos-2, zero-shot, from the last `context` hours of load alone. It forecasts at `every` n-th issue only."""

    every: int = 1
    context: int = 2048

    def rolling_forecast(self, backtest: Backtest, rows: np.ndarray) -> np.ndarray:
        load = observed_load(backtest.inputs.frame).to_numpy()
        origins, issue, leads = _issues(backtest, rows)
        histories = [load[max(0, origin - self.context) : origin] for origin in origins[:: self.every]]
        paths = np.full((len(origins), leads.max() + 1), np.nan)
        paths[:: self.every] = chronos_forecasts(histories, paths.shape[1])
        return np.log(paths[issue, leads].clip(1e-9)) - backtest.inputs.last[rows]
