"""Rolling backtests of any load model, and the forecast past the last reading.

A model is a scikit-learn regressor, or any object with `rolling_forecast(backtest, rows)`. Either gives the
change in level from the last known hour; see `inputs`.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from clusterwise.errors import InputError
from clusterwise.load.inputs import LoadInputs, Task
from clusterwise.load.intervals import adaptive_widths

Model = Any  # as the docstring above describes
LEVELS = (50, 80, 90)
HISTORY_HOURS = 4 * 8760 + 24 * 9  # older years cost time and add little
_CALIBRATION_DAYS = 120
_FEWEST_DAYS = 14


class Backtest:
    """One task's rolling load forecasts by any models, through the validation and test periods.

    Regressors are fitted before the first forecast, and again every `refit_days` days; 0 means never again.
    """

    def __init__(self, frame: pd.DataFrame, country: str | None, task: Task, refit_days: int = 0) -> None:
        tested = np.flatnonzero(frame["period"] == "test")
        frame = frame.iloc[max(0, tested[0] - HISTORY_HOURS) : tested[-1] + 1]
        self.inputs = LoadInputs(frame, country, task)
        self.refit_days = refit_days
        self.shared: dict[Any, Any] = {}  # work that one model has done and another can use
        period = frame["period"].to_numpy()[self.inputs.target]
        self.validation = period == "validation"
        self.test = period == "test"
        if not self.test.any() or self.known_before(self.validation | self.test).sum() < 24 * _FEWEST_DAYS:
            raise InputError(
                f"load: gaps leave too few hours to learn from or to test on ({task}). "
                "Fill the gaps, or move test_start."
            )

    def rows(self, period: str) -> np.ndarray:
        return {"validation": self.validation, "test": self.test}[period]

    def known_before(self, rows: np.ndarray) -> np.ndarray:
        """The rows whose outcome is known when the first of `rows` is issued."""
        return (self.inputs.target < self.inputs.origin[rows].min()) & ~np.isnan(self.inputs.y)

    def last_refit(self, rows: np.ndarray) -> np.ndarray:
        """For every row, the origin at which its regressor was fitted, in a run of forecasts over `rows`."""
        origin = self.inputs.origin
        first = origin[rows].min()
        if not self.refit_days:
            return np.full(len(origin), first)
        return origin - (origin - first) % (24 * self.refit_days)

    def stretches(self, rows: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        """The origin of each refit, and those of `rows` that are forecast before the next."""
        refits = self.last_refit(rows)
        for refit in np.unique(refits[rows]):
            yield refit, rows & (refits == refit)

    def issues(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The distinct origins of `rows`; and for each row, the number of its origin and its hours from there."""
        origins, issue = np.unique(self.inputs.origin[rows], return_inverse=True)
        return origins, issue, (self.inputs.target - self.inputs.origin)[rows]

    def changes(self, model: Model, rows: np.ndarray) -> np.ndarray:
        """The model's forecasts of the change in level."""
        if hasattr(model, "rolling_forecast"):
            return model.rolling_forecast(self, rows)
        from sklearn.base import clone  # slow to import, and the process alone does not need it

        inputs = self.inputs
        # An hour ahead, regressors start from the usual change at that hour. Further ahead it is a poor guide.
        start = inputs.X["usual path"].to_numpy(float) if inputs.task.horizon == "hour" else np.zeros(len(rows))
        forecast = start.copy()
        for refit, stretch in self.stretches(rows):
            past = (inputs.target < refit) & ~np.isnan(inputs.y)
            fitted = clone(model).fit(inputs.X[past], (inputs.y - start)[past])
            forecast[stretch] += np.ravel(fitted.predict(inputs.X[stretch]))
        return forecast[rows]

    def _table(self, rows: np.ndarray) -> pd.DataFrame:
        inputs = self.inputs
        time, issued = inputs.index[inputs.target[rows]], inputs.index[inputs.origin[rows]]
        return pd.DataFrame({"time": time, "issued": issued, "actual": inputs.actual[rows]})

    def forecasts(self, models: Mapping[str, Model], period: str = "test") -> pd.DataFrame:
        """`time`, `issued` and `actual` for each forecast of the period, and a column of loads for each model."""
        rows = self.rows(period)
        loads = {name: np.exp(self.inputs.last[rows] + self.changes(model, rows)) for name, model in models.items()}
        return self._table(rows).join(pd.DataFrame(loads))

    def with_intervals(self, model: Model) -> pd.DataFrame:
        """The test forecasts with their intervals. The model runs through the validation period to calibrate them."""
        inputs = self.inputs
        rows = self.validation | self.test
        change = self.changes(model, rows)
        coverages = tuple(level / 100 for level in LEVELS)
        errors = inputs.y[rows] - change
        widths = adaptive_widths(errors, inputs.origin[rows], inputs.target[rows], inputs.hour[rows], coverages)
        table = self._table(rows).assign(forecast=np.exp(inputs.last[rows] + change))
        for level, width in zip(LEVELS, widths.T, strict=True):
            table[f"lower_{level}"] = table["forecast"] * np.exp(-width)
            table[f"upper_{level}"] = table["forecast"] * np.exp(width)
        return table[self.test[rows]].reset_index(drop=True)


def _forecast_from(frame: pd.DataFrame, country: str | None, model: Model, origin: int, next_day: bool) -> pd.DataFrame:
    issue_time = f"{frame.index[origin].hour:02}:00"
    origins, targets = Task("day", issue_time, next_day=next_day).rows(frame.index)
    wanted = targets[origins == origin]
    given = frame["temperature"].iloc[origin : wanted[-1] + 1].notna().all()
    calibration = origin - min(24 * _CALIBRATION_DAYS, origin // 4)
    period = np.where(np.arange(len(frame)) < calibration, "training", "validation")
    period[wanted] = "test"
    task = Task("day", issue_time, "observed" if given else "none", next_day)
    table = Backtest(frame.assign(period=period), country, task).with_intervals(model)
    return table[table["issued"] == frame.index[origin]].assign(weather="given" if given else "none")


def forecast_ahead(frame: pd.DataFrame, country: str | None, model: Model, next_day: bool = False) -> pd.DataFrame:
    """The load in the 24 hours after the last reading, with intervals; with `next_day`, to the end of tomorrow.

    The model is trained for the hour at which the readings end. It uses future temperatures if `frame` has
    them for every hour forecast, and the `weather` column says so.
    """
    origin = frame.index.get_loc(frame["load"].last_valid_index()) + 1
    if frame["temperature"].iloc[origin - 48 : origin].isna().all():
        frame = frame.assign(temperature=np.nan)
    tables = [_forecast_from(frame, country, model, origin, next_day=False)]
    if next_day:
        tables.append(_forecast_from(frame, country, model, origin, next_day=True))
    return pd.concat(tables).drop_duplicates("time").drop(columns="actual").reset_index(drop=True)
