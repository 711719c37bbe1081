"""From a study's parameters to its inputs. `check` and the notebooks both read through here."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clusterwise.data.catalogue import Source, locate
from clusterwise.data.load import Load, read_load, read_temperature
from clusterwise.data.meters import Meters, exports_are_a_file, store_meters
from clusterwise.data.prices import read_prices
from clusterwise.data.reading import Reading
from clusterwise.data.sales import read_sales


@dataclass
class Input:
    reading: Reading  # its notes are those of all the `readings`
    sources: list[Source]
    readings: dict[str, Reading]  # by kind: the input's own, and a load's temperature
    load: Load | None = None
    meters: Meters | None = None

    @property
    def name(self) -> str:
        return self.sources[0].name

    @property
    def settings(self) -> dict[str, Any]:
        """What the catalogue knows of a data set, such as its country."""
        return self.sources[0].settings


def read_input(kind: str, parameters: Mapping[str, Any], folder: Path | None = None) -> Input:
    """Read load, temperature, meters, prices or sales. The parts of meters are written to `folder`."""
    get = parameters.get
    unit, form = get(f"{kind}_unit"), get(f"{kind}_format")
    if kind == "load":
        temperature = map(get, ("temperature", "temperature_unit", "temperature_format", "temperature_forecast"))
        series = (parameters[kind], get("load_timezone"), get("country"), unit, form)
        load = read_load(*series, *temperature, weather=get("load_weather"), step=get("load_step_minutes") or 60)
        readings = {kind: load.reading} | ({"temperature": load.weather} if load.weather else {})
        return Input(load.reading, load.sources, readings, load=load)
    sources, meters = [locate(parameters[kind], kind)], None
    if kind == "meters":
        if folder is None:
            raise TypeError("Meters need a folder for their parts.")
        settings = {name: get(f"meters_{name}") for name in ("timezone", "exports", "start", "end")}
        settings |= {"unit": unit, "meters_format": form, "scheduler": get("scheduler")}
        meters, reading = store_meters(sources[0], folder, **settings)
        if exports_are_a_file(get("meters_exports")):
            sources.append(locate(parameters["meters_exports"], kind))
    elif kind == "prices":
        reading = read_prices(
            sources[0], get("prices_timezone"), unit, get("prices_zone"), form, get("meters_timezone")
        )
    elif kind == "sales":
        reading = read_sales(sources[0], form, get("sales_period"), get("sales_drivers"), get("sales_groups"))
    else:
        reading = read_temperature(sources[0], get("load_timezone"), unit, form, get("load_weather") or ())
    return Input(reading, sources, {kind: reading}, meters=meters)
