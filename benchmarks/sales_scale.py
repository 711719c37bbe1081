"""Generated weekly sales with two drivers through notebooks 10 and 10a. Usage: sales_scale.py [SERIES...]"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.scale import measure

WEEKS = 104
PLANNED = 12
ARTICLES = 100  # in each store


def generate(path: Path, count: int) -> None:
    """Two years of seasonal sales that answer to price and promotion, and a plan for the weeks after them."""
    random = np.random.default_rng(0)
    shape = (WEEKS + PLANNED, count)
    week, series = np.indices(shape)
    promotion = random.random(shape) < 0.15
    price = random.uniform(1.6, 2.4, shape).round(2)
    season = 1 + 0.3 * np.cos(2 * np.pi * week / 52 + series % 3)
    units = random.poisson(random.lognormal(4, 1, count) * season * 2**promotion / price**2)
    columns = {
        "week": np.datetime64("2022-01-03") + 7 * week,
        "store": series // ARTICLES,
        "article": series % ARTICLES,
        "units": np.where(week < WEEKS, units, np.nan),
        "price": price,
        "promotion": promotion.astype(int),
    }
    pd.DataFrame({name: values.ravel() for name, values in columns.items()}).to_parquet(path)


if __name__ == "__main__":
    rows = []
    for count in map(int, sys.argv[1:] or (10_000, 100_000)):
        with tempfile.TemporaryDirectory() as folder:
            generate(Path(folder, "sales.parquet"), count)
            study = Path(folder, "study.yml")
            study.write_text("{sales: sales.parquet, sales_drivers: [price, promotion], sales_groups: [store]}")
            for command in (["forecast"], ["run", "--only", "10"]):
                _, cpu, peak = measure([*command, str(study), "--out", f"{folder}/{command[0]}"])
                rows.append({"series": count, "command": command[0], "cpu_seconds": cpu, "peak_gb": peak})
    pd.DataFrame(rows).round(1).to_csv("reports/benchmarks/sales_scale.csv", index=False)
