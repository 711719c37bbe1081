"""What a kWh costs in each interval of the readings, under each contract and in each price year."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from clusterwise.data.calendar import is_holiday
from clusterwise.data.clock import regrid, step_of
from clusterwise.errors import InputError
from clusterwise.tariff.contracts import Offers, Parts
from clusterwise.tariff.exchange import aligned_prices, averaged, own_year, whole_months
from clusterwise.tariff.terms import contract_dates
from clusterwise.tariff.windows import price_at

_FEWEST_PRICE_DAYS = 7  # a year with fewer prices is only the overhang of its neighbour


@dataclass
class Charges:
    """The parts of an offer, or the common ones, on the readings' calendar."""

    parts: Parts
    tax: float
    buy: np.ndarray  # money per kWh in each interval
    floating: np.ndarray  # the part of `buy` that follows the exchange
    sell: np.ndarray
    demand_intervals: list[np.ndarray]  # for each demand charge, the intervals that count


@dataclass
class Tariff:
    """A contract in one price year."""

    name: str
    year: int
    own: Charges
    common: Charges | None = None

    @property
    def charges(self) -> list[Charges]:
        return [self.own, self.common] if self.common else [self.own]

    @property
    def price(self) -> np.ndarray:
        """What one more kWh costs in each interval, with taxes, but before tiers and demand charges."""
        return np.sum([(part.buy + part.parts.tax_per_kwh) * (1 + part.tax) for part in self.charges], axis=0)


def main_year(tariffs: list[Tariff], index: pd.DatetimeIndex, wanted: int | None = None) -> int:
    """The price year asked for, else the readings' own, else the latest."""
    years = sorted({tariff.year for tariff in tariffs})
    if wanted and wanted not in years:
        raise InputError(f"price_year: there are no complete prices for {wanted}. Choose from {years}.")
    return wanted or (own_year(index) if own_year(index) in years else years[-1])


class _Calendar:
    """A grid fine enough for readings, prices and windows alike.

    Rates are worked out on it and averaged over each reading, which is the same as spreading its energy evenly.
    """

    def __init__(
        self, offers: Offers, parts: list[Parts], index: pd.DatetimeIndex, prices: pd.Series | None, country: str | None
    ) -> None:
        windows = [window for part in parts for window in part.windows]
        has_holidays = any(window.holiday is not None for window in windows)
        if has_holidays and not country:
            raise InputError("A contract has holiday rates, which need a holiday calendar. Set country, such as FI.")
        grids = [index, *(index[:2].tz_convert(part.clock) for part in parts if part.clock)]
        if prices is not None:
            grids.append(prices.index[:2].tz_convert(index.tz))
        edges = [minute for window in windows for minute in window.time or ()]
        edges += [minutes for grid in grids for minutes in (step_of(grid), grid[0].minute)]

        self.offers = offers
        self.country = country if has_holidays else None
        self.step = int(np.gcd.reduce([60, *edges]))
        self.per_reading = step_of(index) // self.step
        self.grid = pd.date_range(index[0], periods=len(index) * self.per_reading, freq=f"{self.step}min")
        self.notes: list[str] = []
        self._on_clock = cache(self._times)

    def _times(self, clock: str | None) -> pd.DataFrame:
        wall = (self.grid.tz_convert(clock) if clock else self.grid).tz_localize(None)
        days = wall.normalize()
        return pd.DataFrame(
            {
                "month": wall.month - 1,
                "weekday": wall.day_of_week,
                "minute": wall.hour * 60 + wall.minute,
                "holiday": is_holiday(days, self.country) if self.country else False,
                "date": days,
            }
        )

    def charges(self, name: str, parts: Parts, exchange: dict[str, np.ndarray]) -> Charges:
        """`exchange` holds the exchange price per kWh on the grid, under each averaging and under the `default` one."""
        times = self._on_clock(parts.clock)
        if any(window.start or window.end for window in parts.windows):
            dates, note = contract_dates(name, parts, self.offers, pd.DatetimeIndex(times["date"]))
            times = times.assign(date=dates)
            self.notes.append(note)
        with_vat = 1 + self.offers.vat

        fixed = price_at(parts.rates, times) + (parts.price or 0)
        buy = fixed.copy()
        if spot := parts.spot:
            market = spot.factor * with_vat * exchange[spot.averaging or "default"]
            buy += market.clip(spot.floor, spot.cap) + spot.margin
        if parts.consumption_effect:  # the price is then a monthly one, and the bill caps it
            buy += with_vat * (exchange["interval"] - exchange["month"])
        elif parts.price_cap:
            buy = np.minimum(buy, parts.price_cap)

        sell = price_at(parts.export_rates, times)
        if export := parts.export:
            sell += export.price + (exchange["interval"] if export.spot else 0)

        by_reading = (-1, self.per_reading)
        return Charges(
            parts=parts,
            tax=self.offers.tax_on(parts),
            buy=buy.reshape(by_reading).mean(axis=1),
            floating=(buy - fixed).reshape(by_reading).mean(axis=1),
            sell=sell.reshape(by_reading).mean(axis=1),
            demand_intervals=[charge.covers(times).reshape(by_reading).max(axis=1) for charge in parts.demand],
        )


