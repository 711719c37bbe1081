import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from clusterwise import FuzzyCMeans, with_seed
from clusterwise.sales.paper import NetworkPerCluster
from tests.planted import sales_frame
from tests.sales.model import at_end, defined, monthly


def test_each_cluster_learns_its_own_rule():
    months = np.arange(34)[:, None]
    table = np.hstack([1000 * 1.02**months * [1, 1.1, 1.2], 100 * 0.9**months * [1, 1.1, 1.2]])
    model = NetworkPerCluster(LinearRegression(), FuzzyCMeans(2, 0))
    assert model.fit(table[:22]).labels_.tolist() == [1, 1, 1, 0, 0, 0]
    assert model.predict(table[:23]) == pytest.approx(table[23])


def test_fed_its_own_forecasts_it_follows_a_rule_for_a_year():
    table = 1000 * 1.02 ** np.arange(34)[:, None] * [1, 1.1, 1.2]
    names = {"NetworkPerCluster": NetworkPerCluster, "with_seed": with_seed, "sales_network": LinearRegression()}
    assert defined("fcm_bp", "10a", **names)(at_end(monthly(table[:22]))) == pytest.approx(table[22:], rel=1e-4)


def test_a_forecast_reads_only_its_own_product_s_lags():
    table = sales_frame(months=25).to_numpy()
    model = NetworkPerCluster(LinearRegression(), FuzzyCMeans(3, 0)).fit(table[:22])
    other = table.copy()
    other[:, 0] *= 100
    assert np.array_equal(model.predict(table)[1:], model.predict(other)[1:])
