"""Meter readings in kWh, kept as Parquet parts so that no step needs all meters in memory at once."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clusterwise.data.batches import BATCH_METERS, LARGE_VALUES, Batch, each, parquet_values, plan_batches
from clusterwise.data.catalogue import SUFFIXES, Source, locate
from clusterwise.data.clock import regrid, step_of
from clusterwise.data.gaps import interpolate_short
from clusterwise.data.reading import Reading, first_table, read_source
from clusterwise.errors import InputError
from clusterwise.reading.read import read
from clusterwise.reading.recipe import Recipe, given_recipe
from clusterwise.reading.words import same_name

MIN_COVERAGE = 0.8


@dataclass
class Part:
    """Cleaned readings of some meters, on the whole study's calendar."""

    readings: pd.DataFrame
    exports: pd.DataFrame | None
    filled: pd.DataFrame | None = None  # for each meter, the count and energy of interpolated readings


def clean(frame: pd.DataFrame, exports: pd.DataFrame | None, index: pd.DatetimeIndex) -> Part:
    def on_calendar(table: pd.DataFrame) -> pd.DataFrame:
        return regrid(table, step_of(index), additive=True).reindex(index)

    frame = on_calendar(frame)
    values = frame.to_numpy()
    filled = pd.DataFrame({"filled": 0, "filled_kwh": 0.0}, frame.columns)
    if np.isnan(values).any():
        measured, frame = frame.notna(), interpolate_short(frame, step_of(index))
        filled = filled.assign(filled=frame.mask(measured).count(), filled_kwh=frame.mask(measured).sum())
    return Part(frame, None if exports is None else on_calendar(exports), filled)


def quality(part: Part) -> pd.DataFrame:
    """One row for each meter. Only `usable` ones are segmented and scored; all with readings are billed."""
    values, index = part.readings.to_numpy(), part.readings.index
    known, week = ~np.isnan(values), 7 * 1440 // step_of(index)
    count, high, low = known.sum(axis=0), np.fmax.reduce(values), np.fmin.reduce(values)
    faults = {
        "empty": (count == 0) | ((high == 0) & (low == 0)),
        "constant": high == low,
        "starts late": known.argmax(axis=0) >= week,
        "stops early": known[::-1].argmax(axis=0) >= week,
        "has gaps": count < len(index),
    }
    table = pd.DataFrame(
        {
            "status": np.select(list(faults.values()), list(faults), "complete"),
            "coverage": count / len(index),
            "kwh": np.nansum(values, axis=0),
            "peak_kw": high * 60 / step_of(index),
            "zero_share": (values == 0).sum(axis=0) / count.clip(1),
            "negative": (values < 0).sum(axis=0),
        },
        part.readings.columns.rename("customer"),
    )
    return table.join(part.filled).assign(usable=(table["coverage"] >= MIN_COVERAGE) & (high > low))


@dataclass
class Meters:
    """A folder of parts and the calendar on which they are read. `layout` is what is stored beside them."""

    folder: Path
    layout: dict[str, Any]
    scheduler: str | None = None

    @property
    def index(self) -> pd.DatetimeIndex:
        start = pd.Timestamp(self.layout["start"]).tz_convert(self.layout["timezone"])
        return pd.date_range(start, periods=self.layout["count"], freq=f"{self.layout['step']}min", name="time")

    @property
    def days(self) -> int:
        return round(self.layout["count"] * self.layout["step"] / 1440)

    def stored(self, name: str, customers: list[str] | None = None) -> tuple[pd.DataFrame, pd.DataFrame | None]:
        """A part's use and exports as they were read, with nothing cut or filled in."""
        exports = self.folder / f"exports-{name}"
        frame = pd.read_parquet(self.folder / name, columns=customers)
        frame = pd.DataFrame(frame.to_numpy(), frame.index, frame.columns, copy=False)  # one block, not one a column
        return frame, pd.read_parquet(exports) if exports.exists() else None

    def part(self, name: str, customers: list[str] | None = None) -> Part:
        return clean(*self.stored(name, customers), self.index)

    def _apply(self, function: Callable[[Part], Any], name: str) -> Any:
        return function(self.part(name))

    def map(self, function: Callable[[Part], Any]) -> list[Any]:
        """Run `function` on every part. The same code serves in memory and on Dask."""
        parts = self.layout["parts"]
        large = sum(parts.values()) * self.layout["count"] > LARGE_VALUES
        anywhere = replace(self, folder=self.folder.absolute())  # workers have another working directory
        return each(partial(anywhere._apply, function), list(parts), self.scheduler, large)

    def select(self, everyone: pd.Index, chosen: pd.Index) -> Part:
        """Some meters in memory. `everyone` lists all meters in their stored order."""
        where = np.repeat(list(self.layout["parts"]), list(self.layout["parts"].values()))
        groups = pd.Series(chosen).groupby(where[everyone.get_indexer(chosen)])
        parts = [self.part(name, list(group)) for name, group in groups]
        exports = [part.exports.reindex(columns=part.readings.columns) for part in parts if part.exports is not None]
        return Part(
            pd.concat([part.readings for part in parts], axis=1)[chosen].copy(),
            pd.concat(exports, axis=1) if exports else None,
        )


