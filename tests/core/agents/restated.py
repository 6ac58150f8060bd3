"""What it takes to write an agent's rule again in plain Python, and hold it against the agent's trace."""

import math

import numpy as np
import pytest
from scipy import optimize, special

from tests.helpers import coins, trace

ARMS, STEPS = 4, 120
NORMAL = {"arms": [0.2, 0.5, 0.6, -0.3], "sd": 0.7}
COINS = coins(0.2, 0.5, 0.6, 0.9)


normal_and_coins = pytest.mark.parametrize("bandit", [NORMAL, COINS], ids=["normal", "coins"])


def paid(past, arm):
    return [reward for pulled, reward in past if pulled == arm]


def unit(reward, low=-1, high=2):
    return min(1, max(0, (reward - low) / (high - low)))


def steps_of(played):
    """For each step: t, the pulls before it, the arm pulled, and the table that it was chosen by."""
    pulls = list(zip(played.arms.tolist(), played.rewards.tolist(), strict=True))
    for done, (arm, _) in enumerate(pulls):
        yield done + 1, pulls[:done], arm, played.table(done)


def faded(past, arm, discount):
    weighed = [(discount**age, reward) for age, (pulled, reward) in enumerate(reversed(past)) if pulled == arm]
    return sum(weight for weight, _ in weighed), sum(weight * reward for weight, reward in weighed)


def recency(rewards, start, alpha):
    return (1 - alpha) ** len(rewards) * start + sum(
        alpha * (1 - alpha) ** age * r for age, r in enumerate(rewards[::-1])
    )


def tried(index):
    return lambda past, arm, t: index(rewards, t) if (rewards := paid(past, arm)) else math.inf


def kl_by_bisection(p, allowance):
    def excess(q):
        return special.rel_entr(p, q) + special.rel_entr(1 - p, 1 - q) - allowance

    top = 1 - 1e-13
    return 1.0 if p >= top or excess(top) < 0 else optimize.bisect(excess, p, top, xtol=1e-13)


def assert_pulls_its_highest_index(bandit, player, index):
    for t, past, pulled, table in steps_of(trace(bandit, player, steps=STEPS)):
        indices = [index(past, arm, t) for arm in range(ARMS)]
        assert indices[pulled] == pytest.approx(max(indices), abs=1e-6), t
        if not player.get("try_all_first"):
            assert table["Q"] + table.get("bonus", 0) == pytest.approx(indices, abs=1e-6), t


def assert_follows_its_chances(player, chances=None):
    """With no `chances`, they are even."""
    for t, past, _, table in steps_of(trace(NORMAL, player, steps=60)) if chances else ():
        assert table["π"] == pytest.approx(chances(past), abs=1e-5), t
    # Each step's pull less its chance is a martingale difference.
    played = trace(NORMAL, player, steps=2000)
    expected = played.tables["π"][:-1] if chances else np.full((2000, ARMS), 1 / ARMS)
    surplus = played.tables["N"][-1] - expected.sum(axis=0)
    assert (abs(surplus) < 4 * np.sqrt((expected * (1 - expected)).sum(axis=0))).all(), surplus
