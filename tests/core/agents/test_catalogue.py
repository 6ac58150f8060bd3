"""What holds for every agent on every bandit."""

import numpy as np
import pytest

import banditgui
from core.agents.catalogue import AGENTS
from core.bandits.drifts import DRIFTS
from core.bandits.laws import LAWS
from tests.helpers import CURVES, KINDS, agent, build, coins, constant, every_agent

LAW_KEYS = {
    "student-t": {"df": 2.5},
    "beta": {"sd": 0.2},
    "discrete": {"values": [0, 1, 5], "weights": [5, 4, 1]},
}
DRIFT_KEYS = {
    "walk": {"sd": 0.3, "revert": 0.05},
    "schedule": {"changes": [{"after": 9, "means": [0.8, 0.1, 0.5]}], "smooth": True},
    "redraw": {"every": 7},
    "shuffle": {"after": [3, 20]},
    "wave": {"amplitude": 1, "period": 11},
}


def hold_the_contract(bandit, agents, runs=5, steps=30):
    experiment = build(bandit, *agents, runs=runs, steps=steps)
    for name, result in banditgui.run(experiment, tables=True, cores=1).agents.items():
        assert all(np.isfinite(getattr(result, curve)).all() for curve in CURVES), name
        assert result.regret[0] >= 0 and (np.diff(result.regret) >= 0).all(), name
        assert ((result.optimal >= 0) & (result.optimal <= 1)).all(), name
        assert result.pulls.sum() == pytest.approx(steps), name
        assert not any(np.isnan(sums).any() for sums in result.tables.sums.values()), name
        assert name != "oracle" or (result.regret[-1] == 0 and result.optimal.min() == 1)
    steps = min(steps, 30)
    low, high = experiment.bandit.pay_range
    for name, played in banditgui.trace(experiment.changed(steps=steps)).items():
        assert played.tables["N"].sum(axis=1).tolist() == list(range(steps + 1)), name
        assert np.isfinite(played.tables[played.agent.shown[0]]).all(), name
        assert low - 1e-9 * (1 + abs(low)) <= played.rewards.min() <= played.rewards.max(), name
        assert played.rewards.max() <= high + 1e-9 * (1 + abs(high)), name
        for step in range(1, steps + 1):
            why = played.explain(step)
            assert why.endswith(".") and "nan" not in why and "inf" not in why, (name, why)


@pytest.mark.parametrize("drift", [None, *DRIFTS])
@pytest.mark.parametrize("law", LAWS)
def test_every_agent_on_every_law_and_drift(law, drift):
    bandit = {"arms": 3, "law": law, "means": {"from": "uniform"}, **LAW_KEYS.get(law, {})}
    hold_the_contract(bandit | {"drift": drift and {"kind": drift, **DRIFT_KEYS[drift]}}, every_agent())


EDGES = {
    "one arm": {"arms": 1},
    "equal arms": {"arms": [1, 1, 1]},
    "zero variance": constant(0, 0, 1),
    "sure coins": coins(0, 1),
    "more arms than steps": {"arms": 300},
    "near a million": {"arms": [1e6, 1e6 + 0.01], "sd": 0.01},
    "huge": {"arms": [-1e12, 1e12], "sd": 1e12, "scale": 1e12, "shift": 1e12, "drift": {"kind": "walk", "sd": 1e12}},
    "tiny": {"arms": [0, 1e-12], "sd": 1e-12, "scale": 1e-12},
    "fast wave": {"drift": {"kind": "wave", "amplitude": 1e12, "period": 1e-12}},
    "tiny beta means": {"law": "bernoulli", "means": {"from": "beta", "a": 1e-12, "b": 1e-12}},
    "laws at their limits": {
        "arms": [
            *({"law": law, "mean": mean} for law in ("poisson", "exponential") for mean in (0, 1e-300, 1e12)),
            {"law": "gamma", "mean": 1e12, "sd": 1e-12},
            {"law": "gamma", "mean": 1e6, "sd": 1e12},
            {"law": "beta", "mean": 0.5, "sd": 1e-6},
            {"law": "beta", "mean": 1e-11, "sd": 1e-6},
            {"law": "student-t", "mean": 0, "df": 2 + 1e-12},
            {"law": "student-t", "mean": 0, "df": 1e12},
            {"law": "discrete", "values": [-1e12, 1e12], "weights": [1e-300, 1e12]},
        ]
    },
}


@pytest.mark.parametrize("edge", EDGES)
def test_every_agent_on_edge_cases(edge):
    hold_the_contract(EDGES[edge], every_agent())


def at_their_limits():
    """Each number of each agent, at each end of what it allows."""
    extras = [
        agent("greedy", step_size=0.5, unbiased=True),
        agent("thompson-normal", prior_sd=1),
        agent("epsilon-greedy", decay={"kind": "inverse"}),
        agent("epsilon-greedy", decay={"kind": "exponential", "half_life": 1}),
        agent("epsilon-greedy", decay={"kind": "linear", "final": 0, "over": 1}),
    ]
    for player in build({}, *every_agent(), *extras).agents:
        for key, number in player.numbers().items():
            if key.dotted != "prior_mean" or player.prior_sd:
                yield from (player.changed_at(key, end) for end in (number.low, number.high))
    yield from (agent("thompson-beta", prior=[a, b], range=[0, 1]) for a in (1e-12, 1e12) for b in (1e-12, 1e12))
    for ends in ([0, 1e-12], [0, 5e-324], [-1e12, 1e12]):
        yield from (player for player in every_agent(*ends) if "range" in player)


@pytest.mark.parametrize("edge", ["equal arms", "huge", "tiny"])
def test_every_setting_at_its_limits(edge):
    agents = list(at_their_limits())
    for first in range(0, len(agents), 64):
        hold_the_contract(EDGES[edge], agents[first : first + 64], steps=15)


def test_a_long_horizon():
    hold_the_contract(coins(0, 0.5, 1), every_agent(0, 1), runs=2, steps=6000)


@pytest.mark.parametrize("kind", KINDS)
def test_every_agent_has_its_help(kind):
    player = AGENTS[kind]()
    assert player.formula and player.about and player.source
    assert all(setting.help for _, setting in player.form())
