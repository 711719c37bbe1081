"""The forecast past the last reading, for one series or for many feeders and their total."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from clusterwise.data.clock import HOUR, local_days, step_of
from clusterwise.data.load import MOST_MISSING, weather_columns
from clusterwise.errors import InputError
from clusterwise.load.backtest import Backtest, Model
from clusterwise.load.inputs import Task
from clusterwise.load.intervals import with_intervals
from clusterwise.load.scale import Scale
from clusterwise.work import in_parallel

_CALIBRATION_DAYS = 120
_FADING = pd.Timedelta(hours=12)  # after so long, the last known weather has half of its say
_BATCH = 24  # feeders whose results are in memory at once
_KEYS = ["issued", "time", "lead_day"]


def _rehearsed(frame: pd.DataFrame, country: str | None, model: Model, task: Task) -> pd.DataFrame:
    backtest = Backtest(frame, country, task)
    return backtest.table({"forecast": model}, backtest.validation | backtest.test)


def forecast_ahead(
    frame: pd.DataFrame, country: str | None, model: Model, start: pd.Timestamp, days: int = 1, next_day: bool = False
) -> pd.DataFrame:
    """The load for so many `days` from `start`, with intervals; with `next_day`, for that many days from tomorrow.

    Those rows are marked `is_future`. The others are the same forecast on earlier days, which calibrates the intervals.
    `has_weather` marks the leads that the weather in `frame` covers. At other leads its last effect fades away.
    """
    per_hour = HOUR // step_of(frame.index)
    now = frame.index.get_loc(start)
    origin = (now - frame["load"].notna().argmax()) // per_hour
    frame = frame.iloc[now - origin * per_hour :]  # so that an hour ends where the readings do
    ahead = frame.index[frame.index >= start]
    dates = local_days(ahead)
    ahead = ahead[dates <= dates[0] + pd.Timedelta(days=days)] if next_day else ahead[: 24 * days * per_hour]

    # The model is trained for the hour at which the readings end. A clock change may repeat that hour.
    is_repeat = (start - pd.Timedelta(hours=1)).hour == start.hour
    issued = start - pd.Timedelta(hours=int(is_repeat))
    task = Task("day", f"{start.hour:02}:00", "none", days=(ahead[-1] - issued) // pd.Timedelta(days=1) + 1)
    edges = [origin - min(24 * _CALIBRATION_DAYS, origin // 4), origin, origin + 24 * task.days]
    period = np.searchsorted(edges, np.arange(len(frame)) // per_hour, "right")
    frame = frame.assign(period=np.array(["training", "validation", "test", "later"])[period])
    known = weather_columns(frame.loc[ahead])
    covered = frame.loc[ahead, known].notna().all(axis=1) & bool(known)

    tables = []
    if not covered.all():
        is_stale = frame["temperature"][start - pd.Timedelta(hours=48) : start].isna().all()
        tables.append(_rehearsed(frame.assign(temperature=np.nan) if is_stale else frame, country, model, task))
    if covered.any():
        unknown = dict.fromkeys(set(weather_columns(frame)) - set(known), np.nan)
        tables.append(_rehearsed(frame.assign(**unknown), country, model, replace(task, weather="observed")))
    table = tables[0]
    lead = table["time"] - table["issued"]
    has_weather = lead.isin(ahead[covered] - issued)
    if len(tables) == 2:
        effect = (tables[1]["forecast"] - table["forecast"]).where(has_weather).groupby(table["issued"]).ffill()
        age = lead - lead.where(has_weather).groupby(table["issued"]).ffill()
        table["forecast"] += (effect * 0.5 ** (age / _FADING)).fillna(0)
    table = table.assign(has_weather=has_weather, is_future=(table["issued"] == issued) & table["time"].isin(ahead))
    if not table["is_future"].any():
        raise InputError(f"load: no reading lies in the hours before {start:%Y-%m-%d %H:%M}. Add the newest ones.")
    return with_intervals(table, Scale(frame["load"]))


def _or_why_not(work: Callable[[str], pd.DataFrame], name: str) -> pd.DataFrame | str:
    try:
        return work(name)
    except (InputError, np.linalg.LinAlgError) as error:
        return str(error)


def each_series(
    work: Callable[[str], pd.DataFrame], names: Sequence[str], refused: dict[str, str]
) -> Iterator[tuple[str, pd.DataFrame]]:
    """The table of forecasts that `work` gives for each name and, if there are several, their `total`.

    A series that fails goes into `refused` with its reason, and the others go on. The total's forecast is the
    sum of theirs, and its intervals come from the errors of that sum.
    """
    if len(names) == 1:
        yield names[0], work(names[0])
        return
    sums = pd.DataFrame()
    count = 0
    for first in range(0, len(names), _BATCH):
        batch = names[first : first + _BATCH]
        for name, table in zip(batch, in_parallel(partial(_or_why_not, work), batch, "Feeders"), strict=True):
            if isinstance(table, str):
                refused[name] = table
                continue
            yield name, table
            part = table.assign(actual=table["actual"].fillna(table["forecast"]), known=table["actual"].notna())
            flags = list(table.select_dtypes(bool))
            part = part.set_index(_KEYS).astype(float)
            sums = sums.add(part, fill_value=0) if count else part
            count += 1
    if not count:
        raise InputError(f"No feeder can be forecast. {names[0]}: {refused[names[0]]}")
    sums["actual"] = sums["actual"].where(sums.pop("known") >= (1 - MOST_MISSING) * count)
    sums[flags] = sums[flags] == count
    yield "total", with_intervals(sums.sort_index().reset_index(), Scale(sums["forecast"]))
