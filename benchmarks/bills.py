"""Bills and batteries beside PySAM, called as a short script would call it."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from PySAM import Battery

from benchmarks.meters import meters
from benchmarks.timing import Row, enlarged, timed
from clusterwise.data.catalogue import locate
from clusterwise.data.inputs import read_input
from clusterwise.data.meters import read_meters
from clusterwise.tariff.bills import Usage
from clusterwise.tariff.contracts import Contract, Offers, read_contracts
from clusterwise.tariff.pricing import Pricing
from clusterwise.tariff.storage import control
from clusterwise.tariff.what_if import Battery as OurBattery
from tests import pysam_reference as pysam

RETAIL_RATES = 4  # PySAM's numbers for its ways to run a battery
SELF_CONSUMPTION = 5


def beside_pysam(offers: Offers, models: list, size: int, prices: pd.Series | None = None) -> Row:
    """A year's bills for 1,000 meters, from the contracts as read to the totals."""
    kwh = enlarged(meters("cambridge").fillna(0).to_numpy().T, 10 * size)[: 1000 * size]
    readings = pd.DataFrame(kwh.T, pysam.CALENDAR)
    ours, mine = timed(lambda: Usage(readings).totals(Pricing(offers, readings.index, prices).tariffs))
    theirs, other = timed(lambda: [[pysam.yearly_bill(model, row) for model in models] for row in kwh])
    gap = np.abs(mine.to_numpy() - other).max()
    return "PySAM Utilityrate5", 300, ours, theirs, gap < 0.005, f"bills differ by at most {gap:.6f} EUR"


def bills(peers: Path, size: int) -> Iterator[Row]:
    offers = read_contracts()
    hourly = read_input("prices", {"prices": "finland-prices"}).reading.frame["prices"].loc["2019"].resample("h").mean()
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


def pysam_battery(net: np.ndarray, dispatch: int) -> tuple[np.ndarray, float, float, float]:
    """A home's net use with SAM's default home battery, and that battery's usable kWh, kW and efficiency."""
    model = Battery.default("CustomGenerationBatteryResidential")
    model.Lifetime.assign({"analysis_period": 1, "system_use_lifetime_output": 0})
    model.BatterySystem.batt_replacement_option = 0
    model.BatteryCell.batt_initial_SOC = model.BatteryCell.batt_minimum_SOC
    looks_behind = {"batt_dispatch_load_forecast_choice": 1, "batt_dispatch_wf_forecast_choice": 1}
    no_wear_cost = {"batt_cycle_cost_choice": 1, "batt_cycle_cost": [0]}
    choices = {"batt_dispatch_choice": dispatch, "batt_dispatch_auto_can_gridcharge": int(dispatch == RETAIL_RATES)}
    model.BatteryDispatch.assign(choices | looks_behind | no_wear_cost)
    schedule = pysam.periods().tolist()
    rates = {"ur_ec_tou_mat": [[1, 1, pysam.UNLIMITED, 0, 0.14, 0.04], [2, 1, pysam.UNLIMITED, 0, 0.30, 0.04]]}
    rates |= {"ur_metering_option": 2, "ur_ec_sched_weekday": schedule, "ur_ec_sched_weekend": schedule}
    model.ElectricityRates.assign(rates)
    model.Load.load = net.clip(0).tolist()
    model.SystemOutput.gen = (-net).clip(0).tolist()
    model.execute()
    usable = (model.BatteryCell.batt_maximum_SOC - model.BatteryCell.batt_minimum_SOC) / 100
    system = model.BatterySystem
    efficiency = model.Outputs.average_battery_roundtrip_efficiency / 100
    kwh = usable * system.batt_computed_bank_capacity
    return net - np.array(model.Outputs.batt_power), kwh, system.batt_power_discharge_max_kwac, efficiency


def battery(peers: Path, size: int) -> Iterator[Row]:
    """Seconds for a home-year: London homes with 3 kWp of the Sydney home's sun, under a night rate, without foresight.

    We run 100 homes at once. PySAM runs one at a time, so four of them are enough to time it and to compare savings.
    """
    if size > 1:
        return
    use = meters("london").dropna(axis=1).iloc[:, :100].resample("h").sum().to_numpy()
    sun = read_meters(locate("solar-home", "meters"), {}).generation.resample("h").sum().fillna(0).to_numpy()[:8760]
    net = use - 3 / 1.04 * sun
    rates = [{"price": 0.30, "time": "07-22"}, {"price": 0.14, "otherwise": True}]
    offers = Offers(format=1, currency="GBP", vat=0, contracts={"night": {"rates": rates, "export": {"price": 0.04}}})
    tariffs = Pricing(offers, pysam.CALENDAR).tariffs

    def saving(after: np.ndarray) -> float:
        before, then = (Usage(pd.DataFrame(own[:, :4], pysam.CALENDAR)).totals(tariffs) for own in (net, after))
        return (before - then).mean(axis=None)

    for peer, dispatch in {"retail rates": RETAIL_RATES, "self-consumption": SELF_CONSUMPTION}.items():
        theirs, homes = timed(lambda dispatch=dispatch: [pysam_battery(home, dispatch) for home in net.T[:4]])
        after, kwh, kw, efficiency = zip(*homes, strict=True)
        stores = [OurBattery(kwh=kwh[0], kw=kw[0], efficiency=np.mean(efficiency)).store(pysam.CALENDAR)]
        tariff = tariffs[0] if dispatch == RETAIL_RATES else None  # like against like
        ours, mine = timed(partial(control, stores, net, tariff, pysam.CALENDAR))
        a, b = saving(mine), saving(np.column_stack(after))
        evidence = f"saves {a:.0f} against {b:.0f} GBP a year"
        yield f"PySAM Battery, {peer}", 20, ours / net.shape[1], theirs / 4, a >= b, evidence


TASKS = [bills, stepped_bills, battery]
