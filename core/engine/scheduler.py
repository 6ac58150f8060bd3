"""Works through tasks in order, and calls in the other cores once the job has proved long enough."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from core.stopping import check_stop

T = TypeVar("T")
R = TypeVar("R")
Work = Callable[[T], Iterator[tuple[float, R]]]  # yields its share done and its result so far

_MEASURE_SECONDS = 0.03
_WORTH_SECONDS = 0.6  # a process takes about half of this to start
_MOST_HELPERS = 15


@dataclass(frozen=True)
class Report(Generic[R]):
    share: float  # of all the work
    task: int  # the first that has not yet been reported as finished
    result: R | None  # of that task so far, if known
    finished: bool


def usable_cores(cores: int | None = None) -> int:
    return cores or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def work_through(tasks: Sequence[T], work: Work[T, R], sizes: Sequence[float], cores: int) -> Iterator[Report[R]]:
    """The calling thread takes the first task, and keeps working beside any helpers. `sizes` are relative times."""
    whole = sum(sizes)
    shares = [size / whole for size in sizes]
    waiting = deque(range(len(tasks)))
    done: dict[int, R] = {}
    pool = None
    started, reported, reported_share, share = time.perf_counter(), 0, 0.0, 0.0

    def reports(own: int | None, own_share: float, result: R | None) -> Iterator[Report[R]]:
        nonlocal pool, reported, reported_share, share
        if pool:
            done.update(pool.exchange(tasks, waiting))
        finished = reported_share + sum(shares[task] for task in done) + own_share * shares[own or 0]
        elapsed = time.perf_counter() - started
        if pool:
            finished += pool.under_way(shares)
        elif waiting and cores > 1 and elapsed > _MEASURE_SECONDS:
            job_seconds = elapsed / max(finished, 1e-12)
            if job_seconds - elapsed > _WORTH_SECONDS:
                from core.engine.process_pool import ProcessPool

                pool = ProcessPool(work, min(cores - 1, len(waiting), _MOST_HELPERS), job_seconds)
        share = max(share, min(finished, 1.0))
        while reported in done:
            reported, reported_share = reported + 1, reported_share + shares[reported]
            yield Report(1.0 if reported == len(tasks) else share, reported - 1, done.pop(reported - 1), True)
        if reported < len(tasks):
            yield Report(share, reported, result if own == reported else None, False)

    try:
        while reported < len(tasks):
            check_stop()
            if waiting:
                own = waiting.popleft()
                for own_share, result in work(tasks[own]):
                    if own_share < 1:
                        yield from reports(own, own_share, result)
                done[own] = result
            elif pool:
                pool.wait()
            yield from reports(None, 0.0, None)
    finally:
        if pool:
            pool.close()
