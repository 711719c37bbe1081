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


def timed(function: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """The median processor time and the result. Only work that takes moments is repeated.

    Processor time adds up all threads, so the ratio does not depend on the cores, or on what else they are doing.
    """
    seconds = []
    for _ in range(repeats):
        started = time.process_time()
        result = function()
        seconds.append(time.process_time() - started)
    return float(np.median(seconds)), result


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
        subprocess.run([rscript, HERE / "peers.R", task, given, *map(str, X.shape), result], check=True)
        numbers = np.fromfile(result)
    return numbers[0], numbers[1:]


def in_python(peers: Path, script: str, **arrays: np.ndarray) -> tuple[float | None, np.ndarray]:
    if not (python := peers / "statsforecast/bin/python").exists():
        return None, np.array(np.nan)
    with tempfile.TemporaryDirectory() as folder:
        given, result = Path(folder, "x.npz"), Path(folder, "y.npz")
        np.savez(given, **arrays)
        subprocess.run([python, HERE / script, given, result], check=True)
        with np.load(result) as saved:
            return float(saved["seconds"]), saved["forecast"]
