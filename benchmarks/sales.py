"""Sales forecasts beside their peers."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import Row, enlarged, in_python, timed
from clusterwise.data.catalogue import locate
from clusterwise.data.sales import read_sales
from clusterwise.forecast.sales.backtest import error_scales, scaled_errors
from clusterwise.forecast.sales.history import SalesTable
from tests.forecast.sales.model import recommended

HORIZON = 12


def _compare(peers: Path, size: int, study: str, script: str) -> tuple[float, float | None, bool, str]:
    """Fit, validate and forecast the last twelve periods."""
    reading = read_sales(locate(study, "sales"))
    frame = pd.DataFrame(enlarged(reading.frame.to_numpy().T, size, 0.03).T, reading.frame.index)
    drivers = {name: pd.DataFrame(np.tile(values, size), values.index) for name, values in reading.drivers.items()}
    table = SalesTable(frame, HORIZON, drivers)
    origin = len(table) - HORIZON
    ours, mine = timed(lambda: table.at(origin).once(recommended()))
    history = table.at(origin)
    theirs, other = in_python(peers, script, history=history.values, drivers=np.array([*history.drivers.values()]))
    scales = error_scales(history.values, table.season)
    a, b = (scaled_errors(scales, table.actual(origin), forecast)["mase"].mean() for forecast in (mine, other))
    return ours, theirs, a <= b, f"MASE {a:.3f} against {b:.3f}"


def sales(peers: Path, size: int) -> Iterator[Row]:
    yield "statsforecast AutoETS", 3, *_compare(peers, size, "hospital", "autoets.py")


def promotions(peers: Path, size: int) -> Iterator[Row]:
    yield "LightGBM", 2, *_compare(peers, size, "orange-juice", "boosted_sales.py")


TASKS = [sales, promotions]
