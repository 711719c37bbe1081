"""What is known about each forecast hour at its issue time.

Everything is built from positions in one hourly frame. `origin` is the first hour that is still unknown, and
`target` is the hour forecast. A `level` is the logarithm of a load. A `path` is the change in level over the same
stretch of the clock as from the last known hour to the target, on an earlier day.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from clusterwise.data.calendar import is_holiday, occasions
from clusterwise.data.clock import DAY, local_days, to_minutes
from clusterwise.data.gaps import SHORT_GAP_HOURS, carry_forward

WARM_UP_HOURS = 24 * 8 + 2  # the inputs reach back a week and a day
_AGES = np.arange(1, 29)[:, None]  # days like the target's are sought in the last four weeks
_MONDAY, _FRIDAY, _SATURDAY, _SUNDAY = 0, 4, 5, 6
_KINDS = ("working day", "Saturday", "Sunday or holiday")

Groups = dict[str, dict[str, Any]]  # the columns of each named group of inputs


@dataclass(frozen=True)
class Task:
    """Which load is forecast, when, and with which weather.

    The "hour" horizon is the next hour. The "day" horizon is issued daily at `issue_time`, for the next
    24 hours or, with `next_day`, for the next calendar day. `weather` is "observed" or "none".
    """

    horizon: str = "hour"
    issue_time: str = ""
    weather: str = "observed"
    next_day: bool = False

    @property
    def timing(self) -> str:
        return f"day ahead from {self.issue_time}" if self.horizon == "day" else "hour ahead"

    def __str__(self) -> str:
        return f"{self.timing}, {'observed temperature' if self.weather == 'observed' else 'no future weather'}"

    def rows(self, index: pd.DatetimeIndex) -> tuple[np.ndarray, np.ndarray]:
        """The origin and the target of every forecast."""
        origin = target = np.arange(len(index))
        if self.horizon == "day":
            days = local_days(index)
            issues = pd.Series(origin, days)[index.hour >= int(self.issue_time[:2])].groupby(level=0).min()
            if self.next_day:
                origin = issues.reindex(days - pd.Timedelta(days=1), fill_value=0).to_numpy()
            else:
                origin = issues.to_numpy().repeat(24)
                target = origin + np.tile(np.arange(24), len(issues))
        keep = (origin >= WARM_UP_HOURS) & (target < len(index))
        return origin[keep], target[keep]


def observed_load(frame: pd.DataFrame) -> pd.Series:
    """The load without filled hours: the only values that are learnt from or scored."""
    return frame["load"].mask(frame["filled"])


def _trailing_mean(values: np.ndarray, hours: int) -> np.ndarray:
    return pd.Series(values).rolling(hours, min_periods=1).mean().to_numpy()


def _mean_over_days(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A weighted mean over the last four weeks. Where no day has any weight, the day a week ago stands in."""
    return np.average(values, axis=0, weights=weights + 1e-6 * (_AGES == 7))


