"""The peer in the benchmark of forecasts: statsforecast's MSTL, told the seasons of an hourly series.

    peer_forecast.py FILE STEPS

It forecasts with intervals, and again without the latest rows as a backtest would. The first line printed is the time
taken in seconds, start-up, imports and a first small call not counted. CSV follows.
"""

import sys
import time

import numpy as np
import pandas as pd
from statsforecast.models import MSTL


def forecast(y, steps):
    return MSTL(season_length=[24, 168]).forecast(y, h=steps, level=[95])["mean"]


forecast(np.random.default_rng(1).normal(size=400), 2)
start, steps = time.perf_counter(), int(sys.argv[2])
y = pd.read_csv(sys.argv[1], parse_dates=["time"])["y"].to_numpy()
forecast(y[:-steps], steps)
text = pd.DataFrame({"forecast": forecast(y, steps)}).to_csv(index=False)
print(time.perf_counter() - start)
print(text, end="")
