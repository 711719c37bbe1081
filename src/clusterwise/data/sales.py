"""Sales by week or month."""

from collections.abc import Sequence
from typing import Any

from clusterwise.data.catalogue import Source
from clusterwise.data.reading import Reading, read_source


def read_sales(
    source: Source,
    sales_format: Any = None,
    period: str | None = None,
    drivers: Sequence[str] | None = (),
    groups: Sequence[str] | None = (),
) -> Reading:
    """`period` is week or month; by default the file's, and months for daily rows."""
    drivers = drivers or source.settings.get("sales_drivers")
    groups = groups or source.settings.get("sales_groups")
    reading = read_source(source, "sales", sales_format, wanted_period=period, drivers=drivers, groups=groups)
    reading.recipe.groups = list(groups or [])  # spelt as they were asked for, like the columns of the keys
    return reading
