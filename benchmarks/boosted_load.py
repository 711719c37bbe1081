"""mlforecast with LightGBM on a day-ahead backtest, in its own environment. Usage: boosted_load.py INPUT.npz OUTPUT.npz

It forecasts hourly differences of the log load, its most accurate setting here, from lags, rolling means, the
calendar, holidays and temperatures. One model serves all series. It is fitted once, and forecasts each day
recursively from the newest readings.
"""

import sys
import time

import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor
from mlforecast import MLForecast
from mlforecast.lag_transforms import RollingMean
from mlforecast.target_transforms import Differences

if __name__ == "__main__":
    given = np.load(sys.argv[1])
    known = {"ds": given["clock"], "holiday": given["holiday"], "temperature": given["temperature"]}
    table = pd.concat(
        pd.DataFrame({"unique_id": i, "y": np.log(load), **known}) for i, load in enumerate(given["loads"])
    )
    for hours in (1, 24, 168):
        table[f"holiday_{hours}"] = table["holiday"].shift(hours, fill_value=0)
        table[f"warming_{hours}"] = table["temperature"].diff(hours).fillna(0)
    for hours in (3, 12, 48):
        table[f"temperature_over_{hours}"] = table["temperature"].ewm(halflife=hours).mean()
    started = time.process_time()
    model = MLForecast(
        {"forecast": LGBMRegressor(n_estimators=500, learning_rate=0.05, num_leaves=63, n_jobs=1, verbosity=-1)},
        freq="h",
        target_transforms=[Differences([1])],
        lags=[1, 2, 3, 23, 24, 25, 48, 144, 167, 168, 169],
        lag_transforms={1: [RollingMean(24), RollingMean(168)]},
        date_features=["hour", "dayofweek", "dayofyear"],
    )
    days = int(given["days"])
    result = model.cross_validation(table.reset_index(drop=True), days, h=24, refit=False, static_features=[])
    seconds = time.process_time() - started
    forecast = np.exp(result.pivot(index="unique_id", columns="ds", values="forecast").to_numpy())
    np.savez(sys.argv[2], seconds=seconds, forecast=forecast)
