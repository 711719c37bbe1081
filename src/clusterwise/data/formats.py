"""How a file is laid out: what the user says, what a known export implies, and which column is which."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from clusterwise.data import names
from clusterwise.data.cells import Table
from clusterwise.errors import suggest
from clusterwise.files import DATA, read_yaml, validated
from clusterwise.parameters import TYPES, TimeZone, UserFormat


class Format(UserFormat):
    """A user's format, with the fields that only `data/layouts.yml` and the catalogue set."""

    kind: str = ""
    layout: str = "general table"
    match: str = ""  # searched for in the title and the header
    timezone: TimeZone | None = None  # the user's setting
    site: TimeZone | None = None  # the sites' clock where neither the user nor the file gives it
    layout_clock: TimeZone | None = None  # the stamps' clock, likewise
    unit: str | None = None
    default_unit: str | None = None
    unit_column: str | None = None
    zone: str | None = None
    zeros: str | None = None
    absent: str | None = None
    export_rows: tuple[str, str] | None = None  # a column, and what it says of energy fed in


@cache
def known_layouts() -> list[Format]:
    return [Format(**entry) for entry in read_yaml(DATA / "layouts.yml")]


def user_format(kind: str, known: dict[str, Any], form: Any = None, **settings: str | None) -> Format:
    """Put `<kind>_format` and the settings beside it over what the catalogue knows."""
    given = validated(TYPES["load_format"], form or {}, f"{kind}_format").model_dump(exclude_none=True)
    given |= {key: value for key, value in settings.items() if value}
    return validated(Format, known | given | {"kind": kind}, kind)


def with_layout(table: Table, form: Format) -> Format:
    """Fill in what a recognised export implies. The user's own settings win."""
    heading = " ".join([table.title, *table.cells.columns[:50]])
    for layout in known_layouts():
        if re.search(layout.match, heading, re.IGNORECASE):
            if form.kind and form.kind != layout.kind:
                table.refuse(f"this is {layout.layout} data, which is `{layout.kind}`, not `{form.kind}`.")
            given = form.model_dump(exclude_defaults=True, exclude={"site"} if layout.site else None)
            return layout.model_copy(update=given)
    return form


@dataclass
class Columns:
    time: dict[str, str]  # role (date, year, month, day, hour, minute) to column
    values: list[str] = field(default_factory=list)
    id: str | None = None

    def __str__(self) -> str:
        shown = ", ".join([*self.time.values(), *filter(None, [self.id]), *self.values[:3]])
        return shown + f" and {len(self.values) - 3} more" * (len(self.values) > 3)


def named(table: Table, name: str) -> str:
    """The column that a format names: in any letter case, or by how its name starts."""
    for fits in (str.__eq__, str.startswith):
        for column in table.cells.columns:
            if fits(column.lower(), name.lower()):
                return column
    return table.refuse(f"there is no column {name!r}. {suggest(name, table.cells.columns)}")


def find(pattern: str, among: Any) -> list[str]:
    return [column for column in among if names.matches(pattern, column)]


