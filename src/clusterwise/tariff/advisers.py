"""Ways to advise a contract, as scikit-learn estimators.

`fit(evidence, bills)` learns from some customers what their readings went on to cost. `predict(evidence)` gives the
position of the contract that it advises for each customer. `evidence` comes from `advice.gather_evidence`: one row for
each customer, in the groups of columns `own`, `projected`, `shape` and `habits`. `bills` is customers by contracts.
In `fit`, groups such as `projected 1`, `habits 1` and `real 1` (bills) show the same customers in other seasons.
"""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from clusterwise.cluster.inductive import with_predict
from clusterwise.estimators import with_clusters

_SMALLEST_BILL = 1  # money; a share of less would be mostly noise
_FEWEST_IN_SEGMENT = 4


def regret(bills: np.ndarray) -> np.ndarray:
    """How much dearer each contract is than the customer's cheapest, in money."""
    return bills - bills.min(axis=1, keepdims=True)


def regret_pct(bills: np.ndarray) -> np.ndarray:
    """Regret as a percentage of the cheapest bill.

    >>> regret_pct(np.array([[100.0, 110.0]])).tolist()
    [[0.0, 10.0]]
    """
    return 100 * regret(bills) / np.abs(bills.min(axis=1, keepdims=True)).clip(_SMALLEST_BILL)


def bill_size(bills: np.ndarray) -> np.ndarray:
    return np.abs(bills).mean(axis=1, keepdims=True).clip(_SMALLEST_BILL)


def relative_bills(bills: np.ndarray) -> np.ndarray:
    """Each bill's distance from the customer's mean bill, in per cent, so that large and small customers compare.

    >>> relative_bills(np.array([[90.0, 110.0]])).tolist()
    [[-10.0, 10.0]]
    """
    return 100 * (bills - bills.mean(axis=1, keepdims=True)) / bill_size(bills)


