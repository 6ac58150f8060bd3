import numpy as np
import pytest
from scipy import stats

from tests.helpers import RARE, agent, outcome


@pytest.mark.parametrize(
    ("means", "law"),
    [
        ({"from": "normal", "mean": 4, "sd": 2}, stats.norm(4, 2)),
        ({"from": "uniform", "low": -1, "high": 3}, stats.uniform(-1, 4)),
        ({"from": "beta", "a": 2, "b": 5}, stats.beta(2, 5)),
    ],
)
def test_drawn_means(means, law):
    bandit = {"arms": 1, "sd": 0, "means": means}
    assert stats.kstest(outcome(bandit, agent("random"), runs=5000, steps=1).scores["reward"], law.cdf).pvalue > RARE
    assert np.ptp(outcome(bandit | {"redraw": False}, agent("random"), runs=5000, steps=1).scores["reward"]) == 0
