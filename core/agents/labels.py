"""What agents are called, so that every one can be told from the others."""

import itertools
from collections import defaultdict
from collections.abc import Sequence

from core.agents.agent import Agent
from core.text import Show, show, show_exactly


def labels(agents: Sequence[Agent]) -> list[str]:
    """Each agent's label. Twins are numbered."""
    return _numbered([agent.label(shown) for agent, shown in zip(agents, _precisions(agents), strict=True)])


def short_labels(agents: Sequence[Agent]) -> list[str]:
    """For the ends of lines: the method, and only the settings that set it apart from the usual, or from its like."""
    precisions = _precisions(agents)
    details = [agent.details(shown) for agent, shown in zip(agents, precisions, strict=True)]
    families: dict[str, list[list[str]]] = defaultdict(list)
    for agent, own in zip(agents, details, strict=True):
        families[agent.family()].append(own)

    def short(agent: Agent, own: list[str]) -> str:
        apart = [detail for detail in own if not all(detail in others for others in families[agent.family()])]
        if apart and len(families) == 1:
            return ", ".join(apart)
        if len(families[agent.family()]) == 1 and not agent.own_process:
            apart = [detail for detail in own if detail not in type(agent)().details(show)]
        # ε names its method by itself.
        method = own[0] if own and own[0].startswith("ε = ") else agent.family()
        return ", ".join(dict.fromkeys([method, *apart]))

    shorts = [agent.name or short(agent, own) for agent, own in zip(agents, details, strict=True)]
    full = [agent.label(shown) for agent, shown in zip(agents, precisions, strict=True)]
    # A short label will do unless it also stands for another long one. Twins share both.
    return _numbered(
        [each if shorts.count(each) == full.count(long) else long for each, long in zip(shorts, full, strict=True)]
    )


def palette_places(agents: Sequence[Agent]) -> list[int]:
    """From 0. An agent that names no `colour` takes the first that is free."""
    taken = {agent.colour for agent in agents}
    free = (colour for colour in itertools.count(1) if colour not in taken)
    return [(agent.colour or next(free)) - 1 for agent in agents]


def _precisions(agents: Sequence[Agent]) -> list[Show]:
    """Settings are rounded, unless that would make two that differ read alike."""
    exact: dict[str, set[str]] = defaultdict(set)
    for agent in agents:
        exact[agent.label()].add(agent.label(show_exactly))
    return [show if len(exact[agent.label()]) == 1 else show_exactly for agent in agents]


def _numbered(given: Sequence[str]) -> list[str]:
    unique: list[str] = []
    for label in given:
        twin, number = label, 1
        while twin in unique or (number > 1 and twin in given):
            number += 1
            twin = f"{label} #{number}"
        unique.append(twin)
    return unique
