"""An agent that a user wrote in Python. Its code runs in a child process, and only once its file is chosen."""

import ast
import itertools
import time
import tokenize
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, InstanceOf

from core.agents.base import Agent, Columns, Player, Seat, StepRecord
from core.arrays import Floats, Ints
from core.errors import AgentError
from core.spec.settings import Number, Refusal, Setting, Switch, Text
from core.text import show, suggest

_MAX_SOURCE_BYTES = 1_000_000
_SILENCE_SECONDS = 20.0

Values = tuple[tuple[str, float | bool], ...]


@dataclass(frozen=True)
class Program:
    """A Python file as it was when read. Reading runs none of it."""

    path: Path
    source: str
    defaults: Values
    saved_at: int  # so that saving it again, unchanged, reloads the modules that it imports

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            status = path.stat()
            if status.st_size > _MAX_SOURCE_BYTES:
                raise AgentError(f"{path.name}: is larger than 1 MB")
            with tokenize.open(path) as file:
                source = file.read()
            tree = ast.parse(source)
            compile(tree, path.name, "exec")
        except OSError as fault:
            raise AgentError(f"{path.name}: {fault.strerror}") from None
        except SyntaxError as fault:
            raise AgentError(f"{path.name}, line {fault.lineno or 1}: SyntaxError: {fault.msg}") from None
        except (ValueError, RecursionError, MemoryError) as fault:
            if isinstance(fault, AgentError):
                raise
            raise AgentError(f"{path.name}: is not Python source in UTF-8") from None
        classes = [node for node in tree.body if isinstance(node, ast.ClassDef) and node.name == "Agent"]
        if not classes:
            raise AgentError(f"{path.name}: has no `class Agent`")
        return cls(path.resolve(), source, tuple(_declared_defaults(classes[-1])), status.st_mtime_ns)


def _declared_defaults(agent: ast.ClassDef) -> Iterator[tuple[str, float | bool]]:
    """The parameters of __init__, after (self, arms, rng), that default to a number or to True or False."""
    for node in agent.body:
        if isinstance(node, ast.FunctionDef) and node.name == "__init__":
            takes = node.args
            pairs = [
                *zip(takes.args[:2:-1], reversed(takes.defaults), strict=False),
                *zip(takes.kwonlyargs, takes.kw_defaults, strict=True),
            ]
            for parameter, default in sorted(pairs, key=lambda pair: (pair[0].lineno, pair[0].col_offset)):
                try:
                    value = ast.literal_eval(default) if default else None
                except ValueError:
                    continue
                if isinstance(value, int | float) and abs(value) <= 1e12:
                    yield parameter.arg, value


