"""A bandit in play, across many runs at once."""

import itertools
from collections.abc import Iterator

import numpy as np

from core.arrays import Floats, Ints
from core.bandits.bandit import Bandit, Phase, mean_limits
from core.bandits.drifts import Origin
from core.bandits.laws import PayoutTable
from core.bandits.truth import Truth
from core.engine.streams import Dice, Die, Purpose, Stream


class Environment:
    """Holds the truth, and pays for pulls. A pull is a cell: arm × width + column."""

    def __init__(self, bandit: Bandit, dice: Dice) -> None:
        self.bandit, self.dice = bandit, dice
        self.payouts = bandit.payouts
        self._places = {payout: place for place, payout in enumerate(self.payouts)}
        self._table = PayoutTable(self.payouts)
        self._laws = list(dict.fromkeys(payout.law for payout in self.payouts))
        self._law_places = np.array([self._laws.index(payout.law) for payout in self.payouts])
        self._law_dice = [[dice.die(*die) for die in law.dice] for law in self._laws]
        self._lows, self._highs = mean_limits(self.payouts)
        self._limited = bool(np.isfinite(self._lows).any())
        self._rescaled = (bandit.scale, bandit.shift) != (1, 0)

        scheduled = map(self._truth_of, bandit.phases)
        first = next(scheduled)
        start = self._hold(first.means, first.payouts)
        self._truths: Iterator[Truth] = (
            bandit.drift.truths(Origin(start, dice.stream(Purpose.DRIFT), self._hold, bandit.means, scheduled))
            if bandit.drift
            else itertools.repeat(start)
        )

    def advance(self, steps: int) -> list[Truth]:
        """Throw the dice for the next chunk of steps, and return its truths."""
        self.dice.throw(steps)
        return self.skip(steps)

    def skip(self, steps: int) -> list[Truth]:
        """The next truths, for a caller that makes no pulls."""
        return list(itertools.islice(self._truths, steps))

    def pay(self, truth: Truth, cells: Ints, means: Floats) -> Floats:
        """The rewards at the present step for `cells`, whose true means are `means`."""
        which = 0 if len(self.payouts) == 1 else truth.payouts.take(cells)
        if len(self._laws) == 1:
            rewards = self._laws[0].pay(means, self._table, which, [*map(Die.roll, self._law_dice[0])])
        else:
            rewards = np.empty(len(cells))
            laws = self._law_places[which]
            for place, (law, dice) in enumerate(zip(self._laws, self._law_dice, strict=True)):
                pulls = np.flatnonzero(laws == place)
                throws = [die.roll()[pulls] for die in dice]
                rewards[pulls] = law.pay(means[pulls], self._table, np.take(which, pulls), throws)
        return self.bandit.paid(rewards) if self._rescaled else rewards

    def _truth_of(self, phase: Phase) -> Truth:
        bandit, count = self.bandit, self.bandit.arm_count
        if phase.means is not None:
            means = np.array(phase.means)[:, None]
        elif bandit.redraw:
            means = self.dice.stream(Purpose.MEANS).draw(bandit.means.fill, count)
        else:
            means = Stream(self.dice.seed, Purpose.MEANS, range(1)).draw(bandit.means.fill, count)
        places = np.array([self._places[payout] for payout in phase.payouts])[:, None] if len(self.payouts) > 1 else 0
        shape = (count, self.dice.width)
        return Truth(np.broadcast_to(means, shape), np.broadcast_to(places, shape))

    def _hold(self, means: Floats, payouts: Ints) -> Truth:
        if self._limited:
            which = 0 if len(self.payouts) == 1 else payouts
            means = np.clip(means, self._lows[which], self._highs[which])
        if len(self.payouts) > 1:
            payouts = np.ascontiguousarray(payouts)
        if means.shape != payouts.shape:  # one column stands for all the runs
            means = np.broadcast_to(means, payouts.shape)
        return Truth(np.ascontiguousarray(means), payouts)
