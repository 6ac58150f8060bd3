import math
from statistics import fmean

import numpy as np
import pytest
from scipy import special

from tests.core.agents.restated import ARMS, assert_follows_its_chances
from tests.helpers import agent, constant, outcome, trace


def gradient_chances(past, baseline):
    preferences = np.zeros(ARMS)
    for done, (arm, reward) in enumerate(past, 1):
        level = fmean(reward for _, reward in past[:done]) if baseline else 0
        preferences += 0.2 * (reward - level) * (np.eye(ARMS)[arm] - special.softmax(preferences))
    return special.softmax(preferences)


@pytest.mark.parametrize("baseline", [True, False])
def test_it_keeps_and_follows_its_chances(baseline):
    player = agent("gradient", step_size=0.2, baseline=baseline)
    assert_follows_its_chances(player, lambda past: gradient_chances(past, baseline))


def test_the_gradient_agent_samples_its_arm():
    # Either first pull moves H to (−½ ln 3, ½ ln 3).
    player = agent("gradient", step_size=math.log(3), baseline=False)
    assert np.ptp(trace(constant(-1, 1), player).tables["H"][1]) == pytest.approx(math.log(3))
    assert outcome(constant(-1, 1), player, runs=10_000, steps=2).optimal[1] == pytest.approx(0.75, abs=0.018)
