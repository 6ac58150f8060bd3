"""Results are reproducible and paired."""

import random

import numpy as np
import pytest

from tests.helpers import BANDITS, CURVES, agent, build, each_bandit, every_agent, outcome, outcomes, traces


def differences(one, other):
    return [curve for curve in CURVES if not np.array_equal(getattr(one, curve), getattr(other, curve), equal_nan=True)]


def sibling(player):
    """The same kind with other numbers, so that the two are simulated side by side."""
    (player,) = build({}, player).agents
    for key, number in player.numbers().items():
        if not number.whole and player.value_at(key):
            player = player.changed_at(key, player.value_at(key) * 0.7)
    return player


@each_bandit
@pytest.mark.parametrize("runs", [1, 70])
def test_an_agents_numbers_ignore_its_name_place_and_company(bandit, runs):
    agents = every_agent()
    renamed = [player | {"name": "x", "colour": 2} for player in reversed(agents)]
    crowd = outcomes(bandit, *map(sibling, agents), *renamed, runs=runs, steps=40)
    for player, in_company in zip(agents, reversed(crowd), strict=False):
        assert differences(outcome(bandit, player, runs=runs, steps=40), in_company) == [], player


@each_bandit
def test_a_run_is_the_same_whatever_runs_is(bandit):
    few, some, many = (outcomes(bandit, *every_agent(), runs=runs, steps=40) for runs in (3, 130, 2200))
    lasts = traces(bandit, *every_agent(), run=2200, steps=40)
    for *results, last in zip(few, some, many, lasts, strict=True):
        rewards = [result.scores["reward"] for result in results]
        assert rewards[0] == pytest.approx(rewards[1][:3], abs=1e-12), last.agent
        assert rewards[1] == pytest.approx(rewards[2][:130], abs=1e-12), last.agent
        assert last.rewards.mean() == pytest.approx(rewards[2][-1], abs=1e-12), last.agent


@each_bandit
def test_more_steps_leave_the_earlier_ones_as_they_were(bandit):
    agents = [player for player in every_agent() if player["kind"] not in ("moss", "ucb-horizon")]
    short, long = (outcomes(bandit, *agents, runs=20, steps=steps) for steps in (141, 300))
    for player, before, after in zip(agents, short, long, strict=True):
        assert np.array_equal(before.reward, after.reward[:141]), player
        assert np.array_equal(before.regret_se, after.regret_se[:141]), player


def test_only_the_experiments_seed_matters():
    before = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    first, again, other = (outcome({}, agent("softmax"), runs=9, seed=seed) for seed in (10**12, 10**12, 1))
    assert differences(first, again) == [] and "reward" in differences(first, other)
    assert before == (random.getstate(), np.random.get_state()[1].tolist())  # noqa: NPY002


def test_agents_are_paired():
    played = traces(BANDITS["walk"], *every_agent(), run=3)
    noises = [run.rewards - run.means[np.arange(1, 51), run.arms] for run in played]
    for run, noise in zip(played, noises, strict=True):
        assert np.array_equal(run.means, played[0].means) and noise == pytest.approx(noises[0])
    greedy, never, rarely, often = traces(
        {}, agent("greedy"), *(agent("epsilon-greedy", epsilon=e) for e in (0, 0.2, 0.4))
    )
    assert np.array_equal(greedy.arms, never.arms)
    assert rarely.explored.any() and often.explored[rarely.explored].all()
