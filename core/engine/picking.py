"""Picking an arm in many runs at once: the highest score, or by chances. Arrays are arms × runs."""

import math
from typing import Any, cast

import numpy as np
from numpy.typing import DTypeLike

from core.arrays import Bools, Floats, Ints, RunningSums
from core.engine.per_arm import Pulled
from core.engine.streams import Die

# Below this many cells a numpy call costs more than its work, so the fewest calls win.
_FEW_CELLS = 800
_MANY_ARMS = 48
# Softmax needs no shift while the top preference is within this of 0.
_SAFE_TOP = 20.0
# A floor keeps clear of subnormal numbers, which are very slow.
_LEAST_EXPONENT = -60.0
# A hair under 1, so that rounding cannot run past the last arm that has any weight.
_ALMOST_ONE = np.array(1 - 2.0**-23)


class _Strip:
    """Lays each run's `weights` end to end, and finds the arm at a given distance along them.

    Many arms are added up in about √k groups, side by side, which takes 2√k calls in place of k.
    """

    def __init__(self, arms: int, width: int, dtype: DTypeLike) -> None:
        self._size = arms if arms < _MANY_ARMS else math.isqrt(arms - 1) + 1
        self._grouped = arms > self._size
        groups = np.zeros((-(-arms // self._size), self._size, width), dtype)
        self.weights: Any = groups.reshape(-1, width)[:arms]
        if self._grouped:
            self._by_place = groups.swapaxes(0, 1)
            self._within = np.empty(self._by_place.shape, dtype)
            self._starts = np.zeros((len(groups) + 1, width), dtype)
            self._ends, self._columns = self._starts[1:], np.arange(width)
            self._passes = [RunningSums(self._within, self._within), RunningSums(self._within[-1], self._ends)]
        else:
            self._ends = np.empty_like(self.weights)
            self._passes = [RunningSums(self.weights, self._ends)]
        self.total: Any = self._ends[-1]
        self._beyond = np.empty(self._ends.shape, dtype=bool)

    def add_up(self) -> None:
        if self._grouped:
            self._within[...] = self._by_place
        for add in self._passes:
            add()

    def find(self, distance: Floats) -> Ints:
        mark = distance.astype(self.total.dtype)
        found: Ints  # an arm, or else a group
        if self._beyond.size < _FEW_CELLS:
            found = np.greater(self._ends, mark, self._beyond).argmax(0)
        else:
            found = np.add.reduce(np.less_equal(self._ends, mark, self._beyond).view(np.uint8), 0, np.uint8)
        if self._grouped:
            group = found.astype(np.intp)
            ends = self._within[:, group, self._columns] + self._starts[group, self._columns]
            found = group * self._size + (ends > mark).argmax(0)
        return cast(Ints, found)


def either(condition: Bools, chosen: Ints, otherwise: Ints) -> Ints:
    """`chosen if condition else otherwise`, in each run."""
    if len(condition) < _FEW_CELLS:
        return np.where(condition, chosen, otherwise)
    # Arithmetic on small integers, since np.where stumbles over a random mask.
    picked: Ints = chosen - otherwise
    picked *= condition.view(np.uint8)
    picked += otherwise
    return picked


class Maximum:
    """Picks each run's highest score. `at_top` keeps which arms had it."""

    def __init__(self, arms: int, width: int, tie_breaker: Die | None) -> None:
        """With no `tie_breaker`, the first of the tied arms wins."""
        self.at_top = np.zeros((arms, width), dtype=bool)
        self._flags = self.at_top.view(np.uint8)
        self._arms, self._width, self._tie_breaker = arms, width, tie_breaker
        self._tied = _Strip(arms, width, np.min_scalar_type(arms))
        if arms < _MANY_ARMS:
            self._numbers = np.repeat(np.arange(arms, dtype=np.uint8), width).reshape(arms, width)

    def pick(self, scores: Floats) -> Ints:
        at_top = np.equal(scores, np.maximum.reduce(scores), self.at_top)
        if np.count_nonzero(at_top) > self._width:
            return self._among_ties()
        # Each run has just one flag, and argmax down the first axis is slow at finding it.
        picked: Ints
        if at_top.size < _FEW_CELLS:
            picked = at_top.argmax(0)
        elif self._arms < _MANY_ARMS:
            picked = np.maximum.reduce(np.multiply(self._flags, self._numbers, self._tied.weights))
        else:
            arms, columns = np.divmod(np.flatnonzero(at_top), self._width)
            picked = np.zeros(self._width, np.intp)
            picked[columns] = arms
        return picked

    def _among_ties(self) -> Ints:
        tied = self._tied
        tied.weights[...] = self._flags
        tied.add_up()
        return tied.find(self._tie_breaker.roll() * tied.total if self._tie_breaker else np.zeros(self._width))


class Chances(_Strip):
    """π: a chance for each arm in each run. They are kept as float32 weights, whose exp is several times faster."""

    __array_ufunc__ = None  # so that `array * chances` comes to __rmul__

    def __init__(self, arms: int, width: int, die: Die) -> None:
        super().__init__(arms, width, np.float32)
        self._die = die
        self._shifted: Floats | None = None
        self._product = np.empty((arms, width))
        self._floor = np.full(width, _LEAST_EXPONENT)  # np.maximum is slower with a single number
        self.weights[...] = 1
        self.add_up()

    def softmax(self, preferences: Floats) -> None:
        """π ∝ exp(preferences). Subtracting a run's top preference changes no chance, and is needed only far from 0."""
        if self._shifted is None and not (
            np.maximum.reduce(preferences, None) <= _SAFE_TOP and np.minimum.reduce(preferences, None) >= -_SAFE_TOP
        ):
            self._shifted = np.empty(preferences.shape)
        if self._shifted is not None:
            # Runs near 0 are left as they are, so that their bits do not depend on their neighbours.
            top = np.maximum.reduce(preferences)
            top *= np.abs(top) > _SAFE_TOP
            preferences = np.maximum(np.subtract(preferences, top, self._shifted), self._floor, out=self._shifted)
        self.weights[...] = preferences
        np.exp(self.weights, self.weights)
        self.add_up()

    def mix_with_even(self, share: Any) -> None:
        """π ← (1 − share) π + share / k."""
        self.weights *= ((1 - share) / self.total.astype(float)).astype(np.float32)
        self.weights += np.asarray(share / len(self.weights), dtype=np.float32)
        self.add_up()

    def draw(self) -> Ints:
        distance = self._die.roll() * _ALMOST_ONE
        distance *= self.total
        return self.find(distance)

    @property
    def all(self) -> Floats:
        chances: Floats = self.weights.astype(float)
        chances *= 1 / self.total.astype(float)
        return chances

    def __getitem__(self, arm: Pulled) -> Floats:
        chances: Floats = self.weights.ravel()[arm].astype(float) / self.total
        return chances

    def __rmul__(self, factor: Floats) -> Floats:
        """The result holds until the next product."""
        self._product[...] = self.weights  # converting first is quicker than a product of mixed types
        self._product *= factor / self.total
        return self._product
