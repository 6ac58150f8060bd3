"""The child process in which a user's own agent runs: one object for each run, called in plain Python."""

import operator
import os
import signal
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
from core.plugins.loading import MODULE, Loader, Modules
from core.plugins.randomness import RunRandomness

HEARTBEAT_SECONDS = 0.25
CALL_SECONDS = 3.0
LOAD_SECONDS = 30.0  # importing a large library is slow, not stuck
_WHERE_ARE_YOU = signal.SIGABRT  # a handler is told the frame that it interrupts, and every system has this signal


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
        self._stuck_at = 0
        self._randomness = RunRandomness()

    def serve(self) -> None:
        signal.signal(_WHERE_ARE_YOU, self._note_line)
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
        self._arms, self._runs, self._chosen = arms, runs, [0] * len(runs)
        self._sources = [generator(seed, Purpose.OWN_AGENT, run) for run in runs]
        self._modules: list[Modules] = [{} for _ in runs]
        self._loader = Loader(source, Path(self._path), self._confinement.tree)
        while_loading = np.random.default_rng(seed)  # so that loading takes no draw from a run
        unused = while_loading.bit_generator.state
        self._randomness.take_over(seed)
        for place in self._turns():
            self._patience, while_loading.bit_generator.state = LOAD_SECONDS, unused
            self._randomness.serve(runs[place], while_loading)
            self._modules[place] = self._loader.modules_for_a_run()
            self._calls, self._patience = self._calls + 1, CALL_SECONDS
            self._randomness.serve(runs[place], self._sources[place])
            self._agents.append(self._modules[place][MODULE].Agent(arms, self._sources[place], **settings))

    def _turns(self) -> Iterator[int]:
        for place, (run, source, modules) in enumerate(zip(self._runs, self._sources, self._modules, strict=True)):
            self._calls += 1
            self._randomness.serve(run, source)
            sys.modules.update(modules)  # for pickle, and for an import inside a method
            yield place
            if self._confinement.started_a_program and self._confinement.left_one_running():
                raise _BadAnswer(0, "it left another program running; wait for that to end, as subprocess.run does")

    def play(self, rewards: list[float], overruled: list[int], t: int | None) -> list[int]:
        """Each run learns from its last reward, if there is one, and then chooses for step t, if there is one.

        Where a script pulled other arms than the runs chose, those are in `overruled`.
        """
        pulled = overruled or self._chosen
        for place in self._turns():
            agent = self._agents[place]
            if rewards:
                agent.learn(pulled[place], rewards[place])
            if t is not None:
                arm = agent.choose(t)
                self._chosen[place] = arm if type(arm) is int and 0 <= arm < self._arms else self._as_arm(agent, arm)
        return self._chosen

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
        # None may have come from no `return` at all.
        line = agent.choose.__code__.co_firstlineno if arm is None else self._loader.returned_at[0]
        raise _BadAnswer(
            line, f"choose() returned {repr(arm)[:60]}, but an arm is a whole number from 0 to {self._arms - 1}"
        )

    def _own_line(self, outer_to_inner: Iterable[tuple[types.FrameType, int]]) -> int:
        return [0, *(line for frame, line in outer_to_inner if frame.f_code.co_filename == self._path)][-1]

    def _note_line(self, number: int, frame: types.FrameType | None) -> None:
        self._stuck_at = self._own_line(reversed(list(traceback.walk_stack(frame))))

    def _watch(self, thread: int) -> None:
        seen, waited = -1, 0.0
        while True:
            time.sleep(HEARTBEAT_SECONDS)
            if not self._busy:
                continue
            seen, waited = self._calls, waited + HEARTBEAT_SECONDS if seen == self._calls else 0.0
            if waited >= self._patience:
                if sys.platform == "win32":
                    signal.raise_signal(_WHERE_ARE_YOU)
                else:  # this also reaches a thread that sleeps
                    signal.pthread_kill(thread, _WHERE_ARE_YOU)
                time.sleep(HEARTBEAT_SECONDS)
                self._send(("fault", (self._stuck_at, f"still running after {waited:.0f} s; is this an endless loop?")))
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
