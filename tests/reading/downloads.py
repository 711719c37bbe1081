"""Writes a known series in the layouts of `downloads.yml`, and reads it back."""

import string
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from tests.planted import read_as
from tests.reading.home import assert_is, series


class Cells(string.Formatter):
    """Numbers take the file's decimal mark, unless the template gives them a format."""

    def __init__(self, mark):
        self.mark = mark

    def format_field(self, value, spelling):
        if not isinstance(value, float):
            return format(value, spelling)
        text = format(round(value, 6), spelling or ".10g")
        return text.translate(str.maketrans(".,", ",.")) if self.mark == "," else text


@dataclass
class Download:
    head: str
    rows: str  # a template for each interval; with `---` between them, one block of rows after another
    zone: str = "Europe/Berlin"
    kind: str = "meters"
    minutes: int = 60
    start: str = "2023-10-27"
    mark: str = "."
    foot: str = ""
    file: str = "export.csv"
    encoding: str = "utf-8"
    newest_first: bool = False
    names_zone: bool = False  # the file is recognised, so that the user need not give the zone
    exports: bool = False
    given: dict = field(default_factory=dict)
    asks: str | None = None
    answer: object = None

    @cached_property
    def values(self):
        use, fed, other = (series(self.minutes, self.start, 4, self.zone, seed) for seed in range(3))
        index, per_hour, step = use.index, 60 / self.minutes, pd.Timedelta(minutes=self.minutes)
        fed = fed.where(index.hour.isin(range(9, 17)), 0.0)
        night = index.hour < 7
        table = pd.DataFrame({"use": use, "fed": fed, "other": other, "high": use * ~night, "low": use * night})
        table = table.assign(net=use - fed, both=use + other, made=fed * 2, cost=(use * 0.3).round(2))
        for name in ("use", "fed", "high", "low", "other"):
            table[f"{name}_wh"] = 1000 * table[name]
            table[f"{name}_kw"] = per_hour * table[name]
            table[f"{name}_w"] = 1000 * per_hour * table[name]
            table[f"{name}_after"] = 4200 + table[name].cumsum()
            table[f"{name}_before"] = table[f"{name}_after"] - table[name]
        table = table.assign(mw=30_000 + 4000 * use, rival=30_000 + 4000 * other, degrees=(10 * other - 3).round(1))
        table = table.assign(mwh=table["mw"] / per_hour, gw=table["mw"] / 1000, fahrenheit=table["degrees"] * 1.8 + 32)
        table = table.assign(price=100 * use - 10, cents=10 * use - 1, per_kwh=use / 10 - 0.01, other_price=100 * other)
        end = index + step
        times = {"s": index, "e": end, "last": end - pd.Timedelta(seconds=1), "epoch": index.as_unit("s").asi8}
        times |= {"utc": index.tz_convert("UTC"), "utc_end": end.tz_convert("UTC"), "cet": index.tz_convert("CET")}
        times |= {"cet_end": end.tz_convert("CET"), "e24": end.strftime("%H:%M").str.replace("00:00", "24:00")}
        times |= {
            "n": use.groupby(index.date).cumcount() + 1,
            "hour_end": index.hour + 1,
            "row": range(1, len(use) + 1),
        }
        return table.assign(**times, quarter=index.minute // 15 + 1, band=np.where(night, "Night", "Day"))

    def write(self, folder):
        records = self.values.to_dict("records")[:: -1 if self.newest_first else 1]
        lines = [self.head]
        for number, block in enumerate(self.rows.split("\n---\n")):
            lines += [block] if number % 2 else [Cells(self.mark).format(block, **record) for record in records]
        text, path = "\n".join([*lines, self.foot]).replace("→", "\t"), Path(folder, self.file)
        if path.suffix == ".xlsx":
            pd.DataFrame([line.split(";") for line in text.splitlines()]).to_excel(path, header=False, index=False)
        else:
            path.write_bytes(text.encode(self.encoding))
        return path

    def read(self, path, **answers):
        given = {name.removeprefix(f"{self.kind}_"): value for name, value in (self.given | answers).items()}
        parameters = {f"{self.kind}_{name}": given.get(name) for name in ("unit", "format", "zone")}
        clock = "load_timezone" if self.kind == "temperature" else f"{self.kind}_timezone"
        parameters[clock] = given.get("timezone", None if self.names_zone else self.zone)
        return read_as(self.kind, path, **parameters)

    def verify(self, reading):
        truth = self.values[{"meters": "use", "load": "mw", "prices": "price", "temperature": "degrees"}[self.kind]]
        fed, is_register = self.values["fed"], reading.recipe.cumulative and "_before" in self.rows
        assert_is(reading.frame, truth[:-1] if is_register else truth)
        assert str(reading.frame.index.tz) == self.zone
        if self.exports:
            assert_is(reading.exports, fed[:-1] if is_register else fed)
        else:
            assert reading.exports is None or not reading.exports.any(axis=None)
