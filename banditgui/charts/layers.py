"""The layers of a chart, from back to front."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from banditgui.charts import labels
from banditgui.charts.drawing import draw_band, draw_mark, draw_strip
from banditgui.charts.layout import STRIP_LABEL, Layout
from banditgui.figures.figure import Overlay
from banditgui.theme.look import Pen
from banditgui.theme.qt import colour, metrics, qpen
from core.text import show

_MOST_CHANGE_MARKS = 100


def draw_words(painter: QPainter, layout: Layout, corner: float) -> None:
    """`corner` is the width kept free for buttons beside the title."""
    figure, look, align = layout.figure, layout.frame.look, Qt.AlignmentFlag
    pad, muted = layout.title.left(), look.theme.muted
    labels.write(painter, layout.title.adjusted(0, 0, -corner, 0), figure.title, look.theme.text, look.size, bold=True)
    if figure.message:
        place = layout.whole.adjusted(pad, layout.title.bottom(), -pad, -pad)
        labels.write_wrapped(painter, place, figure.message, muted, look.size, align.AlignCenter)
        return
    labels.write_wrapped(painter, layout.caption, figure.caption, muted, look.small, align.AlignLeft)
    labels.draw_axis_names(painter, layout.frame, figure, layout.whole, pad)
    if figure.strip:
        place = QRectF(0, layout.strip.top(), layout.strip.left() - 4, layout.strip.height())
        labels.write(painter, place, STRIP_LABEL, muted, look.small, align=align.AlignRight | align.AlignBottom)


def draw_backdrop(painter: QPainter, layout: Layout, highlight: int | None) -> None:
    frame = layout.frame
    rect, theme, y = frame.rect, frame.look.theme, frame.y
    levels = (round(y.start + (at - y.low) / (y.high - y.low) * (y.stop - y.start)) for at, _ in layout.axes["left"][0])
    painter.setPen(QPen(colour(theme.grid), 1))
    painter.drawLines([QPointF(end, level) for level in levels for end in (rect.left(), rect.right())])
    if highlight is not None:
        left, right = (float(frame.x.pixels(highlight + edge)) for edge in (0.5, 1.5))
        painter.fillRect(QRectF(left, rect.top(), max(2, right - left), rect.height()), colour(theme.accent, 0.12))
    if 0 < len(layout.figure.changes) <= _MOST_CHANGE_MARKS:
        painter.setPen(qpen(Pen(theme.muted, 1, (3, 3)), frame.look))
        for step in layout.figure.changes:
            _draw_upright(painter, rect, float(frame.x.pixels(step + 0.5)))


def draw_marks(painter: QPainter, layout: Layout) -> None:
    frame = layout.frame
    if layout.figure.strip:
        draw_strip(painter, frame, layout.figure.strip, layout.strip.adjusted(0, 1, 0, -1))
    painter.setClipRect(frame.rect.adjusted(0, -3, 3, 2), Qt.ClipOperation.IntersectClip)
    for line in layout.lines:
        draw_band(painter, frame, line)
    for mark in layout.marks:
        draw_mark(painter, frame, mark)


def draw_present_step(painter: QPainter, layout: Layout, overlay: Overlay, head: float) -> None:
    frame, rect = layout.frame, layout.frame.rect
    painter.save()
    painter.setClipRect(rect.adjusted(0, -4, 0, 4))
    for mark in overlay.marks:
        draw_mark(painter, frame, mark)
    painter.restore()
    under_ticks = rect.bottom() + metrics(frame.look.small).height() + 4
    labels.draw_footers(painter, frame, overlay.footers, under_ticks, overlay.highlight)
    if layout.end_room:
        head = min(head, frame.x.value(rect.right()))
        labels.draw_ends(painter, frame, layout.figure, layout.lines, head, layout.end_room)


def draw_cursor(painter: QPainter, layout: Layout, cursor: QPointF, head: float) -> None:
    figure, frame = layout.figure, layout.frame
    x = float(frame.x.value(cursor.x()))
    if figure.timed:
        x = min(max(1, round(x)), head)
    else:
        points = [at for line in layout.lines if line.label and line.exact for at in line.x.tolist()]
        x = min(points, key=lambda at: abs(frame.x.pixels(at) - cursor.x()), default=x)
    if rows := labels.read_out(figure, layout.lines, x):
        painter.setPen(QPen(colour(frame.look.theme.muted), 1))
        _draw_upright(painter, frame.rect, float(frame.x.pixels(x)))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        heading = f"Step {x:,.0f}" if figure.timed else f"At {show(x)}"
        labels.draw_read_out(painter, frame, layout.whole, cursor, heading, rows, named=bool(layout.end_room))


def _draw_upright(painter: QPainter, rect: QRectF, x: float) -> None:
    if rect.left() <= x <= rect.right():
        painter.drawLine(QPointF(x, rect.top()), QPointF(x, rect.bottom()))