class LoadInputs:
    """Inputs `X` and target `y`, the change in level from the last known hour, for pairs of origin and target.

    `group` gives each column's group, and `calendar` lists the columns that need no scaling.
    """

    def __init__(self, frame: pd.DataFrame, country: str | None, task: Task) -> None:
        self.frame = frame
        self.index = frame.index
        self.country = country
        self.task = task
        self.observed = observed = observed_load(frame)
        origin, target = task.rows(self.index)
        # No forecast is issued from inside a long gap, or before a week of history exists.
        issued = observed.ffill(limit=SHORT_GAP_HOURS).notna().to_numpy()[origin - 1]
        issued &= origin >= observed.notna().argmax() + WARM_UP_HOURS
        self.origin = origin[issued]
        self.target = target[issued]
        self.level = np.log(carry_forward(observed).bfill().to_numpy())
        self.last = self.level[self.origin - 1]
        self.actual = observed.to_numpy()[self.target]
        self.y = np.log(self.actual) - self.last
        self.hour = self.index.hour.to_numpy()[self.target]

        # Earlier days are counted on the local clock, so that lags keep step with people across clock changes.
        clock = np.maximum.accumulate(to_minutes(self.index.tz_localize(None)))
        self._days_before = np.searchsorted(clock, clock - np.arange(len(_AGES) + 2)[:, None] * DAY)
        days = local_days(self.index)
        self._kind = np.select(
            [is_holiday(days, country) | (days.day_of_week == _SUNDAY), days.day_of_week == _SATURDAY], [2, 1]
        )
        self.occasion = occasions(days, country)[self.target]

        calendar = self._calendar() | self._holidays()
        groups = {"hour": {"hour": self.hour}} | self._recent() | self._paths() | self._anomalies() | calendar
        if frame["temperature"].notna().any():
            groups |= self._weather()
        self.X = pd.DataFrame({name: values for group in groups.values() for name, values in group.items()}, dtype="f4")
        self.group = pd.Series({name: group for group, columns in groups.items() for name in columns})
        self.calendar = self.group.index[self.group.isin(calendar)]

    def known_day(self, days: Any) -> np.ndarray:
        """The target's hour `days` earlier, or one more day back where that is not yet known."""
        earlier = self._days_before[days, self.target]
        further = np.minimum(self._days_before[days + 1, self.target], self.origin - 1)
        return np.where(earlier < self.origin, earlier, further)

    def _recent(self) -> Groups:
        level = self.level
        now = self.origin - 1
        means = {hours: _trailing_mean(level, hours)[now] - self.last for hours in (24, 168, 672, 8760)}
        return {
            "last change": {"last change": level[now] - level[now - 1]},
            "changes": {f"change {k}h ago": level[now - k] - level[now - k - 1] for k in range(1, 6)},
            "levels": {f"level {k}h ago": level[now - k] - self.last for k in (8, 11, 14, 17, 20)},
            "means": {"mean of a day": means[24], "mean of a week": means[168], "trend": means[168] - means[672]},
            "level in the year": {"level in the year": -means[8760]},
        }

    def _paths(self) -> Groups:
        level = self.level
        now = self.origin - 1
        ends = self.known_day(_AGES)
        starts = np.maximum(ends - (self.target - now), 0)
        paths = level[ends] - level[starts]
        off = self._kind > 0
        alike = (off[ends] == off[self.target]) & (off[starts] == off[now]) & (starts > 0)

        def day(age: int) -> dict[str, np.ndarray]:
            return {f"path {age}d ago": paths[age - 1], f"start {age}d ago": level[starts[age - 1]] - self.last}

        around = {}
        for age in (1, 2, 7):
            start, end = starts[age - 1], ends[age - 1]
            around[f"change after path {age}d ago"] = level[np.minimum(end + 1, now)] - level[end]
            around[f"change before path {age}d ago"] = level[start] - level[np.maximum(start - 1, 0)]
        return {
            "usual path": {"usual path": _mean_over_days(paths, alike * 0.9**_AGES)},
            "other usual paths": {
                "recent path": _mean_over_days(paths, alike * 0.6**_AGES),
                "weekday's path": _mean_over_days(paths, alike * (_AGES % 7 == 0)),
            },
            "yesterday": day(1),
            "last week": day(7),
            "days between": day(2) | day(3) | day(4) | day(5) | day(6),
            "around the paths": around,
        }

    def _anomalies(self) -> Groups:
        """How the known hours differ from the same hours on earlier days of the same kind."""
        earlier = self._days_before[_AGES.ravel()]
        alike = (self._kind[earlier] == self._kind) & (earlier > 0)
        anomaly = self.level - _mean_over_days(self.level[earlier], alike * 0.87**_AGES)
        now = self.origin - 1
        blocks = _trailing_mean(anomaly, 4)
        return {
            "anomaly": {"anomaly": anomaly[now]},
            "anomaly changes": {f"anomaly change {k}h ago": anomaly[now - k] - anomaly[now - k - 1] for k in range(4)},
            "earlier anomalies": {f"anomaly {k}h ago": blocks[now - k] - anomaly[now] for k in range(4, 25, 4)},
            "yesterday's anomaly": {"anomaly a day ago": anomaly[self.known_day(1)] - anomaly[now]},
        }

    def _calendar(self) -> Groups:
        time = self.index[self.target]
        angle = 2 * np.pi * time.day_of_year.to_numpy() / 365.25
        waves = {k: {f"sine {k}": np.sin(k * angle), f"cosine {k}": np.cos(k * angle)} for k in (1, 2, 3)}
        kinds = {}
        for number, kind in enumerate(_KINDS):
            kinds[kind] = self._kind[self.target] == number
            kinds[f"issued on a {kind}"] = self._kind[self.origin - 1] == number
        offset = (to_minutes(self.index.tz_localize(None)) - to_minutes(self.index)) / 60
        clock = {"clock": offset[self.target] - offset[0]}
        for age in (1, 7):
            clock[f"clock change in {age}d"] = offset[self.target] - offset[self._days_before[age, self.target]]
        return {
            "constant": {"constant": np.ones(len(time))},
            "weekday": {f"weekday {day}": time.day_of_week == day for day in range(7)},
            "kind of day": kinds,
            "season": waves[1],
            "finer seasons": waves[2] | waves[3],
            "clock": clock,
        }

    def _holidays(self) -> Groups:
        days = local_days(self.index[self.target])
        weekday = days.day_of_week.to_numpy()
        holiday = {shift: is_holiday(days + pd.Timedelta(days=shift), self.country) for shift in (-7, -2, -1, 0, 1)}
        lost_work = {shift: holiday[shift] & ((weekday + shift) % 7 < _SATURDAY) for shift in holiday}
        working = self._kind[self.target] == 0
        bridge = (holiday[-1] & (weekday == _FRIDAY)) | (holiday[1] & (weekday == _MONDAY)) | (holiday[-1] & holiday[1])
        turn = ((days.month == 12) & (days.day >= 24)) | ((days.month == 1) & (days.day <= 2))
        return {
            "holiday": {"holiday on a weekday": lost_work[0], "holiday at a weekend": holiday[0] & ~lost_work[0]},
            "past holidays": {f"holiday {age}d ago": lost_work[-age] for age in (1, 2, 7)},
            "beside holidays": {"eve of a holiday": working & holiday[1], "bridge day": working & bridge},
            "turn of the year": {"turn of the year": turn, "work at the turn of the year": turn & working},
        }

    def _weather(self) -> Groups:
        """With no future weather, the last known temperature stands in for the target's."""
        measured = self.frame["temperature"]
        degrees = measured.ffill(limit=48).fillna(measured.expanding().mean()).bfill()
        now = self.origin - 1
        if self.task.weather == "observed":
            at = self.target
        else:
            first_days = degrees[measured.first_valid_index() :].iloc[:WARM_UP_HOURS]
            if (first_days.groupby(local_days(first_days.index)).nunique() == 1).all():
                now = self.origin - 24  # a daily mean is known only once its day is over
            at = now
        values = degrees.to_numpy()
        smooth = {hours: degrees.ewm(halflife=hours).mean().to_numpy() for hours in (3, 12, 48)}
        past = {f"temperature over {hours}h a day ago": smooth[hours][at - 24] for hours in smooth}
        past["temperature over 12h a week ago"] = smooth[12][at - 168]
        past["temperature a day ago"] = values[np.minimum(self.known_day(1), at)]
        return {
            "temperature": {"temperature": values[at], "temperature over 3h": smooth[3][at]},
            "slow temperature": {f"temperature over {hours}h": smooth[hours][at] for hours in (12, 48)},
            "starting temperature": {
                "starting temperature": values[now],
                "starting temperature over 3h": smooth[3][now],
            },
            "past temperature": past,
            "warming": {f"warming {k}h ago": values[at - k] - values[at - k - 1] for k in (0, 1, 2, 24)},
        }
