"""Figures of scores: the parameter study, and how far each agent is behind the leader."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from banditgui.figures.averages import describe_runs
from banditgui.figures.figure import Area, Axis, Dots, Figure, Line, Mark, Segments
from banditgui.state.exhibit import Exhibit
from banditgui.state.roster import Entry
from banditgui.theme.look import DASHED, Look, Pen
from core.arrays import Floats
from core.results.intervals import critical_value
from core.results.leaderboard import Standing
from core.results.study import StudyCurve
from core.spec.view import SCORES


def _wants_log_axis(values: Floats) -> bool:
    """Whether the values are more evenly spaced on one."""
    values = np.unique(values)
    if len(values) < 3 or values[0] <= 0:
        return False
    linear, log = np.diff(values), np.diff(np.log(values))
    return bool(log.std() / log.mean() < linear.std() / linear.mean())


def _without_repeats(curves: Sequence[tuple[Entry, StudyCurve]]) -> list[tuple[Entry, StudyCurve]]:
    """Agents that differ only in what is swept have one curve between them."""
    alike: dict[object, list[tuple[Entry, StudyCurve]]] = {}
    for entry, curve in curves:
        same = (entry.agent.kind, curve.key, curve.values, curve.means["reward"].tobytes())
        alike.setdefault(same if entry.agent.sweep and curve.key else entry.place, []).append((entry, curve))
    merged = []
    for group in alike.values():
        entry, curve = group[0]
        names = dict.fromkeys(each.name.partition(" #")[0] for _, each in group)
        name = " and ".join(names) if len(names) == 2 else f"{curve.name} ({len(group)} agents)"
        merged.append((entry, replace(curve, name=name) if group[1:] else curve))
    return merged


def study_figure(exhibit: Exhibit, look: Look) -> Figure:
    score, curves = exhibit.view.score, _without_repeats(exhibit.study)
    swept = {entry.place: exhibit.swept_label(entry) for entry, curve in curves if curve.key}
    if not swept:
        return Figure("Parameter study", message="Choose a setting to vary.")
    names = list(dict.fromkeys(swept.values()))
    everywhere = np.array([value for _, curve in curves if curve.key for value in curve.values], dtype=float)
    marks: list[Mark] = []
    for entry, curve in curves:
        pen = look.agent_pen(entry.style)
        means, margins = curve.means[score], critical_value(exhibit.runs) * curve.errors[score]
        if not curve.key:
            x, band = np.array([everywhere.min(), everywhere.max()]), np.repeat([means - margins, means + margins], 2)
            marks.append(Area(np.append(x, x[::-1]), band, pen.colour, 0.15))
            marks.append(Line(x, np.repeat(means, 2), replace(pen, width=1.4, dash=DASHED), curve.name, curve.name))
            continue
        order = np.argsort(np.array(curve.values, dtype=float))
        x, y, margins = np.array(curve.values, dtype=float)[order], means[order], margins[order]
        points = dict(zip(x.tolist(), zip(y.tolist(), margins.tolist(), strict=True), strict=True))
        label = f"{curve.name}: {swept[entry.place].split()[-1]}" if len(names) > 1 else curve.name
        marks += [
            Line(x, y, pen, label, label, exact=points.get),
            Segments(x, y - margins, x, y + margins, Pen(pen.colour, 1.4)),
            Dots(x, y, pen.colour, 9, pen.marker),
        ]
    log = _wants_log_axis(everywhere)
    caption = f"{describe_runs([], exhibit.runs)}, over steps {exhibit.from_step:,} to {exhibit.steps:,}"
    caption += ", with 95% intervals" if exhibit.runs > 1 else ""
    x_axis = Axis(", ".join(names) + (" (log scale)" if log else ""), log=log)
    y_axis = Axis(SCORES[score], percent=score == "optimal")
    return Figure(
        "Parameter study", caption, x_axis, y_axis, marks, always_labelled=True, hint="click a point to open it"
    )


def behind_figure(look: Look, entries: Sequence[Entry], standings: Sequence[Standing], score: str) -> Figure:
    """A row for each agent, with the leader on top."""
    count = len(standings)
    marks: list[Mark] = [Line(np.zeros(2), np.array([0.5, count + 0.5]), Pen(look.theme.muted, 1.2, DASHED))]
    for place, standing in enumerate(standings):
        pen, row = look.agent_pen(entries[standing.place].style), np.array([float(count - place)])
        mean, margin = np.array([standing.behind_among_all.mean]), standing.behind_among_all.margin
        if not math.isnan(margin):
            marks.append(Segments(mean - margin, row, mean + margin, row, Pen(pen.colour, 3)))
        marks.append(Dots(mean, row, pen.colour, 11, pen.marker))
    y = Axis("", (0.5, count + 0.5), names=[entries[standing.place].short for standing in reversed(standings)])
    caption = "Paired run by run, with 95% intervals. One that touches the dashed line is too close to call."
    caption = caption if any(isinstance(mark, Segments) for mark in marks) else "One run, so this may be luck."
    farthest = max(each.behind_among_all.mean for each in standings)
    return Figure(
        "Behind the leader",
        caption,
        Axis(f"Difference in {SCORES[score].lower()}", reach=(-0.01 * farthest,), percent=score == "optimal"),
        y,
        marks,
    )
