"""Forecast errors, and tests of whether two forecasts differ."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import fft, stats

SIGNIFICANCE = 0.05


class Difference(NamedTuple):
    """A mean difference in loss, negative where the first loss is smaller, with its 95 % interval and p-value.

    The interval and the p-value are NaN where there is too little to estimate the noise from.
    """

    difference: float
    lower: float
    upper: float
    p_value: float


def percentage_errors(actual: Any, forecast: Any) -> Any:
    return 100 * np.abs(forecast / actual - 1)


def mape(actual: Any, forecast: Any) -> float:
    """Mean absolute percentage error, over the values that exist.

    >>> mape(np.array([100.0, 200.0]), np.array([150.0, 200.0]))
    25.0
    """
    return float(np.nanmean(percentage_errors(actual, forecast)))


def _t_test(difference: float, *noises: tuple[float, int]) -> Difference:
    """Student's test of an estimate whose variance is a sum of parts, each with its degrees of freedom."""
    variance = sum(part for part, _ in noises)
    if np.isnan(variance):
        return Difference(float(difference), np.nan, np.nan, np.nan)
    if variance == 0:
        return Difference(float(difference), float(difference), float(difference), float(difference == 0))
    freedom = 1 / sum((part / variance) ** 2 / degrees for part, degrees in noises)  # Welch and Satterthwaite
    margin = stats.t.ppf(1 - SIGNIFICANCE / 2, freedom) * np.sqrt(variance)
    p_value = 2 * stats.t.sf(abs(difference) / np.sqrt(variance), freedom)
    return Difference(float(difference), float(difference - margin), float(difference + margin), float(p_value))


def _independent_noise(values: Any) -> tuple[float, int]:
    """The variance of the mean of independent values, and its degrees of freedom."""
    return pd.Series(values).sem() ** 2, len(values) - 1


def _serial_noise(values: np.ndarray, per_day: int) -> tuple[float, int]:
    """The variance of the mean of a time series, from its B slowest cosine waves, and B.

    The rule B = 0.4 n^(2/3) is that of Lazarus, Lewis, Stock and Watson (2018). We count n in days, because
    the hours of one day share their errors.
    """
    waves = max(2, int(0.4 * (len(values) / per_day) ** (2 / 3)))
    if len(values) <= waves:
        return np.nan, waves
    amplitudes = fft.dct(values, norm="ortho")[1 : waves + 1]
    return np.mean(amplitudes**2) / len(values), waves


def _paired_differences(loss: Any, other: Any) -> pd.Series:
    return pd.Series(loss - other, dtype=float).dropna()


def mean_difference(loss: Any, other: Any) -> Difference:
    """The paired t-test over independent units, such as products, customers or seeds. Takes arrays or Series.

    >>> [round(value, 2) for value in mean_difference(np.array([1.0, 2, 3]), np.array([3.0, 5, 7]))]
    [-3.0, -5.48, -0.52, 0.04]
    """
    differences = _paired_differences(loss, other)
    return _t_test(differences.mean(), _independent_noise(differences))


def diebold_mariano(loss: Any, other: Any, per_day: int = 24) -> Difference:
    """The Diebold-Mariano test of two series of losses in time order, `per_day` of them in a day.

    Its variance comes from B cosine waves, and its critical values from Student's t with B degrees of freedom.
    These fixed-b values hold the test's level on a few weeks of data, where normal ones do not.
    """
    differences = _paired_differences(loss, other).to_numpy()
    return _t_test(differences.mean(), _serial_noise(differences, per_day))


def compare_over_seeds(losses: Any, control: Any) -> Difference:
    """Compare two models from their hourly losses, each a table of hours by seeds.

    Luck enters twice: in the hours that were tested, as in `diebold_mariano`, and in the seeds that were drawn.
    The interval allows for both. One seed cannot show the second kind, so it gives no interval.
    """
    losses, control = np.asarray(losses), np.asarray(control)
    differences = losses.mean(axis=1) - control.mean(axis=1)
    return _t_test(
        differences.mean(),
        _serial_noise(differences, 24),
        _independent_noise(losses.mean(axis=0)),
        _independent_noise(control.mean(axis=0)),
    )


def as_gain(change: Difference, control_error: float) -> dict[str, float]:
    """A difference as a percentage of the control's error, positive where the model is better.

    No model can remove more than the whole error, so the interval ends at 100.

    >>> as_gain(Difference(-0.5, -0.75, -0.25, 0.01), 2.0)
    {'gain': 25.0, 'lower': 12.5, 'upper': 37.5}
    """
    percent = -100 / control_error
    upper = float(np.minimum(percent * change.lower, 100))
    return {"gain": percent * change.difference, "lower": percent * change.upper, "upper": upper}


def holm(p_values: pd.Series) -> pd.Series:
    """Holm's correction for testing several hypotheses at once. A missing p-value stays missing.

    >>> holm(pd.Series([0.04, 0.01, 0.03])).round(2).tolist()
    [0.06, 0.03, 0.06]
    """
    ordered = p_values.dropna().sort_values()
    return (ordered * np.arange(len(ordered), 0, -1)).cummax().clip(upper=1).reindex(p_values.index)


def verdict(difference: float, p_value: float) -> str:
    """Put a change in error, negative for an improvement, into words. A missing value supports no claim.

    >>> verdict(-1.0, 0.01), verdict(-1.0, np.nan)
    ('better', 'no clear difference')
    """
    if p_value < SIGNIFICANCE and difference < 0:
        return "better"
    if p_value < SIGNIFICANCE and difference > 0:
        return "worse"
    return "no clear difference"
