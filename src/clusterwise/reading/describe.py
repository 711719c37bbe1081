"""Step 1: look at a table and complete its recipe. All recognition is here; what is not certain becomes a question."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from clusterwise.errors import suggest
from clusterwise.files import DATA, read_yaml
from clusterwise.reading.describe_clock import describe_clock
from clusterwise.reading.describe_columns import find_values, number_columns
from clusterwise.reading.describe_rows import find_keys, find_rows, free_columns
from clusterwise.reading.describe_time import describe_spelling, find_time, has_times
from clusterwise.reading.describe_values import ask_about_decimal, find_units, proven_decimal
from clusterwise.reading.questions import Questions
from clusterwise.reading.recipe import Recipe
from clusterwise.reading.table import Table
from clusterwise.reading.units import find_unit
from clusterwise.reading.words import cell_kind, has, only

_COLUMN_KEYS = ("time", "end", "id", "value", "export", "sum_over", "temperature", "forecast", "drivers", "groups")

_EXAMPLE_ZONES = ("Europe/Berlin", "Europe/Helsinki", "Europe/London", "America/New_York")


@cache
def _bundled(name: str) -> Any:
    return read_yaml(DATA / name)


def find_layout(table: Table) -> dict[str, Any]:
    """The stored recipe of a known export, or none."""
    heading = ";".join([*(cell for row in table.title for cell in row), *table.cells.columns[:60]])
    for layout in _bundled("layouts.yml"):
        if found := re.search(layout["match"], heading, re.IGNORECASE):
            keys = {key: value for key, value in layout.items() if key != "match"}
            return {key: found.expand(value) if isinstance(value, str) else value for key, value in keys.items()}
    return {}


def kind_of(table: Table) -> str | None:
    """What a table holds, from its layout or its headings."""
    names = list(table.cells.columns[:60])
    if layout := find_layout(table):
        return layout["kind"]
    units = {find_unit("meters", table.heading(name)) for name in names}
    said = {kind for kind in ("load", "meters", "prices", "temperature") if any(has(name, kind) for name in names)}
    dates = [name for name in names[:15] if table.holds[name] == "date"]
    is_timed = "time" in table.holds.values() or any(has_times(table, name) for name in dates)
    is_timed = is_timed or any(cell_kind(name) == "time" or only(name, "hour") for name in names)
    if units & {"kWh", "Wh", "kW", "W"}:
        return "meters"
    if any(find_unit("prices", table.heading(name)) for name in names) and "load" not in said:
        return "prices"
    has_products = any(only(name, "product", "id") for name in names) and any(only(name, "sales") for name in names)
    if has_products or not (is_timed or said & {"temperature", "load"}):
        return "sales"
    if said & {"load", "meters"} or units & {"MW", "MWh", "GW"}:
        has_ids = any(only(name, "id") for name in names)
        is_named = any(re.search("(?i)load|demand|last", name) for name in names)
        return "load" if units & {"MW", "GW"} or ((is_named or "MWh" in units) and not has_ids) else "meters"
    return next((kind for kind in ("prices", "temperature") if kind in said), "meters" if len(names) > 2 else None)


def _matching(name: str, options: Iterable[str]) -> list[str]:
    """The options that a name in a format means: itself, in any letter case, or by how they start or end."""
    options = list(options)
    if name in options:
        return [name]
    for fits in (str.__eq__, str.startswith, str.endswith):
        if found := [option for option in options if fits(option.lower(), name.lower())]:
            return found
    return []


def _in_full(table: Table, keys: dict[str, Any], strict: bool) -> dict[str, Any]:
    """Spell the columns and cells that a recipe names as the table does. Unless `strict`, absent ones are dropped."""
    known = set(table.cells.columns)

    def column(name: str) -> str:
        found = [name] if name in known else _matching(name, table.cells.columns)
        if not found and strict:
            table.refuse(f"there is no column {name!r}. {suggest(name, table.cells.columns)}")
        return found[0] if found else ""

    def cells(name: str, texts: list[str]) -> list[str]:
        found = [cell for text in texts for cell in _matching(text, table.texts(name).unique())] if name else []
        if texts and not found and strict:
            table.refuse(f"no row says {texts[0]!r}. {suggest(texts[0], table.texts(name))}", column=name)
        return found

    result = {}
    for key, value in keys.items():
        if key in ("keep", "export_rows"):
            found: Any = {column(name): cells(column(name), texts) for name, texts in value.items()}
            found = {name: texts for name, texts in found.items() if texts}
        elif key not in (*_COLUMN_KEYS, "step") or isinstance(value, int):
            found = value
        elif isinstance(value, dict):
            found = {part: column(name) for part, name in value.items()}
        else:
            found = column(value) if isinstance(value, str) else [name for name in map(column, value) if name]
        if found or found == value:
            result[key] = found
    return result


def _start(table: Table, given: Recipe) -> Recipe:
    """The user's keys over those of a recognised export."""
    layout = find_layout(table)
    if layout.get("kind", given.kind) != given.kind:
        if not given.value:
            table.refuse(f"this is {layout['layout']} data, which is `{layout['kind']}`, not `{given.kind}`.")
        layout = {}
    stored = Recipe.model_validate({"kind": given.kind} | layout).model_dump(exclude_defaults=True)
    own = given.model_dump(exclude_defaults=True, exclude={"site"} if "site" in stored else None)
    recipe = Recipe(**table.found | _in_full(table, stored, False) | _in_full(table, own, not given.all_exports))
    if recipe.kind != "meters" and (recipe.export or recipe.export_rows):
        table.refuse(f"only meters have exports. Remove `export` and `export_rows` from {recipe.kind}_format.")
    if len(set(recipe.columns)) < len(recipe.columns):
        table.refuse(f"`value` and `export` name a column twice: {', '.join(recipe.columns)}. Correct the format.")
    return recipe


