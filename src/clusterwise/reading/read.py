"""Step 2: apply a recipe. Nothing is guessed here, and no kind of input is known."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from clusterwise.reading.numbers import read_numbers
from clusterwise.reading.recipe import Recipe
from clusterwise.reading.stamps import DAY, HOUR, MINUTE, Stamps, read_stamps
from clusterwise.reading.table import Table
from clusterwise.reading.words import same_name


@dataclass
class Records:
    """A row for each stamp and key, with a column for each column of values, in the file's own units."""

    times: pd.DatetimeIndex  # with a zone where that is settled, else on the recipe's clock
    length: np.ndarray | None  # minutes, where the file states them
    values: np.ndarray
    columns: list[str]
    key: np.ndarray  # each row's position in `keys`
    keys: pd.DataFrame  # indexed by name, with the columns of ids and groups
    exported: np.ndarray  # for each key, whether its rows are energy fed in
    rows: np.ndarray  # where each came from, for messages
    drivers: np.ndarray


def _ids(table: Table, column: str) -> tuple[np.ndarray, pd.Series]:
    codes, ids = table.distinct(column)
    # Excel turns a long meter number into 6,43007E+17 in the rows that it touched.
    damaged = ids.str.fullmatch(r"|\d[.,]\d+E\+\d+")
    if damaged.any() and (~damaged).sum() == 1 and (ids != "").sum() > 1:
        ids = ids.mask(damaged, ids[~damaged].iloc[0])
    if (ids == "").any() and len(ids) > 1:
        row = table.cells.index[(ids == "").to_numpy()[codes].argmax()]
        table.refuse(
            "the id is empty. Fill it in, or leave such rows out with `ignore: ['']` in the format.", row, column
        )
    merged = pd.factorize(ids.map(same_name))[0]
    return merged[codes], ids[~pd.Index(merged).duplicated()].reset_index(drop=True)


def combine(codes: list[np.ndarray], count: int) -> np.ndarray:
    """Number the different combinations of several columns' codes, in order of appearance."""
    combined = codes[0].astype(np.int64) if codes else np.zeros(count, np.int64)
    for more in codes[1:]:
        combined = pd.factorize(combined * (int(more.max()) + 1) + more)[0]
    return combined


def _keys(table: Table, recipe: Recipe) -> tuple[np.ndarray, pd.DataFrame, np.ndarray]:
    ids = {column: _ids(table, column) for column in recipe.id or []}
    codes = [own for own, _ in ids.values()] + [table.distinct(column)[0] for column in recipe.sum_over or []]
    exported = np.zeros(len(table.cells), bool)
    if recipe.export_rows:
        exported = table.rows_with(recipe.export_rows)
        codes.append(pd.factorize(exported)[0])
    key = combine(codes, len(exported))
    first = np.flatnonzero(np.diff(np.maximum.accumulate(key), prepend=-1))
    labels = ids | {column: table.distinct(column) for column in recipe.groups if column not in ids}
    cells = {column: texts.to_numpy()[own[first]] for column, (own, texts) in labels.items()}
    keys = pd.DataFrame(cells, range(len(first)))
    return key, keys.set_axis([" / ".join(row) for row in keys[list(ids)].to_numpy()]), exported[first]


def _numbered(stamps: Stamps, values: np.ndarray, recipe: Recipe) -> tuple[pd.DatetimeIndex, np.ndarray | None]:
    """The times, and the rows in use. Some files number a day's 23 or 25 real hours, not the hours on its clock."""
    if stamps.number is None or not recipe.periods or stamps.times.tz is not None:
        return stamps.times, None
    elapsed = (stamps.number - 1) * recipe.periods * MINUTE
    days = stamps.times - elapsed
    midnight = days.tz_localize(recipe.clock, True, "shift_forward")
    following = (days + DAY * MINUTE).tz_localize(recipe.clock, True, "shift_forward")
    count = ((following - midnight) / (recipe.periods * MINUTE)).to_numpy()
    filled = pd.Series(stamps.number).mask(np.isnan(values).all(axis=1))
    highest = filled.groupby(count).max().drop(DAY / recipe.periods, errors="ignore")
    if stamps.number.max() * recipe.periods <= DAY and not (highest.index == highest).any():
        return stamps.times, None
    used = (stamps.number <= count) | (np.nan_to_num(values) != 0).any(axis=1)  # the rest pad days to equal length
    return midnight + elapsed, used


def _real_length(stamps: Stamps, clock: str | None) -> np.ndarray | None:
    """Stated lengths, corrected for ends such as 00:59 and for intervals across a change of the clock."""
    if stamps.length is None or np.isnan(stamps.length).any():
        return None
    length = stamps.length.round().astype(int)
    length += length % 5 == 4
    length[length <= 0] += HOUR
    long = np.flatnonzero((length > HOUR) & (length <= 2 * HOUR))
    if stamps.times.tz is None and len(long):
        inside = stamps.times[long] + (length[long] - HOUR // 2) * MINUTE
        length[long[inside.tz_localize(clock, True, "NaT").isna()]] -= HOUR
    return length if (length > 0).all() else None


def read(table: Table, recipe: Recipe) -> Records:
    table = table.keeping(recipe.keep)
    for column in recipe.id or []:
        wanted = table.texts(column)[~table.texts(column).isin(recipe.ignore or [])]
        table = table.keeping({column: list(wanted)}) if len(wanted) < len(table.texts(column)) else table
    columns = recipe.columns
    stamps, values = read_stamps(table, recipe), read_numbers(table, columns, recipe)
    if recipe.sign == "negative":
        values = 0.0 - values
    key, keys, exported = _keys(table, recipe)
    rows, drivers = table.cells.index.to_numpy(), read_numbers(table, recipe.drivers, recipe)
    if recipe.across:
        key, rows, drivers = (part.repeat(len(columns), axis=0) for part in (key, rows, drivers))
        values, columns = values.reshape(-1, 1), columns[:1]
    times, used = _numbered(stamps, values, recipe)
    length = _real_length(stamps, recipe.clock)
    if used is not None:
        times, values, key, rows, drivers = (part[used] for part in (times, values, key, rows, drivers))
        length = None if length is None else length[used]
    return Records(times, length, values, columns, key, keys, exported, rows, drivers)
