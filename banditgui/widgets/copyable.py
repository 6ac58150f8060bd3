"""What the tables of results share: their cells can be selected and copied."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QApplication, QTableView

from core.text import as_cell_text

_MOVING_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right)


def set_up_for_reading(table: QTableView) -> None:
    table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    table.setTabKeyNavigation(False)
    table.setShowGrid(False)
    table.setWordWrap(False)


def takes_key(table: QTableView, event: QKeyEvent) -> bool:
    """Copies on Ctrl+C. Returns whether Qt is to handle the key; the others go on to the window, and drive playback."""
    if event.matches(QKeySequence.StandardKey.Copy):
        QApplication.clipboard().setText(_selection_as_text(table))
        return False
    if event.key() == Qt.Key.Key_Escape:
        table.clearSelection()
    event.setAccepted(event.key() in _MOVING_KEYS or event.matches(QKeySequence.StandardKey.SelectAll))
    return event.isAccepted()


def _selection_as_text(table: QTableView) -> str:
    """For a spreadsheet. A block of cells comes with its headings."""
    model, role, spans = table.model(), Qt.ItemDataRole.UserRole, table.selectionModel().selection().toList()
    rows = sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})
    columns = sorted({column for span in spans for column in range(span.left(), span.right() + 1)})
    lines = [[str(model.index(row, column).data(role)) for column in columns] for row in rows]
    if len(rows) > 1 and len(columns) > 1:
        lines.insert(
            0, [as_cell_text(str(model.headerData(column, Qt.Orientation.Horizontal)).strip()) for column in columns]
        )
        if not table.verticalHeader().isHidden():
            names = ["", *(as_cell_text(model.headerData(row, Qt.Orientation.Vertical)) for row in rows)]
            lines = [[name, *line] for name, line in zip(names, lines, strict=True)]
    return "\n".join("\t".join(" ".join(cell.split()) for cell in line) for line in lines)
