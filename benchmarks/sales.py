"""Sales forecasts beside their peers."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import HERE, Row, enlarged, timed
from clusterwise.data.catalogue import locate
from clusterwise.data.sales import read_sales
from clusterwise.forecast.sales_ahead import SalesForecaster
from clusterwise.forecast.scores import scaled_errors


def sales(peers: Path, size: int) -> Iterator[Row]:
    table = read_sales(locate("hospital", "sales")).frame
    table = pd.DataFrame(enlarged(table.to_numpy().T, size, 0.03).T, table.index)
    history, actual = table.to_numpy()[:-12], table.to_numpy()[-12:]
    ours, mine = timed(lambda: SalesForecaster(table, 12).forecast(len(history))["forecast"])
    theirs, other = None, mine * np.nan
    if (python := peers / "statsforecast/bin/python").exists():
        with tempfile.TemporaryDirectory() as folder:
            np.save(given := Path(folder, "x.npy"), history)
            subprocess.run([python, HERE / "autoets.py", given, result := Path(folder, "y.npz")], check=True)
            with np.load(result) as saved:
                theirs, other = float(saved["seconds"]), saved["forecast"]
    a, b = (scaled_errors(history, actual, forecast)["mase"].mean() for forecast in (mine, other))
    yield "statsforecast AutoETS", 3, ours, theirs, a <= b, f"MASE {a:.3f} against {b:.3f}"


TASKS = [sales]
