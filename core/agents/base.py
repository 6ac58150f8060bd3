"""What every agent is made of: its settings (`Agent`), and its state in play (`Player`)."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from pydantic import model_validator

from core.arrays import ONE, Floats, Ints
from core.engine.picking import Maximum
from core.engine.streams import Dice, Purpose
from core.spec.settings import (
    MAX_AGENTS,
    Choice,
    Kind,
    ListOf,
    Number,
    Refusal,
    Settings,
    Switch,
    Table,
    Text,
)
from core.text import show

SUTTON_BARTO = "Sutton & Barto, Reinforcement Learning: An Introduction, 2nd edition"

Columns = dict[str, Floats]

_PIECE_CELLS = 24_000


@dataclass(frozen=True)
class Seat:
    """All that a player is told about the game. No true value is in it."""

    arms: int
    steps: int
    dice: Dice
    pay_range: tuple[float, float]
    check_stop: Callable[[], None]


@dataclass(frozen=True)
class StepRecord:
    """One step of one run, as the player recorded it."""

    step: int
    arm: int
    names: Sequence[str]
    reward: float
    before: Columns  # its table as it chose
    after: Columns
    facts: dict[str, Any]

    @property
    def name(self) -> str:
        return self.names[self.arm]

    @property
    def called(self) -> str:
        return f"arm {self.name}" if self.name.isdigit() else self.name

    def was(self, column: str) -> str:
        return show(self.before[column][self.arm])

    def now(self, column: str) -> str:
        return show(self.after[column][self.arm])

    def fact(self, name: str) -> str:
        value = self.facts[name]
        return show(value[self.arm] if np.ndim(value) else value)

    @property
    def untried(self) -> bool:
        return bool(self.before["N"][self.arm] == 0)


def term(text: str) -> str:
    """A number as it stands after a minus sign."""
    return f"({text})" if text.startswith("−") else text


class Sweep(Settings):
    key: Annotated[str, Text()]
    values: Annotated[tuple[float, ...], ListOf(most=200)]


class Agent(Kind):
    """An agent's settings, with its help and its account of a step."""

    formula: ClassVar[str]
    about: ClassVar[str]
    source: ClassVar[str]
    shown: ClassVar[tuple[str, ...]] = ("Q", "N")  # table columns, the estimate first
    picture: ClassVar[str] = "estimates"  # or "bounds", "chances", "normal beliefs", "beta beliefs"

    name: Annotated[str, Text()] = ""
    hidden: Annotated[bool, Switch()] = False
    colour: Annotated[int | None, Number(low=1, high=MAX_AGENTS, whole=True)] = None
    sweep: Annotated[Sweep | None, Table(of=Sweep)] = None

    @staticmethod
    def player() -> type["Player[Any]"]:
        raise NotImplementedError

    def family(self) -> str:
        return self.title

    def details(self) -> list[str]:
        """The settings worth naming in a label."""
        return []

    @property
    def label(self) -> str:
        details = ", ".join(self.details())
        return self.name or (f"{self.family()} ({details})" if details else self.family())

    def behaviour(self) -> Self:
        """These settings, less those that change no number."""
        return self.model_copy(update={"name": "", "hidden": False, "colour": None, "sweep": None})

    def stack_key(self) -> Hashable:
        """Agents with equal keys differ only in real numbers, and can share a Player."""
        settings = self.behaviour().__dict__.values()
        return self.kind, *(float if isinstance(value, float) else value for value in settings)

    def refusal(self, pay_range: tuple[float, float]) -> str | None:
        """Why it cannot play a bandit that pays within this range, if it cannot."""
        return None

    def history_bytes(self, steps: int) -> int:
        """The memory per run that it needs besides its tables."""
        return 0

    @property
    def averages_rewards(self) -> bool:
        """If so, a step size is explained as 1/N."""
        return True

    def reason(self, moment: StepRecord) -> str:
        raise NotImplementedError

    def update(self, moment: StepRecord) -> str:
        old, reward = moment.was("Q"), show(moment.reward)
        size = moment.facts["step size"]
        count = moment.after["N"][moment.arm]
        rate = f"1/{count:.0f}" if count > 1 and size == 1 / count and self.averages_rewards else show(size)
        return f"Q({moment.name}) = {old} + {rate} × ({reward} − {term(old)}) = {moment.now('Q')}."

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

    @property
    def label(self) -> str:
        label = super().label
        if self.name or self.ties == "random":
            return label
        return f"{label[:-1]}, first of ties)" if label.endswith(")") else f"{label} (first of ties)"

    def among_ties(self, moment: StepRecord, claim: str) -> str:
        tied = int(moment.facts["at top"].sum())
        how = "picked at random" if self.ties == "random" else "the first"
        return f"{claim} ({how} of {tied} tied)." if tied > 1 else f"{claim}."

    def untried_reason(self, moment: StepRecord) -> str:
        return self.among_ties(moment, f"Untried arms come first, and {moment.called} is one")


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
            raise Refusal("must be [low, high], with low under high", "range")
        return self

    def refusal(self, pay_range: tuple[float, float]) -> str | None:
        if self.range is None and math.isinf(pay_range[1] - pay_range[0]):
            return "needs rewards within a range, and this bandit's are unbounded; set range to span most of them"
        return None


