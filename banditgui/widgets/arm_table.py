"""The Q/N table: a column for each arm. Qt asks only for the cells in view, so many arms cost no more than ten."""

import math
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemDelegate,
    QHeaderView,
    QSizePolicy,
    QStyle,
    QStyleOptionViewItem,
    QTableView,
)

from banditgui.charts.chart import Chart
from banditgui.figures.arm_rows import BEST, UNTRIED, ArmRow, ArmRows
from banditgui.state.session import Session
from banditgui.theme.qt import colour, font, text_width
from banditgui.widgets.basic import tooltip
from banditgui.widgets.copyable import set_up_for_reading, takes_key
from banditgui.widgets.painted import RIGHT, draw_swatch, write
from core.text import show_exactly

Index = QModelIndex | QPersistentModelIndex

MEANINGS = {
    "q*": "The true value.",
    "Δ": "The gap to the best arm, at this step.",
    "Q": "The agent's estimate. In a mean over runs it is grey where some runs never tried the arm, and so count Q₀.",
    "H": "The agent's preference.",
    "N": "Pulls so far. An arm that is clearly the most pulled is tinted.",
    "recent": "The pulls that the agent still remembers.",
    "π": "The chance of the next pull.",
    "bonus": "The bonus for the next pull. It is ∞ for an untried arm; a mean over runs leaves those out.",
    "sd": "The sd of the agent's belief. It is ∞ for an untried arm; a mean over runs leaves those out.",
    "a": "Successes, with those of the prior.",
    "b": "Failures, with those of the prior.",
    "N×Δ": "The regret from this arm. It is worked out in each run, and then averaged.",
    UNTRIED: "The share of runs that have never tried the arm.",
}
_ROOT = QModelIndex()
_CENTRE = Qt.AlignmentFlag.AlignCenter


class _Model(QAbstractTableModel):
    rows = ArmRows()

    def show(self, rows: ArmRows) -> None:
        if (len(rows.rows), len(rows.names)) != (self.rowCount(), self.columnCount()):
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()
        elif rows.rows:
            self.rows = rows
            self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows.names)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        row = self.rows.rows[index.row()]
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return row.cell(index.column())
        if role == Qt.ItemDataRole.UserRole:
            return "" if math.isnan(value := row.values[index.column()]) else show_exactly(value)
        return tooltip(MEANINGS.get(row.quantity, row.quantity)) if role == Qt.ItemDataRole.ToolTipRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        rows, across = self.rows, orientation == Qt.Orientation.Horizontal
        if not 0 <= section < (self.columnCount() if across else self.rowCount()):
            return None
        if across:
            text = (
                f"{BEST} {rows.names[section]}" if rows.best is not None and rows.best[section] else rows.names[section]
            )
        else:
            owner = next((row.owner for row in rows.rows[section::-1] if row.owner), "")
            text = f"{owner}: {rows.rows[section].quantity}" if owner else rows.rows[section].quantity
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(text if across else f"{text}. {MEANINGS.get(rows.rows[section].quantity, '')}")
        return text if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole) else None


class _Cells(QAbstractItemDelegate):
    """Qt's own delegate asks the model seven questions a cell, which is too slow for playback."""

    def __init__(self, table: "ArmTable") -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table, arm, rect = self._table, index.column(), option.rect
        row, theme = table.rows.rows[index.row()], table.session.look.theme
        ink = theme.muted if row.quantity == UNTRIED or (row.doubtful is not None and row.doubtful[arm]) else theme.text
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, colour(theme.accent))
            ink = theme.on_accent
        elif arm == row.marked:
            painter.fillRect(rect, colour(row.pen.colour if row.pen else theme.accent, 0.16))
        if row.owner:
            painter.fillRect(rect.left(), rect.top(), rect.width(), 1, colour(theme.edge))
        painter.setFont(font(table.text_size))
        painter.setPen(colour(ink))
        painter.drawText(rect, _CENTRE, row.cell(arm, table.dropped_decimals))

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, 1)


class _Headings(QHeaderView):
    def __init__(self, orientation: Qt.Orientation, table: "ArmTable") -> None:
        super().__init__(orientation, table)
        self._table, self.thickness = table, 0
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(1)
        self.setSectionsClickable(True)

    def sizeHint(self) -> QSize:
        return QSize(self.thickness, self.thickness)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        table, look, place = self._table, self._table.session.look, QRectF(rect)
        if self.orientation() == Qt.Orientation.Horizontal:
            text = self.model().headerData(section, self.orientation())
            ink = look.theme.best if text != table.rows.names[section] else look.theme.muted
            tight = (
                text.replace(f"{BEST} ", BEST) if text_width(text[:50], table.text_size, True) > rect.width() else text
            )
            write(painter, place, tight, ink, table.text_size, bold=True, align=_CENTRE)
            return
        row = table.rows.rows[section]
        write(painter, place.adjusted(0, 0, -5, 0), row.quantity, look.theme.muted, look.small, align=RIGHT)
        if row.owner and row.pen:
            painter.fillRect(rect.left(), rect.top(), rect.width(), 1, colour(look.theme.edge))
            draw_swatch(painter, look, row.pen, QRectF(place.left(), place.top(), look.px(18), place.height()))
            place.adjust(look.px(22), 0, -text_width(row.quantity, look.small) - 9, 0)
            write(painter, place, row.owner, look.theme.text, look.small, bold=True)


