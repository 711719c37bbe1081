import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

from clusterwise import InputError
from clusterwise.sales import SalesTable, order_levels, product_forecasts, read_stock
from tests.planted import sales_frame
from tests.sales.model import at_end, daily, monthly, recommended, weekly
from tests.sales.test_blend import QUICK, RECOMMENDED

DAILY = recommended("day")
BOUNDS = ["lower_90", "lower_80", "forecast", "upper_80", "upper_90"]


def test_each_kind_of_product_is_flagged_and_forecast():
    frame = sales_frame(7, 40).set_axis(["late", "gone", "dropped", "rare", "returns", "unsold", "empty"], axis=1)
    frame.loc[: frame.index[-5], "late"] = np.nan
    frame.loc[frame.index[-8] :, "gone"] = np.nan
    frame.loc[frame.index[-3] :, "dropped"] = 0
    frame["rare"] = np.resize([0, 0, 3, 0, 0, 0, 1], 40)
    frame.iloc[[10, 11], 4] = [np.nan, -20]
    frame = frame.assign(unsold=0.0, empty=np.nan)
    history = at_end(frame, 24)
    assert history.table.flags(40).tolist() == ["new", "stopped", "stopped", "mostly_zero", "regular", "mostly_zero"]
    products = product_forecasts(RECOMMENDED, history).groupby("product")
    assert set(products.size()) == {24}
    means = products["forecast"].mean()
    assert means[["dropped", "unsold"]].tolist() == [0, 0] and "gone" not in means
    assert means[["late", "rare"]].tolist() == pytest.approx(frame[["late", "rare"]].mean().tolist(), rel=0.5)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@given(
    arrays(
        float, st.tuples(st.integers(6, 40), st.integers(1, 4)), elements=st.sampled_from([0, 1, 7, 1e6, -2, np.nan])
    )
)
def test_any_ragged_table_gives_finite_ordered_bounds(values):
    values[-1, 0] = 3
    bounds = product_forecasts(QUICK, at_end(monthly(values), 5))[BOUNDS].to_numpy()
    assert np.isfinite(bounds).all() and (np.diff(bounds) >= 0).all()
    assert (bounds >= 0).all()


def test_a_slow_start_in_a_short_table_is_not_new():
    sales = np.ones((20, 3))
    sales[:3, 1] = sales[:15, 2] = 0
    sales[15:, 2] = 5
    assert SalesTable(weekly(sales), 4).flags(20).tolist() == ["regular", "regular", "new"]


@pytest.mark.parametrize(("mean", "level"), [(0.5, 0.9), (40, 0.8), (40, 0.95)])
def test_orders_keep_their_service_level_with_the_stock_that_theory_asks(mean, level):
    history = SalesTable(daily(np.random.default_rng(0).poisson(mean, (127, 600))), 7).at(120)
    orders = order_levels(DAILY, history, 4, level)
    assert (orders["actual"] <= orders["order_up_to"]).mean() == pytest.approx(level, abs=0.03)
    assert orders["order_up_to"].mean() == pytest.approx(stats.poisson.ppf(level, 4 * mean), rel=0.03, abs=0.6)


def test_a_stock_list_is_matched_by_its_keys_or_its_first_column():
    keys = pd.DataFrame({"store": ["north", "north", "south"], "article": ["101", "102", "101"]}, ["a", "b", "c"])
    stock = pd.DataFrame({"Store": ["South", "north", "north"], "Article": [101, 101, 101], "on hand": [7, 1, 2]})
    assert read_stock(stock, keys).dropna().to_dict() == {"a": 3, "c": 7}
    assert read_stock(pd.DataFrame({"name": ["b"], "cost": [9], "stock": [4]}), keys).dropna().to_dict() == {"b": 4}
    with pytest.raises(InputError, match="no row names a product .* store, article, stock"):
        read_stock(pd.DataFrame({"name": ["z"], "stock": [4]}), keys)
    with pytest.raises(InputError, match="which holds the stock"):
        read_stock(pd.DataFrame({"name": ["b"], "cost": [9], "left": [4]}), keys)
