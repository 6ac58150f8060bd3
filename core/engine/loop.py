"""The one simulation loop. The window, replays, studies and the command line all go through it."""

from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from core.agents.base import Agent, Player, Seat
from core.arrays import Floats, Ints
from core.bandits.bandit import Bandit
from core.bandits.environment import Environment
from core.bandits.truth import Truth
from core.engine.streams import LANE, Dice

CheckStop = Callable[[], None]  # raises Cancelled to stop
Result = TypeVar("Result", covariant=True)

# Agents of one kind share arrays up to this size: beyond it, cache misses cost more than calls save.
_STACK_CELLS = 16_384
# Dice are thrown, and statistics reduced, for a chunk of steps at a time. This bounds a chunk's work.
_CHUNK_CELLS = 2**21
LONGEST_CHUNK = 128


@cache
def _keep_freed_memory() -> None:
    """glibc gives large blocks back to the system, and each chunk would fault them in again.

    Once it has freed a block of this size it keeps any smaller ones. The block is never touched.
    """
    np.empty(24_000_000, np.uint8)


def never_stop() -> None:
    pass


@dataclass(frozen=True)
class Task:
    bandit: Bandit
    agents: tuple[Agent, ...]
    runs: range  # from 0
    steps: int
    seed: int


@dataclass(frozen=True)
class Chunk:
    """What happened in a few steps. Arrays are steps × columns."""

    steps: range
    truths: Sequence[Truth]
    cells: Ints
    gaps: Floats  # the best true value less that of the arm pulled, as paid
    means: Floats  # of the arm pulled, before scale and shift
    rewards: Floats


class Watcher(Protocol[Result]):
    """Follows one Player, and keeps whatever its caller wants to know."""

    @property
    def wanted(self) -> Container[int]:
        """The steps after which to `look`. Step 0 is the state before any pull."""

    def look(self, t: int, i: int, truth: Truth) -> None: ...

    def take(self, chunk: Chunk) -> None: ...

    def results(self) -> Sequence[Result]:
        """One for each agent of the Player, true up to the last chunk taken."""


@dataclass(frozen=True)
class _Stack(Generic[Result]):
    places: list[int]  # of its agents in the task
    environment: Environment
    player: Player[Any]
    watcher: Watcher[Result]


def simulate(
    task: Task, watch: Callable[[Player[Any], Environment], Watcher[Result]], check_stop: CheckStop = never_stop
) -> Iterator[tuple[int, list[Result]]]:
    """After each chunk, yields the steps done and each agent's results so far."""
    _keep_freed_memory()
    arms, pay_range = task.bandit.arm_count, task.bandit.pay_range()
    environments: dict[int, Environment] = {}
    stacks: list[_Stack[Result]] = []
    with ExitStack() as cleanup:
        for places in _stacked(task):
            check_stop()
            if len(places) not in environments:
                environments[len(places)] = Environment(task.bandit, Dice(task.seed, task.runs, copies=len(places)))
            environment = environments[len(places)]
            agents = [task.agents[place] for place in places]
            player = agents[0].player()(agents, Seat(arms, task.steps, environment.dice, pay_range, check_stop))
            cleanup.callback(player.close)
            stacks.append(_Stack(places, environment, player, watch(player, environment)))

        length = _chunk_length(arms, stacks)
        for first in range(1, task.steps + 1, length):
            steps = range(first, min(first + length, task.steps + 1))
            truths: dict[Environment, list[Truth]] = {}
            results: dict[int, Result] = {}
            with _short_buffers():
                for stack in stacks:
                    if stack.environment not in truths:
                        check_stop()
                        truths[stack.environment] = stack.environment.advance(len(steps))
                    stack.watcher.take(_play(stack, steps, truths[stack.environment], check_stop))
                    results.update(zip(stack.places, stack.watcher.results(), strict=True))
            yield steps[-1], [results[place] for place in range(len(task.agents))]


def _chunk_length(arms: int, stacks: Sequence[_Stack[Any]]) -> int:
    """A power of two, so that every multiple of LONGEST_CHUNK ends a chunk."""
    width = max(LANE, *(stack.player.width for stack in stacks))
    dice = max(stack.environment.dice.per_step for stack in stacks)
    fits = _CHUNK_CELLS // (width * (max(arms, 8) + dice + len(stacks)))
    return min(LONGEST_CHUNK, 1 << max(0, fits.bit_length() - 1))


@contextmanager
def _short_buffers() -> Iterator[None]:
    """numpy copies a broadcast row into a buffer if the row is the shorter, which doubles the cost of the call."""
    with np.errstate():  # which puts the size back
        np.setbufsize(1024)
        yield


def _stacked(task: Task) -> Iterator[list[int]]:
    alike: dict[Hashable, list[int]] = {}
    for place, agent in enumerate(task.agents):
        alike.setdefault(agent.stack_key(), []).append(place)
    most = max(1, _STACK_CELLS // (max(task.bandit.arm_count, 4) * len(task.runs)))
    for places in alike.values():
        yield from (places[start : start + most] for start in range(0, len(places), most))


def _play(stack: _Stack[Any], steps: range, truths: Sequence[Truth], check_stop: CheckStop) -> Chunk:
    environment, player, watcher = stack.environment, stack.player, stack.watcher
    width, wanted, sees_truth = player.width, watcher.wanted, player.sees_truth
    columns, stride = np.arange(width), np.array(width)
    cells = np.empty((len(steps), width), dtype=np.intp)
    means, rewards = np.empty(cells.shape), np.empty(cells.shape)
    if steps[0] == 1 and 0 in wanted:
        check_stop()
        watcher.look(0, 0, truths[0])
    player.prepare(steps)
    for i, (t, truth, pulled, mean) in enumerate(zip(steps, truths, cells, means, strict=True)):
        check_stop()
        if sees_truth:
            player.peek(truth.means)
        pulled[...] = player.choose(t, i)
        pulled *= stride
        pulled += columns
        truth.means.take(pulled, None, mean, "wrap")  # "wrap" skips the bounds check and its buffer
        rewards[i] = reward = environment.pay(truth, i, pulled, mean)
        player.learn(t, i, pulled, reward)
        if t in wanted:
            check_stop()
            watcher.look(t, i, truth)
    gaps = best_means(truths) - means
    if environment.bandit.scale != 1:
        gaps *= environment.bandit.scale
    return Chunk(steps, truths, cells, gaps, means, rewards)


def best_means(truths: Sequence[Truth]) -> Floats:
    """Steps × columns, or a single row if nothing changed."""
    return truths[0].best[None] if truths[0] is truths[-1] else np.array([truth.best for truth in truths])
