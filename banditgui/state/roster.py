"""The agents as they are shown: each with its label, and a style that it keeps everywhere."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from core.agents import labels, short_labels
from core.agents.base import Agent
from core.spec.experiment import Experiment


@dataclass(frozen=True)
class Entry:
    place: int
    agent: Agent
    label: str
    short: str
    style: int  # from 0


def roster(agents: Sequence[Agent]) -> list[Entry]:
    taken = {agent.colour for agent in agents}
    free = (colour for colour in itertools.count(1) if colour not in taken)
    return [
        Entry(place, agent, label, short, (agent.colour or next(free)) - 1)
        for place, (agent, label, short) in enumerate(zip(agents, labels(agents), short_labels(agents), strict=True))
    ]


def chosen_among(entries: Sequence[Entry], number: int) -> Entry | None:
    """The agent with this number (from 1), or the first if that one is not among them."""
    return next((entry for entry in entries if entry.place == number - 1), entries[0] if entries else None)


def only(experiment: Experiment, entries: Sequence[Entry]) -> Experiment:
    """The experiment with just these agents, which keep their styles."""
    chosen = chosen_among(entries, experiment.view.agent)
    view = experiment.view.changed(agent=entries.index(chosen) + 1 if chosen else 1)
    return experiment.changed(agents=[entry.agent.changed(colour=entry.style + 1) for entry in entries], view=view)
