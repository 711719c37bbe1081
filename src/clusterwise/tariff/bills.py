"""Itemised bills for many meters at once, month by month."""

from copy import copy
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd

from clusterwise.data.clock import local_days, step_of
from clusterwise.data.meters import IntervalData
from clusterwise.tariff.contracts import Demand, Tier
from clusterwise.tariff.estimate import with_estimates
from clusterwise.tariff.pricing import Charges, Tariff
from clusterwise.tariff.shifting import shift

HALF_A_CENT = 0.005  # bills closer than this are equal
Items = dict[str, np.ndarray]  # each is months by meters


def _run_starts(labels: np.ndarray) -> np.ndarray:
    """The positions at which a new label begins."""
    return np.flatnonzero(np.append(True, labels[1:] != labels[:-1]))


def _intervals_in(periods: np.ndarray, index: pd.DatetimeIndex) -> np.ndarray:
    """How many readings each of these local days or months has room for, with its clock changes."""
    start, end = (
        pd.DatetimeIndex(bound.astype("M8[s]")).tz_localize(index.tz, ambiguous=True, nonexistent="shift_forward")
        for bound in (periods, periods + 1)
    )
    return ((end - start) / (index[1] - index[0])).to_numpy()


def _tier_cost(tiers: list[Tier], kwh: np.ndarray, month_shares: np.ndarray) -> np.ndarray:
    cost = np.zeros_like(kwh)
    below = np.zeros_like(kwh)
    for tier in tiers:
        reached = kwh if tier.up_to is None else np.minimum(kwh, tier.up_to * month_shares)
        cost += tier.price * (reached - below)
        below = reached
    return cost


def _demand_fee(charge: Demand, peak_kw: np.ndarray) -> np.ndarray:
    """The charge for a whole month. A month with no peak, because it is outside the charge's window, is free."""
    billed_kw = np.maximum(peak_kw - charge.above_kw, 0)
    fee = (charge.price_per_kw or 0) * billed_kw
    if charge.steps:
        limits = [step.up_to_kw for step in charge.steps[:-1]]
        step = np.searchsorted(np.array(limits, float), billed_kw.round(9))  # a peak on a limit takes the lower step
        fee += np.array([step.fee for step in charge.steps])[step]
    return np.where(np.isnan(peak_kw), 0, fee)


def _total(items: Items) -> np.ndarray:
    return items["energy"] + items["fees"] + items["demand"] + items["tax"] - items["export_credit"]


