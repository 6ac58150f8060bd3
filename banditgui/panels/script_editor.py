"""The script as a small table: a row for each of the first steps, with its arm and its reward."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QStyledItemDelegate, QTableView, QWidget

from banditgui.state.session import Session
from banditgui.widgets.basic import Button, Following, column, explain, label, row, say
from banditgui.widgets.fields import as_typed
from core.errors import ExperimentError
from core.io.numbers import parse_number
from core.spec.experiment import Experiment
from core.spec.script import MOST_SCRIPTED, Script, entry_at, with_step
from core.text import counted, printable, show

Index = QModelIndex | QPersistentModelIndex

STEP, ARM, REWARD = range(3)
_HEADINGS = ("Step", "Arm", "Reward")
_KEYS = {ARM: "arm", REWARD: "reward"}
_UNSET = {ARM: "agent chooses", REWARD: "bandit pays"}
_ROWS_IN_VIEW = 8
_ROOT = QModelIndex()
_DOWN = (1, 0)
_MOVES = dict.fromkeys((Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Down), _DOWN)
_MOVES |= {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Tab: (0, 1), Qt.Key.Key_Backtab: (0, -1)}


def arm_meant(text: str, names: Sequence[str]) -> int:
    """From 1. A whole name comes first, since names may be numbers; then a number; then the start of a name."""
    typed, folded = text.casefold(), [name.casefold() for name in names]
    fits = [arm for arm, name in enumerate(folded, 1) if name == typed]
    number = typed.removeprefix("arm").strip()
    if len(fits) != 1 and number.isdecimal():
        fits = [int(number)] if len(number) < 9 and 1 <= int(number) <= len(names) else []
    elif not fits:
        fits = [arm for arm, name in enumerate(folded, 1) if name.startswith(typed)]
    if len(fits) != 1:
        fault = "fits more than one arm" if fits else "is not an arm"
        raise ExperimentError(f'"{printable(text[:40])}" {fault}; type a name, or a number from 1 to {len(names):,}')
    return fits[0]


class _ScriptModel(QAbstractTableModel):
    def __init__(self, editor: "ScriptEditor") -> None:
        super().__init__(editor)
        self._editor, self._rows = editor, 0
        self._script: Script = ()
        self._names: Sequence[str] = ()
        self.refused = False

    def show_script(self, script: Script, names: Sequence[str], rows: int) -> None:
        """Rows come and go at the end. A reset would lose the current cell, and close one that is being typed in."""
        changed = (script, names) != (self._script, self._names)
        self._script, self._names = script, names
        if rows > self._rows:
            self.beginInsertRows(_ROOT, self._rows, rows - 1)
            self._rows = rows
            self.endInsertRows()
        elif rows < self._rows:
            self.beginRemoveRows(_ROOT, rows, self._rows - 1)
            self._rows = rows
            self.endRemoveRows()
        if changed:
            self.dataChanged.emit(self.index(0, ARM), self.index(rows - 1, REWARD))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._rows

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        shown = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return _HEADINGS[section] if shown else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if index.column() == STEP:
            return Qt.ItemFlag.NoItemFlags  # so that the keyboard never lands on it
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        step, place = index.row() + 1, index.column()
        value = getattr(entry_at(self._script, step), _KEYS[place]) if place in _KEYS else None
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role == Qt.ItemDataRole.ForegroundRole and value is None:
            return self._editor.palette().placeholderText()
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole):
            return None
        editing = role == Qt.ItemDataRole.EditRole
        if place == STEP:
            return f"{step:,}"
        if value is None:
            return "" if editing else _UNSET[place]
        if place == ARM:
            return self._names[value - 1]
        return as_typed(value) if editing else show(value, 6)

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        text = str(value).strip()
        if text == self.data(index, Qt.ItemDataRole.EditRole):
            return False
        self.refused = not self._editor.fill([index], text)
        return not self.refused


class _LikeASpreadsheet(QStyledItemDelegate):
    """Enter moves down, and Tab moves along."""

    def __init__(self, editor: "ScriptEditor") -> None:
        super().__init__(editor)
        self._editor = editor

    def eventFilter(self, cell: QObject, event: QEvent) -> bool:
        move = _move_for(event)
        if move is None or not isinstance(cell, QWidget):
            return super().eventFilter(cell, event)
        here, self._editor.model.refused = self._editor.table.currentIndex(), False
        self.commitData.emit(cell)
        self.closeEditor.emit(cell, self.EndEditHint.NoHint)
        if not self._editor.model.refused:
            self._editor.go_on(here, move)
        return True


def _move_for(event: QEvent) -> tuple[int, int] | None:
    if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
        return _MOVES.get(Qt.Key(event.key()))
    return None


def _moved(here: Index, move: tuple[int, int]) -> tuple[int, int]:
    """A row and a column. After a reward comes the next step's arm."""
    down, across = divmod(here.column() - ARM + move[1], len(_KEYS))
    return here.row() + move[0] + down, ARM + across


