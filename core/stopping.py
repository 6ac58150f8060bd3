"""Lets long work be stopped from outside. Every loop that grows with the input calls `check_stop`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)


class Cancelled(Exception):
    """Unwinds work that was asked to stop."""


def check_stop() -> None:
    _check.get()()


def stop_check() -> Callable[[], None]:
    """This thread's `check_stop`, for loops so tight that looking it up would show."""
    return _check.get()


@contextmanager
def stopping_by(check: Callable[[], None]) -> Iterator[None]:
    """Within this block, work on this thread calls `check` often. To stop the work, it raises Cancelled."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)
