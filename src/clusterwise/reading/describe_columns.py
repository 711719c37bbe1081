"""Step 1, the columns of numbers: each gets a role, or becomes a question."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from clusterwise.reading.describe_rows import FEW, PILOT_ROWS, OtherCommodity, free_columns
from clusterwise.reading.numbers import read_numbers
from clusterwise.reading.questions import Questions
from clusterwise.reading.recipe import Recipe
from clusterwise.reading.table import Table
from clusterwise.reading.units import FOREIGN, find_unit, in_brackets
from clusterwise.reading.words import has, only, plain

_QUALIFIERS = ("value", "register", "total")
_NOT_VALUES = {
    "meters": ("other", "prices", "temperature", "commodity"),
    "sales": ("other", "prices", "temperature", "driver"),
}


def _is_generic(heading: str, kind: str) -> bool:
    """Whether a heading says what is measured, and not whose it is: `kWh` or `Quantity`, but not `Bakery (kWh)`."""
    if not plain(heading):
        return find_unit("meters", heading) is not None
    return only(heading, kind, *_QUALIFIERS) or only(heading, "value", *_QUALIFIERS)


def _is_generated(heading: str) -> bool:
    return only(heading, "generation", "meters", *_QUALIFIERS)


def _is_label(table: Table, column: str) -> bool:
    """Whether a column's numbers count the rows, tell the calendar or are somebody's number."""
    is_calendar = only(column, "calendar", "time") or only(column, "time", "start", "end")
    first = table.cells.columns[0]
    is_id = not re.search(r"\d", column) and only(column, "id", "place")  # "Meter 3" is a meter
    if not (is_calendar or is_id or len(table.holds) <= FEW or column == first):
        return False
    numbers = pd.to_numeric(table.cells[column].head(1000), errors="coerce")
    if not (numbers % 1 == 0).all():
        return False
    is_fixed = numbers.nunique() == 1 and numbers.iloc[0] > (99 if has(column, "id", "place") else 9_999)
    is_calendar = is_calendar and (numbers.nunique() <= 60 or numbers.min() > 10**7)  # "Day" may also be a register
    return is_calendar or is_fixed or ((column == first or is_id) and (numbers.diff()[1:] == 1).all())


def number_columns(table: Table, recipe: Recipe) -> list[str]:
    """The free columns that could hold values."""
    free = [name for name in free_columns(table, recipe) if name not in recipe.groups + list(recipe.keep or {})]
    return [name for name in free if table.holds[name] in ("number", "missing") and not _is_label(table, name)]


def _pilot(table: Table, columns: list[str], recipe: Recipe) -> pd.DataFrame:
    """The first values of the first key."""
    rows = np.arange(min(len(table.cells), PILOT_ROWS))
    for name in [*(recipe.id or []), *(recipe.sum_over or []), *(recipe.export_rows or {})]:
        rows = rows[table.distinct(name)[0][rows] == 0]
    head = replace(table, cells=table.cells[columns].iloc[rows[:500]])
    return pd.DataFrame(read_numbers(head, columns, recipe), columns=columns)


def _dials(values: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The registers, which move one way, for long or far above what an interval adds; and the columns that vary."""
    dials, varying = [], []
    for name, own in values.items():
        steps = np.diff(own.dropna())
        steps = steps[steps != 0]
        if abs(np.sign(steps).sum()) < len(steps):
            varying.append(name)
        elif len(set(steps.round(6))) > 40 or (len(steps) >= 6 and own.min() > 50 * np.median(abs(steps))):
            dials.append(name)
    return dials, varying


def _without_derived(table: Table, recipe: Recipe, columns: list[str]) -> list[str]:
    """Leave out what follows from the other columns: power beside energy, a register beside use, and a total."""
    if recipe.kind == "meters" and 1 < len(columns) <= FEW:
        units = {name: find_unit("meters", table.heading(name)) or "" for name in columns}
        flows = [name for name in columns if _is_generic(name, "meters") or has(name, "export")]
        if any(units[name].endswith("Wh") for name in flows):
            columns = [name for name in columns if not units[name].endswith("W")]
        dials, varying = _dials(_pilot(table, columns, recipe))
        uses = [name for name in varying if has(name, "meters") or name in flows]
        if dials and uses and not recipe.cumulative:
            columns = [name for name in columns if name not in dials and not has(name, "dial")]
    totals = [name for name in columns if only(name, "total", recipe.kind, "value")]
    rest = [name for name in columns if name not in totals]
    if totals and len(rest) > 1:
        values = _pilot(table, [totals[0], *rest], recipe).fillna(0)
        if np.isclose(values[totals[0]], values[rest].sum(axis=1), rtol=0.02, atol=0.01).mean() > 0.9:
            return rest
    return columns


