"""Figures of one agent over many runs: what it pulled as time went on, and how its runs ended."""

import math
from dataclasses import replace

import numpy as np

from banditgui.figures.arms import MOST_LINES, leading_arms
from banditgui.figures.averages import averaging_notes, averaging_window, describe_runs, time_axis
from banditgui.figures.figure import Area, Axis, Bars, Dots, Figure, Line, Mark, Note
from banditgui.state.exhibit import HIDDEN, Averages, Exhibit
from banditgui.theme.look import Look, Pen
from core.arrays import Floats, Ints
from core.results.outcome import Tables
from core.text import counted

_BINS = 40


def rank_name(rank: int) -> str:
    """From 1."""
    return f"{rank}{'th' if 10 < rank % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(rank % 10, 'th')}"


def rows_of_like_runs(tables: Tables, ready: int) -> int:
    """Past the first runs only the last checkpoint grows, and differences need the same runs on both sides."""
    rows = tables.row_at(ready) + 1
    return rows - 1 if rows > 2 and tables.runs[rows - 1] != tables.runs[0] else rows


def recent_shares(tables: Tables, rows: int, window: int) -> Floats:
    """Checkpoints after the first × arms: the share of pulls since the last checkpoint, or in a longer window."""
    steps, pulls = tables.steps[:rows], tables.sums["pulls"][:rows]
    earlier = np.maximum(np.searchsorted(steps, steps[1:] - window, side="right") - 1, 0)
    made = (pulls[1:] - pulls[earlier]).clip(0)
    shares: Floats = made / made.sum(axis=1, keepdims=True)
    return shares


def shares_figure(exhibit: Exhibit, look: Look, averages: Averages) -> Figure:
    title, tables = f"Share of pulls: {averages.entry.short}", averages.tables
    if tables is None or (rows := rows_of_like_runs(tables, averages.ready)) < 2:
        return Figure(title, message=HIDDEN if tables is None else "Working…")
    steps, shares = tables.steps[:rows], recent_shares(tables, rows, averaging_window(exhibit))
    count = shares.shape[1]
    kept = leading_arms(shares.sum(axis=0), count if count <= MOST_LINES else MOST_LINES - 1).tolist()
    layers = [(rank_name(arm + 1) if tables.by_rank else exhibit.arm_names[arm], shares[:, arm]) for arm in kept]
    if len(kept) < count:
        layers.append(("others", 1 - shares[:, kept].sum(axis=1)))
    x = np.repeat(np.append(steps[:-1], exhibit.steps if averages.whole else steps[-1]), 2)[1:-1].astype(float)
    floor = np.zeros(len(x))
    marks: list[Mark] = []
    for place, (name, share) in enumerate(layers):
        height, colour = np.repeat(share, 2), look.arm_colour(place)

        def exact(step: float, share: Floats = share) -> tuple[float, float] | None:
            return float(share[min(len(share) - 1, max(0, int(np.searchsorted(steps, step)) - 1))]), math.nan

        marks.append(Area(np.append(x, x[::-1]), np.append(floor + height, floor[::-1]), colour, 0.85))
        marks.append(Line(x, floor + height / 2, Pen(colour, opacity=0), name, name if share[-1] > 0.02 else "", exact))
        floor = floor + height
    notes = [describe_runs([int(tables.runs[0])], exhibit.runs), *(["by true rank"] if tables.by_rank else [])]
    y = Axis("Share of pulls", (0, 1), locked=True, percent=True)
    caption = ", ".join(notes + averaging_notes(exhibit))
    return Figure(title, caption, time_axis(exhibit), y, marks, True, exhibit.change_points, always_labelled=True)


def _regret_bins(averages: Averages) -> tuple[Floats, Floats]:
    """Counts of runs, and the edges between them."""
    regrets, rounding = averages.scores.per_run["regret"], averages.scores.rounding["regret"]
    low, high = float(regrets.min()), float(regrets.max())
    room = (high / 10 or 0.5) if high - low <= max(rounding, 1e-13 * high) else 0
    counts, edges = np.histogram(regrets, min(_BINS, max(5, len(regrets) // 2)), (max(0, low - room), high + room))
    return counts.astype(float), edges


def runs_near(averages: Averages, regret: float) -> Ints:
    """The runs, from 1, in the histogram's bar that is nearest to a regret."""
    counts, edges = _regret_bins(averages)
    filled = np.flatnonzero(counts)
    bar = filled[np.abs((edges[filled] + edges[filled + 1]) / 2 - regret).argmin()]
    regrets = averages.scores.per_run["regret"]
    return np.flatnonzero((edges[bar] <= regrets) & ((regrets < edges[bar + 1]) | (bar == len(counts) - 1))) + 1


def final_regret_figure(exhibit: Exhibit, look: Look, averages: Averages | None, *, compact: bool = False) -> Figure:
    title = f"Final regret: {averages.entry.short}" if averages else "Final regret"
    if averages is None or not averages.whole or not averages.has("regret"):
        return Figure(title, message="Working…" if "regret" in exhibit.scores else HIDDEN)
    regrets, (counts, edges) = averages.scores.per_run["regret"], _regret_bins(averages)
    colour, ink = look.agent_pen(averages.entry.style).colour, look.theme.text
    marks: list[Mark] = [
        Bars(edges[:-1], edges[1:] - 0.08 * np.diff(edges), np.zeros(len(counts)), counts, [colour], 0.8)
    ]
    if exhibit.run <= len(regrets):
        at, top = regrets[exhibit.run - 1 : exhibit.run], counts.max() * (1.3 if compact else 1.08)
        side = "right" if at[0] < edges[0] + 0.75 * (edges[-1] - edges[0]) else "left"
        marks += [Line(np.repeat(at, 2), np.array([0, top]), Pen(ink, 1.5)), Dots(at, np.array([top]), ink, 6)]
        marks.append(Note(float(at[0]), top, f"run {exhibit.run:,}", ink, side))
    caption, hint = counted(len(regrets), "run"), "click a bar to open one"
    x = Axis(f"Total regret after {counted(averages.steps, 'step')}")
    y = Axis("Runs", whole=True, reach=(0, counts.max() * (1.6 if compact else 1.1)))
    if compact:
        return Figure("", "", replace(x, label=f"Total regret of {averages.entry.short}: {caption}; {hint}"), y, marks)
    return Figure(title, caption, x, y, marks, hint=hint)
