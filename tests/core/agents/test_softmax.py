import math
from statistics import fmean

import numpy as np
import pytest
from scipy import special

from tests.core.agents.restated import ARMS, assert_follows_its_chances, paid, unit
from tests.helpers import agent, constant, outcome, trace


def softmax_chances(past):
    return special.softmax([fmean(paid(past, arm) or [0.5]) / 0.3 for arm in range(ARMS)])


def exp3_chances(past):
    weights, chances = np.ones(ARMS), np.full(ARMS, 1 / ARMS)
    for arm, reward in past:
        weights[arm] *= math.exp(0.3 * unit(reward) / (ARMS * chances[arm]))
        chances = 0.7 * weights / weights.sum() + 0.3 / ARMS
    return chances


def test_softmax_keeps_and_follows_its_chances():
    assert_follows_its_chances(agent("softmax", temperature=0.3, initial=0.5), softmax_chances)


def test_exp3_keeps_and_follows_its_chances():
    assert_follows_its_chances(agent("exp3", gamma=0.3, range=[-1, 2]), exp3_chances)


def test_softmax_can_try_all_first():
    result = outcome(constant(9, 0, 0), agent("softmax", try_all_first=True), runs=200, steps=3)
    assert result.pulls.tolist() == [1, 1, 1]


@pytest.mark.parametrize("shift", [0, 5000])
def test_softmax_is_neither_rescaled_nor_overflows(shift):
    played = trace(constant(0, 2, shift=shift), agent("softmax", try_all_first=True))
    assert played.tables["π"][2] == pytest.approx([0.1192, 0.8808], abs=5e-5)
