"""Step 1, the rows: which to keep, which are exports or registers, and what tells the series apart."""

import re

import pandas as pd

from clusterwise.errors import InputError
from clusterwise.reading.describe_time import has_times
from clusterwise.reading.questions import Questions
from clusterwise.reading.read import combine
from clusterwise.reading.recipe import Recipe
from clusterwise.reading.table import Table
from clusterwise.reading.units import FOREIGN, find_unit
from clusterwise.reading.words import has, only

FEW = 12  # a column that tells kinds of rows apart has no more texts, and one meter has no more columns
PILOT_ROWS = 300_000
_CLOCK_CHANGES = 0.02  # a smaller share of repeated stamps needs no column to explain it


class OtherCommodity(InputError):
    """The table holds gas, water or reactive energy. Among other tables, it is left out."""


def free_columns(table: Table, recipe: Recipe) -> list[str]:
    """The columns that have no role yet."""
    taken = {*recipe.parts.values(), recipe.step, recipe.temperature, recipe.forecast, *recipe.drivers}
    for role in (
        recipe.end,
        recipe.id,
        recipe.value,
        recipe.export,
        recipe.ignore,
        recipe.sum_over,
        recipe.export_rows,
    ):
        taken.update(role or [])
    return [name for name in table.holds if name not in taken]


def _is_code(table: Table, column: str) -> bool:
    """Whether a column could hold ids: text, or whole numbers that come round again."""
    if table.holds[column] != "number":
        is_time = table.holds[column] != "date" or has(column, "time", "start", "end", "audit", "calendar")
        return table.holds[column] == "text" or has(column, "id", "product") or not is_time
    texts = table.texts(column)
    return 2 * len(texts) <= len(table.cells) and not texts.str.fullmatch(r"-?\d*[.,]\d*[1-9]0*").any()


def _repeats(table: Table, recipe: Recipe, *columns: str) -> float:
    """The share of rows that repeat an earlier one in its stamp, its keys so far and these columns."""
    names = [*recipe.parts.values(), *(recipe.id or []), *(recipe.sum_over or []), *columns]
    codes = [table.distinct(name)[0][:PILOT_ROWS] for name in names]
    if recipe.export_rows:
        codes.append(table.rows_with(recipe.export_rows)[:PILOT_ROWS])
    return float(pd.Index(combine(codes, min(len(table.cells), PILOT_ROWS))).duplicated().mean())


def _rows_of_zone(table: Table, zone: str) -> dict[str, list[str]]:
    areas = [name for name, holds in table.holds.items() if holds == "text" and has(name, "area")]
    for name in areas:
        if own := [text for text in table.texts(name).unique() if text.lower().rpartition("|")[2] == zone.lower()]:
            return {name: own}
    if areas:
        table.refuse(f"no rows for {zone!r}. Set prices_zone to one of {', '.join(table.texts(areas[-1])[:99])}.")
    return {}


def _rows_of_sales(table: Table, name: str, recipe: Recipe, questions: Questions) -> None:
    """Totals over the stores, and rows such as a budget or a cancelled order, are not sales."""
    if name in (recipe.keep or {}):
        return
    texts = list(table.texts(name).unique())
    rest = [text for text in texts if not only(text, "total", "place")] if has(name, "place") else texts
    unsold = [text for text in texts[:FEW] if only(text, "unsold")]
    if 0 < len(unsold) < len(texts) <= FEW:
        rest = [text for text in texts if text not in unsold]
        cause = f"some rows say {unsold[0]!r} in the column {name!r}. Which rows are sales?"
        questions.ask(table, cause, *({"keep": (recipe.keep or {}) | {name: own}} for own in (rest, texts)))
    if 0 < len(rest) < len(texts):
        recipe.keep = (recipe.keep or {}) | {name: rest}


def _is_foreign(text: str) -> bool:
    is_commodity = has(text, "commodity") and not re.search("(?i)ele[ck]tri|strom", text)
    return is_commodity or bool(FOREIGN.search(text)) or any(only(text, group) for group in ("other", "temperature"))


