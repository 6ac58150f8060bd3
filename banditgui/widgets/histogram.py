"""An agent's arm-choice histogram."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QSizePolicy

from banditgui.charts.labels import write
from banditgui.state.session import Session
from banditgui.theme.look import Look
from banditgui.theme.qt import colour, metrics, text_width
from banditgui.widgets.arm_table import BEST
from banditgui.widgets.painted import Painted
from core.arrays import Bools, Floats

_CENTRE = Qt.AlignmentFlag.AlignCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_MOST_BARS = 100


class Histogram(Painted):
    picked = Signal(int)  # an arm

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.shares: Floats = np.zeros(0)
        self._names: Sequence[str] = ()
        self._best: Bools | None = None
        self._colour = self._axis = ""
        self._plot = QRectF()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.setAccessibleName("Share of pulls of each arm")

    def show_pulls(self, pulls: Floats, names: Sequence[str], axis: str, best: Bools | None, ink: str) -> None:
        self.shares = pulls / (pulls.sum() or 1)
        self._names, self._axis, self._best, self._colour = names, axis, best, ink
        self.update()

    def clear(self) -> None:
        self.shares = np.zeros(0)
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, round(4.2 * metrics(self.session.look.small).height()))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._plot.width() > 0:
            self.picked.emit(int((event.position().x() - self._plot.left()) / self._plot.width() * len(self.shares)))

    def paint(self, painter: QPainter, look: Look, rect: QRectF) -> None:
        if not len(self.shares):
            return
        theme, size, measure = look.theme, look.small, metrics(look.small)
        line = measure.height()
        self._plot = plot = rect.adjusted(measure.horizontalAdvance("100%") + 6, line / 2, -3, -line - 1)
        group = math.ceil(len(self.shares) / _MOST_BARS)
        shares = np.add.reduceat(self.shares, np.arange(0, len(self.shares), group))
        top = (
            1.0
            if len(shares) <= 20
            else next(top for top in (0.05, 0.1, 0.2, 0.5, 1.0, 2) if shares.max() <= top + 1e-9)
        )
        slot = plot.width() / len(shares)
        for level in (0, top):
            y = round(plot.bottom() - level / top * plot.height())
            painter.fillRect(QRectF(plot.left(), y, plot.width(), 1), colour(theme.grid if level else theme.edge))
        write(painter, QRectF(0, 0, plot.left() - 4, line), f"{top:.0%}", theme.muted, size, align=_RIGHT)
        write(
            painter,
            QRectF(0, plot.center().y() - line / 3, plot.left() - 4, line),
            "pulls",
            theme.muted,
            size,
            align=_RIGHT,
        )
        write(painter, QRectF(0, plot.bottom() + 1, plot.left() - 4, line), self._axis, theme.muted, size, align=_RIGHT)
        numbered = slot >= measure.horizontalAdvance("00") + 1
        for place, share in enumerate(shares.tolist()):
            height = share / top * plot.height()
            bar = QRectF(plot.left() + (place + 0.1) * slot, plot.bottom() - height, max(1, 0.8 * slot), height)
            painter.fillRect(bar, colour(self._colour))
            if numbered and share >= 0.005:
                inside = bar.top() - line < 0
                text = f"{100 * share:.0f}" + "%" * (slot > 3 * size)
                where = QRectF(bar.center().x() - slot, bar.top() - (0 if inside else line), 2 * slot, line)
                on_bar = inside and measure.horizontalAdvance(text) <= bar.width()
                if inside and not on_bar:
                    painter.fillRect(
                        QRectF(bar.left(), bar.top() + 2, bar.width(), line - 2), colour(theme.paper, 0.75)
                    )
                write(painter, where, text, theme.paper if on_bar else theme.text, size, align=_CENTRE)
        self._name_bars(painter, look, plot, slot, group)

    def _name_bars(self, painter: QPainter, look: Look, plot: QRectF, slot: float, group: int) -> None:
        size, line, count = look.small, metrics(look.small).height(), len(self.shares)
        width = metrics(size).horizontalAdvance("0" * len(str(count))) + 2
        below = QRectF(plot.left(), plot.bottom() + 1, plot.width(), line)
        if slot >= 0.75 * width and group == 1:
            for place, name in enumerate(self._names):
                best = self._best is not None and bool(self._best[place])
                roomy = slot > min(3.5 * size, text_width(f"{BEST} {name[:9]}", size) + 2)
                text = f"{BEST} {name}" if best and roomy else BEST if best else name
                cell = QRectF(
                    plot.left() + (place + 0.5) * slot - max(slot, width) / 2, below.top(), max(slot, width), line
                )
                write(painter, cell, text, look.theme.best if best else look.theme.muted, size, align=_CENTRE)
            return
        write(painter, below, "1", look.theme.muted, size)
        write(painter, below, f"{count:,}", look.theme.muted, size, align=_RIGHT)
        if group > 1:
            write(painter, below, f"({group} to a bar)", look.theme.muted, size, align=_CENTRE)
        if self._best is not None:
            x = plot.left() + (int(self._best.argmax()) // group + 0.5) * slot
            write(
                painter,
                QRectF(max(x - size, plot.left() - size / 2), plot.top(), 2 * size, line),
                BEST,
                look.theme.best,
                size,
                align=_CENTRE,
            )
