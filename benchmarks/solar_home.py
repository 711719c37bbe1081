"""Haessig's solar home control bench: the cost a day under the simple rule, our controller and perfect foresight.

One home with 4 kWp, a lossless battery of 8 kWh that starts half full, unpaid exports, and at most 3 kW from the grid.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from clusterwise.data.catalogue import locate
from clusterwise.tariff import Pricing
from clusterwise.tariff.storage import Store, operate, plan
from tests.tariff.made import cells, offers

OFFERS = offers(night={"rates": [{"price": 0.1, "time": "00-06"}, {"price": 0.2, "otherwise": True}]})
PERIODS = {"the bench's 30 days": ("2011-11-29", "2011-12-28"), "the whole year": ("2011-07-01", "2012-06-30")}


def battery(index: pd.DatetimeIndex) -> Store:
    unlimited = np.full(len(index), 8.0)
    return Store(8, unlimited, unlimited, np.zeros(len(index)))


def daily_costs(path: Path) -> pd.DataFrame:
    kw = pd.read_csv(path, index_col=0, parse_dates=True).tz_localize("UTC")  # the bench has 48 rows every day
    whole = (kw["GC"] - kw["GG"] * 4 / 1.04).to_numpy()[:, None] / 2
    targets, limits = plan(battery(kw.index), whole, Pricing(OFFERS, kw.index).tariffs[0], kw.index, limit=1.5)
    rule = np.broadcast_to(np.array([0, 8, 0, 8])[:, None, None], targets.shape)
    optimum = cells("08b", "imports", "optimum").optimum
    costs = {}
    for period, days in PERIODS.items():
        rows = kw.index.slice_indexer(*days)
        net, index = whole[rows], kw.index[rows]
        tariff = Pricing(OFFERS, index).tariffs[0]
        nets = {
            "rule": net + operate(battery(index), net, rule[:, rows], limits[rows], level=4),
            "controller": net + operate(battery(index), net, targets[:, rows], limits[rows], level=4),
            "optimum": optimum([battery(index)], net[:, 0], tariff, index, level=4),
        }
        costs[period] = {name: 48 * np.mean(tariff.price * own.ravel().clip(0)) for name, own in nets.items()}
    return pd.DataFrame(costs).T.rename_axis("period")


if __name__ == "__main__":
    daily_costs(locate("solar-home", "meters").files[0]).round(4).to_csv("reports/benchmarks/solar_home.csv")