def _find_exports(table: Table, recipe: Recipe, columns: list[str], questions: Questions) -> list[str]:
    """Set the columns of energy fed in, and return the others."""
    exports = [name for name in columns if has(name, "export")]
    imports = [name for name in columns if name not in exports]
    if exports and not recipe.value and (recipe.all_exports or not imports):
        recipe.all_exports = True
        return exports
    is_one_site = (
        recipe.id or recipe.value or all(_is_generic(name, "meters") or has(name, "register") for name in imports)
    )
    if not (is_one_site or all(only(name, "export", "meters", *_QUALIFIERS) for name in exports)):
        return columns  # "Export Ltd" may be a customer
    if recipe.export is None and exports:
        recipe.export = exports = _without_derived(table, recipe, exports)
        if len(exports) > 1 and not all(has(name, "register") for name in exports):
            answers = ({"export": own} for own in [*exports, exports])
            questions.ask(table, "several columns could hold the energy fed in. Name one, or all to add up.", *answers)
    return imports


def _other_quantities(table: Table, kind: str, numbers: list[str], single: bool) -> tuple[set[str], list[str]]:
    """The columns of costs, temperatures and the like; and those that may be, or may be named like "Cost Cutters"."""
    others = _NOT_VALUES[kind]
    worded = [name for name in numbers if has(name, *others) and not _is_generic(name, kind)]
    sure = {name for name in worded if single or any(only(name, own, *others, kind, "value") for own in others)}
    signed = [name for name in numbers if FOREIGN.search(table.heading(name))]
    if kind == "meters":  # among names such as "100% Juice", a unit has brackets
        sure |= {name for name in signed if single or FOREIGN.search(in_brackets(table.heading(name)))}
    elif single and set(numbers) - sure - set(signed):  # else the sales are counted in money
        sure |= set(signed)
    return sure, worded + (signed if len(numbers) <= 3 else [])


def _many_values(table: Table, recipe: Recipe, numbers: list[str], questions: Questions) -> None:
    """For meters and sales: one column, registers to add up, or a column for each series."""
    kind = recipe.kind
    single = bool(recipe.id) or any(_is_generic(name, kind) and not has(name, "total") for name in numbers)
    foreign, suspects = _other_quantities(table, kind, numbers, single and not recipe.wide)
    columns = [name for name in numbers if name not in foreign]
    if kind == "meters":
        columns = _find_exports(table, recipe, columns, questions)
    if recipe.value:
        return
    if not columns and kind == "meters" and (gas := [name for name in numbers if has(name, "commodity")]):
        raise OtherCommodity(f"{table}: {gas[0]!r} is not electricity. If it is, name it as `value` in the format.")
    if not columns or (kind == "meters" and not recipe.all_exports and all(map(_is_generated, columns))):
        questions.ask(table, f"no column looks like {kind}. Is one of them?", *({"value": name} for name in numbers))
        columns = numbers[:1]
    if single:
        columns = [name for name in columns if table.holds[name] == "number"] or columns
    columns = _without_derived(table, recipe, columns)
    named = [name for name in columns if has(name, kind) or _is_generic(name, kind)]
    flows = [name for name in columns if kind == "meters" and has(name, "export", "generation")]
    bought = [name for name in named if has(name, "from_grid") and name not in flows]
    if len(bought) == 1 and (recipe.export or flows) and not has(bought[0], "register"):
        columns, named, flows = bought, bought, []  # a bill is for what the grid gave, whatever was used or made
    elif recipe.id and len(named) == 1 and 1 < len(columns) <= 3 * FEW:  # what never varies describes the customer
        is_fixed = _pilot(table, columns, recipe).nunique() <= 1
        columns = [name for name in columns if name in named or not (is_fixed[name] or kind == "sales")]
    registers = [name for name in columns if kind == "meters" and has(name, "register")]
    is_power = any((find_unit(kind, name) or "").endswith("W") for name in registers)  # "peak" may be a maximum
    with_unit = [name for name in columns if find_unit(kind, table.heading(name))]
    is_mixed = len(with_unit) == 1 and re.search(r"[(\[]", table.heading(with_unit[0])) is not None
    recipe.value = columns
    if recipe.wide is not None or (columns == named == registers and not (flows or is_power)):
        return
    if len(columns) == 1:
        recipe.wide = not (single or named or recipe.export or columns[0].startswith("column "))
    elif single or recipe.export or (len(columns) <= 4 and (is_mixed or max(len(named), len(registers)) > 1)):
        uses = [name for name in named + columns if name not in flows] or columns
        answers: list[dict] = [{"value": name} for name in dict.fromkeys(uses[:5])]
        if kind == "meters" and not recipe.export and (flows or len(columns) == 2):
            answers.append({"value": uses[0], "export": (flows or [name for name in columns if name != uses[0]])[0]})
        if 1 < len(named) < len(columns):
            answers.append({"value": named})
        answers += [{"wide": False}] if recipe.id or recipe.export else [{"wide": False}, {"wide": True}]
        cause = "several columns could hold the values. Name one, or take all: added up, or `wide` as series apart."
        questions.ask(table, cause, *answers)
        recipe.value = uses[:1]
    else:
        recipe.wide = True
        suspects += flows + [name for name in columns if name.endswith(" #2") or only(name, "total", kind)]
        suspects += [name for name in columns if only(name, "summary", kind)]
        doubts = [name for name in dict.fromkeys(suspects) if name in columns]
        if doubts and questions.given.ignore is None and not recipe.all_exports:
            cause = f"{', '.join(map(repr, doubts[:5]))} may not be a series like the other columns."
            questions.ask(table, cause, {"ignore": doubts}, {"ignore": []})


