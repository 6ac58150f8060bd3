"""The true values of one run, with no agent playing, and the lower bound on regret that they imply."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints
from core.bandits.bandit import Bandit
from core.bandits.environment import Environment
from core.bandits.laws import Payout
from core.engine.streams import Dice
from core.stopping import check_stop

_HISTORY_CELLS = 1_500_000


def truth_columns(bandit: Bandit) -> tuple[str, ...]:
    """What a table shows of the truth. Under drift, earlier pulls had other gaps, so N × Δ is not the regret."""
    return ("q*", "Δ") if bandit.drift else ("q*", "Δ", "N×Δ")


@dataclass(frozen=True)
class TrueArms:
    """Every arm as it is at one step of one run."""

    bandit: Bandit
    step: int
    means: Floats  # before scale and shift
    payout_places: Ints  # in the bandit's `payouts`

    @property
    def payouts(self) -> list[Payout]:
        return [self.bandit.payouts[place] for place in self.payout_places.tolist()]

    @property
    def values(self) -> Floats:
        """q*, as paid."""
        values: Floats = self.bandit.paid(self.means)
        return values

    @property
    def gaps(self) -> Floats:
        return self.bandit.gaps(self.means.max(), self.means)


@dataclass(frozen=True)
class TruthHistory:
    """The arms of one run at some steps: all of them where they fit, and both sides of each sudden change."""

    bandit: Bandit
    steps: Ints
    means: Floats  # steps × arms
    payout_places: Ints

    @cached_property
    def extremes(self) -> Floats:
        """Each arm's lowest mean, and its highest."""
        return np.array([self.means.min(axis=0), self.means.max(axis=0)])

    def at(self, step: int) -> TrueArms:
        """The last that it has, up to a step."""
        row = max(0, int(np.searchsorted(self.steps, step, side="right")) - 1)
        unchanged = not (self.bandit.drift and self.bandit.drift.glides) and (
            row + 1 < len(self.steps) and np.array_equal(self.means[row], self.means[row + 1])
        )
        shown_step = max(1, step) if unchanged else int(self.steps[row])
        return TrueArms(self.bandit, shown_step, self.means[row], self.payout_places[row])


def opening(bandit: Bandit, seed: int, run: int) -> TrueArms:
    """The arms at step 1 of a run (from 0)."""
    truth = Environment(bandit, Dice(seed, range(run, run + 1))).skip(1)[0]
    return TrueArms(bandit, 1, truth.means[:, 0], truth.payouts[:, 0])


def truth_history(bandit: Bandit, seed: int, run: int, steps: int) -> Iterator[TruthHistory]:
    """Yields the history so far, now and then."""
    environment = Environment(bandit, Dice(seed, range(run, run + 1)))
    room = min(20_000, _HISTORY_CELLS // bandit.arm_count) if bandit.drift else 2
    changes = bandit.drift.change_points(steps)[: room // 2] if bandit.drift else ()
    evenly = np.linspace(1, steps, min(steps, room)).round().astype(int).tolist()
    wanted = np.array(sorted({*evenly, *changes, *(step + 1 for step in changes)}))
    means = np.zeros((len(wanted), bandit.arm_count))
    places = np.zeros(means.shape, np.min_scalar_type(len(bandit.payouts)))
    done = 0
    for row, step in enumerate(wanted.tolist()):
        while done < step:
            check_stop()
            truths = environment.skip(min(step - done, max(1, 5000 // bandit.arm_count)))
            done += len(truths)
        means[row], places[row] = truths[-1].means[:, 0], truths[-1].payouts[:, 0]
        if row % 64 == 63 or step == steps:
            yield TruthHistory(bandit, wanted[: row + 1], means[: row + 1], places[: row + 1])


def _divergence(payout: Payout, mean: float, best: float) -> float | None:
    """KL from an arm's law to the same law with the best mean. It is ∞ if that law cannot have such a mean."""

    def part(p: float, q: float) -> float:
        return 0.0 if p == 0 else math.inf if q <= 0 else p * (math.log(p) - math.log(q))

    match payout.law.name:
        case "normal":
            return 0.5 * (best - mean) ** 2 / payout.sd**2 if payout.sd**2 else math.inf
        case "bernoulli":
            return part(mean, best) + part(1 - mean, 1 - best) if best <= 1 else math.inf
        case "poisson":
            return part(mean, best) + best - mean
        case "exponential":
            return mean / best - 1 + math.log(best) - math.log(mean) if mean else math.inf
    return None


def lai_robbins(bandit: Bandit, seed: int) -> float | None:
    """C in the bound C ln t on regret for large t (Lai & Robbins, 1985), or None where it does not apply."""
    if bandit.drift or bandit.differs_by_run:
        return None
    arms = opening(bandit, seed, 0)
    best, total = float(arms.means.max()), 0.0
    for payout, mean in zip(arms.payouts, arms.means.tolist(), strict=True):
        if mean < best:
            divergence = _divergence(payout, mean, best)
            if divergence is None or divergence <= 0:
                return None
            total += (best - mean) / divergence
    return total * bandit.scale
