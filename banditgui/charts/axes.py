"""pyqtgraph's axes, with our words on their ticks."""

import html
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPen

from banditgui.figures.figure import Axis, Span
from banditgui.figures.scales import round_step
from banditgui.theme.look import Look
from banditgui.theme.qt import colour, elided, font, metrics, text_width
from core.text import show, show_fixed

Ticks = list[tuple[float, str]]


@dataclass(frozen=True)
class Scale:
    """From data to the view's coordinates, and to pixels. A log axis has the log10 of its data in the view."""

    span: Span
    log: bool
    start: float  # the pixels at the two ends
    stop: float
    in_pixels: bool = False  # the view is in pixels too: for vector files, and for spans too fine for Qt's transforms

    def units(self, values: Any) -> Any:
        return np.log10(np.where(np.greater(values, 0), values, np.nan)) if self.log else np.asarray(values, float)

    def share(self, values: Any) -> Any:
        low, high = self.units(self.span)
        return (self.units(values) - low) / (high - low)

    def view(self, values: Any) -> Any:
        if self.in_pixels:
            return np.clip(self.share(values), -20, 20) * abs(self.stop - self.start)
        low, high = self.units(self.span)
        return np.clip(self.units(values), low - 20 * (high - low), high + 20 * (high - low))  # Qt draws no further

    def pixel(self, value: float) -> float:
        share = self.share(value) if self.log else (value - self.span[0]) / (self.span[1] - self.span[0])
        return float(self.start + share * (self.stop - self.start))

    def value(self, pixel: float) -> float:
        low, high = self.units(self.span)
        units = float(low + (high - low) * (pixel - self.start) / (self.stop - self.start))
        return 10**units if self.log else units


class LabelledAxis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str, *, for_print: bool) -> None:
        super().__init__(side)
        self._upright, self._for_print = side == "left", for_print
        self._state: object = None
        self.enableAutoSIPrefix(False)
        self.setStyle(autoExpandTextSpace=False, maxTickLevel=0, tickAlpha=255 if side == "bottom" else 36)

    def ticks_for(self, axis: Axis, span: Span, length: float, room: float, look: Look) -> Ticks:
        """In the data's units. `room` is the width that a name may take on an upright axis."""
        line = metrics(look.small).height()
        if axis.names:
            return self._named_ticks(axis.names, length, room, look)
        if axis.log and span[1] / span[0] > 8:
            return _log_ticks(span, length / (1.7 * line if self._upright else 4.5 * look.small))
        self.setTickDensity(min(1.6, 23 / line) if self._upright else 1.8)
        spacing = max(self.tickSpacing(*span, length)[0][0], 1 if axis.whole else 0)
        ticks = _multiples(spacing, span, axis)
        while len(ticks) > 2 and spacing / (span[1] - span[0]) * length < self._room_for(ticks, look):
            spacing = round_step(1.5 * spacing)
            ticks = wider if len(wider := _multiples(spacing, span, axis)) > 1 else [ticks[0], ticks[-1]]
        return ticks

    def _room_for(self, ticks: Ticks, look: Look) -> float:
        return (
            1.45 * look.small if self._upright else max(text_width(text, look.small) for _, text in ticks) + look.small
        )

    def _named_ticks(self, names: Any, length: float, room: float, look: Look) -> Ticks:
        size, each = look.small, length / len(names)
        widest = max(text_width(name[:40], size) for name in (*names[:30], names[-1]))
        needs = 0.9 * size if self._upright else min(widest + 2, 3 * size)
        every = (
            1 if each >= needs else round(round_step((needs if self._upright else min(widest, 5 * size) + size) / each))
        )
        width = room if self._upright else each * every - 2
        return [(place, elided(names[place - 1], round(width), size)) for place in range(every, len(names) + 1, every)]

    def show_ticks(self, ticks: Ticks, scale: Scale, label: str, rect: QRectF, grid: float, look: Look) -> None:
        """`grid` is the width of the plot that its ticks cross."""
        state = (ticks, scale, label, rect, grid, look)
        if state == self._state:
            return
        self._state, muted = state, look.theme.muted
        self.setTickFont(font(look.small))
        self.setPen(QPen(colour(look.theme.edge), 1))
        self.setTickPen(QPen(colour(muted if grid else look.theme.edge), 1))
        self.setTextPen(QPen(colour(muted), 1))
        self.setStyle(tickLength=-round(grid) if grid else 3)
        self.setRange(0, 1)
        self.setTicks([[(min(1.0, max(0.0, float(scale.share(value)))), text) for value, text in ticks]])
        reach = abs(scale.stop - scale.start) + 3 * look.small
        self.label.setFont(font(look.small))
        self.setLabel(html.escape(elided(label, round(reach), look.small)), color=muted)
        self.setWidth(rect.width()) if self._upright else self.setHeight(rect.height())
        self.setGeometry(rect)
        self.resizeEvent()

    def boundingRect(self) -> QRectF:
        # pyqtgraph drops a tick's text if it reaches outside this, as those at the very ends do.
        rect: QRectF = super().boundingRect()
        return rect.adjusted(-10, -30, 0, 30) if self.orientation == "left" else rect.adjusted(-120, 0, 120, 10)

    def paint(self, painter: QPainter, *options: Any) -> None:
        if not self._for_print:
            super().paint(painter, *options)
        elif specs := self.generateDrawSpecs(painter):
            self.drawPicture(painter, *specs)  # pyqtgraph's cached QPicture would be scaled by the screen's dpi


def _multiples(spacing: float, span: Span, axis: Axis) -> Ticks:
    high = min(span[1], 1) if axis.percent and axis.span else span[1]  # there may be room above 100%
    places = range(math.ceil(span[0] / spacing - 1e-6), math.floor(high / spacing + 1e-6) + 1)
    return [(place * spacing, _number(place * spacing, spacing, axis.percent)) for place in places]


def _number(value: float, spacing: float, percent: bool) -> str:
    factor = 100 if percent else 1
    if 20_000 <= spacing < 1e12 and value and not percent:
        size, letter = next(each for each in ((1e9, "G"), (1e6, "M"), (1e3, "k")) if abs(value) >= each[0])
        return f"{show(value / size, 9)}{letter}"
    return show_fixed(value * factor, max(0, -math.floor(math.log10(spacing * factor) + 1e-9))) + (
        "%" if percent else ""
    )


def _log_ticks(span: Span, most: float) -> Ticks:
    low, high = map(math.log10, span)
    sizes = next((each for each in ((1, 2, 5), (1, 3)) if len(each) * (high - low) <= most), (1,))
    powers = range(math.floor(low), math.ceil(high) + 1, math.ceil((high - low) / max(2, most)))
    values = [size * 10.0**power for power in powers for size in sizes]
    return [(value, show(value)) for value in values if low - 1e-9 <= math.log10(value) <= high + 1e-9]
