"""The one simulation loop. The window, replays, studies and the command line all go through it."""

from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import numpy as np

from core.agents.agent import Agent
from core.agents.policy import Briefing, Policy
from core.arrays import Floats, Ints
from core.bandits.bandit import Bandit
from core.bandits.environment import Environment
from core.bandits.truth import Truth
from core.engine.allocator import keep_freed_memory, short_buffers
from core.engine.per_arm import stacked
from core.engine.reward_grid import RewardGrid
from core.engine.streams import LANE, Dice
from core.spec.script import Script, check_script, rewards_of
from core.stopping import check_stop, stop_check

Result = TypeVar("Result", covariant=True)

# Agents of one kind share arrays up to this size: beyond it, cache misses cost more than calls save.
_STACK_CELLS = 16_384
# Dice are thrown, and statistics reduced, for a chunk of steps at a time. This bounds a chunk's work.
_CHUNK_CELLS = 2**21
LONGEST_CHUNK = 128


@dataclass(frozen=True)
class Task:
    bandit: Bandit
    agents: tuple[Agent, ...]
    runs: range  # from 0
    steps: int
    seed: int
    script: Script = ()


@dataclass(frozen=True)
class Stack:
    """Agents of one kind, played by one policy. Its arrays have a column for each run of each agent."""

    agents: Sequence[Agent]
    policy: Policy[Any]
    environment: Environment
    script: Script = ()


@dataclass(frozen=True)
class Chunk:
    """What happened in a few steps. Arrays are steps × columns."""

    steps: range
    truths: Sequence[Truth]
    cells: Ints  # arm × width + column
    gaps: Floats  # the best true value less that of the arm pulled, as paid
    means: Floats  # of the arm pulled, before scale and shift
    rewards: Floats
    overruled: dict[int, Ints]  # by step: the arms that the policy chose, where the script chose for it


class Watcher(Protocol[Result]):
    """Follows one Stack, and keeps whatever its caller wants to know."""

    @property
    def wanted(self) -> Container[int]:
        """The steps after which to `look`. Step 0 is the state before any pull."""

    def look(self, t: int, truth: Truth) -> None: ...

    def take(self, chunk: Chunk) -> None: ...

    def results(self) -> Sequence[Result]:
        """One for each agent of the Stack, true up to the last chunk taken."""


def simulate(task: Task, watch: Callable[[Stack], Watcher[Result]]) -> Iterator[tuple[int, list[Result]]]:
    """After each chunk, yields the steps done and each agent's results so far."""
    keep_freed_memory()
    bandit = task.bandit
    check_script(task.script, bandit.arm_count)
    environments: dict[int, Environment] = {}  # by the number of agents stacked
    stacks: list[tuple[list[int], Stack, Watcher[Result]]] = []
    with ExitStack() as cleanup:
        for places in _stackable(task):
            check_stop()
            if len(places) not in environments:
                environments[len(places)] = Environment(bandit, Dice(task.seed, task.runs, copies=len(places)))
            environment, agents = environments[len(places)], [task.agents[place] for place in places]
            briefing = _briefing(task, environment.dice)
            policy = agents[0].policy(stacked([agent.behaviour() for agent in agents], len(task.runs)), briefing)
            cleanup.callback(policy.close)
            stack = Stack(agents, policy, environment, task.script)
            stacks.append((places, stack, watch(stack)))

        length = _chunk_length(bandit.arm_count, [stack for _, stack, _ in stacks])
        for first in range(1, task.steps + 1, length):
            steps = range(first, min(first + length, task.steps + 1))
            truths: dict[Environment, list[Truth]] = {}
            results: dict[int, Result] = {}
            with short_buffers():
                for places, stack, watcher in stacks:
                    if stack.environment not in truths:
                        check_stop()
                        truths[stack.environment] = stack.environment.advance(len(steps))
                    watcher.take(_play(stack, watcher, steps, truths[stack.environment]))
                    results.update(zip(places, watcher.results(), strict=True))
            yield steps[-1], [results[place] for place in range(len(task.agents))]


def _briefing(task: Task, dice: Dice) -> Briefing:
    """Scripted rewards can tie whatever the bandit's law, and need not be ones that it could pay."""
    bandit, scripted = task.bandit, rewards_of(task.script)
    (low, high), grid = bandit.pay_range, bandit.reward_grid
    if scripted:
        grid = grid.holding(scripted) if grid else RewardGrid.among_strays(scripted, bandit.rewards_repeat)
    repeat, in_range = bandit.rewards_repeat or bool(scripted), all(low <= reward <= high for reward in scripted)
    return Briefing(bandit.arm_count, task.steps, dice, bandit.pay_range, repeat, grid, in_range)


def _play(stack: Stack, watcher: Watcher[Any], steps: range, truths: Sequence[Truth]) -> Chunk:
    environment, policy, stop_if_asked = stack.environment, stack.policy, stop_check()
    cursor, width = environment.dice.cursor, environment.dice.width
    wanted, sees_truth = watcher.wanted, stack.agents[0].sees_truth
    columns, stride = np.arange(width), np.array(width)
    cells = np.empty((len(steps), width), dtype=np.intp)
    means, rewards = np.empty(cells.shape), np.empty(cells.shape)
    script, scripted = stack.script, len(stack.script)
    overruled: dict[int, Ints] = {}
    if steps[0] == 1 and 0 in wanted:
        stop_if_asked()
        watcher.look(0, truths[0])
    for row, (t, truth, arm, mean) in enumerate(zip(steps, truths, cells, means, strict=True)):
        stop_if_asked()
        cursor.row = row
        if sees_truth:
            policy.true_values = truth.means
        choice = policy.choose(t)  # even if it is overruled, so that the policy's own state moves on as usual
        if t <= scripted and (fixed_arm := script[t - 1].arm):
            overruled[t], choice = choice.copy(), np.full(width, fixed_arm - 1)
        np.multiply(choice, stride, arm)
        arm += columns
        truth.means.take(arm, None, mean, "wrap")  # "wrap" skips the bounds check and its buffer
        reward = environment.pay(truth, arm, mean)
        if t <= scripted and (fixed_reward := script[t - 1].reward) is not None:
            reward = np.full(width, fixed_reward)
        rewards[row] = reward
        policy.learn(arm, reward)
        if t in wanted:
            stop_if_asked()
            watcher.look(t, truth)
    return Chunk(steps, truths, cells, environment.bandit.gaps(best_means(truths), means), means, rewards, overruled)


def best_means(truths: Sequence[Truth]) -> Floats:
    """Steps × columns, or a single row if nothing changed."""
    return truths[0].best[None] if truths[0] is truths[-1] else np.array([truth.best for truth in truths])


def _chunk_length(arms: int, stacks: Sequence[Stack]) -> int:
    """A power of two, so that every multiple of LONGEST_CHUNK ends a chunk."""
    width = max(LANE, *(stack.environment.dice.width for stack in stacks))
    dice = max(stack.environment.dice.per_step for stack in stacks)
    fits = _CHUNK_CELLS // (width * (max(arms, 8) + dice + len(stacks)))
    return min(LONGEST_CHUNK, 1 << max(0, fits.bit_length() - 1))


def _stackable(task: Task) -> Iterator[list[int]]:
    alike: dict[Hashable, list[int]] = {}
    for place, agent in enumerate(task.agents):
        alike.setdefault(agent.stack_key(), []).append(place)
    most = max(1, _STACK_CELLS // (max(task.bandit.arm_count, 4) * len(task.runs)))
    for places in alike.values():
        yield from (places[start : start + most] for start in range(0, len(places), most))
