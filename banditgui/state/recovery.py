"""Keeps a draft of unsaved work on disk, so that it outlives a crash.

Each running copy of the app locks a draft of its own. A draft whose lock is free was left by one that died.
"""

import json
import time
import uuid
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from banditgui.state.document import Document, Origin
from core.errors import ExperimentError
from core.io.loading import write_safely
from core.spec.experiment import Experiment

_DELAY_MS = 300


def _lock_for(draft: Path) -> QLockFile:
    lock = QLockFile(str(draft.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # only a dead owner frees it, never age
    return lock


def describe(draft: Path) -> str:
    """Its name, and when it was last edited."""
    try:
        saved = json.loads(draft.read_text(encoding="utf-8"))
        name = Path(saved["path"]).name if saved["path"] else saved["experiment"].get("title", "Untitled")
        return f"{name[:60]} ({time.strftime('%d %b, %H:%M:%S', time.localtime(draft.stat().st_mtime))})"
    except (OSError, ValueError, LookupError, TypeError):
        return "a damaged draft"


class Recovery(QObject):
    failed = Signal(str)  # once, until a draft has been kept again

    def __init__(self, document: Document, folder: Path) -> None:
        super().__init__(document)
        self._document, self._folder = document, folder
        self._failing = False
        self._begin_draft()
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self.write)
        document.changed.connect(self._schedule)

    def _begin_draft(self) -> None:
        self._draft = self._folder / f"{uuid.uuid4().hex}.json"
        self._lock = _lock_for(self._draft)

    def set_aside(self) -> bool:
        """Leaves the unsaved work on disk to be restored later, as a crash would."""
        if kept := self.write():
            self._lock.unlock()
            self._begin_draft()
        return kept

    def _schedule(self) -> None:
        if not self._document.unsaved:
            self._discard()
        elif not self._timer.isActive():
            self._timer.start()

    def write(self) -> bool:
        document = self._document
        if not document.unsaved:
            return False
        origin = document.origin
        draft = {
            "experiment": document.whole.as_data(),
            "stage": document.stage,
            "path": origin.path and str(origin.path),
            "text": origin.text,
        }
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            write_safely(self._draft, json.dumps(draft))
        except (OSError, ExperimentError) as fault:
            if not self._failing:
                self.failed.emit(f"Save often: a crash would lose your changes, as no draft can be kept ({fault}).")
            self._failing = True
            return False
        self._failing = False
        return True

    def close(self) -> None:
        """On a clean exit, when the user has saved the work or chosen to lose it."""
        self._discard()

    def _discard(self) -> None:
        self._timer.stop()
        if self._lock.isLocked():
            self._draft.unlink(missing_ok=True)
            self._lock.unlock()

    def orphans(self) -> list[Path]:
        """Drafts left by copies that died, newest first."""
        found = []
        for draft in self._folder.glob("*.json"):
            lock = _lock_for(draft)
            if draft != self._draft and lock.tryLock(0):
                if draft.exists():
                    found.append((draft.stat().st_mtime, draft))
                lock.unlock()
        return [draft for _, draft in sorted(found, reverse=True)]

    def restore(self, draft: Path) -> None:
        lock = _lock_for(draft)
        if not lock.tryLock(0):
            raise ExperimentError("Another copy of BanditGUI has just restored that work.")
        try:
            saved = json.loads(draft.read_text(encoding="utf-8"))
            origin = Origin(saved["path"] and Path(saved["path"]), saved["text"])
            self._document.open(Experiment.from_data(saved["experiment"]), origin, stage=saved["stage"], unsaved=True)
            if self.write():
                draft.unlink()
        except (OSError, ValueError, LookupError, TypeError) as fault:
            damaged = draft.with_suffix(".damaged")
            if draft.exists():
                draft.replace(damaged)
            raise ExperimentError(f"Unsaved work could not be restored ({fault}). It is kept in {damaged}.") from None
        finally:
            lock.unlock()
