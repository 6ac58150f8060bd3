"""Reduces a block of runs to each agent's Outcome as the steps go by."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core.arrays import Bools, Floats, Ints, accumulate_rows, total_of_rows
from core.bandits.truth import Truth
from core.engine.loop import LONGEST_CHUNK, Chunk, Stack, best_means
from core.results.outcome import MAY_BE_ENDLESS, MeanAndScatter, Outcome, Tables
from core.results.true_values import truth_columns
from core.spec.script import rewards_of


class Tally:
    """A Watcher. Its arrays have the stacked agents on their first axis.

    The runs on each side of `halfway` are summed apart and then merged, just as two blocks would be. So a block
    gives the same bits whether it is played whole or as those two halves.
    """

    def __init__(self, stack: Stack, *, curves: bool, checkpoints: Sequence[int], from_step: int, halfway: int) -> None:
        self._policy, self._bandit, self._from_step = stack.policy, stack.environment.bandit, from_step
        dice = stack.environment.dice
        self._agents, self._runs, self._steps = len(stack.agents), len(dice.runs), stack.policy.T
        self._value_size = 0.0
        self._scripted_size = sum(map(abs, rewards_of(stack.script[: self._steps]))) / self._steps
        self._parts = [slice(halfway), slice(halfway, None)] if halfway else [slice(None)]
        self._done = 0
        self._curves = np.zeros((5, self._agents, self._steps if curves else 0))
        self._best_value = np.zeros(self._steps if curves else 0)
        self._totals = np.zeros((3, dice.width))  # reward, best pulls and regret, over the counted steps
        self._recent_reward, self._regret, self._uncounted_regret = np.zeros((3, dice.width))
        self._tables = _TableTally(stack, checkpoints, self._parts) if checkpoints else None
        self.wanted = frozenset(checkpoints)

    def look(self, t: int, truth: Truth) -> None:
        assert self._tables is not None
        self._tables.look(t, truth)

    def take(self, chunk: Chunk) -> None:
        steps, hits = chunk.steps, (chunk.gaps == 0).view(np.uint8)
        self._done = steps[-1]
        self._value_size = max(self._value_size, float(np.abs(chunk.means[-1]).max()) * self._bandit.scale)
        if self._tables:
            self._tables.take(chunk)
        chunk.gaps[0] += self._regret
        regret = accumulate_rows(chunk.gaps, out=chunk.gaps)
        self._regret = regret[-1].copy()
        self._score(steps, chunk.rewards, hits, regret)
        if not self._best_value.size:
            return
        span = slice(steps[0] - 1, steps[-1])
        best = best_means(chunk.truths)[:, None, : self._runs]
        self._best_value[span] = self._moments(self._bandit.paid(best)).mean[:, 0]
        reward_mean, reward_scatter, hit_count, regret_mean, regret_scatter = self._curves[:, :, span].swapaxes(1, 2)
        _, reward_mean[:], reward_scatter[:] = self._moments(self._by_agent(chunk.rewards))
        _, regret_mean[:], regret_scatter[:] = self._moments(self._by_agent(regret))
        hit_count[:] = self._by_agent(hits).sum(axis=2, dtype=np.uint16)

    def _score(self, steps: range, rewards: Floats, hits: Any, regret: Floats) -> None:
        """Adds one step after another, so that a run's scores round alike in chunks of any length or width."""
        skipped = min(max(0, self._from_step - steps[0]), len(steps))
        if skipped:
            self._uncounted_regret = regret[skipped - 1].copy()
        if skipped == len(steps):
            return
        self._recent_reward = total_of_rows(self._recent_reward, rewards[skipped:])
        # Short sums first: a million rewards near 1e6, added one by one, would lose digits.
        if steps[-1] % LONGEST_CHUNK == 0 or steps[-1] == self._steps:
            self._totals[0] += self._recent_reward
            self._recent_reward[:] = 0
        self._totals[1] += hits[skipped:].sum(axis=0, dtype=np.uint8)
        self._totals[2] = self._regret - self._uncounted_regret

    def _by_agent(self, columns: Any) -> Any:
        return columns.reshape(-1, self._agents, self._runs)

    def _moments(self, values: Floats) -> MeanAndScatter:
        """Over the last axis. Overwrites `values`."""
        first, *later = (MeanAndScatter.of(values[..., part]) for part in self._parts)
        return first.merged(*later) if later else first

    def results(self) -> list[Outcome]:
        finished = self._done == self._steps
        counted = max(1, self._steps - self._from_step + 1)
        scores = self._by_agent(self._totals / [[counted], [counted], [1]] if finished else self._totals)
        pulls = self._by_agent(self._policy.N.all).sum(axis=2) if finished else np.zeros((0, self._agents))
        return [
            Outcome(
                self._runs,
                self._steps,
                self._done,
                self._best_value,
                reward=reward,
                reward_scatter=reward_scatter,
                hits=hits,
                regret=regret,
                regret_scatter=regret_scatter,
                total_pulls=pulls[:, place],
                score_blocks=(scores[:, place],),
                tables=self._tables.result(place) if self._tables else None,
                value_size=self._value_size,
                scripted_size=self._scripted_size,
            )
            for place, (reward, reward_scatter, hits, regret, regret_scatter) in enumerate(self._curves.swapaxes(0, 1))
        ]


