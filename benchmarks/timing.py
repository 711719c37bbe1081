"""What every benchmark shares: the clock, larger data, and a way to call R."""

import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

HERE = Path(__file__).parent
# The peer, the target ratio, our seconds, its seconds, whether quality is equal, and the evidence for that.
Row = tuple[str, int, float, float | None, bool | None, str]


def median_of_several(measure: Callable[[], tuple[float, Any]]) -> tuple[float, Any]:
    """The median of up to five timings, and the last result. No further one starts after half a minute."""
    seconds = []
    while len(seconds) < 5 and sum(seconds) < 30:
        taken, result = measure()
        seconds.append(taken)
    return float(np.median(seconds)), result


def timed(function: Callable[[], Any]) -> tuple[float, Any]:
    """The processor time and the result."""

    def measure() -> tuple[float, Any]:
        started = time.process_time()
        result = function()
        return time.process_time() - started, result

    return median_of_several(measure)


def enlarged(values: np.ndarray, times: int, noise: float = 0.01) -> np.ndarray:
    """The real rows, then copies with a little noise."""
    random = np.random.default_rng(0)
    return np.vstack([values, *(values * random.normal(1, noise, values.shape) for _ in range(times - 1))])


def in_r(peers: Path, task: str, X: np.ndarray) -> tuple[float | None, np.ndarray]:
    if not (rscript := peers / "r/bin/Rscript").exists():
        return None, np.empty(0)
    with tempfile.TemporaryDirectory() as folder:
        given, result = Path(folder, "x"), Path(folder, "result")
        np.ascontiguousarray(X, float).tofile(given)

        def measure() -> tuple[float, np.ndarray]:
            subprocess.run([rscript, HERE / "peers.R", task, given, *map(str, X.shape), result], check=True)
            numbers = np.fromfile(result)
            return numbers[0], numbers[1:]

        return median_of_several(measure)


def in_python(
    peers: Path, script: str, venv: str = "statsforecast", **arrays: np.ndarray
) -> tuple[float | None, np.ndarray]:
    if not (python := peers / venv / "bin/python").exists():
        return None, np.array(np.nan)
    with tempfile.TemporaryDirectory() as folder:
        given, result = Path(folder, "x.npz"), Path(folder, "y.npz")
        np.savez(given, **arrays)

        def measure() -> tuple[float, np.ndarray]:
            subprocess.run([python, HERE / script, given, result], check=True)
            with np.load(result) as saved:
                return float(saved["seconds"]), saved["forecast"]

        return median_of_several(measure)
