"""From records to a regular frame, for load, temperature, meters and prices."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from clusterwise.data import clock
from clusterwise.data.clock import DAY, HOUR, Intervals
from clusterwise.data.joining import Piece, join, side_by_side
from clusterwise.data.reading import Reading, read_all
from clusterwise.reading import units
from clusterwise.reading.check import check_dials, check_grid, check_sites, check_size, check_totals
from clusterwise.reading.questions import Questions
from clusterwise.reading.read import Records
from clusterwise.reading.recipe import Recipe
from clusterwise.reading.table import Table


def _blocks(records: Records) -> Iterator[tuple[np.ndarray, Intervals]]:
    """Gather the keys that share their stamps. Each key's columns are channels, numbered one key after another."""
    minutes, width = clock.to_minutes(records.times), len(records.columns)
    length = np.zeros(len(minutes), int) if records.length is None else records.length
    if len(records.keys) == 1:
        yield np.arange(width), Intervals(minutes, length.copy(), records.values, records.rows[:, None])
        return
    order = np.argsort(records.key.astype(np.min_scalar_type(len(records.keys))), kind="stable")
    alike = defaultdict(list)
    for rows in np.split(order, np.flatnonzero(np.diff(records.key[order])) + 1):
        alike[minutes[rows].tobytes(), length[rows].sum()].append(rows)
    for group in alike.values():
        rows = np.array(group).T
        channels = (records.key[rows[0], None] * width + np.arange(width)).ravel()
        values = records.values[rows].reshape(len(rows), -1)
        yield channels, Intervals(minutes[rows[:, 0]], length[rows[:, 0]], values, records.rows[rows].repeat(width, 1))


def _with_lengths(block: Intervals, recipe: Recipe, notes: list[str]) -> Intervals:
    """Settle how long each reading lasts, and leave out the rows that are not readings."""
    if block.length.any():
        summaries = block.length >= DAY - HOUR
        if recipe.kind == "meters" and summaries.any() and not summaries.all():
            notes.append("Left out the rows that cover a day or more.")
            return block.take(~summaries)
        return block
    block.start = clock.on_steps(block.start)
    # Empty rows say nothing of the resolution: some lie off the grid, and some between the readings.
    ends, empty = recipe.stamps == "end", np.isnan(block.values).all(axis=1)
    if empty.sum() in (0, len(empty) - 1, len(empty)):
        return replace(block, length=clock.interval_lengths(block.start, ends))
    known = np.unique(block.start[~empty])
    before = (np.searchsorted(known, block.start, "right") - 1).clip(0)
    block.length = clock.interval_lengths(known, ends)[before]
    return block.take((block.start - known[before]) % block.length == 0)


def _in_utc(block: Intervals, wall_clock: str | None, recipe: Recipe, notes: list[str]) -> Intervals:
    """From stamps in file order to interval starts in UTC. `wall_clock` is None for stamps with an offset."""
    steps, ends = np.diff(block.start), recipe.stamps == "end" and not recipe.cumulative
    if (steps < 0).sum() > (steps > 0).sum():
        block = block.take(np.arange(len(block.start))[::-1])
        notes.append("Rows run newest first.")
    if ends:
        notes.append("Stamps mark the ends of their intervals.")
        block.start = block.start + (block.start % 5 == 4).all()  # an end written as 00:59
    elif recipe.stamps == "middle":
        block.start = block.start - block.length // 2
    if wall_clock is None:
        return replace(block, start=block.start - block.length * ends)
    block, said = clock.localise(block, wall_clock, ends, recipe.kind == "meters" and not recipe.cumulative)
    notes += said
    return block


