"""Generated meters through notebooks 06 to 08a: the time, and the peak memory of all processes together."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from clusterwise.files import DATA


def generate(folder: Path, count: int) -> None:
    """The sample's profiles with random sizes and noise: 8,760 hours, 1,000 meters to a Parquet file."""
    profiles = pd.read_csv(DATA / "sample/meters.csv", index_col=0, parse_dates=True).iloc[:8760]
    shapes, random = (profiles / profiles.mean()).to_numpy(np.float32), np.random.default_rng(0)
    for first in range(0, count, 1000):
        kwh = shapes[:, random.integers(shapes.shape[1], size=1000)] * random.lognormal(0, 0.7, 1000)
        kwh *= 0.6 + 0.8 * random.random(kwh.shape, np.float32)
        table = pd.DataFrame(kwh.round(3), profiles.index, [f"m{n:06}" for n in range(first, first + 1000)])
        table.to_parquet(folder / f"{first:06}.parquet")


def measure(arguments: list[str]) -> tuple[float, float, float]:
    """Seconds, processor seconds, and the peak in GB of the memory of the command and all its children together."""
    started = time.perf_counter()
    peak = 0
    processor_seconds = {}
    process = psutil.Popen([sys.executable, "-m", "clusterwise", *arguments])
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
            processor_seconds |= {each.pid: sum(each.cpu_times()[:2]) for each in family}
        time.sleep(0.1)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, arguments)
    return time.perf_counter() - started, sum(processor_seconds.values()), peak / 1e9


if __name__ == "__main__":
    rows = []
    for count in map(int, sys.argv[1:] or (10_000, 100_000)):
        with tempfile.TemporaryDirectory() as folder:
            generate(Path(folder), count)
            settings = {
                "meters": folder,
                "meters_unit": "kWh",
                "meters_timezone": "Europe/Berlin",
                "prices": "sample-prices",
            }
            options = [word for pair in settings.items() for word in ("-p", *pair)]
            rows.append((count, *measure(["run", *options, "--out", f"{folder}/out"])))
    table = pd.DataFrame(rows, columns=["meters", "seconds", "processor_seconds", "peak_gb"])
    table.round(2).to_csv("reports/scale.csv", index=False)
