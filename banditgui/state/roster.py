"""The agents as they are shown: each with its label, and a style that it keeps everywhere."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.agents.agent import Agent
from core.agents.labels import labels, palette_places, short_labels
from core.errors import ExperimentError


@dataclass(frozen=True)
class Entry:
    place: int
    agent: Agent
    label: str
    short: str
    style: int  # its place in the palette


def roster(agents: Sequence[Agent]) -> list[Entry]:
    rows = zip(agents, labels(agents), short_labels(agents), palette_places(agents), strict=True)
    return [Entry(place, *row) for place, row in enumerate(rows)]


def in_their_colours(entries: Sequence[Entry]) -> list[Agent]:
    """Agents that will look the same in any company."""
    return [entry.agent.changed(colour=entry.style + 1) for entry in entries]


def in_words(fault: ExperimentError, entries: Sequence[Entry] = ()) -> str:
    """As the window says it: "Arm 2, sd: …" for what a file calls bandit.arms[2].sd."""
    address, whose = fault.address, ""
    if fault.source or not address:
        return str(fault)
    if address.agent is not None and address.agent < len(entries):
        whose, address = entries[address.agent].label, address.rest.rest
    elif address.head in ("bandit", "study", "view") and address.rest:
        address = address.rest
    words = ", ".join(filter(None, (whose, address.in_words())))
    return f"{words if whose else words[0].upper() + words[1:]}: {fault.reason}"
