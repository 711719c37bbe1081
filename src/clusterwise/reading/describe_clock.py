"""Step 1, the clock: which one the stamps are on, and whether they start or end their intervals."""

import re

import numpy as np
import pandas as pd

from clusterwise.reading.questions import Questions
from clusterwise.reading.recipe import Recipe, time_zones
from clusterwise.reading.stamps import DAY, HOUR, MINUTE, read_stamps
from clusterwise.reading.table import Table
from clusterwise.reading.words import has

_CLOCKS = {  # summer names come first: cells that say GMT and BST are on London's clock
    "CES?T|MES?Z": "CET",
    "EES?T": "EET",
    "WES?T|BST": "WET",
    "EDT|EPT": "America/New_York",
    "CDT|CPT": "America/Chicago",
    "MDT|MPT": "America/Denver",
    "PDT|PPT": "America/Los_Angeles",
    "AEDT": "Australia/Sydney",
    r"UTC|GMT|\dZ": "UTC",
}
# These may mean winter time all year, or be a loose word for the local clock.
_STANDARD_TIMES = {"EST": "+5", "CST": "+6", "MST": "+7", "PST": "+8", "AEST": "-10"}


def _stated_clock(text: str) -> str | None:
    text = re.sub("(?<=UTC)(?=[DST])|(?=UTC(?![HO]))", " ", text.upper().replace("_", " "))  # as in StartUTCTime
    if offsets := set(re.findall(r"(?:UTC|GMT) *([-+](?:1[0-2]|0?\d))(?::?00)?(?![\d:])", text)):
        # These zones' names have the sign reversed. Several offsets are a local clock's.
        return f"Etc/GMT{-int(offsets.pop()):+}" if len(offsets) == 1 else None
    return next((zone for names, zone in _CLOCKS.items() if re.search(rf"(?<![A-Z])({names})(?![A-Z+-])", text)), None)


def _written(table: Table, columns: list[str]) -> list[pd.Series]:
    return [table.texts(name) for name in columns if table.cells[name].dtype.kind != "M"]


def _skips_an_hour(times: pd.DatetimeIndex, zone: str | None) -> bool:
    """Whether stamps lack just the hour that a zone's clock skips in spring."""
    hours = pd.date_range(times.min().ceil("h"), times.max(), freq="h")
    skipped = hours[hours.tz_localize(zone, True, "NaT").isna()] + 30 * MINUTE
    return len(skipped) > 0 and not skipped.floor("h").isin(times).any() and not skipped.isin(times).any()


