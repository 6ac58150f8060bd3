import math
from statistics import fmean

import numpy as np
import pytest

from core.agents.catalogue import AGENTS
from tests.core.agents.restated import ARMS, STEPS, assert_pulls_its_highest_index, normal_and_coins, recency, tried
from tests.helpers import agent, constant, every_agent, outcome, trace

BOUNDED = [player for player in every_agent(0, 100) if "bonus" in AGENTS[player["kind"]].shown]


INDICES = [
    (agent("ucb", c=0.8), tried(lambda r, t: fmean(r) + 0.8 * math.sqrt(math.log(t) / len(r)))),
    (
        agent("ucb", initial=1, step_size=0.2),
        tried(lambda r, t: recency(r, 1, 0.2) + 2 * math.sqrt(math.log(t) / len(r))),
    ),
    (
        agent("ucb-horizon", c=0.8, delta=0.1),
        tried(lambda r, t: fmean(r) + 0.8 * math.sqrt(math.log(2 * STEPS / 0.1) / (2 * len(r)))),
    ),
    (
        agent("moss", c=0.8),
        tried(lambda r, t: fmean(r) + 0.8 * math.sqrt(max(0, math.log(STEPS / ARMS / len(r))) / len(r))),
    ),
]


@normal_and_coins
@pytest.mark.parametrize(("player", "index"), INDICES, ids=[player["kind"] for player, _ in INDICES])
def test_it_pulls_its_highest_index(bandit, player, index):
    assert_pulls_its_highest_index(bandit, player, index)


def test_an_idle_arms_bonus_keeps_growing():
    table = trace(constant(0.5, 100), agent("ucb", c=math.sqrt(2)), steps=100).table(99)
    assert (table["N"][0], table["Q"][0] + table["bonus"][0]) == (1, pytest.approx(3.535, abs=5e-4))


@pytest.mark.parametrize("player", BOUNDED, ids=lambda player: player["kind"])
def test_untried_arms_come_first(player):
    assert outcome(constant(10, 20, 90), player, runs=100, steps=3).pulls.tolist() == [1, 1, 1]


def test_c_stands_outside_the_root():
    table = trace(constant(*[0] * 10), agent("ucb", c=2), steps=100).table(99)
    assert table["bonus"][table["N"] == 10] == pytest.approx([1.357] * 9, abs=5e-4)


@pytest.mark.parametrize("kind", ["ucb", "ucb-horizon", "moss", "sliding-window-ucb", "discounted-ucb"])
def test_scaling_rewards_and_c_alike_changes_no_choice(kind):
    plain, scaled = (trace({"scale": scale}, agent(kind, c=2 * scale), steps=400) for scale in (1, 8))
    assert np.array_equal(plain.arms, scaled.arms)
