"""The sales paper's method: cluster the products, and give each cluster a network that reads twelve periods."""

from typing import Any, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.base import BaseEstimator, clone

from clusterwise.cluster.inductive import with_predict
from clusterwise.sales.arrays import zero_filled
from clusterwise.sales.history import History
from clusterwise.sales.simple import naive

LAGS = 12
MONTHS = 25
TRAINING_MONTHS = 22
_MOST_WINDOWS = 10_000  # for one network, which has 169 weights in the paper


class NetworkPerCluster(BaseEstimator):
    """y[t] = f_k(y[t − 12], ..., y[t − 1]) for a product of cluster k. With no clusterer, one f serves all.

    Tables are periods by products, with nothing missing. They are scaled by the training table's two extremes.
    """

    def __init__(self, regressor: Any, clusterer: Any = None) -> None:
        self.regressor = regressor
        self.clusterer = clusterer

    def scaled(self, sales: np.ndarray) -> np.ndarray:
        return (sales - self.minimum_) / self.range_

    def fit(self, training: np.ndarray) -> Self:
        self.minimum_ = training.min()
        self.range_ = np.ptp(training) or 1
        products = self.scaled(training).T
        self.labels_ = np.zeros(len(products), int)
        if self.clusterer is not None:
            self.labels_ = clone(with_predict(self.clusterer)).fit(products).predict(products)
        self.regressors_ = {}
        for label in np.unique(self.labels_):
            windows = sliding_window_view(products[self.labels_ == label], LAGS + 1, axis=1).reshape(-1, LAGS + 1)
            if len(windows) > _MOST_WINDOWS:
                windows = np.random.default_rng(0).choice(windows, _MOST_WINDOWS, replace=False)
            self.regressors_[label] = clone(self.regressor).fit(windows[:, :LAGS], windows[:, LAGS])
        return self

    def predict(self, sales: np.ndarray) -> np.ndarray:
        """Each product's next period, from its own last twelve."""
        lags = self.scaled(sales[-LAGS:]).T
        forecast = np.empty(len(lags))
        for label, regressor in self.regressors_.items():
            forecast[self.labels_ == label] = regressor.predict(lags[self.labels_ == label])
        return forecast * self.range_ + self.minimum_

    def __call__(self, history: History) -> np.ndarray:
        """As a forecaster: fit to the last 22 periods, and feed the model its own forecasts to look further ahead."""
        path = zero_filled(history.values[-TRAINING_MONTHS:])
        if len(path) <= LAGS:
            return history.once(naive)
        model = clone(self)
        if np.unique(path, axis=1).shape[1] <= getattr(self.clusterer, "n_clusters", 1):
            model.set_params(clusterer=None)
        model.fit(path)
        for _ in range(history.horizon):
            path = np.vstack([path, model.predict(path)])
        return path[-history.horizon :]
