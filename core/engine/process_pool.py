"""Helper processes that live for one job. Only long jobs import this, so small ones do not pay for its modules.

A helper is never needed: if it fails or is killed, its tasks go back to the caller, who meets any fault first-hand.
"""

import multiprocessing
import pickle
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection, wait
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

from core.engine.processes import Child, serve_parent
from core.stopping import check_stop

T = TypeVar("T")
R = TypeVar("R")

_SMALL_BYTES = 50_000


@dataclass
class _Helper:
    child: Child
    ready: bool = False
    tasks: deque[tuple[int, float]] = field(default_factory=deque)  # each with the time it was handed over


class ProcessPool(Generic[T, R]):
    def __init__(self, work: Callable[[T], Iterator[tuple[float, R]]], count: int, job_seconds: float) -> None:
        self._job_seconds, self._tasks_are_small = job_seconds, True
        self._helpers: list[_Helper] = []
        if multiprocessing.current_process().daemon:  # a worker of the user's own pool may have no children
            return
        try:
            with suppress(OSError):
                self._helpers.extend(_Helper(Child(_help, work)) for _ in range(count))
        except BaseException:
            self.close()
            raise

    def exchange(self, tasks: Sequence[T], waiting: deque[int]) -> dict[int, R]:
        """Collects what is finished, and hands out more of `waiting`."""
        finished = {}
        for helper in list(self._helpers):
            pipe = helper.child.pipe
            try:
                while pipe.poll():
                    result = pipe.recv()
                    if helper.ready:
                        finished[helper.tasks.popleft()[0]] = result
                    helper.ready = True  # nothing is handed out before, so the caller never waits for a start
                while waiting and helper.ready and len(helper.tasks) < self._tasks_each(len(waiting)):
                    check_stop()
                    message = pickle.dumps(tasks[waiting[0]])
                    self._tasks_are_small = len(message) < _SMALL_BYTES
                    helper.tasks.append((waiting.popleft(), time.perf_counter()))
                    pipe.send_bytes(message)
            except (EOFError, OSError):
                waiting.extendleft(task for task, _ in reversed(helper.tasks))
                self._helpers.remove(helper)
                helper.child.end()
        return finished

    def _tasks_each(self, waiting: int) -> int:
        """A spare task hides the hand-over. But near the end it would idle the caller, and a large one would keep the
        caller waiting, deaf to a stop, until the busy helper had read it.
        """
        return 2 if self._tasks_are_small and waiting > 2 * len(self._helpers) else 1

    def under_way(self, shares: Sequence[float]) -> float:
        """A guess, as a share of the job, from how long they have had."""
        now, oldest = time.perf_counter(), [helper.tasks[0] for helper in self._helpers if helper.tasks]
        return sum(min(0.95 * shares[task], (now - since) / self._job_seconds) for task, since in oldest)

    def wait(self) -> None:
        wait([helper.child.pipe for helper in self._helpers], timeout=0.02)

    def close(self) -> None:
        while self._helpers:
            self._helpers.pop().child.end()


def _help(pipe: Connection, work: Callable[[Any], Iterator[tuple[float, Any]]]) -> None:
    serve_parent()
    tasks: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        # On a thread of its own, or else both ends could be stuck sending at once.
        with suppress(Exception):
            while True:
                tasks.put(pipe.recv_bytes())
        tasks.put(b"")  # which cannot be read, and so ends the helper

    threading.Thread(target=listen, daemon=True).start()
    with suppress(Exception):
        pipe.send(None)
        while True:
            pipe.send(deque(work(pickle.loads(tasks.get())), maxlen=1)[0][1])
