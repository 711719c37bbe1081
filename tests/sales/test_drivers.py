import numpy as np
import pandas as pd
import pytest

from clusterwise import InputError
from clusterwise.sales import simple
from clusterwise.sales.baseline import WithLift, driver_effects
from clusterwise.sales.history import SalesTable
from tests.planted import read_as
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
    assert WithLift(simple.naive)(table.at(70))[:, 0] == pytest.approx([100, 200], rel=0.05)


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
    assert WithLift(simple.naive)(history).item() == pytest.approx(129, rel=0.01)


def test_a_table_without_drivers_has_no_effects():
    assert driver_effects(SalesTable(weekly(np.arange(30)), 1).at(30)).empty


def read_shop(tmp_path, drivers, planned=0, form=None):
    """Sixty weeks of noise with some zeros, and drivers that are functions of those sales."""
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"week": pd.date_range("2023-01-02", periods=60 + planned, freq="7D"), "product": "tea"})
    rows["units"] = random.poisson(30, len(rows)) * (random.random(len(rows)) > 0.2)
    rows = rows.assign(**drivers).assign(units=rows["units"].where(rows.index < 60))
    rows.to_csv(tmp_path / "shop.csv", index=False)
    return read_as(
        "sales", tmp_path / "shop.csv", sales_format={"value": "units"} | (form or {}), sales_drivers=list(drivers)
    )


@pytest.mark.parametrize(
    "driver",
    [lambda rows: rows["units"] * (2 + rows.index % 3 / 20), lambda rows: np.where(rows["units"] > 0, 2.5, 0)],
    ids=["revenue", "price of what sold"],
)
def test_a_driver_that_gives_the_sales_away_is_refused_unless_it_is_planned(tmp_path, driver):
    with pytest.raises(InputError, match="shop.csv: 'money' all but determines the sales"):
        read_shop(tmp_path, {"money": driver})
    assert list(read_shop(tmp_path, {"money": driver}, planned=4).drivers) == ["money"]


def test_a_blank_that_means_zero_is_zero_in_the_future_too(tmp_path):
    discount = {"discount": lambda rows: np.where(rows.index % 4, 20, np.nan)}
    reading = read_shop(tmp_path, discount, form={"blanks": "zero"})
    assert SalesTable(reading.frame, 4, reading.drivers).at(60).drivers["discount"][60:].ravel().tolist() == [0] * 4
