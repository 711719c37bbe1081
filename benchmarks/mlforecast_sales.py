"""mlforecast with LightGBM on daily sales, in its own environment. Usage: mlforecast_sales.py INPUT.npz OUTPUT.npz

One recursive model for all series learns from lags, rolling means, the date, and the same public holidays as ours.
"""

import sys
import time

import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor
from mlforecast import MLForecast
from mlforecast.lag_transforms import RollingMean, SeasonalRollingMean
from mlforecast.target_transforms import LocalStandardScaler

if __name__ == "__main__":
    given = np.load(sys.argv[1])
    history, days, holiday = given["history"], given["days"], given["holidays"].astype(float)
    horizon = len(days) - len(history)
    sales = pd.DataFrame(np.vstack([history, np.full((horizon, history.shape[1]), np.nan)]), days)
    calendar = pd.DataFrame({"holiday": holiday, "eve": np.roll(holiday, -1), "after": np.roll(holiday, 1)}, days)
    rows = sales.rename_axis(index="ds", columns="unique_id").unstack().reset_index(name="y").join(calendar, on="ds")
    is_past = rows["ds"] < days[len(history)]
    started = time.process_time()
    model = MLForecast(
        LGBMRegressor(objective="l1", n_estimators=300, num_leaves=63, n_jobs=1, verbose=-1, random_state=0),
        freq="D",
        lags=[1, 7, 14, 21, 28],
        lag_transforms={
            1: [RollingMean(7), RollingMean(28)],
            7: [SeasonalRollingMean(7, 4), SeasonalRollingMean(7, 8)],
        },
        date_features=["dayofweek", "dayofyear"],
        target_transforms=[LocalStandardScaler()],
    )
    model.fit(rows[is_past], static_features=[])
    forecast = model.predict(horizon, X_df=rows[~is_past].drop(columns="y"))["LGBMRegressor"].to_numpy()
    np.savez(sys.argv[2], seconds=time.process_time() - started, forecast=forecast.reshape(-1, horizon).T.clip(0))
