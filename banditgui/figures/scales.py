"""The spans of axes."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from banditgui.figures.figure import Area, Axis, Bars, Dots, Line, Mark, Segments, Span
from core.arrays import Floats

ALL_SHARES = (-0.015, 1.02)  # 0 to 100%, with room for a line that runs along either
_MOST_DECADES = 6


def round_step(least: float) -> float:
    """The smallest of 1, 2, 5, 10, ... (or 0.5, 0.2, ...) that is at least `least`."""
    decade = 10.0 ** math.floor(math.log10(least))
    return next(size * decade for size in (1, 2, 5, 10) if size * decade >= least * (1 - 1e-9))


def padded(low: float, high: float) -> Span:
    """A span a little wider, on round numbers, so that small changes leave the axis still."""
    if high - low <= 1e-14 * max(abs(low), abs(high), 1e-200):
        room = min(abs(low), max(1.0, abs(low) * 1e-6))
        return (0.0, 1.0) if low == 0 else (low - room, high + room)
    step = round_step((high - low) / 14)
    bottom = 0.0 if low == 0 else math.floor(low / step - 0.15) * step
    return bottom, math.ceil(high / step + 0.15) * step


def around_means(whole: Span, means: Floats) -> Span:
    """Where rewards are rare, the means all lie at one end of them. The scale then follows the means."""
    (low, high), least, most = whole, float(means.min()), float(means.max())
    if 0 < most - low < 0.2 * (high - low):
        return low, low + 2.5 * (most - low)
    if 0 < high - least < 0.2 * (high - low):
        return high - 2.5 * (high - least), high
    return whole


def coordinates(marks: Sequence[Mark], axis: str) -> Iterator[Floats]:
    for mark in marks:
        if isinstance(mark, Segments | Bars):
            yield from (getattr(mark, f"{axis}0"), getattr(mark, f"{axis}1"))
        elif isinstance(mark, Line | Area | Dots):
            yield getattr(mark, axis)


def span_of(axis: Axis, values: Floats, *, upright: bool) -> Span:
    """With room for these values."""
    values = np.append(values, axis.reach)
    values = values[np.isfinite(values) & ((values > 0) | (not axis.log))]
    if not values.size:
        return (1.0, 10.0) if axis.log else (0.0, 1.0)
    low, high = float(values.min()), float(values.max())
    if not axis.log:
        return padded(low, high)
    low = max(low, high / 10**_MOST_DECADES) if upright else low
    room = max((high / low) ** 0.04, 1.12)
    return low / room, high * room
