"""The truth at one step."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints

# For few arms in many runs, comparing every pair of rows is quicker than sorting each column.
_FEW_ARMS, _MANY_RUNS = 32, 512


@dataclass(frozen=True)
class Truth:
    """Arrays are arms × runs, before `scale` and `shift`. Steps between changes share one Truth."""

    means: Floats
    payouts: Ints  # each arm's place in the bandit's list of payouts

    @cached_property
    def best(self) -> Floats:
        best: Floats = self.means.max(axis=0)
        return best

    @cached_property
    def by_rank(self) -> Ints:
        """Flat indices that put each run's arms in order, best first."""
        arms, width = self.means.shape
        if arms > _FEW_ARMS or width < _MANY_RUNS:
            return np.ascontiguousarray(np.argsort(-self.means, axis=0, kind="stable") * width + np.arange(width))
        ranks = np.zeros((arms, width), np.uint8)
        for arm in range(1, arms):
            ahead = self.means[:arm] >= self.means[arm]
            ranks[arm] = ahead.view(np.uint8).sum(axis=0, dtype=np.uint8)
            ranks[:arm] += (~ahead).view(np.uint8)
        cells = np.empty((arms, width), np.intp)
        cells.ravel()[ranks.astype(np.intp) * width + np.arange(width)] = np.arange(cells.size).reshape(cells.shape)
        return cells
