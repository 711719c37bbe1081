"""The load paper's seven inputs, and the repeated hour-ahead experiment in which any regressor is scored on them."""

import time
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import r2_score

from clusterwise.data.calendar import is_holiday
from clusterwise.data.clock import local_days
from clusterwise.errors import InputError
from clusterwise.estimators import with_seed
from clusterwise.load.inputs import observed_load
from clusterwise.regressors import ClusterInformedRegressor
from clusterwise.scores import compare_over_seeds, holm, mape, percentage_errors, verdict

LAGS = {"load_d7": 168, "load_d1": 24, "load_h1": 1}
INPUTS = [*LAGS, "hour", "weekday", "holiday", "temperature"]
LOADS = [INPUTS.index(name) for name in LAGS]
_FEWEST_HOURS = 72


def paper_inputs(frame: pd.DataFrame, country: str | None) -> pd.DataFrame:
    """The inputs for every hour. Without temperatures that input is constant, and so ignored."""
    index = frame.index
    inputs = pd.DataFrame({name: frame["load"].shift(lag) for name, lag in LAGS.items()})
    return inputs.assign(
        hour=index.hour,
        weekday=(index.day_of_week + 1) % 7 + 1,  # Sunday is 1
        holiday=(is_holiday(local_days(index), country) | (index.day_of_week >= 5)).astype(int),
        temperature=frame["temperature"] if frame["temperature"].notna().any() else 0.0,
    )


def paper_rows(frame: pd.DataFrame, country: str | None) -> pd.DataFrame:
    """The hours that can be learnt from or scored: all inputs known, and a load that was really measured."""
    rows = paper_inputs(frame, country).assign(load=observed_load(frame), period=frame["period"]).dropna()
    for period in ("training", "validation", "test"):
        count = (rows["period"] == period).sum()
        if count < _FEWEST_HOURS:
            raise InputError(
                f"load: only {count} hours of the {period} period have their earlier loads and temperature, and "
                f"{_FEWEST_HOURS} are needed. Fill the gaps, or move test_start."
            )
    return rows


def past_and_test(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The training and validation rows together, and the test rows."""
    return rows[rows["period"].isin(["training", "validation"])], rows[rows["period"] == "test"]


def cluster_designs(regressor: Any, clusterers: Mapping[str, Any]) -> dict[str, Any]:
    """The paper's two designs, NAME_per_cluster and NAME_label, for each clusterer of the three earlier loads."""
    return {
        f"{name}_{use}": ClusterInformedRegressor(regressor, clusterer, LOADS, use)
        for use in ("per_cluster", "label")
        for name, clusterer in clusterers.items()
    }


def by_level(labels: np.ndarray, level: Any) -> np.ndarray:
    """Renumber clusters from the lowest mean `level` up, so that a number means the same in every figure.

    >>> by_level(np.array([5, 2, 5]), [1.0, 9.0, 3.0]).tolist()
    [0, 1, 0]
    """
    means = pd.Series(np.asarray(level)).groupby(labels).mean()
    return means.rank(method="first").astype(int)[labels].to_numpy() - 1


def forecast_over_seeds(model: Any, past: pd.DataFrame, test: pd.DataFrame, seeds: Iterable[int]) -> pd.DataFrame:
    """Fit on `past` and forecast `test`, once for each seed. A row for each seed and test hour.

    `seconds` is the processor time of that seed's fit and forecast. `cluster` is missing for an unclustered model.
    """
    runs = []
    for seed in seeds:
        started = time.process_time()
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # budgets are part of the design
            fitted = with_seed(model, seed).fit(past[INPUTS], past["load"])
        forecast = np.ravel(fitted.predict(test[INPUTS]))
        run = {"seed": seed, "actual": test["load"], "forecast": forecast, "seconds": time.process_time() - started}
        clustered = isinstance(fitted, ClusterInformedRegressor)
        run["cluster"] = by_level(fitted.clusters(test[INPUTS]), test["load_h1"]) if clustered else np.nan
        runs.append(pd.DataFrame(run))
    return pd.concat(runs).rename_axis("time").reset_index()


def seed_scores(run: pd.DataFrame) -> pd.Series:
    """The scores of one seed's forecasts."""
    actual, forecast = run["actual"], run["forecast"]
    return pd.Series(
        {"mape": mape(actual, forecast), "r2": r2_score(actual, forecast), "seconds": run["seconds"].max()}
    )


def hourly_losses(runs: pd.DataFrame) -> pd.DataFrame:
    """One model's percentage errors, as hours by seeds."""
    errors = runs.assign(error=percentage_errors(runs["actual"], runs["forecast"]))
    return errors.pivot(index="time", columns="seed", values="error")


def against_control(runs: Mapping[str, pd.DataFrame], control: str) -> pd.DataFrame:
    """Each other model's change in MAPE from the control's, with its interval, p-values and verdict."""
    baseline = hourly_losses(runs[control])
    changes = {name: compare_over_seeds(hourly_losses(run), baseline) for name, run in runs.items() if name != control}
    tests = pd.DataFrame(
        changes.values(), pd.Index(changes, name="model"), ["mape_change", "lower", "upper", "p_value"]
    )
    tests["p_value_holm"] = holm(tests["p_value"])
    tests["verdict"] = list(map(verdict, tests["mape_change"], tests["p_value_holm"]))
    return tests
