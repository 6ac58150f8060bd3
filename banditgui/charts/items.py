"""Shows marks as pyqtgraph's items. Items are kept and given new data, since making them anew is slow."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QPainter, QPen, QTransform
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem, QGraphicsSimpleTextItem

from banditgui.charts.axes import Scale
from banditgui.figures.figure import Area, Bars, Dots, Line, Mark, Note, Segments
from banditgui.theme.look import MARKER_SCALES, Look, Pen
from banditgui.theme.qt import blended, colour, font, qpen
from core.arrays import Floats
from core.text import printable

_NO_PEN = QPen(Qt.PenStyle.NoPen)
_CACHED, _UNCACHED = QGraphicsItem.CacheMode.DeviceCoordinateCache, QGraphicsItem.CacheMode.NoCache


@dataclass(frozen=True)
class Frame:
    """The plotting area of a chart."""

    rect: QRectF
    x: Scale
    y: Scale
    look: Look
    for_print: bool = False
    pixel_ratio: float = 1.0

    def pen(self, pen: Pen) -> QPen:
        made = qpen(pen, self.look)
        if not self.for_print:  # the view is stretched, so widths are in the screen's own pixels
            made.setCosmetic(True)
            made.setWidthF(made.widthF() * self.pixel_ratio)
        return made


class _AreaItem(QGraphicsPathItem):
    smooth = True

    def paint(self, painter: QPainter, *options: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, self.smooth)
        super().paint(painter, *options)


class _DotsItem(pg.ScatterPlotItem):  # type: ignore[misc]
    _drawn_as: object = None

    def show_points(self, points: Floats, mark: Dots, look: Look) -> None:
        style = (mark.colour, mark.size, mark.shape, mark.opacity, look, points.shape)
        if style == self._drawn_as:  # setData would look up the symbol of each point again
            self.prepareGeometryChange()
            self.data["x"], self.data["y"] = points
            self.bounds = [None, None]
            self.invalidate()
            return
        self._drawn_as = style
        size, ink = mark.size * MARKER_SCALES.get(mark.shape, 1) * look.size / 13, colour(mark.colour, mark.opacity)
        edge = QPen(colour(look.theme.paper), 0.8) if mark.size > 7 else _NO_PEN
        pen, brush = (QPen(ink, size / 6), QBrush()) if mark.shape == "ring" else (edge, QBrush(ink))
        pen.setCosmetic(True)
        self.setData(*points, symbol="o" if mark.shape == "ring" else mark.shape, size=size, pen=pen, brush=brush)


class Layer:
    def __init__(self, box: pg.ViewBox, depth: int, *, cached: bool) -> None:
        """A `cached` layer keeps a picture of each curve, so that playback redraws none."""
        self._box, self._depth, self._cached = box, depth, cached
        self._items: dict[type, list[Any]] = {}

    def show(self, marks: Sequence[Mark], frame: Frame) -> None:
        spare = {kind: list(reversed(items)) for kind, items in self._items.items()}
        for order, mark in enumerate(marks):
            kind = type(mark)
            item = spare[kind].pop() if spare.get(kind) else self._new_item(kind, frame)
            item.setZValue(self._depth + order / len(marks))
            item.setVisible(_fill(item, mark, frame))
            # Shades are quick to fill, and pictures of them all would not fit in the cache.
            slow = kind in (Line, Segments) or (kind is Area and item.smooth)
            if item.cacheMode() != (mode := _CACHED if slow and self._cached and not frame.for_print else _UNCACHED):
                item.setCacheMode(mode)
        for items in spare.values():
            for item in items:
                item.hide()

    def _new_item(self, kind: type, frame: Frame) -> Any:
        item: Any
        if kind in (Line, Segments):
            item = pg.PlotCurveItem(antialias=True)
        elif kind is Dots:
            item = _DotsItem(antialias=True, useCache=not frame.for_print)
        elif kind is Bars:
            item = pg.BarGraphItem(x0=[0], x1=[1], y0=[0], y1=[1], pen=_NO_PEN)
        elif kind is Area:
            item = _AreaItem()
        else:
            item = QGraphicsSimpleTextItem()
            item.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIgnoresTransformations)
        self._box.addItem(item, ignoreBounds=True)
        self._items.setdefault(kind, []).append(item)
        return item


def _fill(item: Any, mark: Mark, frame: Frame) -> bool:
    """Returns whether there is anything to see."""
    x, y, look = frame.x.view, frame.y.view, frame.look
    match mark:
        case Line():
            # Qt strokes a wide, jagged path very slowly, and the same as separate segments quickly.
            heights_crossed = np.nansum(np.abs(np.diff(frame.y.share(mark.y))))
            in_pieces = len(mark.x) > 60 and heights_crossed > 3 and not mark.pen.dash
            pen = frame.pen(blended(mark.pen, look) if in_pieces else mark.pen)
            if in_pieces:
                pen.setCapStyle(
                    Qt.PenCapStyle.RoundCap if frame.for_print and len(mark.x) < 400 else Qt.PenCapStyle.SquareCap
                )
            item.setSegmentedLineMode("on" if in_pieces else "off")
            item.setData(x(mark.x), y(mark.y), pen=pen, connect="finite", name=mark.label)
            return bool(len(mark.x) and mark.pen.opacity)
        case Segments():
            ends = np.array([x(mark.x0), x(mark.x1), y(mark.y0), y(mark.y1)])
            ends = ends[:, np.isfinite(ends).all(axis=0)]
            item.setSegmentedLineMode("on")
            few = ends.shape[1] < 200
            item.setData(
                ends[:2].T.ravel(), ends[2:].T.ravel(), pen=frame.pen(mark.pen), connect="pairs", antialias=few
            )
            return bool(ends.size)
        case Area():
            levels = mark.y if mark.outline else np.clip(mark.y, *frame.y.span)  # some viewers of SVG do not clip
            item.setPath(pg.arrayToQPath(x(mark.x), y(levels), connect="finite"))
            item.setPen(frame.pen(mark.outline) if mark.outline else _NO_PEN)
            # A faint, jagged envelope looks the same with rough edges, and is many times quicker to fill.
            item.smooth = bool(mark.outline) or mark.opacity > 0.2
            item.setBrush(colour(mark.colour, mark.opacity))
            return bool(len(mark.x))
        case Bars():
            if len(mark.x0):
                brushes = [QBrush(colour(each, mark.opacity)) for each in mark.colours]
                fill = {"brush": brushes[0], "brushes": None} if len(brushes) == 1 else {"brushes": brushes}
                item.setOpts(x0=x(mark.x0), x1=x(mark.x1), y0=y(mark.y0), y1=y(mark.y1), **fill)
            return bool(len(mark.x0))
        case Dots():
            points = np.array([x(mark.x), y(mark.y)])
            points = points[:, np.isfinite(points).all(axis=0)]
            item.show_points(points, mark, look)
            return bool(points.size)
        case Note():
            item.setText(printable(mark.text))
            item.setFont(font(look.small, mark.side in ("left", "right")))
            item.setBrush(colour(mark.colour))
            item.setPos(float(x(mark.x)), float(y(mark.y)))
            width, height, gap = item.boundingRect().width(), item.boundingRect().height(), look.small / 2
            left = {"left": -width - gap, "right": gap}.get(mark.side, -width / 2)
            item.setTransform(QTransform.fromTranslate(left, -height if mark.side == "above" else -height / 2))
            return True


class Curtain(QGraphicsItem):
    """Covers the steps that are still to come. Moving it repaints only the strip that it uncovers."""

    def __init__(self) -> None:
        super().__init__()
        self._area, self._edge, self._colour = QRectF(), 0.0, "white"

    def hang(self, area: QRectF, paper: str) -> None:
        self.prepareGeometryChange()
        self._area, self._colour = area, paper
        self.update()

    def draw_to(self, edge: float) -> None:
        edge = round(edge)
        if edge != self._edge:
            self.update(min(edge, self._edge) - 1, self._area.top(), abs(edge - self._edge) + 2, self._area.height())
            self._edge = edge

    def boundingRect(self) -> QRectF:
        return self._area

    def paint(self, painter: QPainter, *options: Any) -> None:
        covered = QRectF(self._area)
        covered.setLeft(min(max(self._edge, covered.left()), covered.right()))
        painter.fillRect(covered, colour(self._colour))
