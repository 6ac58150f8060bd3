"""Fits a Figure to a number of pixels. Where steps outnumber them, every step still counts:

a curve becomes a line through the means of buckets of steps, inside an envelope of their extremes.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from banditgui.figures.figure import Area, Bars, Curve, Dots, Figure, Line, Mark, Segments, Span
from banditgui.figures.scales import coordinates, round_step, span_of
from banditgui.figures.strip import strip_marks
from banditgui.theme.look import Look
from core.arrays import Floats, Ints
from core.stopping import check_stop

_FEWEST_BUCKETS = 25
_SHADE, _MOST_INK = 0.2, 0.075  # the opacity of one shade, and of them all, spread over the plot
_MOST_MARKED = 14  # past this, markers and shades only make patterns of their own
_MARKER_PITCH = 110  # pixels between a line's markers


@dataclass(frozen=True)
class Drawing:
    figure: Figure
    marks: Sequence[Mark]  # back to front
    x: Span
    y: Span
    key: str = ""  # what the lines and the shades are
    floor: float | None = None  # under this lies the strip

    @property
    def lines(self) -> list[Line]:
        return [mark for mark in self.marks if isinstance(mark, Line)]


@dataclass(frozen=True)
class _Series:
    curve: Curve
    steps: Floats
    values: Floats
    shown: slice  # what lies in the span, and one more on each side

    @classmethod
    def of(cls, curve: Curve, span: Span) -> "_Series":
        check_stop()
        steps = np.arange(1.0, curve.count + 1) if curve.steps is None else curve.steps.astype(float)
        first, last = np.searchsorted(steps, span)
        return cls(curve, steps, curve.values(), slice(max(0, first - 1), last + 1))

    def noise(self) -> float:
        """The sd of one value about its trend."""
        lag, values = self.curve.noise_lasts, self.values[self.shown]
        if not lag or len(values) < 8 * lag:
            return 0.0
        jumps = (values[lag:] - values[:-lag])[len(values) // 4 :: 1 + len(values) // 4000]
        return float(np.nan_to_num(np.std(jumps[np.isfinite(jumps)]) if np.isfinite(jumps).any() else 0)) / math.sqrt(2)


def _spread(series: Sequence[_Series]) -> float:
    """How far the trends of the curves range, all together."""
    levels = [np.zeros(0)]
    for each in series:
        if len(values := each.values[each.shown]):
            edges = np.unique(np.linspace(0, len(values), 11).astype(int))
            levels.append(np.add.reduceat(values, edges[:-1]) / np.diff(edges))
    known = np.concatenate(levels)
    known = known[np.isfinite(known)]
    return float(np.ptp(known)) if known.size else 0.0


def _steps_to_calm(series: _Series, spread: float, finer: float) -> float:
    """How many steps must be averaged for the noise to be that many times finer than the spread."""
    noise = series.noise()
    return series.curve.noise_lasts * (finer * noise / spread) ** 2 if noise and spread else 1.0


def _bucket_size(figure: Figure, series: Sequence[_Series], steps: float, pixels: int, spread: float) -> int:
    points = max((len(each.values[each.shown]) for each in series), default=0)
    size = 2 * steps / pixels if points > pixels else 1.0
    rivals = [each for each in series if each.curve.end and each.curve.noise_lasts == 1]
    if figure.calm and rivals:
        size = max(size, steps / _FEWEST_BUCKETS)
    elif rivals and 3 * points > pixels:  # noise would bury the trend, and each curve the others
        wanted = max(_steps_to_calm(each, spread, min(70, 10 * len(rivals))) for each in rivals)
        size = max(size, min(wanted, steps / _FEWEST_BUCKETS / 1.25))
    return 1 if size < 1.5 else round(round_step(size))


def _band(x: Floats, low: Floats, high: Floats, colour: str, opacity: float) -> list[Area]:
    known = np.isfinite(low) & np.isfinite(high)
    x, low, high = x[known], low[known], high[known]
    return [Area(np.append(x, x[::-1]), np.append(high, low[::-1]), colour, opacity)] if len(x) > 1 else []


def _steps_after_changes(figure: Figure) -> Floats:
    return np.array([step + 1.0 for step in figure.changes] if len(figure.changes) <= _FEWEST_BUCKETS else [])


def _bucket_starts(series: _Series, size: int, span: Span, figure: Figure) -> Ints:
    """The index at which each bucket starts. None straddles a change of the bandit, unless those are very many."""
    first, stop, _ = series.shown.indices(len(series.values))
    if figure.x.log:
        edges = np.geomspace(max(1, span[0]), span[1], round((span[1] - span[0]) / size) + 1)
    else:
        edges = np.arange(span[0] // size * size + 1, span[1] + 1, size)
    starts = np.searchsorted(series.steps, np.append(edges, _steps_after_changes(figure)))
    return np.unique(np.append(starts[(starts > first) & (starts < stop)], first))


def _bucketed(series: _Series, size: int, span: Span, figure: Figure) -> tuple[Floats, Floats, Ints, Floats, Floats]:
    """For each point of the line: its step, its value, an index near it, and the lowest and highest value there."""
    steps, values, (first, stop, _) = series.steps, series.values, series.shown.indices(len(series.values))
    starts = _bucket_starts(series, size, span, figure)
    ends = np.append(starts[1:], stop)
    sums, low, high = (each.reduceat(values[first:stop], starts - first) for each in (np.add, np.minimum, np.maximum))
    # Besides each bucket's middle there is a point at either end of the line, and on either side of a change.
    opens = np.union1d(0, np.flatnonzero(np.isin(steps[starts], _steps_after_changes(figure))))
    closes = np.append(opens[1:], len(starts)) - 1
    buckets = np.concatenate([opens, np.arange(len(starts)), closes])
    at = np.concatenate([starts[opens], (starts + ends) // 2, ends[closes] - 1])
    x = np.concatenate([steps[starts[opens]], (steps[starts] + steps[ends - 1]) / 2, steps[ends[closes] - 1]])
    y = (sums / (ends - starts))[buckets]
    if not series.curve.noise_lasts:  # a noisy curve is level there, but a total has its true value
        for outer in (slice(len(opens)), slice(-len(closes), None)):
            y[outer] = values[at[outer]]
    order = np.argsort(x, kind="stable")
    return x[order], y[order], at[order], low[buckets[order]], high[buckets[order]]


def _thinned(
    series: _Series, size: int, span: Span, figure: Figure, stretch: float, shade: float
) -> tuple[Line, list[Area]]:
    curve, steps, values = series.curve, series.steps, series.values
    at: Ints = np.arange(*series.shown.indices(len(values)))
    x, y, areas = steps[at], values[at], []
    if size > 1 and len(at):
        x, y, at, low, high = _bucketed(series, size, span, figure)
        if curve.noise_lasts or not curve.margins:
            areas = _band(x, low, high, curve.pen.colour, shade)
    if curve.margins and not (size > 1 and curve.noise_lasts):
        margins = curve.margins(at)
        areas = _band(x, y - margins, y + margins, curve.pen.colour, shade)

    def index_at(step: float) -> int:
        return int(steps.searchsorted(step, side="right")) - 1

    def exact(step: float) -> tuple[float, float] | None:
        if not len(steps) or not steps[0] <= step <= steps[-1]:
            return None
        index = index_at(step)
        return float(values[index]), float(curve.margins(np.array([index]))[0]) if curve.margins else math.nan

    def level(step: float) -> float:
        """One step may be mostly noise, so this is the mean of the last stretch."""
        last = max(0, index_at(step))
        first = last - int(min(stretch - 1, last / 5))
        return float(values[last] if first == last else values[first : last + 1].mean())

    return Line(x, y, curve.pen, curve.label, curve.end, exact, level if len(values) else None), areas if shade else []


def _markers(line: Line, span: Span, log: bool, pixels: int, turn: float) -> Dots:
    """Each line has its own places, so that markers do not hide each other."""
    count = max(2, round(pixels / _MARKER_PITCH))
    shares = (np.arange(count) + turn) / count
    x = span[0] * (span[1] / span[0]) ** shares if log else span[0] + shares * (span[1] - span[0])
    x = x[(line.x[0] <= x) & (x <= line.x[-1])]
    return Dots(x, np.interp(x, line.x, line.y), line.pen.colour, 8, line.pen.marker, line.pen.opacity)


def _y_span(figure: Figure, marks: Sequence[Mark], shades: Sequence[Area], x: Span, zoomed: bool) -> Span:
    """It follows the lines. Shades may run off the plot, rather than flatten them."""
    axis = figure.y
    if axis.span and (axis.locked or not zoomed or not figure.timed) and not (axis.log and axis.span[0] <= 0):
        return axis.span
    if zoomed:
        axis = replace(axis, reach=())
        lines = [mark for mark in marks if isinstance(mark, Line) and len(mark.x)]
        marks = [
            replace(line, y=np.append(line.y[(x[0] <= line.x) & (line.x <= x[1])], np.interp(x, line.x, line.y)))
            for line in lines
        ]
    values = np.concatenate([np.zeros(0), *coordinates(marks, "y")])
    values = values[np.isfinite(values)]
    if values.size and shades and not axis.log:
        low, high, outer = values.min(), values.max(), np.concatenate([shade.y for shade in shades])
        reach = (high - low) * 0.6 or np.inf
        values = np.append(values, np.clip([outer.min(), outer.max()], low - reach, high + reach))
    return span_of(axis, values, upright=True)


def _faint_enough(shades: Sequence[Area], y: Span) -> list[Area]:
    """Shades that cover much of the plot, one over another, would turn it to mud. One that covers all says nothing."""
    edges = (np.clip(shade.y, *y).reshape(2, -1).mean(axis=1) for shade in shades)
    covers = [float(high - low) / (y[1] - y[0]) for high, low in edges]
    kept = [(shade, cover) for shade, cover in zip(shades, covers, strict=True) if 1e-9 < cover < 0.995]
    ink = _MOST_INK / max(sum(cover for _, cover in kept), 1e-9)
    return [replace(shade, opacity=min(shade.opacity, ink)) for shade, _ in kept]


def _key(series: Sequence[_Series], size: int, log: bool, shaded: bool) -> str:
    banded = any(each.curve.margins and not (size > 1 and each.curve.noise_lasts) for each in series)
    line = "" if size == 1 else "Line: mean of nearby steps" if log else f"Line: mean of {size:,} steps"
    shade = "" if not shaded else "Shade: 95% interval" if banded else "Shade: their range"
    return ". ".join(filter(None, (line, shade)))


def fitted(figure: Figure, look: Look, width: int, height: int, zoom: Span | None = None) -> Drawing:
    """`width` and `height` are those of the plotting area, roughly. `zoom` takes the place of the whole x span."""
    plain = [mark for mark in figure.marks if not isinstance(mark, Curve)]
    x = (
        zoom
        or figure.x.span
        or span_of(figure.x, np.concatenate([np.zeros(0), *coordinates(plain, "x")]), upright=False)
    )
    x = x if x[1] > x[0] else (x[0], x[0] + 1)
    series = [_Series.of(mark, x) for mark in figure.marks if isinstance(mark, Curve)]
    spread = _spread(series)
    size = _bucket_size(figure, series, x[1] - x[0], width, spread)
    crowded = sum(bool(each.curve.pen.marker) for each in series) > _MOST_MARKED
    shade = 0.0 if figure.calm or crowded else _SHADE
    lines, shades = [], []
    for each in series:
        check_stop()
        stretch = max(size, _steps_to_calm(each, spread, 60)) if each.curve.noise_lasts else 1
        line, areas = _thinned(each, size, x, figure, stretch, shade if each.curve.pen.opacity == 1 else 0)
        lines.append(line)
        shades += areas
    y = _y_span(figure, [*plain, *lines], shades, x, zoom is not None)
    off_scale = any(shade.y.min() < y[0] and y[1] < shade.y.max() for shade in shades)
    shades = shades if figure.y.log else _faint_enough(shades, y)
    key = _key(series, size, figure.x.log, bool(shades))
    if off_scale and not shades and size > 1:
        key += ". Their range is off the scale"
    marked = [line for line in lines if line.pen.marker and len(line.x) > 1 and not crowded]
    markers = [
        _markers(line, x, figure.x.log, width, (turn + 0.6) / (len(marked) + 0.2)) for turn, line in enumerate(marked)
    ]
    drawing = Drawing(figure, [*shades, *plain, *lines, *markers], x, y, key)
    if figure.strip:
        share = min(0.4, 2.1 * look.small / height)
        bottom = y[0] - (y[1] - y[0]) * share / (1 - share)
        strip = strip_marks(figure.strip, x, (bottom, y[0]), width, look)
        return replace(drawing, marks=[*drawing.marks, *strip], y=(bottom, y[1]), floor=y[0])
    return drawing


def until(mark: Mark, step: float) -> Mark | None:
    """What there is of a mark at the playhead. An export holds no more than it shows."""
    match mark:
        case Line() if len(mark.x) and mark.x[0] <= step < mark.x[-1]:
            past = mark.x < step
            return replace(
                mark, x=np.append(mark.x[past], step), y=np.append(mark.y[past], np.interp(step, mark.x, mark.y))
            )
        case Line() | Dots() | Area():
            return replace(mark, x=mark.x[~(mark.x > step)], y=mark.y[~(mark.x > step)])
        case Segments():
            return replace(
                mark, y0=np.where(mark.x0 <= step, mark.y0, np.nan), y1=np.where(mark.x0 <= step, mark.y1, np.nan)
            )
        case Bars():
            count = int(np.count_nonzero(mark.x0 < step))
            x0, x1, y0, y1 = (ends[:count] for ends in (mark.x0, np.minimum(mark.x1, step), mark.y0, mark.y1))
            return Bars(x0, x1, y0, y1, mark.colours[: max(1, count)], mark.opacity)
    return mark if mark.x <= step else None
