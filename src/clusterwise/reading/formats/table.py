"""A table of cells, and how its header is found among titles and notes."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from clusterwise.errors import InputError
from clusterwise.reading.questions import DOOR
from clusterwise.reading.words import cell_kind, has, is_total, only

HEAD_ROWS = 200
_SAMPLE_ROWS = 60
_UNIT_CELL = r"(?i)\W*([^\d\s]*[/°][^\d\s]+|[kmg]?wh?|pcs|units|utc|)\W*|\[.*\]"


class Refusal(InputError):
    """A fault in one file."""

    def __init__(self, message: str, path: Path = Path()) -> None:
        super().__init__(message)
        self.path = path


def combine(codes: list[np.ndarray], count: int) -> np.ndarray:
    combined = codes[0].astype(np.int64) if codes else np.zeros(count, np.int64)
    for more in codes[1:]:
        combined = pd.factorize(combined * (int(more.max()) + 1) + more)[0]
    return combined


@dataclass
class Table:
    """Cells indexed by the row number that an editor shows. Those of CSV files and workbooks are all text."""

    path: Path
    cells: pd.DataFrame
    sheet: str = ""  # where a workbook has several in use
    found: dict[str, Any] = field(default_factory=dict)  # the recipe's encoding, separator and header
    title: list[list[str]] = field(default_factory=list)  # the rows above the header, and footnotes
    units: dict[str, str] = field(default_factory=dict)  # from a second row of headings, or from cells such as $0.12
    memo: dict[Any, Any] = field(default_factory=dict, init=False)  # spares reading the work done in describing

    def __str__(self) -> str:
        return f"{self.path}, sheet {self.sheet}" if self.sheet else str(self.path)

    def refuse(self, problem: str, row: object = None, column: str | None = None) -> NoReturn:
        place = "".join([f", row {row}" if row is not None else "", f", column {column!r}" if column else ""])
        raise Refusal(f"{self}{place}: {problem}", self.path)

    def where(self, wanted: Any) -> "Table":
        return self if wanted.all() else replace(self, cells=self.cells[wanted])

    def keeping(self, cells: dict[str, list[str]] | None) -> "Table":
        table = self.where(self.rows_with(cells or {}))
        if table.cells.empty:
            self.refuse("no rows are left. Correct `keep` in the format.")
        return table

    def filled_within(self, order: str, columns: list[str]) -> "Table":
        """Give each line of an order the fields that only one of them has."""
        cells = self.cells[columns].mask(self.cells[columns] == "")
        cells = cells.fillna(cells.groupby(self.cells[order].mask(self.cells[order] == "").ffill()).transform("first"))
        return replace(self, cells=self.cells.assign(**cells.fillna(self.cells[columns])))

    def overview(self) -> str:
        """The columns, each with two of its values."""
        lines = []
        for name, cells in self.cells.iloc[:1000, :120].items():
            texts = [text[:40] for text in cells.dropna().astype(str).str.strip().unique() if text]
            lines.append(f"  {name}: {' | '.join(texts[:2]) or '(empty)'}")
        return "\n".join(lines + (["  ..."] if self.cells.shape[1] > len(lines) else []))

    def heading(self, column: str) -> str:
        return f"{column} ({self.units[column]})" if column in self.units else column

    @property
    def title_text(self) -> str:
        return " ".join(cell for row in self.title for cell in row)

    def distinct(self, column: str) -> tuple[np.ndarray, pd.Series]:
        """A column's different texts, and which of them each row has. Long tables repeat ids and stamps."""
        if column not in self.memo:
            codes, found = pd.factorize(self.cells[column], use_na_sentinel=False)
            texts = pd.Series(found).astype(str).fillna("").str.replace("\u00a0", " ").str.strip()
            self.memo[column] = codes, texts.str.replace(r'^="(.*)"$', r"\1", regex=True)  # ="007" shields from Excel
        return self.memo[column]

    def texts(self, column: str) -> pd.Series:
        return self.distinct(column)[1]

    def combined(self, columns: list[str]) -> np.ndarray:
        """Number the different combinations of these columns' texts, in order of appearance."""
        return combine([self.distinct(name)[0] for name in columns], len(self.cells))

    def rows_with(self, cells: dict[str, list[str]]) -> np.ndarray:
        """The rows in which every column named has one of the texts given for it."""
        wanted = np.ones(len(self.cells), bool)
        for column, texts in cells.items():
            wanted &= self.texts(column).isin(texts).to_numpy()[self.distinct(column)[0]]
        return wanted

    @cached_property
    def holds(self) -> dict[str, str]:
        """What each column mostly holds: 'number', 'date', 'time', 'text' or 'missing'."""
        result = {name: "number" for name, dtype in self.cells.dtypes.items() if dtype.kind in "fiu"}
        rest = [name for name in self.cells if name not in result]
        rows = np.random.default_rng(0).integers(len(self.cells), size=_SAMPLE_ROWS)  # a stride could alias
        for name, cells in zip(rest, self.cells[rest].iloc[rows].to_numpy(object, na_value="").T, strict=True):
            kinds = Counter(map(cell_kind, map(str, cells)))
            if set(kinds) == {"missing"}:
                kinds = Counter(map(cell_kind, self.texts(name)[:_SAMPLE_ROWS]))
            del kinds["missing"]
            result[name] = max(kinds, key=kinds.__getitem__, default="missing")
        return {name: result[name] for name in self.cells}


