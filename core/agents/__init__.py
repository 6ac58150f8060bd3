"""The catalogue of agents. To add one, write its Agent and Player, and list it here."""

from collections import Counter
from collections.abc import Sequence

from core.agents.base import Agent
from core.agents.chances import Exp3, Gradient, Softmax
from core.agents.forgetting_ucb import DiscountedUcb, SlidingWindowUcb
from core.agents.greedy import EpsilonGreedy, Greedy
from core.agents.ranged_ucb import KlUcb, Ucb1Tuned
from core.agents.thompson import ThompsonBeta, ThompsonNormal
from core.agents.ucb import Moss, Ucb, UcbHorizon
from core.agents.yardsticks import ExploreThenCommit, Oracle, Random, RoundRobin
from core.plugins.own_agent import OwnAgent
from core.spec.settings import catalogue

AGENTS = catalogue(
    Greedy,
    EpsilonGreedy,
    ExploreThenCommit,
    Softmax,
    Gradient,
    Exp3,
    Ucb,
    UcbHorizon,
    Ucb1Tuned,
    KlUcb,
    Moss,
    SlidingWindowUcb,
    DiscountedUcb,
    ThompsonNormal,
    ThompsonBeta,
    Random,
    RoundRobin,
    Oracle,
    OwnAgent,
)


def labels(agents: Sequence[Agent]) -> list[str]:
    """Each agent's label. Twins are numbered, so that every one can be told apart."""
    return _numbered([agent.label for agent in agents])


def _numbered(given: Sequence[str]) -> list[str]:
    unique: list[str] = []
    for label in given:
        twin, number = label, 1
        while twin in unique or (number > 1 and twin in given):
            number += 1
            twin = f"{label} #{number}"
        unique.append(twin)
    return unique


def short_labels(agents: Sequence[Agent]) -> list[str]:
    """Labels for the ends of lines: only what sets each agent apart."""
    families = Counter(agent.family() for agent in agents)
    short = [
        agent.name
        or (
            ", ".join(agent.details())
            if agent.details() and (families[agent.family()] > 1 or isinstance(agent, EpsilonGreedy))
            else agent.family()
        )
        for agent in agents
    ]
    full = [agent.label for agent in agents]
    # A short label will do unless it also stands for another long one. Twins share both.
    return _numbered(
        [each if short.count(each) == full.count(long) else long for each, long in zip(short, full, strict=True)]
    )
