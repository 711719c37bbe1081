"""The one reader behind load, temperature, meters and prices: tables in, a regular series out."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
import pytz

from clusterwise.data import clock, names, units
from clusterwise.data.cells import Table
from clusterwise.data.clock import DAY, HOUR, Intervals
from clusterwise.data.formats import Columns, Format, find, find_columns, named, with_layout
from clusterwise.data.joining import join, side_by_side
from clusterwise.data.numbers import read_numbers
from clusterwise.data.reading import Reading
from clusterwise.data.stamps import Stamps, read_stamps
from clusterwise.errors import MissingSetting, suggest

_NORDIC_CITIES = "oslo|kr.sand|bergen|molde|tr.heim|troms.*"


def _in_zone(table: Table, zone: str | None) -> Table:
    """The rows of one bidding zone, where a column names the zones."""
    for area in find(names.AREA, table.cells.columns) if zone else []:
        zones = table.cells[area].astype(str).str.replace(r".*\|", "", regex=True)
        chosen = zones.str.lower() == str(zone).lower()
        if not chosen.any():
            table.refuse(f"no rows for {zone!r}. {suggest(str(zone), zones.unique())}", column=area)
        table = replace(table, cells=table.cells[chosen])
    return table


def _country(table: Table, columns: Columns, form: Format) -> str | None:
    """The country of a market's bidding zone, as ENTSO-E and Nord Pool write it."""
    if form.kind == "meters" or not form.match:
        return None
    if re.fullmatch(_NORDIC_CITIES, columns.values[0].lower()):
        return "NO"
    areas = [str(table.cells[column].iloc[0]) for column in find(names.AREA, table.cells.columns)]
    text = " ; ".join([*columns.values, *areas, *(c for c in table.cells.columns if "|" in c)]).upper()
    codes = re.findall(r"(?:^|\||\()([A-Z]{2})(?![A-Z])", text)
    return next((code for code in codes if code in pytz.country_timezones), None)


def _clocks(table: Table, heading: str, country: str | None, form: Format) -> tuple[str, str]:
    """The sites' time zone, and that of the stamps."""
    timezone = form.timezone or (pytz.country_timezones[country][0] if country else form.site)
    if timezone is None:
        parameter = "load_timezone" if form.kind == "temperature" else f"{form.kind}_timezone"
        message = f"{table.path}: the local time zone is not in the file. Set {parameter}, such as Europe/Helsinki."
        raise MissingSetting(message, parameter)
    stated = None
    if offset := re.search(r"(?:UTC|GMT) ?([-+]\d\d?)(?::?00)?(?![\d:])", heading.upper()):
        stated = f"Etc/GMT{-int(offset[1]):+}"  # these zones' names have the sign reversed
    elif name := re.search(r"(?<![A-Z])(UTC|GMT|CET|EET|WET)(?![A-Z+-])", heading.upper()):
        stated = name[1]
    return timezone, form.clock or stated or form.layout_clock or timezone


def _unit(table: Table, column: str, form: Format) -> str | None:
    said = [named(table, form.unit_column)] if form.unit_column else find(names.UNIT, table.cells.columns[:20])
    stated = {units.find_unit(form.kind, str(cell)) for name in said for cell in table.cells[name].unique()} - {None}
    if len(stated) > 1:
        table.refuse(f"mixes the units {' and '.join(sorted(map(str, stated)))}. Keep one.", column=said[0])
    in_title = units.find_unit(form.kind, table.title) if form.kind != "temperature" else None
    unit = units.find_unit(form.kind, f"{column} ({table.units.get(column)})") or next(iter(stated), None) or in_title
    setting = units.parse_unit(form.kind, form.unit) if form.unit else None
    if unit and setting and unit != setting:
        table.refuse(f"the file says {unit} but {form.kind}_unit says {setting}. Correct one.", column=column)
    if not (unit or setting or form.default_unit) and form.kind in ("meters", "prices"):
        raise MissingSetting(
            f"{table.path}, column {column!r}: no unit given. Set {form.kind}_unit ({units.EXAMPLES[form.kind]}).",
            f"{form.kind}_unit",
        )
    return unit or setting or form.default_unit


