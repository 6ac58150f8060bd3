"""A bandit played by hand."""

import numpy as np

from core.bandits.bandit import Bandit
from core.bandits.drifts import Schedule
from core.bandits.environment import Environment
from core.engine.streams import Dice, Purpose, generator
from core.results.true_values import TrueArms


def deal(bandit: Bandit, seed: int) -> Bandit:
    """Listed arms in a new order. Drawn means need no shuffle: the new seed draws them anew."""
    if not bandit.listed:
        return bandit
    order = generator(seed, Purpose.GAME, 0).permutation(bandit.arm_count)
    drift = bandit.drift
    if isinstance(drift, Schedule):
        changes = []
        for change in drift.changes:
            key = "arms" if change.arms else "means"
            changes.append(change.changed(**{key: [getattr(change, key)[arm] for arm in order]}))
        drift = drift.changed(changes=changes)
    return bandit.changed(arms=[bandit.listed[arm] for arm in order], drift=drift)


class Game:
    """It is the first run of `bandit` under `seed`, so agents replayed there meet the same luck."""

    def __init__(self, bandit: Bandit, seed: int, budget: int) -> None:
        self.bandit, self.seed, self.budget = deal(bandit, seed), seed, budget
        self._undealt = bandit
        self.environment = Environment(self.bandit, Dice(seed, range(1)))
        self.truth = self.environment.advance(1)[0]  # of the next pull, or of the last when the game is over
        self.arms: list[int] = []
        self.rewards: list[float] = []
        self.gaps: list[float] = []

    @property
    def left(self) -> int:
        return self.budget - len(self.arms)

    @property
    def true_arms(self) -> TrueArms:
        return TrueArms(self.bandit, len(self.arms), self.truth.means[:, 0], self.truth.payouts[:, 0])

    def with_budget(self, budget: int) -> "Game":
        """The same game, longer or shorter. Pulls already made stay."""
        game = Game(self._undealt, self.seed, max(budget, len(self.arms)))
        for arm in self.arms:
            game.pull(arm)
        return game

    def pull(self, arm: int) -> float:
        if not self.left:
            raise ValueError("no pulls are left")
        mean = self.truth.means[arm]
        reward = float(self.environment.pay(self.truth, np.array([arm]), mean)[0])
        self.arms.append(arm)
        self.rewards.append(reward)
        self.gaps.append(float(self.true_arms.gaps[arm]))
        if self.left:
            self.truth = self.environment.advance(1)[0]
        return reward
