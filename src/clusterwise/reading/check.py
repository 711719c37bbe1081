"""Step 3: refuse a result that cannot be right, naming the cause and the setting."""

import re

import numpy as np
import pandas as pd

from clusterwise.errors import InputError
from clusterwise.reading.questions import Questions
from clusterwise.reading.read import Records
from clusterwise.reading.recipe import Recipe
from clusterwise.reading.table import Table
from clusterwise.reading.units import EXAMPLES, find_unit
from clusterwise.reading.words import has, only, plain

MAX_CELLS, MAX_YEARS = 500 * 10**6, 60
_HOME_KW = 100  # about a gigawatt-hour a year
_CUSTOMER_KW = 50_000  # a smelter may take more, but not half of all the customers in a file
# Typical prices per MWh. The dearest days of 2022 stayed below 1,000 EUR; other currencies have smaller units.
_LOWEST_PRICE, _HIGHEST_PRICE = 1, 3000
_PER_EURO = {"EUR": 1, "GBP": 1, "USD": 1, "CHF": 1, "AUD": 2, "CAD": 2, "NZD": 2, "CZK": 25, "UAH": 50, "HUF": 400}


def check_grid(place: object, first: pd.Timestamp, last: pd.Timestamp, cells: int, readings: int) -> None:
    """Call this before a regular grid of so many `cells` is allocated."""
    nearly_empty = cells > 20 * 10**6 and cells > 50 * readings
    if cells > MAX_CELLS or nearly_empty or last.year - first.year > MAX_YEARS:
        raise InputError(
            f"{place}: {readings:,} values from {first:%Y-%m-%d} to {last:%Y-%m-%d} need a grid of {cells:,}. "
            f"The limits are {MAX_YEARS} years and {MAX_CELLS:,} cells, or fewer if nearly all are empty. "
            "Look for a mistyped year, or split the meters over Parquet files."
        )


def _stray_dates(table: Table, records: Records) -> None:
    times = records.times.unique().sort_values()
    gaps = np.diff(times.as_unit("s").asi8) / 86400
    if len(gaps) > 1 and gaps.max() > max(300, 20 * np.quantile(gaps, 0.5, method="lower")):
        before = gaps.argmax() + 1
        if min(before, len(times) - before) <= max(1, len(times) / 100):
            stray = times[0 if before < len(times) / 2 else -1]
            problem = f"{stray:%Y-%m-%d} lies {gaps.max():,.0f} days from the other dates. Correct the mistyped year."
            table.refuse(problem, records.rows[(records.times == stray).argmax()])


def _markers(values: np.ndarray, extreme: float, kind: str) -> list[float]:
    """The numbers around an extreme, if they seem to stand for missing values."""
    is_nines = set(f"{abs(extreme):g}") <= {"9", "."}
    could_be_far = abs(extreme) >= 999 or (extreme <= -99 and kind == "meters")
    is_usual_marker = (extreme <= -99 and is_nines) or (extreme == -1 and kind == "meters")
    if not (could_be_far or is_usual_marker):
        return []
    margin = 0.02 * abs(extreme)
    is_near = (values > extreme - margin) & (values < extreme + margin)
    low, high = (limit.reduce(values, axis=None, where=~is_near, initial=0) for limit in (np.fmin, np.fmax))
    is_far = could_be_far and 0 < max(-low, high) * (5 if is_nines else 200) < abs(extreme)
    is_only_negative = is_usual_marker and low == 0
    markers = np.unique(values[is_near])
    return markers.tolist() if len(markers) <= 3 and (is_far or is_only_negative) else []


