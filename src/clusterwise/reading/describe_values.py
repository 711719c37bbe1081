"""Step 1, the values: their unit and their decimal mark."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

import pandas as pd

from clusterwise.reading.questions import Questions
from clusterwise.reading.recipe import Recipe
from clusterwise.reading.table import Table
from clusterwise.reading.units import EXAMPLES, find_unit, in_brackets, parse_unit
from clusterwise.reading.words import has, plain

# "Use (kWh)", "Values in kW" or "Unit: Wh", with no figure after it.
_UNIT_IN_TITLE = r"(?i)(?:[(\[]|\b(?:in|en|units?|uom|einheit)\b)[: ]*(?:in )?([^\s)\]]++)[)\]]?+(?![: =]*[\d.,]+ *$)"


def _unit_column(table: Table, kind: str, questions: Questions) -> str | None:
    for name in [name for name in table.holds if table.holds[name] == "text" and has(name, "unit", "type")]:
        texts = defaultdict(list)
        for text in table.texts(name)[:20]:
            if unit := find_unit(kind, text):
                texts[unit].append(text)
        if len(texts) > 1:
            answers = [{"keep": {name: own}} for own in texts.values()]
            questions.ask(table, f"the column {name!r} mixes the units {' and '.join(texts)}.", *answers)
        if texts:
            return next(iter(texts))
    return None


def _title_unit(table: Table, kind: str) -> str | None:
    """A unit that the title gives for the table, and not for a figure of its own such as a contract's power."""
    rows = [row for row in table.title if not has(" ".join(row), "rating")]
    cells = [cell for row in rows for cell in row if not plain(cell)]
    cells += [unit for row in rows for unit in re.findall(_UNIT_IN_TITLE, " ".join(row).strip())]
    found = {find_unit(kind, cell) for cell in cells if not re.search(r"\d", cell)} - {None}
    return found.pop() if len(found) == 1 and kind != "temperature" else None


def find_units(table: Table, recipe: Recipe, questions: Questions) -> dict[str, str]:
    kind, columns = recipe.kind, recipe.columns
    if isinstance(recipe.units, str):
        return dict.fromkeys(columns, parse_unit(kind, recipe.units))
    own = {name: find_unit(kind, table.heading(name)) for name in columns}
    if recipe.wide and not all(own[name] and not re.match(r"(?i)[kmg]?w \w", name) for name in columns):
        for name in [name for name in columns if own[name]]:  # among names such as "MW Motors", a unit has brackets
            own[name] = find_unit(kind, in_brackets(table.heading(name)))
    shared, setting = _unit_column(table, kind, questions), recipe.unit and parse_unit(kind, recipe.unit)
    fallback = setting or _title_unit(table, kind) or (recipe.default_unit and parse_unit(kind, recipe.default_unit))
    fallback = fallback or (None if recipe.wide else own[columns[0]])
    units = {name: parse_unit(kind, unit) for name, unit in (recipe.units or {}).items()}
    for name in [name for name in columns if name not in units]:
        stated = own[name] or shared
        if stated and setting and stated != setting:
            table.refuse(f"the file says {stated} but {kind}_unit says {setting}. Correct one.", column=name)
        if unit := stated or fallback:
            units[name] = unit
        elif kind in ("meters", "prices"):
            questions.ask_for(f"{kind}_unit", table, f"no unit is given for {name!r}.", *EXAMPLES[kind])
            units[name] = EXAMPLES[kind][0]
    return units


def _proves_decimal(cells: pd.Series, mark: str, other: str) -> bool:
    """1,234 proves nothing. 1,23 and 0,234 and 1234,567 and 1.234,567 do, and so does 1.234.567."""
    not_three_after = rf"[{mark}](?:\d{{1,2}}|\d{{4,}})(?:\D*$|[eE])"
    no_group_before = rf"(?:^\D*0?|\d{{4}}|[{other}\s'’]\d{{3}})[{mark}]\d+\D*$"
    return bool(cells.str.contains(rf"{not_three_after}|{no_group_before}|[{other}]\d{{3}}[{other}]").any())


def _written(table: Table, columns: list[str]) -> Iterator[tuple[str, pd.Series]]:
    """The columns that hold their numbers as text."""
    as_text = {name for name, dtype in table.cells.dtypes.items() if isinstance(dtype, pd.StringDtype)}
    return ((name, table.cells[name]) for name in columns if name in as_text)


def proven_decimal(table: Table, columns: list[str]) -> Literal["point", "comma"] | None:
    for _, cells in _written(table, columns):
        for part in (cells.head(100), cells):
            if _proves_decimal(part, ".", ","):
                return "point"
            if _proves_decimal(part, ",", "."):
                return "comma"
    return None


def ask_about_decimal(table: Table, recipe: Recipe, questions: Questions) -> None:
    """Where no cell proves the mark, it is a point, unless that is in doubt."""
    for name, cells in _written(table, recipe.columns + recipe.drivers):
        marked = cells[cells.str.contains(r"[.,]\d")]
        if marked.empty:
            continue
        if "," in marked.iloc[0]:  # where commas also part the cells, 32,220 MW or 1,200 pieces are thousands
            is_doubtful = not (recipe.separator == "," and recipe.kind in ("load", "sales"))
        else:
            is_whole = find_unit("meters", recipe.unit or name) in ("W", "Wh") or cells.str.fullmatch(r"\d\d\d?").any()
            is_doubtful = recipe.separator == ";" or (recipe.separator is not None and is_whole)
        if is_doubtful:
            cause = f"the mark in {marked.iloc[0]!r} could be a decimal or group thousands. Which is the decimal one?"
            questions.ask(f"{table}, row {marked.index[0]}", cause, {"decimal": "comma"}, {"decimal": "point"})
            return
