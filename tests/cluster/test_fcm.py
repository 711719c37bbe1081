import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from skfuzzy.cluster import cmeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import check_estimator

from clusterwise import FuzzyCMeans

CORNERS = np.array([[0, 0], [0, 9], [9, 0], [9, 9.5]])


@pytest.mark.filterwarnings("ignore")
def test_it_follows_scikit_learn():
    checks = check_estimator(FuzzyCMeans(3, 0), on_fail=None)
    assert [check["check_name"] for check in checks if check["status"] == "failed"] == []


def test_memberships_by_hand():
    model = FuzzyCMeans(2, 0).fit([[0.0], [0.0], [4.0], [4.0]])
    # Distances 1 and 3 give (1/1) / (1/1 + 1/9).
    assert model.predict_proba([[1.0]])[0] == pytest.approx([0.9, 0.1])


def test_planted_clusters_are_found_as_scikit_fuzzy_finds_them():
    X, truth = make_blobs(6000, centers=CORNERS, random_state=0)
    model = FuzzyCMeans(4, 0).fit(X)
    assert adjusted_rand_score(truth, model.labels_) > 0.99
    assert cdist(CORNERS, model.cluster_centers_).min(axis=1).max() < 0.1
    assert model.objective_ == pytest.approx(cmeans(X.T, 4, 2, 1e-6, 500, seed=0)[4][-1], rel=1e-3)


@given(st.integers(0, 10**6), st.integers(2, 5))
def test_memberships_add_up_and_the_global_generator_is_untouched(seed, count):
    X, before = np.random.default_rng(seed).normal(size=(40, 2)), np.random.get_state()[1].copy()  # noqa: NPY002
    assert FuzzyCMeans(count, seed).fit(X).predict_proba(X).sum(axis=1) == pytest.approx(1)
    assert (np.random.get_state()[1] == before).all()  # noqa: NPY002


def test_a_collapsed_fit_is_detected_and_a_missing_value_refused():
    X = np.random.default_rng(0).normal(size=(300, 25))
    assert FuzzyCMeans(4, 0).fit(X).collapsed_
    assert not FuzzyCMeans(4, 0, m=1.05).fit(X).collapsed_
    with pytest.raises(ValueError, match="NaN"):
        FuzzyCMeans(2).fit([[0.0], [np.nan], [1.0]])
