"""Who won? Scores with 95% intervals, and paired differences from the leader."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from core.agents.base import Columns
from core.arrays import Floats
from core.results.outcome import critical_value
from core.spec.view import SCORES
from core.text import counted, show


def standard_error(per_run: Floats) -> float:
    """NaN for a single run."""
    return float(per_run.std(ddof=1)) / math.sqrt(len(per_run)) if len(per_run) > 1 else math.nan


@dataclass(frozen=True)
class Interval:
    mean: float
    margin: float  # half the width of the 95% interval; NaN for a single run

    @classmethod
    def of(cls, per_run: Floats) -> Self:
        return cls(float(per_run.mean()), critical_value(len(per_run)) * standard_error(per_run))

    @property
    def excludes_zero(self) -> bool:
        return abs(self.mean) > self.margin


@dataclass(frozen=True)
class Standing:
    place: int  # of the agent, among those given
    name: str
    scores: dict[str, Interval]
    behind: Interval  # the leader's advantage in the ranking score, run by run
    verdict: str


def leaderboard(names: Sequence[str], scores: Sequence[Columns], by: str = "regret") -> list[Standing]:
    """Best first. `scores` holds each agent's per-run scores, for the same runs."""
    sign = 1 if by == "regret" else -1
    order = sorted(range(len(names)), key=lambda place: sign * scores[place][by].mean())
    standings = []
    for place in order:
        behind = Interval.of(sign * (scores[place][by] - scores[order[0]][by]))
        if place == order[0]:
            verdict = "leads"
        elif math.isnan(behind.margin):
            verdict = "one run cannot tell"
        else:
            verdict = "clearly behind" if behind.excludes_zero else "cannot be told from the leader"
        intervals = {name: Interval.of(per_run) for name, per_run in scores[place].items()}
        standings.append(Standing(place, names[place], intervals, behind, verdict))
    return standings


def summary(standings: Sequence[Standing], runs: int) -> str:
    leader, *others = standings
    close = [standing for standing in others if not standing.behind.excludes_zero]
    if not others:
        return f"{leader.name} has no rival. Add another agent to compare."
    if runs == 1:
        return f"{leader.name} did best in this one run, but one run cannot tell luck from skill."
    if not close:
        return f"{leader.name} wins: over {counted(runs, 'run')}, it is clearly ahead of every other agent."
    rivals = " and ".join(standing.name for standing in close) if len(close) < 3 else f"{len(close)} others"
    return f"No clear winner: {leader.name} cannot be told apart from {rivals} with {counted(runs, 'run')}."


def show_interval(interval: Interval, score: str) -> str:
    """The mean to the precision that its margin deserves."""
    factor, unit = (100, "%") if score == "optimal" else (1, "")
    mean, margin = interval.mean * factor, interval.margin * factor
    if not margin > max(1e-9, 1e-14 * abs(mean)):
        return f"{show(mean)}{unit}" + ("" if math.isnan(margin) else " ± 0")
    decimals = max(0, 1 - math.floor(math.log10(margin)))
    return f"{mean:z,.{decimals}f}{unit} ± {margin:,.{decimals}f}".replace("-", "−")


def leaderboard_table(standings: Sequence[Standing], by: str, scores: Sequence[str] = tuple(SCORES)) -> list[list[str]]:
    """A header, then a row for each agent."""
    rows = [
        [
            "Agent",
            *(SCORES[score] for score in scores),
            f"Behind the leader in {SCORES[by].lower()}",
            "Verdict",
        ]
    ]
    for standing in standings:
        behind = "" if standing is standings[0] else show_interval(standing.behind, by)
        cells = [show_interval(standing.scores[score], score) for score in scores]
        rows.append([standing.name, *cells, behind, standing.verdict])
    return rows
