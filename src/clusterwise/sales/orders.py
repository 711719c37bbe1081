"""The table that a planner orders from."""

import numpy as np
import pandas as pd

from clusterwise.sales.arrays import share_of_zeros
from clusterwise.sales.blend import Blend
from clusterwise.sales.calendar import period_names
from clusterwise.sales.history import History
from clusterwise.sales.intervals import product_forecasts


def product_flags(history: History) -> pd.Series:
    """Each product that has had a figure: "stopped", "new", "mostly_zero" or "regular", the first that applies.

    A new product first sold in the last half year, after the table began.
    """
    table = history.table
    sales = table.values[: history.origin]
    stopped = ~table.on_sale(history.origin)
    stopped[history.columns] = history.discontinued
    first_sale = (sales > 0).argmax(axis=0)
    new = first_sale >= max(1, len(sales) - table.season // 2)
    mostly_zero = share_of_zeros(sales[-2 * table.season :]) > 0.5
    flags = np.select([stopped, new, mostly_zero], ["stopped", "new", "mostly_zero"], "regular")
    return pd.Series(flags, table.frame.columns.rename("product"), name="flag")[~np.isnan(sales).all(axis=0)]


def order_table(blend: Blend, history: History) -> pd.DataFrame:
    """Forecast, bounds and flag for each product and period ahead. A product without recent figures gets zeros."""
    flags = product_flags(history)
    rows = pd.MultiIndex.from_product([flags.index, period_names(history.periods[len(history) :])])
    forecasts = product_forecasts(blend, history).drop(columns=["lead", "actual"]).set_index(rows.names)
    return forecasts.reindex(rows, fill_value=0.0).assign(flag=flags.to_numpy().repeat(history.horizon)).reset_index()