class _Table(QTableView):
    def __init__(self, go_down: Callable[[Index], object], erase: Callable[[Sequence[Index]], object]) -> None:
        super().__init__()
        self._go_down, self._erase = go_down, erase

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Tab passes over a cell that is to stay empty, and leaves the table at either end."""
        here = self.currentIndex()
        following = here.sibling(*_moved(here, (0, 1 if forward else -1)))
        if not (self.hasFocus() and following.isValid()):
            return super().focusNextPrevChild(forward)
        self.setCurrentIndex(following)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._erase(self.selectedIndexes())
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self._go_down(self.currentIndex())
        else:
            super().keyPressEvent(event)


class ScriptEditor(Following):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.changed, session.restyled)
        self._reached = 0  # the rows that Enter has gone down through, so that steps can be left to the agent
        self._openings = session.document.openings
        self.model = _ScriptModel(self)
        self.table = _Table(lambda here: self.go_on(here, _DOWN), lambda cells: self.fill(cells, ""))
        explain(self.table, "Script", "Type an arm, a reward or both. Enter goes down, and Delete empties a cell.")
        self.table.setModel(self.model)
        self.table.setTabKeyNavigation(False)
        self.table.setWordWrap(False)
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.table.verticalHeader().hide()
        header = self.table.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(STEP, QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionsClickable(False)
        triggers = QAbstractItemView.EditTrigger
        self.table.setEditTriggers(triggers.DoubleClicked | triggers.EditKeyPressed | triggers.AnyKeyPressed)
        self.table.setItemDelegate(_LikeASpreadsheet(self))
        self.clear_button = Button("Clear", self._clear, tip="Leave every step to the agent and the bandit")
        self.unused = label(role="muted", wrap=True)
        about = label("Fixes the first steps of every run.", "muted", wrap=True)
        self.setLayout(column(row((about, 1), self.clear_button), self.table, self.unused, spacing=4))

    def refresh(self) -> None:
        experiment, openings = self.session.experiment, self.session.document.openings
        if openings != self._openings:
            self._openings, self._reached = openings, 0
        rows = min(max(len(experiment.script) + 1, self._reached), MOST_SCRIPTED)
        self.model.show_script(experiment.script, experiment.bandit.arm_names, rows)
        height = self.session.look.px(22)
        self.table.verticalHeader().setMinimumSectionSize(height)
        self.table.verticalHeader().setDefaultSectionSize(height)
        heading = self.table.horizontalHeader().sizeHint().height()
        self.table.setFixedHeight(heading + min(rows, _ROWS_IN_VIEW) * height + 2)
        self.clear_button.setEnabled(bool(experiment.script))
        too_long = len(experiment.script) > experiment.steps
        say(self.unused, f"A run has only {counted(experiment.steps, 'step')}; the rest is not used." * too_long)

    def fill(self, cells: Iterable[Index], text: str) -> bool:
        """With no text, the cells are emptied."""
        places = [(cell.row() + 1, cell.column()) for cell in cells]

        def changes(experiment: Experiment) -> dict[str, Any]:
            script, names = experiment.script, experiment.bandit.arm_names
            for step, place in places:
                try:
                    value = None if not text else arm_meant(text, names) if place == ARM else parse_number(text)
                    script = with_step(script, step, **{_KEYS[place]: value})
                except ExperimentError as fault:
                    raise fault.found_in(f"Step {step:,} of the script") from None
            return {"script": script}

        self._reached = 0 if text else self._reached
        return self.session.edit(changes)

    def go_on(self, here: Index, move: tuple[int, int]) -> None:
        """Going on from the last row makes another."""
        place, across = _moved(here, move)
        if place >= self.model.rowCount():
            self._reached = place + 1
            self.refresh()
        if (following := self.model.index(place, across)).isValid():
            self.table.setCurrentIndex(following)

    def _clear(self) -> None:
        self._reached = 0
        self.session.edit(lambda _: {"script": ()})
