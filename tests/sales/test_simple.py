import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.tsa.arima.model import ARIMA
from statsmodels.tsa.forecasting.theta import ThetaModel

from clusterwise.sales import simple
from tests.planted import sales_frame
from tests.sales.model import at_end, defined, monthly

croston = defined("croston", "10a")
LOCAL = [
    simple.naive,
    simple.seasonal_naive,
    simple.yearly_mean,
    croston,
    simple.theta,
    simple.ets,
    simple.airline,
]


def trending():
    return sales_frame(6, 72) * np.linspace(1, 1.5, 72)[:, None]


def test_theta_agrees_with_statsmodels():
    reference = [ThetaModel(column, period=12).fit().forecast(12) for column in trending().to_numpy().T]
    assert simple.theta(at_end(trending())) == pytest.approx(np.array(reference).T, rel=0.03)


def test_airline_agrees_with_statsmodels():
    frame = trending().iloc[:, :1]
    model = ARIMA(np.log(frame.to_numpy()), order=(0, 1, 1), seasonal_order=(0, 1, 1, 12))
    reference = np.exp(model.smooth([-0.9, -0.7, 0.01]).forecast(12))
    assert simple.airline(at_end(frame)).ravel() == pytest.approx(reference, rel=0.08)


@pytest.mark.parametrize("forecaster", [simple.ets, simple.airline])
def test_a_planted_trend_and_season_are_continued(forecaster):
    months = np.arange(72)
    truth = (100 + months) * (1 + 0.3 * np.cos(months * np.pi / 6))
    assert forecaster(at_end(monthly(truth[:60]))).ravel() == pytest.approx(truth[60:], rel=0.03)


def test_croston_by_hand():
    assert croston(at_end(monthly([0, 4, 0, 4]), 1)).item() == pytest.approx(0.95 * 4 / 2)


def test_seasonal_naive_repeats_last_year_and_falls_back_on_the_last_figure():
    assert simple.seasonal_naive(at_end(monthly(range(10)), 15)).ravel().tolist() == [9, 9, *range(10), 9, 9, 0]


@given(st.integers(1, 47), st.integers(0, 40))
def test_a_short_history_among_long_ones_is_forecast_as_it_is_alone(length, hole):
    frame = sales_frame(5, 48)
    frame.iloc[:-length, 0] = np.nan
    frame.iloc[hole, 1] = np.nan
    together = at_end(frame)
    alone = [at_end(frame.iloc[-length:, :1]), at_end(frame.iloc[:, 1:2]), at_end(frame.iloc[:, 2:])]
    for forecaster in LOCAL:
        assert forecaster(together) == pytest.approx(np.hstack([forecaster(history) for history in alone]))


def test_blocks_do_not_change_the_result(monkeypatch):
    whole = [forecaster(at_end(trending())) for forecaster in LOCAL]
    monkeypatch.setattr(simple, "_BLOCK", 4)
    assert np.array([forecaster(at_end(trending())) for forecaster in LOCAL]) == pytest.approx(np.array(whole))
