"""Keeps work on disk as JSON, behind the user's back and off the window's thread."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from banditgui.worker import Update, Worker
from core.errors import ExperimentError
from core.io.writing import replacing
from core.stopping import check_stop

_DELAY_MS = 300

Content = Callable[[], dict[str, Any]]  # it is called on another thread


def write_kept(path: Path, content: Content) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as fault:
        raise ExperimentError(f"cannot be made: {fault.strerror}", source=path.parent) from None
    with replacing(path, "utf-8") as file:
        for piece in json.JSONEncoder().iterencode(content()):  # one call for it all would hold up the window
            check_stop()
            file.write(piece)


def read_kept(path: Path) -> Any:
    def number(text: str) -> float:
        check_stop()
        return float(text)

    return json.loads(path.read_text(encoding="utf-8"), parse_float=number)


class Keeper(QObject):
    """Writes the latest content of each file soon after it is given."""

    failed = Signal(str)  # once, until something has been kept again

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.failing = False
        self.unwritten: dict[Path, Content] = {}
        self._worker = Worker(self)
        self._worker.updated.connect(self._written)
        self._worker.failed.connect(self._failed)
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._write)

    def keep(self, path: Path, content: Content) -> None:
        self.unwritten[path] = content
        if not self._timer.isActive():
            self._timer.start()

    def drop(self, path: Path) -> None:
        if self.unwritten.pop(path, None) and self._worker.busy:
            self.stop()
            self._timer.start()
        if path.exists():
            path.unlink(missing_ok=True)

    def stop(self) -> None:
        self._timer.stop()
        self._worker.cancel()
        self._worker.join()

    def _write(self) -> None:
        files = dict(self.unwritten)

        def write() -> Iterator[Update]:
            for path, content in files.items():
                write_kept(path, content)
            yield Update(1, files)

        if self._worker.busy:
            self._timer.start()
        elif files:
            self._worker.start(write)

    def _written(self, files: dict[Path, Content]) -> None:
        self.failing = False
        self.unwritten = {path: content for path, content in self.unwritten.items() if files.get(path) is not content}

    def _failed(self, fault: ExperimentError) -> None:
        if not self.failing:
            self.failed.emit(str(fault))
        self.failing = True
