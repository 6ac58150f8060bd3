"""The words on a chart: titles, axis names, the ends of lines, rows of numbers and the cursor's read-out."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from banditgui.charts.drawing import Frame, draw_swatch
from banditgui.figures.figure import Figure, Footer, Line
from banditgui.figures.scales import spread_apart
from banditgui.theme.qt import colour, elided, font, metrics, text_width
from core.text import show, show_fixed

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_CENTRE = Qt.AlignmentFlag.AlignCenter
_WRAP = Qt.TextFlag.TextWordWrap
_MOST_READ_OUT = 13
_LONGEST_END = 40
END_GAP = 9


def write(
    painter: QPainter, rect: QRectF, text: str, ink: str, size: int, *, bold: bool = False, align: int = _LEFT
) -> None:
    painter.setFont(font(size, bold))
    painter.setPen(colour(ink))
    painter.drawText(rect, align, elided(text, round(rect.width()), size, bold))


@lru_cache(maxsize=512)
def wrapped_height(text: str, width: float, size: int, bold: bool = False) -> float:
    return metrics(size, bold).boundingRect(QRectF(0, 0, width, 1e4), _WRAP, text).height() if text else 0.0


def write_wrapped(painter: QPainter, rect: QRectF, text: str, ink: str, size: int, align: int = _LEFT) -> None:
    painter.setFont(font(size))
    painter.setPen(colour(ink))
    painter.drawText(rect, align | _WRAP, text)


def draw_axis_names(painter: QPainter, frame: Frame, figure: Figure, whole: QRectF, pad: float) -> None:
    look, line = frame.look, metrics(frame.look.small).height()
    below = QRectF(0, whole.bottom() - line - pad / 2, whole.width(), line)
    below.setLeft(max(0.0, 2 * frame.rect.center().x() - whole.width()))
    below.setRight(min(whole.width(), 2 * frame.rect.center().x()))
    write(painter, below, figure.x.label, look.theme.muted, look.small, align=_CENTRE)
    reach = frame.rect.height() / 2 + line
    painter.save()
    painter.translate(pad / 2, frame.rect.center().y())
    painter.rotate(-90)
    write(painter, QRectF(-reach, 0, 2 * reach, line), figure.y.label, look.theme.muted, look.small, align=_CENTRE)
    painter.restore()


def value_on(line: Line, x: float) -> tuple[float, float] | None:
    """A line's value and margin at x, if it reaches there."""
    if line.exact:
        return line.exact(x)
    if not len(line.x) or not line.x[0] <= x <= line.x[-1]:
        return None
    return float(np.interp(x, line.x, line.y)), math.nan


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_END else f"{name[: _LONGEST_END - 1]}…"


def end_text(figure: Figure, line: Line, head: float) -> str:
    """The name, and under it the value that the line has got to."""
    at = line.exact(min(head, line.x[-1])) if figure.end_values and line.exact and len(line.x) else None
    if at is None:
        return _shortened(line.end)
    value = at[0]
    number = (
        f"{value:.1%}"
        if figure.y.percent
        else show_fixed(value, 0 if abs(value) >= 200 else 1 if abs(value) >= 10 else 2)
    )
    return f"{_shortened(line.end)}\n{number}"


def draw_ends(painter: QPainter, frame: Frame, figure: Figure, lines: Sequence[Line], head: float, room: float) -> None:
    """Labels just past where the lines have got to, where nothing is drawn yet."""
    look, rect = frame.look, frame.rect
    gap, one_line = look.px(END_GAP), metrics(look.small).height()
    reached = max((line.x[-1] for line in lines if line.exact and len(line.x)), default=head) if figure.timed else head
    head = max(min(head, reached), float(frame.x.value(rect.left())))
    ends = []
    for line in lines:
        known = np.isfinite(line.y)
        if line.end and known.any():
            level = float(frame.y.pixels(np.interp(head, line.x[known], line.y[known])))
            ends.append((min(max(level, rect.top()), rect.bottom()), line))
    top, bottom = rect.top() - one_line / 2, rect.bottom() + one_line / 4 + one_line / 2 * bool(figure.strip)
    ends = sorted(ends[: max(1, int((bottom - top) / one_line))], key=lambda end: end[0])
    # With less and less room: names and values, names alone, and names on one line.
    for texts in [end_text(figure, line, head) for _, line in ends], [_shortened(line.end) for _, line in ends]:
        heights = [wrapped_height(text, room - gap, look.small, True) for text in texts]
        if sum(heights) <= bottom - top:
            break
    else:
        heights = [one_line] * len(ends)
    centres = spread_apart([level for level, _ in ends], heights, top, bottom)
    for (level, line), text, centre, height in zip(ends, texts, centres, heights, strict=False):
        place = QRectF(float(frame.x.pixels(head)) + gap, centre - height / 2, room - gap, height)
        last = QPointF(float(frame.x.pixels(min(head, line.x[-1]))), level)
        if last.x() < place.left() - 2 * gap or abs(level - centre) > height / 2:
            # A long leader is faint and dotted, so that it is not taken for data.
            long = last.x() < place.left() - 2 * gap
            painter.setPen(
                QPen(colour(look.theme.muted, 0.5), 1, Qt.PenStyle.DotLine)
                if long
                else QPen(colour(line.pen.colour, 0.6), 1)
            )
            painter.drawLine(last, QPointF(place.left() - 1, centre))
        if height > 1.5 * one_line:
            painter.setFont(font(look.small, True))
            painter.setPen(colour(line.pen.colour))
            fitted = re.sub(r"[^\s-]+-?", lambda word: elided(word[0], round(room - gap), look.small, True), text)
            painter.drawText(place, Qt.AlignmentFlag.AlignLeft | _WRAP, fitted)
        else:
            write(painter, place, text, line.pen.colour, look.small, bold=True)


