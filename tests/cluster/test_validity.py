from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.datasets import make_blobs
from sklearn.mixture import GaussianMixture

from clusterwise import FuzzyCMeans
from clusterwise.cluster import validity
from tests.cluster.test_fcm import CORNERS


def test_indices_by_hand():
    X, centres = np.array([[0.0], [4.0]]), np.array([[1.0], [3.0]])
    u = np.array([[0.9, 0.1], [0.1, 0.9]])
    assert validity.xie_beni(X, centres, u) == pytest.approx(2 * (0.81 * 1 + 0.01 * 9) / (2 * 4))
    scores = validity._fit_validity(SimpleNamespace(labels_=np.arange(2), cluster_centers_=centres, memberships_=u), X)
    assert scores["partition_coefficient"] == pytest.approx(0.82)
    assert scores["partition_entropy"] == pytest.approx(0.325083, abs=1e-6)


@pytest.mark.parametrize(
    "clusterer",
    [FuzzyCMeans(random_state=0), KMeans(random_state=0), GaussianMixture(random_state=0), AgglomerativeClustering()],
    ids=lambda clusterer: type(clusterer).__name__,
)
def test_planted_clusters_are_counted_with_any_clusterer(clusterer):
    X, _ = make_blobs(600, centers=CORNERS, random_state=0)
    table = validity.validity_by_count(clusterer, X, range(1, 7))
    fuzzy = isinstance(clusterer, FuzzyCMeans)
    indices = table.loc[:, "silhouette" : "partition_entropy" if fuzzy else "xie_beni"]
    assert {validity.best_count(table, index) for index in indices} == {4}
    assert table.at[4, "sse"] == pytest.approx(2 * len(X), rel=0.1)
    assert (table["objective"] < table["sse"])[1:].tolist() == [fuzzy] * 5


def test_a_collapsed_fit_never_wins():
    table = pd.DataFrame({"xie_beni": [0.1, 0.5], "collapsed": [True, False]}, [3, 4])
    assert validity.best_count(table, "xie_beni") == 4
