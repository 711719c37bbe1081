"""`clusterwise check`: how a file is understood, and a study file to start from."""

import json
import tempfile
from pathlib import Path
from typing import Any

import pandas as pd

from clusterwise.data import names
from clusterwise.data.catalogue import catalogue, locate
from clusterwise.data.cells import cell_kind, read_table
from clusterwise.data.formats import Format, find, with_layout
from clusterwise.data.load import read_load, read_temperature
from clusterwise.data.meters import quality, store_meters
from clusterwise.data.prices import read_prices
from clusterwise.data.reading import Reading
from clusterwise.data.sales import read_sales
from clusterwise.errors import InputError, MissingSetting
from clusterwise.parameters import INPUTS

_STAND_INS = {"meters_unit": "kWh", "prices_unit": "EUR/MWh"}


def kind_of(name: str) -> str:
    """What a file holds, from its layout or its columns' names."""
    if name in catalogue():
        return catalogue()[name]["kind"]
    table = read_table(locate(name, "load").files[0])
    columns = list(table.cells.columns)
    if kind := with_layout(table, Format()).kind:
        return kind
    if find("product.*|item.*|sku|article.*", columns) or sum(cell_kind(column) == "date" for column in columns) > 2:
        return "sales"
    if find(names.ID, columns) or "kwh" in " ".join(columns).lower() and not find(names.VALUES["prices"], columns):
        return "meters"
    for kind in ("load", "prices", "temperature", "sales", "meters"):
        if find(names.VALUES[kind], columns):
            return kind
    dates = [column for column in columns[:3] if table.holds(column) == "date"]
    if len(columns) > 2 and dates:  # one column for each series: stamps with a time of day are meters'
        return "meters" if table.cells[dates[0]].astype(str).str.contains(r"[1-9]:\d\d").any() else "sales"
    raise InputError(f"{table.path}: its columns do not say what it holds. Add --as with one of {', '.join(INPUTS)}.")


def _read(name: str, kind: str, given: dict[str, Any]) -> tuple[Reading, dict[str, str]]:
    """The reading, and the facts that are particular to its kind."""
    source, form, unit = locate(name, kind), given.get(f"{kind}_format"), given.get(f"{kind}_unit")
    zone = given.get("load_timezone" if kind == "temperature" else f"{kind}_timezone")
    if kind == "meters":
        with tempfile.TemporaryDirectory() as folder:
            meters, reading = store_meters(
                source, Path(folder), timezone=zone, unit=unit, meters_format=form, start="1900-01-01", end="2200-01-01"
            )
            parts = meters.map(lambda part: (quality(part), 0 if part.exports is None else part.exports.sum().sum()))
        table, fed_in = pd.concat(table for table, _ in parts), sum(kwh for _, kwh in parts)
        gaps = round(((1 - table["coverage"]) * len(meters.index)).sum())
        return reading, {
            "meters": f"{len(table):,}: {', '.join(table.index[:5])}{', ...' * (len(table) > 5)}",
            "total": f"{(table['kwh'] - table['filled_kwh']).sum():,.2f} kWh"
            + f", and {fed_in:,.2f} kWh exported" * bool(fed_in),
            "status": ", ".join(f"{count} {status}" for status, count in table["status"].value_counts().items()),
            "gaps": f"{gaps:,} readings missing, "
            f"{table['filled'].sum():,} more filled in with {table['filled_kwh'].sum():,.2f} kWh",
        }
    if kind == "load":
        load = read_load(name, zone, None, unit, form)
        reading, hours = load.reading, load.frame
        facts = {
            "repairs": f"{hours['fault'].sum()} faults removed, {hours['filled'].sum()} hours filled",
            "also": ", ".join(column for column in ("temperature", "operator") if hours[column].notna().any()),
        }
    elif kind == "prices":
        reading, facts = (
            read_prices(source, zone, unit, given.get("prices_zone"), form, given.get("meters_timezone")),
            {},
        )
    elif kind == "temperature":
        reading, facts = read_temperature(source, zone, unit, form), {}
    else:
        reading = read_sales(source, form)
        facts = {"products": f"{reading.frame.shape[1]:,}: {', '.join(reading.frame.columns[:5])}"}
    values = reading.frame.stack()
    total = f"{values.sum():,.2f}, " * (kind in ("load", "sales"))
    return reading, {
        "total": f"{total}mean {values.mean():,.2f} over {values.count():,} values",
        "gaps": f"{values.isna().sum():,} values missing",
    } | facts


def check(name: str, kind: str | None, given: dict[str, Any]) -> str:
    kind = kind or kind_of(name)
    # To show as much as possible, what the file does not say gets a stand-in, and is listed as still needed.
    needed: dict[str, MissingSetting] = {}
    while True:
        try:
            reading, facts = _read(name, kind, given | {key: _STAND_INS.get(key, "UTC") for key in needed})
            break
        except MissingSetting as missing:
            needed[missing.parameter] = missing
        except InputError as error:
            if any("timezone" in key for key in needed) and "two different values" in str(error):
                raise next(iter(needed.values())) from None
            raise
    facts = {"holds": kind} | reading.summary() | facts
    for key in needed:
        facts["unit" if key.endswith("unit") else "time zone"] = (
            f"not in the file; {_STAND_INS.get(key, 'UTC')} stands in here"
        )
    lines = [f"# {key:<10} {value}" for key, value in facts.items() if value]
    lines += [f"# {'note':<10} {note}" for note in reading.notes]
    lines = [" ".join(line.splitlines()) for line in lines]
    lines += ["", "# A study file to start from. Save this as study.yml, then: clusterwise run study.yml"]
    lines += [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in ({kind: name} | given).items()]
    lines += [f"{key}:  # needed, such as {_STAND_INS.get(key, 'Europe/Helsinki')}" for key in needed]
    if partner := {"temperature": "load", "prices": "meters"}.get(kind):
        lines.append(f"{partner}:  # needed: the file that these go with")
    if kind == "load" and not (reading.country or "country" in given):
        lines.append("country:  # for public holidays, such as GR or AU-VIC")
    return "\n".join(lines)
