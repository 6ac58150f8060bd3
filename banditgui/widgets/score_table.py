"""A table with a row for each agent."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from banditgui.state.session import Session
from banditgui.theme.qt import font
from banditgui.widgets.copyable import set_up_for_reading, takes_key
from banditgui.widgets.painted import swatch_icon
from core.text import as_cell_text


class ScoreTable(QTableWidget):
    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self.session = session
        self.setAccessibleName(name)
        set_up_for_reading(self)
        self.setAlternatingRowColors(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.horizontalHeader().setSectionsClickable(False)

    def show_rows(self, rows: Sequence[Sequence[str]], styles: Sequence[int | None], most: int) -> None:
        """The first row is the header. A row with no style is the user's own. Past `most` rows it scrolls."""
        look, (header, *body) = self.session.look, rows
        self.setColumnCount(len(header))
        self.setRowCount(len(body))
        self.setIconSize(QSize(look.px(24), look.px(12)))
        for line, cells in enumerate(rows, -1):
            for place, text in enumerate(cells):
                item = QTableWidgetItem(text[:200] if place == 0 else f"   {text}")
                item.setData(Qt.ItemDataRole.UserRole, as_cell_text(text))
                side = Qt.AlignmentFlag.AlignRight if place else Qt.AlignmentFlag.AlignLeft
                item.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
                if line < 0:
                    self.setHorizontalHeaderItem(place, item)
                    continue
                style = styles[line]
                item.setFont(font(look.size, style is None))
                if place == 0 and style is not None:
                    item.setIcon(swatch_icon(look, look.agent_pen(style)))
                self.setItem(line, place, item)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setDefaultSectionSize(look.px(23))
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + min(most, len(body)) * look.px(23) + 3)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if takes_key(self, event):
            super().keyPressEvent(event)
