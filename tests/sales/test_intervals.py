import numpy as np
import pandas as pd
import pytest

from clusterwise.sales.blend import Blend
from clusterwise.sales.history import SalesTable
from clusterwise.sales.intervals import product_forecasts, total_forecasts
from clusterwise.scores import interval_scores
from tests.sales.model import at_end, monthly

BLEND = Blend({"ets": 1, "theta": 1, "yearly_mean": 1})


def coverage(table):
    return interval_scores(table)["coverage_90"]


def test_coverage_holds_for_each_kind_of_product_and_lead():
    random = np.random.default_rng(0)
    walks = 500 + random.normal(0, 5, (72, 300)).cumsum(axis=0)
    frame = monthly(np.hstack([walks, random.poisson(50, (72, 300)), random.poisson(0.4, (72, 300))]))
    table = product_forecasts(BLEND, SalesTable(frame, 12).at(60))
    assert coverage(table) == pytest.approx(0.9, abs=0.02)
    assert table.groupby(table["product"] // 300).apply(coverage).between(0.83, 0.96).all()
    assert table.groupby("lead").apply(coverage).between(0.85, 0.95).all()


@pytest.mark.parametrize("shared_noise", [0, 10])
def test_totals_add_up_and_have_intervals_of_their_own(shared_noise):
    random = np.random.default_rng(0)
    frame = monthly(random.normal(100, 10, (60, 1000)) + random.normal(0, shared_noise, (60, 50)).repeat(20, axis=1))
    history = SalesTable(frame, 12).at(48)
    stores = pd.DataFrame({"store": [f"s{number // 20}" for number in range(1000)]})
    parts = product_forecasts(BLEND, history).join(stores, on="product")
    sums = parts.groupby(["store", "month"], sort=False).sum()
    totals = total_forecasts(BLEND, history, stores)
    by_store = totals[totals["grouping"] == "store"].set_index(["group", "month"]).loc[sums.index]
    assert by_store["forecast"].tolist() == pytest.approx(sums["forecast"].tolist())
    assert totals.loc[totals["group"] == "total", "forecast"].sum() == pytest.approx(parts["forecast"].sum())
    assert coverage(by_store) == pytest.approx(0.92, abs=0.05)
    narrowing = (by_store["upper_90"] - by_store["lower_90"]).mean() / (sums["upper_90"] - sums["lower_90"]).mean()
    assert narrowing == pytest.approx(np.sqrt((shared_noise**2 + 100 / 20) / (shared_noise**2 + 100)), rel=0.25)


def test_groups_of_the_same_name_stay_apart():
    groups = pd.DataFrame({"store": ["1", "2"], "brand": ["2", "2"]})
    totals = total_forecasts(BLEND, at_end(monthly(np.ones((8, 2))), 1), groups)
    assert totals["group"].tolist() == ["total", "store 1", "store 2", "brand 2"]


def test_a_lone_product_s_intervals_widen_as_its_history_shrinks():
    widths = {}
    for months in (6, 48):
        samples = np.random.default_rng(0).normal(100, 10, (25, months + 12))
        table = pd.concat([product_forecasts(BLEND, SalesTable(monthly(row), 12).at(months)) for row in samples])
        assert coverage(table) > 0.86
        widths[months] = (table["upper_90"] - table["lower_90"]).mean()
    assert widths[6] > 1.2 * widths[48]


def test_the_zeros_before_a_launch_do_not_narrow_its_intervals():
    sales = np.random.default_rng(0).poisson(0.5, (48, 600)).astype(float)
    sales[:32, :200] = 0
    sales[32, :200] += 1
    table = product_forecasts(BLEND, SalesTable(monthly(sales), 12).at(36))
    assert coverage(table[table["product"] < 200]) > 0.88


def test_skewed_sales_miss_as_often_below_as_above():
    frame = monthly(np.random.default_rng(0).lognormal(4, 0.7, (60, 300)))
    table = product_forecasts(BLEND, SalesTable(frame, 12).at(48))
    misses = [(table["actual"] < table["lower_90"]).mean(), (table["actual"] > table["upper_90"]).mean()]
    assert misses == pytest.approx([0.05, 0.05], abs=0.02)
