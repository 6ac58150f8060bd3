"""Paces the edits of a drag. Each waits for the last one's curves, or it would cancel them before they were seen."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from core.spec.experiment import Experiment

Changes = Callable[[Experiment], dict[str, Any]]

_PATIENCE_MS = 350


class Drag(QObject):
    dropped = Signal()

    def __init__(self, parent: QObject, apply: Callable[[Changes], bool]) -> None:
        """`apply` makes an edit, and returns whether there are now curves to wait for."""
        super().__init__(parent)
        self.gesture: object = None  # the same object for all the edits of one drag
        self._apply = apply
        self._waiting: Changes | None = None
        self._gate = QTimer(self, singleShot=True)
        self._gate.timeout.connect(self._follow)

    def move(self, changes: Changes) -> None:
        self.gesture, self._waiting = self.gesture or object(), changes
        if not self._gate.isActive():
            self._follow()

    def drop(self) -> None:
        self._follow()
        self.abandon()
        self.dropped.emit()

    def abandon(self) -> None:
        self._gate.stop()
        self.gesture = self._waiting = None

    def curves_arrived(self) -> None:
        if self._gate.isActive():
            self._gate.start(1)  # once they are drawn

    def _follow(self) -> None:
        changes, self._waiting = self._waiting, None
        if changes and self._apply(changes):
            self._gate.start(_PATIENCE_MS)
