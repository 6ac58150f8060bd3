"""Paints marks, in pixels."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF

from banditgui.figures.figure import Area, Dots, Line, Mark, Note, Segments, Strip
from banditgui.figures.scales import Scale
from banditgui.theme.look import Look, Pen
from banditgui.theme.qt import colour, elided, font, metrics, qpen
from core.arrays import Floats

_CORNERS = {
    "diamond": ((0, -0.7), (0.7, 0), (0, 0.7), (-0.7, 0)),
    "square": ((-0.45, -0.45), (0.45, -0.45), (0.45, 0.45), (-0.45, 0.45)),
    "triangle": ((0, -0.6), (0.6, 0.45), (-0.6, 0.45)),
    "star": tuple(
        (reach * math.sin(point * math.pi / 5), -reach * math.cos(point * math.pi / 5))
        for point, reach in enumerate((0.8, 0.36) * 5)
    ),
}
_SMOOTH = QPainter.RenderHint.Antialiasing


@dataclass(frozen=True)
class Frame:
    """The plotting area of a chart."""

    rect: QRectF
    x: Scale
    y: Scale
    look: Look
    for_print: bool = False  # true wide strokes, which are too slow for the screen

    def polygon(self, x: Floats, y: Floats) -> QPolygonF:
        if not len(x):
            return QPolygonF()  # pyqtgraph cannot make an empty one
        polygon: QPolygonF = pg.functions.arrayToQPolygonF(self.x.pixels(x), self.y.pixels(y))
        return polygon


def draw_band(painter: QPainter, frame: Frame, line: Line) -> None:
    if line.margin is None or len(line.x) < 2 or not np.isfinite(line.margin).all():
        return
    painter.setRenderHint(_SMOOTH, frame.for_print)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(line.pen.colour, 0.17 * line.pen.opacity))
    edge = np.concatenate([line.y + line.margin, (line.y - line.margin)[::-1]])
    painter.drawPolygon(frame.polygon(np.concatenate([line.x, line.x[::-1]]), edge))


def draw_mark(painter: QPainter, frame: Frame, mark: Mark) -> None:
    painter.setRenderHint(_SMOOTH, True)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    match mark:
        case Line():
            _draw_line(painter, frame, mark)
        case Area():
            painter.setPen(qpen(mark.outline, frame.look) if mark.outline else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(colour(mark.colour, mark.opacity))
            painter.drawPolygon(frame.polygon(mark.x, mark.y))
        case Segments():
            ends = frame.polygon(np.stack([mark.x0, mark.x1], 1).ravel(), np.stack([mark.y0, mark.y1], 1).ravel())
            painter.setRenderHint(_SMOOTH, len(mark.x0) < 200 or frame.for_print)
            painter.setPen(qpen(mark.pen, frame.look))
            painter.drawLines(ends.toList())
        case Dots():
            _draw_dots(painter, frame, mark)
        case Note():
            _draw_note(painter, frame, mark)


def _draw_line(painter: QPainter, frame: Frame, line: Line) -> None:
    if not line.pen.opacity:
        return
    known = np.isfinite(line.y)
    points = frame.polygon(line.x[known], line.y[known])
    pen = qpen(line.pen, frame.look)
    if points.size() == 1:
        _draw_dots(painter, frame, Dots(line.x[known], line.y[known], line.pen.colour, opacity=line.pen.opacity))
    if frame.for_print or points.size() < 40:
        painter.setPen(pen)
        painter.drawPolyline(points)
        return
    # Qt strokes wide, jagged lines some thirty times more slowly than hairlines, so stack hairlines instead.
    ratio = painter.device().devicePixelRatioF()
    width = pen.widthF() * ratio
    radius = (width - 1) / 2
    copies = 1 if radius < 0.25 else 4 if radius < 0.8 else min(12, math.ceil(5 * radius))
    offsets = [(radius * math.cos(turn), radius * math.sin(turn)) for turn in np.arange(copies) * 2 * math.pi / copies]
    offsets += [(0, 0)] * (radius >= 0.8)
    opacity = 1 - (1 - line.pen.opacity) ** (width / len(offsets))
    hair = QPen(colour(line.pen.colour, opacity), 1)
    hair.setCosmetic(True)
    if line.pen.dash:
        hair.setDashPattern([length * width for length in line.pen.dash])
    painter.setPen(hair)
    for dx, dy in offsets:
        painter.drawPolyline(points.translated(dx / ratio, dy / ratio))


def _draw_dots(painter: QPainter, frame: Frame, dots: Dots) -> None:
    known = np.isfinite(dots.y)
    points, size = frame.polygon(dots.x[known], dots.y[known]), dots.size * frame.look.size / 13
    ink = colour(dots.colour, dots.opacity)
    if dots.shape == "dot":
        cap = Qt.PenCapStyle.RoundCap if points.size() < 60 or frame.for_print else Qt.PenCapStyle.SquareCap
        painter.setRenderHint(_SMOOTH, cap == Qt.PenCapStyle.RoundCap)
        painter.setPen(QPen(ink, size if cap == Qt.PenCapStyle.RoundCap else 0.8 * size, c=cap))
        painter.drawPoints(points)
    elif dots.shape == "ring":
        painter.setPen(QPen(ink, size / 6))
        for point in points.toList():
            painter.drawEllipse(point, size / 2, size / 2)
    else:
        painter.setPen(QPen(colour(frame.look.theme.paper), 1))
        painter.setBrush(ink)
        shape = QPolygonF([QPointF(x * size, y * size) for x, y in _CORNERS[dots.shape]])
        for point in points.toList():
            painter.drawPolygon(shape.translated(point))


def _draw_note(painter: QPainter, frame: Frame, note: Note) -> None:
    size, rect = frame.look.small, frame.rect
    text = elided(note.text, rect.width(), size, True)
    width, height = metrics(size, True).horizontalAdvance(text) + 2, metrics(size).height()
    x, y = float(frame.x.pixels(note.x)), float(frame.y.pixels(note.y))
    if not rect.adjusted(-2, -2, 2, 2).contains(x, y):
        return
    left, top = x + size / 2 if note.side == "right" else x - width - size / 2, y - height / 2
    place = QRectF(
        max(rect.left() + 3, min(left, rect.right() - width)), max(rect.top(), min(top, rect.bottom() - height)),
        width, height,
    )  # fmt: skip
    painter.setFont(font(size, True))
    painter.setPen(colour(note.colour))
    painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)


def draw_strip(painter: QPainter, frame: Frame, strip: Strip, rect: QRectF) -> None:
    """A cell for each step, or for each pixel where steps are finer than that; marks stand above the cells."""
    look, x = frame.look, frame.x
    first = max(1, math.floor(x.value(rect.left())))
    last = min(len(strip.arms), math.ceil(x.value(rect.right())))
    if last < first:
        return
    steps = np.unique(np.linspace(first, last, min(last - first + 1, round(rect.width()))).round().astype(int))
    arms = strip.arms[steps - 1]
    wide = x.pixels(first + 1.0) - x.pixels(float(first)) >= look.small * 0.9
    starts = np.arange(len(steps)) if wide else np.flatnonzero(np.diff(arms, prepend=-1))
    edges = x.pixels(np.append(steps[starts], last + 1) - 1.0).tolist()
    cells = rect.adjusted(0, rect.height() * 0.3, 0, 0)
    painter.setRenderHint(_SMOOTH, False)
    painter.setFont(font(look.small))
    painter.setPen(colour(look.theme.paper))
    for arm, left, right in zip(arms[starts].tolist(), edges, edges[1:], strict=False):
        cell = QRectF(left, cells.top(), max(1, right - left - wide), cells.height())
        painter.fillRect(cell, colour(look.arm_colour(arm)))
        if cell.width() >= look.small * 0.8:
            name = strip.names[arm]
            fits = metrics(look.small).horizontalAdvance(name) <= cell.width()
            painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, name if fits else "" if name.isdigit() else name[0])
    marked = np.unique(x.pixels(strip.marked_steps - 0.5).round())
    painter.setPen(qpen(Pen(look.theme.text, 3 if wide else 1), look))
    painter.drawLines([QPointF(at, y) for at in marked.tolist() for y in (rect.top(), cells.top() - 1)])


def draw_swatch(painter: QPainter, look: Look, pen: Pen, rect: QRectF) -> None:
    """A sample of an agent's line, for legends."""
    painter.setRenderHint(_SMOOTH, True)
    sample = qpen(
        replace(pen, width=3, opacity=pen.opacity or 1, dash=tuple(length * 0.55 for length in pen.dash)), look
    )
    painter.setPen(sample)
    painter.drawLine(QPointF(rect.left(), rect.center().y()), QPointF(rect.right(), rect.center().y()))
