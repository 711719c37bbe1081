"""Planted sales, and the recommended model as notebook 10 builds it."""

import re

import nbformat
import numpy as np
import pandas as pd

from clusterwise.files import BUNDLED
from clusterwise.sales.blend import Blend
from clusterwise.sales.history import SalesTable

_DEFINING = re.compile(r"^(import |(seasons|networks|members|recommended) = |def members_with)", re.MULTILINE)


def recommended() -> Blend:
    """From the notebook's own cells, so that tests and benchmarks cannot drift from it."""
    namespace = {}
    for cell in nbformat.read(BUNDLED / "notebooks/10_sales_forecast_ahead.ipynb", 4).cells:
        if cell.cell_type == "code" and (cell.metadata.get("tags") or _DEFINING.search(cell.source)):
            exec(cell.source.partition("nb = Notebook")[0], namespace)
    return namespace["recommended"]


def monthly(values):
    return pd.DataFrame(
        np.array(values, float), pd.period_range("2015-01", periods=len(values), freq="M", name="month")
    )


def weekly(values, start="2022-01-03"):
    return pd.DataFrame(np.array(values, float), pd.period_range(start, periods=len(values), freq="W", name="week"))


def at_end(frame, horizon=12):
    return SalesTable(frame, horizon).at(len(frame))


def promoted(products, weeks=80, level=200, seed=0):
    """Sales that double in a promotion and have a price elasticity of -2, and those two drivers."""
    random = np.random.default_rng(seed)
    promotion = random.random((weeks, products)) < 0.2
    price = random.uniform(1.6, 2.4, (weeks, products)).round(2)
    sales = random.poisson(level * 2**promotion * (price / 2) ** -2)
    return weekly(sales), {"price": weekly(price), "promotion": weekly(promotion)}
