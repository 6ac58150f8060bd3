"""Shows a Figure in a pyqtgraph view. Playback only moves a curtain, so a frame costs the same for any data."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPainterPath, QPixmapCache
from PySide6.QtWidgets import QGraphicsPathItem

from banditgui.charts.axes import LabelledAxis, Scale
from banditgui.charts.heading import ChartHeading
from banditgui.charts.items import Curtain, Frame, Layer
from banditgui.charts.labels import EndLabels
from banditgui.charts.read_out import ReadOut
from banditgui.figures.figure import Figure, Mark, Span
from banditgui.figures.strip import STRIP_LABEL
from banditgui.figures.thinning import Drawing, fitted, until
from banditgui.theme.look import Look, Pen
from banditgui.theme.qt import metrics, qpen, text_width
from banditgui.worker import Preparer, drawing

_WIDTH_FOR_END_LABELS = 365
_MOST_CHANGE_MARKS = 100
_CACHE_KB = 64_000


class Chart(pg.GraphicsView):  # type: ignore[misc]
    clicked = Signal(float, float)
    laid_out = Signal()

    def __init__(self, look: Look, *, zoomable: bool = True, for_print: bool = False) -> None:
        super().__init__(background=None)
        self.look, self.figure = look, Figure()
        self.overlay: Sequence[Mark] = ()  # what changes at every step, over a Figure that does not
        self.zoom: Span | None = None
        self.labelled = False  # whether its lines are named at their ends
        self.least_margin = 0.0  # on the left
        self.drawing = Drawing(self.figure, (), (0, 1), (0, 1))
        self.frame = Frame(QRectF(0, 0, 1, 1), Scale((0, 1), False, 0, 1), Scale((0, 1), False, 1, 0), look)
        self._for_print, self._zoomable, self._stale = for_print, zoomable, False
        self._head = math.inf
        self._pressed: QPointF | None = None
        self._preparer = Preparer(self, self.show_drawing)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._lay_out_if_shown)
        self.box = pg.ViewBox(enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.box.setMouseEnabled(x=zoomable, y=False)
        self.box.sigRangeChangedManually.connect(self._zoom_by_hand)
        self.axes = {side: LabelledAxis(side, for_print=for_print) for side in ("left", "bottom")}
        self._curtain, self._heading, self._changes = Curtain(), ChartHeading(), QGraphicsPathItem()
        self.read_out = ReadOut(self)
        words = (self._heading.title, self._heading.caption, self._heading.legend)
        # Never scene().addLine and its like: PySide can take over an item that Qt made, and then deletes it twice.
        items = (self.box, self._curtain, *self.axes.values(), *words, self._changes, self.read_out.line)
        for depth, item in enumerate(items):
            self.addItem(item)
            item.setZValue(depth)
        self._marks, self._overlay = Layer(self.box, 0, cached=True), Layer(self.box, 1, cached=False)
        self._ends = EndLabels(self.scene())
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        QPixmapCache.setCacheLimit(_CACHE_KB)
        self.set_look(look)

    def set_look(self, look: Look) -> None:
        self.look = look
        self.setBackground(look.theme.paper)
        self._invalidate()

    def set_figure(self, figure: Figure) -> None:
        if len({(each.title, each.x.span, each.x.log, each.y.log, each.y.label) for each in (self.figure, figure)}) > 1:
            self.zoom = None
        self.figure = figure
        self.setAccessibleName(figure.title or figure.y.label)
        self.setAccessibleDescription(figure.message or figure.caption)
        self._invalidate()

    def set_overlay(self, marks: Sequence[Mark]) -> None:
        self.overlay = marks
        if not self._stale:
            self._overlay.show(marks, self.frame)

    @property
    def head(self) -> float:
        return self._head if self.figure.timed else math.inf

    def set_head(self, step: float) -> None:
        if step != self._head:
            self._head = step
            if not self._stale:
                self._show_head()

    def zoom_by(self, factor: float) -> None:
        """About the playhead, if that is in view."""
        if self._zoomable:
            self.lay_out()
            low, high = self.box.viewRange()[0]
            head = float(self.frame.x.units(max(self.head, 1)))
            self.box.scaleBy(x=1 / factor, center=(head if low <= head <= high else (low + high) / 2, 0))
            self._zoom_by_hand()

    def set_zoom(self, span: Span | None) -> None:
        self.zoom = span
        self._invalidate()

    def value_at(self, point: QPointF) -> tuple[float, float]:
        self.lay_out()
        return self.frame.x.value(point.x()), self.frame.y.value(point.y())

    def pixel_at(self, x: float, y: float) -> QPointF:
        self.lay_out()
        return QPointF(self.frame.x.pixel(x), self.frame.y.pixel(y))

    def _zoom_by_hand(self, *_: object) -> None:
        low, high = self.box.viewRange()[0]
        whole = np.allclose([low, high], self.box.state["limits"]["xLimits"], rtol=1e-9, atol=0)
        self.set_zoom(None if whole else (10**low, 10**high) if self.figure.x.log else (low, high))

    def _invalidate(self) -> None:
        self._stale = True
        self._soon.start()

    def _lay_out_if_shown(self) -> None:
        if self.isVisible():
            self.lay_out()

    def lay_out(self) -> None:
        if self._stale:
            self._stale = False
            size = plotting_size(self.width(), self.height(), self.look)
            self._preparer.prepare(partial(fitted, self.figure, self.look, *size, self.zoom), self.figure.cells)

    @drawing()
    def show_drawing(self, drawn: Drawing) -> None:
        self.drawing, figure, self._stale = drawn, drawn.figure, False
        top = self._heading.write(drawn, self.look, self.size(), with_hint=not self._for_print)
        self._ends.clear()
        for item in (self.box, *self.axes.values()):
            item.setVisible(not figure.message)
        if not figure.message:
            self._place_axes(drawn, top)
            marks = [until(mark, self.head) for mark in drawn.marks] if self._for_print else drawn.marks
            self._marks.show([mark for mark in marks if mark], self.frame)
            self._overlay.show(self.overlay, self.frame)
        self._mark_changes(() if figure.message or len(figure.changes) > _MOST_CHANGE_MARKS else figure.changes)
        self._curtain.setVisible(figure.timed and not figure.message and not self._for_print)
        self._curtain.hang(self.frame.rect.adjusted(0, -1, 1, 1), self.look.theme.paper)
        self._show_head()
        self.read_out.put_away()
        self.viewport().update()  # this may be in the midst of painting just a part of it
        self.laid_out.emit()

    def _place_axes(self, drawn: Drawing, top: float) -> None:
        figure, look, pad, width = drawn.figure, self.look, self.look.px(8), self.width()
        line, (left_axis, bottom_axis) = metrics(look.small).height(), self.axes.values()
        top += 0.2 * line if figure.y.names else 0.8 * line
        below = line * (2 if figure.x.label else 1) + 7
        height = max(10.0, self.height() - top - below - pad / 2)

        y_ticks = left_axis.ticks_for(figure.y, drawn.y, height, 0.36 * width, look)
        if drawn.floor is not None:
            y_ticks = [
                (0.67 * drawn.y[0] + 0.33 * drawn.floor, STRIP_LABEL),
                *(each for each in y_ticks if each[0] >= drawn.floor),
            ]
        widest = max([0, *(text_width(text, look.small) - (line if text == STRIP_LABEL else 0) for _, text in y_ticks)])
        left = max(self.least_margin, pad + (1.1 * line if figure.y.label else 0) + widest + 7)

        named = [each for each in drawn.lines if each.end and np.isfinite(each.y).any()]
        roomy = width >= look.px(_WIDTH_FOR_END_LABELS) and len(named) * line <= height
        self.labelled = figure.always_labelled or self._for_print or roomy
        right = self._ends.choose(drawn, named, look, width, height + line / 2) if self.labelled and named else 0
        right = pad + 1.05 * right if self._for_print else max(pad, right)  # a viewer may set them in a wider font
        x_ticks = bottom_axis.ticks_for(figure.x, drawn.x, max(10, width - left - right), 0, look)
        if x_ticks and len(x_ticks) != len(figure.x.names or ()):  # the last may stand at the very end
            right = max(right, text_width(x_ticks[-1][1], look.small) / 2 + 3)

        rect = QRectF(round(left), round(top), round(max(10.0, width - left - right)), round(height))
        too_fine = not 1e-6 < drawn.y[1] - drawn.y[0] < 1e9 or drawn.y[1] - drawn.y[0] < 1e-6 * abs(drawn.y[0])
        x = Scale(drawn.x, figure.x.log, rect.left(), rect.right(), self._for_print or not self._zoomable)
        y = Scale(drawn.y, figure.y.log, rect.bottom(), rect.top(), self._for_print or too_fine)
        self.frame = Frame(rect, x, y, look, self._for_print, self.devicePixelRatioF())
        x_range, y_range = tuple(x.view(drawn.x).tolist()), tuple(y.view(drawn.y).tolist())
        if self.zoom is None or self._for_print:
            narrowest = (
                min(x_range[1] - x_range[0], 4)
                if figure.timed and not figure.x.log
                else (x_range[1] - x_range[0]) / 200
            )
            self.box.setLimits(xMin=x_range[0], xMax=x_range[1], minXRange=narrowest)
        self.box.setGeometry(rect)
        self.box.setRange(xRange=x_range, yRange=y_range, padding=0)
        grid = 0 if figure.y.names else rect.width()
        left_axis.show_ticks(
            y_ticks,
            y,
            figure.y.label,
            QRectF(pad / 2 + 2, rect.top(), rect.left() - pad / 2 - 2, rect.height()),
            grid,
            look,
        )
        bottom_axis.show_ticks(
            x_ticks, x, figure.x.label, QRectF(rect.left(), rect.bottom(), rect.width(), below), 0, look
        )

    def _mark_changes(self, changes: Sequence[int]) -> None:
        path, rect = QPainterPath(), self.frame.rect
        for x in (self.frame.x.pixel(step + 0.5) for step in changes):
            if rect.left() <= x <= rect.right():
                path.moveTo(x, rect.top())
                path.lineTo(x, rect.bottom())
        self._changes.setPath(path)
        self._changes.setVisible(not path.isEmpty())
        self._changes.setPen(qpen(Pen(self.look.theme.muted, 1, (3, 3)), self.look))

    def _show_head(self) -> None:
        frame = self.frame
        past_the_end = self.head >= frame.x.span[1]
        self._curtain.draw_to(
            frame.rect.right() + 2 if past_the_end else frame.x.pixel(max(self.head, frame.x.span[0]))
        )
        self._ends.move_to(self.head, frame)

    def paintEvent(self, event: Any) -> None:
        self._stale = self._stale or (self.frame.pixel_ratio != self.devicePixelRatioF() and not self.figure.message)
        self.lay_out()
        super().paintEvent(event)

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        if hasattr(self, "read_out"):  # pyqtgraph calls this while it is being made
            self._invalidate()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if event.buttons():
            self.read_out.put_away()
        else:
            self.read_out.point_at(event.position(), self.drawing, self.frame, self.head)

    def leaveEvent(self, event: Any) -> None:
        super().leaveEvent(event)
        self.read_out.put_away()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._pressed = event.position() if event.button() == Qt.MouseButton.LeftButton else None
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        pressed, self._pressed = self._pressed, None
        still = pressed is not None and (event.position() - pressed).manhattanLength() < 5
        if still and self.frame.rect.contains(event.position()) and not self.figure.message:
            self.clicked.emit(*self.value_at(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.set_zoom(None) if self.zoom else self.mousePressEvent(event)

    def wheelEvent(self, event: Any) -> None:
        super().wheelEvent(event) if self._zoomable else event.ignore()


def plotting_size(width: int, height: int, look: Look) -> tuple[int, int]:
    """Roughly what the margins will leave of a chart."""
    return max(50, round(0.85 * width - 3 * look.small)), max(30, height - 5 * look.small)
