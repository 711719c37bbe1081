from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clusterwise.tariff.bills import Usage
from clusterwise.tariff.contracts import read_contracts
from clusterwise.tariff.storage import shift
from tests.tariff.made import build_tariffs, offers, steady


@given(st.integers(0, 999), st.floats(0, 1), st.floats(0.1, 5))
def test_shifting_keeps_each_days_energy_under_the_limit_and_never_costs_more(seed, share, limit):
    random = np.random.default_rng(seed)
    kwh = random.gamma(1, 1, (72, 3))
    rate = random.normal(size=72)
    moved = shift(kwh, np.arange(72) // 24, SimpleNamespace(price=rate, export_price=rate), share, np.full(3, limit))
    assert moved.reshape(3, 24, 3).sum(axis=1) == pytest.approx(kwh.reshape(3, 24, 3).sum(axis=1))
    assert (moved <= np.maximum(kwh, limit) + 1e-9).all() and (rate @ moved <= rate @ kwh + 1e-9).all()


def savings(contracts):
    usage = Usage(steady("2019-06-03", "2019-06-04").to_frame())
    tariffs, _ = build_tariffs(contracts, usage.index)
    return (usage.totals(tariffs) - usage.shifted_totals(tariffs, 0.2, 5)).iloc[0].tolist()


def test_shifting_by_hand():
    assert savings(read_contracts()) == pytest.approx([0, 0.2 * 15 * (0.0649 - 0.0538), 0])


def test_network_rates_count_and_nobody_shifts_at_a_loss():
    network = {"rates": [{"price": 0.1, "time": "07-22"}, {"price": 0, "otherwise": True}]}
    contracts = offers(common=network, flat={"price": 0.1}, peak={"price": 0.1, "demand": [{"price_per_kw": 50}]})
    assert savings(contracts) == pytest.approx([0.2 * 15 * 0.1, 0])
