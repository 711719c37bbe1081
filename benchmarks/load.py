"""Load forecasts and fuzzy c-means beside their peers, each called as a short script would call it."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from skfuzzy.cluster import cmeans, cmeans_predict
from sklearn.cluster import KMeans
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import MinMaxScaler

from benchmarks.timing import Row, enlarged, in_r, timed
from clusterwise import FuzzyCMeans
from clusterwise.data.load import read_load, split_periods
from clusterwise.forecast.paper_load import INPUTS, LAGS, paper_model, paper_rows
from clusterwise.forecast.scores import mape
from clusterwise.parameters import LOAD_MODELS

# scikit-fuzzy has no defaults for these; they are the values in its documentation's example.
CMEANS = {"m": 2, "error": 0.005, "maxiter": 1000, "seed": 0}


def load_experiment(name: str, X: np.ndarray, y: np.ndarray, test: np.ndarray) -> np.ndarray:
    """Loads min-max scaled to [0, 7], the target alike, temperature to [0, 1], and a default MLP."""
    low, span = y.min(), np.ptp(y) / 7
    X, test, y, degrees = X.copy(), test.copy(), (y - low) / span, MinMaxScaler().fit(X[:, 6:])
    for rows in (X, test):
        rows[:, :3], rows[:, 6:] = (rows[:, :3] - low) / span, degrees.transform(rows[:, 6:])
    if name.startswith("kmeans"):
        kmeans = KMeans(4, random_state=0).fit(X[:, :3])
        labels, new = kmeans.labels_, kmeans.predict(test[:, :3])
    else:
        centres, memberships, *_ = cmeans(X[:, :3].T, 4, **CMEANS)
        labels, new = memberships.argmax(axis=0), cmeans_predict(test[:, :3].T, centres, **CMEANS)[0].argmax(axis=0)
    if name.endswith("label"):
        return low + span * MLPRegressor(random_state=0).fit(np.c_[X, labels], y).predict(np.c_[test, new])
    forecast = np.empty(len(test))
    for label in range(4):
        network = MLPRegressor(random_state=0).fit(X[labels == label], y[labels == label])
        forecast[new == label] = network.predict(test[new == label])
    return low + span * forecast


def fcm_centres(X: np.ndarray) -> list[np.ndarray]:
    return [cmeans(X.T, count, **CMEANS)[0] for count in range(2, 11)]


def greek_rows() -> tuple[pd.DataFrame, pd.DataFrame]:
    frame = read_load("greece").frame
    rows = paper_rows(frame.assign(period=split_periods(frame["load"], "2017-01-01", None)), "GR")
    return rows[rows["period"] != "test"], rows[rows["period"] == "test"]


def experiments(peers: Path, size: int) -> Iterator[Row]:
    past, test = greek_rows()
    X, y = np.tile(past[INPUTS].to_numpy(float), (size, 1)), np.tile(past["load"], size)
    X[:, :3], new = enlarged(past[list(LAGS)].to_numpy(), size, 0.002), test[INPUTS].to_numpy(float)
    names = LOAD_MODELS[1:]
    ours, mine = timed(lambda: [paper_model(name, 4, 7, 30, 0).fit(X, y).predict(new) for name in names])
    theirs, other = timed(lambda: [load_experiment(name, X, y, new) for name in names])
    a, b = (np.array([mape(test["load"], forecast) for forecast in group]) for group in (mine, other))
    yield "direct script", 3, ours, theirs, bool((a <= b).all()), f"mean MAPE {a.mean():.2f} against {b.mean():.2f} %"


def fcm(peers: Path, size: int) -> Iterator[Row]:
    X = MinMaxScaler().fit_transform(enlarged(greek_rows()[0][list(LAGS)].to_numpy(), size))

    def objectives(fits: list[np.ndarray]) -> np.ndarray:  # J at m = 2, with the best memberships for the centres
        return np.array([(1 / (1 / cdist(X, centres, "sqeuclidean")).sum(axis=1)).sum() for centres in fits])

    ours, mine = timed(lambda: [FuzzyCMeans(count, 0).fit(X).cluster_centers_ for count in range(2, 11)], 3)
    seconds, flat = in_r(peers, "fcm", X)
    e1071 = seconds, np.split(flat.reshape(-1, 3), np.cumsum(range(2, 10)))
    for peer, target, (theirs, other) in (
        ("scikit-fuzzy", 8, timed(partial(fcm_centres, X))),
        ("R e1071", 5, e1071),
    ):
        excess = (objectives(mine) / objectives(other) - 1).max() if theirs else np.nan
        yield peer, target, ours, theirs, excess <= 0.001, f"objective at worst {excess:+.3%}"


TASKS = [experiments, fcm]
