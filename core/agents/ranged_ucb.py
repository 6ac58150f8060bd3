"""Confidence bounds for rewards from 0 to 1. Their tables are shown in the units that they are paid in."""

import math
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from core.agents.base import Columns, Player, Ranged, Seat, StepRecord, UnitRange
from core.agents.ucb import Bounded, BoundedPlayer
from core.arrays import Floats, Ints
from core.text import counted, show

_EDGE = 1e-15
_NEWTON_STEPS = 4


class _RangedBounded(Bounded, Ranged):
    def update(self, moment: StepRecord) -> str:
        taken = moment.facts["counted as"]
        clipped = not math.isclose(taken, moment.reward, rel_tol=1e-9, abs_tol=1e-9)
        note = f"Clipped to the range, that counts as {show(taken)}. " if clipped else ""
        pulls = counted(int(moment.after["N"][moment.arm]), "pull")
        return f"{note}Q({moment.name}) = {moment.now('Q')}, the mean of its {pulls}."


R = TypeVar("R", bound=_RangedBounded)


class _RangedPlayer(BoundedPlayer[R]):
    def __init__(self, agents: Sequence[R], seat: Seat) -> None:
        super().__init__(agents, seat)
        self._range = UnitRange(self.agent, seat)

    def learn(self, t: int, i: int, cells: Ints, rewards: Floats) -> None:
        self._shares = self._range.squeeze(rewards)
        step_size = 1 / self.count(cells)
        self.note(cells, self._shares, self.move_estimates(cells, self._shares, step_size), step_size)

    def note(self, cells: Ints, shares: Floats, estimates: Floats, step_size: Floats) -> None:
        """Update whatever else the bonus needs, for the arms just pulled."""
        raise NotImplementedError

    def table(self, done: int) -> Columns:
        table = super().table(done)
        return table | {"Q": self._range.stretch(table["Q"]), "bonus": self._range.size * table["bonus"]}

    def facts(self, i: int) -> dict[str, Any]:
        return super().facts(i) | {"counted as": self._range.stretch(self._shares)}


class Ucb1Tuned(_RangedBounded):
    kind, title = "ucb1-tuned", "UCB1-tuned"
    formula = "A = argmax [ Q + √(ln t / N · min(¼, V + √(2 ln t / N))) ]"
    about = "UCB1 with a smaller bonus for arms whose rewards vary little. V is an arm's variance so far."
    source = "Auer, Cesa-Bianchi & Fischer (2002), Finite-time analysis of the multiarmed bandit problem"

    @staticmethod
    def player() -> type[Player[Any]]:
        return Ucb1TunedPlayer


class Ucb1TunedPlayer(_RangedPlayer[Ucb1Tuned]):
    def __init__(self, agents: Sequence[Ucb1Tuned], seat: Seat) -> None:
        super().__init__(agents, seat)
        self._squares, self._variances, self._widths = self.zeros().ravel(), self.zeros(), self.zeros()

    def note(self, cells: Ints, shares: Floats, estimates: Floats, step_size: Floats) -> None:
        squares = self._squares[cells]
        squares += step_size * (shares * shares - squares)
        self._squares[cells] = squares
        self._variances.ravel()[cells] = np.maximum(squares - estimates * estimates, 0)
        self._widths.ravel()[cells] = np.sqrt(step_size)

    def bonus(self, t: int) -> Floats:
        bonus: Floats = np.multiply(self._widths, math.sqrt(2 * math.log(t)), out=self.scratch)
        bonus += self._variances
        np.sqrt(np.minimum(bonus, 0.25, out=bonus), out=bonus)
        bonus *= self._widths
        bonus *= math.sqrt(math.log(t))
        return bonus


class KlUcb(_RangedBounded):
    kind, title = "kl-ucb", "KL-UCB"
    formula = "A = argmax max{ q : N · kl(Q, q) ≤ ln t }"
    about = "The highest value that an arm's record leaves plausible. On coins, it tends to the Lai–Robbins bound."
    source = "Garivier & Cappé (2011), The KL-UCB algorithm for bounded stochastic bandits and beyond"

    @staticmethod
    def player() -> type[Player[Any]]:
        return KlUcbPlayer


def _entropy(p: Floats) -> Floats:
    entropy: Floats = -(p * np.log(np.maximum(p, _EDGE)) + (1 - p) * np.log(np.maximum(1 - p, _EDGE)))
    return entropy


def kl_bound(p: Floats, entropy: Floats, allowance: Floats) -> Floats:
    """The largest q with kl(p, q) <= allowance.

    Newton's method in y = −ln(1 − q), where kl is convex, from a start known to be too high.
    """
    allowance = np.maximum(allowance, 1e-12)
    miss = np.maximum(1 - p, _EDGE)
    reach = np.minimum(
        np.sqrt(2 * allowance * np.minimum(miss, 0.25)), allowance + np.sqrt(allowance * (allowance + 2 * p))
    )
    target = allowance + entropy
    y = np.minimum(target / miss, -np.log(np.maximum(miss - reach, 1e-300)))
    for _ in range(_NEWTON_STEPS):
        q = 1 - np.exp(-y)
        y -= (miss * y - p * np.log(q) - target) * q / np.maximum(q - p, _EDGE)
    bound: Floats = np.maximum(1 - np.exp(-y), p)
    return bound


class KlUcbPlayer(_RangedPlayer[KlUcb]):
    def __init__(self, agents: Sequence[KlUcb], seat: Seat) -> None:
        super().__init__(agents, seat)
        self._entropies, self._inverse_counts = self.zeros(), self.zeros()

    def note(self, cells: Ints, shares: Floats, estimates: Floats, step_size: Floats) -> None:
        self._entropies.ravel()[cells] = _entropy(estimates)
        self._inverse_counts.ravel()[cells] = step_size
        self._last_pulled = cells

    def _bounds(self, t: int, cells: Ints) -> Floats:
        bounds = np.empty(len(cells))
        for piece in self.pieces(len(cells)):
            some = cells[piece]
            allowance = math.log(t) * self._inverse_counts.take(some)
            bounds[piece] = kl_bound(self.flat_estimates[some], self._entropies.take(some), allowance)
        return bounds

    def bonus(self, t: int) -> Floats:
        return self._bounds(t, np.arange(self.counts.size)).reshape(self.counts.shape) - self.estimates

    def choose(self, t: int, i: int) -> Ints:
        if t <= self.arms:
            return super().choose(t, i)
        # Solving is dear, but testing a given q is cheap: solve only for arms that can match the last one pulled.
        to_beat = self._bounds(t, self._last_pulled)
        q = np.clip(to_beat - 1e-7, _EDGE, 1 - 1e-7)
        log_miss = np.log(1 - q)
        divergence = self.estimates * (log_miss - np.log(q)) - log_miss - self._entropies
        can_match = (divergence <= math.log(t) * self._inverse_counts) | (self.estimates >= q)
        can_match.ravel()[self._last_pulled] = False
        rivals = np.flatnonzero(can_match)
        self.scratch.fill(-1)
        self.scratch.ravel()[self._last_pulled] = to_beat
        if rivals.size:
            self.scratch.ravel()[rivals] = self._bounds(t, rivals)
        return self.highest(self.scratch, i)
