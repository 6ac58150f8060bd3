"""Runs jobs off the window's thread. This is the only file of the window that uses threads."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal

from core.errors import ExperimentError
from core.stopping import Cancelled, check_stop, stopping_by

T = TypeVar("T")

# Drawing holds the GIL, so a short job is best left to finish before anything is drawn.
QUIET_SECONDS = 0.12
REPORT_SECONDS = 0.25


@dataclass(frozen=True)
class Update:
    """All that a job has so far. Updates may be skipped, but not an urgent one or the last."""

    share: float
    value: Any
    urgent: bool = False


Produce = Callable[[], Iterator[Update]]


# Jobs take turns. Trading the GIL at every numpy call instead makes two of them a third slower.
_TURN_SECONDS = 0.025
_turn = threading.Lock()
_not_drawing = threading.Event()
_not_drawing.set()


@contextmanager
def drawing() -> Iterator[None]:
    """Workers wait meanwhile. Otherwise the window queues for the GIL at each of its hundreds of calls into Qt."""
    outermost = _not_drawing.is_set()
    _not_drawing.clear()
    try:
        yield
    finally:
        if outermost:
            _not_drawing.set()


@dataclass
class _Job:
    started: float = field(default_factory=time.monotonic)
    cancelled: bool = False
    unread: bool = False
    turn_ends: float | None = None  # None while it is another job's turn

    def check_stop(self) -> None:
        """Also waits, while the window draws or another job has its turn."""
        while not _not_drawing.is_set() and not self.cancelled:
            _not_drawing.wait(0.01)
        if self.turn_ends is not None and time.monotonic() > self.turn_ends:
            self.end_turn()
            time.sleep(1e-4)  # long enough for a job that is waiting to take it
        while self.turn_ends is None and not self.cancelled:
            if _turn.acquire(timeout=0.01):
                self.turn_ends = time.monotonic() + _TURN_SECONDS
        if self.cancelled:
            raise Cancelled

    def end_turn(self) -> None:
        if self.turn_ends is not None:
            self.turn_ends = None
            _turn.release()


def on_window_thread(task: Callable[[], T]) -> T:
    """For the one step of a job that needs Qt's widgets. The job waits for it."""
    if threading.current_thread() is threading.main_thread():
        return task()
    result: Future[T] = Future()

    def run() -> None:
        try:
            with drawing():
                result.set_result(task())
        except Exception as fault:
            result.set_exception(fault)

    _courier().called.emit(run)
    while not result.done():
        check_stop()
        time.sleep(0.002)
    return result.result()


class _Courier(QObject):
    called = Signal(object)

    def run(self, task: Callable[[], None]) -> None:
        task()


@cache
def _courier() -> _Courier:
    courier = _Courier(QCoreApplication.instance())
    courier.called.connect(courier.run, Qt.ConnectionType.QueuedConnection)
    return courier


class Worker(QObject):
    """One job at a time. A new job cancels the last, whose late results are dropped."""

    updated = Signal(object)
    failed = Signal(object)  # an ExperimentError
    status_changed = Signal()
    _posted = Signal(object, object, bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        _courier()  # it must be made on the window's thread
        self.share = 0.0
        self._job: _Job | None = None
        self._thread: threading.Thread | None = None
        self._posted.connect(self._receive, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._job is not None

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._job.started if self._job else 0.0

    def start(self, produce: Produce) -> None:
        self.cancel()
        self._job, self.share = _Job(), 0.0
        self._thread = threading.Thread(target=self._run, args=(self._job, produce, [self._thread]), name="worker")
        self._thread.start()
        self.status_changed.emit()

    def cancel(self) -> None:
        """Never blocks."""
        if self._job:
            self._job.cancelled = True
            self._job = None
            self.status_changed.emit()

    def join(self) -> None:
        if self._thread:
            self._thread.join()

    def _run(self, job: _Job, produce: Produce, previous: list[threading.Thread | None]) -> None:
        if thread := previous.pop():
            thread.join()
        last: Update | Exception | None = None
        due = job.started + QUIET_SECONDS
        try:
            job.check_stop()
            with stopping_by(job.check_stop):
                for last in produce():
                    if last.urgent or (time.monotonic() >= due and not job.unread):
                        job.unread, due = True, time.monotonic() + REPORT_SECONDS
                        self._post(job, last, False)
                    job.check_stop()
        except Cancelled:
            return
        except MemoryError:
            last = ExperimentError("There is not enough memory for this job. Use fewer steps, agents or arms.")
        except ExperimentError as fault:
            last = fault.inside()  # a copy, since the traceback holds arrays
        except Exception as fault:
            last = fault
        finally:
            job.end_turn()
        self._post(job, last, True)

    def _post(self, job: _Job, news: Update | Exception | None, ended: bool) -> None:
        with suppress(RuntimeError):  # its owner may have been deleted meanwhile
            self._posted.emit(job, news, ended)

    def _receive(self, job: _Job, news: Update | Exception | None, ended: bool) -> None:
        if job is not self._job:
            return
        if ended:
            self._job = None
        try:
            if isinstance(news, Update):
                self.share = news.share
                self.updated.emit(news.value)
            elif isinstance(news, ExperimentError):
                self.failed.emit(news)
            elif news is not None:
                self.failed.emit(ExperimentError("Something went wrong."))
                raise news
        finally:
            job.unread = False
            self.status_changed.emit()


class Preparer(Worker):
    """Makes what a view is to show: at once if that is little work, and else while the window carries on."""

    _QUICK_CELLS = 1_000_000

    def __init__(self, parent: QObject, show: Callable[[Any], None]) -> None:
        super().__init__(parent)
        self._show = show
        self.updated.connect(show)

    def prepare(self, make: Callable[[], Any], cells: int) -> None:
        if cells > self._QUICK_CELLS:
            self.start(lambda: iter([Update(1, make())]))
        else:
            self.cancel()
            self._show(make())
