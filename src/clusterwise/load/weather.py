"""What the weather adds to the load, learnt from all hours of the day together.

Panels and turbines answer to the weather alike at every hour, so a few weeks of all hours show their effect.
"""

import numpy as np
import pandas as pd
from scipy import sparse

_KNOTS = (0.2, 0.4, 0.6, 0.8, 0.95)  # quantiles at which a response may rise
_PENALTY = 1500  # a ridge penalty, worth so many hours of readings


def ridge(X: np.ndarray, y: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """The coefficients of a ridge regression with a penalty for each column."""
    return np.linalg.solve(X.T @ X + np.diag(penalties), X.T @ y)


def _responses(weather: pd.DataFrame, past: np.ndarray) -> np.ndarray:
    """Each column at the hours around, over the last day, and as smooth steps that can add up to any power curve."""
    scores = ((weather - weather[past].mean()) / weather[past].std()).clip(-5, 5).ffill(limit=2).fillna(0)
    around = [scores.shift(hours).fillna(scores) for hours in range(-2, 3)]
    steps = [np.tanh(2 * (scores - knot)) for knot in np.quantile(scores[past], _KNOTS, axis=0)]
    return np.hstack([*around, scores.ewm(halflife=12).mean(), *steps])


def weather_effect(weather: pd.DataFrame, level: np.ndarray, usual: sparse.sparray, past: np.ndarray) -> np.ndarray:
    """A ridge regression, on the `past` hours, of how the level departs from the `usual` on how the weather does.

    `usual` is the matrix that averages earlier hours like each hour.
    """
    responses = _responses(weather, past)
    X = (responses - usual @ responses)[past]
    y = (level - usual @ level)[past]
    return responses @ ridge(X, y, np.full(X.shape[1], _PENALTY))