def _agree(times: pd.DatetimeIndex, *clocks: str | None) -> bool:
    """Whether two clocks show the same time throughout."""
    sample = times[:: len(times) // 50 + 1].tz_localize("UTC")
    one, other = (sample.tz_convert(clock).tz_localize(None) for clock in clocks)
    return one.equals(other)


def _clock(table: Table, recipe: Recipe, questions: Questions) -> str | None:
    """The clock that the time columns, their cells, a column of zones or the title name."""
    columns, names = list(recipe.parts.values()), table.cells.columns[:15]
    zones = [name for name in names if has(name, "clock")]
    cells = [cell for texts in _written(table, columns + zones) for cell in texts.iloc[:: len(texts) // 20 + 1]]
    said = " ".join([*map(table.heading, columns), *(re.sub("^(?=[-+])", "UTC", cell) for cell in cells)])
    times = read_stamps(table, recipe).times
    clock = _stated_clock(said)
    if clock and not (clock.startswith("Etc") and _skips_an_hour(times, recipe.timezone)):
        return clock
    # "All times are in UTC" is plain, but "Created 2024-05-01 10:00 UTC" says nothing about the readings.
    rows = [" ".join(row) for row in table.title]
    if any(_stated_clock(row) == "UTC" and has(row, "utc") and not re.search(r"\d:\d\d", row) for row in rows):
        return "UTC"
    others = [name for name in names if name not in zones and table.holds[name] != "date"]
    title = " ".join([*rows, *(name for name in others if has(name, "utc"))])
    clock = clock or _stated_clock(title)
    if named := [name for name in re.findall(r"\w+/[\w/]+", f"{said} {title}".lower()) if name in time_zones()]:
        clock = time_zones()[named[0]]
    elif standard := re.search(rf"\b({'|'.join(_STANDARD_TIMES)})\b", f"{said} {title}"):
        clock = f"Etc/GMT{_STANDARD_TIMES[standard[1]]}"
    if clock and not _agree(times, clock, recipe.timezone):
        cause = f"the file mentions the clock {clock}. Are its stamps on that clock, or on the local one?"
        questions.ask(table, cause, {"clock": clock}, {"clock": recipe.timezone})
    first, last = pd.DatetimeIndex([times.min(), times.max()], tz="UTC").tz_convert(recipe.timezone)
    if first.hour == first.minute == 0 != times.min().hour and last.hour == 23:
        cause = f"the stamps start at {times.min():%H:%M}, and would cover whole local days if they were in UTC."
        questions.ask(table, cause, {"clock": "UTC"}, {"clock": recipe.timezone})
    return None


def _said_to_end(table: Table, recipe: Recipe) -> bool | None:
    """Whether the file says that its stamps end their intervals; None if it does not say."""
    headings, title = " ".join(recipe.parts.values()), table.title_text
    stamps = read_stamps(table, recipe)
    has_intervals = stamps.length is not None and not recipe.step
    if has_intervals or recipe.end or recipe.cumulative:
        return False
    if has(headings, "start") != has(headings, "end"):
        return has(headings, "end")
    if has(title, "interval_start") != has(title, "interval_end"):
        return has(title, "interval_end")
    if any(texts.str.contains(r"(?:^|[ T])24[:.]00").any() for texts in _written(table, list(recipe.parts.values()))):
        return True  # 24:00 cannot start an interval
    return True if (stamps.times[:100].minute % 15 == 14).all() else None  # nor can 00:59


def _seems_to_end(table: Table, recipe: Recipe, questions: Questions) -> bool:
    """Exports cover whole days, so stamps that end their intervals run from one step after midnight to midnight."""
    times = read_stamps(table, recipe).times.unique().sort_values()
    step = np.median(np.diff(times[:100]) / MINUTE) if len(times) > 1 else DAY
    own = local = times[[0, -1]]
    if times.tz is not None or recipe.clock != recipe.timezone:
        local = (own if times.tz else own.tz_localize(recipe.clock, True, "shift_forward")).tz_convert(recipe.timezone)
    first, last = local.hour * HOUR + local.minute
    own_first, own_last = own.hour * HOUR + own.minute
    if step > HOUR or first == 0 or (own_first == 0 and recipe.kind != "meters"):
        return False
    if recipe.kind == "prices":  # a market's day starts at 01:00 in the zone to its east
        return step < HOUR and (first, last) == (step, 0)
    if first == own_first == step / 2 == DAY - last and recipe.kind != "temperature":
        cause = f"the stamps run from {local[0]:%H:%M} to {local[1]:%H:%M}, and could be their intervals' middles."
        questions.ask(table, cause, {"stamps": "middle"}, {"stamps": "start"}, {"stamps": "end"})
    both_edges = (step, 0) in ((first, last), (own_first, own_last))
    one_edge = step in (first, own_first) or last == 0
    # Hourly data that were cut at the midnight of the zone to the west also run from 01:00 to 00:00.
    if both_edges and (step < HOUR or (recipe.kind == "meters" and local is own)):
        return True
    if both_edges or (one_edge and recipe.kind != "temperature"):
        cause = f"the stamps run from {local[0]:%H:%M} to {local[1]:%H:%M}, and could start or end their intervals."
        questions.ask(table, cause, {"stamps": "end"}, {"stamps": "start"})
    return False


def describe_clock(table: Table, recipe: Recipe, questions: Questions) -> None:
    if not recipe.clock and read_stamps(table, recipe).times.tz is None:
        recipe.clock = _clock(table, recipe, questions) or recipe.timezone
    if recipe.periods:
        recipe.stamps = "start"  # period 1 starts at midnight, whichever of its edges people name it by
    elif not recipe.stamps:
        ends = _said_to_end(table, recipe)
        ends = _seems_to_end(table, recipe, questions) if ends is None else ends
        recipe.stamps = "end" if ends else "start"
