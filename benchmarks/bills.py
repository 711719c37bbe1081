"""Bills and batteries beside PySAM, called as a short script would call it."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.meters import meters
from benchmarks.timing import Row, enlarged, timed
from clusterwise.data.catalogue import locate
from clusterwise.data.prices import read_prices
from clusterwise.tariff.bills import Usage
from clusterwise.tariff.contracts import Contract, Offers, read_contracts
from clusterwise.tariff.pricing import Pricing
from tests import pysam_reference as pysam


def beside_pysam(offers: Offers, models: list, size: int, prices: pd.Series | None = None) -> Row:
    """A year's bills for 1,000 meters, from the contracts as read to the totals."""
    kwh = enlarged(meters("cambridge").fillna(0).to_numpy().T, 10 * size)[: 1000 * size]
    readings = pd.DataFrame(kwh.T, pysam.CALENDAR)
    ours, mine = timed(lambda: Usage(readings).totals(Pricing(offers, readings.index, prices).tariffs), 9)
    theirs, other = timed(lambda: [[pysam.yearly_bill(model, row) for model in models] for row in kwh])
    gap = np.abs(mine.to_numpy() - other).max()
    return "PySAM Utilityrate5", 300, ours, theirs, gap < 0.005, f"bills differ by at most {gap:.6f} EUR"


def bills(peers: Path, size: int) -> Iterator[Row]:
    offers = read_contracts()
    hourly = read_prices(locate("finland-prices", "prices")).frame["prices"].loc["2019"].resample("h").mean()
    prices = pd.Series(hourly.to_numpy(), pysam.CALENDAR)
    # Utilityrate5 cannot tell Saturday from Sunday, so here the seasonal rate stops on Friday.
    winter = {"price": 0.062, "months": "nov-mar", "weekdays": "mon-fri", "time": "07-22"}
    offers.contracts["seasonal"] = Contract(monthly_fee=3.84, rates=[winter, {"price": 0.0559, "otherwise": True}])
    models = [
        pysam.utility_rate(3.84, [(1, 1, pysam.UNLIMITED, 0.0579)]),
        pysam.utility_rate(3.93, series=prices / 1000 * 1.24 + 0.0024),
        pysam.utility_rate(3.84, pysam.two_prices(0.0538, 0.0649), pysam.periods(), pysam.periods()),
        pysam.utility_rate(3.84, pysam.two_prices(0.0559, 0.062), pysam.periods([10, 11, 0, 1, 2])),
    ]
    yield beside_pysam(offers, models, size, prices)


def stepped_bills(peers: Path, size: int) -> Iterator[Row]:
    """Four offers with tiers of their own, and a network fee that steps with the month's peak."""
    steps = [{"up_to_kw": 50, "fee": 100}, {"up_to_kw": 200, "fee": 400}, {"fee": 900}]
    contracts = {}
    models = []
    for limit in (5_000, 10_000, 20_000, 40_000):
        contracts[str(limit)] = {"tiers": [{"up_to": limit, "price": 0.09}, {"price": 0.06}]}
        tiers = [(1, 1, limit, 0.09), (1, 2, pysam.UNLIMITED, 0.06)]
        models.append(pysam.utility_rate(steps[0]["fee"], tiers, demand=pysam.steps_as_tiers(steps)))
    offers = Offers(format=1, currency="EUR", vat=0, common={"demand": [{"steps": steps}]}, contracts=contracts)
    yield beside_pysam(offers, models, size)


TASKS = [bills, stepped_bills]
