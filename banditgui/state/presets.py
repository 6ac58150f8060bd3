"""The named starting points in the menu that adds an agent."""

from typing import Any

from core.agents.catalogue import AGENTS

Menu = dict[str, dict[str, dict[str, Any]]]

_NAMED: Menu = {
    "The classics": {
        "Greedy": {"kind": "greedy"},
        "Optimistic greedy": {"kind": "greedy", "initial": 5, "step_size": 0.1},
        "ε-greedy": {"kind": "epsilon-greedy"},
        "Decaying ε": {"kind": "epsilon-greedy", "epsilon": 1, "decay": {"kind": "inverse", "tau": 20}},
        "UCB": {"kind": "ucb"},
        "Gradient bandit": {"kind": "gradient"},
        "Thompson sampling, normal": {"kind": "thompson-normal"},
        "Thompson sampling, Beta": {"kind": "thompson-beta"},
    },
    "More confidence bounds": {
        "UCB1": {"kind": "ucb", "c": 1.41421356},
        "UCB, known horizon": {"kind": "ucb-horizon"},
        "UCB1-tuned": {"kind": "ucb1-tuned"},
        "KL-UCB": {"kind": "kl-ucb"},
        "MOSS": {"kind": "moss"},
    },
    "For a changing world": {
        "ε-greedy, constant step": {"kind": "epsilon-greedy", "step_size": 0.1},
        "Sliding-window UCB": {"kind": "sliding-window-ucb"},
        "Discounted UCB": {"kind": "discounted-ucb"},
        "Exp3": {"kind": "exp3"},
    },
    "Other rules and yardsticks": {
        "Softmax": {"kind": "softmax", "temperature": 0.2},
        "Explore, then commit": {"kind": "explore-then-commit"},
        "Random": {"kind": "random"},
        "Round robin": {"kind": "round-robin"},
        "Oracle": {"kind": "oracle"},
    },
}


def presets() -> Menu:
    """A kind that has no starting point above comes last, with its defaults."""
    named = {settings["kind"] for group in _NAMED.values() for settings in group.values()}
    others = {
        agent.title: {"kind": kind} for kind, agent in AGENTS.items() if kind not in named and not agent.own_process
    }
    last = list(_NAMED)[-1]
    return _NAMED | {last: _NAMED[last] | others}
