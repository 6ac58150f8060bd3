"""A table with a row for each arm. It paints only the rows in view, so a thousand arms cost no more than ten."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QSizePolicy

from banditgui.state.session import Session
from banditgui.theme.qt import colour, elided, font, metrics, text_width
from core.arrays import Bools, Floats
from core.text import show_fixed, show_percent

BEST, FAVOURITE = "★", "●"
_ROWS_IN_VIEW = 10
_MARKS = 2.0  # the width of the two marks, in ems


@dataclass(frozen=True)
class Column:
    title: str
    values: Floats
    decimals: int = 2

    def cell(self, arm: int) -> str:
        value = float(self.values[arm])
        if self.title == "π":
            return show_percent(round(value, 3))
        return "–" if math.isnan(value) else show_fixed(value, self.decimals)


@dataclass(frozen=True)
class ArmRows:
    heading: str = "Arm"
    names: Sequence[str] = ()
    columns: Sequence[Column] = field(default=())
    best: Bools | None = None
    favourite: int | None = None
    colour: str = "#808080"


def decimals_for(values: Floats) -> int:
    """Enough to tell these values apart."""
    scale = float(np.ptp(values)) or float(np.abs(values).max()) or 1.0
    return (
        0 if scale >= 1000 else 1 if scale >= 50 else 2 if scale >= 0.1 else min(6, 1 - math.floor(math.log10(scale)))
    )


class ArmTable(QAbstractScrollArea):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.rows = session, ArmRows()
        self._widths: list[float] = []
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.setAccessibleName("Estimates and pulls of each arm")

    def show_rows(self, rows: ArmRows) -> None:
        resized = len(rows.names) != len(self.rows.names)
        self.rows, size = rows, self.session.look.small
        needed = [
            max(
                text_width(column.title, size, True),
                *(text_width(column.cell(int(end(finite))), size) for end in (np.argmin, np.argmax)),
            )
            for column in rows.columns
            for finite in [np.where(np.isfinite(column.values), column.values, 0)]
        ]
        # Columns only widen during playback, so that they do not jitter.
        widths = list(map(max, needed, self._widths)) if len(needed) == len(self._widths) else needed
        if resized or widths != self._widths:
            self._widths = widths
            self.updateGeometry()
            self._set_range()
        self.viewport().update()

    def forget_widths(self) -> None:
        self._widths = []

    def scroll_to(self, arm: int) -> None:
        self.verticalScrollBar().setValue(arm - self.verticalScrollBar().pageStep() // 2)

    def marks(self, arm: int) -> str:
        best = self.rows.best
        return BEST * bool(best is not None and best[arm]) + FAVOURITE * (arm == self.rows.favourite)

    def _line(self) -> int:
        return math.ceil(metrics(self.session.look.small).height())

    def _row_height(self) -> float:
        line = self._line()
        return min(1.7 * line, max(line, self.viewport().height() / (len(self.rows.names) + 1)))

    def _name_width(self) -> float:
        size = self.session.look.small
        longest = max((*self.rows.names[:30], *self.rows.names[-1:], ""), key=len)
        return max(
            _MARKS * size + min(text_width(longest[:30], size), 6 * size), text_width(self.rows.heading, size, True)
        )

    def columns_width(self) -> int:
        gaps = 0.45 * self.session.look.small * len(self._widths)
        return round(self._name_width() + sum(self._widths) + gaps + 3)

    def minimumSizeHint(self) -> QSize:
        bar = self.verticalScrollBar()
        width = self.columns_width() + bar.sizeHint().width() * bool(bar.maximum())
        return QSize(width, (min(3, len(self.rows.names)) + 1) * self._line())

    def sizeHint(self) -> QSize:
        count = min(_ROWS_IN_VIEW, len(self.rows.names)) + 1
        return QSize(self.minimumSizeHint().width(), round(count * self._line() * (1.45 if count < 7 else 1.08)))

    def _set_range(self) -> None:
        in_view = max(1, int(self.viewport().height() / self._row_height() + 1e-6) - 1)
        self.verticalScrollBar().setPageStep(in_view)
        self.verticalScrollBar().setRange(0, max(0, len(self.rows.names) - in_view))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._set_range()

    def paintEvent(self, event: QPaintEvent) -> None:
        rows, look = self.rows, self.session.look
        if not rows.names:
            return
        size, theme, height, width = look.small, look.theme, self._row_height(), self.viewport().width() - 3
        names = self._name_width()
        spare = (width - names - sum(self._widths)) / max(1, len(self._widths))
        rights = names + np.cumsum(np.array(self._widths) + spare)
        base = (height - metrics(size).height()) / 2 + metrics(size).ascent()
        first = self.verticalScrollBar().value()
        with QPainter(self.viewport()) as painter:
            painter.setFont(font(size, True))
            painter.setPen(colour(theme.muted))
            painter.drawText(
                QPointF(min(_MARKS * size, names - text_width(rows.heading, size, True)), base), rows.heading
            )
            for column, right in zip(rows.columns, rights, strict=False):
                painter.drawText(QPointF(right - text_width(column.title, size, True), base), column.title)
            painter.fillRect(QRectF(0, round(height) - 1, width + 3, 1), colour(theme.edge))
            painter.setFont(font(size))
            for place, arm in enumerate(
                range(first, min(len(rows.names), first + self.verticalScrollBar().pageStep())), 1
            ):
                top = place * height
                if arm == rows.favourite:
                    painter.fillRect(QRectF(0, top, width + 3, height), colour(rows.colour, 0.16))
                for mark in self.marks(arm):
                    painter.setPen(colour(theme.best if mark == BEST else rows.colour))
                    painter.drawText(QPointF(0 if mark == BEST else 0.95 * size, top + base), mark)
                painter.setPen(colour(theme.text))
                name = elided(rows.names[arm], round(names + max(2, spare - size / 2) - _MARKS * size), size)
                painter.drawText(QPointF(_MARKS * size, top + base), name)
                for column, right in zip(rows.columns, rights, strict=False):
                    text = column.cell(arm)
                    painter.drawText(QPointF(right - text_width(text, size), top + base), text)
