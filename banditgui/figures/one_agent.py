"""Figures of one agent over many runs: what it pulled as time went on, and how its runs ended."""

import math
from dataclasses import replace

import numpy as np

from banditgui.figures.averages import HIDDEN, change_points, describe_runs, time_axis
from banditgui.figures.figure import Area, Axis, Dots, Figure, Line, Mark, Note
from banditgui.state.roster import Entry
from banditgui.theme.look import Look, Pen
from core.arrays import Floats
from core.results.outcome import Outcome
from core.spec.experiment import Experiment
from core.text import counted

_MOST_SHARES = 10
_BINS = 40


def rank_names(count: int) -> list[str]:
    endings = {1: "st", 2: "nd", 3: "rd"}
    return [f"{rank}{'th' if 10 < rank % 100 < 14 else endings.get(rank % 10, 'th')}" for rank in range(1, count + 1)]


def shares_figure(experiment: Experiment, look: Look, entry: Entry, outcome: Outcome | None) -> Figure:
    title = f"Share of pulls: {entry.short}"
    tables = outcome.tables if outcome else None
    if outcome is None or tables is None or (rows := tables.row_at(outcome.ready) + 1) < 2:
        return Figure(title, message="Working…")
    if tables.by_rank and experiment.view.hide_truth:
        return Figure(title, message=HIDDEN)
    # Past the first runs only the last checkpoint grows; differences need the same runs on both sides.
    rows -= int(tables.runs[rows - 1] != tables.runs[0] and rows > 2)
    steps = tables.steps[:rows]
    pulls = np.diff(tables.sums["pulls"][:rows] / tables.runs[:rows, None], axis=0).clip(0)
    shares = pulls / pulls.sum(axis=1, keepdims=True)
    count = shares.shape[1]
    names = rank_names(count) if tables.by_rank else experiment.bandit.arm_names
    kept = np.sort(
        np.argsort(-shares.sum(axis=0), kind="stable")[: count if count <= _MOST_SHARES else _MOST_SHARES - 1]
    )
    layers = [(names[arm], shares[:, arm]) for arm in kept]
    layers += [("others", 1 - shares[:, kept].sum(axis=1))] * (len(kept) < count)
    x = (
        np.repeat(np.append(steps[:-1], experiment.steps if outcome.ready == outcome.steps else steps[-1]), 2)[1:-1]
        * 1.0
    )
    floor = np.zeros(len(x))
    marks: list[Mark] = []
    for place, (name, share) in enumerate(layers):
        height = np.repeat(share, 2)
        colour = look.arm_colour(place)
        marks.append(Area(np.concatenate([x, x[::-1]]), np.concatenate([floor + height, floor[::-1]]), colour, 0.85))

        def exact(step: float, share: Floats = share) -> tuple[float, float] | None:
            return float(share[min(len(share) - 1, max(0, int(np.searchsorted(steps, step)) - 1))]), math.nan

        marks.append(
            Line(x, floor + height / 2, Pen(colour, 0, opacity=0), name, name * bool(share[-1] > 0.02), exact=exact)
        )
        floor = floor + height
    caption = describe_runs([int(tables.runs[0])], experiment.runs) + ", by true rank" * tables.by_rank
    x_axis, y_axis = time_axis(experiment, experiment.view.log_time), Axis("Share of pulls", (0, 1), percent=True)
    return Figure(
        title, caption, x_axis, y_axis, marks, True, change_points(experiment), always_labelled=True, end_values=True
    )


def regret_bins(regrets: Floats) -> tuple[Floats, Floats]:
    """Counts of runs, and the edges between them."""
    low, high = float(regrets.min()), float(regrets.max())
    room = max(0.5, abs(high) * 1e-3) if high - low <= 1e-9 * max(1.0, abs(high)) else 0
    counts, edges = np.histogram(regrets, min(_BINS, max(5, len(regrets) // 2)), (max(0, low - room), high + room))
    return counts.astype(float), edges


def final_regret_figure(
    experiment: Experiment, look: Look, entry: Entry, outcome: Outcome | None, run: int, compact: bool = False
) -> Figure:
    title = f"Final regret: {entry.short}"
    if experiment.view.hide_truth or outcome is None or outcome.ready < outcome.steps:
        return Figure(title, message=HIDDEN if experiment.view.hide_truth else "Working…")
    regrets = outcome.scores["regret"]
    counts, edges = regret_bins(regrets)
    colour = look.agent_pen(entry.style).colour
    marks: list[Mark] = [
        Area(np.array([left, left, right, right]), np.array([0, count, count, 0]), colour, 0.75, Pen(colour, 0.7))
        for count, left, right in zip(counts, edges, edges[1:], strict=False)
        if count
    ]
    if run <= len(regrets):
        at, top = regrets[run - 1 : run], counts.max() * (1.3 if compact else 1.08)
        marks.append(Line(np.repeat(at, 2), np.array([0, top]), Pen(look.theme.text, 1.5)))
        marks.append(Dots(at, np.array([top]), look.theme.text, 6))
        right = at[0] < edges[0] + 0.75 * (edges[-1] - edges[0])
        marks.append(Note(float(at[0]), top, f"run {run:,}", look.theme.text, "right" if right else "left"))
    caption, hint = counted(len(regrets), "run"), "click a bar to open one"
    x = Axis(f"Total regret after {counted(outcome.steps, 'step')}")
    if np.count_nonzero(counts) == 1:  # a lone bar would fill the plot
        x = replace(x, span=(edges[0], edges[-1]))
    y = Axis("Runs", whole=True, zero=True)
    if compact:
        return Figure("", "", replace(x, label=f"Total regret of {entry.short}: {caption}; {hint}"), y, marks)
    return Figure(title, caption, x, y, marks, hint=hint)
