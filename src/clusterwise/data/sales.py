"""Sales by week or month: periods by series, NaN where a product was not on sale or its figure is missing."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from clusterwise.data import published
from clusterwise.data.catalogue import Source
from clusterwise.data.reading import Reading, read_all
from clusterwise.errors import InputError
from clusterwise.reading.check import check_grid, check_last_period, check_totals
from clusterwise.reading.questions import Questions
from clusterwise.reading.recipe import Recipe, given_recipe
from clusterwise.reading.table import Table
from clusterwise.reading.words import has, same_name

MAX_PRODUCTS = 100_000
_DAY = pd.Timedelta(days=1)


def _copies(table: Table, recipe: Recipe, questions: Questions) -> np.ndarray:
    """Transactions may look alike. Whole days that stand twice in a file come from overlapping exports."""
    if recipe.period != "day" or recipe.across or recipe.repeats == "add":
        return np.array([])
    days = table.distinct(next(iter(recipe.parts.values())))[0]
    share = table.cells.duplicated(keep=False).groupby(days).transform("mean")
    if len(set(days[share == 1])) < max(2, days.max() / 100):
        return np.array([])
    if recipe.repeats is None:
        cause = "all the rows of this day and of others stand twice. Are they copies, or to be added?"
        questions.ask(f"{table}, row {share.idxmax()}", cause, {"repeats": "once"}, {"repeats": "add"})
    place = table.cells[share >= 0.5].groupby(list(table.cells), dropna=False).cumcount()  # an export may end at noon
    return place.index[place % 2 == 1].to_numpy()


def _rows(source: Source, questions: Questions) -> tuple[pd.DataFrame, pd.DataFrame, Recipe]:
    """A row for each figure, with its drivers in numbered columns; the series' keys; and the first file's recipe."""
    rows: list[pd.DataFrame] = []
    keys, recipes = [], []
    number_of: dict[str, int] = {}
    for table, recipe, records in read_all(published.tables(source, questions), questions, []):
        width, own = len(records.columns) if recipe.wide else 1, records.keys
        if recipe.wide:
            own = pd.DataFrame({"product": records.columns}, records.columns)
        elif not recipe.id:
            is_one = len(source.files) > 1 and recipe.files != "separate"
            own = pd.DataFrame({"product": [source.name if is_one else table.path.stem]})
            own = own.set_axis(own["product"].to_numpy()).iloc[[0] * len(records.keys)]
        numbers = np.array([number_of.setdefault(same_name(name), len(number_of)) for name in own.index])
        sales = records.values if recipe.wide else pd.DataFrame(records.values).sum(axis=1, min_count=1).to_numpy()
        part = pd.DataFrame(records.drivers.repeat(width, axis=0))
        part["series"] = np.tile(numbers, len(sales)) if recipe.wide else numbers[records.key]
        part["date"], part["sales"] = records.times.repeat(width), sales.ravel()
        part["file"], part["row"] = len(rows), records.rows.repeat(width)
        rows.append(part[~part["row"].isin(_copies(table, recipe, questions))])
        keys.append(own.assign(**{" ": numbers}))
        recipes.append(recipe)
    if len({recipe.period for recipe in recipes}) > 1:
        longest = recipes[int(np.argmax([len(part) for part in rows]))]
        recipes[0].period = longest.period  # a short file cannot show its period
    all_keys = pd.concat(keys).drop_duplicates(" ").drop(columns=" ")
    return pd.concat(rows, ignore_index=True), all_keys, recipes[0]


def _frequency(rows: pd.DataFrame, recipe: Recipe, period: str, place: object) -> str:
    if recipe.period not in ("day", period):
        raise InputError(
            f"{place}: its rows are {recipe.period}s, which do not add up to {period}s. Remove sales_period."
        )
    if period == "month" or recipe.period == "day":
        return "M" if period == "month" else "W-SUN"
    date, heading = rows["date"].mode()[0], " ".join(recipe.parts.values())
    starts = has(heading, "start") or (date.day_of_week == 0 and not has(heading, "end"))
    return f"W-{(date - _DAY if starts else date).day_name()[:3].upper()}"


def _once(rows: pd.DataFrame, recipe: Recipe, names: pd.Index, source: Source, questions: Questions) -> pd.DataFrame:
    """Leave out what overlapping exports, or repeated rows of weeks or months, would count twice."""
    sold, cell = rows.dropna(subset="sales"), ["series", "date" if recipe.period == "day" else "period"]
    if recipe.repeats == "add" or recipe.sum_over or (recipe.period == "day" and rows["file"].iloc[-1] == 0):
        return rows
    sold = sold[sold.duplicated(cell, keep=False)]
    # Of a day's transactions, all in one file count. The export that runs longest has the last word.
    part = ["file"] if recipe.period == "day" else ["file", "row"]
    figures = sold.groupby([*cell, *part], as_index=False).agg(sales=("sales", "sum"), first=("row", "first"))
    figures = figures.assign(reach=figures["file"].map(rows.groupby("file")["date"].max()))
    figures = figures[figures.duplicated(cell, keep=False)].sort_values([*cell, "reach"])
    differ = figures.groupby(cell)["sales"].transform("nunique") > 1
    is_cut_short = figures[cell[1]].isin(figures["reach"] if recipe.period == "day" else [])
    clashes = figures[differ & ~is_cut_short.groupby([figures[name] for name in cell]).transform("any")]
    if len(clashes) and recipe.repeats is None:
        one, other = clashes.iloc[0], clashes.iloc[1]
        place = f"{source.files[min(one['file'], len(source.files) - 1)]}, row {one['first']}"
        when, where = str(one[cell[1]]).removesuffix(" 00:00:00"), f"row {other['first']}"
        where += "" if one["file"] == other["file"] else " of another file"
        cause = f"{names[one['series']]!r} has two different figures for {when}; the other is in {where}. "
        cause += "Are they to be added, or does the later replace the earlier?"
        apart = [] if recipe.id or recipe.wide or one["file"] == other["file"] else [{"files": "separate"}]
        questions.ask(place, cause, {"repeats": "add"}, {"repeats": "once"}, *apart)
    replaced = pd.MultiIndex.from_frame(figures.loc[figures.duplicated(cell, keep="last"), [*cell, *part]])
    return rows.drop(sold.index[pd.MultiIndex.from_frame(sold[[*cell, *part]]).isin(replaced)])


def _part_periods(rows: pd.DataFrame, recipe: Recipe) -> list[pd.Period]:
    """A first or last period that the rows cover only in part."""
    sold = rows.dropna(subset="sales").drop_duplicates("date").sort_values("date")
    days, (first, last) = sold["date"], sold["period"].iloc[[0, -1]]
    if recipe.period == "day":
        quiet = days.diff().quantile(0.9)  # such as a weekend, but not the one holiday
        slack = 2 * _DAY if first.freqstr == "M" else 0 * _DAY  # shops are shut at New Year
        uncovered = {first: days.iloc[0] - first.start_time - slack, last: last.end_time.normalize() - days.iloc[-1]}
        parts = [period for period, time in uncovered.items() if time >= quiet]
    else:
        # Where all rows are dated by their period's first day, or by about its last, an odd last one is "to date".
        passed, left = (days - sold["period"].dt.start_time).dt.days, (sold["period"].dt.end_time - days).dt.days
        odd = passed.iloc[:-1].max() == 0 or left.iloc[:-1].max() < min(left.iloc[-1], 4)
        parts = [last] if len(days) > 2 and odd and passed.iloc[-1] > 0 and left.iloc[-1] > 0 else []
    if recipe.last:
        parts = [period for period in parts if period != last] + ([last] if recipe.last == "part" else [])
    return parts


def _grid(rows: pd.DataFrame, column: object, periods: pd.PeriodIndex, names: pd.Index, mean: bool) -> pd.DataFrame:
    """The sum or the mean of a column, for each period and series."""
    known = rows[column].notna().to_numpy()
    cell = ((rows["period"].array.asi8 - periods[0].ordinal) * len(names) + rows["series"].to_numpy())[known]
    count = np.bincount(cell, minlength=len(periods) * len(names))
    total = np.bincount(cell, rows[column].to_numpy()[known], len(count))
    values = np.where(count > 0, total / count.clip(1) if mean else total, np.nan)
    return pd.DataFrame(values.reshape(len(periods), -1), periods, names)


def read_sales(
    source: Source,
    sales_format: Any = None,
    period: str | None = None,
    drivers: Sequence[str] | None = (),
    groups: Sequence[str] | None = (),
) -> Reading:
    """`period` is week or month; by default the file's, and months for daily rows."""
    drivers, groups = drivers or source.settings.get("sales_drivers"), groups or source.settings.get("sales_groups")
    with Questions(given_recipe("sales", source.format, sales_format, drivers=drivers, groups=groups)) as questions:
        rows, keys, recipe = _rows(source, questions)
        place, names, notes = source.files[0], keys.index, []
        if len(names) > MAX_PRODUCTS:
            raise InputError(
                f"{place}: {len(names):,} series are past the limit of {MAX_PRODUCTS:,}. Check the id column."
            )
        period = period or ("week" if recipe.period == "week" else "month")
        rows["period"] = rows["date"].dt.to_period(_frequency(rows, recipe, period, place))
        periods = pd.period_range(rows["period"].min(), rows["period"].max(), name=period)
        check_grid(place, periods[0].start_time, periods[-1].end_time, len(periods) * len(names), len(rows))
        if rows["sales"].isna().all():
            raise InputError(f"{place}: there are no sales figures. Export the data again.")
        kept = _once(rows, recipe, names, source, questions)
        if len(kept) < len(rows):
            notes.append(f"Left out {len(rows) - len(kept):,} rows that others repeat.")
        frame = _grid(kept, "sales", periods, names, mean=False)
        check_totals(place, frame, questions)
        frame, parts = frame.loc[: frame.last_valid_index()], _part_periods(kept, recipe)
        if recipe.last is None and recipe.period != "day" and not parts:
            check_last_period(place, frame, questions)
    if recipe.absent != "missing" and not recipe.across:
        has_row = _grid(kept, "row", periods, names, mean=True).notna().loc[frame.index]
        on_sale = has_row.cummax()
        # A table that writes its zeros shows a product's end by having no more rows. Others never show it.
        if recipe.period != "day" and recipe.absent != "zero":
            on_sale = on_sale.mul(has_row.any(axis=1), axis=0)
            if (kept["sales"] == 0).any():
                on_sale &= has_row[::-1].cummax()[::-1]
        unsold = on_sale & ~has_row
        if unsold.any(axis=None):
            frame = frame.mask(unsold, 0.0)
            notes.append(f"Counted {unsold.sum().sum():,} {period}s without a row as no sales.")
    for part in parts:
        notes.append(f"Left out {part}, which the rows cover only in part.")
        frame = frame.drop(part)
    if frame.isna().all(axis=None):
        raise InputError(f"{place}: the rows cover no whole {period}. Export a longer history.")
    frame = frame.loc[frame.first_valid_index() : frame.last_valid_index()]
    known = {
        name: _grid(kept, number, periods, names, mean=True).loc[frame.index[0] :]
        for number, name in enumerate(questions.given.drivers)
    }
    keys = keys.rename(columns=dict(zip(recipe.groups, questions.given.groups, strict=True)))
    missing = int(frame.isna().sum().sum())
    return Reading(frame, "as in the file", recipe, 0, notes, source.files, missing=missing, drivers=known, keys=keys)
