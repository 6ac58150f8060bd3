"""The labels at the ends of a chart's lines."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPen
from PySide6.QtWidgets import QGraphicsLineItem, QGraphicsScene, QGraphicsSimpleTextItem

from banditgui.charts.items import Frame
from banditgui.figures.figure import Line
from banditgui.figures.thinning import Drawing
from banditgui.theme.look import Look
from banditgui.theme.qt import colour, elided, font, metrics, text_width
from core.text import decimals_for, show, show_fixed

_GAP = 9
_MOST_OF_THE_WIDTH = 0.3


def _wrapped(name: str, width: float, size: int) -> str:
    """On two lines at the most, which keep "ε = 0.1" together."""
    words = name[:200].replace(" = ", "\u00a0=\u00a0").replace("\n", " ").split(" ")
    fits = next(
        (count for count in range(len(words), 0, -1) if text_width(" ".join(words[:count]), size, True) <= width), 1
    )
    lines = (" ".join(words[:fits]), " ".join(words[fits:]))
    return "\n".join(elided(line, math.ceil(width) + 1, size, True) for line in lines if line)


def spread_apart(places: Sequence[float], heights: Sequence[float], top: float, bottom: float) -> list[float]:
    """The centres nearest to `places` (which rise) at which labels of these heights do not overlap."""
    centres, edge = list(places), top
    for index, height in enumerate(heights):
        centres[index] = max(centres[index], edge + height / 2)
        edge = centres[index] + height / 2
    edge = bottom
    for index, height in reversed(list(enumerate(heights))):
        centres[index] = min(centres[index], edge - height / 2)
        edge = centres[index] - height / 2
    return centres


def _height_at(line: Line, x: float) -> float:
    known = np.isfinite(line.y)
    return float(np.interp(x, line.x[known], line.y[known]))


class EndLabels:
    """They stand just past where the lines have got to, where nothing is drawn yet."""

    def __init__(self, scene: QGraphicsScene) -> None:
        self._scene = scene
        self._items: list[tuple[QGraphicsSimpleTextItem, QGraphicsLineItem]] = []
        self._labels: list[tuple[Line, str, str]] = []  # each with its name, and what comes before its value

    def choose(self, drawing: Drawing, lines: Sequence[Line], look: Look, width: float, height: float) -> float:
        """Picks the fullest wording that fits, and returns the width that it takes."""
        size, line_height, self._drawing = look.small, metrics(look.small).height(), drawing
        lines, room = lines[: max(1, int(height / line_height))], width * _MOST_OF_THE_WIDTH - look.px(_GAP)
        valued = drawing.figure.timed and not drawing.figure.strip
        value = max(text_width(f":  {self._value(end)}", size, True) for end in drawing.y) if valued else 0
        wrapped = [_wrapped(line.end, room, size) for line in lines]
        cut = [elided(line.end, round(room), size, True) for line in lines]
        beside = all(text_width(name, size, True) + value <= room for name in cut)
        wordings = [(cut, ":  ")] if beside and valued else [(wrapped, "\n")] if valued else []
        for names, joint in [*wordings, (wrapped, ""), (cut, "")]:
            if sum((name + joint).count("\n") + 1 for name in names) * line_height <= height:
                break
        self._labels = [(line, name, joint) for line, name in zip(lines, names, strict=True)]
        self._dress(look)
        widths = [
            text_width(part, size, True) + (value if joint == ":  " else 0)
            for name in names
            for part in name.split("\n")
        ]
        return max(value if joint else 0, *widths) + look.px(_GAP) + 3 if lines else 0

    def move_to(self, head: float, frame: Frame) -> None:
        if not self._labels:
            return
        rect, look, line_height = frame.rect, frame.look, metrics(frame.look.small).height()
        begun = head > 0
        head = max(frame.x.span[0], min(head, frame.x.span[1], max(line.x[-1] for line, _, _ in self._labels)))
        ends = []
        for (line, name, joint), (text, leader) in zip(self._labels, self._items, strict=False):
            reached = min(head, line.x[-1])
            level = line.level(reached) if line.level else _height_at(line, reached)
            value = (line.exact(reached) or (level,))[0] if line.exact and not line.level else level
            text.setText(f"{name}{joint}{self._value(value)}" if joint and begun else name)
            y = rect.bottom() if math.isnan(y := frame.y.pixel(level)) else y
            ends.append(
                (min(max(y, rect.top()), rect.bottom()), frame.x.pixel(max(reached, frame.x.span[0])), text, leader)
            )
        ends.sort(key=lambda end: end[0])
        heights = [text.boundingRect().height() for _, _, text, _ in ends]
        centres = spread_apart(
            [y for y, *_ in ends], heights, rect.top() - line_height / 2, rect.bottom() + line_height / 4
        )
        left = round(frame.x.pixel(head)) + look.px(_GAP)
        for (y, x, text, leader), centre, height in zip(ends, centres, heights, strict=True):
            text.setPos(left, round(centre - height / 2))
            leader.setLine(x + 1, y, left - 1, centre)
            leader.setVisible(abs(y - centre) > height / 2 or x < left - 2 * look.px(_GAP))

    def clear(self) -> None:
        self._labels = []
        for items in self._items:
            for item in items:
                item.hide()

    def _dress(self, look: Look) -> None:
        while len(self._items) < len(self._labels):
            self._items.append((QGraphicsSimpleTextItem(), QGraphicsLineItem()))
            for item in self._items[-1]:
                self._scene.addItem(item)
                item.setZValue(50)
        for (line, _, _), (text, leader) in zip(self._labels, self._items, strict=False):
            text.setFont(font(look.small, True))
            text.setBrush(colour(line.pen.colour))
            text.show()
            leader.setPen(QPen(colour(line.pen.colour, 0.6), 1, Qt.PenStyle.DotLine))

    def _value(self, value: float) -> str:
        axis, span = self._drawing.figure.y, self._drawing.y[1] - self._drawing.y[0]
        if axis.percent:
            return f"{value:.1%}"
        if axis.log:
            return show(float(f"{value:.3g}"))
        if span >= 10:
            return show_fixed(value, 0 if span >= 200 else 1)
        return show_fixed(value, max(3 if span < 0.5 else 2, decimals_for(span / 2)))