def _one_value(table: Table, recipe: Recipe, numbers: list[str], questions: Questions) -> list[str]:
    """For load, temperature and prices."""
    kind = recipe.kind
    if recipe.zone:
        exact = [name for name in numbers if name.lower() == recipe.zone.lower()]
        within = [name for name in numbers if re.search(rf"(?i)(?<![\w/]){re.escape(recipe.zone)}(?![\w/])", name)]
        if not within and any(re.match(r"[A-Z]{2,3}\d? Price", name) for name in numbers):
            table.refuse(f"there are no prices for {recipe.zone!r}. Set prices_zone to one in {numbers}.")
        numbers = exact or within or numbers
    if kind == "load":
        others = ("other", "prices", "temperature", "forecast", "generation")
        numbers = [name for name in numbers if not has(name, *others)] or numbers
    found = [name for name in numbers if has(name, kind)]
    if not any(only(re.sub(r"[(\[].*", "", name), kind) for name in found):  # "Pump load" may not be the load
        found += [name for name in numbers if name not in found and find_unit(kind, name)]
    found = found or [name for name in numbers if has(name, "value")] or numbers
    if len(found) == 2 and kind == "prices":  # contracts add their own VAT
        found = [name for name in found if not has(name, "with_vat")] or found
    if len(found) > 1 and kind == "prices" and recipe.layout != "general table":
        zones = [re.sub(r" (Price|\[).*", "", name) for name in found]
        questions.ask_for("prices_zone", table, f"there are prices for {', '.join(zones)}.", *zones)
    elif len(found) > 1:
        questions.ask(table, f"several columns could hold the {kind}.", *({"value": name} for name in found))
    return found[:1]


def find_values(table: Table, recipe: Recipe, numbers: list[str], questions: Questions) -> None:
    if recipe.across:
        return
    filled = [name for name in numbers if table.holds[name] == "number"]
    if not (numbers or recipe.value):
        texts = [name for name in free_columns(table, recipe) if has(name, recipe.kind) or _is_generic(name, "meters")]
        if not texts:
            table.refuse("there is no column of numbers beside the times. Check the separator and the header row.")
        recipe.value = texts[:1]  # reading it names the first cell that is not a number
    if recipe.kind in _NOT_VALUES:
        _many_values(table, recipe, numbers, questions)
    elif not recipe.value:
        recipe.value = _one_value(table, recipe, filled or numbers, questions)
    columns = recipe.columns
    if recipe.kind == "meters" and recipe.cumulative is None and len(columns) <= FEW:
        dials, varying = _dials(_pilot(table, columns, recipe))
        recipe.cumulative = True if dials and not varying else None
    if recipe.kind == "load":
        degrees = [name for name in filled if name not in columns and has(name, "temperature")]
        forecasts = [name for name in filled if name not in columns + degrees and has(name, "forecast")]
        forecasts = [name for name in forecasts if not has(name, "prices", "generation")]
        recipe.temperature = recipe.temperature or min(degrees, key=len, default=None)
        recipe.forecast = recipe.forecast or min(forecasts, key=len, default=None)
