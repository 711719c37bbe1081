"""Hourly system load, with temperature and the operator's forecast where there are any."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import pandas as pd

from clusterwise.data.catalogue import Source, locate
from clusterwise.data.clock import HOUR, local_days, regrid
from clusterwise.data.gaps import SHORT_GAP_HOURS, carry_forward, load_faults, short_gaps
from clusterwise.data.reading import Reading, read_source
from clusterwise.errors import InputError

MIN_TRAINING_DAYS = 56
MIN_TEST_DAYS = 7


@dataclass
class Load:
    """`frame` has load, filled, fault, temperature and operator, and may run on past the last load."""

    frame: pd.DataFrame
    reading: Reading
    weather: Reading | None
    country: str | None
    sources: list[Source]
    measured: pd.Series  # at the file's step, without faults; a net load keeps its negative readings here


def _on_earth(degrees: Any) -> Any:
    return degrees.where((degrees > -70) & (degrees < 200))  # the rest are markers such as -99


def read_temperature(source: Source, timezone: str | None, unit: str | None = None, form: Any = None) -> Reading:
    reading = read_source(source, "temperature", form, timezone=timezone, unit=unit)
    degrees = _on_earth(reading.frame)
    if degrees.isna().all(axis=None):
        raise InputError(f"{reading.files[0]}: no value is a temperature in °C or °F. Check the column.")
    return replace(reading, frame=degrees)


def read_load(
    load: Any,
    timezone: str | None = None,
    country: str | None = None,
    unit: str | None = None,
    load_format: Any = None,
    temperature: Any = None,
    temperature_unit: str | None = None,
    temperature_format: Any = None,
    temperature_forecast: Any = None,
) -> Load:
    sources = [locate(load, "load")]
    settings = sources[0].settings
    degrees_in = temperature_unit or settings.get("temperature_unit")
    reading = read_source(sources[0], "load", load_format, timezone=timezone, unit=unit, temperature_unit=degrees_in)
    timezone = str(reading.frame.index.tz)
    values = reading.frame["load"]
    if (values <= 0).sum() > values.count() / 2:
        raise InputError(f"{reading.files[0]}: most values are zero or negative. Check the column, or use `meters`.")
    fine = reading.frame
    if reading.file_step < HOUR:  # a fault must not be averaged into its hour
        fine = fine.mask(values <= 0, axis=0)
    raw = regrid(fine, HOUR, additive=False)["load"]
    fault = load_faults(raw)
    measured = values.mask(fault.reindex(values.index, method="ffill", fill_value=True) | (values <= 0))
    if values[values < 0].nunique() > 10:  # markers of missing values are few
        measured = values
        reading.notes.append(
            f"This is a net load, with {(values < 0).sum():,} readings below zero. The models take only load above "
            "zero, so they leave those out, and will forecast too much at such times."
        )
    elif removed := values.count() - measured.count():
        reading.notes.append(f"Removed {removed:,} readings as faults: zeros, negative values or spikes.")
    clean = raw.mask(fault)
    clean = clean[clean.first_valid_index() : clean.last_valid_index()]
    filled = short_gaps(clean.isna().to_numpy(), SHORT_GAP_HOURS)
    parts = {"load": clean.mask(filled, carry_forward(clean)), "filled": pd.Series(filled, clean.index)}
    if filled.any():
        reading.notes.append(f"Filled {filled.sum():,} hours of load from earlier ones.")

    weather = reading.beside.get("temperature")
    temperature = settings.get("temperature") if temperature is None else temperature
    if temperature is not None:
        sources.append(locate(temperature, "temperature"))
        weather = read_temperature(sources[-1], timezone, temperature_unit, temperature_format)
        reading.notes += [f"Temperature: {note}" for note in weather.notes]
    outlook = None
    if temperature_forecast is not None:
        sources.append(locate(temperature_forecast, "temperature"))
        outlook = read_temperature(sources[-1], timezone, temperature_unit, temperature_format)
        if weather is None or outlook.unit != weather.unit:
            raise InputError(f"{outlook.files[0]}: needs past temperatures in the same unit. Set temperature.")

    hours = pd.date_range(clean.index[0], clean.index[-1] + pd.Timedelta(hours=72), freq="h", name="time")
    frame = pd.DataFrame(parts).assign(fault=fault).reindex(hours)
    frame[["filled", "fault"]] = frame[["filled", "fault"]].eq(True)

    def on_hours(other: Reading | None) -> pd.Series:
        if other is None:
            return pd.Series(float("nan"), hours)
        hourly = regrid(other.frame, HOUR, additive=False).iloc[:, 0]
        return hourly.reindex(hours, method="nearest", tolerance="30min")

    operator = reading.beside.get("forecast")
    frame["operator"] = on_hours(operator and replace(operator, frame=operator.frame.where(operator.frame > 0)))
    degrees = _on_earth(on_hours(weather))
    degrees = degrees.mask((hours > clean.index[-1]) & on_hours(outlook).notna(), on_hours(outlook))
    frame["temperature"] = degrees.mask(short_gaps(degrees.isna().to_numpy(), SHORT_GAP_HOURS), degrees.ffill())
    if weather and frame["temperature"][: clean.index[-1]].isna().mean() > 0.5:
        raise InputError(
            f"{weather.files[0]}: has temperatures for less than half of the load's hours "
            f"({clean.index[0]:%Y-%m-%d} to {clean.index[-1]:%Y-%m-%d}). Give a longer series, or none."
        )
    return Load(frame, reading, weather, country or settings.get("country") or reading.country, sources, measured)


def split_periods(load: pd.Series, test_start: date | str | None, test_end: date | str | None) -> pd.Series:
    """Label each hour of a load training, validation, test or later. Validation ends where the test starts."""
    days = local_days(load.index)
    known = days[load.notna()]
    year = pd.DateOffset(years=1)
    day = pd.Timedelta(days=1)
    end = min(known[-1], pd.Timestamp(test_end or known[-1])) + day

    def last_part(until: pd.Timestamp) -> pd.Timestamp:
        if until - year - year >= known[0] - day:
            return until - year
        return (until - (until - known[0]) / 5).floor("D")

    start = pd.Timestamp(test_start) if test_start else last_part(end)
    before = round((known < start).sum() / 24)
    during = round(((known >= start) & (known < end)).sum() / 24)
    if before < MIN_TRAINING_DAYS or during < MIN_TEST_DAYS:
        raise InputError(
            f"load: {before} days of readings lie before the test start ({start:%Y-%m-%d}) and {during} from it on. "
            f"At least {MIN_TRAINING_DAYS} and {MIN_TEST_DAYS} are needed: give 70 days or more, or move test_start."
        )
    # Validation takes at most a third of the past, so that training sees every season first.
    validation = max(last_part(start), (start - (start - known[0]) / 3).floor("D"))
    labels = pd.Index(["training", "validation", "test", "later"])
    return pd.Series(labels[pd.DatetimeIndex([validation, start, end]).searchsorted(days, "right")], load.index)