def time_columns(table: Table, form: Format) -> dict[str, str]:
    if form.time:
        given = [named(table, name) for name in form.time]
        roles = ["date", "hour"] if len(given) < 3 else ["year", "month", "day", "hour", "minute"]
        return dict(zip(roles, given, strict=False))
    columns = list(table.cells.columns)
    likely = columns[:12] + columns[12:][-3:]
    dates = [column for column in likely if table.holds(column) == "date"]
    # Of two stamps in a row, one in UTC is free of clock changes, and a start needs no shifting.
    dates.sort(key=lambda column: (names.matches(names.END, column), "utc" not in column.lower()))
    parts = {
        "year": names.YEAR,
        "month": names.MONTH,
        "day": names.DAY,
        "hour": names.HOUR,
        "minute": names.MINUTE,
    }
    found = {role: hits[0] for role, pattern in parts.items() if (hits := find(pattern, likely))}
    if not dates and {"year", "month"} <= set(found):
        return found
    dates = dates or find(names.TIME, likely)
    if not dates:
        table.refuse(f"no column of dates found. Name it: set {form.kind}_format to {{time: NAME}}.")

    def sample(column: str) -> Any:
        return table.cells[column].iloc[:: len(table.cells) // 97 + 1].astype(str)

    if form.kind == "sales":
        return {"date": dates[0]}
    for column in dates:
        if sample(column).str.contains(r"\d[ T](?:\d?[1-9]|[12]0)[:.]?\d\d|\d [AP]M").any():
            return {"date": column}
    clocks = [found["hour"]] if "hour" in found else find(names.TIME, likely)
    clocks += [column for column in likely if sample(column).str.match(r"\s*\d\d?:\d\d").all()]
    clocks = [column for column in clocks if column not in dates and not names.matches(names.MONTH, column)]
    extra = {"minute": found["minute"]} if "minute" in found else {}
    return {"date": dates[0]} | ({"hour": clocks[0]} | extra if clocks else {})


def _one_value(table: Table, form: Format, free: list[str], numeric: list[str]) -> str:
    if form.value:
        return named(table, form.value)
    if form.zone and form.zone.lower() in map(str.lower, free):
        return named(table, form.zone)
    hits = find(names.VALUES[form.kind], free)
    if form.kind == "load":
        hits = [column for column in hits if not names.matches(names.VALUES["forecast"], column)]
    if len(hits) > 1:
        hits = [column for column in hits if column in numeric] or hits
    hits = hits or find(names.VALUE, free) or numeric or free
    if len(hits) == 1:
        return hits[0]
    remedy = "prices_zone to one" if form.kind == "prices" else f"{form.kind}_format to {{value: NAME}}"
    return table.refuse(
        f"cannot tell which column holds the {form.kind}. Set {remedy}. {suggest(form.zone or '', hits)}"
    )


def find_columns(table: Table, form: Format) -> Columns:
    time = time_columns(table, form)
    free = [column for column in table.cells.columns if column not in time.values()]
    holds = {column: table.holds(column) for column in free}
    free = [column for column in free if holds[column] != "date"]
    numeric = [column for column in free if holds[column] == "number"]
    if not free:
        table.refuse("there is no column of values beside the times. Check the file's separator.")
    if form.kind not in ("meters", "sales"):
        return Columns(time, [_one_value(table, form, free, numeric)])
    head, text = table.cells.head(10**6), [column for column in free if holds[column] == "text"]
    repeats = head[list(time.values())].duplicated().mean() > 0.3
    # A column of numbers called "household" holds ids if the stamps repeat or it seldom changes, and else readings.
    ids = [c for c in find(names.ID, free) if c in text or repeats or (head[c] != head[c].shift()).mean() < 0.05]
    if form.id:
        ids = [named(table, form.id)]
    elif not ids and len(text) == 1 and (repeats or text[0].startswith("column ")):
        ids = text
    if len(ids) > 1 and form.kind == "sales":
        ids = find("(product|item|article|part).*|sku|artikel", ids) or ids
    ids = ids[:1] if len(free) > 1 else []
    if ids or form.value:
        others = [[column for column in group if column not in ids] for group in (free, numeric)]
        return Columns(time, [_one_value(table, form, *others)], *ids)
    other_kinds = "|".join([names.TOTAL, "weekday|year|month|day|hour|(temp|temperature|price)( .*)?"])
    # "7.6 kWh" is a damaged reading to report, not a remark to leave out.
    numeric += [column for column in text if head[column].astype(str).str.match(r"\s*-?\d+([.,]\d+)? ?\D*$").any()]
    values = [column for column in numeric if not names.matches(other_kinds, column)]
    if not values:
        return Columns(time, [_one_value(table, form, free, numeric)])
    table.notes += [f"Left out the column {column!r}." for column in sorted(set(free) - set(values))]
    return Columns(time, values)
