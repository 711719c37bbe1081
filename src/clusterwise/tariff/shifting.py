"""What moving part of each day's energy to its cheapest hours would save."""

import numpy as np


def shift(bought: np.ndarray, days: np.ndarray, rate: np.ndarray, share: float, limit: np.ndarray) -> np.ndarray:
    """Take `share` off every interval and refill each day's cheapest ones, up to `limit` kWh per interval.

    An interval that was above the limit may get back what it had, so each day's energy always fits.

    >>> shift(np.full((3, 1), 2.0), np.zeros(3), np.array([3, 1, 2]), 0.5, np.array([3.0])).ravel().tolist()
    [1.0, 3.0, 2.0]
    """
    result = bought.copy(order="C")
    for rows in np.split(np.arange(len(days)), np.flatnonzero(np.diff(days)) + 1):
        if np.ptp(rate[rows]) < 1e-12:
            continue  # nothing to gain today
        rows = rows[np.argsort(rate[rows], kind="stable")]
        today = result[rows]
        kept = (1 - share) * today
        room = np.maximum(limit, today) - kept
        room_in_cheaper_intervals = room.cumsum(axis=0) - room
        result[rows] = kept + (share * today.sum(axis=0) - room_in_cheaper_intervals).clip(0, room)
    return result
