"""Finding faults and filling gaps. Whatever feeds a forecast looks only backwards."""

import numpy as np
import pandas as pd

from clusterwise.data.clock import DAY, HOUR, step_of, to_minutes

SHORT_GAP_HOURS = 3
NEAR_ZERO = 0.2  # as a share of the mean load
_MOST_MARKERS = 3  # a file has few markers of missing values, such as -1 and -9999


def short_gaps(values: pd.Series | pd.DataFrame) -> np.ndarray:
    """Mark the runs of missing values that last at most three hours, and have a value on both sides.

    >>> times = pd.date_range("2024-01-01", periods=7, freq="2h")
    >>> short_gaps(pd.Series([None, 1, None, 1, None, None, 1], times)).tolist()
    [False, False, True, False, False, False, False]
    """
    missing = values.isna().to_numpy()
    longest = SHORT_GAP_HOURS * HOUR // step_of(values.index)
    count = len(missing)
    position = np.arange(count, dtype=np.int32).reshape(-1, *[1] * (missing.ndim - 1))
    before = np.maximum.accumulate(np.where(missing, -count, position), axis=0)
    after = np.minimum.accumulate(np.where(missing, 2 * count, position)[::-1], axis=0)[::-1]
    return missing & (after - before <= min(longest + 1, count - 1))


def interpolate_short(frame: pd.DataFrame) -> pd.DataFrame:
    """Bridge short gaps with a straight line. For bills, where looking ahead does no harm."""
    if not frame.isna().any(axis=None):
        return frame
    fill = short_gaps(frame)
    values = frame.to_numpy(float, copy=True)
    rows = np.arange(len(frame))
    for column in np.flatnonzero(fill.any(axis=0)):
        known = ~np.isnan(values[:, column])
        values[fill[:, column], column] = np.interp(rows[fill[:, column]], rows[known], values[known, column])
    return pd.DataFrame(values, frame.index, frame.columns, copy=False)


def carry_forward(load: pd.Series) -> pd.Series:
    """Continue a load through its gaps with the same times' change a week, or else a day, earlier."""
    values = load.to_numpy(float, copy=True)
    day = DAY // step_of(load.index)
    for row in np.flatnonzero(load.isna() & load.notna().cummax()):
        lag = 7 * day if row > 7 * day else day
        change = values[row - lag] - values[row - lag - 1] if row > lag else np.nan
        values[row] = values[row - 1] if np.isnan(change) else values[row - 1] + change
    return pd.Series(values, load.index, name=load.name)


def nears_zero(load: pd.Series) -> bool:
    """Whether a load comes so close to zero, or below it, that percentages of it mean nothing."""
    return bool(load.min() <= 0 or load.quantile(0.001) < NEAR_ZERO * load.mean())


def _spikes(hourly: pd.Series) -> pd.Series:
    """Jumps of more than half that are also far outside what the past month has shown."""
    level = np.log(hourly)
    jump = level - level.dropna().shift().rolling(3).median().reindex(level.index)
    residual = (jump - pd.concat([jump.shift(24 * day) for day in range(1, 8)], axis=1).median(axis=1)).abs()
    usual = residual.shift().rolling(24 * 28, min_periods=48).quantile(0.98)
    return (residual > np.log(1.5)) & (residual > 2 * usual)


def load_faults(load: pd.Series) -> pd.Series:
    """The readings that the past month makes impossible.

    While a load stays far above zero, those are zeros, negative values and spikes. Once it nears zero,
    only values of ten times its size are. Whether negative values are mere markers is judged on the whole file.
    """
    minutes = to_minutes(load.index)
    hour = (minutes - minutes[0] + load.index[0].minute) // HOUR
    size = load.abs().where(load != 0).groupby(hour).mean().shift().rolling(24 * 28, min_periods=48).quantile(0.9)
    huge = load.abs() > 10 * size[hour].to_numpy()
    positive = load.where(load > 0).groupby(hour).mean()
    month = positive.shift().rolling(24 * 28, min_periods=12)
    was_low = month.quantile(0.02) < NEAR_ZERO * month.median()
    was_negative = (load < 0).cummax() & (load[load < 0].nunique() > _MOST_MARKERS)
    is_net = was_low[hour].to_numpy() | was_negative
    return huge | (~is_net & ((load <= 0) | _spikes(positive)[hour].to_numpy()))