def _rows_of_meters(table: Table, name: str, recipe: Recipe) -> None:
    """Cells may say that a row is another commodity, an export or a register."""
    keep = recipe.keep or {}
    texts = [text for text in keep.get(name) or table.texts(name).unique()[:100] if text]
    if len(texts) > FEW or has(name, "remark", "other"):
        return
    foreign = [] if name in keep else [text for text in texts if _is_foreign(text)]
    exports = [
        text for text in texts if text not in foreign and has(text, "export") and not re.search("(?i)import", text)
    ]
    imports = [text for text in texts if text not in foreign + exports]
    all_known = all(has(text, "meters", "register") or find_unit("meters", text) for text in imports)
    if not has(name, "type") and not (all_known and (imports or not has(name, "id"))):
        return  # these are names, such as "Gas Works"
    if foreign and not (imports or exports):
        raise OtherCommodity(
            f"{table}, column {name!r}: all rows say {foreign[0]!r}. If that is electricity, `keep` it."
        )
    if foreign:
        recipe.keep = keep | {name: imports + exports}
    if exports and recipe.export_rows is None:
        recipe.export_rows = {name: exports}
    if recipe.sum_over is None and len(imports) > 1 and all(has(text, "register") for text in imports):
        recipe.sum_over = [name]


def find_rows(table: Table, recipe: Recipe, questions: Questions) -> None:
    if recipe.zone:
        recipe.keep = (recipe.keep or {}) | _rows_of_zone(table, recipe.zone)
    titles = [table.path.stem, *map(" ".join, table.title)]
    for text in titles if recipe.kind == "meters" and not questions.given.value else []:
        if only(text, "commodity", "meters", "type") and _is_foreign(text):
            raise OtherCommodity(f"{table}: it is called {text.strip()!r}. If it is electricity, name its `value`.")
        recipe.all_exports |= has(text, "type") and only(text, "export", "type")
    for name in [*free_columns(table, recipe), *(recipe.sum_over or []), *(recipe.export_rows or {})]:
        if table.holds[name] == "text" and recipe.kind == "meters":
            _rows_of_meters(table, name, recipe)
        elif table.holds[name] == "text" and recipe.kind == "sales" and not has(name, "product", "remark"):
            _rows_of_sales(table, name, recipe, questions)


def _meter_id(table: Table, recipe: Recipe) -> list[str]:
    free = free_columns(table, recipe)
    ids = [name for name in free[:FEW] + free[FEW:][-3:] if only(name, "id", "place") and _is_code(table, name)]
    ids = [name for name in ids if table.holds[name] == "text" or not re.search(r"\d", name)]  # "Meter 3" is a meter
    if ids and _repeats(table, recipe) < _CLOCK_CHANGES:  # then numbers under "household" are readings if they vary
        has_use = any(has(name, "meters", "value") or find_unit("meters", name) for name in free) or recipe.value
        numbers = [name for name in ids if table.holds[name] == "number"]
        codes = [name for name in numbers if has_use or table.texts(name).str.fullmatch(r"\d{5,}").all()]
        ids = [name for name in ids if name not in numbers or (name in codes and len(table.texts(name)) <= 3)]
    if len(ids) > 1:  # the widest that tells the rows apart: a site keeps its number when its meter is changed
        ids.sort(key=lambda name: (round(_repeats(table, recipe, name), 2), len(table.texts(name))))
    return ids[:1]


