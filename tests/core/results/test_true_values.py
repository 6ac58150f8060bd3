import math
from collections import deque

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.bandits.laws import LAWS
from core.results.true_values import lai_robbins, opening, truth_history
from tests.helpers import QUICK, agent, build, coins, trace


@pytest.mark.parametrize(
    ("bandit", "constant_by_hand"),
    [
        ({"arms": [0, 1, 0.5, 1], "sd": 2}, 8 / 1 + 8 / 0.5),
        ({"arms": [0, 1], "scale": 10, "shift": 3}, 20),
        (coins(0.25, 0.5), 0.25 / (0.25 * math.log(0.5) + 0.75 * math.log(1.5))),
        (coins(0.5, 1), 0),
        ({"arms": [1, 2], "law": "poisson"}, 1 / (1 - math.log(2))),
        ({"arms": [1, 2], "law": "exponential"}, 1 / (math.log(2) - 0.5)),
        ({"arms": [0, 1], "law": "uniform"}, None),
        ({"arms": 10}, None),
        ({"arms": [0, 1], "drift": {"kind": "walk", "sd": 1}}, None),
    ],
)
def test_the_lai_robbins_constant(bandit, constant_by_hand):
    assert lai_robbins(build(bandit).bandit, 0) == pytest.approx(constant_by_hand)


@pytest.mark.parametrize("drift", [{"kind": "walk", "sd": 0.1}, {"kind": "redraw", "after": [333]}])
def test_the_preview_of_the_means_is_the_run_itself(drift):
    played = trace({"drift": drift}, agent("random"), run=70, steps=1200, seed=3)
    (preview,) = deque(truth_history(played.bandit, 3, 69, 1200), maxlen=1)
    assert np.array_equal(preview.means, played.means[preview.steps])
    assert np.array_equal(opening(played.bandit, 3, 69).means, played.means[1])


@pytest.mark.parametrize(
    ("arms", "constant_by_hand"),
    [
        ([{"law": "bernoulli", "mean": 0.5}, 2], 0),  # no coin has a mean of 2
        ([{"law": "bernoulli", "mean": 0.5}, 1.5, 2], 4),
        ([{"law": "poisson", "mean": 0}, {"law": "exponential", "mean": 0}, {"mean": 0, "sd": 0}, 2], 1),
        ([-1, {"law": "bernoulli", "mean": 0}], 2),
    ],
)
def test_the_lai_robbins_constant_of_mixed_laws(arms, constant_by_hand):
    assert lai_robbins(build({"arms": arms}).bandit, 0) == pytest.approx(constant_by_hand)


@QUICK
@given(
    st.lists(st.sampled_from(["normal", "bernoulli", "poisson", "exponential"]), min_size=2, max_size=4),
    st.data(),
)
def test_the_lai_robbins_constant_is_a_number_or_does_not_apply(laws, data):
    means = [st.floats(*np.clip(LAWS[law].means, -1e12, 1e12)) for law in laws]
    arms = [{"law": law, "mean": data.draw(mean)} for law, mean in zip(laws, means, strict=True)]
    found = lai_robbins(build({"arms": arms}).bandit, 0)
    assert found is None or 0 <= found < math.inf
