"""Child processes that start light and never outlive the app."""

import multiprocessing
import os
import signal
import sys
import threading
import types
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from multiprocessing import resource_tracker
from pathlib import Path

_HOME = str(Path(__file__).parents[2])
_starting = threading.Lock()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A child inherits the blocked Ctrl-C, which covers it until `serve_parent`. The parent gets it afterwards."""
    with ExitStack() as undo:
        if threading.current_thread() is threading.main_thread() and (handler := signal.getsignal(signal.SIGINT)):
            # Stopping halfway would leave the child to fail on a half-written start-up message.
            held: list[int] = []
            undo.callback(lambda: signal.raise_signal(signal.SIGINT) if held else None)
            undo.callback(signal.signal, signal.SIGINT, handler)
            signal.signal(signal.SIGINT, lambda number, frame: held.append(number))
        if hasattr(signal, "pthread_sigmask"):
            resource_tracker.ensure_running()  # first, because starting it unblocks the signal
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


@contextmanager
def _our_modules_only() -> Iterator[None]:
    """A spawned child first re-runs its parent's main script, unless it finds none. Ours need nothing from it, and a
    notebook-style script with no `if __name__` guard would start its job again.
    """
    main, sys.modules["__main__"] = sys.modules["__main__"], types.ModuleType("__main__")
    sys.path.insert(0, _HOME)  # the child must find our `core`, and not a user's core.py
    try:
        yield
    finally:
        sys.modules["__main__"] = main
        sys.path.remove(_HOME)


class Child:
    """Runs `target(pipe, *arguments)` in a new process. The other end of that pipe is `self.pipe`."""

    def __init__(self, target: Callable[..., None], *arguments: object) -> None:
        self.pipe, far_end = multiprocessing.Pipe()
        spawning = multiprocessing.get_context("spawn")
        self._process = spawning.Process(target=target, args=(far_end, *arguments), daemon=True)
        try:
            with far_end, _starting, _interrupts_held(), _our_modules_only():
                self._process.start()
        except BaseException:
            self.end()
            raise
        self.pid = self._process.pid or 0

    def end(self) -> None:
        if self._process.pid:
            self._process.kill()
            self._process.join()
        self.pipe.close()


def serve_parent(last_act: Callable[[], None] = lambda: None) -> None:
    """Call first in a child: leave Ctrl-C to the parent, and end when it does, even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, args=(last_act,), daemon=True).start()


def _exit_with_parent(last_act: Callable[[], None]) -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    last_act()
    os._exit(1)
