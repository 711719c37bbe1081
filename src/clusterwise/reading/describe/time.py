"""The time: which columns hold it, and how it is spelt."""

import re
from typing import Any

import numpy as np
import pandas as pd

from clusterwise.reading.formats.stamps import DAY, HOUR, IN_FIGURES, MINUTE, ORDERS, in_order, read_stamps, time_of_day
from clusterwise.reading.formats.table import Table
from clusterwise.reading.questions import DOOR, Questions
from clusterwise.reading.recipe import Recipe
from clusterwise.reading.words import MONTH, WEEKDAY, cell_kind, has, only

_DATE_AS_NUMBER = r"1\d{9}(\d{3})?|(19|20)\d\d[01]\d[0-3]\d"  # seconds since 1970, or 20240131


def has_times(table: Table, column: str) -> bool:
    """Whether a column of dates also has times of day other than midnight."""
    cells = table.cells[column].iloc[:: len(table.cells) // 997 + 1]
    if cells.dtype.kind == "M":
        return bool((cells != cells.dt.normalize()).any())
    not_midnight = r"(?:\d?[1-9]|[12]0)[:.h]?\d\d|00[:.](?:[1-5]|0[1-9])"
    pattern = rf"\d,?[ T](?:\D{{2,4}} )?(?:{not_midnight})|\d [AP]M|^\d{{10}}|^\d{{5}}[.,]"
    return bool(cells.astype(str).str.contains(pattern).any())


def _date_parts(table: Table, recipe: Recipe, likely: list[str]) -> dict[Any, str]:
    def all_are(name: str, pattern: str) -> bool:
        return bool(table.cells[name].head(100).astype(str).str.strip().str.fullmatch(pattern).all())

    named = {part: name for name in likely[::-1] for part in ("year", "month", "week", "day") if only(name, part, "id")}
    weeks = [name for name in likely if has(name, "week") and all_are(name, r"\d{4}\D*\d\d?|\D*\d\d?\D+\d{4}")]
    dates = [name for name in likely if table.holds[name] == "date" and name not in weeks]
    dates += [name for name in likely if has(name, "time", "day") and all_are(name, _DATE_AS_NUMBER)]
    if not dates and recipe.kind == "sales":
        if weeks:
            return {"week": weeks[0]}
        if {"year", "week"} <= set(named):
            return {"year": named["year"], "week": named["week"]}
    if not dates and {"year", "month"} <= set(named):
        return {part: named[part] for part in ("year", "month", "day") if part in named}
    dates = dates or [name for name in likely if only(name, "time") or only(name, "month", "year")][:1]
    if not dates:
        table.refuse(f"no column of dates found. Name one as `time` in the format:\n{table.overview()}\n{DOOR}")
    if (
        len(dates) > 1 and recipe.kind != "sales"
    ):  # the date of an export or of a billing period is the same in many rows
        most = max(len(table.texts(name)) for name in dates)
        dates = [name for name in dates if len(table.texts(name)) > most / 2]
    # Of two stamps in a row, a start needs no shifting, and one in UTC is free of clock changes.
    dates = [name for name in dates if recipe.kind == "sales" or not has(name, "audit")] or dates
    dates.sort(key=lambda name: (has(name, "end"), not has(name, "utc"), not has(name, "start")))
    rivals = [name for name in dates if not has(name, "end")]
    if recipe.kind == "sales" and len(rivals) > 1:
        recipe.doubts.append(f"several columns could date the sales: {', '.join(rivals)}")
        dates.sort(key=lambda name: "" in set(table.texts(name)))
    return {"date": dates[0]}


def _hour_parts(table: Table, free: list[str]) -> dict[Any, str]:
    free = [name for name in free if table.holds[name] != "date"]
    named = [name for name in free if any(only(name, group, "time") for group in ("hour", "time", "start", "end"))]
    hours = [name for name in free if table.holds[name] == "time" or name in named]
    if not hours:
        return {}
    hour = min(hours, key=lambda name: (has(name, "end"), table.holds[name] != "time", -len(table.texts(name))))
    for name in free if table.holds[hour] == "number" else []:
        if only(name, "minute"):
            return {"hour": hour, "minute": name}
        if has(name, "quarter") and set(table.texts(name)) == set("1234"):
            return {"hour": hour, "quarter": name}
    return {"hour": hour}


def _time_columns(table: Table, recipe: Recipe) -> None:
    columns = list(table.holds)
    likely = columns if len(columns) < 100 else columns[:15] + columns[-3:]
    likely = [name for name in likely if has(name, "time", "calendar") or not has(name, "id", "product")]
    parts = _date_parts(table, recipe, likely)
    if recipe.kind == "sales":
        ends = [name for name in likely if table.holds[name] == "date" and only(name, "end", "time")]
        recipe.end = recipe.end or [name for name in ends if name not in parts.values()][:1] or None
    elif not recipe.across:
        if not ("date" in parts and has_times(table, parts["date"])):
            parts |= _hour_parts(table, [name for name in likely if name not in parts.values()])
        ends = [name for name in likely if has(name, "end") and name not in parts.values()]
        whole = [name for name in ends if table.holds[name] == "date" and has_times(table, name)]
        whole = [name for name in whole if table.cells[name].head(1000).nunique() > 3]
        whole = [name for name in whole if has(name, "utc") == has(parts.get("date", ""), "utc")]
        if recipe.end is None and not all(has(name, "end") for name in parts.values()):
            recipe.end = whole[:1] or [name for name in ends if table.holds[name] == "time"][:1] or None
    recipe.time = list(parts.values()) if set(parts) <= {"date", "hour"} else parts


def _headings_across(table: Table, recipe: Recipe) -> list[str]:
    """The headings that are dates (products by months, or a day to a column) or times of day, if the table is such."""
    names = pd.Series(table.cells.columns)
    dates = [name for name in names[:15] if table.holds[name] == "date" and not has(name, "id", "product")]
    if recipe.kind == "sales":
        found = names[(names.map(cell_kind) == "date") | names.str.fullmatch(r"(19|20)\d\d[0-5]\d|[01]\d\.\d{4}")]
        months, years = names[names.str.fullmatch(f"(?i){MONTH}")], [name for name in names[:15] if only(name, "year")]
        if len(months) == 12 and years:
            recipe.time, found = {"year": years[0]}, months
        return list(found) if len(found) > 1 and names[0] not in dates else []
    days = names[names.map(cell_kind) == "date"]
    if len(days) > 1 and not dates:
        hours = _hour_parts(table, list(names[:3]))
        recipe.time = {"hour": hours["hour"]} if hours else []
        return list(days)
    found = names[names.str.fullmatch(r"\D{0,12}\d{1,4}([:.h]\d\d.*|\s*[-–]\s*\d.*|\D*)")]
    others = names[:15][~names.isin(found)]
    has_hours = any(table.holds[name] == "time" or only(name, "hour", "time") for name in others)
    if not 23 <= len(names) <= 310 or has_hours or any(has_times(table, name) for name in dates):
        return []
    if len(found) < 23 or not dates and not any(only(name, "day") or only(name, "time") for name in names[:15]):
        return []
    return list(found) if (time_of_day(found)["minutes"].diff() > 0).mean() > 0.85 else []


def _date_orders(text: pd.Series, kind: str) -> dict[str, pd.Series]:
    """The orders in which dates in figures exist and follow each other evenly, with the dates that each gives."""
    example = text.iloc[0]
    orders = list(ORDERS)[: 2 if re.search(r"\d{4}", example) else 3]
    if "." in example:  # no country writes month.day.year
        orders.remove("month_first")
    days = {order: pd.to_datetime(in_order(text, order), format="%Y-%m-%d", errors="coerce") for order in orders}
    most = max(found.count() for found in days.values())
    unevenness = {}
    for order in [order for order in orders if days[order].count() == most]:
        gaps = days[order].dropna().drop_duplicates().sort_values().diff().dt.days.dropna()
        unevenness[order] = 1.0 if gaps.empty else gaps.mean() / (gaps.min() if kind == "sales" else 1)
        if order == "year_first" and "-" not in example:
            unevenness[order] *= 3  # it is rare with other marks
    return {order: days[order] for order, value in unevenness.items() if value < 2 * min(unevenness.values())}


def _in_figures(table: Table, recipe: Recipe, questions: Questions) -> pd.Series:
    """The different dates that do not start with their year."""
    column = recipe.parts.get("date")
    if column and table.cells[column].dtype.kind != "M":
        text = table.texts(column)
    else:
        text = pd.Series(recipe.value if set(recipe.parts) <= {"hour"} else [], dtype=str)
    is_iso = text.str.match(r"\d{4}")
    figures = text[~is_iso].str.replace(WEEKDAY, "", regex=True).str.replace(r"(\d{2}\.?),?[ T].*", r"\1", regex=True)
    figures = figures[figures.str.match(IN_FIGURES)].drop_duplicates()
    could_be_swapped = text[is_iso].str.match(r"\d{4}-\d\d-(0\d|1[0-2])")
    if len(figures) and is_iso.any() and could_be_swapped.all() and recipe.swapped is None:
        cause = f"{text[is_iso].iloc[0]!r} is among dates such as {figures.iloc[0]!r}. Did Excel swap day and month?"
        questions.ask(table, cause, {"swapped": True}, {"swapped": False})
        recipe.swapped = True
    return figures


def find_time(table: Table, recipe: Recipe) -> None:
    if recipe.across or (recipe.across is None and not recipe.value):
        headings = recipe.value or _headings_across(table, recipe)
        if headings:
            recipe.across, recipe.value = True, headings
        elif recipe.across:
            table.refuse("no headings are dates or times of day. List them under `value` in the format.")
    is_dated_above = recipe.across and (recipe.kind == "sales" or cell_kind(recipe.columns[0]) == "date")
    if not recipe.time and not is_dated_above:
        _time_columns(table, recipe)
    parts = set(recipe.parts)
    is_in_headings = recipe.across and parts in (set(), {"year"}, {"hour"})
    if not (is_in_headings or {"date", "week"} & parts or {"year", "month"} <= parts):
        table.refuse("`time` in the format needs a date, a week, or a year and a month.")


def _period(described: list[tuple[Table, Recipe]]) -> Any:
    """Whether a row of sales is a month's, a week's, or a day's or less."""
    table = described[0][0]
    days = pd.DatetimeIndex(np.unique(np.concatenate([read_stamps(*own).times.unique() for own in described])))
    gaps = np.diff(days) / (DAY * MINUTE) if len(days) > 1 else np.array([31])
    if np.median(gaps) == 7 and (gaps % 7 == 0).mean() > 0.7:
        return "week"
    if np.median(gaps) > 80 or (gaps == 14).all():
        table.refuse(f"the rows are {np.median(gaps):.0f} days apart. Give sales by the day, the week or the month.")
    return "month" if days.to_period("M").value_counts().median() == 1 and np.median(gaps) > 20 else "day"


def describe_dates(described: list[tuple[Table, Recipe]], questions: Questions) -> None:
    """The order of day and month, and the period. A short file cannot show them, so files are judged together."""
    written = [(table, recipe, _in_figures(table, recipe, questions)) for table, recipe in described]
    written = [(table, recipe, text) for table, recipe, text in written if len(text) and not recipe.dates]
    kind = questions.given.kind
    shared = _date_orders(pd.concat([text for *_, text in written]).drop_duplicates(), kind) if written else {}
    for table, recipe, text in written:
        orders = shared if all(days.notna().all() for days in shared.values()) else _date_orders(text, kind)
        recipe.dates = next(iter(orders))
        if any(not days.equals(orders[recipe.dates]) for days in orders.values()):
            or_year = ", or the year" if "year_first" in orders else ""
            cause = f"{text.iloc[0]!r} could have the day or the month first{or_year}."
            questions.ask(table, cause, *({"dates": order} for order in orders))
    period = questions.given.period or (_period(described) if described and kind == "sales" else None)
    for table, recipe in described:
        recipe.period = period
        if kind != "sales" and not recipe.periods:
            _numbered_periods(table, recipe)


def _numbered_periods(table: Table, recipe: Recipe) -> None:
    parts = recipe.parts
    if parts and recipe.across or "hour" in parts:
        number = time_of_day(table.texts(parts["hour"]) if "hour" in parts else pd.Series(recipe.value))["number"]
        count = number.max() + (number.min() == 0)
        fitting = [minutes for minutes in (60, 30, 15, 5) if DAY <= count * minutes <= DAY + HOUR]
        if fitting and number.notna().all() and (number.min() > 0 or fitting[0] < HOUR):
            recipe.periods = fitting[0]