def _explain_repeats(table: Table, recipe: Recipe, questions: Questions) -> None:
    """Where stamps repeat, some column tells the rows apart, and needs a role."""
    free = free_columns(table, recipe)
    repeats = _repeats(table, recipe) if (0 if recipe.value else 1) < len(free) < 3 * FEW else 0
    if repeats < _CLOCK_CHANGES:
        return
    free = [name for name in free if table.holds[name] == "text" or not has(name, recipe.kind, "value")]
    causes = [name for name in free if _is_code(table, name) and _repeats(table, recipe, name) < repeats / 10]
    if not causes:
        return
    name = min(causes, key=lambda name: (table.holds[name] != "text", len(table.texts(name))))
    texts, ids = list(table.texts(name)), [*(recipe.id or []), name]
    answers: list[dict] = [{"keep": (recipe.keep or {}) | {name: text}} for text in texts[:3]]
    if recipe.kind == "sales":
        answers = [{"id": ids}, {"repeats": "add"}, *answers]
    elif list(recipe.parts) == ["date"] and not recipe.across and not has_times(table, recipe.parts["date"]):
        answers.insert(0, {"time": [recipe.parts["date"], name]})
    if recipe.kind == "meters":
        if len(texts) > 4 and ids == causes and table.holds[name] == "text" and not has(name, "type"):
            recipe.id = ids
            return
        answers += [{"id": ids}, {"sum_over": name}, *({"export_rows": {name: text}} for text in texts[:3])]
    questions.ask(table, f"rows for the same time differ in the column {name!r}: {', '.join(texts[:5])}.", *answers)
    recipe.keep = (recipe.keep or {}) | {name: texts[:1]}


def _product_id(table: Table, recipe: Recipe, questions: Questions) -> list[str]:
    free = [name for name in free_columns(table, recipe) if not only(name, "calendar", "time")]
    if not recipe.across:
        repeats = _repeats(table, recipe) > _CLOCK_CHANGES
        free = [name for name in free if table.holds[name] == "text" or not has(name, "sales", "value", "other")]
        free = [name for name in free if table.holds[name] == "text" or repeats or only(name, "product", "id")]
        free = [name for name in free if _is_code(table, name) and (repeats or len(table.texts(name)) == 1)]
    if products := [name for name in free if only(name, "product", "id", "remark")]:
        return [max(products, key=lambda name: len(table.texts(name)))]  # a code is finer than a name
    others = [name for name in free if len(table.texts(name)) > 1 or recipe.across]
    goods = [name for name in others if not has(name, "place")]
    if not others or (len(goods) == 1 and has(goods[0], "remark")):
        return goods
    codes = [table.distinct(name)[0] for name in others]
    are_alike = all(own.max() == combine(codes, 1).max() for own in codes)  # such as a code and its name
    is_label = recipe.across or table.holds[others[0]] == "text" or has(others[0], "id")
    if others != recipe.groups and not (are_alike and is_label and not has(" ".join(others), "place")):
        answers = [{"id": name} for name in others] + ([] if are_alike else [{"id": others}])
        cause = "no column is named as the product's. What is to be forecast?"
        questions.ask(table, cause, *answers, {"id": [], "repeats": "add"})
        return others
    return others[:1]


def _with_places(table: Table, recipe: Recipe, questions: Questions) -> list[str]:
    """A group that cuts across the products, such as a store, is a part of the key."""
    ids, places = list(recipe.id or []), []
    if recipe.period != "day" and questions.given.id is None and not recipe.repeats and _repeats(table, recipe):
        places = [name for name in free_columns(table, recipe) if only(name, "place", "id")]
    for name in recipe.groups + places:
        codes = [table.distinct(column)[0] for column in ids]
        if combine([*codes, table.distinct(name)[0]], 1).max() > combine(codes, 1).max():
            ids.insert(len(ids) - 1, name)
    return ids


def find_keys(table: Table, recipe: Recipe, questions: Questions) -> None:
    if recipe.kind == "sales":
        recipe.id = _product_id(table, recipe, questions) if recipe.id is None else recipe.id
        recipe.id = _with_places(table, recipe, questions)
    elif recipe.kind == "meters" and recipe.id is None:
        recipe.id = _meter_id(table, recipe)
    if recipe.period != "day" and not recipe.repeats:  # a day's transactions need no explaining
        _explain_repeats(table, recipe, questions)
    for name in [name for name in recipe.id or [] if len(table.texts(name)) > 1]:
        totals = [text for text in table.texts(name) if only(text, "total", recipe.kind)]
        recipe.ignore = [*(recipe.ignore or []), *totals]