def check_records(table: Table, records: Records, recipe: Recipe, questions: Questions) -> None:
    _stray_dates(table, records)
    values = records.values
    low, high = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
    if low < 0 and recipe.kind in ("meters", "load", "sales") and recipe.sign is None and not recipe.all_exports:
        use = values[~records.exported[records.key], : len(recipe.value or [])]
        if (use < 0).sum() > 10 * (use > 0).sum():
            cause = "nearly all values are negative. Is use written as a negative number, or is this energy fed in?"
            questions.ask(table, cause, {"sign": "negative"}, {"sign": "positive"})
    if recipe.missing is not None or recipe.kind in ("load", "temperature"):  # their faults are removed later
        return
    if markers := list(dict.fromkeys(_markers(values, low, recipe.kind) + _markers(values, high, recipe.kind))):
        row = records.rows[(values == markers[0]).any(axis=1).argmax()]
        cause = f"{markers[0]:.12g} in row {row} is far from all other values. Does it mark a missing one?"
        questions.ask(
            table, cause, {"missing": [int(own) if own % 1 == 0 else own for own in markers]}, {"missing": []}
        )


def check_dials(table: Table, frame: pd.DataFrame, questions: Questions) -> None:
    """Use goes up and down. Readings that nearly always rise are a register's."""
    window = frame.iloc[max(0, len(frame) // 2 - 250) :].head(500)
    steps = np.diff(window.to_numpy(), axis=0)
    rises, falls = (steps > 0).sum(axis=0), (steps < 0).sum(axis=0)
    for position in np.flatnonzero((rises >= 24) & (rises > 8 * falls)):
        if falls[position] <= 1 or window.iloc[:, position].nunique() > 30:
            whose = f" of {frame.columns[position]!r}" if frame.columns[position] else ""
            cause = f"the values{whose} keep rising. Are they a register's, or each interval's use?"
            questions.ask(table, cause, {"cumulative": True}, {"cumulative": False})


def _likeness(frame: pd.DataFrame, recipe: Recipe) -> str | None:
    """Why a few series seem to be one site's, and not customers of their own."""
    names = " and ".join(map(repr, frame.columns))
    night, noon = frame.between_time("23:00", "03:00"), frame.between_time("10:00", "15:00")
    is_solar = (night.max() == 0) & (noon.mean() > 2 * frame.mean())
    if is_solar.any() and not is_solar.all():
        return f"{frame.columns[is_solar][0]!r} follows the sun."
    if flows := [name for name in frame if only(name, "export", "meters") or only(name, "generation", "meters")]:
        return None if len(flows) == frame.shape[1] else f"{flows[0]!r} is named like energy fed in."
    if not recipe.wide:
        return None
    running = frame > 0
    if running.sum(axis=1).max() == 1 and running.any().sum() > 1 and running.any(axis=1).mean() > 0.9:
        return f"{names} take turns, as a meter's registers do."
    if all(name.startswith("column ") for name in frame.columns):
        return "the columns have no headings."
    if all(re.search(r"\d|\b[a-z]\b", plain(name)) for name in frame.columns):  # such as "Flat 2" or "Home B"
        return None
    if frame.shape[1] == 2 and (frame.corr().iloc[0, 1] > 0.98 or all(find_unit("meters", name) for name in frame)):
        return f"{names} could be two measures of one site."
    return None


def check_sites(place: object, frame: pd.DataFrame, recipe: Recipe, questions: Questions) -> None:
    """Headings in an unknown language must not turn exports, registers or a cost into customers."""
    if not 1 < frame.shape[1] <= 4 or questions.given.wide is not None or questions.open:
        return
    if recipe.id and frame.shape[1] == 2 and questions.given.id is None:
        both = frame.dropna().to_numpy()
        if len(both) < 0.9 * len(frame) < frame.count().sum() and (both[:, 0] == both[:, 1]).all():
            cause = f"{frame.columns[0]!r} and {frame.columns[1]!r} continue each other. Are they one meter, or two?"
            questions.ask(place, cause, {"id": [], "ignore": recipe.id, "files": "one_meter"}, {"id": recipe.id})
    if likeness := _likeness(frame, recipe):
        use, *_, other = frame.between_time("23:00", "03:00").max().sort_values(ascending=False, kind="stable").index
        answers: list[dict] = [{"wide": bool(recipe.wide)}]
        cause = f"{likeness} Are these meters of their own, as the first answer says?"
        if recipe.wide:
            answers += [{"value": use, "export": other}, {"wide": False}, *({"value": name} for name in frame)]
        elif recipe.id:
            answers += [{"id": [], "export_rows": {recipe.id[0]: other}}, {"ignore": [other]}]
        if not recipe.wide:
            cause += " If one file holds the energy fed in, give it as `meters_exports: FILE`."
        questions.ask(place, cause, *answers)


def check_totals(place: object, frame: pd.DataFrame, questions: Questions) -> None:
    """A series that is the sum of the others, or a large one that is called a total, would count things twice."""
    if frame.shape[1] < 3 or questions.given.ignore is not None:
        return
    values = np.nan_to_num(frame.iloc[:: len(frame) // 200 + 1].to_numpy())
    sums = values.sum(axis=0)
    largest = values[:, sums.argmax()]
    is_sum = len(np.unique(largest)) > 3 and (sums > 0).sum() > 2 and np.allclose(2 * largest, values.sum(axis=1), 1e-3)
    totals = [name for name in frame.columns[sums > 1.5 * np.median(sums)] if has(name, "total")]
    if totals := [frame.columns[sums.argmax()]] if is_sum else totals:
        cause = f"{', '.join(map(repr, totals[:5]))} looks like a total of other series."
        questions.ask(place, cause, {"ignore": totals}, {"ignore": []})


def check_last_period(place: object, sales: pd.DataFrame, questions: Questions) -> None:
    """A month that is still running looks like any other, but for its size."""
    totals = sales.loc[:, sales.iloc[-1].notna()].sum(axis=1)
    last, earlier = totals.iloc[-1], totals.iloc[-54:-1]
    spread = (earlier - earlier.median()).abs().median()
    if len(earlier) > 4 and 0 < last < min(0.7 * earlier.min(), earlier.median() - 5 * spread):
        cause = f"{sales.index[-1]} has {last / earlier.median():.0%} of the usual sales. Is it covered only in part?"
        questions.ask(place, cause, {"last": "part"}, {"last": "whole"})


def check_size(place: object, frame: pd.DataFrame, unit: str, recipe: Recipe, questions: Questions) -> None:
    """Values that are a thousand times off. `frame` is in kWh for meters, and in `unit` for prices."""
    if questions.given.units or questions.open:  # a stand-in for an answer may be the cause
        return
    stated = next(iter(recipe.units.values())) if isinstance(recipe.units, dict) and recipe.units else ""
    sample = frame.iloc[:: len(frame) // 2000 * 2 + 1, :500].abs()
    problem = None
    if recipe.kind == "prices":
        typical, high = sample.iloc[:, 0].quantile([0.5, 0.95])
        in_cents = stated == "c/kWh"  # then euros taken for cents are only a hundred times off
        per_euro = 1 if in_cents else _PER_EURO.get(unit.split("/")[0], 12)
        if 0 < high < _LOWEST_PRICE * (4 if in_cents else 1) or typical > _HIGHEST_PRICE * per_euro:
            problem = f"a typical price would be {typical:,.2f} {unit}"
    elif recipe.kind == "meters":
        kwh = sample.mean().median()
        kw = kwh * 3600 / (frame.index[1] - frame.index[0]).total_seconds()
        is_like_a_home = frame.shape[1] < 5 and (sample.max() > 1.5 * sample.mean()).all()  # plants run more evenly
        is_users_word = recipe.unit and not recipe.default_unit
        is_said_large = stated.startswith(("M", "G")) and not recipe.unit
        if not is_said_large and kw > (_HOME_KW if is_like_a_home or is_users_word else _CUSTOMER_KW):
            problem = f"a typical meter would use {kw * 8760:,.0f} kWh a year"
    if problem:
        answers = [{"units": other} for other in EXAMPLES[recipe.kind] if other != stated] + [{"units": stated}]
        questions.ask(place, f"in {stated}, {problem}. Which unit are the values really in?", *answers)
