"""The values of a chart's lines under the cursor."""

import html
import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPen
from PySide6.QtWidgets import QGraphicsLineItem, QLabel, QWidget

from banditgui.charts.items import Frame
from banditgui.figures.figure import Curve, Line
from banditgui.figures.thinning import Drawing
from banditgui.theme.look import Look
from banditgui.theme.qt import colour, metrics
from core.results.intervals import Interval
from core.text import decimals_apart, decimals_for, printable, show

_MOST_READ_OUT = 14


def _value_on(line: Line, x: float) -> tuple[float, float] | None:
    """A line's value and margin at x, if it reaches there."""
    if line.exact:
        return line.exact(x)
    return (float(np.interp(x, line.x, line.y)), math.nan) if len(line.x) and line.x[0] <= x <= line.x[-1] else None


def read_out(drawing: Drawing, x: float) -> list[tuple[Line, str]]:
    """Each named line's value at x, highest first."""
    found = [(line, at) for line in drawing.lines if line.label and (at := _value_on(line, x)) and math.isfinite(at[0])]
    found = sorted(found, key=lambda each: -each[1][0])[:_MOST_READ_OUT]
    percent = drawing.figure.y.percent
    decimals = (
        0 if percent else decimals_apart((value for _, (value, _) in found), decimals_for(drawing.y[1] - drawing.y[0]))
    )
    return [
        (line, Interval(value, margin if margin > 0 else math.nan).shown(percent=percent, decimals=decimals))
        for line, (value, margin) in found
    ]


def _as_html(heading: str, rows: Sequence[tuple[Line, str]], room: float, look: Look) -> str:
    def named(line: Line) -> str:
        name = metrics(look.small).elidedText(printable(line.label), Qt.TextElideMode.ElideMiddle, room)
        return f"{'●' if line.pen.opacity in (0, 1) else '○'} {html.escape(name)}"

    cells = "".join(
        f'<tr><td style="color: {line.pen.colour}">{named(line)}</td><td align="right">&nbsp; {text}</td></tr>'
        for line, text in rows
    )
    return f'<b>{heading}</b><table cellspacing="0">{cells}</table>'


def _x_to_read(drawing: Drawing, frame: Frame, pixel: float, head: float) -> float:
    """The nearest step that is known, up to the playhead; or else the nearest point of a line."""
    x = frame.x.value(pixel)
    if drawing.figure.timed:
        step = min(max(1, round(x)), head)
        curves = (mark for mark in drawing.figure.marks if isinstance(mark, Curve) and mark.count > 2)
        sampled = next((curve.steps[curve.steps <= head] for curve in curves if curve.steps is not None), None)
        return step if sampled is None or not len(sampled) else float(sampled[np.abs(sampled - step).argmin()])
    points = [at for line in drawing.lines if line.exact for at in line.x.tolist()]
    return min(points, key=lambda at: abs(frame.x.pixel(at) - pixel), default=x)


class ReadOut(QLabel):
    def __init__(self, chart: QWidget) -> None:
        super().__init__(chart, textFormat=Qt.TextFormat.RichText)
        self._chart, self.line = chart, QGraphicsLineItem()
        self.setProperty("role", "read-out")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.put_away()

    def put_away(self) -> None:
        self.line.hide()
        self.hide()

    def point_at(self, point: QPointF, drawing: Drawing, frame: Frame, head: float) -> None:
        look, room, x = frame.look, self._chart.size(), _x_to_read(drawing, frame, point.x(), head)
        rows = read_out(drawing, x)[: max(1, int(room.height() / metrics(look.small).height()) - 3)]
        if not rows or not frame.rect.contains(point) or drawing.figure.message:
            self.put_away()
            return
        self.line.setPen(QPen(colour(look.theme.muted), 1))
        self.line.setLine(frame.x.pixel(x), frame.rect.top(), frame.x.pixel(x), frame.rect.bottom())
        heading = f"Step {x:,.0f}" if drawing.figure.timed else f"At {show(x, 6)}"
        self.setText(_as_html(heading, rows, 0.3 * room.width(), look))
        self.adjustSize()
        width, height, gap = self.width(), self.height(), look.px(12)
        left = point.x() + gap if point.x() + gap + width < room.width() else point.x() - gap - width
        top = point.y() + gap if point.y() < frame.rect.center().y() else point.y() - gap - height
        self.move(round(max(0, left)), round(max(0, min(top, room.height() - height))))
        self.line.show()
        self.show()
