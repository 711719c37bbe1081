import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.tree import ExtraTreeRegressor

from clusterwise.load.paper import (
    against_control,
    cluster_designs,
    forecast_over_seeds,
    hourly_losses,
    paper_inputs,
    paper_rows,
    past_and_test,
)
from tests.planted import load_frame

CLUSTERERS = {"kmeans": make_pipeline(MinMaxScaler(), KMeans(2, n_init=1))}


def test_the_papers_inputs():
    frame = load_frame()
    inputs = paper_inputs(frame, "GR")
    sunday, independence_day = inputs.loc["2021-03-21 05:00"], inputs.loc["2021-03-25 05:00"]
    assert sunday[["hour", "weekday", "holiday"]].tolist() == [5, 1, 1]
    assert independence_day[["weekday", "holiday"]].tolist() == [5, 1]
    assert (
        sunday.iloc[:3].tolist()
        == frame.loc[["2021-03-14 05:00", "2021-03-20 05:00", "2021-03-21 04:00"], "load"].tolist()
    )


def test_filled_hours_are_inputs_but_never_targets():
    frame = load_frame()
    frame.loc["2021-03-21 04:00", "filled"] = True
    assert paper_rows(frame, "GR").loc["2021-03-21 03:00":"2021-03-21 05:00"].index.hour.tolist() == [3, 5]


@pytest.mark.parametrize("name", ["kmeans_per_cluster", "kmeans_label"])
def test_a_test_hours_forecast_does_not_depend_on_the_other_test_hours(name):
    model = cluster_designs(make_pipeline(MinMaxScaler(), ExtraTreeRegressor()), CLUSTERERS)[name]
    past, test = past_and_test(paper_rows(load_frame(), "GR"))
    assert past.index.max() < test.index.min()
    changed = test.astype({"load": float})
    changed.iloc[50:, :3] *= 3
    changed["load"] *= 2
    before, after = (forecast_over_seeds(model, past, rows, [0])["forecast"][:50] for rows in (test, changed))
    assert before.equals(after)


def test_every_seed_reaches_the_model():
    past, test = past_and_test(paper_rows(load_frame(), "GR"))
    losses = hourly_losses(forecast_over_seeds(make_pipeline(ExtraTreeRegressor()), past, test, [3, 4]))
    again = hourly_losses(forecast_over_seeds(make_pipeline(ExtraTreeRegressor()), past, test, [4]))
    assert losses[4].equals(again[4]) and not losses[4].equals(losses[3])


@pytest.mark.parametrize(("kink", "verdict"), [(0, "no clear difference"), (0.5, "better")])
def test_clustering_is_found_to_help_only_where_a_gain_was_planted(kink, verdict):
    rows = paper_rows(load_frame(200), "GR")
    noise = np.random.default_rng(0).normal(0, 30, len(rows))
    rows["load"] = rows["load_h1"] + kink * (rows["load_h1"] - rows["load_h1"].mean()).abs() + noise
    models = {"control": LinearRegression()} | cluster_designs(LinearRegression(), CLUSTERERS)
    runs = {name: forecast_over_seeds(model, *past_and_test(rows), range(2)) for name, model in models.items()}
    test = against_control(runs, "control").loc["kmeans_per_cluster"]
    assert test["verdict"] == verdict and test["lower"] < test["mape_change"] < test["upper"]
