import pandas as pd
import pytest

from clusterwise.sales.calendar import moving_holidays, period_names, places_in_year


@pytest.mark.parametrize("frequency", ["W-SUN", "W-WED", "W-SAT"])
def test_christmas_keeps_its_place_through_years_of_53_weeks(frequency):
    weeks = pd.period_range("2014-01-07", "2027-12-31", freq=frequency)
    places = pd.Series(places_in_year(weeks), weeks)
    assert {places[pd.Period(f"{year}-12-25", frequency)] for year in range(2014, 2027)} == {51}
    assert set(places.diff().dropna()) == {1, 0, -51}


def test_only_holidays_that_move_are_marked():
    months = pd.period_range("2023-01", "2025-12", freq="M")
    marks = moving_holidays(months, "GB-ENG")
    assert period_names(months)[marks["Good Friday"].ravel() == 1].tolist() == ["2023-04", "2024-03", "2025-04"]
    assert not [name for name in marks if "Christmas" in name or "Spring" in name]
    assert moving_holidays(months, None) == {}
