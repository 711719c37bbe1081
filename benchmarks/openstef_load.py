"""OpenSTEF on a day-ahead backtest, in its own environment. Usage: openstef_load.py INPUT.npz OUTPUT.npz

It runs its own training and forecast pipelines with its default XGBoost model, on its own example files with all
their columns, prices and standard profiles included. It is trained every `refit_days` days, and forecasts each day.
"""

import io
import logging
import os
import sys
import time
import warnings

os.environ["OPENSTEF_LOG_LEVEL"] = "CRITICAL"

import numpy as np
import pandas as pd
from openstef.data_classes.model_specifications import ModelSpecificationDataClass
from openstef.data_classes.prediction_job import PredictionJobDataClass
from openstef.pipeline.create_forecast import create_forecast_pipeline_core
from openstef.pipeline.train_model import train_pipeline_common

DAY = pd.Timedelta(days=1)
JOB = PredictionJobDataClass(
    id=1,
    name="substation",
    model="xgb",
    forecast_type="demand",
    resolution_minutes=15,
    horizon_minutes=1440,
    quantiles=[0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95],
)


def backtest(table: pd.DataFrame, origins: pd.DatetimeIndex, refit_days: int) -> np.ndarray:
    forecasts = []
    for number, origin in enumerate(origins):
        if number % refit_days == 0:
            specification = ModelSpecificationDataClass(id=1)
            model, *_ = train_pipeline_common(JOB, specification, table[table.index < origin], [0.25, 24.0])
            model.path = "memory"  # its model store would set this
            specification.feature_names = list(model.feature_names)
        recent = table[(table.index >= origin - 15 * DAY) & (table.index < origin + DAY)]
        recent = recent.assign(load=recent["load"].where(recent.index < origin))
        forecast = create_forecast_pipeline_core(JOB, recent, model, specification)["forecast"]
        forecasts.append(forecast.reindex(recent.index[-96:]))
    return np.concatenate(forecasts)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable()
    sys.stdout = io.StringIO()  # XGBoost prints every round
    given = np.load(sys.argv[1])
    tables = [pd.read_csv(file, index_col=0, parse_dates=True) for file in given["files"]]
    origins = pd.to_datetime(given["origins"], utc=True)
    started = time.process_time()
    forecast = [backtest(table, origins, int(given["refit_days"])) for table in tables]
    np.savez(sys.argv[2], seconds=time.process_time() - started, forecast=forecast)
