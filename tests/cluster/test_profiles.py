import pytest

from clusterwise.cluster.profiles import copy_groups, describe, represent
from tests.planted import meters_frame

READINGS = meters_frame(days=28)


@pytest.mark.parametrize(("kind", "columns"), [("all", 672), ("sample", 33), ("daily", 28), ("week", 168)])
def test_a_row_is_one_customers_shape_whatever_their_size(kind, columns):
    rows = represent(READINGS, kind)
    assert rows.shape == (24, columns) and 0 <= rows.min() < rows.max() <= 1
    assert represent(3 * READINGS[["007"]] + 1, kind)[0] == pytest.approx(rows[0])


def test_words():
    assert describe(READINGS.iloc[:, :8]).startswith("night peak")
    assert "lower" in describe(READINGS.iloc[:, 8:16])
    assert "weekends" not in describe(READINGS.iloc[:48])  # a Tuesday and a Wednesday


def test_scaled_copies_share_a_group():
    groups = copy_groups(READINGS.assign(twin=3 * READINGS["007"]))
    assert groups["007"] == groups["twin"] and groups.nunique() == 24
