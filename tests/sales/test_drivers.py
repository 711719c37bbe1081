import numpy as np
import pandas as pd
import pytest

from clusterwise.sales import simple
from clusterwise.sales.drivers import WithDrivers, driver_effects
from clusterwise.sales.history import SalesTable
from tests.sales.model import promoted, weekly


@pytest.mark.parametrize(("products", "level"), [(1, 2000), (30, 200), (300, 0.4)])
def test_planted_effects_are_recovered(products, level):
    frame, drivers = promoted(products, level=level)
    effects = driver_effects(SalesTable(frame, 4, drivers).at(len(frame)))
    assert effects["effect"].tolist() == pytest.approx([100 * (1.1**-2 - 1), 100], rel=0.15)


def test_the_effects_intervals_cover_the_truth():
    held = []
    for seed in range(40):
        frame, drivers = promoted(3, seed=seed)
        promotion = driver_effects(SalesTable(frame, 4, drivers).at(len(frame))).loc["promotion"]
        held.append(promotion["lower"] < 100 < promotion["upper"])
    assert np.mean(held) >= 0.85 and promotion["upper"] - promotion["lower"] < 25


def test_a_product_that_was_never_promoted_borrows_the_effect():
    frame, drivers = promoted(20)
    frame[0] = 100.0
    drivers["price"][0] = 2.0
    drivers["promotion"][0] = np.arange(len(frame)) == 71
    table = SalesTable(frame[:70], 2, drivers)
    assert WithDrivers(simple.naive)(table.at(70))[:, 0] == pytest.approx([100, 200], rel=0.05)


def test_an_absent_future_value_is_the_recent_median():
    frame = weekly(np.ones(30))
    price = weekly([9] * 18 + [2] * 11 + [1, 5])
    assert SalesTable(frame, 3, {"price": price}).at(30).drivers["price"][30:].ravel().tolist() == [5, 2, 2]


def test_a_planned_value_does_not_move_the_usual_one():
    price = weekly([1] * 24 + [3] * 6 + [3, 3, 3])
    filled = SalesTable(weekly(np.ones(30)), 4, {"price": price}).at(30).drivers["price"]
    assert filled[-1].item() == 2


def test_a_driver_that_never_varied_has_no_effect():
    frame = weekly(np.arange(100.0, 130))
    history = SalesTable(frame, 1, {"display": weekly([0] * 30 + [1])}).at(30)
    assert np.isnan(driver_effects(history).at["display", "effect"])
    assert WithDrivers(simple.naive)(history).item() == pytest.approx(129)


def test_easter_is_followed_to_its_new_week():
    frame = weekly(np.random.default_rng(0).normal(100, 3, (170, 5)), start="2021-01-04")
    easters = pd.to_datetime(["2021-04-02", "2022-04-15", "2023-04-07", "2024-03-29"]).to_period("W")
    frame.loc[easters] *= 2
    origin = frame.index.get_loc(easters[-1]) - 2
    forecast = WithDrivers(simple.yearly_mean)(SalesTable(frame, 5, country="DE").at(origin))
    assert forecast.mean(axis=1) == pytest.approx([100, 100, 200, 100, 100], rel=0.06)
