import numpy as np
import pytest
from sklearn.linear_model import Ridge

from clusterwise.sales import simple
from clusterwise.sales.backtest import (
    as_forecasters,
    backtest,
    backtest_windows,
    error_scales,
    mean_scores,
    scaled_errors,
)
from clusterwise.sales.blend import Blend
from clusterwise.sales.history import SalesTable
from clusterwise.sales.seasons import SharedSeasons
from tests.planted import sales_frame
from tests.sales.model import monthly


def test_scaled_errors_by_hand():
    scales = error_scales(np.arange(24.0)[:, None], 12)
    errors = scaled_errors(scales, np.array([[24.0], [25]]), np.array([[27.0], [21]])).iloc[0]
    assert errors.tolist() == pytest.approx([3.5 / 12, 12.5**0.5, -1, 49])


def test_rmsse_scales_from_the_first_sale():
    assert error_scales(np.array([[0.0], [0], [0], [4], [2], [0]]), 1)[1].item() == 4


@pytest.mark.parametrize(
    ("months", "windows"),
    [(6, []), (7, [range(6, 7)]), (30, [range(20, 30)]), (84, [range(72, 84), range(60, 72), range(48, 60)])],
)
def test_the_backtest_shortens_with_the_history(months, windows):
    assert backtest_windows(SalesTable(monthly(np.arange(months)), 12)) == windows


def test_any_regressor_is_scored_under_its_name():
    table = SalesTable(sales_frame(), 12)
    models = as_forecasters({"mine": Ridge(100), "naive": simple.naive}, SharedSeasons())
    mase = mean_scores(backtest(models, table, backtest_windows(table)), ["model"])["mase"]
    assert mase["mine"] < 0.5 * mase["naive"]


def test_shared_work_is_done_once():
    origins = []

    def counted(history):
        origins.append(history.origin)
        return simple.naive(history)

    table = SalesTable(sales_frame(), 12)
    models = {"alone": counted, "one": Blend({"a": counted}), "other": Blend({"a": counted, "b": simple.zeros})}
    backtest(models, table, backtest_windows(table))
    assert len(origins) == len(set(origins)) > 3