def _use_between(table: Table, dials: Intervals) -> Intervals:
    """The use in each interval, from registers read at any times. Where a register falls, it is unknown."""
    usual = np.median(np.diff(dials.start)) if len(dials.start) > 1 else HOUR
    step = min((15, 30, HOUR), key=lambda step: abs(step - usual)) if usual < 2 * HOUR else int(usual)
    first, last = clock.from_minutes(dials.start[[0, -1]])
    check_grid(table, first, last, np.ptp(dials.start) // step * dials.values.shape[1], dials.values.size)
    edges = np.arange(round(dials.start[0] / step), round(dials.start[-1] / step) + 1) * step
    use = np.full((len(edges) - 1, dials.values.shape[1]), np.nan)
    for column, values in enumerate(dials.values.T):
        shown = pd.Series(values).mask(values == 0)  # a dropout reads zero, and unlike a reset goes on where it was
        known = ~np.isnan(values) & ~((values == 0) & (shown.bfill().fillna(np.inf) >= shown.ffill()).to_numpy())
        if known.sum() > 1:
            times, values = dials.start[known], values[known]
            inside = (edges[1:] > times[0]) & (edges[:-1] < times[-1])
            falls = np.diff(np.interp(edges, times, np.append(0, np.cumsum(np.diff(values) < 0))))
            use[:, column] = np.where(inside & (falls == 0), np.diff(np.interp(edges, times, values)), np.nan)
    return Intervals(edges[:-1], np.full(len(use), step), use, edges[:-1, None])


def _regular(table: Table, blocks: list[tuple[np.ndarray, Intervals]], recipe: Recipe) -> tuple[pd.DataFrame, int]:
    """One frame of all channels, at their finest step (temperatures hourly), and the file's usual step."""
    kind, lengths = recipe.kind, np.concatenate([block.length for _, block in blocks])
    if len(lengths) < 2:
        table.refuse("there are too few readings. Export the data again.")
    counts, usual = pd.Series(lengths).value_counts(), int(np.median(lengths))
    if usual > (DAY if kind in ("temperature", "prices") else HOUR):
        table.refuse(f"readings are {usual / HOUR:g} hours apart. Give hourly or finer {kind}.")
    common = counts.index[counts >= min(max(6, len(lengths) / 1000), counts.max())]
    step = int(np.gcd.reduce([HOUR, *common])) if kind != "temperature" else HOUR
    blocks = [(channels, block) for channels, block in blocks if len(block.start)]
    edges = [edge for _, block in blocks for edge in block.start[[0, -1]]]
    cells = (max(edges) - min(edges)) // step * sum(len(channels) for channels, _ in blocks)
    first, last = clock.from_minutes(np.array([min(edges), max(edges)]))
    check_grid(table, first, last, cells, sum(block.values.size for _, block in blocks))
    grids = []
    for channels, block in blocks:
        distance = np.append(np.diff(block.start), block.length[-1])
        if usual == DAY:  # a local day may last 23 or 25 hours
            block.length = distance.clip(max=DAY + HOUR)
        elif recipe.absent == "repeat":  # until the next row, or the end of the day
            wall = clock.to_minutes(clock.from_minutes(block.start, recipe.clock or "CET").tz_localize(None))
            block.length = np.minimum(distance, np.maximum(block.length, DAY - wall % DAY))
        block.length = np.minimum(block.length, distance)
        if kind == "load" and usual < HOUR:  # a fault must not be averaged into its hour
            block.values[block.values <= 0] = np.nan
        grids.append(clock.on_grid(block, step, str(recipe.timezone), kind == "meters").set_axis(channels, axis=1))
    frame = side_by_side(grids, step).sort_index(axis=1)
    if len(frame) < 2 or frame.isna().all(axis=None):
        table.refuse("there are no readings. Export the data again.")
    return frame, usual


def _summed(frame: pd.DataFrame) -> pd.DataFrame:
    """Add up the channels of each series, such as its day and night registers."""
    return frame.T.groupby(level=0, sort=False).sum(min_count=1).T if frame.columns.has_duplicates else frame


def to_reading(table: Table, recipe: Recipe, records: Records) -> Reading:
    """Meters become energy in kWh, and load power in MW. A meter that the table does not name is called ''."""
    additive, width, notes = recipe.kind == "meters", len(records.columns), list[str]()
    stated = recipe.units if isinstance(recipe.units, dict) else {}
    conversions = [units.conversion(recipe.kind, stated.get(column)) for column in records.columns]
    factor, offset, unit = map(np.array, zip(*conversions, strict=True))
    records.values *= factor
    records.values += offset
    energy = np.char.endswith(unit, "Wh") & (recipe.kind != "prices")
    names = np.tile(records.columns, len(records.keys)) if recipe.wide else records.keys.index.to_numpy().repeat(width)
    names = names if additive else np.full(len(names), recipe.kind)
    exported = (records.exported[:, None] | np.isin(records.columns, recipe.export or [])).ravel() | recipe.all_exports
    blocks = []
    for channels, block in _blocks(records):
        is_stated = block.length.any()
        block = _with_lengths(block, recipe, notes)
        if recipe.cumulative and is_stated and not recipe.step:  # a register is read as its interval ends
            block.start = block.start + block.length
        elif energy.all() and not (is_stated or recipe.cumulative):
            block.length = clock.without_false_changes(block)
        if (energy != additive).any():
            hours = block.length[:, None] / HOUR
            block.values *= np.where(energy[channels % width] == additive, 1, hours if additive else 1 / hours)
        block = _in_utc(block, None if records.times.tz else recipe.clock, recipe, notes)
        if recipe.cumulative or recipe.repeats == "once":  # of two readings within a minute, the later stands
            block = block.take(~pd.Index(block.start).duplicated(keep="last"))
        block, dropped = clock.without_duplicates(block, list(names[channels]), table)
        if dropped:
            notes.append(f"Left out {dropped} repeated rows.")
        blocks.append((channels, _use_between(table, block) if recipe.cumulative else block))
    frame, file_step = _regular(table, blocks, recipe)
    if recipe.zeros == "gaps":
        frame = frame.mask(frame == 0)
    elif recipe.zeros == "before_start":
        frame = frame.where((frame.abs() > 0).cummax())
    exported, frame.columns, exports = exported[frame.columns], names[frame.columns].tolist(), None
    if exported.any():
        frame, exports = frame.loc[:, ~exported], _summed(frame.loc[:, exported].abs())
    result_unit = "kWh" if additive else "MW" if energy.any() else str(unit[0])
    return Reading(_summed(frame), result_unit, recipe, file_step, notes, [table.path], exports)


def read_pieces(tables: Iterable[Table], questions: Questions) -> list[Piece]:
    notes: list[str] = []
    pieces = []
    for table, recipe, records in read_all(tables, questions, notes):
        if recipe.kind == "meters":  # a large file's text takes three times the memory of its numbers
            table.cells = pd.DataFrame()
            pa.default_memory_pool().release_unused()
        reading = to_reading(table, recipe, records)
        if recipe.kind == "meters":
            check_totals(table, reading.frame, questions)
            if recipe.cumulative is None:
                check_dials(table, reading.frame, questions)
        pieces.append(Piece(table.path, table.sheet, reading))
    pieces[0].reading.notes += notes
    return pieces


def read_series(tables: Iterable[Table], questions: Questions, exports: Iterable[Piece] = ()) -> Reading:
    """Several tables as one input. Call this within `with questions`."""
    reading = join(read_pieces(tables, questions), list(exports), questions)
    if reading.recipe.kind == "meters":
        check_sites(reading.files[0], reading.frame, reading.recipe, questions)
    check_size(reading.files[0], reading.frame, reading.unit, reading.recipe, questions)
    return reading
