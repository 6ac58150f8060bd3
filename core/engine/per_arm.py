"""What lets a rule written for one run play thousands at once. With picking.py, it holds the agents' tuning.

Where a textbook has a number, a policy has an array with an entry for each run. Where it has a table Q(a), a policy
has a PerArm. Several agents of one kind may be stacked side by side, as if they were more runs.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from core.arrays import Floats, Ints
from core.spec.settings import Settings
from core.stopping import check_stop

Pulled = Ints  # the arm that each run pulled, as its cell in any PerArm

_PIECE_CELLS = 24_000
_STEPS_AHEAD = 128
_MANY_RUNS = 400  # from here, `take` with no bounds check beats indexing

S = TypeVar("S", bound=Settings)


class PerArm:
    """A number for each arm in each run. `Q[arm]` is that of the arm just pulled; `Q + bonus` takes every arm."""

    def __init__(self, arms: int, runs: int, start: Any = 0.0) -> None:
        self._cells = np.zeros(arms * runs)
        self.all: Floats = self._cells.reshape(arms, runs)
        self.all += start
        self._many_runs = runs >= _MANY_RUNS

    def __getitem__(self, arm: Pulled) -> Floats:
        return self._cells.take(arm, None, None, "wrap") if self._many_runs else self._cells[arm]

    def __setitem__(self, arm: Pulled, values: Any) -> None:
        self._cells[arm] = values

    def add(self, arm: Pulled, amounts: Any) -> None:
        """`table[arm] += amounts`, in one pass."""
        np.add.at(self._cells, arm, amounts)

    def increased(self, arm: Pulled, amounts: Any) -> Floats:
        """`table[arm] += amounts`, which returns the sums."""
        sums = self[arm]
        sums += amounts
        self._cells[arm] = sums
        return sums

    def plus(self, fresh: Floats) -> Floats:
        """`table + fresh`. To spare the cache it overwrites `fresh`, unless that is a view, as every `all` is."""
        return np.add(self.all, fresh, fresh if fresh.base is None else None)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return self.all

    def __add__(self, other: Any) -> Any:
        return self.all + other

    def __sub__(self, other: Any) -> Any:
        return self.all - other

    def __mul__(self, other: Any) -> Any:
        return self.all * other

    def __truediv__(self, other: Any) -> Any:
        return self.all / other

    def __rsub__(self, other: Any) -> Any:
        return other - self.all

    def __rtruediv__(self, other: Any) -> Any:
        return other / self.all

    __radd__, __rmul__ = __add__, __mul__


class InverseRoots(PerArm):
    """1/√N of each arm, which is looked up when its N changes. An untried arm has 0."""

    def __init__(self, arms: int, runs: int, most_pulls: int) -> None:
        super().__init__(arms, runs)
        self._by_pulls = _inverse_roots(most_pulls)

    def follow(self, arm: Pulled, n: Floats) -> None:
        self._cells[arm] = self._by_pulls[n.astype(np.intp)]


@lru_cache(maxsize=2)
def _inverse_roots(most: int) -> Floats:
    return np.append(0.0, np.sqrt(1 / np.arange(1, most + 1)))


_filled = lru_cache(maxsize=4)(np.full)


def at_most(limit: float, values: Floats) -> Floats:
    """min(limit, value) for each. np.minimum is four times slower with a single number than with an array of them."""
    limits: Floats = _filled(values.shape, limit)
    return np.minimum(values, limits)


def stacked(agents: Sequence[S], runs: int) -> S:
    """One set of settings for them all. A number on which they differ becomes an array, with an entry for each run."""
    columns = {key: [getattr(agent, key) for agent in agents] for key in agents[0].declared()}
    differing = {key: np.repeat(values, runs) for key, values in columns.items() if len(set(values)) > 1}
    assert all(values.dtype == float for values in differing.values())
    return agents[0].model_copy(update=differing)


class Timetable:
    """A function of the step, worked out for many steps in one call. It is given a column of steps."""

    def __init__(self, function: Callable[[Floats], Floats]) -> None:
        self._function, self._first = function, -_STEPS_AHEAD

    def __call__(self, t: int) -> Floats:
        if not 0 <= t - self._first < _STEPS_AHEAD:
            self._first = t
            self._values = self._function(np.arange(t, t + _STEPS_AHEAD, dtype=float)[:, None]).squeeze()
        values: Floats = self._values[t - self._first, ...]
        return values


def pieces(length: int, cells_each: int = 1) -> Iterator[slice]:
    """Cuts dear work into pieces that fit the cache, with a chance to stop before each."""
    size = max(1, _PIECE_CELLS // cells_each)
    for first in range(0, length, size):
        check_stop()
        yield slice(first, first + size)
