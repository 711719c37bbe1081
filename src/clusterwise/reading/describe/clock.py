"""The clock: which one the stamps are on, and whether they start or end their intervals."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd

from clusterwise.reading.formats.stamps import DAY, HOUR, MINUTE, read_stamps
from clusterwise.reading.formats.table import Table
from clusterwise.reading.questions import Questions
from clusterwise.reading.recipe import Recipe, country_zones, time_zones
from clusterwise.reading.words import has, only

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
    if has_intervals or recipe.end:
        return False
    if has(headings, "start") != has(headings, "end"):
        return has(headings, "end")
    if has(title, "interval_start") != has(title, "interval_end"):
        return has(title, "interval_end")
    if any(texts.str.contains(r"(?:^|[ T])24[:.]00").any() for texts in _written(table, list(recipe.parts.values()))):
        return True  # 24:00 cannot start an interval
    return True if (stamps.times[:100].minute % 15 == 14).all() else None  # nor can 00:59


def _local_zone(table: Table, recipe: Recipe, questions: Questions) -> str:
    """The user's, that of a market's bidding zone, or the layout's."""
    if recipe.kind != "meters" and recipe.layout != "general table" and not recipe.country:
        areas = [table.texts(name).iloc[0] for name in table.cells.columns if only(name, "area")]
        text = " ; ".join([*(recipe.value or []), *areas, *(name for name in table.cells.columns if "|" in name)])
        codes = re.findall(r"(?:^|; |\||\()([A-Z]{2})(?![A-Za-z])", text.replace("UK", "GB"))
        recipe.country = next((code for code in codes if code in country_zones()), None)
    if zone := recipe.timezone or country_zones().get(recipe.country or "") or recipe.site:
        return zone
    parameter = "load_timezone" if recipe.kind == "temperature" else f"{recipe.kind}_timezone"
    cause = "the local time zone is not in the file. Give yours; these are examples."
    questions.ask_for(parameter, table, cause, "Europe/Berlin", "Europe/Helsinki", "Europe/London", "America/New_York")
    return "UTC"


def describe_clock(table: Table, recipe: Recipe, questions: Questions) -> None:
    """What a table says of itself. `clock` and `stamps` stay open where it says nothing."""
    recipe.timezone = _local_zone(table, recipe, questions)
    if not recipe.clock and read_stamps(table, recipe).times.tz is None:
        recipe.clock = _clock(table, recipe, questions)
    if recipe.periods:
        recipe.stamps = "start"  # period 1 starts at midnight, whichever of its edges people name it by
    elif not recipe.stamps and (ends := _said_to_end(table, recipe)) is not None:
        recipe.stamps = "end" if ends else "start"


def _seems_to_end(place: object, recipe: Recipe, times: pd.DatetimeIndex, questions: Questions) -> bool:
    """Exports cover whole days, so stamps that end their intervals run from one step after midnight to midnight."""
    step = np.median(np.diff(times[:100]) / MINUTE) if len(times) > 1 else DAY
    own = local = times[[0, -1]]
    if times.tz is not None or recipe.clock not in (None, recipe.timezone):
        local = (own if times.tz else own.tz_localize(recipe.clock, True, "shift_forward")).tz_convert(recipe.timezone)
    first, last = local.hour * HOUR + local.minute
    own_first, own_last = own.hour * HOUR + own.minute
    both_edges = (step, 0) in ((first, last), (own_first, own_last))
    # Hourly data that were cut at the midnight of the zone to the west also run from 01:00 to 00:00.
    if both_edges and (step < HOUR or (step == HOUR and recipe.kind == "meters" and local is own)):
        return True
    if (
        step > HOUR
        or first == 0
        or (own_first == 0 and (recipe.kind != "meters" or own_last == DAY - step and last != 0))
    ):
        return False
    if recipe.kind == "prices" and not (recipe.clock and own_first == step):
        return False  # a market's day starts at 01:00 in the zone to its east
    span = f"the stamps run from {local[0]:%H:%M} to {local[1]:%H:%M}"
    if first == own_first == step / 2 == DAY - last and recipe.kind != "temperature":
        cause = f"{span}, and could be their intervals' middles."
        questions.ask(place, cause, {"stamps": "middle"}, {"stamps": "start"}, {"stamps": "end"})
    if both_edges or ((step in (first, own_first) or last == 0) and recipe.kind != "temperature"):
        questions.ask(place, f"{span}, and could start or end their intervals.", {"stamps": "end"}, {"stamps": "start"})
    return False


def start_or_end(files: list[tuple[str, Recipe, pd.DatetimeIndex]], questions: Questions) -> None:
    """Settle the stamps that nothing describes. Files of one layout are judged together, as one may be cut anywhere."""
    alike = defaultdict(list)
    for place, recipe, times in files:
        if not (recipe.stamps or recipe.cumulative):
            alike[str(recipe.time), recipe.clock, str(times.tz)].append((place, recipe, times.unique()))
    for (place, recipe, times), *others in alike.values():
        times = times.append([own for *_, own in others]).unique().sort_values()
        recipe.stamps = "end" if _seems_to_end(place, recipe, times, questions) else "start"
        for _, other, _ in others:
            other.stamps = recipe.stamps
