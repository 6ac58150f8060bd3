"""Saved seeds keep their numbers. The fixture holds those of version 0.1.0 (b721668); never remake it."""

import json

import pytest

from tests.helpers import ROOT, agent, coins, every_agent, outcomes

AGENTS = [
    *every_agent(),
    agent("greedy", initial=3, step_size=0.2, ties="first"),
    agent("greedy", try_all_first=True, step_size=0.3, unbiased=True),
    agent("epsilon-greedy", epsilon=0.3),
    agent("epsilon-greedy", epsilon=0.8, decay={"kind": "inverse", "tau": 5, "power": 0.5}),
    agent("epsilon-greedy", epsilon=0.8, decay={"kind": "exponential", "half_life": 9}),
    agent("epsilon-greedy", epsilon=0.8, decay={"kind": "linear", "final": 0.1, "over": 20}),
    agent("epsilon-greedy", epsilon=0.8, decay={"kind": "steps", "changes": [[10, 0.4], [30, 0]]}),
    agent("softmax", temperature=0.2, try_all_first=True),
    agent("gradient", step_size=0.5, baseline=False),
    agent("ucb", c=0.5, step_size=0.2),
    agent("explore-then-commit", pulls=3),
    agent("sliding-window-ucb", window=12),
    agent("thompson-normal", prior_sd=2, prior_mean=1, discount=0.9),
    agent("thompson-beta", prior=[2, 0.5], discount=0.9, range=[0, 1]),
]
# Version 0.1.0 let rounding break ties between averages of whole numbers. These agents meet no such ties.
WITHOUT_TIES = [each for each in AGENTS if each["kind"].startswith(("gradient", "thompson", "softmax", "exp3", "r"))]
EVEN = {"arms": 4, "means": {"from": "uniform"}}
BANDITS = {
    "testbed": ({}, AGENTS),
    "scaled": ({"arms": [1, 1.2, 0.5], "scale": 0.3, "shift": 1}, AGENTS),
    "uniform, walk": (EVEN | {"law": "uniform", "drift": {"kind": "walk", "sd": 0.1}}, AGENTS),
    "beta, wave": (EVEN | {"law": "beta", "sd": 0.1, "drift": {"kind": "wave", "amplitude": 0.2, "period": 9}}, AGENTS),
    "gamma, redraw": (EVEN | {"law": "gamma", "sd": 0.3, "drift": {"kind": "redraw", "every": 25}}, AGENTS),
    "exponential, shuffle": (EVEN | {"law": "exponential", "drift": {"kind": "shuffle", "every": 25}}, AGENTS),
    "schedule": (
        {"arms": [0, 1], "drift": {"kind": "schedule", "smooth": True, "changes": [{"after": 33, "means": [1, 0]}]}},
        AGENTS,
    ),
    "coins": (coins(0.3, 0.5, 0.7), WITHOUT_TIES),
    "poisson": ({"law": "poisson", "arms": [1, 2, 2.5]}, WITHOUT_TIES),
}


def measured(name):
    """Each agent's mean reward and its final regret."""
    bandit, agents = BANDITS[name]
    return [[each.reward.mean(), each.regret[-1]] for each in outcomes(bandit, *agents, runs=4, steps=60, seed=11)]


@pytest.mark.parametrize("name", BANDITS)
def test_a_saved_seed_gives_the_numbers_that_it_gave(name):
    saved = json.loads((ROOT / "tests" / "fixtures" / "seeded-results.json").read_text(encoding="utf-8"))
    for player, now, then in zip(BANDITS[name][1], measured(name), saved[name], strict=True):
        assert now == pytest.approx(then, abs=1e-5), player  # the last digits differ between processors