def _values(table: Table, columns: list[str], form: Format) -> tuple[np.ndarray, np.ndarray]:
    """Rows by columns in standard units, and each column's unit."""
    values = read_numbers(table, columns, form.decimal, f"{form.kind}_format")
    conversions = [units.conversion(form.kind, _unit(table, column, form)) for column in columns]
    factor, offset, unit = map(np.array, zip(*conversions, strict=True))
    values *= factor
    values += offset
    return values, unit


def _ids(table: Table, column: str) -> tuple[np.ndarray, list[str]]:
    codes, found = pd.factorize(table.cells[column], use_na_sentinel=False)
    ids = pd.Series(np.asarray(found)).astype(str).fillna("").str.strip()
    # Excel turns a long meter number into 6,43007E+17 in the rows that it touched.
    damaged = ids.str.fullmatch(r"|\d[.,]\d+E\+\d+")
    if damaged.any() and (~damaged).sum() == 1:
        ids[damaged] = ids[~damaged].iloc[0]
    if (ids == "").any() and len(ids) > 1:
        table.refuse("the id is empty. Fill it in.", table.cells.index[(ids == "").to_numpy()[codes].argmax()], column)
    merged, distinct = pd.factorize(ids)
    return merged[codes], list(distinct)


def _blocks(stamps: np.ndarray, codes: np.ndarray) -> Iterator[tuple[list[int], np.ndarray]]:
    """Gather the ids of a long table that share their stamps: their codes, and their rows side by side."""
    order = np.argsort(codes.astype(np.min_scalar_type(codes.max())), kind="stable")
    alike = defaultdict(list)
    for rows in np.split(order, np.flatnonzero(np.diff(codes[order])) + 1):
        alike[stamps[rows].tobytes()].append(rows)
    for group in alike.values():
        yield [codes[rows[0]] for rows in group], np.array(group).T


def _numbered_hours(stamps: Stamps, zone: str, values: np.ndarray) -> tuple[pd.DatetimeIndex, np.ndarray | slice]:
    """The times and the rows in use. Some files number a day's 23 or 25 real hours, not the hours on its clock."""
    number = stamps.hour_number
    if number is None or stamps.times.tz is not None:
        return stamps.times, slice(None)
    days = stamps.times - pd.to_timedelta(number - 1, unit="h")
    midnight, following = ((days + pd.Timedelta(days=n)).tz_localize(zone, True, "shift_forward") for n in (0, 1))
    length = ((following - midnight) / pd.Timedelta(hours=1)).to_numpy()
    used = (number <= length) | (np.nan_to_num(values) != 0).any(axis=1)  # the rest pad each day to equal length
    changes = pd.Series(number).groupby(length).max().drop(24.0, errors="ignore")
    if number.max() < 25 and not (changes.index == changes).any():
        return stamps.times, slice(None)
    return (midnight + pd.to_timedelta(number - 1, unit="h"))[used], used


def _mark_ends(table: Table, heading: str, stamps: Stamps, form: Format) -> bool:
    """Whether the stamps close their intervals."""
    if form.stamps or stamps.ends is not None:
        return form.stamps == "end" if form.stamps else bool(stamps.ends)
    if names.matches(names.END, heading):
        return True
    wall = clock.to_minutes(stamps.times.tz_localize(None))
    first, step = wall.min() % DAY, np.diff(np.unique(wall[: 10**6])[:2]).sum()
    if form.kind == "prices" or wall.max() % DAY or not 0 < first == step:
        return False
    if step >= HOUR and form.kind != "meters":  # market data cut at the midnight of the zone to its west looks the same
        table.refuse(
            "the stamps run from 01:00 to 00:00, and could start or end their hours. "
            f"Set {form.kind}_format to {{stamps: end}} or {{stamps: start}}."
        )
    return True


def _place(block: Intervals, wall_clock: str | None, ends: bool, additive: bool) -> tuple[Intervals, list[str]]:
    """From stamps in file order to interval starts in UTC. `wall_clock` is None for stamps with an offset."""
    notes, steps = ["Stamps mark the ends of their intervals."] * ends, np.diff(block.start)
    if (steps < 0).sum() > (steps > 0).sum():
        block = block.take(np.arange(len(block.start))[::-1])
        notes.append("Rows run newest first.")
    if wall_clock is None:
        return replace(block, start=block.start - block.length * ends), notes
    block, said = clock.localise(block, wall_clock, ends, additive)
    return block, notes + said


