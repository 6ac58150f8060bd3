"""Agents that do not weigh exploring against exploiting: the yardsticks for those that do."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from core.agents.base import Agent, Maximiser, MaximisingPlayer, Player, Seat, StepRecord
from core.arrays import Floats, Ints
from core.spec.settings import MAX_STEPS, Number


class Random(Agent):
    kind, title = "random", "random"
    formula = "A = any arm, each with chance 1/k"
    about = "Always explores. It keeps Q and N, but never uses them."
    source = "ε-greedy with ε = 1"

    @staticmethod
    def player() -> type[Player[Any]]:
        return RandomPlayer

    def reason(self, moment: StepRecord) -> str:
        return f"Picked one of the {len(moment.names)} arms at random."


class RandomPlayer(Player[Random]):
    def choose(self, t: int, i: int) -> Ints:
        picked: Ints = (self.pick_die.throws[i] * self.arms).astype(np.intp)
        return picked

    def facts(self, i: int) -> dict[str, Any]:
        return super().facts(i) | {"explored": True}


class RoundRobin(Agent):
    kind, title = "round-robin", "round robin"
    formula = "A = 1, 2, …, k, 1, 2, …"
    about = "Takes the arms in turn. It learns every value, and never uses what it learns."
    source = "the even split of an A/B test"

    @staticmethod
    def player() -> type[Player[Any]]:
        return RoundRobinPlayer

    def reason(self, moment: StepRecord) -> str:
        return f"It is the turn of {moment.called}."


class RoundRobinPlayer(Player[RoundRobin]):
    def choose(self, t: int, i: int) -> Ints:
        return np.full(self.width, (t - 1) % self.arms)


class Oracle(Maximiser):
    kind, title = "oracle", "oracle"
    formula = "A = argmax q*"
    about = "Sees the true values, which no real agent can. Its regret is 0."
    source = "the benchmark in the definition of regret (Lai & Robbins, 1985)"

    @staticmethod
    def player() -> type[Player[Any]]:
        return OraclePlayer

    def reason(self, moment: StepRecord) -> str:
        return self.among_ties(moment, f"It sees the true values, and {moment.called} is best")


class OraclePlayer(MaximisingPlayer[Oracle]):
    sees_truth = True

    def peek(self, means: Floats) -> None:
        self._means = means

    def choose(self, t: int, i: int) -> Ints:
        return self.highest(self._means, i)

    def facts(self, i: int) -> dict[str, Any]:
        return super().facts(i) | {"explored": False}


class ExploreThenCommit(Maximiser):
    kind, title = "explore-then-commit", "explore, then commit"
    formula = "A = 1, …, k, m times over; then argmax Q, for good"
    about = "An A/B test: try every arm equally, then stay with the winner whatever happens."
    source = "Lattimore & Szepesvári, Bandit Algorithms, chapter 6"

    pulls: Annotated[
        int,
        Number(
            "Pulls m",
            "How often each arm is tried before it commits.",
            low=1,
            high=MAX_STEPS,
            whole=True,
            slider=(1, 200),
            log=True,
        ),
    ] = 10

    @staticmethod
    def player() -> type[Player[Any]]:
        return CommittingPlayer

    def details(self) -> list[str]:
        return [f"m = {self.pulls}"]

    def reason(self, moment: StepRecord) -> str:
        if moment.facts["explored"]:
            return f"Still testing: pull {moment.now('N')} of {self.pulls} for {moment.called}."
        return self.among_ties(moment, f"Committed to {moment.called}, the best when the test ended")


class CommittingPlayer(MaximisingPlayer[ExploreThenCommit]):
    def __init__(self, agents: Sequence[ExploreThenCommit], seat: Seat) -> None:
        super().__init__(agents, seat)
        self._committed: Ints | None = None

    def choose(self, t: int, i: int) -> Ints:
        if t <= self.agent.pulls * self.arms:
            return np.full(self.width, (t - 1) % self.arms)
        if self._committed is None:
            self._committed = self.highest(self.estimates, i)
        return self._committed

    def facts(self, i: int) -> dict[str, Any]:
        return super().facts(i) | {"explored": self._committed is None}