class UnitRange:
    """Maps rewards onto 0..1 for a Ranged agent."""

    def __init__(self, agent: Ranged, seat: Seat) -> None:
        self.low, high = agent.range or seat.pay_range
        self.size = high - self.low or 1.0

    def squeeze(self, rewards: Floats) -> Floats:
        return np.minimum(np.maximum(rewards - self.low, 0), self.size) / self.size

    def stretch(self, shares: Floats) -> Floats:
        return self.low + self.size * shares


A = TypeVar("A", bound=Agent)


class Player(Generic[A]):
    """Plays many runs at once, for one agent or for several with the same `stack_key`, side by side.

    Tables are arms × columns, with a column for each run of each agent. `t` is the step, from 1, and `i`
    is its place in the present chunk of dice. By itself it keeps N and the sample average Q.
    """

    sees_truth: ClassVar[bool] = False

    def __init__(self, agents: Sequence[A], seat: Seat) -> None:
        self.agents, self.agent, self.seat = agents, agents[0], seat
        self.arms, self.width = seat.arms, seat.dice.width
        self.counts, self.estimates = self.zeros(), self.zeros()
        self.flat_counts, self.flat_estimates = self.counts.ravel(), self.estimates.ravel()
        self.step_size: Any = 1.0
        self.pick_die = seat.dice.die(Purpose.PICK)

    def zeros(self) -> Floats:
        return np.zeros((self.arms, self.width))

    def pieces(self, length: int, cells_each: int = 1) -> Iterator[slice]:
        """Cuts dear work into pieces that fit the cache, with a chance to stop before each."""
        size = max(1, _PIECE_CELLS // cells_each)
        for first in range(0, length, size):
            self.seat.check_stop()
            yield slice(first, first + size)

    def setting(self, key: str) -> Any:
        """A real-valued setting: one number if the stacked agents agree, else one for each column."""
        values = [getattr(agent, key) for agent in self.agents]
        return values[0] if len(set(values)) == 1 else np.repeat(values, len(self.seat.dice.runs))

    def prepare(self, steps: range) -> None:
        """Do for a whole chunk whatever does not depend on the rewards."""

    def peek(self, means: Floats) -> None:
        """Called before each choice, only if `sees_truth`."""

    def choose(self, t: int, i: int) -> Ints:
        raise NotImplementedError

    def learn(self, t: int, i: int, cells: Ints, rewards: Floats) -> None:
        """`cells` are the pulls as flat indices into a table."""
        self.move_estimates(cells, rewards, ONE / self.count(cells))

    def count(self, cells: Ints) -> Floats:
        counts = self.flat_counts[cells]
        counts += ONE
        self.flat_counts[cells] = counts
        return counts

    def move_estimates(self, cells: Ints, rewards: Floats, step_size: Any) -> Floats:
        self.step_size = step_size
        old = self.flat_estimates[cells]
        new = rewards - old
        new *= step_size
        new += old
        self.flat_estimates[cells] = new
        return new

    def table(self, done: int) -> Columns:
        """Its state after `done` steps, which is what it will choose by next."""
        return {"Q": self.estimates, "N": self.counts}

    def facts(self, i: int) -> dict[str, Any]:
        """What it worked with during the step just taken. The last axis of an array is the columns."""
        return {"step size": self.step_size}

    def close(self) -> None:
        """Release whatever it holds outside this process."""


M = TypeVar("M", bound=Maximiser)


class MaximisingPlayer(Player[M]):
    def __init__(self, agents: Sequence[M], seat: Seat) -> None:
        super().__init__(agents, seat)
        self.maximum = Maximum(self.arms, self.width, self.agent.ties == "random")
        self._some_untried = True

    def highest(self, scores: Floats, i: int) -> Ints:
        return self.maximum.pick(scores, self.pick_die.throws[i])

    def untried_first(self, scores: Floats) -> Floats:
        if self._some_untried:
            untried = self.counts == 0
            self._some_untried = bool(untried.any())
            return np.where(untried, np.inf, scores)
        return scores

    def facts(self, i: int) -> dict[str, Any]:
        return super().facts(i) | {"at top": self.maximum.at_top}
