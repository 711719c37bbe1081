"""Generated sales through notebooks 10 and 10a. Usage: sales_scale.py [week|day SERIES]...

Weeks are two years with two drivers. Days are two years with public holidays, and an order for three days.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.scale import measure

PLANNED = 12
ARTICLES = 100  # in each store
SIZES = [("week", 10_000), ("week", 100_000), ("day", 1000), ("day", 10_000)]
STUDIES = {"week": "sales_drivers: [price, promotion]", "day": "sales_period: day, sales_cover: 3, country: FI"}


def generate(path: Path, period: str, count: int) -> None:
    """Two years of seasonal sales that answer to price and promotion, and a plan for the periods after them."""
    random = np.random.default_rng(0)
    step = 7 if period == "week" else 1
    shape = (728 // step + PLANNED, count)
    number, series = np.indices(shape)
    day = step * number
    promotion = random.random(shape) < 0.15
    price = random.uniform(1.6, 2.4, shape).round(2)
    season = 1 + 0.3 * np.cos(2 * np.pi * day / 364 + series % 3) + 0.5 * (day % 7 == 5)
    units = random.poisson(random.lognormal(4, 1, count) * season * 2**promotion / price**2)
    columns = {
        "date": np.datetime64("2022-01-03") + day,
        "store": series // ARTICLES,
        "article": series % ARTICLES,
        "units": np.where(day < 728, units, np.nan),
        "price": price,
        "promotion": promotion.astype(int),
    }
    pd.DataFrame({name: values.ravel() for name, values in columns.items()}).to_parquet(path)


if __name__ == "__main__":
    rows = []
    for period, count in list(zip(sys.argv[1::2], map(int, sys.argv[2::2]), strict=True)) or SIZES:
        with tempfile.TemporaryDirectory() as folder:
            generate(Path(folder, "sales.parquet"), period, count)
            study = Path(folder, "study.yml")
            study.write_text(f"{{sales: sales.parquet, sales_groups: [store], {STUDIES[period]}}}")
            for command in (["forecast"], ["run", "--only", "10"]):
                _, cpu, peak = measure([*command, str(study), "--out", f"{folder}/{command[0]}"])
                rows.append(
                    {"period": period, "series": count, "command": command[0], "cpu_seconds": cpu, "peak_gb": peak}
                )
    pd.DataFrame(rows).round(1).to_csv("reports/benchmarks/sales_scale.csv", index=False)
