"""Short ways to build and run experiments, and the settings that cover each catalogue."""

from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import banditgui
from core.agents.catalogue import AGENTS

ROOT = Path(__file__).parents[1]
FORMAT_1 = ROOT / "tests" / "fixtures" / "format-1.toml"
TEMPLATE = ROOT / "assets" / "agent_template.py"

# Seeded, and with no limits on time, which a busy machine would miss.
QUICK = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))

RARE = 1e-4  # the p-value under which a test of a distribution fails

KINDS = [kind for kind in AGENTS if kind != "python"]
CURVES = ("reward", "reward_se", "optimal", "optimal_se", "regret", "regret_se", "pulls", "best_value")


def agent(kind, **settings):
    return {"kind": kind, **settings}


def every_agent(low=-3, high=3):
    return [agent(kind, **({"range": [low, high]} if "range" in AGENTS[kind].model_fields else {})) for kind in KINDS]


def build(bandit, *agents, runs=1, steps=50, **keys):
    return banditgui.build(bandit=bandit, agents=agents, runs=runs, steps=steps, **keys)


def outcomes(bandit, *agents, **keys):
    return list(banditgui.run(build(bandit, *agents, **keys), cores=1).agents.values())


def outcome(bandit, player, **keys):
    return outcomes(bandit, player, **keys)[0]


def traces(bandit, *agents, run=1, **keys):
    return list(banditgui.trace(build(bandit, *agents, runs=run, **keys), run).values())


def trace(bandit, player, **keys):
    return traces(bandit, player, **keys)[0]


def constant(*means, **keys):
    return {"arms": list(means), "sd": 0, **keys}


def coins(*means, **keys):
    return {"arms": list(means), "law": "bernoulli", **keys}


def sweep(key, *values):
    return {"key": key, "values": values}


MIXED = {
    "arms": [
        0.4,
        {"law": "gamma", "mean": 0.5, "sd": 1},
        {"law": "poisson", "mean": 1},
        {"law": "bernoulli", "mean": 1},
    ],
    "drift": {"kind": "shuffle", "every": 17},
}
BANDITS = {
    "testbed": {"scale": 2, "shift": 1},
    "coins": coins(0.3, 0.5, 0.5),
    "walk": {"arms": 4, "drift": {"kind": "walk", "sd": 0.2}},
    "mixed": MIXED,
}
each_bandit = pytest.mark.parametrize("bandit", BANDITS.values(), ids=BANDITS)
