"""Q: an estimate of each arm's value, and how a reward moves it (Sutton & Barto, sections 2.4 and 2.5)."""

from typing import Any

import numpy as np

from core.arrays import ONE, ZERO, Floats
from core.engine.per_arm import PerArm, Pulled
from core.engine.reward_grid import RewardGrid


class Estimates(PerArm):
    step_size: Any = 1.0  # the last one taken

    def move_toward(self, arm: Pulled, reward: Floats, step_size: Any) -> None:
        """Q ← Q + α (R − Q)"""
        estimate, self.step_size = self[arm], step_size
        change = reward - estimate
        change *= step_size
        estimate += change
        self[arm] = estimate

    def average_in(self, arm: Pulled, reward: Floats, n: Floats) -> None:
        """With α = 1/N, Q is the average of the arm's N rewards."""
        self.move_toward(arm, reward, ONE / n)

    def average_out(self, arm: Pulled, reward: Floats, n: Floats) -> None:
        """Takes a reward back out of the average, which leaves n of them. With none left, Q is 0."""
        estimate = self[arm]
        self[arm] = (estimate - (reward - estimate) / np.maximum(n, ONE)) * np.sign(n)


class TieKeepingEstimates(Estimates):
    """For rewards that repeat, as a coin's do. In floating point, the rule above would let rounding break true ties:
    it makes 0, 0, 1 into 0.3333333333333333, and 0, 1, 0 into 0.33333333333333337.
    """

    def __init__(self, arms: int, runs: int, start: Any, grid: RewardGrid | None) -> None:
        super().__init__(arms, runs, start)
        self._grid, self._totals, self._starts_at_0 = grid, PerArm(arms, runs), not np.any(start)

    def move_toward(self, arm: Pulled, reward: Floats, step_size: Any) -> None:
        """A step of 1 lands exactly on the reward."""
        super().move_toward(arm, reward, step_size)
        if not (isinstance(step_size, float) and step_size < 1) and np.count_nonzero(whole_way := step_size == ONE):
            self[arm] = np.where(whole_way, reward, self[arm])

    def average_in(self, arm: Pulled, reward: Floats, n: Floats) -> None:
        if grid := self._grid:
            mean = grid.mean(self._totals.increased(arm, grid.units(reward)), n)
            # Off the grid, a sum of equal rewards is rounded.
            self[arm] = np.where((n == 1) | (reward == self[arm]), reward, mean) if grid.strays_repeat else mean
        elif self._starts_at_0:  # from there, the plain rule's first step is exact
            super().move_toward(arm, reward, ONE / n)
        else:
            self.move_toward(arm, reward, ONE / n)

    def average_out(self, arm: Pulled, reward: Floats, n: Floats) -> None:
        if grid := self._grid:
            any_left = np.sign(n)
            self._totals[arm] = total = (self._totals[arm] - grid.units(reward)) * any_left
            mean = grid.mean(total, np.maximum(n, ONE))
            self[arm] = any_left * (np.where(reward == self[arm], reward, mean) if grid.strays_repeat else mean)
        else:
            super().average_out(arm, reward, n)


class Variances(PerArm):
    """V: the mean of an arm's squared rewards, less the square of their mean."""

    def __init__(self, arms: int, runs: int, grid_of_squares: RewardGrid | None) -> None:
        super().__init__(arms, runs)
        self._squares = (
            TieKeepingEstimates(arms, runs, 0.0, grid_of_squares) if grid_of_squares else Estimates(arms, runs)
        )

    def take_in(self, arm: Pulled, reward: Floats, n: Floats, mean: Floats) -> None:
        self._squares.average_in(arm, reward * reward, n)
        self[arm] = np.maximum(self._squares[arm] - mean * mean, ZERO)
