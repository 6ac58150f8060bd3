"""Who won? Scores with 95% intervals, and paired differences from the leader."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from core.results.intervals import Interval, critical_value
from core.results.outcome import Scores
from core.spec.view import SCORES
from core.stopping import check_stop
from core.text import counted, decimals_apart


@dataclass(frozen=True)
class Standing:
    place: int  # of the agent, among those given
    name: str
    scores: dict[str, Interval]
    behind: Interval  # the leader's advantage in the ranking score, run by run
    behind_among_all: Interval  # the same, widened so that 95% holds for all pairs of agents at once
    verdict: str


def leaderboard(names: Sequence[str], scores: Sequence[Scores], by: str = "regret") -> list[Standing]:
    """Best first. Pairs need the same runs on both sides, so it uses only those that all the agents have."""
    runs = min(len(each.per_run[by]) for each in scores)
    sign, rounding = 1 if by == "regret" else -1, max(each.rounding[by] for each in scores)
    losses = [sign * float(each.per_run[by][:runs].mean()) for each in scores]
    leader = next(place for place, loss in enumerate(losses) if loss <= min(losses) + rounding)
    # The leader is picked for its luck too, so any pair could have been this one: Bonferroni over them all.
    widening = critical_value(runs, 0.05 / max(1, math.comb(len(names), 2))) / critical_value(runs)
    standings = []
    for place in sorted(range(len(names)), key=lambda place: (place != leader, losses[place])):
        check_stop()
        own = scores[place]
        behind = Interval.of(sign * (own.per_run[by][:runs] - scores[leader].per_run[by][:runs]), rounding)
        among_all = Interval(behind.mean if abs(behind.mean) > rounding else 0.0, behind.margin * widening)
        intervals = {name: Interval.of(values[:runs], own.rounding[name]) for name, values in own.per_run.items()}
        verdict = "leads" if place == leader else _verdict(among_all)
        standings.append(Standing(place, names[place], intervals, behind, among_all, verdict))
    return standings


def _verdict(behind: Interval) -> str:
    if math.isnan(behind.margin):
        return "one run cannot tell"
    if behind.mean == behind.margin == 0:
        return "level with the leader"
    return "clearly behind" if behind.excludes_zero else "cannot be told from the leader"


def summary(standings: Sequence[Standing], runs: int) -> str:
    leader, *others = standings
    close = [standing for standing in others if not standing.behind_among_all.excludes_zero]
    rivals = " and ".join(standing.name for standing in close) if len(close) < 3 else f"{len(close)} others"
    if not others:
        return f"{leader.name} has no rival. Add another agent to compare."
    if runs == 1:
        best = "did best" if others[0].behind_among_all.mean else "tied for best"
        return f"{leader.name} {best} in this one run, but one run cannot tell luck from skill."
    if not close:
        return f"{leader.name} wins: over {counted(runs, 'run')}, it is clearly ahead of every other agent."
    if all(standing.behind.margin == 0 for standing in close):
        return f"No winner: {leader.name} is level with {rivals} in all {counted(runs, 'run')}."
    return f"No clear winner: {leader.name} cannot be told apart from {rivals} with {counted(runs, 'run')}."


def leaderboard_table(standings: Sequence[Standing], by: str) -> list[list[str]]:
    """A header, then a row for each agent."""
    scores = list(standings[0].scores)
    decimals = {
        score: decimals_apart(each.scores[score].mean * (100 if score == "optimal" else 1) for each in standings)
        for score in scores
    }
    rows = [["Agent", *(SCORES[score] for score in scores), f"Behind the leader in {SCORES[by].lower()}", "Verdict"]]
    for standing in standings:
        cells = [standing.scores[score].shown(percent=score == "optimal", decimals=decimals[score]) for score in scores]
        behind = "" if standing is standings[0] else standing.behind_among_all.shown(percent=by == "optimal")
        rows.append([standing.name, *cells, behind, standing.verdict])
    return rows


def about_intervals(standings: Sequence[Standing]) -> str:
    widened = " Those behind the leader are widened to hold for all pairs of agents at once."
    return "± gives a 95% interval." + (widened if len(standings) > 2 else "")
