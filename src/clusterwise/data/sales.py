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
    drivers, groups = drivers or source.settings.get("sales_drivers"), groups or source.settings.get("sales_groups")
    return read_source(source, "sales", sales_format, wanted_period=period, drivers=drivers, groups=groups)
