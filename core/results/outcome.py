"""What one agent did, averaged over runs. Memory grows with steps plus runs, never with their product."""

import math
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np

from core.agents.base import Columns
from core.arrays import Floats, Ints

CURVES = ("reward", "reward_se", "optimal", "optimal_se", "regret", "regret_se")


def critical_value(runs: int) -> float:
    """The standard errors on each side of a 95% interval: Student's t with runs − 1 degrees of freedom."""
    df = runs - 1
    if df < 10:
        return (math.nan, 12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.3060, 2.2622)[df]
    z = NormalDist().inv_cdf(0.975)
    # Fisher's expansion in 1/df; Abramowitz & Stegun 26.7.5.
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
    )
    return z + sum(term / df**power for power, term in enumerate(terms, 1))


class Moments(NamedTuple):
    """A mean over runs, and the sum of squared distances from it, which stays exact at means near 1e6."""

    runs: int
    mean: Floats
    scatter: Floats

    @classmethod
    def of(cls, values: Floats) -> Self:
        """Over the last axis. Overwrites `values`."""
        runs = values.shape[-1]
        mean = values.sum(axis=-1) / runs
        values -= mean[..., None]
        return cls(runs, mean, np.vecdot(values, values))

    def merged(self, later: "Moments") -> "Moments":
        """The update of Chan, Golub and LeVeque (1979)."""
        runs, shift = self.runs + later.runs, later.mean - self.mean
        between = shift * shift * (self.runs * later.runs / runs)
        return Moments(runs, self.mean + shift * (later.runs / runs), self.scatter + later.scatter + between)


@dataclass(frozen=True)
class Tables:
    """Per-arm sums over runs at some checkpoints. Arrays in `sums` are checkpoints × arms."""

    steps: Ints
    runs: Ints  # how many runs each checkpoint holds
    sums: Columns
    by_rank: bool  # if so, column 0 is each run's best arm, and so on

    def row_at(self, step: int) -> int:
        """The last checkpoint that is not after a step."""
        return int(np.searchsorted(self.steps, step, side="right")) - 1

    def means(self, row: int) -> Columns:
        return {name: sums[row] / self.runs[row] for name, sums in self.sums.items()}

    def merged(self, later: Self) -> "Tables":
        """`later` may hold only the last checkpoints."""
        shared = slice(len(self.steps) - len(later.steps), None)
        runs, sums = self.runs.copy(), {name: sums.copy() for name, sums in self.sums.items()}
        runs[shared] += later.runs
        for name, total in sums.items():
            total[shared] += later.sums[name]
        return Tables(self.steps, runs, sums, self.by_rank)


@dataclass(frozen=True)
class Outcome:
    """Curves have one entry a step. While the first runs are under way, only `ready` of them are filled."""

    runs: int
    steps: int
    ready: int
    best_value: Floats
    reward: Floats
    reward_scatter: Floats  # as in Moments
    hits: Floats  # how many runs pulled a best arm
    regret: Floats
    regret_scatter: Floats
    total_pulls: Floats
    score_blocks: tuple[Floats, ...]
    tables: Tables | None

    @cached_property
    def optimal(self) -> Floats:
        return self.hits / self.runs

    @property
    def pulls(self) -> Floats:
        """The mean final N of each arm."""
        return self.total_pulls / self.runs

    @property
    def reward_se(self) -> Floats:
        return self._standard_error(self.reward_scatter)

    @property
    def optimal_se(self) -> Floats:
        return self._standard_error(self.hits * (1 - self.optimal))

    @property
    def regret_se(self) -> Floats:
        return self._standard_error(self.regret_scatter)

    @cached_property
    def scores(self) -> Columns:
        """For each run, over the counted steps: its mean reward, its share of best pulls and its total regret."""
        return dict(zip(("reward", "optimal", "regret"), np.concatenate(self.score_blocks, axis=1), strict=True))

    def _standard_error(self, scatter: Floats) -> Floats:
        """NaN for a single run."""
        return np.sqrt(scatter / (self.runs * (self.runs - 1) or math.nan))

    def merged(self, later: Self) -> "Outcome":
        """With more runs added."""

        def moments(outcome: Outcome) -> list[Moments]:
            return [
                Moments(outcome.runs, outcome.best_value, np.zeros(())),
                Moments(outcome.runs, outcome.reward, outcome.reward_scatter),
                Moments(outcome.runs, outcome.regret, outcome.regret_scatter),
            ]

        best, reward, regret = map(Moments.merged, moments(self), moments(later))
        return Outcome(
            best.runs,
            self.steps,
            self.ready,
            best.mean,
            reward.mean,
            reward.scatter,
            self.hits + later.hits,
            regret.mean,
            regret.scatter,
            self.total_pulls + later.total_pulls,
            self.score_blocks + later.score_blocks,
            self.tables.merged(later.tables) if self.tables and later.tables else None,
        )
