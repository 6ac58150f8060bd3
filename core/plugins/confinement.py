"""Keeps a student's agent from taking the machine by accident. It is no defence against malice."""

import os
import signal
import sys
from contextlib import suppress
from typing import Any

import psutil

_STARTS_A_PROGRAM = frozenset({"subprocess.Popen", "os.system", "os.posix_spawn", "os.spawn"})


class ProcessTree:
    """An agent's process, and all that it starts."""

    def __init__(self, pid: int) -> None:
        self._pid, self._root = pid, psutil.Process(pid)

    def memory(self) -> int:
        with suppress(psutil.Error):
            return self._root.memory_info().rss
        return 0

    def offspring(self) -> list[psutil.Process]:
        found = []
        with suppress(psutil.Error):
            for process in self._root.children(recursive=True):
                with suppress(psutil.Error):
                    found += [process] if process.status() != psutil.STATUS_ZOMBIE else []
        return found

    def kill(self) -> None:
        for process in self.offspring():
            with suppress(psutil.Error):
                process.kill()
        if sys.platform != "win32":  # the group also has those whose own parent has gone
            with suppress(OSError):
                os.killpg(self._pid, signal.SIGKILL)


class Confinement:
    """Made inside the agent's process. The agent may run another program, but must wait for it to end."""

    def __init__(self) -> None:
        if sys.platform != "win32":
            os.setsid()
        self.tree = ProcessTree(os.getpid())
        self.started_a_program = False
        sys.addaudithook(self._notice)

    def _notice(self, event: str, arguments: Any) -> None:
        if event in _STARTS_A_PROGRAM:
            self.started_a_program = True
        elif event in ("os.fork", "os.forkpty"):
            raise PermissionError("an agent may not fork")

    def left_one_running(self) -> bool:
        self.started_a_program = False
        return bool(self.tree.offspring())
