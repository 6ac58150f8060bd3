"""Keeps a draft of unsaved work on disk, so that it outlives a crash.

Each running copy of the app locks a draft of its own. A draft whose lock is free was left by one that died.
"""

import json
import re
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject

from banditgui.state.document import Document, Origin
from banditgui.state.keeping import Content, Keeper, read_kept
from core.errors import ExperimentError
from core.spec.experiment import Experiment

_NAME = re.compile(r'"(path|title)": ("(?:[^"\\]|\\.)+")')


def _lock_for(draft: Path) -> QLockFile:
    lock = QLockFile(str(draft.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # only a dead owner frees it, never age
    return lock


def describe(draft: Path) -> str:
    """Its name, and when it was last edited."""
    try:
        with draft.open(encoding="utf-8") as file:
            found = _NAME.search(file.read(5000))
        name = json.loads(found[2]) if found else "Untitled"
        name = Path(name).name if found and found[1] == "path" else name
        return f"{name[:60]} ({time.strftime('%d %b, %H:%M:%S', time.localtime(draft.stat().st_mtime))})"
    except (OSError, ValueError):
        return "a damaged draft"


@dataclass(frozen=True)
class Draft:
    experiment: Experiment
    origin: Origin
    stage: int
    on_disk: str


def read_draft(path: Path) -> Draft:
    try:
        saved = read_kept(path)
        experiment, origin = (
            Experiment.from_data(saved["experiment"]),
            Origin(saved["path"] and Path(saved["path"]), saved["text"]),
        )
        experiment.at_stage(saved["stage"])
        return Draft(experiment, origin, saved["stage"], saved.get("on_disk", origin.text))
    except (OSError, ValueError, LookupError, TypeError) as fault:
        damaged = path.with_suffix(".damaged")
        if path.exists():
            path.replace(damaged)
        raise ExperimentError(f"Unsaved work could not be restored ({fault}). It is kept in {damaged}.") from None


class Recovery(QObject):
    def __init__(self, document: Document, folder: Path, as_it_stands: Callable[[], Experiment]) -> None:
        super().__init__(document)
        self._document, self._folder, self._as_it_stands = document, folder, as_it_stands
        self.keeper = Keeper(self)
        self._begin_draft()
        document.changed.connect(self.keep)

    def _begin_draft(self) -> None:
        self.draft = self._folder / f"{uuid.uuid4().hex}.json"
        self._lock = _lock_for(self.draft)

    def _content(self) -> Content:
        document, whole = self._document, self._as_it_stands()
        origin, stage, on_disk = document.origin, document.stage, document.on_disk
        since = {} if on_disk == origin.text else {"on_disk": on_disk}
        path = origin.path and str(origin.path)
        return lambda: {"path": path, "experiment": whole.as_data(), "stage": stage, "text": origin.text} | since

    def leave_behind(self) -> None:
        """The draft stays on disk to be restored later, as after a crash."""
        self.keeper.unwritten.clear()
        self._lock.unlock()
        self._begin_draft()

    def keep(self) -> None:
        if self._document.unsaved:
            self._take_lock()
            self.keeper.keep(self.draft, self._content())
        else:
            self.discard()

    def _take_lock(self) -> None:
        if not self._lock.isLocked():
            with suppress(OSError):  # the keeper will say so
                self._folder.mkdir(parents=True, exist_ok=True)
            self._lock.tryLock(0)

    def discard(self) -> None:
        """The user has saved the work, or chosen to lose it."""
        if self._lock.isLocked() or self.keeper.unwritten:
            self.keeper.drop(self.draft)
            self._lock.unlock()

    def orphans(self) -> list[Path]:
        """Drafts left by copies that died, newest first."""
        found = []
        for draft in self._folder.glob("*.json"):
            lock = _lock_for(draft)
            if draft != self.draft and lock.tryLock(0):
                if draft.exists():
                    found.append((draft.stat().st_mtime, draft))
                lock.unlock()
        return [draft for _, draft in sorted(found, reverse=True)]

    @contextmanager
    def claiming(self, orphan: Path) -> Iterator[None]:
        lock = _lock_for(orphan)
        if not lock.tryLock(0):
            raise ExperimentError("Another copy of BanditGUI has just restored that work.")
        try:
            yield
        finally:
            lock.unlock()

    def adopt(self, orphan: Path, draft: Draft) -> None:
        """Opens it. Its file becomes this copy's draft, so that it is never without one."""
        self._document.open(draft.experiment, draft.origin, stage=draft.stage, unsaved=True)
        self._document.on_disk = draft.on_disk
        self.keep()
        with suppress(OSError):
            orphan.replace(self.draft)