def _count(flags: Bools) -> Ints:
    """Over the runs of a block."""
    count: Ints = flags.view(np.uint8).sum(axis=-1, dtype=np.uint16)
    return count


class _TableTally:
    """Sums the agent's table over runs at each checkpoint, beside the truth."""

    def __init__(self, stack: Stack, checkpoints: Sequence[int], parts: list[slice]) -> None:
        self._policy, self._bandit, self._parts = stack.policy, stack.environment.bandit, parts
        self._agents, self._runs, arms = len(stack.agents), len(stack.environment.dice.runs), stack.policy.k
        self._steps = np.array(checkpoints)
        self._rows = {step: row for row, step in enumerate(checkpoints)}
        self._by_rank, drifts = self._bandit.differs_by_run, self._bandit.drift is not None
        self._shown = stack.agents[0].shown
        self._names = (*self._shown, *truth_columns(self._bandit), "pulls", "untried", "endless")
        self._sums = np.zeros((len(checkpoints), len(self._names), arms, self._agents))
        self._arranged = np.empty((len(self._shown), arms, self._agents, self._runs))
        self._ones = np.ones(self._runs)  # a dot product is the quickest sum
        self._truth_now: Truth | None = None
        self._some_untried = True
        # Where ranks change, a pull counts for the rank that its arm had at the time.
        self._pulls_by_rank = np.zeros(arms * self._agents) if self._by_rank and drifts else None

    def _arrange(self, table: Floats, truth: Truth, out: Floats) -> Floats:
        """Into arms (or ranks) × agents × runs."""
        if self._by_rank:
            table.take(truth.by_rank, out=out.reshape(table.shape), mode="wrap")
        else:
            out.reshape(table.shape)[...] = table
        return out

    def _total(self, values: Floats, weights: Floats) -> Floats:
        first, *later = [np.vecdot(values[..., part], weights[..., part]) for part in self._parts]
        total: Floats = sum(later, first)
        return total

    def look(self, t: int, truth: Truth) -> None:
        if truth is not self._truth_now:
            self._truth_now = truth
            means = self._arrange(truth.means, truth, self._arranged[0])
            self._gaps = self._bandit.gaps(truth.best.reshape(self._agents, -1), means)
            self._truth = self._total(self._bandit.paid(means), self._ones), self._total(self._gaps, self._ones)
        table, sums, column = self._policy.table(t), self._sums[self._rows[t]], self._names.index
        for name, arranged in zip(self._shown, self._arranged, strict=True):
            self._arrange(table[name], truth, arranged)
            if name in MAY_BE_ENDLESS and table[name].max() == np.inf:
                endless = arranged == np.inf
                arranged[endless], sums[column("endless")] = 0, _count(endless)
        sums[: len(self._shown)] = self._total(self._arranged, self._ones)
        sums[column("q*")], sums[column("Δ")] = self._truth
        pulls = self._arranged[column("N")]
        if "N×Δ" in self._names:
            sums[column("N×Δ")] = self._total(pulls, self._gaps)
        sums[column("pulls")] = sums[column("N")]
        if self._some_untried:
            sums[column("untried")] = untried = _count(pulls == 0)
            self._some_untried = bool(untried.any())

    def take(self, chunk: Chunk) -> None:
        if self._pulls_by_rank is None:
            return
        arms = self._policy.k
        offsets = np.repeat(np.arange(self._agents) * arms, self._runs)
        for t, truth, pulled in zip(chunk.steps, chunk.truths, chunk.means, strict=True):
            ranks = (truth.means > pulled).view(np.uint8).sum(axis=0, dtype=np.min_scalar_type(arms))
            self._pulls_by_rank += np.bincount(ranks + offsets, minlength=len(self._pulls_by_rank))
            if t in self._rows:
                self._sums[self._rows[t], self._names.index("pulls")] = self._pulls_by_rank.reshape(-1, arms).T

    def result(self, place: int) -> Tables:
        sums = dict(zip(self._names, self._sums[..., place].swapaxes(0, 1), strict=True))
        return Tables(self._steps, np.full(len(self._steps), self._runs), sums, self._by_rank)
