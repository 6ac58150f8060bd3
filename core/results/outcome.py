"""What one agent did, averaged over runs. Memory grows with steps plus runs, never with their product."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from core.agents.policy import Columns
from core.arrays import Floats, Ints

CURVES = ("reward", "reward_se", "optimal", "optimal_se", "regret", "regret_se")
MAY_BE_ENDLESS = ("bonus", "sd")  # these are ∞ for an untried arm


class MeanAndScatter(NamedTuple):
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

    def merged(self, later: "MeanAndScatter") -> "MeanAndScatter":
        """The update of Chan, Golub and LeVeque (1979)."""
        runs, shift = self.runs + later.runs, later.mean - self.mean
        between = shift * shift * (self.runs * later.runs / runs)
        return MeanAndScatter(runs, self.mean + shift * (later.runs / runs), self.scatter + later.scatter + between)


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

    def means(self, rows: Any, arms: Any = slice(None)) -> Columns:
        """The mean of a bonus or an sd leaves out the runs in which it is ∞, unless that is all of them."""
        sums, runs = {name: values[rows, arms] for name, values in self.sums.items()}, self.runs[rows]
        finite = runs - sums.pop("endless", 0)
        return {
            name: np.where(finite > 0, total / np.maximum(finite, 1), np.inf)
            if name in MAY_BE_ENDLESS
            else total / runs
            for name, total in sums.items()
        }

    def merged(self, later: Self) -> "Tables":
        """`later` may hold only the last checkpoints."""
        shared = slice(len(self.steps) - len(later.steps), None)
        runs, sums = self.runs.copy(), {name: sums.copy() for name, sums in self.sums.items()}
        runs[shared] += later.runs
        for name, total in sums.items():
            total[shared] += later.sums[name]
        return Tables(self.steps, runs, sums, self.by_rank)


@dataclass(frozen=True)
class Scores:
    per_run: Columns
    rounding: dict[str, float]  # for each score, how far rounding alone could have moved it


@dataclass(frozen=True)
class Outcome:
    """Curves have one entry a step. While the first runs are under way, only `ready` of them are filled."""

    runs: int
    steps: int
    ready: int
    best_value: Floats
    reward: Floats
    reward_scatter: Floats  # as in MeanAndScatter
    hits: Floats  # how many runs pulled a best arm
    regret: Floats
    regret_scatter: Floats
    total_pulls: Floats
    score_blocks: tuple[Floats, ...]
    tables: Tables | None
    value_size: float  # of the true values, before `shift`
    scripted_size: float = 0.0  # of a script's rewards, spread over the steps; they may cancel in a run's mean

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

    @cached_property
    def scores_to_rank(self) -> Scores:
        reward, regret = (float(np.abs(self.scores[name]).max()) for name in ("reward", "regret"))
        # A sum's error grows with its terms and with their number. Rewards are summed in two stages.
        epsilon, additions = float(np.finfo(float).eps), math.sqrt(self.steps) + self.steps / 512
        rounding = {
            "reward": epsilon * (4 + additions) * (reward + self.value_size + self.scripted_size + regret / self.steps),
            "optimal": 0.0,
            "regret": epsilon * self.steps * (regret + 2 * self.value_size),
        }
        return Scores(self.scores, rounding)

    def _standard_error(self, scatter: Floats) -> Floats:
        """NaN for a single run."""
        return np.sqrt(scatter / (self.runs * (self.runs - 1) or math.nan))

    def merged(self, later: Self) -> "Outcome":
        """With more runs added."""

        def moments(outcome: Outcome) -> list[MeanAndScatter]:
            return [
                MeanAndScatter(outcome.runs, outcome.best_value, np.zeros(())),
                MeanAndScatter(outcome.runs, outcome.reward, outcome.reward_scatter),
                MeanAndScatter(outcome.runs, outcome.regret, outcome.regret_scatter),
            ]

        best, reward, regret = map(MeanAndScatter.merged, moments(self), moments(later))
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
            max(self.value_size, later.value_size),
            self.scripted_size,
        )