def _store(reading: Reading, folder: Path, number: int) -> tuple[dict[str, int], Reading]:
    """Write a reading as parts. What comes back keeps only its first and last rows."""
    parts, frame = {}, reading.frame
    for first in range(0, frame.shape[1], BATCH_METERS):
        name, chunk = f"{number:05}-{first:07}.parquet", frame.iloc[:, first : first + BATCH_METERS]
        tables = {name: chunk}
        if reading.exports is not None:
            tables[f"exports-{name}"] = reading.exports.reindex(columns=chunk.columns)
        for file, table in tables.items():
            scratch = folder / f".{uuid.uuid4().hex}"  # a worker may be stopped, and its task run again
            table.to_parquet(scratch, use_dictionary=False, write_statistics=False)
            scratch.replace(folder / file)
        parts[name] = chunk.shape[1]
    return parts, replace(reading, frame=frame.iloc[[0, 1, -1], :0], exports=None)


def _read_and_store(given: Recipe, folder: Path, job: tuple[int, Batch]) -> tuple[dict[str, int], Reading]:
    frames = ((path, pd.read_parquet(path, **options)) for path, options in job[1].items())
    return _store(read(frames, given), folder, job[0])


def exports_are_a_file(exports: Any) -> bool:
    """Whether `meters_exports` is an input of its own (files or a DataFrame), and not the name of a column."""
    if not isinstance(exports, str):
        return exports is not None
    return (
        "*" in exports
        or Path(exports).suffix.lower() in SUFFIXES
        or exports != ""
        and Path(exports).expanduser().exists()
    )


def read_meters(
    source: Source, timezone: str | None = None, unit: str | None = None, meters_format: Any = None, exports: Any = None
) -> Reading:
    """All the readings in memory, in kWh, with nothing filled in. `exports` is an input, or a column of the source."""
    if exports_are_a_file(exports):
        return read_source(source, "meters", meters_format, locate(exports, "meters"), timezone=timezone, unit=unit)
    return read_source(source, "meters", meters_format, timezone=timezone, unit=unit, export=exports)


def store_meters(
    source: Source,
    folder: Path,
    *,
    timezone: str | None = None,
    unit: str | None = None,
    meters_format: Any = None,
    exports: Any = None,
    start: date | str | None = None,
    end: date | str | None = None,
    scheduler: str | None = None,
) -> tuple[Meters, Reading]:
    """Read meters into `folder`. The period is from `start` to `end`, by default the last twelve months."""
    folder.mkdir(exist_ok=True)
    values = 0 if exports is not None else parquet_values(source.files)
    if values > LARGE_VALUES // 10 or (values and scheduler):
        given = given_recipe("meters", source.format, meters_format, timezone=timezone, unit=unit)
        jobs = list(enumerate(plan_batches([file.absolute() for file in source.files], given)))
        stored = each(partial(_read_and_store, given, folder.absolute()), jobs, scheduler, values > LARGE_VALUES)
        for scratch in folder.glob(".*"):
            scratch.unlink()
    else:
        stored = [_store(read_meters(source, timezone, unit, meters_format, exports), folder, 0)]
    spans = [reading.frame.index for _, reading in stored]
    step, zone = int(np.gcd.reduce([step_of(span) for span in spans])), spans[0].tz
    first, last = min(span[0] for span in spans), max(span[-1] + (span[1] - span[0]) for span in spans)
    whole = pd.date_range(first, last, freq=f"{step}min", inclusive="left")
    wall = whole.tz_localize(None)
    until = last.tz_localize(None)
    if end:
        until = min(until, pd.Timestamp(end) + pd.Timedelta(days=1))
    elif start:
        until = min(until, pd.Timestamp(start) + pd.DateOffset(years=1))
    since = pd.Timestamp(start) if start else until - pd.DateOffset(years=1)
    # A last stamp a little past midnight is common, and must not cost the first readings of a whole year.
    index = whole[(wall >= (since if start else since.floor("D"))) & (wall < until)]
    if len(index) * step < 1440:
        raise InputError(
            f"{stored[0][1].files[0]}: less than a day of readings in the period. They run from {first:%Y-%m-%d} to "
            f"{last:%Y-%m-%d}; give more, or correct meters_start and meters_end."
        )
    notes = list(dict.fromkeys(note for _, reading in stored for note in reading.notes))
    if len(index) < len(wall):
        notes.append(
            f"The readings run from {first:%Y-%m-%d} to {wall[-1]:%Y-%m-%d}. The study uses {index[0]:%Y-%m-%d} to "
            f"{index[-1]:%Y-%m-%d}; meters_start and meters_end choose another period."
        )
    parts = {name: count for counts, _ in stored for name, count in counts.items()}
    layout = {"start": index[0].isoformat(), "timezone": str(zone), "step": step, "count": len(index), "parts": parts}
    missing = sum(reading.missing for _, reading in stored)
    summary = replace(stored[0][1], frame=pd.DataFrame(index=whole), notes=notes, missing=missing)
    summary.files = source.files or summary.files
    return Meters(folder, layout, scheduler), summary


def read_labels(source: Source, customers: pd.Index) -> pd.Series:
    """Known groups to check segments against: the first column is the customer, the second the group."""
    table = first_table(source)
    cells = table.cells.astype(str)
    spelling = {same_name(name): name for name in customers}
    ids = [spelling.get(same_name(name), name) for name in cells.iloc[:, 0]]
    labels = cells.iloc[:, 1].str.strip().groupby(np.array(ids)).first()
    if not labels.index.isin(customers).any():
        raise InputError(f"{table}: no id in its first column is a meter's, such as {customers[0]!r}. Correct the ids.")
    return labels[labels != ""]
