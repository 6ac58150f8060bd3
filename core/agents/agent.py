"""An agent is a policy with its settings, its name and its help, and its account of a step."""

import itertools
import math
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import Field, InstanceOf, model_validator

from core.agents.policy import Briefing, Policy
from core.agents.step_record import StepRecord, term
from core.arrays import ZERO, Floats
from core.errors import ExperimentError
from core.spec.settings import MAX_AGENTS, Choice, Kind, ListOf, Number, Settings, Switch, Table, Text
from core.text import Show, show

SUTTON_BARTO = "Sutton & Barto, Reinforcement Learning: An Introduction, 2nd edition"

_ids = itertools.count(1)


class Sweep(Settings):
    key: Annotated[str, Text()]
    values: Annotated[tuple[float, ...], ListOf(most=200)]


@dataclass(frozen=True)
class Identity:
    """Stays with an agent through edits and moves. It is in no file, and plays no part in comparing agents."""

    number: int = field(default_factory=lambda: next(_ids), compare=False)


class Agent(Kind):
    policy: ClassVar[type[Policy[Any]]]
    formula: ClassVar[str]
    about: ClassVar[str]
    source: ClassVar[str]
    shown: ClassVar[tuple[str, ...]] = ("Q", "N")  # table columns, the estimate first
    picture: ClassVar[str] = "estimates"  # or "bounds", "chances", "normal beliefs", "beta beliefs"
    sees_truth: ClassVar[bool] = False
    own_process: ClassVar[bool] = False  # if so it is slow, and can fail alone

    name: Annotated[str, Text()] = ""
    hidden: Annotated[bool, Switch()] = False
    colour: Annotated[int | None, Number(low=1, high=MAX_AGENTS, whole=True)] = None
    sweep: Annotated[Sweep | None, Table(of=Sweep)] = None
    identity: InstanceOf[Identity] = Field(default_factory=Identity, exclude=True, repr=False)

    @property
    def id(self) -> int:
        return self.identity.number

    def family(self) -> str:
        return self.title

    def details(self, show: Show) -> list[str]:
        """The settings worth naming in a label. Unless an agent says otherwise, those are its numbers."""
        numbers = ((number.label, self.value_at(address)) for address, number in self.numbers().items())
        return [f"{label} = {show(value)}" for label, value in numbers if value is not None]

    def label(self, show: Show = show) -> str:
        details = ", ".join(self.details(show))
        return self.name or (f"{self.family()} ({details})" if details else self.family())

    def behaviour(self) -> Self:
        """These settings, less those that change no number."""
        return self.model_copy(update={"name": "", "hidden": False, "colour": None, "sweep": None})

    def stack_key(self) -> Hashable:
        """Agents with equal keys differ only in real numbers, and can share a policy."""
        settings = self.behaviour().declared().values()
        return self.kind, *(float if isinstance(value, float) else value for value in settings)

    def refusal(self, pay_range: tuple[float, float]) -> str | None:
        """Why it cannot play a bandit that pays within this range, if it cannot."""
        return None

    def history_bytes(self, steps: int) -> int:
        """The memory per run that it needs besides its tables."""
        return 0

    def epsilon_at(self, steps: Floats) -> Floats | None:
        """Its chance of pulling an arm at random at these steps, if it has such a thing."""
        return None

    @property
    def missing_file(self) -> str:
        """The Python file that the user must choose before it can play, if there is one."""
        return ""

    @property
    def code(self) -> tuple[str, str] | None:
        """The name and the text of the Python file that it runs, if it runs one."""
        return None

    @property
    def averages_rewards(self) -> bool:
        """If so, a step size is explained as 1/N."""
        return True

    def explain_choice(self, step: StepRecord) -> str:
        raise NotImplementedError

    def explain_update(self, step: StepRecord) -> str:
        old, count = step.was("Q"), step.after["N"][step.arm]
        size = step.used("step size") if not self.averages_rewards else f"1/{count:.0f}" if count > 1 else "1"
        return f"Q({step.name}) = {old} + {size} × ({step.amount(step.reward)} − {term(old)}) = {step.now('Q')}."

    def as_data(self) -> dict[str, Any]:
        data = super().as_data()
        last = {key: data.pop(key) for key in ("hidden", "colour", "sweep") if key in data}
        return ({"name": self.name} if self.name else {}) | data | last


class Maximiser(Agent):
    """An agent that picks a maximum, and so meets ties."""

    ties: Annotated[
        str,
        Choice(
            "Ties",
            "Which arm to take when several score the same.",
            options={"random": "At random", "first": "First arm"},
            advanced=True,
        ),
    ] = "random"

    def label(self, show: Show = show) -> str:
        label = super().label(show)
        if self.name or self.ties == "random":
            return label
        return f"{label[:-1]}, first of ties)" if label.endswith(")") else f"{label} (first of ties)"

    def among_ties(self, step: StepRecord, claim: str) -> str:
        tied = int(step.workings["at top"].sum())
        how = "picked at random" if self.ties == "random" else "the first"
        return f"{claim} ({how} of {tied} tied)." if tied > 1 else f"{claim}."

    def explain_untried(self, step: StepRecord) -> str:
        return self.among_ties(step, f"Untried arms come first, and {step.called} is one")


class Ranged(Agent):
    """An agent whose rule needs rewards from 0 to 1."""

    range: Annotated[
        tuple[float, float] | None,
        ListOf(
            "Range",
            "The rewards that count as 0 and as 1, such as -3, 3. Any outside are clipped.",
            each=(Number(), Number()),
            unset="what the bandit can pay",
        ),
    ] = None

    @model_validator(mode="after")
    def _range_rises(self) -> Self:
        if self.range and self.range[0] >= self.range[1]:
            raise ExperimentError("must be [low, high], with low under high", "range")
        return self

    def refusal(self, pay_range: tuple[float, float]) -> str | None:
        if self.range is None and math.isinf(pay_range[1] - pay_range[0]):
            return "needs rewards within a range, and this bandit's are unbounded; set range to span most of them"
        return None


class UnitRange:
    """Maps rewards onto 0..1 for a Ranged agent."""

    def __init__(self, agent: Ranged, briefing: Briefing) -> None:
        low, high = agent.range or briefing.pay_range
        self.low: Floats = np.array(low)
        self.size: Floats = np.array(high - low or 1.0)
        self._fits_already = briefing.pays_in_range and (low, high) == briefing.pay_range == (0, 1)

    def squeeze(self, rewards: Floats) -> Floats:
        if self._fits_already:
            return rewards
        return np.minimum(np.maximum(rewards - self.low, ZERO), self.size) / self.size

    def stretch(self, shares: Floats) -> Floats:
        return self.low + self.size * shares
