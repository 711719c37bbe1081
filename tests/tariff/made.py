"""Offers and readings that are simple enough to bill by hand."""

import pandas as pd

from clusterwise.tariff.bills import Usage
from clusterwise.tariff.contracts import Offers
from clusterwise.tariff.pricing import build_tariffs

ZONE = "Europe/Helsinki"


def offers(vat=0, common=None, start=None, **contracts):
    return Offers(format=1, currency="EUR", vat=vat, common=common, start=start, contracts=contracts)


def steady(start, end, freq="h", value=1.0, zone=ZONE):
    return pd.Series(value, pd.date_range(start, end, freq=freq, tz=zone, inclusive="left"), name="home")


def bill(contracts, readings, prices=None, exports=None, **options):
    tariffs, _ = build_tariffs(contracts, readings.index, prices, **options)
    return Usage(readings.to_frame(), exports).itemised(tariffs).set_index("contract")
