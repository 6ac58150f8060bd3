"""An agent that a user wrote in Python. Its code runs in a child process, and only once its file is chosen."""

import itertools
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Self

from pydantic import Field, InstanceOf

from core.agents.agent import Agent
from core.agents.step_record import StepRecord
from core.errors import ExperimentError
from core.plugins.program import Program, Values
from core.plugins.remote_policy import RemotePolicy
from core.spec.address import Address
from core.spec.settings import Number, Setting, Switch, Text
from core.text import Show, suggest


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
            raise ExperimentError("must be a table such as { epsilon = 0.1 }")
        checked = []
        for name, item in dict(value).items():
            try:
                checked.append((name, item if isinstance(item, bool) else Number().check(item)))
            except ExperimentError as fault:
                raise fault.inside(name) from None
        return tuple(checked)


@dataclass(frozen=True)
class _NeverFromFiles(Setting):
    def check(self, value: Any) -> Program:
        if not isinstance(value, Program):
            raise ExperimentError("cannot be given here: an experiment file never holds code")
        return value


class OwnAgent(Agent):
    kind, title = "python", "your own agent"
    policy, own_process = RemotePolicy, True
    formula = "A = agent.choose(t);  agent.learn(A, R)"
    about = "Plain Python from a file of yours. It reloads when you save the file."
    source = "your file"

    file: Annotated[str, Text()]
    settings: Annotated[Any, _NamedValues()] = ()
    program: Annotated[InstanceOf[Program] | None, _NeverFromFiles()] = Field(default=None, exclude=True)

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

    def unknown_setting(self) -> ExperimentError | None:
        """The fault in a setting that its program does not take, if it has one."""
        known = dict(self.program.defaults) if self.program else dict(self.settings)
        unknown = next((name for name, _ in self.settings if name not in known), None)
        if unknown is None:
            return None
        hint = suggest(unknown, known) if known else "it has none"
        return ExperimentError(f"is not a setting of {self.file}; {hint}", "settings", unknown)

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

    def value_at(self, where: str | Address) -> Any:
        match Address.of(where).parts:
            case ("settings", str(name)):
                return self.arguments()[name]
        return super().value_at(where)

    def changed_at(self, where: str | Address, value: Any) -> Self:
        match Address.of(where).parts:
            case ("settings", str(name)):
                return self.changed(settings=dict(self.settings) | {name: value})
        return super().changed_at(where, value)

    def family(self) -> str:
        return self.file.removesuffix(".py")

    def details(self, show: Show) -> list[str]:
        return [
            f"{name} = {value if isinstance(value, bool) else show(value)}" for name, value in self.arguments().items()
        ][:2]

    def stack_key(self) -> Hashable:
        return object()

    @property
    def missing_file(self) -> str:
        return "" if self.program else self.file

    @property
    def code(self) -> tuple[str, str] | None:
        return (self.file, self.program.source) if self.program else None

    def refusal(self, pay_range: tuple[float, float]) -> str | None:
        if self.program is None:
            return f"needs its Python file, {self.file}: choose it in the window, or give it with --agent"
        return None

    def explain_choice(self, step: StepRecord) -> str:
        return f"choose({step.step}) returned {step.arm}."

    def explain_update(self, step: StepRecord) -> str:
        return f"After learn(), Q({step.name}) went from {step.was('Q')} to {step.now('Q')}."

    def as_data(self) -> dict[str, Any]:
        return super().as_data() | ({"settings": dict(self.settings)} if self.settings else {})


def own_agents(agents: Sequence[Agent]) -> dict[int, OwnAgent]:
    """By their places."""
    return {place: agent for place, agent in enumerate(agents) if isinstance(agent, OwnAgent)}


def with_file_allowed(agents: Sequence[Agent], path: Path) -> list[Agent]:
    """The file may run: for the agents that name it, or else as one more agent."""
    program, allowed = Program.read(path), list(agents)
    waiting = waiting_for(agents, program.path) or waiting_for(agents, path)  # they differ for a link
    naming = {
        place: agent for place, agent in own_agents(agents).items() if place in waiting or agent.runs(program.path)
    }
    for place, agent in naming.items():
        allowed[place] = running = agent.running(program)
        if fault := running.unknown_setting():
            raise fault.inside("agents", place)
    return allowed if naming else OwnAgent.added_to(agents, program)


def waiting_for(agents: Sequence[Agent], path: Path, asked_for: int | None = None) -> list[int]:
    """The places of the agents that name this file and have none yet. Among namesakes, the closest folder wins.

    A file that was chosen for one agent goes to that agent, unless another names more of its path.
    """
    fits = {
        place: (shared, -agent.misses(path))
        for place, agent in own_agents(agents).items()
        if not agent.program and (shared := agent.shared_parts(path))
    }
    best = max(fits.values(), default=(0, 0))
    if asked_for is not None and fits.get(asked_for, (0, 0))[0] == best[0]:
        return [asked_for]
    return [place for place, fit in fits.items() if fit == best]
