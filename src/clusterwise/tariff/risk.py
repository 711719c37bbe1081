"""What the bills of several price years say about each contract."""

import pandas as pd

from clusterwise.tariff.bills import HALF_A_CENT
from clusterwise.tariff.contracts import Offers


def _rivals(offers: Offers, billed: pd.Index, current: str | None) -> list[str]:
    """The offers to hold a spot contract against: flat prices before other fixed ones, and the current one first."""
    fixed = [name for name in billed if not offers.contracts[name].follows_exchange]
    flat = [name for name in fixed if not (offers.contracts[name].rates or offers.contracts[name].tiers)]
    rivals = flat or fixed
    return [current] if current and current in rivals else rivals


def risk_table(bills: pd.DataFrame, offers: Offers, current: str | None = None) -> pd.DataFrame:
    """For each customer and contract, over the price years: the mean and worst bill, and how often it is cheapest.

    For a contract that follows the exchange, `break_even_price` is the price per kWh at which the offer named in
    `rival`, with its own fees and taxes, would cost the same on average.
    """
    cheapest = bills.groupby(["customer", "price_year"], sort=False)["total"].transform("min")
    groups = bills.assign(wins=bills["total"] < cheapest + HALF_A_CENT).groupby(["customer", "contract"], sort=False)
    means = groups[["total", "wins", "energy", "kwh"]].mean().reset_index()
    worst = bills.loc[groups["total"].idxmax()]

    candidates = means[means["contract"].isin(_rivals(offers, pd.Index(means["contract"].unique()), current))]
    rival = candidates.sort_values("total", kind="stable").drop_duplicates("customer").set_index("customer")
    rival = rival.reindex(means["customer"]).reset_index()
    rival_tax = rival["contract"].map({name: offers.tax_on(offer) for name, offer in offers.contracts.items()})
    energy_at_equal_cost = rival["energy"] + (means["total"] - rival["total"]) / (1 + rival_tax.astype(float))
    floating = [name for name, offer in offers.contracts.items() if offer.follows_exchange]
    applies = means["contract"].isin(floating) & (means["kwh"] > 0)
    return pd.DataFrame(
        {
            "customer": means["customer"],
            "contract": means["contract"],
            "expected": means["total"],
            "worst": worst["total"].to_numpy(),
            "worst_year": worst["price_year"].to_numpy(),
            "win_share": means["wins"],
            "break_even_price": (energy_at_equal_cost / means["kwh"]).where(applies),
            "rival": rival["contract"].where(applies),
        }
    )