def _place(table: Table, recipe: Recipe, questions: Questions) -> None:
    """The local clock: the user's, that of a market's bidding zone, or the layout's."""
    zones = _bundled("zones.yml")
    if recipe.kind != "meters" and recipe.layout != "general table" and not recipe.country:
        areas = [table.texts(name).iloc[0] for name in table.cells.columns if only(name, "area")]
        text = " ; ".join([*(recipe.value or []), *areas, *(name for name in table.cells.columns if "|" in name)])
        codes = re.findall(r"(?:^|; |\||\()([A-Z]{2})(?![A-Za-z])", text.replace("UK", "GB"))
        recipe.country = next((code for code in codes if code in zones), None)
    recipe.timezone = recipe.timezone or zones.get(recipe.country) or recipe.site
    if recipe.timezone is None:
        parameter = "load_timezone" if recipe.kind == "temperature" else f"{recipe.kind}_timezone"
        cause = "the local time zone is not in the file. Give yours; these are examples."
        questions.ask_for(parameter, table, cause, *_EXAMPLE_ZONES)
        recipe.timezone = "UTC"


def describe(table: Table, questions: Questions) -> Recipe:
    recipe = _start(table, questions.given)
    find_time(table, recipe, questions)
    find_rows(table, recipe, questions)
    table = table.keeping(recipe.keep)
    describe_spelling(table, recipe, questions)
    find_keys(table, recipe, questions)
    numbers, stated = number_columns(table, recipe), recipe.decimal
    recipe.decimal = stated or proven_decimal(table, recipe.columns + numbers)
    find_values(table, recipe, numbers, questions)
    if recipe.decimal and not stated:  # the values' own cells have the last word
        recipe.decimal = proven_decimal(table, recipe.columns[:3]) or recipe.decimal
    elif not recipe.decimal:
        recipe.decimal = proven_decimal(table, recipe.drivers)
    if not recipe.decimal:
        ask_about_decimal(table, recipe, questions)
    if recipe.kind != "sales":
        _place(table, recipe, questions)
        describe_clock(table, recipe, questions)
        recipe.units = find_units(table, recipe, questions)
    if recipe.kind == "prices" and recipe.includes_vat is None:
        said = " ".join([*recipe.columns, table.title_text])
        recipe.includes_vat = has(said, "with_vat") and not has(said, "without_vat")
    recipe.ignore = list(dict.fromkeys([*(recipe.ignore or []), *free_columns(table, recipe)]))
    return recipe
