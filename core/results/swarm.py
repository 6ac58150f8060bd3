"""The choices of the first runs of an average, step by step."""

from collections.abc import Container, Iterator
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.bandits.truth import Truth
from core.engine.loop import Chunk, Stack, Task, simulate

SWARM_RUNS = 200
_MOST_STEPS_KEPT = 5000


@dataclass(frozen=True)
class Swarm:
    """Its arrays have a row for each of `steps`, filled up to step `ready`."""

    steps: Ints  # all of them, or as many as fit, evenly spread
    ready: int
    arms: Ints  # × runs, from 0
    ranks: Ints  # × runs: how many arms were truly better than the one pulled
    optimal: Floats  # the share of the runs that pulled a best arm

    def row_at(self, step: int) -> int:
        """The last up to a step; −1 before the first."""
        return int(np.searchsorted(self.steps, min(step, self.ready), side="right")) - 1


def swarms(task: Task) -> Iterator[tuple[int, list[Swarm]]]:
    """Yields the steps done and each agent's Swarm so far."""
    return simulate(task, _Watcher)


class _Watcher:
    wanted: Container[int] = ()

    def __init__(self, stack: Stack) -> None:
        self._agents, self._width, last = len(stack.agents), stack.environment.dice.width, stack.policy.T
        self._steps = np.unique(np.linspace(1, last, min(last, _MOST_STEPS_KEPT)).round().astype(np.intp))
        self._arms, self._ranks = (np.zeros((len(self._steps), self._width), np.int16) for _ in range(2))
        self._optimal = np.zeros((len(self._steps), self._agents))
        self._done = 0

    def look(self, t: int, truth: Truth) -> None:
        pass

    def take(self, chunk: Chunk) -> None:
        self._done = chunk.steps[-1]
        for row in range(*np.searchsorted(self._steps, [chunk.steps[0], self._done + 1])):
            at = self._steps[row] - chunk.steps[0]
            self._arms[row] = chunk.cells[at] // self._width
            self._ranks[row] = (chunk.truths[at].means > chunk.means[at]).sum(axis=0)
            self._optimal[row] = (chunk.gaps[at] == 0).reshape(self._agents, -1).mean(axis=1)

    def results(self) -> list[Swarm]:
        arms, ranks = (np.split(each, self._agents, axis=1) for each in (self._arms, self._ranks))
        return [
            Swarm(self._steps, self._done, arms[agent], ranks[agent], self._optimal[:, agent])
            for agent in range(self._agents)
        ]
