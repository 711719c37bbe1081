"""The load paper's seven inputs and its models."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.compose import ColumnTransformer, TransformedTargetRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from clusterwise.cluster.fcm import FuzzyCMeans
from clusterwise.data.calendar import is_holiday
from clusterwise.data.clock import local_days
from clusterwise.errors import InputError
from clusterwise.files import validated
from clusterwise.forecast.load_inputs import observed_load
from clusterwise.forecast.regressors import ClusterInformedRegressor, Network
from clusterwise.parameters import TYPES

LAGS = {"load_d7": 168, "load_d1": 24, "load_h1": 1}
INPUTS = [*LAGS, "hour", "weekday", "holiday", "temperature"]
_LOADS = [0, 1, 2]


def paper_inputs(frame: pd.DataFrame, country: str | None) -> pd.DataFrame:
    """The inputs for every hour. Without temperatures that input is constant, and so ignored."""
    time = frame.index
    return pd.DataFrame(
        {name: frame["load"].shift(lag) for name, lag in LAGS.items()}
        | {
            "hour": time.hour,
            "weekday": (time.day_of_week + 1) % 7 + 1,  # Sunday is 1
            "holiday": (is_holiday(local_days(time), country) | (time.day_of_week >= 5)).astype(int),
            "temperature": frame["temperature"] if frame["temperature"].notna().any() else 0.0,
        }
    )


def paper_rows(frame: pd.DataFrame, country: str | None) -> pd.DataFrame:
    """The hours that can be learnt from or scored: all inputs known, and a load that was really measured."""
    rows = paper_inputs(frame, country).assign(load=observed_load(frame), period=frame["period"]).dropna()
    for period in ("training", "validation", "test"):
        if (count := (rows["period"] == period).sum()) < 72:
            raise InputError(
                f"load: only {count} hours of the {period} period have their earlier loads and temperature, and 72 "
                "are needed. Fill the gaps, or move test_start."
            )
    return rows


def clusterer(method: str, clusters: int, seed: int) -> Any:
    return FuzzyCMeans(clusters, seed) if method == "fcm" else KMeans(clusters, n_init=1, random_state=seed)


def paper_model(name: str, clusters: int, scale: float, epochs: int, seed: int) -> Any:
    """One of `LOAD_MODELS`. The loads are scaled to [0, `scale`] and centred; other inputs are standardised."""
    validated(TYPES["load_model"], name, "load_model")
    loads = make_pipeline(MinMaxScaler((0, scale)), StandardScaler(with_std=False))
    scaler = ColumnTransformer([("loads", loads, _LOADS)], remainder=StandardScaler())
    mlp = MLPRegressor(
        hidden_layer_sizes=(48, 24), max_iter=epochs, batch_size=512, learning_rate_init=0.015, random_state=seed
    )
    network = TransformedTargetRegressor(make_pipeline(scaler, Network(mlp)), transformer=StandardScaler())
    if name == "plain_mlp":
        return network
    method, _, use = name.partition("_")
    return ClusterInformedRegressor(
        network, make_pipeline(MinMaxScaler(), clusterer(method, clusters, seed)), _LOADS, use
    )


def by_level(labels: np.ndarray, level: Any) -> np.ndarray:
    """Renumber clusters from the lowest mean `level` up, so that a number means the same in every figure."""
    return pd.Series(np.asarray(level)).groupby(labels).mean().rank(method="first").astype(int)[labels].to_numpy() - 1
