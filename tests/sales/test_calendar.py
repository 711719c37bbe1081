import pandas as pd
import pytest

from clusterwise.sales.calendar import event_shares, places_in_year


@pytest.mark.parametrize("frequency", ["W-SUN", "W-WED", "W-SAT"])
def test_christmas_keeps_its_place_through_years_of_53_weeks(frequency):
    weeks = pd.period_range("2014-01-07", "2027-12-31", freq=frequency)
    places = pd.Series(places_in_year(weeks), weeks)
    assert {places[pd.Period(f"{year}-12-25", frequency)] for year in range(2014, 2027)} == {51}
    assert set(places.diff().dropna()) == {1, 0, -51}


@pytest.mark.parametrize(
    ("country", "event", "day"),
    [
        ("US", "Easter Sunday", "2024-03-31"),
        ("GR", "Easter Sunday", "2024-05-05"),
        ("US", "Black Friday", "2024-11-29"),
        ("US", "Mother's Day", "2024-05-12"),
        ("GB-ENG", "Mother's Day", "2024-03-10"),
        ("SE", "Mother's Day", "2024-05-26"),
        (None, "Fair", "2024-08-03"),
    ],
)
def test_events_fall_on_their_days(country, event, day):
    days = pd.period_range("2024-01-01", "2024-12-31", freq="D", name="day")
    shares = event_shares(days, country, {"Fair": ["2024-08-03"]})[event]
    assert shares[shares > 0].to_dict() == {pd.Period(day): 1}


def test_a_week_gets_its_part_of_the_days_before_christmas():
    weeks = pd.period_range("2011-12-10", "2012-01-06", freq="W-FRI", name="week")
    assert event_shares(weeks, None, {})["Week up to Christmas Eve"].tolist() == pytest.approx([0, 6 / 7, 1 / 7, 0])
