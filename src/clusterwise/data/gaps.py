"""Finding faults and filling gaps. Whatever feeds a forecast looks only backwards."""

import numpy as np
import pandas as pd

SHORT_GAP_HOURS = 3


def short_gaps(missing: np.ndarray, longest: int) -> np.ndarray:
    """Mark, along the first axis, the runs of at most `longest` missing values that have a value on both sides.

    >>> short_gaps(np.array([1, 0, 1, 0, 1, 1, 0], bool), 1).tolist()
    [False, False, True, False, False, False, False]
    """
    count = len(missing)
    position = np.arange(count, dtype=np.int32).reshape(-1, *[1] * (missing.ndim - 1))
    before = np.maximum.accumulate(np.where(missing, -count, position), axis=0)
    after = np.minimum.accumulate(np.where(missing, 2 * count, position)[::-1], axis=0)[::-1]
    return missing & (after - before <= min(longest + 1, count - 1))


def interpolate_short(frame: pd.DataFrame, step: int) -> pd.DataFrame:
    """Bridge short gaps with a straight line. For bills, where looking ahead does no harm."""
    fill = short_gaps(frame.isna().to_numpy(), SHORT_GAP_HOURS * 60 // step)
    values, rows = frame.to_numpy(float, copy=True), np.arange(len(frame))
    for column in np.flatnonzero(fill.any(axis=0)):
        known = ~np.isnan(values[:, column])
        values[fill[:, column], column] = np.interp(rows[fill[:, column]], rows[known], values[known, column])
    return pd.DataFrame(values, frame.index, frame.columns, copy=False)


def carry_forward(load: pd.Series) -> pd.Series:
    """Continue hourly load through its gaps with the same hours' change a week, or else a day, earlier."""
    values, known = load.to_numpy(float, copy=True), load.notna().to_numpy()
    for hour in np.flatnonzero(~known[1:]) + 1:
        lag = 168 if hour > 168 else 24
        change = values[hour - lag] / values[hour - lag - 1] if hour > lag else 1.0
        values[hour] = values[hour - 1] * np.nan_to_num(change, nan=1.0)
    return pd.Series(values, load.index, name=load.name)


def load_faults(load: pd.Series) -> pd.Series:
    """Zeros, and jumps of more than half that are also far outside what the past month has shown."""
    level = np.log(load.where(load > 0))
    jump = level - level.dropna().shift().rolling(3).median().reindex(level.index)
    residual = (jump - pd.concat([jump.shift(24 * day) for day in range(1, 8)], axis=1).median(axis=1)).abs()
    usual = residual.shift().rolling(24 * 28, min_periods=48).quantile(0.98)
    return (load <= 0) | ((residual > np.log(1.5)) & (residual > 2 * usual))