class Usage:
    """Meters' readings in kWh, intervals by meters, prepared once to be billed under any number of tariffs.

    Negative readings count as exports, and missing readings cost nothing. Fees, tier limits and demand charges
    are in proportion to the part of each month between a meter's first and last reading.
    """

    def __init__(self, readings: pd.DataFrame, exports: pd.DataFrame | None = None) -> None:
        values = readings.to_numpy(float)
        self.index = readings.index
        self.customers = readings.columns
        self.bought = values
        self.sold = None
        self.first = np.zeros(values.shape[1], int)
        self.stop = np.full(values.shape[1], len(values))
        if not values.min() >= 0:  # the minimum is NaN if any reading is missing
            known = ~np.isnan(values)
            self.first = known.argmax(axis=0)
            self.stop = np.where(known.any(axis=0), len(values) - known[::-1].argmax(axis=0), 0)
            self.bought = np.fmax(values, 0)
            if (values < 0).any():
                self.sold = np.fmax(-values, 0)
        if exports is not None:
            fed_in = np.fmax(exports.reindex_like(readings).to_numpy(float), 0)
            self.sold = fed_in if self.sold is None else self.sold + fed_in

        self._wall = self.index.tz_localize(None).to_numpy()
        days, self._day = np.unique(self._wall.astype("M8[D]"), return_inverse=True)
        self.months, month_of_day = np.unique(days.astype("M8[M]"), return_inverse=True)
        self._month = month_of_day[self._day]
        self._month_bounds = np.append(_run_starts(self._month), len(values))
        self._share_of_day = 1 / _intervals_in(days, self.index)[self._day]
        self._share_of_month = 1 / _intervals_in(self.months, self.index)[self._month]

    @classmethod
    def with_estimates(cls, meters: IntervalData) -> Self:
        """The usage with every gap filled from like days, so that offers are compared over the whole period."""
        whole = with_estimates(meters)
        return cls(whole.readings, whole.exports)

    def _while_connected(self, weights: np.ndarray) -> np.ndarray:
        """Months by meters: the sum of `weights` from each meter's first reading to its last."""
        running = np.append(0, weights.cumsum())
        starts = np.maximum(self._month_bounds[:-1, None], self.first)
        stops = np.minimum(self._month_bounds[1:, None], self.stop)
        return (running[stops] - running[starts]).clip(0)

    def _monthly_sums(self, rates: np.ndarray, kwh: np.ndarray) -> np.ndarray:
        """Σ rate · kWh, as rates by months by meters."""
        return np.stack([rates[:, start:stop] @ kwh[start:stop] for start, stop in pairwise(self._month_bounds)], 1)

    def _peak_kw(self, minutes: int | None, peaks: int, counted: np.ndarray) -> np.ndarray:
        """Months by meters: the mean of the highest daily peaks among the counted intervals, or NaN with none."""
        step = step_of(self.index)
        rows = np.arange(len(counted))
        kwh = self.bought
        if minutes and minutes > step:
            # Blocks follow the clock. The hour that comes twice in autumn makes two.
            minute = self._wall.astype("M8[m]").astype(int)
            rows = np.union1d(_run_starts(minute // minutes), np.flatnonzero(minute % minutes == 0))
            kwh = np.add.reduceat(kwh, rows) / np.diff(rows, append=len(counted))[:, None]
            counted = np.logical_or.reduceat(counted, rows)
        if not counted.all():
            rows, kwh = rows[counted], kwh[counted]

        peak = np.full((len(self.months), kwh.shape[1]), np.nan)
        if not len(rows):
            return peak
        for start, stop in pairwise([*_run_starts(self._month[rows]), len(rows)]):
            if peaks == 1:  # the same result, sooner
                peak[self._month[rows[start]]] = kwh[start:stop].max(axis=0)
                continue
            day_starts = start + _run_starts(self._day[rows[start:stop]])
            daily = np.maximum.reduceat(kwh[start:stop], day_starts - start)
            day_stops = np.append(rows[day_starts[1:]], rows[stop - 1] + 1)
            connected = (day_stops[:, None] > self.first) & (rows[day_starts, None] < self.stop)
            highest = np.sort(daily, axis=0)[-peaks:]
            peak[self._month[rows[start]]] = highest.sum(axis=0) / connected.sum(axis=0).clip(1, peaks)
        return peak * 60 / step

    def monthly(self, tariffs: list[Tariff], rows: np.ndarray | None = None) -> list[Items]:
        """For each tariff, its `kwh`, charges, `common` parts and `total`. `rows` limits it to some intervals."""
        billed = np.ones(len(self.index), bool) if rows is None else rows
        distinct = {id(charges): charges for tariff in tariffs for charges in tariff.charges}
        buy = np.array([billed, *(charges.buy * billed for charges in distinct.values())])
        kwh, *energy_costs = self._monthly_sums(buy, self.bought)
        credits = np.zeros((len(distinct), *kwh.shape))
        if self.sold is not None:
            credits = self._monthly_sums(np.array([charges.sell * billed for charges in distinct.values()]), self.sold)
        month_shares = self._while_connected(self._share_of_month * billed)
        days = self._while_connected(self._share_of_day * billed)
        peaks: dict[tuple, np.ndarray] = {}  # offers and price years often share them

        def itemise(charges: Charges, energy: np.ndarray, credit: np.ndarray) -> Items:
            parts = charges.parts
            energy = energy + _tier_cost(parts.tiers, kwh, month_shares)
            if parts.price_cap:
                energy = np.minimum(energy, parts.price_cap * kwh)
            fees = parts.monthly_fee * month_shares + parts.daily_fee * days
            demand = np.zeros_like(kwh)
            for charge, counted in zip(parts.demand, charges.demand_intervals, strict=True):
                key = (charge.minutes, charge.peaks, counted.tobytes())
                if key not in peaks:
                    peaks[key] = self._peak_kw(charge.minutes, charge.peaks, counted & billed)
                demand += _demand_fee(charge, peaks[key]) * month_shares
            unit_tax = parts.tax_per_kwh * kwh
            tax = unit_tax + charges.tax * (energy + fees + demand + unit_tax)
            return {"energy": energy, "fees": fees, "demand": demand, "export_credit": credit, "tax": tax}

        items = {
            key: itemise(distinct[key], energy, credit)
            for key, energy, credit in zip(distinct, energy_costs, credits, strict=True)
        }
        bills = []
        for tariff in tariffs:
            own = items[id(tariff.own)]
            shared = items[id(tariff.common)] if tariff.common else {}
            common = _total(shared) if shared else np.zeros_like(kwh)
            bill = {"kwh": kwh, **own, "common": common, "total": _total(own) + common}
            bills.append(bill | {f"common_{name}": values for name, values in shared.items()})
        return bills

    def totals(self, tariffs: list[Tariff], rows: np.ndarray | None = None) -> pd.DataFrame:
        """Customers by contracts, for the tariffs of one year."""
        totals = [bill["total"].sum(axis=0) for bill in self.monthly(tariffs, rows)]
        return pd.DataFrame(np.column_stack(totals), self.customers, [tariff.name for tariff in tariffs])

    def itemised(self, tariffs: list[Tariff]) -> pd.DataFrame:
        """One row for each customer, contract and price year."""
        bills = self.monthly(tariffs)
        keys = pd.DataFrame({"contract": [t.name for t in tariffs], "price_year": [t.year for t in tariffs]})
        table = pd.DataFrame({"customer": self.customers}).merge(keys, how="cross")
        for item in bills[0]:
            table[item] = np.column_stack([bill[item].sum(axis=0) for bill in bills]).ravel()
        return table

    def by_month(self, tariffs: list[Tariff]) -> pd.DataFrame:
        """One row for each customer, contract and month, for the tariffs of one year."""
        bills = self.monthly(tariffs)
        keys = [self.customers, [tariff.name for tariff in tariffs], self.months.astype(str)]
        table = pd.MultiIndex.from_product(keys, names=["customer", "contract", "month"]).to_frame(index=False)
        for item in bills[0]:
            table[item] = np.stack([bill[item].T for bill in bills], axis=1).ravel()
        return table

    def shifted_totals(self, tariffs: list[Tariff], share: float, limit_kw: float | None = None) -> pd.DataFrame:
        """`totals`, with a share of each day's energy in its cheapest hours, unless that would cost more.

        The power limit defaults to each meter's own peak.
        """
        bought = np.ascontiguousarray(self.bought)
        days = local_days(self.index).asi8
        limit = bought.max(axis=0) if limit_kw is None else np.array(limit_kw * step_of(self.index) / 60)
        totals = self.totals(tariffs)
        moved = copy(self)
        for tariff in tariffs:
            moved.bought = shift(bought, days, tariff.price, share, limit)
            before = totals[tariff.name]
            after = moved.totals([tariff])[tariff.name]
            totals[tariff.name] = before.mask(after < before - 1e-6, after)  # a gain must be more than rounding
        return totals
