"""What reading an input gives back, and the three steps that lead to it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from clusterwise.reading.check import check_records
from clusterwise.reading.describe import describe
from clusterwise.reading.describe_rows import OtherCommodity
from clusterwise.reading.questions import Questions
from clusterwise.reading.read import Records, read
from clusterwise.reading.recipe import Recipe
from clusterwise.reading.table import Table


def _some(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")


@dataclass
class Reading:
    """What one or more files hold, and how they were understood."""

    frame: pd.DataFrame  # regular in time, on the site's clock; for sales, by period
    unit: str
    recipe: Recipe  # the first file's
    file_step: int  # minutes; 0 for sales
    notes: list[str] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    exports: pd.DataFrame | None = None
    missing: int = 0  # readings that the files lack, before any are filled in
    drivers: dict[str, pd.DataFrame] = field(default_factory=dict)  # of sales; they may run on past the last sales
    keys: pd.DataFrame | None = None  # of sales: each series' key and group columns

    @property
    def layout(self) -> str:
        return self.recipe.layout

    @property
    def country(self) -> str | None:
        return self.recipe.country

    @property
    def includes_vat(self) -> bool:
        return bool(self.recipe.includes_vat)

    def summary(self) -> dict[str, str]:
        """How the files were understood, for people."""
        index, recipe = self.frame.index, self.recipe
        columns = _some([*recipe.parts.values(), *(recipe.id or []), *(recipe.value or []), *(recipe.export or [])])
        facts = {"files": f"{len(self.files)}", "layout": self.layout, "columns": columns}
        if recipe.ignore:
            facts["left out"] = _some(recipe.ignore)
        facts["unit"] = self.unit
        if not self.file_step:
            return facts | {"step": index.name, "span": f"{index[0]} to {index[-1]}"}
        span = f"{index[0]:%Y-%m-%d %H:%M} to {index[-1]:%Y-%m-%d %H:%M} (interval starts)"
        return facts | {"time zone": str(index.tz), "step": f"{self.file_step} minutes", "span": span}


def read_all(
    tables: Iterable[Table], questions: Questions, notes: list[str]
) -> Iterator[tuple[Table, Recipe, Records]]:
    """Describe, read and check each table. A download may hold gas beside electricity."""
    left_out, any_read = None, False
    for table in tables:
        try:
            recipe = describe(table, questions)
        except OtherCommodity as error:
            left_out = error
            notes.append(f"Left out {table}, which is not electricity.")
            continue
        records, any_read = read(table, recipe), True
        check_records(table, records, recipe, questions)
        yield table, recipe, records
    if left_out and not any_read:
        raise left_out