def _regular(
    placed: list[tuple[list[int], Intervals]], table: Table, timezone: str, kind: str
) -> tuple[pd.DataFrame, int]:
    """One frame for all blocks, at their finest step or else hourly, and the file's usual step."""
    lengths = np.concatenate([block.length for _, block in placed])
    counts, usual = np.bincount(lengths), int(np.median(lengths))
    if usual > (DAY if kind in ("temperature", "prices") else HOUR):
        table.refuse(f"readings are {usual / HOUR:g} hours apart. Give hourly or finer {kind}.")
    common = np.flatnonzero((counts >= min(6, counts.max())) & (kind in ("meters", "prices")))
    step, grids = int(np.gcd.reduce([HOUR, *common])), []
    for members, block in placed:
        if usual == DAY:  # a local day may last 23 or 25 hours
            block.length = np.append(np.diff(block.start), DAY).clip(max=DAY + HOUR)
        grids.append(clock.on_grid(block, step, timezone, kind == "meters", table.path).set_axis(members, axis=1))
    frame = side_by_side(grids, step).sort_index(axis=1)
    if len(frame) < 2 or frame.isna().all(axis=None):
        table.refuse("there are no readings. Export the data again.")
    return frame, usual


def _read_one(table: Table, form: Format) -> Reading:
    form = with_layout(table, form)
    table, additive = _in_zone(table, form.zone), form.kind == "meters"
    columns = find_columns(table, form)
    heading, country = next(iter(columns.time.values())), _country(table, columns, form)
    stamps, (timezone, file_clock) = read_stamps(table, columns.time, form), _clocks(table, heading, country, form)
    (values, unit), ends = _values(table, columns.values, form), _mark_ends(table, heading, stamps, form)
    times, used = _numbered_hours(stamps, file_clock, values)
    values, table = values[used], replace(table, cells=table.cells[used])
    minutes, rows, notes = clock.to_minutes(times), table.cells.index.to_numpy(), list(table.notes)
    energy = np.char.endswith(unit, "Wh") & (form.kind != "prices")

    # Each series has a code. Exports are series of their own, numbered after all the imports.
    codes, ids = _ids(table, columns.id) if columns.id else (None, columns.values)
    for direction in find(form.export_rows[0].lower(), table.cells.columns) if form.export_rows else []:
        fed_in = table.cells[direction].str.contains(form.export_rows[1], case=False).to_numpy(int)  # type: ignore[index]
        codes = (0 if codes is None else codes) + len(ids) * fed_in
    blocks = [(list(range(len(ids))), np.arange(len(rows))[:, None])] if codes is None else _blocks(minutes, codes)
    placed = []
    for members, where in blocks:
        stamp = minutes[where[:, 0]]
        hours = (lengths := clock.interval_lengths(stamp, ends))[:, None] / HOUR
        block = Intervals(stamp, lengths, values if codes is None else values[where, 0], rows[where])
        if (energy != additive).any():  # meters are kept as energy, and load as power
            block.values *= np.where(energy == additive, 1, hours if additive else 1 / hours)
        block, said = _place(block, None if times.tz else file_clock, ends, additive)
        block, dropped = clock.without_duplicates(block, [ids[code % len(ids)] for code in members], table.path)
        notes += said + [f"Left out {dropped} repeated rows."] * bool(dropped)
        placed.append((members, block))
    frame, file_step = _regular(placed, table, timezone, form.kind)

    if form.zeros == "gaps":
        frame = frame.mask(frame == 0)
    elif form.zeros == "before_start":
        frame = frame.where((frame.abs() > 0).cummax())

    generic = names.matches(rf"{names.VALUES['meters']}|{names.VALUE}|column \d+", ids[0]) and not columns.id
    unnamed = additive and len(ids) == 1 and (generic or not ids[0])
    labels, fed = [table.path.stem] if unnamed else ids if additive else [form.kind], frame.columns >= len(ids)
    frame.columns = [labels[code % len(ids)] for code in frame.columns]
    return Reading(
        frame=frame.loc[:, ~fed] if fed.any() else frame,
        unit="kWh" if additive else "MW" if energy.any() else str(unit[0]),
        layout=form.layout,
        columns=str(columns),
        file_step=file_step,
        notes=notes,
        exports=frame.loc[:, fed] if fed.any() else None,
        country=country,
        files=[table.path],
        unnamed=unnamed,
    )


def read_series(tables: Iterable[Table], form: Format) -> Reading:
    return join([_read_one(table, form) for table in tables], additive=form.kind == "meters")
