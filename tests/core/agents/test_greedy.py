from statistics import fmean

import numpy as np
import pytest

from tests.core.agents.restated import (
    ARMS,
    NORMAL,
    STEPS,
    assert_pulls_its_highest_index,
    normal_and_coins,
    paid,
    recency,
    steps_of,
    tried,
)
from tests.helpers import agent, constant, outcome, trace


def unbiased(past, arm, t):
    rewards = paid(past, arm)
    return recency(rewards, 0, 0.2) / (1 - 0.8 ** len(rewards)) if rewards else 3


INDICES = [
    (agent("greedy"), lambda past, arm, t: fmean(paid(past, arm) or [0])),
    (agent("greedy", initial=3, step_size=0.2), lambda past, arm, t: recency(paid(past, arm), 3, 0.2)),
    (agent("greedy", initial=3, step_size=0.2, unbiased=True), unbiased),
    (agent("greedy", try_all_first=True), tried(lambda r, t: fmean(r))),
]


@normal_and_coins
@pytest.mark.parametrize(("player", "index"), INDICES, ids=[player["kind"] for player, _ in INDICES])
def test_it_pulls_its_highest_index(bandit, player, index):
    assert_pulls_its_highest_index(bandit, player, index)


def test_epsilon_greedy_explores_just_when_its_roll_is_under_epsilon():
    played = trace(NORMAL, agent("epsilon-greedy", epsilon=0.3), steps=STEPS)
    for t, past, pulled, _ in steps_of(played):
        values = [fmean(paid(past, arm) or [0]) for arm in range(ARMS)]
        exploring = played.workings["roll"][t] < 0.3
        assert exploring or values[pulled] == max(values)
        assert played.explored[t] == exploring == (": explore." in played.explain(t))


def test_epsilon_still_applies_while_trying_all_first():
    result = outcome(constant(1, 0), agent("epsilon-greedy", epsilon=1, try_all_first=True), runs=10_000, steps=2)
    assert np.mean(result.scores["optimal"] != 0.5) == pytest.approx(0.5, abs=0.02)
