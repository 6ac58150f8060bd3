"""A policy is an agent's rule: it chooses an arm, and learns from the reward.

Each is written as for one run, and plays thousands at once: a number such as `reward` is an array with an entry for
each run. core/engine/per_arm.py says how.
"""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from core.agents.estimates import Estimates, TieKeepingEstimates
from core.arrays import ONE, Floats, Ints
from core.engine.per_arm import PerArm, Pulled
from core.engine.picking import Chances, Maximum
from core.engine.reward_grid import RewardGrid
from core.engine.streams import Dice, Purpose

Columns = dict[str, Floats]
A = TypeVar("A")


@dataclass(frozen=True)
class Briefing:
    """All that a policy is told beforehand. No true value is in it."""

    arms: int
    steps: int
    dice: Dice
    pay_range: tuple[float, float]
    rewards_repeat: bool
    reward_grid: RewardGrid | None
    pays_in_range: bool = True  # a script may pay what the bandit cannot


class Policy(Generic[A]):
    """By itself it keeps each arm's pulls N and sample average Q."""

    true_values: Floats  # given before each choice, but only to an agent that `sees_truth`

    def __init__(self, settings: A, briefing: Briefing) -> None:
        self.settings, self.briefing, self.dice = settings, briefing, briefing.dice
        self.k, self.T = briefing.arms, briefing.steps
        self.N, self.Q = self.per_arm(), self.estimates()
        self._pick = self.dice.die(Purpose.PICK)
        self._maximum: Maximum | None = None
        self._some_untried = True
        self.start()

    def start(self) -> None:
        """Set up whatever else it keeps."""

    def choose(self, t: int) -> Ints:
        """The arm, from 0, to pull at step t, which counts from 1."""
        raise NotImplementedError

    def learn(self, arm: Pulled, reward: Floats) -> None:
        self.Q.average_in(arm, reward, self.count(arm))

    def table(self, done: int) -> Columns:
        """Its state after `done` steps, which is what it will choose by next."""
        return {"Q": self.Q.all, "N": self.N.all}

    def workings(self) -> dict[str, Any]:
        """What else it worked with during the step just taken, for the step's explanation."""
        return {"step size": self.Q.step_size} | ({"at top": self._maximum.at_top} if self._maximum else {})

    def close(self) -> None:
        """Release whatever it holds outside this process."""

    # The words that rules are written in.

    def per_arm(self, start: Any = 0.0) -> PerArm:
        return PerArm(self.k, self.dice.width, start)

    def estimates(self, start: Any = 0.0) -> Estimates:
        if self.briefing.rewards_repeat:
            return TieKeepingEstimates(self.k, self.dice.width, start, self.briefing.reward_grid)
        return Estimates(self.k, self.dice.width, start)

    def even_chances(self) -> Chances:
        return Chances(self.k, self.dice.width, self._pick)

    def break_ties(self, how: str) -> None:
        """Call it in `start`, before any `argmax`."""
        self._maximum = Maximum(self.k, self.dice.width, self._pick if how == "random" else None)

    def count(self, arm: Pulled) -> Floats:
        """N ← N + 1. It returns the pulled arm's new N, and keeps that as `n`."""
        self.n = self.N.increased(arm, ONE)
        return self.n

    def argmax(self, scores: Floats) -> Ints:
        assert self._maximum
        return self._maximum.pick(scores)

    def any_arm(self) -> Ints:
        return self.dice.any_arm(self.k)

    def in_turn(self, t: int) -> Ints:
        return np.full(self.dice.width, (t - 1) % self.k)

    def untried_first(self, scores: Floats) -> Floats:
        """The scores, with ∞ for each untried arm."""
        if self._some_untried:
            untried = self.N.all == 0
            self._some_untried = bool(untried.any())
            return np.where(untried, np.inf, scores)
        return scores
