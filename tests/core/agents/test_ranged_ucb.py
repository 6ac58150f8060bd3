import math
from statistics import fmean

import pytest

from tests.core.agents.restated import assert_pulls_its_highest_index, kl_by_bisection, normal_and_coins, tried, unit
from tests.helpers import agent, constant, trace


def tuned(rewards, t):
    shares, n = [unit(reward) for reward in rewards], len(rewards)
    variance = fmean(share**2 for share in shares) - fmean(shares) ** 2
    return fmean(shares) + math.sqrt(math.log(t) / n * min(0.25, variance + math.sqrt(2 * math.log(t) / n)))


INDICES = [
    (agent("ucb1-tuned", range=[-1, 2]), tried(lambda r, t: 3 * tuned(r, t) - 1)),
    (
        agent("kl-ucb", range=[-1, 2]),
        tried(lambda r, t: 3 * kl_by_bisection(fmean(map(unit, r)), math.log(t) / len(r)) - 1),
    ),
]


@normal_and_coins
@pytest.mark.parametrize(("player", "index"), INDICES, ids=[player["kind"] for player, _ in INDICES])
def test_it_pulls_its_highest_index(bandit, player, index):
    assert_pulls_its_highest_index(bandit, player, index)


def test_ucb1_tuned_shrinks_the_bonus_of_a_steady_arm():
    played = trace({"arms": [0.5], "sd": 0.1}, agent("ucb1-tuned", range=[-1, 2]), steps=1000)
    bound = played.tables["Q"][-1, 0] + played.tables["bonus"][-1, 0]
    assert bound == pytest.approx(3 * tuned(played.rewards, 1001) - 1, abs=1e-6)


@pytest.mark.parametrize("mean", [0, 1e-9, 1e-4, 0.01, 0.3, 0.5, 0.9, 0.999, 1 - 1e-9, 1])
def test_the_kl_bound_agrees_with_bisection(mean):
    played = trace(constant(mean, 1), agent("kl-ucb", range=[0, 1]), steps=300)
    alone = trace(constant(mean), agent("kl-ucb", range=[0, 1]), steps=3000)
    for run, done in [(played, 2), (played, 300), *((alone, done) for done in (1, 2, 10, 100, 3000))]:
        table = run.table(done)
        expected = kl_by_bisection(mean, math.log(done + 1) / table["N"][0])
        assert table["Q"][0] + table["bonus"][0] == pytest.approx(expected, abs=1e-6)
