import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.tree import ExtraTreeRegressor

from clusterwise import compare
from clusterwise.load import PaperExperiment
from tests.planted import load_frame

CLUSTERERS = {"kmeans": make_pipeline(MinMaxScaler(), KMeans(2, n_init=1))}


def test_the_papers_inputs():
    frame = load_frame()
    inputs = PaperExperiment.inputs(frame, "GR")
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
    assert PaperExperiment(frame, "GR").past.loc["2021-03-21 03:00":"2021-03-21 05:00"].index.hour.tolist() == [3, 5]


@pytest.mark.parametrize("name", ["kmeans_per_cluster", "kmeans_label"])
def test_a_test_hours_forecast_does_not_depend_on_the_other_test_hours(name):
    model = PaperExperiment.designs(make_pipeline(MinMaxScaler(), ExtraTreeRegressor()), CLUSTERERS)[name]
    frame = load_frame()
    paper = PaperExperiment(frame, "GR")
    assert paper.past.index.max() < paper.test.index.min()
    frame.loc[paper.test.index[50] :, "load"] *= 3
    before, after = (each.forecasts(model, [0])["forecast"][:50] for each in (paper, PaperExperiment(frame, "GR")))
    assert before.equals(after)


def test_every_seed_reaches_the_model():
    paper = PaperExperiment(load_frame(), "GR")
    losses = paper.losses(make_pipeline(ExtraTreeRegressor()), [3, 4])
    for seed in (3, 4):
        tree = ExtraTreeRegressor(random_state=seed).fit(paper.past[paper.INPUTS], paper.past["load"])
        errors = 100 * abs(tree.predict(paper.test[paper.INPUTS]) / paper.test["load"] - 1)
        assert losses[seed].to_numpy() == pytest.approx(errors)


def test_clusters_are_numbered_from_the_lowest_load_up():
    paper = PaperExperiment(load_frame(), "GR")
    model = paper.designs(LinearRegression(), {"kmeans": KMeans(4, n_init=1)})["kmeans_label"]
    levels = paper.forecasts(model, [0]).groupby("cluster")["actual"].mean()
    assert levels.index.tolist() == [1, 2, 3, 4] and levels.is_monotonic_increasing


@pytest.mark.parametrize(("kink", "verdict"), [(0, "no clear difference"), (0.5, "better")])
def test_clustering_is_found_to_help_only_where_a_gain_was_planted(kink, verdict):
    paper = PaperExperiment(load_frame(200), "GR")
    random = np.random.default_rng(0)
    middle = paper.past["load_h1"].mean()
    for rows in (paper.past, paper.test):
        rows["load"] = rows["load_h1"] + kink * (rows["load_h1"] - middle).abs() + random.normal(0, 30, len(rows))
    models = {"control": LinearRegression()} | paper.designs(LinearRegression(), CLUSTERERS)
    losses = {name: paper.losses(model, range(2)) for name, model in models.items()}
    test = compare(losses, "control", over="time and seeds").table.set_index("model").loc["kmeans_per_cluster"]
    assert test["verdict"] == verdict and test["lower"] < test["gain"] < test["upper"]
