"""Waits for a job that the user's next step depends on, such as opening a file, while the window goes on painting."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from banditgui.widgets.basic import label
from banditgui.worker import Update, Worker
from core.errors import ExperimentError
from core.stopping import Cancelled

T = TypeVar("T")
Progress = Callable[[float], None]

_PATIENCE_MS = 300


def wait_for(parent: QWidget, what: str, work: Callable[[Progress], T]) -> T:
    """Does `work` on another thread. Raises what it raises, or Cancelled if the user stops it."""
    worker = Worker(parent)
    outcome: list[Any] = []
    worker.updated.connect(outcome.append)
    worker.failed.connect(outcome.append)
    worker.start(lambda: iter([Update(1, [work(lambda share: setattr(worker, "share", share))])]))
    see_out(parent, what, worker)
    worker.deleteLater()
    if not outcome:
        raise Cancelled
    if isinstance(outcome[-1], ExperimentError):
        raise outcome[-1]
    result: T = outcome[-1][0]
    return result


def see_out(parent: QWidget, what: str, worker: Worker) -> None:
    """Returns when the worker's job has ended. If that takes a while, there is a progress bar and a Stop button."""
    loop, tick = QEventLoop(), QTimer(interval=_PATIENCE_MS)
    tick.timeout.connect(loop.quit)
    worker.status_changed.connect(loop.quit)
    tick.start()
    if worker.busy:
        loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)  # keys and clicks wait, and are not lost
    if worker.busy:
        dialog = QProgressDialog(parent, autoClose=False, autoReset=False, minimumDuration=0)
        dialog.setWindowTitle("BanditGUI")
        dialog.setLabel(label(what))
        dialog.setCancelButtonText("Stop")
        dialog.setWindowModality(Qt.WindowModality.WindowModal)
        dialog.canceled.connect(worker.cancel)
        dialog.show()
        tick.start(100)
        while worker.busy:
            dialog.setMaximum(100 if 0 < worker.share < 1 else 0)  # with no maximum, it only shows that it is busy
            dialog.setValue(round(100 * worker.share))
            if worker.busy:
                loop.exec()
        dialog.hide()
        dialog.deleteLater()
    tick.stop()
