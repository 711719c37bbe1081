"""statsforecast's AutoETS, in its own environment. Usage: autoets.py INPUT.npz OUTPUT.npz"""

import sys
import time

import numpy as np
import pandas as pd
from statsforecast import StatsForecast
from statsforecast.models import AutoETS

if __name__ == "__main__":
    history = np.load(sys.argv[1])["history"]
    table = pd.DataFrame(history).rename_axis(index="ds", columns="unique_id").unstack().reset_index(name="y")
    started = time.process_time()
    forecast = StatsForecast([AutoETS(season_length=12)], freq=1, n_jobs=1).forecast(df=table, h=12)
    seconds = time.process_time() - started
    np.savez(sys.argv[2], seconds=seconds, forecast=forecast["AutoETS"].to_numpy().reshape(-1, 12).T)
