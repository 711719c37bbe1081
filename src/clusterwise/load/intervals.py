"""Conformal prediction intervals: quantiles of errors that the model made on data it had not seen."""

import numpy as np

from clusterwise.scores import conformal_width

_MEMORY_DAYS = 120  # about a season
_FEWEST_ERRORS = 72
_SHRINKAGE = 5  # the mean of all hours counts as this many errors at each hour
_ADAPTATION = 0.02  # a day's change in the quantile asked for, per unit of missed coverage


def _expected_size(sizes: np.ndarray, hours: np.ndarray) -> np.ndarray:
    """The size to expect of the next error at each hour of the day, from past errors in time order.

    It is that hour's mean, shrunk towards the mean of all hours, and moved halfway to the last week's level.
    """
    overall = sizes.mean() + 1e-12
    totals = np.bincount(hours, sizes, minlength=24) + _SHRINKAGE * overall
    counts = np.bincount(hours, minlength=24) + _SHRINKAGE
    return totals / counts * (1 + sizes[-168:].mean() / overall) / 2


def adaptive_widths(
    errors: np.ndarray, origin: np.ndarray, target: np.ndarray, hour: np.ndarray, coverages: tuple[float, ...]
) -> np.ndarray:
    """Half-widths for hourly forecasts, rows by coverages, from errors that were known at each origin.

    Each error is divided by the size that was expected of it. Once a day, the quantile asked of these scores
    rises after misses and falls after hits: adaptive conformal inference (Gibbs and Candès, 2021).
    """
    size = np.abs(errors)
    wanted = np.array(coverages)
    asked = wanted.copy()
    widths = np.full((len(size), len(wanted)), np.nan)
    expected = np.full(len(size), np.nan)
    counted = 0
    starts = np.flatnonzero(np.diff((origin - origin[0]) // 24, prepend=-1))
    for first, last in zip(starts, [*starts[1:], len(size)], strict=True):
        known = np.searchsorted(target, origin[first])
        past = np.arange(max(0, known - 24 * _MEMORY_DAYS), known)
        past = past[~np.isnan(size[past])]
        if len(past) < _FEWEST_ERRORS:
            continue
        fresh = past[(past >= counted) & ~np.isnan(widths[past, 0])]
        covered = size[fresh, None] <= widths[fresh]
        asked = (asked + _ADAPTATION * (wanted - covered).sum(axis=0) / 24).clip(0.01, 1)
        counted = known
        by_hour = _expected_size(size[past], hour[past])
        expected[first:last] = by_hour[hour[first:last]]
        scores = size[past] / np.where(np.isnan(expected[past]), by_hour[hour[past]], expected[past])
        widths[first:last] = expected[first:last, None] * np.maximum.accumulate(conformal_width(scores, asked))
    return widths
