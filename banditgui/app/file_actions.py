"""New, Open and Save, and the care that no unsaved work is lost on the way."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMessageBox, QWidget

from banditgui.state.document import Origin, read_origin
from banditgui.state.keeping import Keeper, write_kept
from banditgui.state.lesson_edits import LessonEdits
from banditgui.state.recovery import Recovery, describe, read_draft
from banditgui.state.session import Session
from banditgui.widgets import dialogs
from banditgui.widgets.waiting import Progress, wait_for
from core.errors import ExperimentError
from core.io.loading import read_text
from core.io.writing import write_safely
from core.spec.experiment import Experiment
from core.stopping import Cancelled

T = TypeVar("T")
Buttons = QMessageBox.StandardButton

_EXPERIMENTS = {"toml": "Bandit experiment"}
_MOST_RECENT = 8
_BLANK = {
    "bandit": {"arms": [{"name": "A", "mean": 1}, {"name": "B", "mean": 2}, {"name": "C", "mean": 1.5}]},
    "agents": [{"kind": "epsilon-greedy"}],
}


class FileActions:
    def __init__(self, session: Session, window: QWidget, settings: QSettings, home: Path) -> None:
        self.session, self._window, self._settings = session, window, settings
        self.document = session.document
        self.waiting = False  # for a file to be read or written
        self.recovery = Recovery(self.document, home / "drafts", session.as_it_stands)
        self.lesson_edits = LessonEdits(self.document, home / "lessons")
        for keeper, warning in (
            (self.recovery.keeper, "Save often: a crash would lose your changes, as no draft can be kept"),
            (self.lesson_edits.keeper, "Use Save as: your edits to this lesson cannot be kept for next time"),
        ):
            keeper.failed.connect(lambda reason, warning=warning: session.noticed.emit(f"{warning} ({reason}).", True))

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

    def open(self, path: Path, known: Origin | None = None) -> None:
        def read(known: Origin | None) -> Origin | None:
            return self._wait(f"Opening {path.name}…", lambda progress: read_origin(path, progress, known))

        # A bad file is refused before anything is asked. Then it is read again, as it may have been saved just now.
        if (origin := read(known)) and self.may_leave() and (origin := read(origin)) and origin.opened:
            self.document.open(origin.opened, origin)
            self._remember(path)

    def open_lesson(self, place: int) -> None:
        if self.may_leave() and (lesson := self._wait("Opening the lesson…", lambda _: self.lesson_edits.read(place))):
            self.document.open(*lesson)

    def restore(self, orphan: Path) -> bool:
        """Work that is open and unsaved becomes a draft in its turn, so nothing need be asked or lost."""
        news = f"Your unsaved work on {describe(orphan)} is back."
        try:
            with self.recovery.claiming(orphan):
                if not (draft := self._wait("Restoring unsaved work…", lambda _: read_draft(orphan))):
                    return False
                self.recovery.keep()
                if self.document.unsaved and self._flush(self.recovery.keeper):
                    self.recovery.leave_behind()
                    news += " What was open is now under File → Open recent."
                elif not self.may_leave():
                    return False
                self.recovery.adopt(orphan, draft)
        except ExperimentError as fault:
            self.session.noticed.emit(str(fault), True)
            return False
        self.session.noticed.emit(news, False)
        return True

    def save(self) -> bool:
        path = self.document.origin.path
        if path is None:
            return self.save_as()
        question = f"“{path.name}” was changed by another program. Replace it? With No, you choose another name."
        changed = self._changed_on_disk(path)
        answer = (
            dialogs.ask(self._window, question, Buttons.Yes | Buttons.No | Buttons.Cancel) if changed else Buttons.Yes
        )
        return self._write(path) if answer == Buttons.Yes else answer == Buttons.No and self.save_as()

    def save_as(self) -> bool:
        name = self.name.removesuffix(".toml")
        path = dialogs.ask_where_to_save(self._window, "Save the experiment", name, _EXPERIMENTS)
        return path is not None and self._write(path)

    def may_leave(self) -> bool:
        if self.waiting:
            return False
        self._take_in_typing()
        if not self.document.unsaved:
            return True
        question = f"Save the changes to “{self.name}”?"
        answer = dialogs.ask(self._window, question, Buttons.Save | Buttons.Discard | Buttons.Cancel)
        return self.save() if answer == Buttons.Save else answer == Buttons.Discard

    def may_close(self) -> bool:
        if not self.may_leave():
            return False
        question = "Your edits to the built-in lessons could not be kept. Close, and lose them?"
        if (
            not self._flush(self.lesson_edits.keeper)
            and dialogs.ask(self._window, question, Buttons.Yes | Buttons.No) != Buttons.Yes
        ):
            return False
        self.recovery.discard()
        self.recovery.keeper.stop()
        return True

    def _take_in_typing(self) -> None:
        """A number that is still being typed or dragged counts."""
        self._window.setFocus()
        self.session.drag.drop()

    def _flush(self, keeper: Keeper) -> bool:
        keeper.stop()
        files = dict(keeper.unwritten)

        def write(progress: Progress) -> bool:
            for path, content in files.items():
                write_kept(path, content)
            return True

        return not files or bool(self._wait("Keeping your work…", write))

    def _changed_on_disk(self, path: Path) -> bool:
        try:
            return read_text(path) != self.document.on_disk
        except ExperimentError:
            return path.exists()

    def _write(self, path: Path) -> bool:
        self._take_in_typing()
        whole, origin = self.session.as_it_stands(), self.document.origin

        def write(progress: Progress) -> str:
            from core.io.saving import as_toml

            text = as_toml(whole, origin.text, origin.opened, progress)
            write_safely(path, text)
            return text

        if not (text := self._wait(f"Saving {path.name}…", write)):
            return False
        self.document.mark_saved(path.resolve(), text)
        self._remember(path)
        self.session.noticed.emit(f"Saved {path.name}.", False)
        return True

    def _remember(self, path: Path) -> None:
        dialogs.remember_folder(path)
        paths = dict.fromkeys([path.resolve(), *self.recent()])
        self._settings.setValue("recent", "\n".join(map(str, list(paths)[:_MOST_RECENT])))

    def _wait(self, what: str, work: Callable[[Progress], T]) -> T | None:
        """None if it failed, which is told, or was stopped."""
        if self.waiting:
            return None
        self.waiting = True
        try:
            return wait_for(self._window, what, work)
        except ExperimentError as fault:
            self.session.noticed.emit(str(fault), True)
        except Cancelled:
            self.session.noticed.emit("Stopped. Nothing has changed.", False)
        finally:
            self.waiting = False
        return None
