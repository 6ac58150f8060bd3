"""A game's figures: the race so far, and where a score falls among each agent's many runs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from banditgui.figures.figure import Area, Axis, Bars, Figure, Line, Mark, Note
from banditgui.figures.scales import padded
from banditgui.theme.look import Look, Pen
from core.arrays import Floats
from core.text import counted, shortened, show

_BINS = 30


@dataclass(frozen=True)
class Racer:
    name: str
    style: int | None  # None for the user
    rewards: Floats

    @property
    def total(self) -> float:
        return float(self.rewards.sum())

    def colour(self, look: Look) -> str:
        return look.theme.text if self.style is None else look.agent_pen(self.style).colour


def share_beaten(score: float, totals: Floats) -> float:
    """A draw counts as half."""
    level = np.isclose(totals, score, rtol=1e-12, atol=1e-12 * float(np.abs(totals).max()))
    return float(((totals < score) & ~level).mean() + level.mean() / 2)


def race_figure(racers: Sequence[Racer], reward: str, decimals: int, look: Look) -> Figure:
    totals, rows = np.array([racer.total for racer in racers]), np.arange(len(racers), 0, -1.0)
    low, high = padded(min(0, 1.1 * totals.min()), max(0, 1.1 * totals.max()))
    marks: list[Mark] = [
        Bars(np.zeros(len(rows)), totals, rows - 0.42, rows - 0.06, [racer.colour(look) for racer in racers])
    ]
    for racer, row in zip(racers, rows.tolist(), strict=True):
        # The total comes first, so that a long name cannot push it out of the plot.
        words = f"{show(round(racer.total, decimals), decimals)} · {shortened(racer.name, 20)}"
        marks.append(Note(low, row + 0.17, words, racer.colour(look), "right"))
    y = Axis("", (len(racers) + 0.5 - max(5, len(racers)), len(racers) + 0.5), names=[""])
    caption = f"After {counted(len(racers[0].rewards), 'pull')} each" if len(racers) > 1 else "Add agents to race them."
    return Figure("The race", caption, Axis(f"Total {reward}", (low, high)), y, marks)


def among_runs_figure(score: float, agents: Sequence[Racer], reward: str, look: Look) -> Figure:
    """Here a Racer's `rewards` are the totals of its runs. Each agent is a hill of them, and a line is the score."""
    marks: list[Mark] = []
    for row, agent in zip(range(len(agents), 0, -1), agents, strict=True):
        values = np.unique(agent.rewards.round(9))
        half = float(np.diff(values).min()) / 2 if 1 < len(values) <= _BINS else 0.5
        edges = np.append(values - half, values[-1] + half) if len(values) <= _BINS else _BINS
        counts, edges = np.histogram(agent.rewards, edges)
        heights = row - 0.45 + 0.85 * np.repeat(counts, 2) / counts.max()
        marks.append(
            Area(np.repeat(edges, 2), np.pad(heights, 1, constant_values=row - 0.45), agent.colour(look), 0.75)
        )
    top = len(agents) + 0.85
    marks += [
        Line(np.full(2, score), np.array([0.5, top]), Pen(look.theme.text, 2)),
        Note(score, top - 0.2, "you", look.theme.text, "right"),
    ]
    y = Axis("", (0.5, top), names=[agent.name for agent in reversed(agents)])
    return Figure(
        f"You, among {counted(len(agents[0].rewards), 'run')} of each agent", "", Axis(f"Total {reward}"), y, marks
    )
