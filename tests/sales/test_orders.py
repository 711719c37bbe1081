import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from clusterwise.sales import product_forecasts
from tests.planted import sales_frame
from tests.sales.model import at_end, monthly
from tests.sales.test_blend import QUICK, RECOMMENDED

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
    assert (bounds >= 0).all() or (values < 0).any()
