"""New, Open and Save, and the care that no unsaved work is lost on the way."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMessageBox, QWidget

from banditgui.state.document import Origin
from banditgui.state.gallery import gallery
from banditgui.state.recovery import Recovery, describe
from banditgui.state.session import Session
from banditgui.widgets import dialogs
from core.errors import ExperimentError
from core.io.loading import parse, read_text, write_safely
from core.spec.experiment import Experiment

_EXPERIMENTS = {"toml": "Bandit experiment"}
_MOST_RECENT = 8
_BLANK = {
    "bandit": {"arms": [{"name": "A", "mean": 1}, {"name": "B", "mean": 2}, {"name": "C", "mean": 1.5}]},
    "agents": [{"kind": "epsilon-greedy"}],
}


class FileActions:
    def __init__(self, session: Session, window: QWidget, settings: QSettings, drafts: Path) -> None:
        self.session, self._window, self._settings = session, window, settings
        self.document = session.document
        self.recovery = Recovery(self.document, drafts)
        self.recovery.failed.connect(lambda reason: session.noticed.emit(reason, True))

    @property
    def name(self) -> str:
        path = self.document.origin.path
        return path.name if path else self.document.whole.title[:80] or "Untitled"

    def recent(self) -> list[Path]:
        return [Path(path) for path in str(self._settings.value("recent", "")).split("\n") if path]

    def new(self) -> None:
        if self.may_leave():
            self.document.open(Experiment.from_data(_BLANK), Origin())

    def choose_and_open(self) -> None:
        if path := dialogs.ask_what_to_open(self._window, "Open an experiment", _EXPERIMENTS):
            self.open(path)

    def open(self, path: Path) -> None:
        def attempt() -> None:
            parse(read_text(path), path.name)  # a bad file is refused before anything is asked
            if self.may_leave():
                text = read_text(path)  # it may have been saved just now
                self.document.open(parse(text, path.name), Origin(path.resolve(), text))
                self._remember(path)

        self._telling_faults(attempt)

    def open_lesson(self, place: int) -> None:
        if self.may_leave():
            text = read_text(gallery()[place].path)
            self.document.open(parse(text), Origin(None, text, place))

    def restore(self, draft: Path) -> bool:
        """Work that is open and unsaved becomes a draft in its turn, so nothing need be asked or lost."""
        news = f"Your unsaved work on {describe(draft)} is back."
        if self.recovery.set_aside():
            news += " What was open is now under File → Open recent."
        elif not self.may_leave():
            return False
        if restored := self._telling_faults(lambda: self.recovery.restore(draft)):
            self.session.noticed.emit(news, False)
        return restored

    def save(self) -> bool:
        path = self.document.origin.path
        if path is None:
            return self.save_as()
        buttons = QMessageBox.StandardButton
        question = f"“{path.name}” was changed by another program. Replace it? With No, you choose another name."
        answer = (
            dialogs.ask(self._window, question, buttons.Yes | buttons.No | buttons.Cancel)
            if self._changed_on_disk(path)
            else buttons.Yes
        )
        return self._write(path) if answer == buttons.Yes else answer == buttons.No and self.save_as()

    def save_as(self) -> bool:
        name = self.name.removesuffix(".toml")
        path = dialogs.ask_where_to_save(self._window, "Save the experiment", name, _EXPERIMENTS)
        return path is not None and self._write(path)

    def may_leave(self) -> bool:
        self._window.setFocus()  # a number that is still being typed counts
        if not self.document.unsaved:
            return True
        buttons = QMessageBox.StandardButton
        question = f"Save the changes to “{self.name}”?"
        answer = dialogs.ask(self._window, question, buttons.Save | buttons.Discard | buttons.Cancel)
        return self.save() if answer == buttons.Save else answer == buttons.Discard

    def _changed_on_disk(self, path: Path) -> bool:
        try:
            return read_text(path) != self.document.origin.text
        except ExperimentError:
            return path.exists()

    def _write(self, path: Path) -> bool:
        from core.io.saving import as_toml

        def attempt() -> None:
            text = as_toml(self.document.whole, self.document.origin.text)
            write_safely(path, text)
            self.document.mark_saved(Origin(path.resolve(), text))
            self._remember(path)
            self.session.noticed.emit(f"Saved {path.name}.", False)

        self._window.setFocus()
        return self._telling_faults(attempt)

    def _remember(self, path: Path) -> None:
        dialogs.remember_folder(path)
        paths = dict.fromkeys([path.resolve(), *self.recent()])
        self._settings.setValue("recent", "\n".join(map(str, list(paths)[:_MOST_RECENT])))

    def _telling_faults(self, attempt: Callable[[], None]) -> bool:
        try:
            attempt()
        except ExperimentError as fault:
            self.session.noticed.emit(str(fault), True)
            return False
        return True
