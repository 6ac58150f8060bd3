"""An editable table of arms, with the law of the selected one under it."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QApplication, QHeaderView, QStyledItemDelegate, QTableView, QWidget

from banditgui.state.session import Session
from banditgui.widgets.basic import Combo, column, holder, label, row
from banditgui.widgets.fields import NumberField, TextField, as_typed
from banditgui.widgets.form import list_as_typed
from core.bandits.arms import LAW, Arm
from core.bandits.bandit import MOST_TOLD_APART, Bandit, Phase
from core.errors import ExperimentError
from core.io.numbers import parse_number, parse_numbers
from core.spec.bandit_edits import arm_with
from core.spec.experiment import Experiment
from core.text import decimals_apart, show

Index = QModelIndex | QPersistentModelIndex
Place = Callable[[Bandit, Sequence[Arm]], Bandit]  # puts edited arms into a bandit

COLUMNS = {"name": "Name", "mean": "Mean", "variance": "Variance", "sd": "sd"}
_KEYS = list(COLUMNS)
_ROWS_IN_VIEW = 10
_ROOT = QModelIndex()
_MOVES = dict.fromkeys((Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Down), (1, 0))
_MOVES |= {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Tab: (0, 1), Qt.Key.Key_Backtab: (0, -1)}


class _ArmsModel(QAbstractTableModel):
    def __init__(self, editor: "ArmsEditor") -> None:
        super().__init__(editor)
        self._editor = editor
        self.arms: Sequence[Arm] = ()
        self.phase = Phase((), ())
        self.refused, self._decimals = False, 3

    def show_arms(self, arms: Sequence[Arm], phase: Phase) -> None:
        self._decimals = decimals_apart((phase.means or ())[:MOST_TOLD_APART], 3)
        if len(arms) != len(self.arms):
            self.beginResetModel()
            self.arms, self.phase = arms, phase
            self.endResetModel()
        elif arms != self.arms or phase != self.phase:
            self.arms, self.phase = arms, phase
            self.dataChanged.emit(self.index(0, 0), self.index(len(arms) - 1, len(_KEYS) - 1))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.arms)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(_KEYS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        shown = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return COLUMNS[_KEYS[section]] if shown else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        follows = index.column() >= 2 and not self.phase.payouts[index.row()].law.takes_sd
        return flags if follows else flags | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        place, key = index.row(), _KEYS[index.column()]
        if role == Qt.ItemDataRole.TextAlignmentRole and key != "name":
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == Qt.ItemDataRole.ForegroundRole and not self.flags(index) & Qt.ItemFlag.ItemIsEditable:
            return self._editor.palette().placeholderText()
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole):
            return None
        if key == "name":
            return self.arms[place].name or (str(place + 1) if role == Qt.ItemDataRole.DisplayRole else "")
        payout, mean = self.phase.payouts[place], (self.phase.means or ())[place]
        sd = payout.law.spread(payout, mean)
        value = {"mean": mean, "sd": sd, "variance": sd * sd}[key]
        if role == Qt.ItemDataRole.EditRole:
            return as_typed(value)
        return show(value, self._decimals if key == "mean" else 0)

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        key, text = _KEYS[index.column()], str(value).strip()
        if text == self.data(index, Qt.ItemDataRole.EditRole):
            return False
        self.refused = not self._editor.change(index.row(), key, lambda: text if key == "name" else parse_number(text))
        return not self.refused


class _LikeASpreadsheet(QStyledItemDelegate):
    """Enter moves down, Tab moves along, and a table that is pasted into an open cell is pasted as a table."""

    def __init__(self, editor: "ArmsEditor") -> None:
        super().__init__(editor)
        self._editor = editor

    def eventFilter(self, cell: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and isinstance(cell, QWidget)):
            return super().eventFilter(cell, event)
        table, move = self._editor.table, _MOVES.get(Qt.Key(event.key()))
        if event.matches(QKeySequence.StandardKey.Paste) and re.search(
            r"[\t\r\n]|^\[", QApplication.clipboard().text().strip()
        ):
            self.closeEditor.emit(cell, self.EndEditHint.RevertModelCache)
            self._editor.table_pasted.emit()
            return True
        if move is None:
            return super().eventFilter(cell, event)
        here, self._editor.model.refused = table.currentIndex(), False
        self.commitData.emit(cell)
        self.closeEditor.emit(cell, self.EndEditHint.NoHint)
        following = here.sibling(here.row() + move[0], here.column() + move[1])
        if following.isValid() and not self._editor.model.refused:
            table.setCurrentIndex(following)
        elif move == (1, 0) and not self._editor.model.refused:
            table.step_past_the_end()
        return True


class _Table(QTableView):
    """After Enter in the last row, typing goes on in a new one, and never over the last."""

    row_wanted = Signal()
    _past_the_end = False

    def step_past_the_end(self) -> None:
        self.clearSelection()
        self._past_the_end = True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        here, rows = self.currentIndex(), self.model().rowCount()
        typing = event.text().isprintable() and event.text().strip()
        if typing and self._past_the_end and not self.selectionModel().hasSelection():
            self.row_wanted.emit()
            if self.model().rowCount() == rows:
                return
            self.setCurrentIndex(self.model().index(rows, here.column()))
        self._past_the_end = self._past_the_end and not typing
        super().keyPressEvent(event)


class ArmsEditor(QWidget):
    table_pasted = Signal()

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self.session = session
        self.model = _ArmsModel(self)
        self.table = _Table()
        self.table.setAccessibleName(name)
        self.table.setModel(self.model)
        self.table.setTabKeyNavigation(False)
        self.table.setWordWrap(False)
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.horizontalHeader().setResizeContentsPrecision(50)
        for numbers in range(1, self.model.columnCount()):  # so that the names have the rest
            self.table.horizontalHeader().setSectionResizeMode(numbers, QHeaderView.ResizeMode.ResizeToContents)
        self.table.horizontalHeader().setSectionsClickable(False)
        triggers = QAbstractItemView.EditTrigger
        # Not SelectedClicked: Qt would wait to see if it is a double click, and drop what is typed meanwhile.
        self.table.setEditTriggers(triggers.DoubleClicked | triggers.EditKeyPressed | triggers.AnyKeyPressed)
        self.table.setItemDelegate(_LikeASpreadsheet(self))
        self.table.selectionModel().currentChanged.connect(self._show_selected)
        self._selected_label = label(role="muted")
        self.law_combo = Combo("Law of the selected arm", partial(self._change_selected, "law"), LAW.options)
        self.fields = {
            "df": NumberField(session, "Tails df", partial(self._change_selected, "df")),
            "values": TextField(session, "Values", partial(self._change_selected, "values"), parse_numbers),
            "weights": TextField(session, "Weights", partial(self._change_selected, "weights"), parse_numbers),
        }
        self._rows = {
            key: holder(row(label(field.accessibleName(), "muted"), (field, 1))) for key, field in self.fields.items()
        }
        self._selected = holder(column(row(self._selected_label, (self.law_combo, 1)), *self._rows.values(), spacing=3))
        self.setLayout(column(self.table, self._selected, spacing=4))

    def show_arms(self, arms: Sequence[Arm], phase: Phase, place: Place) -> None:
        self._place = place
        self.model.show_arms(arms, phase)
        height = self.session.look.px(22)
        self.table.verticalHeader().setMinimumSectionSize(height)
        self.table.verticalHeader().setDefaultSectionSize(height)
        self.table.setFixedHeight(
            self.table.horizontalHeader().sizeHint().height() + min(len(arms), _ROWS_IN_VIEW) * height + 2
        )
        if not self.table.currentIndex().isValid() and (phase.payouts[0].values or phase.payouts[0].df):
            # These are typed under the table, in fields that show only for a current arm.
            self.table.selectionModel().setCurrentIndex(
                self.model.index(0, 0), QItemSelectionModel.SelectionFlag.NoUpdate
            )
        self._show_selected()

    def selected_rows(self) -> set[int]:
        return {index.row() for index in self.table.selectionModel().selectedIndexes()}

    def change(self, place: int, key: str, read: Callable[[], Any]) -> bool:
        def changes(experiment: Experiment) -> dict[str, Any]:
            arms = list(self.model.arms)
            try:
                arms[place] = arm_with(arms[place], experiment.bandit, key, read())
            except ExperimentError as fault:
                raise fault.found_in(f"Arm {arms[place].name or place + 1}") from None
            return {"bandit": self._place(experiment.bandit, arms)}

        return self.session.edit(changes)

    def _change_selected(self, key: str, value: Any) -> None:
        if (place := self.table.currentIndex().row()) >= 0:
            self.change(place, key, lambda: value or None)

    def _show_selected(self) -> None:
        place = self.table.currentIndex().row()
        self._selected.setVisible(place >= 0)
        if place < 0:
            return
        payout = self.model.phase.payouts[place]
        self._selected_label.setText(f"Arm {place + 1} pays")
        self.law_combo.show_value(payout.law.name)
        texts = {"df": as_typed(payout.df or None), "values": list_as_typed(payout.values)}
        texts["weights"] = list_as_typed(
            self.model.arms[place].weights or [round(chance, 4) for chance in payout.chances]
        )
        for key, text in texts.items():
            self.fields[key].show_text(text)
            self._rows[key].setVisible(bool(text))
