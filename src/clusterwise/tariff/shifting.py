"""What moving part of each day's energy to its cheapest hours would save."""

from copy import copy

import numpy as np
import pandas as pd

from clusterwise.data.clock import local_days, step_of
from clusterwise.tariff.bills import Usage
from clusterwise.tariff.pricing import Tariff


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


def shifted_totals(usage: Usage, tariffs: list[Tariff], share: float, limit_kw: float | None = None) -> pd.DataFrame:
    """Customers by contracts. The limit defaults to each meter's own peak. Nobody shifts at a loss."""
    bought = np.ascontiguousarray(usage.bought)
    days = local_days(usage.index).asi8
    limit = bought.max(axis=0) if limit_kw is None else np.full(bought.shape[1], limit_kw * step_of(usage.index) / 60)
    totals = usage.totals(tariffs)
    moved = copy(usage)
    for tariff in tariffs:
        moved.bought = shift(bought, days, tariff.price, share, limit)
        before, after = totals[tariff.name], moved.totals([tariff])[tariff.name]
        totals[tariff.name] = before.mask(after < before - 1e-6, after)  # a gain must be more than rounding
    return totals
