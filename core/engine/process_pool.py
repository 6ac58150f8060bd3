"""A process pool that lives for one job. Only long jobs import it, so small ones do not pay for its modules."""

import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from typing import Any, Generic

from core.engine.processes import Context, serve_parent
from core.engine.scheduler import R, T, Work
from core.errors import Cancelled, ExperimentError

_CLOSING = "closing a pool"


class Helpers(Generic[T, R]):
    def __init__(self, work: Work[T, R], count: int, job_seconds: float) -> None:
        self._work, self._count, self._job_seconds = work, count, job_seconds
        self._handed: dict[Future[R], tuple[int, float]] = {}
        context = Context()
        self._stopping = context.RawValue("b", 0)
        self._pool = ProcessPoolExecutor(count, context, _start_helper, (self._stopping,))
        self._greetings = [self._pool.submit(_greet, work) for _ in range(count)]

    def hand_out(self, tasks: Sequence[T], waiting: deque[int]) -> None:
        # None until a helper is up, so that the caller never waits for one to start, or fails if none can.
        ready = sum(greeting.done() and not greeting.exception() for greeting in self._greetings)
        # A spare task each hides the hand-over, but not near the end, where it would idle the caller.
        while waiting and len(self._handed) < ready * (2 if len(waiting) > 2 * self._count else 1):
            index = waiting.popleft()
            with _broken_pool_explained():
                self._handed[self._pool.submit(_finish, self._work, tasks[index])] = (index, time.perf_counter())

    def collect(self) -> dict[int, R]:
        with _broken_pool_explained():
            return {self._handed.pop(future)[0]: future.result() for future in list(self._handed) if future.done()}

    def under_way(self, shares: Sequence[float]) -> float:
        """A guess, as a share of the job, from how long they have had."""
        now = time.perf_counter()
        oldest = list(self._handed.values())[: self._count]
        return sum(min(0.95 * shares[task], (now - since) / self._job_seconds) for task, since in oldest)

    def wait(self) -> None:
        wait(self._handed, timeout=0.02, return_when=FIRST_COMPLETED)

    def stop(self) -> None:
        self._stopping.value = 1
        threading.Thread(target=self._see_out, name=_CLOSING).start()

    def _see_out(self) -> None:
        """Holds on to the flag until the helpers have gone. Once freed, it would be reset for the next job."""
        self._pool.shutdown(cancel_futures=True)


def _let_pools_close() -> None:
    for thread in threading.enumerate():
        if thread.name == _CLOSING:
            thread.join()


# The executor's exit hook can print a traceback if it meets a pool that is closing (seen on Python 3.11).
# Only this private registry, last in and first out, runs ahead of that hook; `atexit` comes after it.
threading._register_atexit(_let_pools_close)  # type: ignore[attr-defined]


@contextmanager
def _broken_pool_explained() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor:
        raise ExperimentError("a helper process was ended, perhaps for lack of memory") from None


_stopping: Any = None


def _start_helper(stopping: Any) -> None:
    global _stopping
    _stopping = stopping
    serve_parent()


def _greet(work: object) -> None:
    """Receiving `work` imports all that it needs."""


def _check_stopping() -> None:
    if _stopping.value:
        raise Cancelled


def _finish(work: Work[T, R], task: T) -> R:
    return deque(work(task, _check_stopping), maxlen=1)[0][1]
