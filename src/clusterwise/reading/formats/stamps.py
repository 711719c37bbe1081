"""From the time columns of a table to a stamp for each value."""

import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from clusterwise.reading.formats.table import Table
from clusterwise.reading.questions import DOOR
from clusterwise.reading.recipe import Recipe
from clusterwise.reading.words import MONTH, MONTHS, WEEKDAY

HOUR, DAY = 60, 1440
MINUTE = pd.Timedelta(minutes=1)
IN_FIGURES = r"^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)\b\.?,?"  # in any of three orders
ORDERS = {"day_first": r"\3-\2-\1", "month_first": r"\3-\1-\2", "year_first": r"\1-\2-\3"}
TIME_OF_DAY = (
    r"(?i)^\D*?(?P<hour>\d{1,3})(?:[:.h](?P<minute>\d\d?)(?::(?P<second>\d\d)[.\d]*)?)?\s*(?P<half>[ap]\.?m)?"
    r"(?:(?:\s*(?:UTC|GMT))?(?P<offset>\+\d\d?(?::?\d\d)?)|\D?\s*(?:[-–]|to)\s*\D?(?P<end>\d.*))?(?: #\d|\D*)$"
)
_INTERVAL = r"\s+(?:-|–|to)\s+"
_HOURS = r"(?i) (?:klo?\.? )?(\d\d)(:\d\d)? ?[-–] ?(\d\d)(:\d\d)?$"  # after a date: Kl. 00-01
_OFFSET = r"[ T]\d.*\d(?:[Zz]| ?[-+]\d\d(?::?\d\d)?)$"
_EXCEL_EPOCH = "1899-12-30"
_SPELLINGS = (
    (WEEKDAY + r"(\d+[-/.]\d)", r"\1"),
    (r" ?(?:UTC|GMT) ?([-+])(\d)(:\d\d)?$", r" \g<1>0\2\3"),
    (r" ?(?:UTC|GMT) ?([-+])", r" \1"),
    *((rf"(?i)\b(?:{foreign})[a-zé]*\.?([-/ ']*\d)", rf"{english}\1") for english, foreign in MONTHS.items()),
    (r" ?\(?\b(?:UTC|[A-Z]{2,3}[TZ])\)?$", ""),  # a clock's name is for the recipe's `clock` to say
    (r"(?i)^(\d{4}) ?m?(\d\d)$", r"\1-\2"),
    (r"^(\d{4})(\d\d)(\d\d)(\d\d)$", r"\1-\2-\3 \4:00"),
    (r"^(\d\d?)[-/.](\d{4})$", r"\2-\1"),
    (rf"(?i)^({MONTH})[-/ ']*([0-6]\d)$", r"\1 20\2"),
    (rf"(?i)^({MONTH})[-/ ']*([7-9]\d)$", r"\1 19\2"),
    (r" (?:klo |kl\.? )?(\d\d?)[.:h](\d\d)(?:\.\d\d)?(?: Uhr)?$", r" \1:\2"),
)


@dataclass
class Stamps:
    times: pd.DatetimeIndex  # with a zone where the file gives offsets, else as its clock reads
    length: np.ndarray | None = None  # minutes, where the file states them
    number: np.ndarray | None = None  # where the file numbers the periods of a day from 1


def in_order(text: pd.Series, order: str) -> pd.Series:
    """Put the year first, and give it its century."""
    iso = text.str.replace(IN_FIGURES, ORDERS[order], regex=True)
    return iso.str.replace(r"^([0-6]\d-\d)", r"20\1", regex=True).str.replace(r"^([7-9]\d-\d)", r"19\1", regex=True)


