"""The child process in which a user's own agent runs: one object for each run, called in plain Python."""

import operator
import os
import sys
import threading
import time
import traceback
import types
from collections.abc import Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numpy as np

from core.engine.processes import serve_parent
from core.engine.streams import Purpose, generator
from core.plugins.confinement import Confinement
from core.plugins.loading import Loader
from core.plugins.randomness import RunRandomness

HEARTBEAT_SECONDS = 0.25
CALL_SECONDS = 3.0
LOAD_SECONDS = 30.0  # importing a large library is slow, not stuck


class _BadAnswer(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


class _Host:
    def __init__(self, pipe: Connection, path: str, confinement: Confinement) -> None:
        self._pipe, self._path, self._confinement = pipe, path, confinement
        self._sending = threading.Lock()
        self._busy, self._calls, self._patience = False, 0, LOAD_SECONDS
        self._agents: list[Any] = []
        self._sources: list[np.random.Generator] = []
        self._randomness = RunRandomness()

    def serve(self) -> None:
        threading.Thread(target=self._watch, args=(threading.get_ident(),), daemon=True).start()
        while True:
            try:
                request, *arguments = self._pipe.recv()
            except (EOFError, OSError):
                return
            self._calls += 1
            self._busy = True
            try:
                reply = ("ok", getattr(self, request)(*arguments))
            except _BadAnswer as fault:
                reply = ("fault", (fault.line, str(fault)))
            except BaseException as fault:  # sys.exit() in the user's code is a fault like any other
                line = self._own_line(traceback.walk_tb(fault.__traceback__))
                reply = ("fault", (line, f"{type(fault).__name__}: {str(fault)[:300]}"))
            self._busy = False
            self._send(reply)

    def start(self, source: str, settings: dict[str, Any], arms: int, seed: int, runs: range) -> None:
        self._arms, self._runs = arms, runs
        self._sources = [generator(seed, Purpose.OWN_AGENT, run) for run in runs]
        while_loading = np.random.default_rng
        self._randomness.take_over(seed)
        self._randomness.serve(-1, while_loading(seed))
        self._loader = Loader(source, Path(self._path), self._confinement.tree)
        for place in self._turns():
            self._patience = LOAD_SECONDS
            self._randomness.serve(runs[place], while_loading(seed))
            module = self._loader.module_for_a_run()
            self._calls, self._patience = self._calls + 1, CALL_SECONDS
            self._randomness.serve(runs[place], self._sources[place])
            self._agents.append(module.Agent(arms, self._sources[place], **settings))

    def _turns(self) -> Iterator[int]:
        for place, (run, source) in enumerate(zip(self._runs, self._sources, strict=True)):
            self._calls += 1
            self._randomness.serve(run, source)
            yield place
            if self._confinement.started_a_program and self._confinement.left_one_running():
                raise _BadAnswer(0, "it left another program running; wait for that to end, as subprocess.run does")

    def choose(self, t: int) -> list[int]:
        self._chosen = []
        for run in self._turns():
            agent = self._agents[run]
            arm = agent.choose(t)
            if not (type(arm) is int and 0 <= arm < self._arms):
                arm = self._as_arm(agent, arm)
            self._chosen.append(arm)
        return self._chosen

    def learn(self, rewards: list[float]) -> None:
        for run in self._turns():
            self._agents[run].learn(self._chosen[run], rewards[run])

    def estimates(self) -> Any:
        """Arms × runs, or None if the agent keeps no list of that name."""
        try:
            table = np.array([agent.estimates for agent in self._agents], dtype=float)
        except (AttributeError, TypeError, ValueError):
            return None
        return table.T if table.shape[1:] == (self._arms,) and not np.isnan(table).any() else None

    def _as_arm(self, agent: Any, arm: Any) -> int:
        if isinstance(arm, int | np.integer) and not isinstance(arm, bool) and 0 <= arm < self._arms:
            return operator.index(arm)
        raise _BadAnswer(
            agent.choose.__code__.co_firstlineno
            if arm is None
            else self._loader.returned_at[0],  # None may have no `return`
            f"choose() returned {repr(arm)[:60]}, but an arm is a whole number from 0 to {self._arms - 1}",
        )

    def _own_line(self, outer_to_inner: Iterable[tuple[types.FrameType, int]]) -> int:
        return [0, *(line for frame, line in outer_to_inner if frame.f_code.co_filename == self._path)][-1]

    def _watch(self, thread: int) -> None:
        seen, waited = -1, 0.0
        while True:
            time.sleep(HEARTBEAT_SECONDS)
            if not self._busy:
                continue
            seen, waited = self._calls, waited + HEARTBEAT_SECONDS if seen == self._calls else 0.0
            if waited >= self._patience:
                line = self._own_line(reversed(list(traceback.walk_stack(sys._current_frames()[thread]))))
                self._send(("fault", (line, f"still running after {waited:.0f} s; is this an endless loop?")))
                return  # the app ends this process
            self._send(("alive", None))

    def _send(self, message: tuple[str, Any]) -> None:
        with self._sending, suppress(OSError):
            self._pipe.send(message)


def host(pipe: Connection, path: str) -> None:
    confinement = Confinement()
    serve_parent(confinement.tree.kill)
    sys.stdout = sys.stderr  # a print() must not land in the results
    with suppress(OSError):  # nor must a C library's; an app with no console has neither stream
        os.dup2(2, 1)
    _Host(pipe, path, confinement).serve()
    confinement.tree.kill()
