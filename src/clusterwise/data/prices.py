"""Exchange prices per MWh, on the market's own clock."""

from dataclasses import replace
from typing import Any

from clusterwise.data.catalogue import Source
from clusterwise.data.clock import step_of
from clusterwise.data.gaps import interpolate_short
from clusterwise.data.reading import Reading, read_source


def read_prices(
    source: Source,
    timezone: str | None = None,
    unit: str | None = None,
    zone: str | None = None,
    prices_format: Any = None,
    site_timezone: str | None = None,
) -> Reading:
    """`site_timezone` is the meters' clock, which serves where nothing says where the market is."""
    source = replace(source, format={"site": site_timezone} | source.format)
    reading = read_source(source, "prices", prices_format, timezone=timezone, unit=unit, zone=zone)
    frame = interpolate_short(reading.frame, step_of(reading.frame.index))
    filled = frame["prices"].count() - reading.frame["prices"].count()
    notes = [f"Filled {filled} missing prices from their neighbours."] if filled else []
    return replace(reading, frame=frame, notes=reading.notes + notes)
