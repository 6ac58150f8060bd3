"""The worker thread."""

import threading

from PySide6.QtCore import QObject

from banditgui.worker import Update, Worker
from tests.banditgui.driving import wait_until


def test_a_late_result_of_an_old_job_is_never_shown(prepared, monkeypatch):
    monkeypatch.setattr("banditgui.worker.QUIET_SECONDS", 600)  # or a slow job would report its result as progress too
    owner, shown, begun, release = QObject(), [], threading.Event(), threading.Event()
    worker = Worker(owner)
    worker.updated.connect(shown.append)

    def deaf_job():
        yield Update(0.5, "old, posted before the edit", urgent=True)
        begun.set()
        release.wait()
        yield Update(1, "old, finished after it")

    worker.start(deaf_job)
    begun.wait()
    worker.start(lambda: iter([Update(1, "new")]))
    release.set()
    wait_until(lambda: not worker.busy)
    assert shown == ["new"]
