"""The recommended load model: its rolling backtest, its ablation, and the forecast past the last reading."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import TransformedTargetRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from clusterwise.cluster.fcm import FuzzyCMeans
from clusterwise.forecast import hourly_process
from clusterwise.forecast.intervals import adaptive_widths
from clusterwise.forecast.load_inputs import LoadInputs, Task
from clusterwise.forecast.regressors import ClusterInformedRegressor, Network, NetworkAverage

LEVELS = (50, 80, 90)
HISTORY_HOURS = 4 * 8760 + 24 * 9  # older years cost time and add little
_CALIBRATION_DAYS = 120


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    networks: int = 4
    epochs: int = 30
    refit_days: int = 0  # 0: networks and rivals are fitted once, before the test period


class Backtest:
    """Forecasts for one task through the validation and test periods of `frame["period"]`."""

    def __init__(self, frame: pd.DataFrame, country: str | None, task: Task, settings: Settings) -> None:
        tested = np.flatnonzero(frame["period"] == "test")
        frame = frame.iloc[max(0, tested[0] - HISTORY_HOURS) : tested[-1] + 1]
        self.inputs, self.settings = LoadInputs(frame, country, task), settings
        period = frame["period"].to_numpy()[self.inputs.target]
        self.validation, self.test = period == "validation", period == "test"
        self.X = self.inputs.X.to_numpy()
        # An hour ahead, models start from the usual change at that hour. Further ahead it is a poor guide.
        self.start = self.inputs.X["load", "path on like days"].to_numpy(float) * (task.horizon == "hour")

    def known_before(self, rows: np.ndarray) -> np.ndarray:
        """The rows whose outcome is known when the first of `rows` is issued."""
        return (self.inputs.target < self.inputs.origin[rows].min()) & ~np.isnan(self.inputs.y)

    def refits(self) -> Iterator[np.ndarray]:
        """The test rows, in the stretches between refits."""
        since = self.inputs.origin - self.inputs.origin[self.test].min()
        stretch = since // (24 * self.settings.refit_days) if self.settings.refit_days else 0 * since
        return (self.test & (stretch == number) for number in np.unique(stretch[self.test]))

    def fit_and_predict(self, model: Any, rows: np.ndarray) -> np.ndarray:
        past = self.known_before(rows)
        return self.start[rows] + model.fit(self.X[past], (self.inputs.y - self.start)[past]).predict(self.X[rows])

    def networks(self, count: int | None = None) -> Any:
        mlp = MLPRegressor(hidden_layer_sizes=(64, 32), alpha=0.1, batch_size=256, learning_rate_init=0.005)
        mlp.set_params(max_iter=self.settings.epochs, random_state=self.settings.seed)
        average = make_pipeline(StandardScaler(), NetworkAverage(Network(mlp), count or self.settings.networks))
        return TransformedTargetRegressor(average, transformer=StandardScaler())

    def error(self, change: np.ndarray, rows: np.ndarray) -> float:
        return float(100 * np.nanmean(np.abs(np.exp(change - self.inputs.y[rows]) - 1)))

    def recommended(self) -> pd.DataFrame:
        """Blend the networks with the hourly processes, and add intervals. One row for each test forecast."""
        inputs, rows = self.inputs, self.validation | self.test
        self.by_networks, self.by_process = np.full((2, len(rows)), np.nan)
        for stretch in (self.validation, *self.refits()):
            self.by_networks[stretch] = self.fit_and_predict(self.networks(), stretch)
        self.by_process[rows] = hourly_process.predict(inputs, self.known_before(rows), rows)

        def blend(share: float) -> np.ndarray:
            return share * self.by_networks + (1 - share) * self.by_process

        judged = self.validation & self.known_before(self.test)
        self.share = float(min(np.arange(1, 8) / 10, key=lambda share: self.error(blend(share)[judged], judged)))
        self.change = blend(self.share)
        widths = adaptive_widths(
            (inputs.y - self.change)[rows], inputs.origin[rows], inputs.target[rows], inputs.hour[rows],
            tuple(level / 100 for level in LEVELS),
        )[self.test[rows]]  # fmt: skip
        forecast = np.exp(inputs.last + self.change)[self.test]
        table = {
            "time": inputs.index[inputs.target[self.test]],
            "issued": inputs.index[inputs.origin[self.test]],
            "actual": inputs.actual[self.test],
            "forecast": forecast,
        }
        for level, width in zip(LEVELS, widths.T, strict=True):
            table |= {f"lower_{level}": forecast * np.exp(-width), f"upper_{level}": forecast * np.exp(width)}
        return pd.DataFrame(table)

    def ablation(self) -> pd.Series:
        """Validation MAPE of each step and each rejected alternative. Call `recommended` first."""
        rows, inputs = self.validation, self.inputs
        state = [("load", "path on like days"), ("load", "level in the year"), ("load", "mean of 24h")]
        fcm = make_pipeline(StandardScaler(), FuzzyCMeans(4, self.settings.seed))
        steps = {
            "last known load": 0 * self.start[rows],
            "one network": self.fit_and_predict(self.networks(1), rows),
            "averaged networks": self.by_networks[rows],
        }
        for use, name in (("memberships", "with FCM memberships"), ("gate", "as FCM-gated experts")):
            model = ClusterInformedRegressor(self.networks(), fcm, inputs.X.columns.get_indexer(state), use)
            steps[f"averaged networks {name}"] = self.fit_and_predict(model, rows)
        steps["hourly processes, frozen"] = hourly_process.predict(inputs, self.known_before(rows), rows, False)
        steps["hourly processes, updated daily"] = self.by_process[rows]
        steps["blend (recommended)"] = self.change[rows]
        return pd.Series({name: self.error(change, rows) for name, change in steps.items()})


def forecast_ahead(
    frame: pd.DataFrame, country: str | None, settings: Settings, next_day: bool = False
) -> pd.DataFrame:
    """The 24 hours after the last reading and, with `next_day`, the rest of the next calendar day.

    The model is trained for the hour at which the readings end. It uses future temperatures if `frame` has
    them for every hour forecast, and the `weather` column says so.
    """
    origin = int(np.flatnonzero(frame["load"].notna())[-1]) + 1
    calibration = origin - min(24 * _CALIBRATION_DAYS, origin // 4)
    if frame["temperature"].iloc[origin - 48 : origin].isna().all():
        frame = frame.drop(columns="temperature")
    tables = []
    for whole_day in (False, True)[: 1 + next_day]:
        issue = f"{frame.index[origin].hour:02}:00"
        origins, targets = Task("day", issue, next_day=whole_day).rows(frame.index)
        wanted = targets[origins == origin]
        given = "temperature" in frame and frame["temperature"].iloc[origin : wanted[-1] + 1].notna().all()
        period = np.where(np.arange(len(frame)) < calibration, "training", "validation").astype(object)
        period[wanted] = "test"
        task = Task("day", issue, "observed" if given else "none", whole_day)
        table = Backtest(frame.assign(period=period), country, task, settings).recommended()
        tables.append(table[table["issued"] == frame.index[origin]].assign(weather="given" if given else "none"))
    return pd.concat(tables).drop_duplicates("time").drop(columns="actual").reset_index(drop=True)
