"""The band of choices along the foot of a run's history."""

import math

import numpy as np

from banditgui.figures.figure import Bars, Mark, Note, Segments, Span, Strip
from banditgui.theme.look import Look, Pen

STRIP_LABEL = "Pulled"


def strip_marks(strip: Strip, x: Span, y: Span, pixels: int, look: Look) -> list[Mark]:
    """A cell for each step, or for each pixel where steps are finer than that. Ticks stand above the cells."""
    first, last = max(1, math.floor(x[0])), min(len(strip.arms), math.ceil(x[1]))
    if last < first:
        return []
    steps = np.unique(np.linspace(first, last, min(last - first + 1, pixels)).round().astype(int))
    arms, step_width = strip.arms[steps - 1], pixels / (x[1] - x[0])
    wide = step_width >= look.small * 0.9
    starts = np.arange(len(steps)) if wide else np.flatnonzero(np.diff(arms, prepend=-1))
    edges = np.append(steps[starts], last + 1) - 1.0
    top, tick_top = y[0] + 0.66 * (y[1] - y[0]), y[0] + 0.9 * (y[1] - y[0])
    colours = [look.arm_colour(arm) for arm in arms[starts].tolist()]
    left, right = edges[:-1], edges[1:] - (1 / step_width if wide else 0)
    marks: list[Mark] = [Bars(left, right, np.full(len(left), y[0]), np.full(len(left), top), colours)]
    for cell in np.flatnonzero((right - left) * step_width >= look.small * 0.8).tolist():
        name, room = strip.names[arms[starts[cell]]], (right[cell] - left[cell]) * step_width / (0.65 * look.small)
        text = name if len(name) <= room else "" if name.isdigit() else name[0]
        marks.append(Note((left[cell] + right[cell]) / 2, (y[0] + top) / 2, text, look.theme.paper))
    marked = strip.marked_steps[(first <= strip.marked_steps) & (strip.marked_steps <= last)]
    ticks = np.unique(((marked - 0.5) * step_width).round()) / step_width
    pen = Pen(look.theme.text, 3 if wide else 1)
    return [*marks, Segments(ticks, np.full(len(ticks), top), ticks, np.full(len(ticks), tick_top), pen)]
