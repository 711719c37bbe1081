import pandas as pd
import pytest

from clusterwise.data.calendar import is_holiday, occasions
from clusterwise.errors import InputError


@pytest.mark.parametrize(
    ("country", "days_off", "working_days"),
    [
        ("GB", ["04-02", "08-27"], ["01-02", "08-06", "07-12"]),
        ("GB-SCT", ["01-02", "08-06"], ["04-02", "08-27"]),
        ("SE", ["06-22", "12-24", "12-31"], ["01-05", "04-30"]),
        ("CH", ["03-30", "04-02", "05-21", "12-26"], ["03-19"]),
        ("de", ["10-03"], ["05-31", "10-31", "11-01"]),
        ("DE-BY", ["05-31", "11-01"], ["11-21"]),
        (None, [], ["12-25"]),
    ],
)
def test_a_countrys_holidays_are_the_days_that_most_people_have_off(country, days_off, working_days):
    days = pd.to_datetime([f"2018-{day}" for day in days_off + working_days])
    assert is_holiday(days, country).tolist() == [True] * len(days_off) + [False] * len(working_days)


def test_a_moving_holiday_is_the_same_occasion_every_year():
    first, second, ordinary = occasions(pd.to_datetime(["2017-04-17", "2018-04-02", "2018-10-10"]), "GB")
    assert first == second != ordinary == -1


@pytest.mark.parametrize("country", ["XX", "GB-XX"])
def test_an_unknown_calendar_is_refused(country):
    with pytest.raises(InputError, match="no holiday calendar"):
        is_holiday(pd.to_datetime(["2018-01-01"]), country)
