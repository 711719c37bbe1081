"""Hourly system load, with temperature and the operator's forecast where there are any."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import pandas as pd

from clusterwise.data import published
from clusterwise.data.catalogue import Source, locate
from clusterwise.data.clock import HOUR, local_days, regrid
from clusterwise.data.gaps import SHORT_GAP_HOURS, carry_forward, load_faults, short_gaps
from clusterwise.data.joining import Piece, join
from clusterwise.data.reading import Reading
from clusterwise.data.series import read_pieces, read_series, to_reading
from clusterwise.errors import InputError
from clusterwise.reading.questions import Questions
from clusterwise.reading.read import read
from clusterwise.reading.recipe import given_recipe
from clusterwise.reading.table import Table
from clusterwise.reading.units import find_unit, parse_unit

MIN_TRAINING_DAYS, MIN_TEST_DAYS = 56, 7


@dataclass
class Load:
    """`frame` has load, filled, fault, temperature and operator, and may run on past the last load."""

    frame: pd.DataFrame
    reading: Reading
    weather: Reading | None
    country: str | None
    sources: list[Source]


def _beside_load(tables: list[Table], pieces: list[Piece], role: str, unit: str | None) -> Reading | None:
    """The temperature or the forecast in the load's own files, read by the load's recipes."""
    found, kind = [], "temperature" if role == "temperature" else "load"
    for table, piece in zip(tables, pieces, strict=True):
        recipe = piece.reading.recipe
        if column := getattr(recipe, role):
            own = find_unit(kind, f"{column} ({table.units.get(column)})") or (unit and parse_unit(kind, unit))
            update = {"kind": kind, "value": [column], "units": {column: own}, "sign": None, "zeros": None}
            recipe = recipe.model_copy(update=update)
            found.append(replace(piece, reading=to_reading(table, recipe, read(table, recipe))))
    return join(found, [], Questions(found[0].reading.recipe)) if found else None


def _on_earth(degrees: Any) -> Any:
    return degrees.where((degrees > -70) & (degrees < 200))  # the rest are markers such as -99


def read_temperature(source: Source, timezone: str | None, unit: str | None = None, form: Any = None) -> Reading:
    with Questions(given_recipe("temperature", source.format, form, timezone=timezone, unit=unit)) as questions:
        reading = read_series(published.tables(source, questions), questions)
    degrees = _on_earth(reading.frame)
    if degrees.isna().all(axis=None):
        raise InputError(f"{reading.files[0]}: no value is a temperature in °C or °F. Check the column.")
    return replace(reading, frame=degrees)


def read_load(
    load: str,
    timezone: str | None = None,
    country: str | None = None,
    unit: str | None = None,
    load_format: Any = None,
    temperature: str | None = None,
    temperature_unit: str | None = None,
    temperature_format: Any = None,
    temperature_forecast: str | None = None,
) -> Load:
    sources = [locate(load, "load")]
    settings = sources[0].settings
    with Questions(given_recipe("load", sources[0].format, load_format, timezone=timezone, unit=unit)) as questions:
        tables = list(published.tables(sources[0], questions))
        pieces = read_pieces(tables, questions)
        reading = join(pieces, [], questions)
    timezone = str(reading.frame.index.tz)
    raw = regrid(reading.frame, HOUR, additive=False)["load"]
    if (raw <= 0).sum() > raw.count() / 2:
        raise InputError(f"{reading.files[0]}: most values are zero or negative. Check the column, or use `meters`.")
    fault = load_faults(raw)
    clean = raw.mask(fault)
    clean = clean[clean.first_valid_index() : clean.last_valid_index()]
    filled = short_gaps(clean.isna().to_numpy(), SHORT_GAP_HOURS)
    parts = {"load": clean.mask(filled, carry_forward(clean)), "filled": pd.Series(filled, clean.index)}

    load_units = reading.recipe.units if isinstance(reading.recipe.units, dict) else {}
    operator = _beside_load(tables, pieces, "forecast", next(iter(load_units.values()), None))
    temperature = temperature or settings.get("temperature")
    weather: Reading | None
    if temperature:
        sources.append(locate(temperature, "temperature"))
        weather = read_temperature(sources[-1], timezone, temperature_unit, temperature_format)
    else:
        weather = _beside_load(tables, pieces, "temperature", temperature_unit or settings.get("temperature_unit"))
    outlook = None
    if temperature_forecast:
        sources.append(locate(temperature_forecast, "temperature"))
        outlook = read_temperature(sources[-1], timezone, temperature_unit, temperature_format)
        if weather is None or outlook.unit != weather.unit:
            raise InputError(f"{temperature_forecast}: needs past temperatures in the same unit. Set temperature.")

    hours = pd.date_range(clean.index[0], clean.index[-1] + pd.Timedelta(hours=72), freq="h", name="time")
    frame = pd.DataFrame(parts).assign(fault=fault).reindex(hours)
    frame[["filled", "fault"]] = frame[["filled", "fault"]].eq(True)

    def on_hours(other: Reading | None) -> pd.Series:
        if other is None:
            return pd.Series(float("nan"), hours)
        hourly = regrid(other.frame, HOUR, additive=False).iloc[:, 0]
        return hourly.reindex(hours, method="nearest", tolerance="30min")

    frame["operator"] = on_hours(operator).where(lambda value: value > 0)
    degrees = _on_earth(on_hours(weather))
    degrees = degrees.mask((hours > clean.index[-1]) & on_hours(outlook).notna(), on_hours(outlook))
    frame["temperature"] = degrees.mask(short_gaps(degrees.isna().to_numpy(), SHORT_GAP_HOURS), degrees.ffill())
    if weather and frame["temperature"][: clean.index[-1]].isna().mean() > 0.5:
        raise InputError(
            f"{weather.files[0]}: has temperatures for less than half of the load's hours "
            f"({clean.index[0]:%Y-%m-%d} to {clean.index[-1]:%Y-%m-%d}). Give a longer series, or none."
        )
    return Load(frame, reading, weather, country or settings.get("country") or reading.country, sources)


def split_periods(load: pd.Series, test_start: date | str | None, test_end: date | str | None) -> pd.Series:
    """Label each hour training, validation, test or later. Validation is the end of the time before the test."""
    days = local_days(load.index)
    known = days[load.notna()]
    year, day = pd.DateOffset(years=1), pd.Timedelta(days=1)
    end = min(known[-1], pd.Timestamp(test_end or known[-1])) + day

    def last_part(until: pd.Timestamp) -> pd.Timestamp:
        return until - year if until - year - year >= known[0] - day else (until - (until - known[0]) / 5).floor("D")

    start = pd.Timestamp(test_start) if test_start else last_part(end)
    before, during = (round(hours.sum() / 24) for hours in (known < start, (known >= start) & (known < end)))
    if before < MIN_TRAINING_DAYS or during < MIN_TEST_DAYS:
        raise InputError(
            f"load: {before} days of readings lie before the test start ({start:%Y-%m-%d}) and {during} from it on. "
            f"At least {MIN_TRAINING_DAYS} and {MIN_TEST_DAYS} are needed: give 70 days or more, or move test_start."
        )
    # Validation takes at most a third of the past, so that training sees every season first.
    validation = max(last_part(start), (start - (start - known[0]) / 3).floor("D"))
    labels = pd.Index(["training", "validation", "test", "later"])
    return pd.Series(labels[pd.DatetimeIndex([validation, start, end]).searchsorted(days, "right")], load.index)
