"""What reading an input gives back."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd


@dataclass
class Reading:
    """What one or more files hold, and how they were understood."""

    frame: pd.DataFrame  # regular in time, on the site's clock
    unit: str
    layout: str
    columns: str
    file_step: int  # minutes
    notes: list[str] = field(default_factory=list)
    exports: pd.DataFrame | None = None
    country: str | None = None
    files: list[Path] = field(default_factory=list)
    includes_vat: bool = False  # prices only
    drivers: dict[str, pd.DataFrame] = field(default_factory=dict)  # sales only; may run on past the last sales
    keys: pd.DataFrame | None = None  # sales only: each series' key and group columns
    unnamed: bool = False  # a single meter that only its file's name identifies

    def summary(self) -> dict[str, str]:
        """How the files were understood, for people."""
        index = self.frame.index
        facts = {
            "files": f"{len(self.files)}",
            "layout": self.layout,
            "columns": self.columns,
            "unit": self.unit,
        }
        if not self.file_step:
            return facts | {"step": index.name, "span": f"{index[0]} to {index[-1]}"}
        span = f"{index[0]:%Y-%m-%d %H:%M} to {index[-1]:%Y-%m-%d %H:%M} (interval starts)"
        return facts | {"time zone": str(index.tz), "step": f"{self.file_step} minutes", "span": span}
