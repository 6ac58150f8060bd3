"""The child process in which a user's own agent runs: one object for each run, called in plain Python."""

import ast
import operator
import os
import random
import sys
import threading
import time
import traceback
import types
from collections.abc import Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

from core.engine.processes import serve_parent
from core.engine.streams import Purpose, generator

HEARTBEAT_SECONDS = 0.25
CALL_SECONDS = 3.0
LOAD_SECONDS = 30.0  # importing a large library is slow, not stuck
_RETURNED_AT = "__returned_at__"


class _BadAnswer(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


class _NoteReturns(ast.NodeTransformer):
    """Has each `return` of choose() note its line, which is otherwise gone by the time that its arm proves bad."""

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return self.generic_visit(node) if node.name == "choose" else node

    def visit_Return(self, node: ast.Return) -> list[ast.stmt]:
        return [*ast.parse(f"{_RETURNED_AT}[0] = {node.lineno}").body, node]


class _SharedRandom(random.Random):
    """Makes `random.choice`, `np.random.rand` and their like draw from the generator of the run in play.

    Otherwise a run would depend on its neighbours, and its replay would not be the run that was averaged.
    """

    def take_over(self) -> None:
        for name in random.__all__:
            if hasattr(self, name):
                setattr(random, name, getattr(self, name))

    def serve(self, source: np.random.Generator) -> None:
        self._source, self.gauss_next = source, None
        np.random.mtrand.set_bit_generator(source.bit_generator)

    def random(self) -> float:
        return self._source.random()

    def getrandbits(self, k: int, /) -> int:
        words = -(-k // 64)
        bits = sum(int(self._source.bit_generator.random_raw()) << 64 * word for word in range(words))
        return bits >> (64 * words - k)


class _Host:
    def __init__(self, pipe: Connection, path: str) -> None:
        self._pipe, self._path = pipe, path
        self._sending = threading.Lock()
        self._busy, self._calls, self._patience = False, 0, LOAD_SECONDS
        self._agents: list[Any] = []
        self._sources: list[np.random.Generator] = []
        self._shared = _SharedRandom()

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
        self._shared.take_over()
        self._shared.serve(np.random.default_rng(seed))  # for draws made while the file loads
        module = sys.modules["own_agent"] = types.ModuleType("own_agent")
        module.__file__ = self._path
        sys.path.append(os.path.dirname(self._path))  # noqa: PTH120
        self._returned_at = module.__dict__[_RETURNED_AT] = [0]
        exec(compile(_NoteReturns().visit(ast.parse(source)), self._path, "exec"), module.__dict__)
        self._arms, self._patience = arms, CALL_SECONDS
        self._sources = [generator(seed, Purpose.OWN_AGENT, run) for run in runs]
        for run in self._turns():
            self._agents.append(module.Agent(arms, self._sources[run], **settings))

    def _turns(self) -> Iterator[int]:
        for run, source in enumerate(self._sources):
            self._calls += 1
            self._shared.serve(source)
            yield run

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
            agent.choose.__code__.co_firstlineno if arm is None else self._returned_at[0],  # None may have no `return`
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
                os._exit(1)
            self._send(("alive", None))

    def _send(self, message: tuple[str, Any]) -> None:
        with self._sending:
            self._pipe.send(message)


def host(pipe: Connection, path: str) -> None:
    serve_parent()
    sys.stdout = sys.stderr  # a print() must not land in the results
    with suppress(OSError):  # nor must a C library's; an app with no console has neither stream
        os.dup2(2, 1)
    _Host(pipe, path).serve()
