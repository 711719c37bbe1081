"""Regular time indexes, for the methods."""

import pandas as pd

from clusterwise.reading.assemble.intervals import DAY, HOUR, regrid, step_of, to_minutes

__all__ = ["DAY", "HOUR", "local_days", "regrid", "step_of", "to_minutes"]


def local_days(index: pd.DatetimeIndex) -> pd.DatetimeIndex:
    return index.tz_localize(None).normalize()
