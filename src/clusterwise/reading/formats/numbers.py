"""Numbers as people write them: decimal commas, grouped thousands and markers for missing values."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from clusterwise.reading.formats.table import Table
from clusterwise.reading.recipe import Recipe
from clusterwise.reading.words import MISSING, cell_kind

_SENTINELS = (-9999, -99999, -999999)
_TRUTH = dict.fromkeys(["true", "yes", "y", "x", "ja"], "1") | dict.fromkeys(["false", "no", "n", "nein"], "0")


def _parse(table: Table, column: str, recipe: Recipe) -> np.ndarray:
    cells = table.cells[column].astype(str)
    decimal, group = ",." if recipe.decimal == "comma" else ".,"
    text = pa.array(cells)
    if decimal == "." or not pc.any(pc.match_substring(text, ".")).as_py():
        with suppress(pa.ArrowInvalid):  # most columns are plain numbers and blanks, and need no tidying
            text = text if decimal == "." else pc.replace_substring(text, ",", ".")
            blank = pc.equal(pc.binary_length(text), 0)
            text = pc.if_else(blank, None, text) if pc.any(blank).as_py() else text
            return text.cast(pa.float64()).to_numpy(zero_copy_only=False)
    codes, text = table.distinct(column)
    text = text.str.lower()
    text = text.mask(text.isin(MISSING | {marker.lower() for marker in recipe.missing or []}))
    text = text.replace(_TRUTH) if column in recipe.drivers else text
    text = text.str.removesuffix(table.units.get(column, "").lower())
    text = text.str.replace("[\\s\u202f'’€$£%*]", "", regex=True).str.replace("−", "-")
    text = text.str.replace(r"^\((.*)\)$", r"-\1", regex=True).str.replace(r"^(.+)-$", r"-\1", regex=True)
    digits = rf"([0-9]+|[0-9]{{1,3}}([{group}][0-9]{{3}})+)([{decimal}][0-9]*)?|[{decimal}][0-9]+"
    is_number = text.str.fullmatch(rf"[-+]?({digits})(e[-+]?[0-9]+)?")
    if recipe.kind == "load" and (recipe.wide or recipe.id):  # one feeder's fault is a gap, and stops no other
        text = text.where(is_number | text.str.contains(r"\d"))
    wrong = (text.notna() & ~is_number).to_numpy()[codes]
    if wrong.any():
        table.refuse(
            f"{cells.iloc[wrong.argmax()]!r} is not a number with {decimal!r} as the decimal mark. Correct the cell, "
            f"or if it marks a gap, list it under `missing` in {recipe.kind}_format.",
            cells.index[wrong.argmax()],
            column,
        )
    return text.str.replace(group, "").str.replace(",", ".").astype(float).to_numpy()[codes]


def read_numbers(table: Table, columns: list[str], recipe: Recipe) -> np.ndarray:
    """The columns as floats, rows by columns, with NaN where a value is missing."""
    typed = table.cells.dtypes.map(pd.api.types.is_numeric_dtype)
    if typed[columns].all():
        values = table.cells[columns].to_numpy(float, copy=True, na_value=np.nan)
    else:
        values = np.empty((len(table.cells), len(columns)), order="F")
        for position, column in enumerate(columns):
            values[:, position] = table.cells[column].astype(float) if typed[column] else _parse(table, column, recipe)
    if np.isinf(values).any():
        row, position = np.argwhere(np.isinf(values))[0]
        table.refuse("the value is infinite. Correct or empty the cell.", table.cells.index[row], columns[position])
    low = values <= _SENTINELS[0]
    if low.any():
        values[low] = np.where(np.isin(np.ceil(values[low]), _SENTINELS), np.nan, values[low])
    for marker in recipe.missing or []:
        if cell_kind(marker) == "number":
            values[values == pd.to_numeric(marker.replace(",", "."), errors="coerce")] = np.nan
    return values
