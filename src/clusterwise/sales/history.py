"""What is known at an origin, the moment of forecasting."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from clusterwise.sales.arrays import counts, ratio, share_of_zeros, since_first_sale, zero_filled
from clusterwise.sales.calendar import period_names, places_in_year, season_length, working_days

Result = TypeVar("Result")

_STOPPED_AFTER = {12: 3, 52: 8}  # months or weeks without a figure, by the season's length
_INTERMITTENT = 0.3  # share of periods without sales; Syntetos and Boylan draw the line at 0.24
_MEMORY = 360  # periods; older sales no longer move a forecast


@dataclass(frozen=True, eq=False)
class History:
    """What a forecaster sees: the `values` sold before an origin, periods by products, and the `drivers` ahead."""

    table: "SalesTable"
    origin: int  # how many of the table's periods are known
    columns: np.ndarray  # the table's positions of the products on sale
    values: np.ndarray
    periods: pd.PeriodIndex  # those of `values`, then the horizon's
    drivers: dict[str, np.ndarray]
    results: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    def once(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """`function(self, *arguments)`, computed on the first call only. This is how models share their work."""
        if (function, arguments) not in self.results:
            self.results[function, arguments] = function(self, *arguments)
        return self.results[function, arguments]

    def __len__(self) -> int:
        return len(self.values)

    @property
    def horizon(self) -> int:
        return len(self.periods) - len(self.values)

    @property
    def season(self) -> int:
        return self.table.season

    @property
    def products(self) -> pd.Index:
        return self.table.frame.columns[self.columns].rename("product")

    @property
    def intermittent(self) -> np.ndarray:
        return is_intermittent(self.values, self.season)

    @cached_property
    def places(self) -> np.ndarray:
        return places_in_year(self.periods)

    @cached_property
    def working_days(self) -> np.ndarray:
        return working_days(self.periods)

    @cached_property
    def by_place(self) -> np.ndarray:
        """Places in the year by known periods: 1 where the period falls in that place."""
        return np.eye(self.season)[:, self.places[: len(self)]]

    @cached_property
    def discontinued(self) -> np.ndarray:
        """Products that sold in nine periods out of ten, and have lately sold nothing at all."""
        earlier, lately = np.split(self.values, [max(0, len(self) - _STOPPED_AFTER[self.season])])
        selling = since_first_sale(earlier)
        regular = (counts(selling) >= self.table.FEWEST_PERIODS) & (share_of_zeros(selling) <= 0.1)
        return regular & (lately == 0).all(axis=0)

    @cached_property
    def sold_in_season_only(self) -> np.ndarray:
        """Intermittent products, such as Christmas goods, whose last two years are alike (a correlation over 0.8)."""
        if len(self) < 2 * self.season:
            return np.zeros(len(self.columns), bool)
        years = zero_filled(self.values[-2 * self.season :]).reshape(2, self.season, -1)
        first, second = years - years.mean(axis=1, keepdims=True)
        correlation = ratio((first * second).mean(axis=0), first.std(axis=0) * second.std(axis=0))
        more_than_chance = years.sum(axis=1).min(axis=0) >= 10  # two stray sales can fall in the same month
        return self.intermittent & (correlation > 0.8) & more_than_chance

    def sample(self, size: int) -> "History":
        """At most `size` products, always the same ones."""
        if len(self.columns) <= size:
            return self
        chosen = np.sort(np.random.default_rng(0).choice(len(self.columns), size, replace=False))
        drivers = {name: values[:, chosen] for name, values in self.drivers.items()}
        return replace(self, columns=self.columns[chosen], values=self.values[:, chosen], drivers=drivers)

    def feasible(self, forecast: np.ndarray) -> np.ndarray:
        """A forecast is never negative for a product whose sales never were."""
        return np.where((self.values < 0).any(axis=0), forecast, forecast.clip(0))


Forecaster = Callable[[History], np.ndarray]


def is_intermittent(sales: np.ndarray, season: int) -> np.ndarray:
    """Which products sold nothing in many periods of the last two years."""
    return share_of_zeros(sales[-2 * season :]) > _INTERMITTENT


class SalesTable:
    """Sales as periods by products, with a horizon. `at(origin)` gives the `History` of so many periods.

    `drivers` are tables with the same columns, and may run on past the last sales.
    """

    FEWEST_PERIODS = 6  # that a forecast needs
    USUAL_OVER = 12  # periods whose median stands in for a driver's missing value

    def __init__(
        self,
        frame: pd.DataFrame,
        horizon: int,
        drivers: dict[str, pd.DataFrame] | None = None,
        country: str | None = None,
    ) -> None:
        self.frame = frame
        self.horizon = horizon
        self.country = country
        self.values = np.ascontiguousarray(frame.to_numpy(float))
        self.periods = pd.period_range(frame.index[0], periods=len(frame) + horizon, name=frame.index.name)
        self.season = season_length(self.periods)
        self.dates = period_names(self.periods)
        self.drivers = {
            name: np.ascontiguousarray(driver.reindex(self.periods, columns=frame.columns), float)
            for name, driver in (drivers or {}).items()
        }
        self._histories: dict[int, History] = {}

    def __len__(self) -> int:
        return len(self.frame)

    def on_sale(self, origin: int) -> np.ndarray:
        """Which products have a recent figure. The others have stopped or not begun."""
        recent = self.values[:origin][-_STOPPED_AFTER[self.season] :]
        return ~np.isnan(recent).all(axis=0)

    def at(self, origin: int) -> History:
        if origin not in self._histories:
            columns = np.flatnonzero(self.on_sale(origin))
            start = max(0, origin - _MEMORY)
            ahead = slice(start, origin + self.horizon)
            drivers = {name: _filled(_only(x[ahead], columns), origin - start) for name, x in self.drivers.items()}
            values = _only(self.values[start:origin], columns)
            self._histories[origin] = History(self, origin, columns, values, self.periods[ahead], drivers)
        return self._histories[origin]

    def actual(self, origin: int, until: int | None = None) -> np.ndarray:
        """What the products on sale at `origin` went on to sell, horizon by products. NaN from period `until` on."""
        sold = self.values[origin:until][: self.horizon, self.at(origin).columns]
        return np.pad(sold, ((0, self.horizon - len(sold)), (0, 0)), constant_values=np.nan)

    def flags(self, origin: int) -> pd.Series:
        """Each product that has had a figure: "stopped", "new", "mostly_zero" or "regular", the first that applies.

        A new product first sold in the last half year, after the table began.
        """
        sales = self.values[:origin]
        stopped = ~self.on_sale(origin)
        stopped[self.at(origin).columns] = self.at(origin).discontinued
        new = (sales > 0).argmax(axis=0) >= max(1, origin - self.season // 2)
        mostly_zero = share_of_zeros(sales[-2 * self.season :]) > 0.5
        flags = np.select([stopped, new, mostly_zero], ["stopped", "new", "mostly_zero"], "regular")
        return pd.Series(flags, self.frame.columns.rename("product"), name="flag")[~np.isnan(sales).all(axis=0)]


def _only(values: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return values if len(columns) == values.shape[1] else values.take(columns, axis=1)  # a view saves memory


def _filled(driver: np.ndarray, known: int) -> np.ndarray:
    """A driver's missing values become the product's recent median, or failing that an older or a general one."""
    if not np.isnan(driver).any():
        return driver
    frame = pd.DataFrame(driver, copy=False)
    usual = frame[:known].tail(SalesTable.USUAL_OVER).median()
    for fallback in (frame[:known], frame):
        usual = usual.fillna(fallback.loc[:, usual.isna()].median())
    usual = usual.fillna(usual.median()).fillna(0)
    return np.where(np.isnan(driver), usual.to_numpy(), driver)
