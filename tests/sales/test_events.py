import numpy as np
import pandas as pd
import pytest
from dateutil.easter import easter
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from clusterwise.sales import SalesTable, event_effects, product_forecasts, simple
from clusterwise.sales.baseline import WithLift
from tests.sales.model import daily, recommended, weekly

DAILY = recommended("day")
WEEK = np.array([1, 1, 1, 1, 1.3, 2, 0])  # from Monday; closed on Sundays


def test_easter_is_followed_to_its_new_week_where_it_is_no_day_off():
    frame = weekly(np.random.default_rng(0).normal(100, 3, (175, 5)), start="2021-01-04")
    easters = pd.to_datetime([easter(year) for year in range(2021, 2025)]).to_period("W")
    frame.loc[easters] *= 2
    history = SalesTable(frame, 5, country="US").at(frame.index.get_loc(easters[-1]) - 2)
    assert WithLift(simple.yearly_mean)(history).mean(axis=1) == pytest.approx([100, 100, 200, 100, 100], rel=0.06)
    effect = event_effects(history).loc["Week up to Easter"]
    assert effect["lower"] < 100 < effect["upper"] < 110 and effect["times"] == 3


def test_weekdays_closed_days_and_the_users_events_are_forecast():
    truth = daily(100 * np.resize(WEEK, 434)[:, None] * [1, 2, 3], start="2023-01-02")
    events = {"Fair": ["2023-03-08", "2023-09-12", "2024-02-28"], "Count": ["2023-06-13", "2024-03-05"]}
    events["Closed"] = ["2024-03-07"]
    truth.loc[pd.PeriodIndex(events["Fair"], freq="D")] *= 2
    truth.loc[pd.PeriodIndex(events["Count"] + events["Closed"], freq="D")] = 0
    frame = daily(np.random.default_rng(0).poisson(truth), start="2023-01-02")
    forecast = DAILY(SalesTable(frame[:420], 14, events=events).at(420))
    assert forecast == pytest.approx(truth[420:].to_numpy(), rel=0.1)


def test_a_busy_saturday_that_was_a_holiday_does_not_make_holidays_busy():
    frame = daily(np.random.default_rng(0).poisson(100 * np.resize(WEEK, 70), (3, 70)).T, start="2026-10-12")
    forecast = DAILY(SalesTable(frame, 7, country="FI").at(70))  # All Saints' Day is past, and Christmas ahead
    assert forecast[3:5] == pytest.approx(100, rel=0.1)


def test_a_break_that_is_over_does_not_lower_the_forecast_and_one_that_lasts_ends_it():
    sales = np.random.default_rng(0).poisson(100 * np.resize(WEEK, 140), (2, 140)).T
    sales[110:135, 0] = sales[120:, 1] = 0
    reopened, shut = DAILY(SalesTable(daily(sales), 7).at(140)).T
    assert reopened == pytest.approx(100 * WEEK, rel=0.1) and not shut.any()


def test_later_days_never_change_an_earlier_forecast():
    frame = daily(np.random.default_rng(0).poisson(20, (500, 9)))
    changed = frame.copy()
    changed.iloc[450:] = 0
    cut, whole = (DAILY(SalesTable(sales, 14, country="FI").at(450)) for sales in (frame[:450], changed))
    assert np.array_equal(cut, whole)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=25)
@given(
    arrays(float, st.tuples(st.integers(14, 60), st.integers(1, 3)), elements=st.sampled_from([0, 7, 1e6, -2, np.nan]))
)
def test_any_ragged_days_give_finite_bounds(values):
    values[-1, 0] = 3
    table = SalesTable(daily(values, start="2023-12-01"), 9, country="FI")
    bounds = product_forecasts(DAILY, table.at(len(table)))[["lower_90", "forecast", "upper_90"]].to_numpy()
    assert np.isfinite(bounds).all() and (np.diff(bounds) >= 0).all() and (bounds >= 0).all()
