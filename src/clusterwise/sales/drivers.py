"""The effects of prices and promotions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from clusterwise.sales.arrays import centred_window, counts, ratio, weighted_means, zero_filled
from clusterwise.sales.history import History
from clusterwise.sales.weekdays import without_weekdays

_LEVEL_WINDOW = 25  # periods; a shorter level would follow the promotions themselves
_ITERATIONS = 4
_LARGEST_LOG_LIFT = 4.0  # a factor of 55, past which a price is more likely mistyped than real


@dataclass
class Regression:
    """log y = level + Σ β x for each product, where the level moves slowly and the β are drawn towards their mean."""

    slopes: np.ndarray  # products by inputs
    common: np.ndarray
    standard_errors: np.ndarray  # of `common`; NaN for an input that never varied
    lift: np.ndarray  # exp Σ β (x − mean x), up to the horizon


def _lift(inputs: list[np.ndarray], slopes: np.ndarray) -> np.ndarray:
    logarithm = sum(x * slope for x, slope in zip(inputs, slopes.T, strict=True))
    return np.exp(np.clip(logarithm, -_LARGEST_LOG_LIFT, _LARGEST_LOG_LIFT))


def _variation(history: History, values: np.ndarray) -> np.ndarray:
    """What is left without the local level and, given three years of months, without the season."""
    rest = values - weighted_means(centred_window(len(history), _LEVEL_WINDOW), values)
    if history.season == 12 and len(history) >= 36:
        rest -= weighted_means(history.by_place, rest)[history.places[: len(history)]]
    return rest


def _working_residuals(history: History, lift: np.ndarray) -> np.ndarray:
    """Relative misses on the scale of the logarithm. Zero has no logarithm, so such products use y / μ − 1."""
    sales = history.values.clip(0)
    window = centred_window(len(history), _LEVEL_WINDOW)
    relative = ratio(sales, lift * ratio(window @ zero_filled(sales), window @ (lift * ~np.isnan(sales))), np.nan)
    residuals = np.log(relative, out=relative - 1, where=~(sales == 0).any(axis=0))
    return zero_filled(_variation(history, residuals))


def _regress(history: History, inputs: list[np.ndarray], prior_sd: np.ndarray) -> Regression:
    """A random-coefficients model (Swamy, 1970), fitted by Fisher scoring.

    `inputs` are periods by products. `prior_sd` is a plausible size for each slope.
    """
    centred = [x - x[: len(history)].mean(axis=0) for x in inputs]
    past = [x[: len(history)] for x in centred]
    varying = [_variation(history, x) for x in past]
    known = ~np.isnan(history.values) & (history.values > 0).any(axis=0)
    gram = np.array([[np.einsum("tp,tp->p", known, a * b) for a in varying] for b in varying]).T
    slopes = np.zeros((len(history.columns), len(inputs)))
    spread = prior_sd**2 / 4  # the variance of true slopes among products
    residuals = _working_residuals(history, _lift(past, slopes))
    for _ in range(_ITERATIONS):
        noise = ((residuals**2).sum(axis=0) + 0.1**2) / (counts(history.values) - len(inputs)).clip(1)
        information = gram / noise[:, None, None]
        evidence = np.array([np.einsum("tp,tp->p", x, residuals) for x in varying]).T / noise[:, None]
        evidence += np.einsum("pab,pb->pa", information, slopes)
        # Generalised least squares for the mean slope, then each product's posterior around it.
        posterior = np.linalg.inv(information + np.diag(1 / spread))
        borrowed = posterior / spread[:, None]
        covariance = np.linalg.inv((borrowed @ information).sum(axis=0) + np.diag(1 / prior_sd**2))
        common = covariance @ np.einsum("pab,pb->a", borrowed, evidence)
        slopes = np.einsum("pab,pb->pa", posterior, evidence + common / spread)
        informative_products = (1 - np.einsum("paa->pa", borrowed)).sum(axis=0)
        spread = (((slopes - common) ** 2).sum(axis=0) + spread) / (informative_products + 1)
        residuals = _working_residuals(history, _lift(past, slopes))
    # Products share their promotions and their shocks, so the standard errors are clustered by period.
    by_period = sum((x * residuals / noise) @ borrowed[:, :, k] for k, x in enumerate(varying))
    standard_errors = np.linalg.norm(by_period @ covariance, axis=0)
    standard_errors[np.einsum("paa->a", gram) < 1e-12] = np.nan
    return Regression(slopes, common, standard_errors, _lift(centred, slopes))


def _is_price(history: History, name: str) -> bool:
    return bool(history.drivers[name][: len(history)].min() > 0)


def driver_inputs(history: History) -> dict[str, np.ndarray]:
    """A driver that has always been positive enters by its logarithm, so that its slope is an elasticity."""
    inputs = {}
    for name, values in history.drivers.items():
        inputs[name] = values
        if _is_price(history, name):
            inputs[name] = np.log(values.clip(values[: len(history)].min() / 2))
    return inputs


def driver_regression(history: History) -> Regression:
    drivers = list(history.once(driver_inputs).values())
    spreads = [np.std(x[: len(history)] - x[: len(history)].mean(axis=0)) for x in drivers]
    # A driver's usual swing may well move sales by half.
    prior_sd = np.array([0.5 / spread if spread > 1e-9 else 1e-6 for spread in spreads])
    return _regress(without_weekdays(history)[0], drivers, prior_sd)


def without_drivers(history: History) -> tuple[History, np.ndarray]:
    """The history with every weekday alike and every driver at its mean, and the factors taken out."""
    adjusted, factors = without_weekdays(history)
    if not history.drivers:
        return adjusted, factors
    lift = history.once(driver_regression).lift
    return adjusted.divided(lift), factors * lift


def driver_effects(history: History) -> pd.DataFrame:
    """The % by which each driver moves a typical product's sales, with a 95 % interval and the products' range."""
    regression = history.once(driver_regression)
    margins = stats.t.ppf(0.975, max(1, len(history) // 2)) * regression.standard_errors
    rows = {}
    for number, (name, values) in enumerate(history.drivers.items()):
        past = values[: len(history)]
        if _is_price(history, name):
            change, step = "10 % higher", np.log(1.1)
        elif past.min() == 0 and past.max() == 1:
            change, step = "from 0 to 1", 1
        else:
            step = 10 ** np.floor(np.log10(np.ptp(past) or 1))
            change = f"{step:g} higher"
        common = regression.common[number]
        margin = margins[number]
        low, high = np.quantile(regression.slopes[:, number], [0.1, 0.9])
        slopes = {"effect": common, "lower": common - margin, "upper": common + margin, "p10": low, "p90": high}
        rows[name] = {"change": change}
        if np.isfinite(margin):
            rows[name] |= {column: 100 * np.expm1(step * slope) for column, slope in slopes.items()}
    table = pd.DataFrame.from_dict(rows, orient="index")
    return table.reindex(columns=["change", "effect", "lower", "upper", "p10", "p90"]).rename_axis("driver")