def _shared_ending(one: Sequence[str], other: Sequence[str]) -> int:
    pairs = zip(reversed(one), reversed(other), strict=False)
    return len(list(itertools.takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _setting_like(name: str, default: float | bool) -> Setting:
    if isinstance(default, bool):
        return Switch(name, "A setting of your agent.")
    whole = isinstance(default, int)
    reach = 1 if 0 <= default <= 1 and not whole else max(10, 4 * abs(default)) if whole else 4 * abs(default)
    return Number(name, "A setting of your agent.", whole=whole, slider=(0 if default >= 0 else -reach, reach))


@dataclass(frozen=True)
class _NamedValues(Setting):
    def check(self, value: Any) -> Values:
        if not isinstance(value, Mapping | tuple):
            raise Refusal("must be a table such as { epsilon = 0.1 }")
        checked = []
        for name, item in dict(value).items():
            try:
                checked.append((name, item if isinstance(item, bool) else Number().check(item)))
            except Refusal as refusal:
                raise Refusal(str(refusal), name) from None
        return tuple(checked)


@dataclass(frozen=True)
class _NeverFromFiles(Setting):
    def check(self, value: Any) -> Program:
        if not isinstance(value, Program):
            raise Refusal("cannot be given here: an experiment file never holds code")
        return value


class OwnAgent(Agent):
    kind, title = "python", "your own agent"
    formula = "A = agent.choose(t);  agent.learn(A, R)"
    about = "Plain Python from a file of yours. It reloads when you save the file."
    source = "your file"

    file: Annotated[str, Text()]
    settings: Annotated[Any, _NamedValues()] = ()
    program: Annotated[InstanceOf[Program] | None, _NeverFromFiles()] = Field(default=None, exclude=True)

    @staticmethod
    def player() -> type[Player[Any]]:
        return OwnPlayer

    @classmethod
    def added_to(cls, others: Sequence[Agent], program: Program) -> list[Agent]:
        """With a new agent last. Students' files often share a name, and then their folders tell them apart."""
        path = program.path
        agents = [agent._told_apart_from(path) if isinstance(agent, cls) else agent for agent in others]
        rivals = [agent for agent in agents if isinstance(agent, cls) and not agent.runs(path)]
        depth = 1 + max((agent.shared_parts(path) for agent in rivals), default=0)
        return [*agents, cls(file="/".join(path.parts[-depth:]), program=program)]

    def _told_apart_from(self, path: Path) -> Self:
        if self.program is None or self.runs(path) or self.misses(path):
            return self
        parts = self.program.path.parts
        return self.changed(file="/".join(parts[-1 - _shared_ending(parts, path.parts) :]))

    @property
    def _parts(self) -> tuple[str, ...]:
        return PureWindowsPath(self.file).parts  # which takes either kind of slash

    def runs(self, path: Path) -> bool:
        return self.program is not None and self.program.path == path

    def shared_parts(self, path: Path) -> int:
        """How many parts at the end of a path, the name first, are those of `file`."""
        return _shared_ending(self._parts, path.parts)

    def misses(self, path: Path) -> int:
        """How many parts of `file` a path does not end in."""
        return len(self._parts) - self.shared_parts(path)

    def running(self, program: Program) -> Self:
        return self.changed(program=program, file=program.path.name if self.misses(program.path) else self.file)

    def unknown_setting(self) -> str | None:
        """A message about a setting that its program does not take, if it has one."""
        known = dict(self.program.defaults) if self.program else dict(self.settings)
        unknown = next((name for name, _ in self.settings if name not in known), None)
        if unknown is None:
            return None
        hint = suggest(unknown, known) if known else "it has none"
        return f"settings.{unknown}: is not a setting of {self.file}; {hint}"

    def arguments(self) -> dict[str, Any]:
        """The program's settings, each of the type of its default."""
        given = dict(self.settings)
        defaults = self.program.defaults if self.program else ()
        arguments = {name: given.get(name, default) for name, default in defaults}
        for name, default in defaults:
            if isinstance(default, int) and arguments[name] == int(arguments[name]):
                arguments[name] = type(default)(arguments[name])
        return arguments

    def form(self) -> Iterator[tuple[str, Setting]]:
        for name, default in self.program.defaults if self.program else ():
            yield f"settings.{name}", _setting_like(name, default)

    def value_at(self, path: str) -> Any:
        key, _, name = path.partition(".")
        return self.arguments()[name] if key == "settings" and name else super().value_at(path)

    def changed_at(self, path: str, value: Any) -> Self:
        key, _, name = path.partition(".")
        if key == "settings" and name:
            return self.changed(settings=dict(self.settings) | {name: value})
        return super().changed_at(path, value)

    def family(self) -> str:
        return self.file.removesuffix(".py")

    def details(self) -> list[str]:
        return [
            f"{name} = {value if isinstance(value, bool) else show(value)}" for name, value in self.arguments().items()
        ][:2]

    def stack_key(self) -> Hashable:
        return object()

    def refusal(self, pay_range: tuple[float, float]) -> str | None:
        if self.program is None:
            return f"needs its Python file, {self.file}: choose it in the window, or give it with --agent"
        return None

    def reason(self, moment: StepRecord) -> str:
        return f"choose({moment.step}) returned {moment.arm}."

    def update(self, moment: StepRecord) -> str:
        return f"After learn(), Q({moment.name}) went from {moment.was('Q')} to {moment.now('Q')}."

    def as_data(self) -> dict[str, Any]:
        return super().as_data() | ({"settings": dict(self.settings)} if self.settings else {})


def waiting_for(agents: Sequence[Agent], path: Path, asked_for: int | None = None) -> list[int]:
    """The places of the agents that name this file and have none yet. Among namesakes, the closest folder wins.

    A file that was chosen for one agent goes to that agent, unless another names more of its path.
    """
    fits = {
        place: (shared, -agent.misses(path))
        for place, agent in enumerate(agents)
        if isinstance(agent, OwnAgent) and not agent.program and (shared := agent.shared_parts(path))
    }
    best = max(fits.values(), default=(0, 0))
    if asked_for is not None and fits.get(asked_for, (0, 0))[0] == best[0]:
        return [asked_for]
    return [place for place, fit in fits.items() if fit == best]


class OwnPlayer(Player[OwnAgent]):
    """Passes each step to the child process, which is told rewards and nothing else."""

    def __init__(self, agents: Sequence[OwnAgent], seat: Seat) -> None:
        from core.engine.processes import Context
        from core.plugins.host import host

        super().__init__(agents, seat)
        program = self.agent.program
        assert program is not None
        context = Context()
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=host, args=(far_end, str(program.path)), daemon=True)
        self._process.start()
        far_end.close()
        try:
            self._ask("start", program.source, self.agent.arguments(), self.arms, seat.dice.seed, seat.dice.runs)
        except BaseException:
            self.close()
            raise

    def choose(self, t: int, i: int) -> Ints:
        return np.array(self._ask("choose", t), dtype=np.intp)

    def learn(self, t: int, i: int, cells: Ints, rewards: Floats) -> None:
        super().learn(t, i, cells, rewards)
        self._ask("learn", rewards.tolist())

    def table(self, done: int) -> Columns:
        own = self._ask("estimates")
        return super().table(done) | ({} if own is None else {"Q": own})

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()

    def _ask(self, *request: Any) -> Any:
        file = self.agent.file
        try:
            self._pipe.send(request)
            status = "alive"
            while status == "alive":
                deadline = time.monotonic() + _SILENCE_SECONDS
                self.seat.check_stop()
                while not self._pipe.poll(0.02):
                    self.seat.check_stop()
                    if time.monotonic() > deadline:
                        raise AgentError(f"{file}: {request[0]}() stopped answering; is there an endless loop?")
                status, answer = self._pipe.recv()
        except (EOFError, OSError):
            raise AgentError(f"{file}: its process ended during {request[0]}()") from None
        if status == "fault":
            line, message = answer
            raise AgentError(f"{file}, line {line}: {message}" if line else f"{file}: {message}")
        return answer
