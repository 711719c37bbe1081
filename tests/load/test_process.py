import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge

from clusterwise.load import process
from clusterwise.load.backtest import Backtest
from clusterwise.load.inputs import Task
from clusterwise.load.kernel import covariance, hourly_days, tuned_weights
from clusterwise.load.process import HourlyProcess
from tests.planted import load_frame, mape

DAY_AHEAD = Task("day", "00:00")


@pytest.mark.parametrize("daily", [True, False])
def test_one_factorisation_equals_refitting_for_every_day(monkeypatch, daily):
    monkeypatch.setattr(process, "_NOISE_LEVELS", (2,))
    backtest = Backtest(load_frame(), "GR", Task("day", "10:00", next_day=True), refit_days=7)
    inputs = backtest.inputs
    ours = np.full(len(inputs.y), np.nan)
    ours[backtest.test] = backtest.changes(HourlyProcess(daily, robust=False), backtest.test)

    rows = np.flatnonzero(inputs.hour == 15)
    days = hourly_days(inputs, rows, backtest.known_before(backtest.test)[rows])
    kernel = covariance(days, tuned_weights("observed", 30, tuple(days.group))).astype(float)
    usual = inputs.X["usual path"].to_numpy()[rows]
    for number in np.flatnonzero(backtest.test[rows]):
        until = inputs.origin if daily else backtest.last_refit(backtest.test)
        known = inputs.target[rows] < until[rows[number]]
        reference = KernelRidge(2, kernel="precomputed").fit(kernel[known][:, known], (inputs.y[rows] - usual)[known])
        expected = usual[number] + reference.predict(kernel[[number]][:, known])[0]
        assert ours[rows[number]] == pytest.approx(expected, abs=1e-4)


def test_faulty_readings_do_less_harm_with_the_second_pass():
    frame = load_frame(150)
    faulty = (frame["period"] != "test") & (np.random.default_rng(0).random(len(frame)) < 0.02)
    frame.loc[faulty, "load"] *= 1.3
    table = Backtest(frame, "GR", DAY_AHEAD).forecasts(
        {"robust": HourlyProcess(), "plain": HourlyProcess(robust=False)}
    )
    assert mape(table["actual"], table["robust"]) < 0.9 * mape(table["actual"], table["plain"])


def test_a_constant_load_is_forecast_exactly():
    frame = load_frame().assign(load=100.0, temperature=np.nan)
    table = Backtest(frame, None, DAY_AHEAD).with_intervals(HourlyProcess())
    assert table.loc[:, "forecast":].to_numpy() == pytest.approx(100)
