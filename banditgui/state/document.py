"""The open experiment, with its history of edits and the file that it came from."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from banditgui.worker import drawing
from core.spec.experiment import Experiment
from core.spec.view import View

_MOST_UNDO_STEPS = 500


@dataclass(frozen=True)
class Origin:
    path: Path | None = None
    text: str = ""  # as it was read, so that saving keeps its comments
    lesson: int | None = None  # its place in the gallery


@dataclass(frozen=True)
class _State:
    whole: Experiment
    stage: int
    revision: object  # changes with each edit that is worth saving


class Document(QObject):
    changed = Signal()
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
        self.openings = 0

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
        return self._state.revision is not self._saved

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def open(self, experiment: Experiment, origin: Origin, *, stage: int = 0, unsaved: bool = False) -> None:
        self.origin, self._undo, self._redo, self._gesture, self._saved = origin, [], [], None, None
        self._show(_State(experiment, stage, object() if unsaved else None), opening=True)

    def go_to_stage(self, stage: int) -> None:
        self._gesture = None
        self._show(replace(self._state, stage=stage), opening=True)

    def mark_saved(self, origin: Origin) -> None:
        self._state = replace(self._state, revision=object())  # states that were only tried share theirs
        self.origin, self._saved, self._gesture = origin, self._state.revision, None
        self.changed.emit()

    def edit(self, changes: dict[str, Any], *, gesture: object = None, trying: bool = False) -> None:
        """Edits with one `gesture` are one undo step. `trying` a setting of a gallery lesson is not unsaved work."""
        whole = self.whole.changed_in_stage(self.stage, **changes)
        if whole == self.whole:
            return
        if gesture is None or gesture is not self._gesture:
            self._undo = [*self._undo[1 - _MOST_UNDO_STEPS :], self._state]
        self._redo, self._gesture = [], gesture
        worth_saving = not trying or self.origin.lesson is None or self.unsaved
        self._show(_State(whole, self.stage, object() if worth_saving else self._state.revision))

    def amend(self, **changes: Any) -> None:
        """A change that is not an edit: it has no undo step, and leaves nothing unsaved."""
        whole = self.whole.changed_in_stage(self.stage, **changes)
        if whole != self.whole:
            self._show(replace(self._state, whole=whole))

    def set_view(self, **changes: Any) -> None:
        self.amend(view=self.view.changed(**changes))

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
        if state.stage == self.stage:
            state = replace(state, whole=state.whole.changed_in_stage(state.stage, view=self.view))
        self._show(state, opening=state.stage != self.stage)

    @drawing()
    def _show(self, state: _State, *, opening: bool = False) -> None:
        self._state, self.experiment = state, state.whole.at_stage(state.stage)
        self.openings += opening
        self.changed.emit()
        if opening:
            self.opened.emit()
