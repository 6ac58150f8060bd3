"""Array types, and the few array helpers that several parts of the core share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

# numpy converts a Python number anew at each call, which with few runs costs as much as the call itself.
ZERO: Floats = np.array(0.0)
ONE: Floats = np.array(1.0)

# From this size of row, a Python loop over rows beats np.cumsum, which walks down one column at a time.
_WIDE = 128


class RunningSums:
    """Sums `rows` down the first axis into `out` whenever called, the same to the last bit at any width."""

    def __init__(self, rows: NDArray[Any], out: NDArray[Any]) -> None:
        self._rows, self._out = rows, out
        self._sums = list(zip(out, rows[1:], out[1:], strict=False)) if rows[0].size >= _WIDE else []

    def __call__(self) -> None:
        if not self._sums:
            np.add.accumulate(self._rows, 0, self._out.dtype, self._out)
            return
        self._out[0] = self._rows[0]
        for above, row, target in self._sums:
            np.add(above, row, target)


def accumulate_rows(rows: Floats, out: Floats) -> Floats:
    RunningSums(rows, out)()
    return out


def total_of_rows(start: Floats, rows: Floats) -> Floats:
    """`start` plus each row in turn, the same to the last bit at any width."""
    first = rows[0].copy()
    rows[0] += start
    # np.sum goes row by row, except that it adds a single column pairwise.
    total: Floats = rows.sum(axis=0) if rows.shape[1] > 1 else rows.cumsum(axis=0)[-1]
    rows[0] = first
    return total
