"""The open experiment, with its history of edits and the file that it came from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from banditgui.worker import drawing
from core.io.loading import parse, read_text
from core.spec.experiment import Experiment
from core.spec.stages import edited, with_views_of
from core.spec.view import View

_MOST_UNDO_STEPS = 500


@dataclass(frozen=True)
class Origin:
    path: Path | None = None
    text: str = ""  # as it was read, so that saving keeps its comments
    lesson: int | None = None  # its place in the gallery
    opened: Experiment | None = None  # what `text` says


def read_origin(
    path: Path, progress: Callable[[float], object] = lambda share: None, known: Origin | None = None
) -> Origin:
    """`known` is what was read from the file a moment ago, if anything."""
    text = read_text(path)
    if known and known.text == text:
        return known
    return Origin(path.resolve(), text, None, parse(text, path.name, progress))


@dataclass(frozen=True)
class _State:
    whole: Experiment
    stage: int
    revision: object  # changes with each edit


class Document(QObject):
    changed = Signal()
    undone = Signal()
    opened = Signal()  # another experiment, or another stage: sent after `changed`

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.origin = Origin()
        self._state = _State(Experiment(), 0, None)
        self._saved: object = None
        self._undo: list[_State] = []
        self._redo: list[_State] = []
        self._gesture: object = None
        self.experiment = self._state.whole
        self.openings = self.files_opened = 0  # the first counts stages too
        self.all_stages = False  # whether an edit goes to every stage of a lesson, or only to the one on show
        self.on_disk = ""  # the file's text, when it was last opened or saved

    @property
    def whole(self) -> Experiment:
        """What a file would hold. `experiment` is the same at the present stage of its lesson."""
        return self._state.whole

    @property
    def stage(self) -> int:
        return self._state.stage

    @property
    def view(self) -> View:
        return self.experiment.view

    @property
    def unsaved(self) -> bool:
        """Edits to a built-in lesson are kept by themselves, and need no saving."""
        return self._state.revision is not self._saved and self.origin.lesson is None

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def open(self, experiment: Experiment, origin: Origin, *, stage: int = 0, unsaved: bool = False) -> None:
        self.origin, self._undo, self._redo, self._gesture, self._saved = origin, [], [], None, None
        self.all_stages, self.on_disk, self.files_opened = False, origin.text, self.files_opened + 1
        self._show(_State(experiment, stage, object() if unsaved else None), opening=True)

    def go_to_stage(self, stage: int) -> None:
        self._gesture = None
        self._show(replace(self._state, stage=stage), opening=True)

    def mark_saved(self, path: Path, text: str) -> None:
        """Later saves still start from the text as it was opened, so an undone removal finds its comments."""
        self.origin, self.on_disk = replace(self.origin, path=path, lesson=None), text
        self._saved, self._gesture = self._state.revision, None
        self.changed.emit()

    def with_changes(self, changes: dict[str, Any]) -> Experiment:
        return edited(self.whole, self.stage, changes, all_stages=self.all_stages)

    def become(self, whole: Experiment, gesture: object = None) -> None:
        """Edits with one `gesture` are one undo step."""
        if whole == self.whole:
            return
        if gesture is None or gesture is not self._gesture:
            self._undo = [*self._undo[1 - _MOST_UNDO_STEPS :], self._state]
        self._redo, self._gesture = [], gesture
        self._show(_State(whole, self.stage, object()))

    def amend(self, whole: Experiment) -> None:
        """A change that is not an edit: it has no undo step, and leaves nothing unsaved."""
        if whole != self.whole:
            self._show(replace(self._state, whole=whole))

    def with_view(self, *, all_stages: bool = False, **changes: Any) -> Experiment:
        view = {"view": self.view.changed(**changes)}
        return edited(self.whole, self.stage, view, all_stages=all_stages or self.all_stages)

    def set_view(self, **changes: Any) -> None:
        self.amend(self.with_view(**changes))

    def undo(self) -> None:
        self._travel(self._undo, self._redo)

    def redo(self) -> None:
        self._travel(self._redo, self._undo)

    def _travel(self, source: list[_State], other: list[_State]) -> None:
        if not source:
            return
        state = source.pop()
        # What is undone must be seen, so both ways lead to the stage where the edit was made.
        other.append(replace(self._state, stage=state.stage))
        self._gesture = None
        self._show(replace(state, whole=with_views_of(state.whole, self.whole)), opening=state.stage != self.stage)
        self.undone.emit()

    @drawing()
    def _show(self, state: _State, *, opening: bool = False) -> None:
        self._state, self.experiment = state, state.whole.at_stage(state.stage)
        self.openings += 1 if opening else 0
        self.changed.emit()
        if opening:
            self.opened.emit()
