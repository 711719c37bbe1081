"""From a study's parameters to its inputs. `check` and the notebooks both read through here."""

from dataclasses import dataclass, replace
from typing import Any

from clusterwise.data.catalogue import Source, locate
from clusterwise.data.gaps import interpolate_short
from clusterwise.data.load import Load, read_load, read_temperature
from clusterwise.data.meters import Meters, store_meters
from clusterwise.data.reading import Parameters, Reading, read_source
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


def read_prices(source: Source, parameters: Parameters) -> Reading:
    """Per MWh, on the market's clock. The meters' clock serves where nothing says where the market is."""
    source = replace(source, format={"site": parameters.get("meters_timezone")} | source.format)
    reading = read_source(source, "prices", parameters)
    frame = interpolate_short(reading.frame)
    if filled := frame["prices"].count() - reading.frame["prices"].count():
        reading.notes.append(f"Filled {filled} missing prices from their neighbours.")
    return replace(reading, frame=frame)


def read_input(kind: str, parameters: Parameters, folder: Any = None) -> Input:
    """Read load, temperature, meters, prices or sales. The parts of meters are written to `folder`."""
    source = locate(parameters[kind], kind)
    if kind == "load":
        load = read_load(source, parameters)
        readings = {kind: load.reading} | ({"temperature": load.weather} if load.weather else {})
        return Input(load.reading, load.sources, readings, load=load)
    if kind == "meters":
        meters, reading = store_meters(source, parameters, folder)
        return Input(reading, [source], {kind: reading}, meters=meters)
    reading = {"prices": read_prices, "sales": read_sales, "temperature": read_temperature}[kind](source, parameters)
    return Input(reading, [source], {kind: reading})
