"""Offers and readings that are simple enough to bill by hand."""

from types import SimpleNamespace

import pandas as pd

from clusterwise.run.project import numbered
from clusterwise.tariff.bills import Usage
from clusterwise.tariff.contracts import Offers
from clusterwise.tariff.pricing import Pricing

ZONE = "Europe/Helsinki"


def offers(vat=0, common=None, start=None, **contracts):
    return Offers(format=1, currency="EUR", vat=vat, common=common, start=start, contracts=contracts)


def steady(start, end, freq="h", value=1.0, zone=ZONE):
    return pd.Series(value, pd.date_range(start, end, freq=freq, tz=zone, inclusive="left"), name="home")


def build_tariffs(*given, **options):
    pricing = Pricing(*given, **options)
    return pricing.all_tariffs, pricing.notes


def cells(number, *tags, **variables):
    """What a notebook's tagged cells define."""
    notebook = numbered()[number]
    for tag in tags:
        exec(notebook.cells[notebook.tagged[tag]], variables)
    return SimpleNamespace(**variables)


def bill(contracts, readings, prices=None, exports=None, **options):
    tariffs, _ = build_tariffs(contracts, readings.index, prices, **options)
    return Usage(readings.to_frame(), exports).itemised(tariffs).set_index("contract")