def _averagings(parts: list[Parts], default: str) -> set[str]:
    """The averagings of the exchange price that these parts use."""
    used = {part.spot.averaging or default for part in parts if part.spot}
    if any(part.consumption_effect for part in parts):
        used.add("month")
    if any(part.needs_prices for part in parts):
        used.add("interval")
    return used


def _price_years(
    prices: pd.Series, grid: pd.DatetimeIndex, averagings: set[str]
) -> tuple[dict[int, dict[str, np.ndarray]], list[str]]:
    """For each complete year, the price per kWh on `grid` under each averaging. Then sentences on the rest."""
    # The mean of a day or month is over all of it, whichever of its hours have readings.
    wide = whole_months(grid) if averagings - {"interval"} else grid
    first = wide.get_loc(grid[0])
    inside = slice(first, first + len(grid))
    days_priced = prices.groupby(prices.index.year).count() * step_of(grid) / (24 * 60)
    complete, notes = {}, []
    for year in sorted({own_year(grid), *days_priced.index[days_priced > _FEWEST_PRICE_DAYS]}):
        for per_mwh, of_other_days in aligned_prices(prices, wide, year, own_year(grid)):
            per_kwh = pd.Series(per_mwh / 1000, wide)
            means = {averaging: averaged(per_kwh, averaging)[inside] for averaging in averagings}
            lacking = {averaging for averaging, values in means.items() if np.isnan(values).any()}
            if not lacking:
                complete[year] = means
                if of_other_days and averagings:
                    notes.append(
                        "Wherever another year's prices are used, they are aligned by weekday and local clock."
                    )
                break
        else:
            if "interval" in lacking:
                day = grid[np.isnan(means["interval"]).argmax()]
                notes.append(f"{year} is left out: it has no exchange price for the readings of {day:%Y-%m-%d}.")
            else:
                period = min(lacking)
                day = grid[np.isnan(means[period]).argmax()]
                notes.append(f"{year} is left out: a mean price needs the whole {period} around {day:%Y-%m-%d}.")
    return complete, notes


def build_tariffs(
    offers: Offers,
    index: pd.DatetimeIndex,
    prices: pd.Series | None = None,
    *,
    averaging: str = "interval",
    alignment: str = "instant",
    country: str | None = None,
) -> tuple[list[Tariff], list[str]]:
    """A tariff for every contract and complete price year, and sentences on what was left out or moved.

    `prices` are per MWh, without VAT. With `alignment="local_clock"`, the readings are moved to the prices' clock.
    """
    common = [offers.common] if offers.common else []
    contracts = {
        name: offer for name, offer in offers.contracts.items() if prices is not None or not offer.needs_prices
    }
    if not contracts or (prices is None and offers.common and offers.common.needs_prices):
        raise InputError("Every contract depends on exchange prices. Set prices.")
    notes = [f"No prices were given, so {name} is left out." for name in offers.contracts if name not in contracts]
    parts = [*contracts.values(), *common]
    if any((charge.minutes or np.inf) < step_of(index) for part in parts for charge in part.demand):
        notes.append(f"Readings of {step_of(index)} minutes hide shorter peaks, so demand charges may be too low.")

    calendar = _Calendar(offers, parts, index, prices, country or offers.country)
    years: dict[int, dict[str, np.ndarray]] = {own_year(index): {}}
    if prices is not None:
        prices = regrid(prices.to_frame(), calendar.step, additive=False).iloc[:, 0]
        if alignment == "instant":
            prices = prices.tz_convert(index.tz)
        elif str(prices.index.tz) != str(index.tz):
            notes.append(f"As a what-if, the customers keep their hours but live on the {prices.index.tz} clock.")
        years, year_notes = _price_years(prices, calendar.grid, _averagings(parts, averaging))
        if not years:
            raise InputError(
                f"No price year covers the readings. {' '.join(year_notes)} Give complete prices, or bill a shorter "
                "period with meters_start and meters_end. For another market's prices, set prices_alignment to "
                "local_clock."
            )
        notes += year_notes

    tariffs = []
    for year, exchange in years.items():
        if averaging in exchange:
            exchange = exchange | {"default": exchange[averaging]}
        shared = calendar.charges("the common parts", offers.common, exchange) if offers.common else None
        for name, contract in contracts.items():
            tariffs.append(Tariff(name, int(year), calendar.charges(name, contract, exchange), shared))
    return tariffs, [note for note in dict.fromkeys(notes + calendar.notes) if note]
