"""Rewards that are whole multiples of some unit. Counted in that unit, their sums have no rounding error."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Floats

_MOST_UNITS = 9e9  # a million steps of this many are still summed exactly
_DENOMINATORS = sorted(base * 10.0**power for base in (1, 2520) for power in range(13))  # 2520 brings thirds to ninths
_ROUNDING = 4 * float(np.finfo(float).eps)
_SLACK = 1e-9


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
    largest: float = 0.0  # the size of the largest reward, before scale and shift
    slack: float = _SLACK  # among strays, a reward this near a whole number of units counts as that number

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
        return whole if self.complete else np.where(np.abs(units - whole) < self.slack, whole, units)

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

    def holding(self, rewards: Sequence[float]) -> "RewardGrid":
        """Made as much finer as it takes to hold these rewards too. Any that no grid can hold are strays."""
        paid = np.array(rewards)
        values, sizes = (paid - self.shift) / self.scale, (np.abs(paid) + abs(self.shift)) / self.scale

        def held(denominator: float) -> int:
            units = values * denominator
            whole = np.abs(units - np.rint(units)) <= _ROUNDING * sizes * denominator
            return int(np.count_nonzero(whole & (np.abs(units) <= _MOST_UNITS)))

        most = _MOST_UNITS / max(self.largest + abs(self.shift) / self.scale, 1e-12)
        finer = [each for each in _DENOMINATORS if each % self.denominator == 0 and each <= most]
        denominator = max([self.denominator, *finer], key=held)  # the coarsest of those that hold the most
        grid = replace(self, denominator=denominator)
        return grid if held(denominator) == len(rewards) else replace(grid, complete=False, strays_repeat=True)

    @classmethod
    def among_strays(cls, rewards: Sequence[float], strays_repeat: bool) -> "RewardGrid":
        """For these few rewards, where all the others lie on no grid and must not be moved onto this one."""
        grid = cls(complete=False, strays_repeat=strays_repeat).holding(rewards)
        return replace(grid, slack=min(_SLACK, _ROUNDING * grid.denominator * max(map(abs, rewards))))

    def squeezed(self, low: float, size: float) -> "RewardGrid | None":
        """The grid of these rewards once the range from `low`, of this size, is mapped onto 0..1."""
        denominator = common_denominator([self.scale / self.denominator / size, (self.shift - low) / size], 1.0)
        if not denominator and (paid := common_denominator([self.scale / self.denominator, self.shift, low, size])):
            denominator = round(size * paid)  # such as elevenths, for whole rewards from 0 to 11
        return replace(self, denominator=denominator, scale=1.0, shift=0.0, slack=_SLACK) if denominator else None

    def squared(self) -> "RewardGrid | None":
        fits = (self.scale, self.shift) == (1, 0) and self.denominator**2 <= _MOST_UNITS
        return replace(self, denominator=self.denominator**2) if fits else None