def _parse_dates(text: pd.Series, dates: str | None) -> pd.Series:
    """Dates in any usual spelling; NaT where there is none."""
    if dates and "%" in dates:
        return pd.to_datetime(text, format=dates, errors="coerce", utc="%z" in dates.lower())
    aware = bool(text.iloc[:: len(text) // 20 + 1].str.contains(_OFFSET + r"|(?:UTC|GMT) ?[-+]\d").mean() > 0.5)
    text = in_order(text, dates) if dates else text
    iso = text.str.fullmatch(r"\d{4}-\d\d-\d\d[ T]([01]\d|2[0-3])[:\d]+" + (r"(Z|[-+][:\d]+)" if aware else ""))
    times = pd.to_datetime(text.where(iso), format="ISO8601", errors="coerce", utc=aware).dt.as_unit("us")
    if iso.all():
        return times
    if iso.any():  # only the odd ones need the slow way
        return times.where(iso, _respelt(text[~iso], dates, aware))
    if text.str.fullmatch(r"\d{10}|\d{13}").all() and not text.str.match("19|20").all():
        return pd.to_datetime(text.str[:10].astype(int), unit="s", utc=True)
    if text.str.fullmatch(r"[2-6]\d{4}([.,]\d+)?").all():
        return pd.to_datetime(text.str.replace(",", ".").astype(float), unit="D", origin=_EXCEL_EPOCH)
    numbered = text.str.fullmatch(r"(?i)(19|20)\d\d[- ]?w?[0-5]?\d").all()
    if numbered and text.str.contains(r"(?i)w|^\d{4}\D*(?:1[3-9]|[2-5]\d)").mean() > 0.2:  # ISO weeks, by their Mondays
        weeks = text.str.replace(r"^(\d{4})\D*", r"\1 ", regex=True) + " 1"
        return pd.to_datetime(weeks, format="%G %V %u", errors="coerce")
    return _respelt(text, dates, aware)


def _respelt(text: pd.Series, dates: str | None, aware: bool) -> pd.Series:
    for spelling, iso in _SPELLINGS:
        text = text.str.replace(spelling, iso, regex=True)
    text = in_order(text, dates) if dates else text
    midnight = text.str.contains(r"[ T]24:00")
    text = text.str.replace(r"([ T])24:00", r"\g<1>00:00", regex=True).where(text.str.contains(_OFFSET) == aware)
    times = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=aware).dt.as_unit("us")
    # Month names and AM/PM need the lenient parser, which must not get to swap a bad month for the day.
    rest = times.isna() & text.str.contains(r"\d{4}|\d.*[^\d:]\d\d") & ~text.str.match(r"\d{4}\D(?:1[3-9]|[2-9]\d)\D")
    with suppress(ValueError, TypeError):  # offsets in some cells only, which then count as no dates
        times[rest] = pd.to_datetime(text[rest], format="mixed", errors="coerce", utc=aware).dt.as_unit("us")
    return times + pd.to_timedelta(midnight.astype(int), unit="D")


def _require(table: Table, column: str, valid: np.ndarray, what: str) -> None:
    if not valid.all():
        cell = table.cells[column].iloc[valid.argmin()]
        table.refuse(f"{cell!r} is not {what} {DOOR}", table.cells.index[valid.argmin()], column)


def _dates(table: Table, column: str, recipe: Recipe) -> Stamps:
    """A column of dates, of dates with times, or of intervals such as `1.2.2024 00:00 - 1.2.2024 01:00`."""
    what = "a date, or is spelt unlike the others. Correct it, or give its pattern, such as `dates: '%Y%m%d %H%M'`."
    if table.cells[column].dtype.kind == "M":
        times = pd.DatetimeIndex(table.cells[column])
        _require(table, column, times.notna(), what)
        return Stamps(times.tz_localize(None).normalize() if recipe.kind == "sales" else times)
    codes, text = table.distinct(column)
    if recipe.kind == "sales" and "%" not in (recipe.dates or ""):  # a sale belongs to the day on its own clock
        text = text.str.replace(r",?[T ]\d\d?:\d\d.*", "", regex=True)
    if recipe.swapped:
        text = text.str.replace(r"^(\d{4})-(\d\d)-(\d\d)", r"\1-\3-\2", regex=True)
    if re.search(_HOURS, text.iloc[0]) and text.head(99).str[-5:].nunique() > 3:  # too many to be offsets from UTC
        text = text.str.replace(
            _HOURS, lambda own: f" {own[1]}{own[2] or ':00'} - {own[3]}{own[4] or ':00'}", regex=True
        )
    ends = None
    if re.search(r"/\d{4}-|\]$", text.iloc[0]):  # ISO 8601's intervals, and its offsets with a zone's name
        text = text.str.replace(r"/(\d{4}-)", r" - \1", regex=True).str.replace(r"\[.*\]$", "", regex=True)
    if re.search(_INTERVAL + r".*\d", text.iloc[0]):
        halves = pc.split_pattern_regex(pa.array(text + " - "), _INTERVAL)
        text, ends = (pc.list_element(halves, half).to_pandas() for half in (0, 1))
    parsed = _parse_dates(text, recipe.dates)
    _require(table, column, parsed.dt.year.between(1900, 2200).to_numpy()[codes], what)
    times = pd.DatetimeIndex(parsed)
    times = times.tz_localize(None).normalize() if recipe.kind == "sales" else times.round("min")
    if ends is None:
        return Stamps(times.take(codes))
    if ends.str.match(r"\d\d?:").all():
        length = _until(times, time_of_day(ends)["minutes"].to_numpy())
    else:
        length = ((pd.DatetimeIndex(_parse_dates(ends, recipe.dates)) - times) / MINUTE).to_numpy()
    return Stamps(times.take(codes), length[codes])


def time_of_day(text: pd.Series) -> pd.DataFrame:
    """For `14:30`, `2:30 pm`, `1430`, `h14` or `14-15`: its `minutes`, `number` if plain, `end` and `offset`."""
    if text.str.fullmatch(r"\+?\d{4}").any():
        text = text.str.zfill(4).str.replace(r"(\d\d)$", r":\1", regex=True)
    parts = text.str.replace(r"^1(899|900)-\S+ ", "", regex=True).str.extract(TIME_OF_DAY)  # Excel's day zero
    hour, minute, second = (parts[name].astype(float) for name in ("hour", "minute", "second"))
    number = hour.where(parts[["minute", "half", "end"]].isna().all(axis=1))
    hour = hour.where(parts["half"].isna(), hour % 12 + 12 * parts["half"].str.lower().str.startswith("p"))
    minutes = (HOUR * hour + minute.fillna(0) + (second >= 30)).where(minute.fillna(0) < HOUR)
    found = {name: time_of_day(parts[name].dropna())["minutes"] for name in ("end", "offset") if parts[name].count()}
    return pd.DataFrame({"minutes": minutes, "number": number, "end": np.nan, "offset": np.nan} | found)


def _until(times: pd.DatetimeIndex, end: np.ndarray) -> np.ndarray:
    """Minutes from each stamp to a time of day: up to an hour back, as when the clock changes, or else ahead."""
    return (end - (times.hour * HOUR + times.minute).to_numpy() + HOUR) % DAY - HOUR


def _at(days: pd.DatetimeIndex, hours: pd.DataFrame, recipe: Recipe) -> Stamps:
    """Join each day with its time."""
    if recipe.periods:
        number = hours["number"].to_numpy(int)
        number = number + (number.min() == 0)
        return Stamps(days + (number - 1) * recipe.periods * MINUTE, np.full(len(days), recipe.periods), number)
    times = days + hours["minutes"].to_numpy(int) * MINUTE
    length = _until(times, hours["end"].to_numpy()) if hours["end"].notna().all() else None
    if hours["offset"].notna().all():
        times = (times - hours["offset"].to_numpy(int) * MINUTE).tz_localize("UTC")
    return Stamps(times, length)


def _joined(table: Table, parts: dict[str, str], recipe: Recipe) -> Stamps:
    if "date" in parts:
        stamps = _dates(table, parts["date"], recipe)
    else:
        cell = {part: table.cells[name].astype(str).str.strip() for part, name in parts.items()}
        if "week" in parts:
            text = (cell.get("year", "") + cell["week"]).str.replace(r"^\D*(\d\d?)\D+(\d{4})$", r"\2\1", regex=True)
            text = text.str.replace(r"^(\d{4})\D*", r"\1-W", regex=True)
        else:
            text = cell["year"] + "-" + cell["month"] + "-" + cell.get("day", "1")
        name = next(iter(parts.values()))
        stamps = _dates(Table(table.path, text.to_frame(name)), name, recipe)
    if "hour" not in parts or recipe.kind == "sales":
        return stamps
    codes, text = table.distinct(parts["hour"])
    hours = time_of_day(text).iloc[codes]
    valid = hours["number"].between(0, 25 * HOUR / recipe.periods) if recipe.periods else hours["minutes"] <= DAY
    _require(table, parts["hour"], valid.to_numpy(), "a time of day. Write 14 or 14:30.")
    stamps = _at(stamps.times, hours, recipe)
    if column := parts.get("minute") or parts.get("quarter"):
        minutes = pd.to_numeric(table.cells[column], errors="coerce")
        minutes = minutes if "minute" in parts else 15 * (minutes - 1)
        _require(table, column, minutes.between(0, HOUR).to_numpy(), "a minute from 0 to 60, or a quarter from 1 to 4.")
        return Stamps(stamps.times + minutes.to_numpy(int) * MINUTE)
    return stamps


def _across(table: Table, recipe: Recipe) -> Stamps:
    """The headings hold what the time columns lack: the date, the month or the time of day. Stamps run row by row."""
    headings = Table(table.path, pd.DataFrame({"header": recipe.value}, [recipe.header] * len(recipe.value or [])))
    positions = np.tile(np.arange(len(headings.cells)), len(table.cells))
    if not recipe.time:
        return Stamps(_dates(headings, "header", recipe).times.take(positions))
    if list(recipe.parts) == ["year"]:
        years = table.cells[recipe.parts["year"]].astype(str).repeat(len(headings.cells))
        months = headings.cells["header"].to_numpy()[positions] + " " + years
        return _dates(Table(table.path, months.to_frame("month")), "month", recipe)
    if list(recipe.parts) == ["hour"]:
        hours = table.cells[recipe.parts["hour"]].repeat(len(headings.cells))
        cells = pd.DataFrame({"hour": hours, "date": headings.cells["header"].to_numpy()[positions]})
        return _joined(Table(table.path, cells), {"date": "date", "hour": "hour"}, recipe)
    hours = time_of_day(headings.cells["header"].reset_index(drop=True))
    _require(headings, "header", hours["number" if recipe.periods else "minutes"].notna().to_numpy(), "a time of day.")
    if hours["minutes"].iloc[-1] == 0:
        hours.loc[hours.index[-1], "minutes"] = DAY
    return _at(_joined(table, recipe.parts, recipe).times.repeat(len(hours)), hours.iloc[positions], recipe)


def _stated_length(table: Table, stamps: Stamps, recipe: Recipe) -> np.ndarray | None:
    if isinstance(recipe.step, int):
        return np.full(len(stamps.times), recipe.step)
    if recipe.step:  # a column of 15, 15 min or PT15M
        codes, text = table.distinct(recipe.step)
        minutes = text.str.extract(r"(\d+(?:\.\d+)?)")[0].astype(float) * np.where(text.str.contains("(?i)h"), HOUR, 1)
        minutes = minutes.mask(text.str.match(r"P\d"), DAY)  # days, months or years
        return minutes.to_numpy()[codes].repeat(len(stamps.times) // len(codes))
    if not recipe.end:
        return stamps.length
    if table.holds[recipe.end[0]] != "date":
        codes, text = table.distinct(recipe.end[0])
        return _until(stamps.times, time_of_day(text)["minutes"].to_numpy()[codes]) if not stamps.times.tz else None
    ends = _joined(table, dict(zip(("date", "hour"), recipe.end, strict=False)), recipe).times
    return ((ends - stamps.times) / MINUTE).to_numpy() if (ends.tz is None) == (stamps.times.tz is None) else None


def read_stamps(table: Table, recipe: Recipe) -> Stamps:
    key = ("stamps", str(recipe.time), recipe.dates, recipe.periods)
    if key not in table.memo:
        stamps = _across(table, recipe) if recipe.across else _joined(table, recipe.parts, recipe)
        times = stamps.times
        if not (recipe.kind == "sales" or recipe.across) and times[0] != times[0].normalize():
            # Some files write the day's last stamp as 00:00 of that same day.
            back = np.append(0, np.diff(times.as_unit("s").asi8) // 60)
            late = (back > -DAY) & (back <= HOUR - DAY)
            late[late] = times[late] == times[late].normalize()
            times = times + late * DAY * MINUTE if late.any() else times
        table.memo[key] = Stamps(times, _stated_length(table, stamps, recipe), stamps.number)
    return table.memo[key]
