"""Solves for KL-UCB's bound: the largest q with N · kl(Q, q) ≤ level, where kl is the divergence between coins."""

import numpy as np

from core.arrays import ONE, Floats, Ints
from core.engine.per_arm import PerArm, Pulled, pieces

_EDGE = 1e-15
_NEWTON_STEPS = 4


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


class KlBounds:
    def __init__(self, Q: PerArm) -> None:
        self._Q = Q
        self._entropy, self._inverse_N, self._found = (PerArm(*Q.all.shape) for _ in range(3))

    def follow(self, arm: Pulled, n: Floats) -> None:
        """Call it once Q has taken in a reward."""
        self._entropy[arm], self._inverse_N[arm], self._last_pulled = _entropy(self._Q[arm]), ONE / n, arm

    def of_all(self, level: float) -> Floats:
        return self._solve(level, np.arange(self._Q.all.size)).reshape(self._Q.all.shape)

    def of_contenders(self, level: float) -> Floats:
        """Solving is dear, but testing a given q is cheap. So an arm that cannot match the last one pulled gets −1."""
        Q, to_beat = self._Q.all, self._solve(level, self._last_pulled)
        q = np.clip(to_beat - 1e-7, _EDGE, 1 - 1e-7)
        log_miss = np.log(1 - q)
        divergence = Q * (log_miss - np.log(q)) - log_miss - self._entropy.all
        can_match = (divergence <= level * self._inverse_N.all) | (q <= Q)
        can_match.ravel()[self._last_pulled] = False
        rivals = np.flatnonzero(can_match)
        self._found.all.fill(-1)
        self._found[self._last_pulled] = to_beat
        if rivals.size:
            self._found[rivals] = self._solve(level, rivals)
        return self._found.all

    def _solve(self, level: float, cells: Ints) -> Floats:
        bounds = np.empty(len(cells))
        for piece in pieces(len(cells)):
            some = cells[piece]
            bounds[piece] = kl_bound(self._Q[some], self._entropy[some], level * self._inverse_N[some])
        return bounds