def _best_by_segment(segments: np.ndarray, bills: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """For each wanted segment, the contract of its members' lowest mean regret. An empty segment takes everyone's."""
    regrets = pd.DataFrame(regret_pct(bills))
    best = regrets.groupby(segments).mean().idxmin(axis=1)
    return best.reindex(wanted, fill_value=regrets.mean().idxmin()).to_numpy()


def _on_first_mean(tables: list[np.ndarray]) -> np.ndarray:
    """The tables' rows, each table moved to the first one's mean: what all share in one season holds only there."""
    return np.vstack([table - table.mean(axis=0) + tables[0].mean(axis=0) for table in tables])


class OneForAll(BaseEstimator):
    """One contract for everybody: that of the lowest mean regret in `percent` or in `money`, or with most `wins`."""

    def __init__(self, by: str = "percent") -> None:
        self.by = by

    def fit(self, evidence: pd.DataFrame, bills: np.ndarray) -> Self:
        loss = {"percent": regret_pct(bills), "money": regret(bills), "wins": regret(bills) > 0}[self.by]
        self.contract_ = loss.mean(axis=0).argmin()
        return self

    def predict(self, evidence: pd.DataFrame) -> np.ndarray:
        return np.full(len(evidence), self.contract_)


class Cheapest(BaseEstimator):
    """The cheapest of the customer's `own` or `projected` bills. It learns nothing from other customers."""

    def __init__(self, bills: str = "own") -> None:
        self.bills = bills

    def fit(self, evidence: pd.DataFrame, bills: np.ndarray) -> Self:
        return self

    def predict(self, evidence: pd.DataFrame) -> np.ndarray:
        return evidence[self.bills].to_numpy().argmin(axis=1)


class BySegment(BaseEstimator):
    """The thesis's rule: cluster the customers' shapes, and give each segment one contract."""

    def __init__(self, clusterer: Any) -> None:
        self.clusterer = clusterer

    def fit(self, evidence: pd.DataFrame, bills: np.ndarray) -> Self:
        shapes = evidence["shape"].to_numpy()
        self.clusterer_ = with_predict(clone(self.clusterer)).fit(shapes)
        self.segments_ = self.clusterer_.predict(shapes)
        self.bills_ = bills
        return self

    def predict(self, evidence: pd.DataFrame) -> np.ndarray:
        return _best_by_segment(self.segments_, self.bills_, self.clusterer_.predict(evidence["shape"].to_numpy()))


class RandomSegments(BaseEstimator):
    """The same rule on segments that are drawn by lot, in proportion to `sizes`."""

    def __init__(self, sizes: Any, random_state: int | None = None) -> None:
        self.sizes = sizes
        self.random_state = random_state

    def _draw(self, count: int) -> np.ndarray:
        return self.random_.choice(len(self.sizes), count, p=np.divide(self.sizes, np.sum(self.sizes)))

    def fit(self, evidence: pd.DataFrame, bills: np.ndarray) -> Self:
        self.random_ = np.random.default_rng(self.random_state)
        self.segments_ = self._draw(len(bills))
        self.bills_ = bills
        return self

    def predict(self, evidence: pd.DataFrame) -> np.ndarray:
        return _best_by_segment(self.segments_, self.bills_, self._draw(len(evidence)))


class CorrectedProjection(BaseEstimator):
    """The cheapest of the projected bills, once `regressor` has corrected them: r̂ = p + f(p, habits).

    p are the projected relative bills, and f is fitted to r − p, how far other customers' real ones lay from theirs.
    Views of those customers in other seasons add examples of how far a few weeks can mislead.
    """

    def __init__(self, regressor: Any) -> None:
        self.regressor = regressor

    @staticmethod
    def _features(projected: np.ndarray, habits: pd.DataFrame) -> np.ndarray:
        relative = relative_bills(projected)
        # The more a customer's days differ, the less their projection can be trusted.
        doubtful_part = relative * habits[["unevenness"]].to_numpy()
        return np.hstack([relative, doubtful_part, habits.to_numpy()])

    def fit(self, evidence: pd.DataFrame, bills: np.ndarray) -> Self:
        views = [(evidence["projected"].to_numpy(), evidence["habits"], bills)]
        for group in evidence.columns.unique(0):
            name, _, number = group.partition(" ")
            if name == "real" and (seen := evidence[group].notna().all(axis=1).to_numpy()).any():
                projected, habits, real = (evidence[f"{part} {number}"][seen] for part in ("projected", "habits", name))
                views.append((projected.to_numpy(), habits, real.to_numpy()))
        features = [self._features(projected, habits) for projected, habits, _ in views]
        errors = [relative_bills(real) - relative_bills(projected) for projected, _, real in views]
        self.regressor_ = clone(self.regressor).fit(_on_first_mean(features), _on_first_mean(errors))
        return self

    def expected_bills(self, evidence: pd.DataFrame) -> np.ndarray:
        projected = evidence["projected"].to_numpy()
        correction = self.regressor_.predict(self._features(projected, evidence["habits"]))
        return projected + bill_size(projected) * correction / 100

    def predict(self, evidence: pd.DataFrame) -> np.ndarray:
        return self.expected_bills(evidence).argmin(axis=1)


class CostSegments(BaseEstimator):
    """Cluster the customers by the regrets that `projection` expects, and give each segment one contract."""

    def __init__(self, projection: CorrectedProjection, clusterer: Any) -> None:
        self.projection = projection
        self.clusterer = clusterer

    def _costs(self, evidence: pd.DataFrame) -> np.ndarray:
        # Levelled off above about 1 %, since it does not matter how bad a hopeless contract is.
        return np.tanh(2 * regret_pct(self.projection_.expected_bills(evidence)))

    def fit(self, evidence: pd.DataFrame, bills: np.ndarray) -> Self:
        self.projection_ = clone(self.projection).fit(evidence, bills)
        costs = self._costs(evidence)
        distinct = len(np.unique(costs.round(4), axis=0))
        count = max(1, min(self.clusterer.n_clusters, len(costs) // _FEWEST_IN_SEGMENT, distinct))
        self.clusterer_ = with_predict(with_clusters(self.clusterer, count)).fit(costs)
        self.segments_ = self.clusterer_.predict(costs)
        self.bills_ = bills
        return self

    def predict(self, evidence: pd.DataFrame) -> np.ndarray:
        return _best_by_segment(self.segments_, self.bills_, self.clusterer_.predict(self._costs(evidence)))
