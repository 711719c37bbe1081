"""A weighted mean of forecasters, with weights from how they did at earlier origins."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import minimize

from clusterwise.sales.arrays import column_means, ratio, zero_filled
from clusterwise.sales.drivers import baseline
from clusterwise.sales.history import Forecaster, History
from clusterwise.sales.simple import seasonal_naive

_SHORTEST_VALIDATED = 4  # periods that a validation forecast needs behind it
_FORECASTS_WANTED = 500  # products times origins; a small table makes up for its size with more origins
_MOST_ORIGINS = 6
_PULL = 0.2  # towards the usual shares. One or two years of errors are too few to set the weights alone
_SMALLEST_WEIGHT = 0.02  # leaves every member a way back for the products that it suits


def validation_windows(history: History) -> list[range]:
    """Stretches of the table's periods that end at the origin, the latest first.

    Each is a horizon long, or a quarter of the history if that cannot spare a horizon.
    """
    length = history.horizon if len(history) >= 3 * history.horizon else max(1, len(history) // 4)
    wanted = max(2, 6 // length, _FORECASTS_WANTED // len(history.columns) + 1)
    earliest = history.origin - len(history) + max(_SHORTEST_VALIDATED, len(history) // 3)
    starts = range(history.origin - length, earliest - 1, -length)[: min(wanted, _MOST_ORIGINS)]
    windows = [range(start, start + length) for start in starts]
    return [window for window in windows if history.table.on_sale(window.start).any()]


def _typical_change(history: History) -> np.ndarray:
    """The unit in which products' errors are compared: the mean change over a period and over a year."""
    recent = history.once(baseline).values[-3 * history.season :]
    short = column_means(np.abs(np.diff(recent, axis=0)))
    yearly = column_means(np.abs(recent[history.season :] - recent[: -history.season]), np.nan)
    return (short + np.where(np.isnan(yearly), short, yearly)) / 2 + 0.01 * column_means(np.abs(recent))


class Blend:
    """Σ wₖ fₖ over the members k, where a product's wₖ is proportional to Wₖ / RMSEₖ³.

    W are the weights that did best for all products in validation, drawn towards `shares`. RMSE is the member's error
    for this product alone. Bates and Granger (1969) square it; the cube did better on validation data. A member
    without a share gets the mean one.
    """

    def __init__(self, members: dict[str, Forecaster], shares: dict[str, float] | None = None) -> None:
        self.members = dict(members)
        shares = shares or dict.fromkeys(members, 1.0)
        usual = np.array([shares.get(name, np.mean(list(shares.values()))) for name in members])
        self.shares = usual / usual.sum()

    def forecasts(self, history: History) -> np.ndarray:
        """Members by horizon by products. Two kinds of product defeat every level, and follow a plain rule instead."""
        forecasts = np.array([history.once(member) for member in self.members.values()])
        forecasts[..., history.discontinued] = 0
        forecasts = np.where(history.sold_in_season_only, history.once(seasonal_naive), forecasts)
        return history.feasible(forecasts)

    def _error_products(self, history: History, window: range) -> np.ndarray:
        """For each of the table's products, the mean product of every two members' scaled errors in the window."""
        earlier = history.table.at(window.start)
        actual = history.table.actual(window.start, window.stop)
        errors = ratio(self.forecasts(earlier) - actual, earlier.once(_typical_change), np.nan)
        count = (~np.isnan(errors[0])).sum(axis=0)
        errors = zero_filled(errors)
        products = np.full((history.table.values.shape[1], len(errors), len(errors)), np.nan)
        products[earlier.columns] = ratio(np.einsum("ahp,bhp->pab", errors, errors), count[:, None, None], np.nan)
        return products

    def _validation(self, history: History) -> list[np.ndarray]:
        return [self._error_products(history, window) for window in validation_windows(history)]

    def _common_weights(self, validation: Sequence[np.ndarray]) -> np.ndarray:
        """Minimise the mean of log(1 + RMS error), which no single product can dominate."""
        scored = [products[~np.isnan(products[:, 0, 0])] for products in validation]
        if not sum(map(len, scored)):
            return self.shares
        products = np.concatenate(scored)
        pull = _PULL + 1 / len(products)

        def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
            partial = products @ weights
            rms = np.sqrt((partial @ weights).clip(0) + 1e-9)
            away = weights - self.shares
            gradient = (partial / (rms * (1 + rms))[:, None]).mean(axis=0) + 2 * pull * away
            return np.log1p(rms).mean() + pull * away @ away, gradient

        whole = {"type": "eq", "fun": lambda weights: weights.sum() - 1}
        bounds = [(_SMALLEST_WEIGHT, 1)] * len(self.shares)
        return minimize(loss_and_gradient, self.shares, jac=True, bounds=bounds, constraints=whole, tol=1e-10).x

    def _weights(self, history: History, validation: Sequence[np.ndarray]) -> np.ndarray:
        weights = np.tile(self._common_weights(validation), (len(history.columns), 1))
        if validation:
            squares = np.array([np.einsum("paa->pa", products[history.columns]) for products in validation])
            rms = np.sqrt(squares) + 0.05  # the offset keeps one lucky, exact forecast from taking all the weight
            weights /= np.exp(column_means(np.log(rms**3)))  # the geometric mean over the windows
        return (weights / weights.sum(axis=1, keepdims=True)).T

    def weights(self, history: History) -> np.ndarray:
        """Members by products."""
        return self._weights(history, history.once(self._validation))

    def __call__(self, history: History) -> np.ndarray:
        return np.einsum("mp,mhp->hp", self.weights(history), self.forecasts(history))

    def cross_validated(self, history: History) -> Iterator[tuple[History, np.ndarray, np.ndarray]]:
        """For each validation window: its history, a forecast weighted by the *other* windows, and the sales."""
        validation = history.once(self._validation)
        for number, window in enumerate(validation_windows(history)):
            earlier = history.table.at(window.start)
            weights = self._weights(earlier, validation[:number] + validation[number + 1 :])
            forecast = np.einsum("mp,mhp->hp", weights, self.forecasts(earlier))
            yield earlier, forecast, history.table.actual(window.start, window.stop)
