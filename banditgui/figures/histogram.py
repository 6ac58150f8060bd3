"""How the agents have shared their pulls among the arms, all in one picture."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from banditgui.figures.arm_rows import BEST, Snapshot, best_arms
from banditgui.figures.arms import leading_arms
from banditgui.figures.figure import Axis, Bars, Figure, Mark, Note
from banditgui.figures.one_agent import rank_name
from banditgui.state.exhibit import Exhibit
from banditgui.theme.look import Look
from core.arrays import Floats

_TITLE = "Share of pulls"
_MOST_GROUPED_BARS, _MOST_GROUPED_AGENTS = 40, 6
_MOST_BINS, _MOST_NAMED, _MOST_SEGMENTS = 100, 20, 9


def histogram(snapshots: Sequence[Snapshot], exhibit: Exhibit, look: Look, width: int) -> tuple[Figure, list[Mark]]:
    """The axes, which seldom change, and the bars, which do at every step."""
    if not snapshots:
        return Figure(_TITLE, message="Working…"), []
    shares = np.array([each.table["pulls"] / (each.table["pulls"].sum() or 1) for each in snapshots])
    grouped = len(shares) == 1 or (shares.size <= _MOST_GROUPED_BARS and len(shares) <= _MOST_GROUPED_AGENTS)
    return (_grouped if grouped else _stacked)(snapshots, shares, exhibit, look, width)


def _cut_by(snapshot: Snapshot, exhibit: Exhibit) -> str:
    """Under drift a pull counts for the rank that its arm had then, while the table's N goes by the rank now."""
    if not snapshot.by_rank:
        return exhibit.story.arm
    return "true rank" if np.allclose(snapshot.table["pulls"], snapshot.table["N"]) else "true rank when pulled"


def _grouped(
    snapshots: Sequence[Snapshot], shares: Floats, exhibit: Exhibit, look: Look, width: int
) -> tuple[Figure, list[Mark]]:
    """A group of bars for each arm, in the agents' colours."""
    (agents, arms), first, names = shares.shape, snapshots[0], exhibit.arm_names
    together = math.ceil(arms / _MOST_BINS)
    shares = np.add.reduceat(shares, np.arange(0, arms, together), axis=1)
    bar = 0.84 * together / agents
    left = (0.5 + 0.08 * together + together * np.arange(shares.shape[1]) + bar * np.arange(agents)[:, None]).ravel()
    colours = [look.agent_pen(each.entry.style).colour for each in snapshots for _ in range(shares.shape[1])]
    marks: list[Mark] = [Bars(left, left + bar, np.zeros(len(left)), shares.ravel(), colours)]
    top = next(top for top in (0.05, 0.1, 0.2, 0.5, 1.0) if shares.max() <= top + 1e-9) if arms > 20 else 1.0
    bar_pixels = bar * (width - 5 * look.small) / arms
    if bar_pixels >= 1.25 * look.small:
        unit = "%" if bar_pixels > 2.8 * look.small else ""
        tall = [(x, share) for x, share in zip(left.tolist(), shares.ravel().tolist(), strict=True) if share > 0.0051]
        marks += [Note(x + bar / 2, share, f"{100 * share:.0f}{unit}", look.theme.text, "above") for x, share in tall]
    best = best_arms(first.table)
    starred = [] if best is None else np.flatnonzero(best)[:_MOST_NAMED].tolist()
    label = _cut_by(first, exhibit).capitalize()
    x = Axis(label if together == 1 else f"{label} ({together} to a bar)", (0.5, arms + 0.5), whole=True)
    if arms > _MOST_NAMED:
        marks += [Note(arm + 1.0, shares[:, arm // together].max(), BEST, look.theme.best, "above") for arm in starred]
    else:
        names = [str(rank) for rank in range(1, arms + 1)] if first.by_rank else names
        x = replace(
            x,
            names=[
                (BEST if name.isdigit() and arms > 6 else f"{BEST} {name}") if arm in starred else name
                for arm, name in enumerate(names)
            ],
        )
    legend = [(look.agent_pen(each.entry.style).colour, each.entry.short) for each in snapshots]
    return Figure(_TITLE, "", x, Axis("", (0, 1.13 * top), percent=True), legend=legend), marks


def _stacked(
    snapshots: Sequence[Snapshot], shares: Floats, exhibit: Exhibit, look: Look, width: int
) -> tuple[Figure, list[Mark]]:
    """A bar for each agent, cut by arm, with the best arm first."""
    (agents, arms), first, names = shares.shape, snapshots[0], exhibit.arm_names
    best = best_arms(first.table)
    best = np.zeros(arms, bool) if best is None else best
    merit = -np.arange(float(arms)) if first.by_rank else shares.sum(axis=0) + agents * best
    kept = sorted(
        leading_arms(merit, _MOST_SEGMENTS).tolist() if arms > _MOST_SEGMENTS + 1 else range(arms),
        key=lambda arm: not best[arm],
    )
    labels = [
        rank_name(arm + 1) if first.by_rank else f"arm {names[arm]}" if names[arm].isdigit() else names[arm]
        for arm in kept
    ]
    labels = [f"{BEST} {label}" if best[arm] else label for arm, label in zip(kept, labels, strict=True)]
    colours = [
        look.theme.best if best[arm] else look.theme.muted if place % 2 else look.theme.faint
        for place, arm in enumerate(kept)
    ]
    parts = shares[:, kept]
    if len(kept) < arms:
        parts = np.column_stack([parts, shares.sum(axis=1) - parts.sum(axis=1)])
        labels, colours = [*labels, "others"], [*colours, look.theme.grid]
    ends, rows = parts.cumsum(axis=1), np.repeat(np.arange(agents, 0, -1.0), len(labels))
    starts = ends - parts
    marks: list[Mark] = [Bars(starts.ravel(), ends.ravel(), rows - 0.42, rows + 0.42, colours * agents)]
    letters = 0.55 * width / (0.62 * look.small)  # in a whole bar
    for agent, part in np.argwhere(parts * letters >= 2).tolist() if agents <= 16 else ():
        text = _segment_text(labels[part], parts[agent, part], letters)
        ink = look.theme.text if colours[part] in (look.theme.faint, look.theme.grid) else look.theme.paper
        marks.append(Note((starts[agent, part] + ends[agent, part]) / 2, agents - agent, text, ink))
    y = Axis("", (0.5, agents + 0.5), names=[each.entry.short for each in reversed(snapshots)])
    title = f"{_TITLE}, by {_cut_by(first, exhibit)}"
    return Figure(title, "", Axis("", (0, 1), percent=True), y), marks


def _segment_text(label: str, share: float, letters: float) -> str:
    """The fullest that fits, where a whole bar has room for `letters`."""
    brief = label.removeprefix("arm ").split(" ")[0]
    texts = (f"{label}: {share:.0%}", f"{BEST} {share:.0%}" if brief == BEST else f"{brief}: {share:.0%}", brief, "")
    return next(text for text in texts if len(text) <= share * letters)
