"""One LightGBM model for all series and leads, with the drivers. Usage: boosted_sales.py INPUT.npz OUTPUT.npz

It learns log sales relative to their recent mean, from lags, rolling means, the drivers and the week of the year.
The number of trees is chosen on the last twelve weeks of the history.
"""

import sys
import time

import lightgbm
import numpy as np
import pandas as pd

HORIZON = 12
SETTINGS = {"objective": "l1", "learning_rate": 0.1, "num_leaves": 63, "num_threads": 1, "verbose": -1, "seed": 0}


def rows(logs: pd.DataFrame, drivers: np.ndarray, origin: int) -> tuple[np.ndarray, np.ndarray]:
    """The inputs for every lead and series, and the level that the target is relative to."""
    past = logs[:origin]
    level = past.tail(26).mean().to_numpy()
    ahead = np.arange(origin, origin + HORIZON)
    inputs = [(ahead - origin)[:, None], ahead[:, None] % 52, level, past.tail(26).std()]
    inputs += [past.iloc[-lag] - level for lag in (1, 2, 3, 4)]
    inputs += [past.tail(weeks).mean() - level for weeks in (4, 13, 52)]
    inputs += [past.tail(26).median() - level, past.reindex(ahead - 52) - level]
    for driver in drivers:
        usual = pd.DataFrame(driver[:origin]).tail(26).mean().to_numpy()
        inputs += [driver[ahead], driver[ahead] - usual, driver[ahead - 1] - usual]
    return np.stack(np.broadcast_arrays(*inputs), axis=-1).reshape(-1, len(inputs)), level


def dataset(logs: pd.DataFrame, drivers: np.ndarray, origins: range) -> lightgbm.Dataset:
    X, y = [], []
    for origin in origins:
        inputs, level = rows(logs, drivers, origin)
        target = (logs[origin : origin + HORIZON] - level).to_numpy().ravel()
        X.append(inputs[np.isfinite(target)])
        y.append(target[np.isfinite(target)])
    return lightgbm.Dataset(np.vstack(X), np.concatenate(y))


if __name__ == "__main__":
    given = np.load(sys.argv[1])
    logs, drivers = pd.DataFrame(np.log1p(given["history"])), given["drivers"]
    started = time.process_time()
    last = len(logs) - HORIZON
    training = dataset(logs, drivers, range(last - HORIZON, 12, -4))
    validation = dataset(logs, drivers, range(last, last + 1))
    stopping = [lightgbm.early_stopping(20, verbose=False)]
    trees = lightgbm.train(SETTINGS, training, 500, [validation], callbacks=stopping).best_iteration
    model = lightgbm.train(SETTINGS, dataset(logs, drivers, range(last, 12, -4)), trees)
    inputs, level = rows(logs, drivers, len(logs))
    forecast = np.expm1(model.predict(inputs).reshape(HORIZON, -1) + level)
    np.savez(sys.argv[2], seconds=time.process_time() - started, forecast=forecast)
