"""Where a teacher writes a lesson: its words, and the settings that stay on screen in a presentation."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QWidget,
)

from banditgui.state.session import Session
from core.spec.address import agent_address
from core.spec.sweeps import bandit_sweeps


class NotesDialog(QDialog):
    """Each keystroke is an edit, so the draft on disk has it. All of them together are one undo step."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.session = session
        experiment = session.experiment
        self.setWindowTitle("Title and notes")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.title = QLineEdit(experiment.title)
        self.notes, self.question, self.answer = (
            QPlainTextEdit(text, tabChangesFocus=True)
            for text in (experiment.notes, experiment.lesson.question, experiment.lesson.answer)
        )
        self.notes.setPlaceholderText("Shown beside the plots. Markdown works.")
        self.answer.setPlaceholderText("Hidden until you ask for it.")
        self.highlights = QListWidget()
        for path, text in self._settings().items():
            item = QListWidgetItem(text, self.highlights)
            item.setData(Qt.ItemDataRole.UserRole, path)
            item.setCheckState(
                Qt.CheckState.Checked if path in experiment.lesson.highlight else Qt.CheckState.Unchecked
            )
        self._gesture = object()
        self.title.textChanged.connect(lambda text: self._set("title", text.strip()))
        for key, box in (("notes", self.notes), ("question", self.question), ("answer", self.answer)):
            box.textChanged.connect(partial(self._typed, key, box))
        self.highlights.itemChanged.connect(self._tick)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        rows = {"Title": self.title, "Notes": self.notes, "Question": self.question, "Answer": self.answer}
        for name, widget in (rows | {"Sliders to show": self.highlights}).items():
            widget.setAccessibleName(name)
            form.addRow(name, widget)
        form.addRow(self.buttons)
        self.resize(session.look.px(560), session.look.px(500))

    def _settings(self) -> dict[str, str]:
        experiment = self.session.experiment
        found = {
            (agent_address(entry.place) / key).dotted: f"{entry.label}: {setting.label}"
            for entry in self.session.entries
            for key, setting in entry.agent.numbers().items()
        }
        of_bandit = bandit_sweeps(experiment.bandit).items()
        found |= {f"bandit.{key.dotted}": f"Bandit: {setting.label}" for key, setting in of_bandit if key.head != "gap"}
        found |= {"runs": "Runs", "steps": "Steps", "seed": "Seed"}
        return found | {path: path for path in experiment.lesson.highlight if path not in found}

    def _set(self, key: str, value: object) -> bool:
        return self.session.edit(lambda _: {key: value}, gesture=self._gesture)

    def _typed(self, key: str, box: QPlainTextEdit) -> None:
        self._set(key, box.toPlainText())

    def _tick(self, ticked: QListWidgetItem) -> None:
        items = (self.highlights.item(place) for place in range(self.highlights.count()))
        paths = [item.data(Qt.ItemDataRole.UserRole) for item in items if item.checkState() == Qt.CheckState.Checked]
        if not self._set("highlight", paths):
            with QSignalBlocker(self.highlights):
                ticked.setCheckState(Qt.CheckState.Unchecked)
