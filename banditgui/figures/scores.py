"""Figures of scores: the parameter study, and how far each agent is behind the leader."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from banditgui.figures.averages import describe_runs
from banditgui.figures.figure import Axis, Dots, Figure, Line, Mark, Segments
from banditgui.state.roster import Entry
from banditgui.theme.look import Look, Pen
from core.arrays import Floats
from core.results.leaderboard import Standing
from core.results.outcome import critical_value
from core.results.study import StudyCurve, bandit_sweeps
from core.spec.experiment import Experiment
from core.spec.view import SCORES

_SHAPES = ("dot", "square", "diamond", "triangle")


def visible_score(experiment: Experiment, score: str) -> str:
    """The other scores would give hidden true values away."""
    return "reward" if experiment.view.hide_truth else score


def _setting_name(experiment: Experiment, entry: Entry, key: str) -> str:
    known = bandit_sweeps(experiment.bandit) if experiment.study.sweep else entry.agent.numbers()
    return known[key].label if key in known else key


def _wants_log_axis(values: Floats) -> bool:
    """Whether the values are more evenly spaced on one."""
    values = np.unique(values)
    if len(values) < 3 or values[0] <= 0:
        return False
    linear, log = np.diff(values), np.diff(np.log(values))
    return bool(log.std() / log.mean() < linear.std() / linear.mean())


def study_figure(experiment: Experiment, look: Look, curves: Sequence[tuple[Entry, StudyCurve]]) -> Figure:
    score = visible_score(experiment, experiment.view.score)
    swept = [(entry, curve) for entry, curve in curves if curve.key]
    if not swept:
        return Figure("Parameter study", message="Choose a setting to vary.")
    names = list(dict.fromkeys(_setting_name(experiment, entry, curve.key or "") for entry, curve in swept))
    everywhere = np.array([value for _, curve in swept for value in curve.values], dtype=float)
    marks: list[Mark] = []
    for entry, curve in curves:
        pen = look.agent_pen(entry.style)
        means, margins = curve.means[score], critical_value(experiment.runs) * curve.errors[score]
        if not curve.key:
            x, y = np.array([everywhere.min(), everywhere.max()]), np.repeat(means, 2)
            marks.append(Line(x, y, replace(pen, width=1.4), curve.name, curve.name, np.repeat(margins, 2)))
            continue
        order = np.argsort(np.array(curve.values, dtype=float))
        x, y, margins = np.array(curve.values, dtype=float)[order], means[order], margins[order]
        points = dict(zip(x.tolist(), zip(y.tolist(), margins.tolist(), strict=True), strict=True))
        symbol = _setting_name(experiment, entry, curve.key).split()[-1]
        label = f"{curve.name}: {symbol}" if len(names) > 1 else curve.name
        barred = np.isfinite(y + margins)
        marks += [
            Line(x, y, pen, label, label, exact=points.get),
            Segments(x[barred], (y - margins)[barred], x[barred], (y + margins)[barred], Pen(pen.colour, 1.4)),
            Dots(x, y, pen.colour, 8, _SHAPES[entry.style % len(_SHAPES)]),
        ]
    log = _wants_log_axis(everywhere)
    caption = (
        f"{describe_runs([], experiment.runs)}, over steps {experiment.study.from_step:,} to {experiment.steps:,}"
        + ", with 95% intervals" * (experiment.runs > 1)
    )
    x_axis = Axis(", ".join(names) + " (log scale)" * log, log=log)
    y_axis = Axis(SCORES[score], percent=score == "optimal")
    return Figure(
        "Parameter study", caption, x_axis, y_axis, marks, always_labelled=True, hint="click a point to open it"
    )


def behind_figure(look: Look, entries: Sequence[Entry], standings: Sequence[Standing], score: str) -> Figure:
    marks: list[Mark] = [Line(np.array([0.5, len(standings) + 0.5]), np.zeros(2), Pen(look.theme.muted, 1.2, (3, 2)))]
    for place, standing in enumerate(standings, 1):
        colour = look.agent_pen(entries[standing.place].style).colour
        mean, margin = standing.behind.mean, standing.behind.margin
        if not math.isnan(margin):
            low, high, cap = mean - margin, mean + margin, 0.06
            ends = (
                [place, place - cap, place - cap],
                [low, low, high],
                [place, place + cap, place + cap],
                [high, low, high],
            )
            x0, y0, x1, y1 = np.array(ends, dtype=float)
            marks.append(Segments(x0, y0, x1, y1, Pen(colour, 2)))
        marks.append(Dots(np.array([float(place)]), np.array([mean]), colour, 8))
    names = [entries[standing.place].short for standing in standings]
    caption = "Paired run by run, with 95% intervals. One that touches the dashed line is too close to call."
    x = Axis("Agent", (0.5, len(names) + 0.5), names=names)
    return Figure(
        "Behind the leader",
        caption,
        x,
        Axis(f"Difference in {SCORES[score].lower()}", percent=score == "optimal"),
        marks,
    )