class ArmTable(QTableView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self._model = session, _Model(self)
        self.text_size, self.dropped_decimals = session.look.small, 0
        self._indent = self._too_narrow = 0
        self._widest: dict[int, float] = {}  # by the decimals dropped; columns only widen during playback
        self._across, self._down = _Headings(Qt.Orientation.Horizontal, self), _Headings(Qt.Orientation.Vertical, self)
        self.setHorizontalHeader(self._across)
        self.setVerticalHeader(self._down)
        self.setModel(self._model)
        self.setItemDelegate(_Cells(self))
        self.setProperty("role", "arms")
        self.setAccessibleName("Estimates and pulls of each arm")
        set_up_for_reading(self)
        if corner := self.findChild(QAbstractButton):
            corner.setAccessibleName("Select all")

    @property
    def rows(self) -> ArmRows:
        return self._model.rows

    @property
    def row_height(self) -> int:
        """The least."""
        return round(1.25 * self.session.look.small)

    def show_rows(self, rows: ArmRows) -> None:
        old = self.rows
        self._model.show(rows)
        self._fit()
        if [(row.owner, row.quantity, row.pen) for row in rows.rows] != [
            (row.owner, row.quantity, row.pen) for row in old.rows
        ]:
            self._down.viewport().update()
        if rows.names != old.names or not np.array_equal(rows.best, old.best):  # type: ignore[arg-type]
            self._across.viewport().update()

    def stand_under(self, chart: Chart) -> None:
        """Its columns line up with the arms of that picture, which names them."""

        def align() -> None:
            if not self._indent:
                self._too_narrow = 0
            self._indent = round(chart.frame.rect.left())
            self._fit()

        chart.laid_out.connect(align)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def forget_widths(self) -> None:
        self._widest, self._too_narrow = {}, 0

    def scroll_to(self, arm: int) -> None:
        self.scrollTo(self._model.index(max(0, self.rowAt(0)), arm))

    def _cell_width(self, dropped: int) -> float:
        def widest(row: ArmRow) -> float:
            finite = np.where(np.isfinite(row.values), row.values, 0)
            return max(
                text_width(row.cell(int(arm), dropped), self.session.look.small)
                for arm in (finite.argmin(), finite.argmax())
            )

        self._widest[dropped] = max(self._widest.get(dropped, 0), *map(widest, self.rows.rows))
        return self._widest[dropped]

    def _fit(self) -> None:
        """All the arms stay in view if a decimal less, or slightly smaller type, will do it."""
        rows, look, size = self.rows, self.session.look, self.session.look.small
        if not rows.rows:
            return
        headings = max(
            text_width(row.owner[:60], size, True) + text_width(row.quantity, size) + look.px(34 if row.owner else 8)
            for row in rows.rows
        )
        bar = self.verticalScrollBar().sizeHint().width() if self.verticalScrollBar().maximum() else 0
        side = self._indent or math.ceil(
            min(headings, max(0.3 * self.width(), self.width() - look.px(100) * len(rows.names)))
        )
        room = (self.width() - side - bar - (look.px(8) if self._indent else 0)) / len(rows.names)
        ways = [(0, size, 0.6), (1, size, 0.3), (1, size - 2, 0.1)]
        # Once it scrolls it stays so. Its height sets the picture's, and so its own indent: that could go on for ever.
        ways = [] if self.width() == self._too_narrow else ways
        fitting = (way for way in ways if self._cell_width(way[0]) * way[1] / size + way[2] * size <= room)
        self.dropped_decimals, self.text_size, gap = next(fitting, (0, size, 0))
        self._too_narrow = 0 if gap else self.width()
        self.setHorizontalScrollBarPolicy(
            Qt.ScrollBarPolicy.ScrollBarAlwaysOff if gap else Qt.ScrollBarPolicy.ScrollBarAsNeeded
        )
        width = (
            math.floor(room)
            if gap
            else math.ceil(max(self._cell_width(0), text_width(rows.names[-1][:8], size, True)) + 0.7 * size)
        )
        top = 0 if self._indent and gap else self.row_height + 2
        free = self.height() - top - (0 if gap else self.horizontalScrollBar().sizeHint().height())
        height = min(max(self.row_height, free // len(rows.rows)), round(1.8 * self.row_height))
        sizes = (top, side, width, height)
        if sizes != (
            self._across.thickness,
            self._down.thickness,
            self._across.defaultSectionSize(),
            self._down.defaultSectionSize(),
        ):
            self._across.thickness, self._down.thickness = top, side
            self._across.setDefaultSectionSize(width)
            self._down.setDefaultSectionSize(height)
            self.updateGeometries()
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        scrolls = self.horizontalScrollBarPolicy() == Qt.ScrollBarPolicy.ScrollBarAsNeeded
        bar = self.horizontalScrollBar().sizeHint().height() if scrolls else 0
        return QSize(0, self._across.thickness + len(self.rows.rows) * (self.row_height + 1) + bar + 2)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if takes_key(self, event):
            super().keyPressEvent(event)