def _fitted_cells(footer: Footer, column: float, sizes: Sequence[int]) -> tuple[int, list[str]] | None:
    """The largest type, and the most decimals, with which every number of a row fits its column."""
    if column < sizes[-1]:
        return None
    least = footer.least or min(footer.decimals, int(np.abs(footer.values).max() < 10))
    for size in sizes:
        for decimals in range(footer.decimals, least - 1, -1):
            cells = [footer.cell(place, decimals) for place in range(len(footer.values))]
            if max(text_width(cell, size) for cell in cells) <= column - (0.3 * size if decimals > least else 1):
                return size, cells
    return None


def draw_footers(painter: QPainter, frame: Frame, footers: Sequence[Footer], top: float, highlight: int | None) -> None:
    """Where a row does not fit, only the highlighted place has its number."""
    look = frame.look
    line, column = metrics(look.small).height(), float(frame.x.pixels(2.0) - frame.x.pixels(1.0))
    sizes = [look.small] if look.presenting else [look.small, look.small - 1, look.small - 2]
    for row, footer in enumerate(footers):
        y = top + row * line
        write(
            painter, QRectF(0, y, frame.rect.left() - 4, line), footer.label, look.theme.muted, look.small, align=_RIGHT
        )
        fitted = _fitted_cells(footer, column, sizes)
        size, cells = (fitted[0], dict(enumerate(fitted[1]))) if fitted else (look.small, {})
        if not fitted and highlight is not None:
            cells = {highlight: footer.cell(highlight, footer.decimals)}
        painter.setFont(font(size))
        for place, text in cells.items():
            width = text_width(text, size)
            left = frame.x.start + (place + 1 - frame.x.low) * column - width / 2
            painter.setPen(colour(look.theme.accent if place == highlight else look.theme.text))
            painter.drawText(QPointF(min(left, frame.rect.right() + size / 2 - width), y + 0.78 * line), text)


def read_out(figure: Figure, lines: Sequence[Line], x: float) -> list[tuple[Line, str]]:
    factor, unit = (100, "%") if figure.y.percent else (1, "")
    found = [(line, at) for line in lines if line.label and (at := value_on(line, x)) and math.isfinite(at[0])]
    found.sort(key=lambda each: -each[1][0])
    found = found[:_MOST_READ_OUT]
    widest = max((margin * factor for _, (_, margin) in found if margin > 0), default=0)
    decimals = min(8, max(0, 1 - math.floor(math.log10(widest)))) if widest > 1e-9 else None

    def number(value: float) -> str:
        return show(value * factor) if decimals is None else show_fixed(value * factor, decimals)

    return [
        (line, number(value) + unit + (f" ± {number(margin)}" if margin > 0 else "")) for line, (value, margin) in found
    ]


def draw_read_out(
    painter: QPainter,
    frame: Frame,
    whole: QRectF,
    at: QPointF,
    heading: str,
    rows: Sequence[tuple[Line, str]],
    *,
    named: bool,
) -> None:
    """Unless it must be `named`, it leaves names to the legend where they would hide much of the plot."""
    look, size = frame.look, frame.look.small
    line, pad, swatch = metrics(size).height(), look.px(5), look.px(18)
    rows = rows[: max(1, int((whole.height() - 2 * pad) / line) - 1)]
    advance = metrics(size).horizontalAdvance
    values = max((advance(text) for _, text in rows), default=0) + pad
    names = max((advance(each.label[:60]) for each, _ in rows), default=0) + 2
    if not named and names + values >= 0.45 * whole.width():
        names = 0
    width = min(
        whole.width() - 2,
        max(swatch + pad + names + values, metrics(size, True).horizontalAdvance(heading) + 2) + 2 * pad,
    )
    height = (len(rows) + 1) * line + 2 * pad
    left = at.x() + 2 * pad if at.x() + 2 * pad + width < whole.right() else max(1, at.x() - 2 * pad - width)
    # It keeps to the half of the chart that the cursor is not in.
    top = at.y() + 3 * pad if at.y() < frame.rect.center().y() else at.y() - 3 * pad - height
    box = QRectF(left, max(1, min(top, whole.bottom() - height - 1)), width, height)
    painter.setPen(QPen(colour(look.theme.edge), 1))
    painter.setBrush(colour(look.theme.paper, 0.95))
    painter.drawRoundedRect(box, 4, 4)
    row = QRectF(box.left() + pad, box.top() + pad, width - 2 * pad, line)
    write(painter, row, heading, look.theme.text, size, bold=True)
    for each, text in rows:
        row.translate(0, line)
        draw_swatch(painter, look, each.pen, QRectF(row.left(), row.top(), swatch, line))
        write(painter, row.adjusted(swatch + pad, 0, -values, 0), each.label, look.theme.muted, size)
        write(painter, row, text, look.theme.text, size, align=_RIGHT)
