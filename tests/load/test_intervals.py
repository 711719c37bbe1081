import numpy as np
import pandas as pd
import pytest

from clusterwise.load.intervals import adaptive_widths
from clusterwise.scores import interval_scores


def test_intervals_follow_a_change_in_the_errors():
    hours = np.arange(24 * 300)
    errors = np.random.default_rng(0).normal(size=len(hours)) * np.where(hours < 24 * 150, 1, 3)
    widths = adaptive_widths(errors, hours, hours, hours % 24)[:, -1]
    assert (np.abs(errors) <= widths)[24 * 150 :].mean() == pytest.approx(0.9, abs=0.02)
    assert widths[-240:].mean() == pytest.approx(3 * 1.645, rel=0.15)


def test_pinball_by_hand():
    table = pd.DataFrame({"actual": [10.0, 20], "lower_90": [8.0, 8], "upper_90": [12.0, 12]})
    assert interval_scores(table) == pytest.approx({"coverage_90": 0.5, "pinball": (0.1 + 0.6 + 0.1 + 7.6) / 4})
