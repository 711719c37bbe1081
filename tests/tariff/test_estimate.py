import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clusterwise.data.meters import IntervalData
from clusterwise.tariff.estimate import LikeDays, with_estimates
from tests.tariff.made import bill, offers, steady


def test_four_missing_months_do_not_flip_the_ranking():
    kwh = steady("2019", "2020", value=0.4)
    kwh[(kwh.index.day_of_week == 2) & (kwh.index.hour == 18)] = 6.0
    contracts = offers(
        no_fee={"price": 0.1},
        fee={"price": 0.08, "monthly_fee": 5},
        peak={"price": 0.05, "demand": [{"price_per_kw": 3}]},
    )
    gappy = kwh.mask(kwh.index.month.isin([4, 5, 6, 7]))
    estimated = with_estimates(IntervalData(gappy.to_frame())).readings["home"]
    assert bill(contracts, gappy)["total"].idxmin() != bill(contracts, kwh)["total"].idxmin()
    assert bill(contracts, estimated)["total"].tolist() == pytest.approx(bill(contracts, kwh)["total"].tolist())


def test_a_gap_takes_its_own_season_and_exports_too():
    kwh = steady("2019", "2020")
    kwh[kwh.index.month <= 3] = 5.0
    gappy = kwh.mask((kwh.index.month == 2) & (kwh.index.day < 15)).to_frame().assign(silent=np.nan)
    whole = with_estimates(IntervalData(gappy, gappy / 2))
    assert whole.readings["home"].equals(kwh) and whole.exports["home"].equals(kwh / 2)
    assert whole.readings["silent"].isna().all() and gappy["home"].isna().any()


@given(st.integers(0, 999), st.floats(0.001, 1))
def test_every_row_copies_a_known_one_of_its_weekday_and_time_if_there_is_any(seed, share):
    index = steady("2019-10-01", "2019-11-15").index
    known = np.random.default_rng(seed).random(len(index)) < share
    known[seed] = True
    source = LikeDays(index).sources(known)
    slot = (index.day_of_week * 24 + index.hour).to_numpy()
    assert known[source].all() and (source[known] == np.flatnonzero(known)).all()
    assert ((slot[source] == slot) == np.isin(slot, slot[known])).all()
