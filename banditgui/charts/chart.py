"""Shows a Figure. pyqtgraph supplies the view, the axes and zooming; the marks are painted here.

Marks are painted once into a pixmap. Playback only uncovers more of it, so a frame costs the same for any data.
"""

import math
from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QGraphicsView

from banditgui.charts import layers
from banditgui.charts.layout import Layout, Span, Ticks, arrange
from banditgui.figures.figure import Curve, Figure, Mark, Overlay
from banditgui.figures.scales import thinned, view_span
from banditgui.theme.look import Look
from banditgui.theme.qt import colour, font


class _Axis(pg.AxisItem):  # type: ignore[misc]
    def boundingRect(self) -> QRectF:
        # pyqtgraph drops a tick's text if it reaches outside this, as those at the very ends do.
        rect: QRectF = self.mapRectFromParent(self.geometry())
        return rect.adjusted(-100, -40, 100, 40)


class Chart(pg.GraphicsView):  # type: ignore[misc]
    clicked = Signal(float, float)
    zoom_changed = Signal()

    def __init__(self, look: Look, *, zoomable: bool = True, for_print: bool = False) -> None:
        super().__init__(background=None)
        self.look, self.figure, self.overlay = look, Figure(), Overlay()
        self.labelled = False
        self.zoomed = False
        self.corner = 0  # the width kept free for buttons beside the title
        self._layout: Layout | None = None
        self._for_print, self._zoomable = for_print, zoomable
        self._head = math.inf
        self._cursor: QPointF | None = None
        self._pressed: QPointF | None = None
        self._pixmap: QPixmap | None = None
        self._axis_states: dict[str, object] = {}
        self.box = pg.ViewBox(enableMenu=False, enableMouse=zoomable, defaultPadding=0)
        self.box.disableAutoRange()
        self.box.sigRangeChangedManually.connect(self._zoom_by_hand)
        self.axes = {side: _Axis(side, linkView=self.box) for side in ("left", "bottom")}
        for item in (self.box, *self.axes.values()):
            self.addItem(item)
        for axis in self.axes.values():
            axis.enableAutoSIPrefix(False)
            axis.setStyle(hideOverlappingLabels=False, tickLength=3, autoExpandTextSpace=False, textFillLimits=[(0, 9)])
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.set_look(look)

    def set_look(self, look: Look) -> None:
        self.look = look
        self.setBackground(look.theme.paper)
        self._invalidate()

    def set_figure(self, figure: Figure) -> None:
        if len({(each.title, each.x.span, each.x.log, each.y.log, each.y.label) for each in (self.figure, figure)}) > 1:
            self._set_zoomed(False)
        self.figure = figure
        self.setAccessibleName(figure.title or figure.y.label)
        self.setAccessibleDescription(figure.message or figure.caption)
        self._invalidate()

    def set_overlay(self, overlay: Overlay) -> None:
        self.overlay = overlay
        self.viewport().update()

    def set_head(self, step: float) -> None:
        if step != self._head:
            self._head = step
            self.viewport().update()

    @property
    def head(self) -> float:
        return self._head if self.figure.timed else math.inf

    def zoom(self, factor: float) -> None:
        if self._zoomable:
            self.lay_out()
            low, high = self.box.viewRange()[0]
            head = math.log10(max(self.head, 1)) if self.figure.x.log else self.head
            centre = head if low <= head <= high else (low + high) / 2
            self.zoom_to((centre - (centre - low) / factor, centre + (high - centre) / factor), self.box.viewRange()[1])

    def zoom_to(self, x_span: Sequence[float], y_span: Sequence[float]) -> None:
        self.lay_out()
        self.box.setRange(xRange=x_span, yRange=y_span, padding=0)
        self._zoom_by_hand()

    def reset_zoom(self) -> None:
        self._set_zoomed(False)
        self._invalidate()

    def value_at(self, point: QPointF) -> tuple[float, float]:
        frame = self.lay_out().frame
        return float(frame.x.value(point.x())), float(frame.y.value(point.y()))

    def pixel_at(self, x: float, y: float) -> QPointF:
        frame = self.lay_out().frame
        return QPointF(float(frame.x.pixels(x)), float(frame.y.pixels(y)))

    def _zoom_by_hand(self, *_: object) -> None:
        self._set_zoomed(True)
        self._invalidate()

    def _set_zoomed(self, zoomed: bool) -> None:
        if zoomed != self.zoomed:
            self.zoomed = zoomed
            self.zoom_changed.emit()

    def _invalidate(self) -> None:
        self._layout = self._pixmap = None
        self.viewport().update()

    def _thinned(self, span: Span) -> list[Mark]:
        log, marks = self.figure.x.log, self.figure.marks
        first, last = (10 ** span[0], 10 ** span[1]) if log else span
        buckets = max(50, self.width() // (1 if self._for_print else 3))
        return [thinned(mark, first, last, buckets, log) if isinstance(mark, Curve) else mark for mark in marks]

    def _fit_view(self) -> tuple[list[Mark], Span, Span]:
        figure = self.figure
        if self.zoomed:
            x_span, y_span = (tuple(span) for span in self.box.viewRange())
            return self._thinned(x_span), x_span, y_span
        x_span = view_span(figure.x, [mark for mark in figure.marks if not isinstance(mark, Curve)], "x")
        marks = self._thinned(x_span)
        y_span = view_span(figure.y, marks, "y")
        if [list(x_span), list(y_span)] != self.box.viewRange():
            (left, right), (bottom, top) = x_span, y_span
            narrowest = min(right - left, 4 if figure.timed and not figure.x.log else (right - left) / 200)
            self.box.setLimits(
                xMin=left, xMax=right, yMin=bottom, yMax=top, minXRange=narrowest, minYRange=(top - bottom) / 500
            )
            self.box.setRange(xRange=x_span, yRange=y_span, padding=0)
        return marks, x_span, y_span

    def lay_out(self) -> Layout:
        if self._layout is None:
            figure, look, whole = self.figure, self.look, QRectF(0, 0, self.width(), self.height())
            ends = self.labelled or look.presenting or figure.always_labelled
            self._layout = arrange(figure, *self._fit_view(), whole, look, ends=ends, for_print=self._for_print)
            self.box.setGeometry(self._layout.frame.rect)
            for side, (marks, rect) in self._layout.axes.items():
                self._style_axis(side, marks, rect)
        return self._layout

    def _style_axis(self, side: str, marks: Ticks, rect: QRectF) -> None:
        state, axis, look = (marks, rect, self.look, bool(self.figure.message)), self.axes[side], self.look
        if self._axis_states.get(side) == state:
            return
        self._axis_states[side] = state
        axis.setVisible(not self.figure.message)
        axis.setTickFont(font(look.small))
        axis.setPen(QPen(colour(look.theme.edge), 1))
        axis.setTextPen(QPen(colour(look.theme.muted), 1))
        axis.setTicks([marks])
        axis.setWidth(rect.width()) if side == "left" else axis.setHeight(rect.height())
        axis.setGeometry(rect)

    def paintEvent(self, event: Any) -> None:
        self.lay_out()
        super().paintEvent(event)

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self._invalidate()

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        layout = self.lay_out()
        layers.draw_words(painter, layout, self.corner)
        if self.figure.message:
            return
        layers.draw_backdrop(painter, layout, self.overlay.highlight)
        self._draw_marks_so_far(painter, layout)
        layers.draw_present_step(painter, layout, self.overlay, self.head)
        if self._cursor is not None and layout.frame.rect.contains(self._cursor):
            layers.draw_cursor(painter, layout, self._cursor, self.head)

    def _draw_marks_so_far(self, painter: QPainter, layout: Layout) -> None:
        frame = layout.frame
        area = frame.rect.adjusted(0, -3, 3, 3 + layout.strip.height())
        shown = QRectF(area)
        if self.head < frame.x.value(frame.rect.right()):
            shown.setRight(math.floor(frame.x.pixels(self.head)) if self.head else area.left())
        if shown.width() <= 0:
            return
        painter.save()
        painter.setClipRect(shown)
        if self._for_print:
            layers.draw_marks(painter, layout)
        else:
            ratio = self.devicePixelRatioF()
            if self._pixmap is None or self._pixmap.devicePixelRatio() != ratio:
                self._pixmap = QPixmap(math.ceil(area.width() * ratio), math.ceil(area.height() * ratio))
                self._pixmap.setDevicePixelRatio(ratio)
                self._pixmap.fill(Qt.GlobalColor.transparent)
                with QPainter(self._pixmap) as cached:
                    cached.translate(-area.topLeft())
                    layers.draw_marks(cached, layout)
            painter.drawPixmap(area.topLeft(), self._pixmap)
        painter.restore()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._cursor = None if event.buttons() else event.position()
        self.viewport().update()

    def leaveEvent(self, event: Any) -> None:
        super().leaveEvent(event)
        self._cursor = None
        self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._pressed = event.position() if event.button() == Qt.MouseButton.LeftButton else None
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        pressed, self._pressed = self._pressed, None
        still = pressed is not None and (event.position() - pressed).manhattanLength() < 5
        if still and self.lay_out().frame.rect.contains(event.position()) and not self.figure.message:
            self.clicked.emit(*self.value_at(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.reset_zoom() if self.zoomed else self.mousePressEvent(event)

    def wheelEvent(self, event: Any) -> None:
        super().wheelEvent(event) if self._zoomable else event.ignore()
