"""Saved seeds keep their numbers. The fixture holds those of version 0.1.0 (b721668); never remake it."""

import json

import pytest

import banditgui
from tests.helpers import ROOT, agent, coins, every_agent, outcomes

# Each kind that version 0.1.0 had, with its first choices among four coins.
CHOICES = {
    "greedy": "013020111111111111111111",
    "epsilon-greedy": "013020111111102111101111",
    "explore-then-commit": "012301230123012301230123",
    "softmax": "013020110320001222312030",
    "gradient": "013020110330002232313030",
    "exp3": "013020110330002232313030",
    "ucb": "023120131320103210103211",
    "ucb-horizon": "023120131133300231032011",
    "ucb1-tuned": "023120111311111111302111",
    "kl-ucb": "023120113111111132011111",
    "moss": "023120131133300231021033",
    "sliding-window-ucb": "023120113133300231032011",
    "discounted-ucb": "023102331302133302130211",
    "thompson-normal": "023132313032133303333330",
    "thompson-beta": "112311020032301001301013",
    "random": "013020100330002222313030",
    "round-robin": "012301230123012301230123",
    "oracle": "333333333333333333333333",
}
AGENTS = [
    *(player for player in every_agent() if player["kind"] in CHOICES),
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


COINS = {"arms": 4, "law": "bernoulli", "means": {"from": "uniform"}}
LAWS = {
    "normal": {"mean": 1},
    "rounded-normal": {"mean": 1, "sd": 5},
    "bernoulli": {"mean": 0.4},
    "uniform": {"mean": 1},
    "student-t": {"mean": 1, "df": 4},
    "exponential": {"mean": 2},
    "poisson": {"mean": 7.3},
    "large poisson": {"mean": 500},
    "gamma": {"mean": 0.5},
    "beta": {"mean": 0.3, "sd": 0.25},
    "discrete": {"values": [0, 1, 5], "weights": [3, 2, 1]},
}
TOTALS = {
    "normal": 203.7419,
    "rounded-normal": 215.0,
    "bernoulli": 89.0,
    "uniform": 176.892,
    "student-t": 196.8564,
    "exponential": 371.6675,
    "poisson": 1396.0,
    "large poisson": 99449.0,
    "gamma": 112.6829,
    "beta": 57.9885,
    "discrete": 210.0,
}
DRIFTS = {"walk": {"sd": 0.1}, "redraw": {"every": 10}, "shuffle": {"every": 10}}
LAST_MEANS = {
    "walk": [0.93645, 0.79039, 0.19911],
    "redraw": [2.09164, 0.16802, 2.1523],
    "shuffle": [0.05383, 0.86506, -0.42511],
}


def pinned_run(bandit, kind="random", steps=24):
    experiment = banditgui.build(seed=7, steps=steps, bandit=bandit, agents=[{"kind": kind}])
    return next(iter(banditgui.trace(experiment, run=70).values()))


@pytest.mark.parametrize("kind", CHOICES)
def test_each_agent_keeps_its_choices(kind):
    assert "".join(map(str, pinned_run(COINS, kind).arms)) == CHOICES[kind]


@pytest.mark.parametrize("law", LAWS)
def test_each_law_keeps_its_rewards(law):
    rewards = pinned_run({"arms": [{"law": law.split()[-1], **LAWS[law]}]}, steps=200).rewards
    assert rewards.sum() == pytest.approx(TOTALS[law], abs=1e-3)


@pytest.mark.parametrize("kind", DRIFTS)
def test_each_random_drift_keeps_its_course(kind):
    means = pinned_run({"arms": 3, "drift": {"kind": kind, **DRIFTS[kind]}}).means[-1]
    assert means == pytest.approx(LAST_MEANS[kind], abs=1e-4)
