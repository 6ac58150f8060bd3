"""From data to pixels: spans, ticks, and thinning a curve to what a screen can show."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from banditgui.figures.figure import Area, Axis, Curve, Dots, Line, Mark, Segments
from core.arrays import Floats
from core.text import show, show_fixed

_PROBES = 24  # steps looked at in each bucket, which keeps drawing as cheap at a million steps as at a thousand
_FAR = 30_000  # pixels; Qt's rasteriser gives up much beyond this


@dataclass(frozen=True)
class Scale:
    """`low` and `high` are in view units: the data's own, or their log10."""

    low: float
    high: float
    start: float
    stop: float
    log: bool

    def pixels(self, values: Any) -> Any:
        units = np.log10(np.maximum(values, 1e-300)) if self.log else values
        placed = self.start + (units - self.low) * ((self.stop - self.start) / (self.high - self.low))
        return np.minimum(np.maximum(placed, -_FAR), _FAR)

    def value(self, pixel: Any) -> Any:
        units = self.low + (pixel - self.start) * (self.high - self.low) / (self.stop - self.start)
        return 10.0**units if self.log else units


def round_step(least: float) -> float:
    """The smallest of 1, 2, 5, 10, ... (or 0.5, 0.2, ...) that is at least `least`."""
    decade = 10.0 ** math.floor(math.log10(least))
    return next(size * decade for size in (1, 2, 5, 10) if size * decade >= least * (1 - 1e-9))


def _coordinates(marks: Sequence[Mark], axis: str) -> Iterator[Floats]:
    for mark in marks:
        if isinstance(mark, Segments):
            yield from (getattr(mark, f"{axis}0"), getattr(mark, f"{axis}1"))
        elif isinstance(mark, Line) and axis == "y" and mark.margin is not None:
            yield from (mark.y, mark.y - mark.margin, mark.y + mark.margin)
        elif isinstance(mark, Line | Area | Dots):
            yield getattr(mark, axis)


def padded(low: float, high: float) -> tuple[float, float]:
    """A span a little wider, on round numbers, so that small changes leave the axis still."""
    if high - low <= 1e-11 * max(abs(low), abs(high), 1e-200):
        room = max(1.0, abs(low) * 1e-6)
        return (0.0, 1.0) if low == 0 else (low - room, high + room)
    step = round_step((high - low) / 14)
    bottom = 0.0 if low == 0 else math.floor(low / step - 0.15) * step
    return bottom, math.ceil(high / step + 0.15) * step


def view_span(axis: Axis, marks: Sequence[Mark], name: str) -> tuple[float, float]:
    """The span of an axis, in view units."""
    if axis.span:
        low, high = axis.span
        if axis.log:
            low, high = math.log10(max(low, 1)), math.log10(max(high, 1))
        return low, high if high > low else low + 1
    values = np.concatenate([np.zeros(int(axis.zero and not axis.log)), *_coordinates(marks, name)])
    values = values[np.isfinite(values) & ((values > 0) | (not axis.log))]
    if not values.size:
        return 0.0, 1.0
    if not axis.log:
        return padded(float(values.min()), float(values.max()))
    high = math.log10(values.max())
    low = max(math.log10(values.min()), high - (6 if name == "y" else 300))
    room = max(0.04 * (high - low), 0.05)
    return low - room, high + room


def _multiples(step: float, first: float, last: float) -> list[float]:
    return [count * step for count in range(math.ceil(first / step - 1e-9), math.floor(last / step + 1e-9) + 1)]


def ticks(axis: Axis, low: float, high: float, most: int) -> list[tuple[float, str]]:
    """At most about `most` ticks, as (view units, text)."""
    most = max(most, 2)
    if axis.log and high - low > 0.9:
        every = math.ceil((high - low) / most)
        sizes = next(each for each in ((1, 2, 5), (1, 3), (1,)) if len(each) * (high - low) <= most or len(each) == 1)
        values = [size * 10.0**power for power in range(math.floor(low), math.ceil(high) + 1, every) for size in sizes]
        return [(math.log10(value), show(value)) for value in values if low - 1e-9 <= math.log10(value) <= high + 1e-9]
    first, last = (10**low, 10**high) if axis.log else (low, high)
    step = max(round_step((last - first) / most), 1 if axis.whole or axis.names else 0)
    values = _multiples(step, first, last)
    if len(values) < 2 and not axis.names and (step > 1 or not axis.whole):  # one tick gives no scale
        step = round_step(step / 2.6)
        values = _multiples(step, first, last)
        values = values[:1] + values[1:][-1:]
    factor = 100 if axis.percent else 1
    decimals = max(0, -math.floor(math.log10(step * factor) + 1e-9))
    if axis.names:
        return [(value, axis.names[round(value) - 1]) for value in values if 1 <= value <= len(axis.names)]

    def text(value: float) -> str:
        if decimals > 6 or abs(value) >= 1e9:
            return f"{value * factor:.10g}".replace("-", "−")
        if step >= 20_000 and value:
            return f"{value / 1e6:g}M" if abs(value) >= 1e6 else f"{value / 1e3:g}k".replace("-", "−")
        return show_fixed(value * factor, decimals)

    return [(math.log10(value) if axis.log else value, text(value) + "%" * axis.percent) for value in values]


def thinned(curve: Curve, first: float, last: float, buckets: int, log: bool) -> Line:
    """The part of a curve between two steps, as the lowest and highest real values of each bucket.

    Means would flatten real features, such as the spike at step 11 that optimistic starts give.
    """
    start, stop = max(0, math.floor(first) - 1), min(curve.count, math.ceil(last))
    if stop - start <= (buckets if log else 2 * buckets):
        at = np.arange(start, max(start, stop))
    else:
        edges = (np.geomspace if log else np.linspace)(start + 1, math.ceil(last) + 1, buckets + 1).astype(np.intp) - 1
        edges = np.unique(np.minimum(edges, stop))
        probes = np.arange(min(_PROBES, int(np.diff(edges).max())))
        probed = np.minimum(edges[:-1, None] + probes, edges[1:, None] - 1)
        values = curve.values(probed.ravel()).reshape(probed.shape)
        rows = np.arange(len(probed))
        extremes = (probed[rows, values.argmin(axis=1)], probed[rows, values.argmax(axis=1)])
        at = np.unique(np.concatenate([*extremes, [start, stop - 1]]))

    def exact(step: float) -> tuple[float, float] | None:
        if not 1 <= round(step) <= curve.count:
            return None
        index = np.array([round(step) - 1])
        return float(curve.values(index)[0]), float(curve.margins(index)[0]) if curve.margins else math.nan

    margin = curve.margins(at) if curve.margins else None
    return Line(at.astype(float) + 1, curve.values(at), curve.pen, curve.label, curve.end, margin, exact)


def spread_apart(places: Sequence[float], heights: Sequence[float], top: float, bottom: float) -> list[float]:
    """The centres nearest to `places` (which rise) at which labels of these heights do not overlap."""
    centres = list(places)
    edge = top
    for index, height in enumerate(heights):
        centres[index] = max(centres[index], edge + height / 2)
        edge = centres[index] + height / 2
    edge = bottom
    for index, height in reversed(list(enumerate(heights))):
        centres[index] = min(centres[index], edge - height / 2)
        edge = centres[index] - height / 2
    return centres
