"""Rewards that are whole multiples of some unit. Counted in that unit, their sums have no rounding error."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Floats

_MOST_UNITS = 9e9  # a million steps of this many are still summed exactly
_DENOMINATORS = sorted(base * 10.0**power for base in (1, 2520) for power in range(13))  # 2520 brings thirds to ninths
_ROUNDING = 4 * np.finfo(float).eps


def common_denominator(values: Iterable[float], largest: float = 0.0) -> float | None:
    """One that makes all these values whole. `largest` is the size of any other reward to be counted."""
    listed = np.abs(np.fromiter(values, float))
    largest = max(largest, listed.max(initial=0))
    for denominator in _DENOMINATORS:
        units = listed * denominator
        if largest * denominator <= _MOST_UNITS and (np.abs(units - np.rint(units)) <= _ROUNDING * units).all():
            return denominator
    return None


@dataclass(frozen=True)
class RewardGrid:
    """A reward on the grid is (a whole number / denominator) × scale + shift."""

    denominator: float = 1.0
    scale: float = 1.0
    shift: float = 0.0
    complete: bool = True  # if not, some arms pay rewards that lie off it
    strays_repeat: bool = False  # whether any such reward can come twice

    @cached_property
    def _plain(self) -> bool:
        return (self.denominator, self.scale, self.shift) == (1, 1, 0)

    @cached_property
    def _numbers(self) -> tuple[Floats, ...]:
        """As arrays, which numpy takes in sooner."""
        return tuple(map(np.array, (self.denominator, self.scale, self.shift, self.denominator / self.scale)))

    def units(self, rewards: Floats) -> Floats:
        if self._plain:
            return rewards
        _, _, shift, per_reward = self._numbers
        units = (rewards - shift if self.shift else rewards) * per_reward
        whole: Floats = np.rint(units)
        return whole if self.complete else np.where(np.abs(units - whole) < 1e-9, whole, units)

    def mean(self, total_units: Floats, count: Floats) -> Floats:
        """Equal fractions, such as 1/3 and 2/6, give the very same float. It overwrites `total_units`."""
        if self._plain:
            return np.divide(total_units, count, total_units)
        mean, (denominator, scale, shift, _) = total_units, self._numbers
        mean /= count if self.denominator == 1 else count * denominator
        if self.scale != 1:
            mean *= scale
        if self.shift:
            mean += shift
        return mean

    def squeezed(self, low: float, size: float) -> "RewardGrid | None":
        """The grid of these rewards once the range from `low`, of this size, is mapped onto 0..1."""
        denominator = common_denominator([self.scale / self.denominator / size, (self.shift - low) / size], 1.0)
        if not denominator and (paid := common_denominator([self.scale / self.denominator, self.shift, low, size])):
            denominator = round(size * paid)  # such as elevenths, for whole rewards from 0 to 11
        return replace(self, denominator=denominator, scale=1.0, shift=0.0) if denominator else None

    def squared(self) -> "RewardGrid | None":
        fits = (self.scale, self.shift) == (1, 0) and self.denominator**2 <= _MOST_UNITS
        return replace(self, denominator=self.denominator**2) if fits else None