def _find_header(head: list[list[str]]) -> int:
    """The number of the row that names the most columns of the data below it; 0 if there is none."""
    kinds = [[cell_kind(cell) for cell in row[:100]] for row in head]
    full = [row for row, cells in enumerate(head) if sum(map(bool, cells)) > 1]
    body = full[len(full) // 2 :]
    usual = [Counter(column).most_common(1)[0][0] for column in zip(*(kinds[row] for row in body), strict=True)]
    in_use = [any(column) for column in zip(*(head[row] for row in body), strict=True)]

    def is_named(row: int) -> bool:
        cells = [cell for cell in head[row][:12] if not re.search(r"\d", cell)]
        return any(only(cell, group) for cell in cells for group in ("time", "calendar", "id", "product"))

    def is_data(row: int) -> bool:
        pairs = [pair for pair in zip(kinds[row], usual, strict=True) if pair[1] in ("date", "number")]
        fits = all(kind == wanted or (kind, wanted) == ("missing", "number") for kind, wanted in pairs)
        return fits and ("date" in usual or not is_named(row))

    def merit(row: int) -> tuple[int, int]:
        named = sum(bool(cell) and used for cell, used in zip(head[row], in_use, strict=True))
        are_units = all(re.fullmatch(_UNIT_CELL, cell) for cell in head[row])
        over_dates = any(kind == "date" and has(cell, "time") for cell, kind in zip(head[row], usual, strict=False))
        is_in_place = over_dates and set(kinds[row]) <= {"text", "missing"}
        return named + (0 if are_units else is_named(row) + is_in_place + (row == above[-1])), row

    # A title such as "From, 2024-01-01, 5" looks like data, but the row after it does not.
    pairs = zip(full, full[1:], strict=False)
    first = next((row for row, following in pairs if is_data(row) and is_data(following)), full[1])
    above = [row for row in full if row < first and not is_data(row)]
    above = [row for row in above if ("date", "date") not in zip(kinds[row], usual, strict=True)]
    return max(above, key=merit) + 1 if above else 0


def _units(names: list[str], below: list[list[str]]) -> tuple[dict[str, str], bool]:
    """The columns' units, and whether they have a row of their own."""
    first, second = ({cell_kind(cell) for cell in row[:100]} for row in (below[0], below[-1]))
    if all(re.fullmatch(_UNIT_CELL, cell) for cell in below[0]) or (first <= {"text", "missing"} and "date" in second):
        return dict(zip(names, below[0], strict=True)), True
    signs = [re.search(r"(?i)[€$£%]|(?<=[\d ])k?wh?$", cell) for cell in below[0]]
    return {name: sign[0] for name, sign in zip(names, signs, strict=True) if sign}, False


def _longer_half(cells: pd.DataFrame) -> pd.DataFrame:
    """Of two like tables side by side, such as days beside quarter-hours, the far longer one."""
    names = [name for name in cells if not name.endswith(" #2")]
    if list(cells) != names + [f"{name} #2" for name in names]:
        return cells
    halves = cells[names], cells.drop(columns=names).set_axis(names, axis=1)
    short, long = sorted((half[half[names[0]] != ""] for half in halves), key=len)
    return long if len(long) > 10 * len(short) else cells


def _without_other_rows(table: Table) -> Table:
    """Leave out empty rows, repeated headers, footnotes, and totals that stand where a date or an id should."""
    cells = table.cells
    lead, second = cells.iloc[:, 0].str.strip(), cells.iloc[:, 1].str.strip()
    bare = cells.index[second == ""]
    bare = bare[(cells.loc[bare].iloc[:, 1:] == "").all(axis=1)] if len(bare) else bare
    other = cells.index.isin([row for row in bare if not lead[row] or re.match(r"[#*]|\D*[^\W\d]{3}", lead[row])])
    other |= (lead == cells.columns[0]) & (second == cells.columns[1])
    labels = lead[lead.str.match(r"\D|\d{4}$|\S+ [a-zA-Z]{3}")].unique()
    other |= lead.isin([label for label in labels if is_total(label)])
    if len(labels) and not other.all() and cell_kind(lead[~other].iloc[0]) == "date":
        labels = [label for label in labels if cell_kind(label) != "date" or has(label, "total")]
        other |= lead.isin([label for label in labels if has(label, "total", "summary") or label.isdecimal()])
        worded = cells[lead.isin(labels) & ~other]
        headers = worded[[not re.search(r"\d", "".join(row)) and all(row[:2]) for row in worded.to_numpy()]]
        if any(has(" ".join(row), "export", "generation", "commodity") for row in headers.to_numpy()):
            # Further tables follow. A column of their headings lets their rows be told apart like any others.
            kinds = headers.agg(" ".join, axis=1).reindex(cells.index).ffill().fillna(" ".join(cells.columns))
            cells, other = cells.assign(**{"table type": kinds}), other | lead.isin(labels)
    notes = cells.tail(10)[other.tail(10)].to_numpy().tolist() if other.any() else []
    return replace(table, cells=cells, title=table.title + [row for row in notes if not any(row[1:])]).where(~other)


def under_header(grid: Table, header: int | None) -> Table:
    """Name the columns of a grid of text, and leave out the rows that are not data."""
    cells = grid.cells.set_axis(pd.RangeIndex(1, len(grid.cells) + 1))
    top = cells.head(HEAD_ROWS if cells.shape[1] < 100 else max(40, (header or 0) + 2)).to_numpy().tolist()
    head = [[cell.strip().strip('\ufeff"') for cell in row] for row in top]
    if sum(sum(map(bool, row)) > 1 for row in head) < 2 or (header or 0) >= len(head):
        grid.refuse(f"no table found. It needs a header and rows, or a `separator` in the format. {DOOR}")
    is_stated = header is not None
    header = _find_header(head) if header is None else header
    labels = head[header - 1] if header else [""] * cells.shape[1]
    names: list[str] = []
    seen: Counter[str] = Counter()
    for number, label in enumerate(labels, 1):
        seen[label] += 1
        names.append(f"column {number}" if not label else label if seen[label] == 1 else f"{label} #{seen[label]}")
    units, have_a_row = _units(names, head[header : header + 2])
    cells = cells.iloc[header + have_a_row :].set_axis(names, axis=1)
    unnamed = [name for name, label in zip(names, labels, strict=True) if not label]
    cells = cells.drop(columns=[name for name in unnamed if (cells[name].str.strip() == "").all()])
    title = [row for row in head[: max(header - 1, 0)] if any(row)]
    table = replace(grid, cells=cells, found=grid.found | {"header": header}, title=title, units=units)
    if cells.shape[1] > 1 and len(cells):
        table = _without_other_rows(replace(table, cells=_longer_half(cells)))
    if table.cells.empty or table.cells.shape[1] < 2:
        table.refuse("there are no rows of times and values under the header. Export the data again.")
    last = cells.columns[-1]
    if (
        header
        and not is_stated
        and last in unnamed
        and table.holds[last] == "number"
        and "date" in table.holds.values()
    ):
        row = (cells[last].str.strip() != "").idxmax()
        remedy = f"Quote any decimal commas. If it is a column of its own, set `header` to {header} in the format."
        table.refuse(f"more cells than the header has. {remedy}", row)
    return table
