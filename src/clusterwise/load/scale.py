"""The scales on which a load is modelled and scored. Both depend on whether it comes near zero."""

from typing import Any

import numpy as np
import pandas as pd

from clusterwise.data.gaps import NEAR_ZERO, nears_zero
from clusterwise.names import three_digits


class Scale:
    """Turns loads of any sign into levels: their logarithm above a knee, continued as a straight line below it.

    The knee lies below a `past` that stays far from zero, and above any other. So demand changes by
    factors, and a net load by amounts.
    """

    def __init__(self, past: pd.Series) -> None:
        self.is_linear = nears_zero(past)
        self.knee = (10 * past.abs().max() or 1.0) if self.is_linear else NEAR_ZERO * past.mean()

    def level(self, load: Any) -> Any:
        ratio = load / self.knee
        return np.log(np.maximum(ratio, 1)) + np.minimum(ratio - 1, 0)

    def load(self, level: Any) -> Any:
        return self.knee * (np.exp(np.maximum(level, 0)) + np.minimum(level, 0))


class ErrorMeasure:
    """How forecasts of these loads are scored: by MAPE, or by MAE in their `unit` if any of them nears zero.

    `name` is "mape" or "mae", `unit` is that of the errors, and `reason` explains a choice of MAE.
    """

    def __init__(self, *loads: pd.Series, unit: str = "") -> None:
        self.name = "mape"
        self.unit = "%"
        self.reason = ""
        if any(map(nears_zero, loads)):
            self.name = "mae"
            self.unit = "" if unit == "as in the file" else unit
            self.reason = "Errors are mean absolute errors (MAE): the load nears zero, where a percentage has no limit."

    def errors(self, actual: Any, forecast: Any) -> Any:
        return 100 * np.abs(forecast / actual - 1) if self.name == "mape" else abs(forecast - actual)

    def text(self, error: float) -> str:
        return f"{error:.2f} %" if self.name == "mape" else f"{three_digits(error)} {self.unit}".strip()
