import numpy as np
import pytest
from minisom import MiniSom
from scipy.spatial.distance import cdist
from sklearn.utils.estimator_checks import check_estimator

from clusterwise import SelfOrganizingMap
from clusterwise.cluster.som import batch_step, map_errors


@pytest.mark.filterwarnings("ignore")
def test_the_map_follows_scikit_learn():
    checks = check_estimator(SelfOrganizingMap((3, 3), 0, epochs=8), on_fail=None)
    assert [check["check_name"] for check in checks if check["status"] == "failed"] == []


@pytest.mark.parametrize("shape", [(4, 4), (3, 5)])
def test_batch_step_is_minisoms(shape):
    X = np.random.default_rng(0).normal(size=(60, 7))
    reference = MiniSom(*shape, 7, sigma=1.3, learning_rate=1, topology="hexagonal", random_seed=0)
    winners = cdist(X, reference.get_weights().reshape(-1, 7)).argmin(axis=1)
    reference.train_batch_offline(X, 1)
    apart = cdist(*[SelfOrganizingMap(shape).fit(X).positions_] * 2, "sqeuclidean")
    ours = batch_step(X, winners, np.ones(60), np.exp(-apart / (2 * 1.3**2)))
    assert ours == pytest.approx(reference.get_weights().reshape(-1, 7))


@pytest.mark.parametrize("training", ["batch", "online"])
def test_a_map_unfolds_a_sheet_in_many_dimensions(training):
    random = np.random.default_rng(0)
    X = random.random((150, 2)) @ np.linalg.qr(random.normal(size=(400, 2)))[0].T
    som = SelfOrganizingMap((5, 5), 0, training=training, epochs=40).fit(X)
    quantisation, topographic = som.errors(X)
    assert quantisation < 0.1 and topographic < 0.15
    assert som.history_[-1] == pytest.approx(quantisation, rel=0.01)
    assert som.history_[-1] == pytest.approx(som.history_[-2], rel=0.02)  # it has levelled off
    assert (som.predict(X) == som.labels_).all()


def test_a_row_that_pulls_twice_counts_as_two():
    X, neighbourhood = np.array([[0.0], [3.0]]), np.ones((1, 1))
    assert batch_step(X, np.array([0, 0]), np.array([1.0, 2]), neighbourhood).item() == pytest.approx(2)


def test_a_map_of_more_rows_than_an_epoch_draws_ends_on_all_of_them():
    random = np.random.default_rng(0)
    X = np.repeat(random.lognormal(0, 1, (60, 50)), 25, axis=0) * random.normal(1, 0.1, (1500, 50))
    som = SelfOrganizingMap((5, 5), 0).fit(X)
    reference = MiniSom(5, 5, 50, topology="hexagonal", random_seed=0)
    reference.random_weights_init(X)
    reference.train(X, 5, random_order=True, use_epochs=True)
    assert (som.predict(X) == som.labels_).all() and len(som.history_) == 40
    assert som.errors(X)[0] < 1.05 * reference.quantization_error(X)  # plain batch steps end at 1.14


def test_map_diagnostics_by_hand():
    assert map_errors(np.array([[1.0, 2, 9], [3.0, 9, 4]]), np.array([[0, 0], [1, 0], [2, 0]])) == (2.0, 0.5)
    som = SelfOrganizingMap((4, 4), 0).fit(np.random.default_rng(0).random((20, 2)))
    som.cluster_centers_ = 3 * som.positions_  # an even side, where MiniSom's own distance map goes wrong
    assert som.neighbour_distances() == pytest.approx(3)
