"""The true values of one run, with no agent playing, and the lower bound on regret that they imply."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.bandits.bandit import Bandit
from core.bandits.environment import Environment
from core.bandits.laws import Payout
from core.engine.loop import CheckStop, never_stop
from core.engine.streams import Dice

_SAMPLES = 500
_SAMPLE_CELLS = 200_000


@dataclass(frozen=True)
class TruthHistory:
    """The true means, before scale and shift, at some steps: steps × arms."""

    steps: Ints
    means: Floats


def opening(bandit: Bandit, seed: int, run: int) -> tuple[list[Payout], Floats]:
    """Each arm's payout and mean at step 1 of a run (from 0)."""
    environment = Environment(bandit, Dice(seed, range(run, run + 1)))
    truth = environment.skip(1)[0]
    return environment.payouts_in(truth), truth.means[:, 0]


def course(
    bandit: Bandit, seed: int, run: int, steps: int, check_stop: CheckStop = never_stop
) -> Iterator[TruthHistory]:
    """Yields the course of the means so far, sampled evenly and on both sides of sudden changes."""
    environment = Environment(bandit, Dice(seed, range(run, run + 1)))
    samples = min(_SAMPLES, _SAMPLE_CELLS // bandit.arm_count)
    changes = bandit.drift.change_points(steps)[: samples // 2] if bandit.drift else ()
    evenly = np.linspace(1, steps, samples).astype(int).tolist()
    wanted = np.array(sorted({*evenly, *changes, *(step + 1 for step in changes)}))
    means = np.zeros((len(wanted), bandit.arm_count))
    done = 0
    for row, step in enumerate(wanted):
        while done < step:
            check_stop()
            truths = environment.skip(min(step - done, max(1, 5000 // bandit.arm_count)))
            done += len(truths)
        means[row] = truths[-1].means[:, 0]
        yield TruthHistory(wanted[: row + 1], means[: row + 1])


def _divergence(payout: Payout, mean: float, best: float) -> float | None:
    """KL from an arm's law to the same law with the best mean."""

    def part(p: float, q: float) -> float:
        return 0.0 if p == 0 else math.inf if q == 0 else p * (math.log(p) - math.log(q))

    match payout.law.name:
        case "normal":
            return 0.5 * (best - mean) ** 2 / payout.sd**2 if payout.sd**2 else math.inf
        case "bernoulli":
            return part(mean, best) + part(1 - mean, 1 - best)
        case "poisson":
            return part(mean, best) + best - mean
        case "exponential":
            return mean / best - 1 + math.log(best) - math.log(mean) if mean else math.inf
    return None


def lai_robbins(bandit: Bandit, seed: int) -> float | None:
    """C in the bound C ln t on regret for large t (Lai & Robbins, 1985), or None where it does not apply."""
    if bandit.drift or bandit.differs_by_run:
        return None
    payouts, means = opening(bandit, seed, 0)
    best, total = float(means.max()), 0.0
    for payout, mean in zip(payouts, means.tolist(), strict=True):
        if mean < best:
            divergence = _divergence(payout, mean, best)
            if divergence is None or divergence <= 0:
                return None
            total += (best - mean) / divergence
    return total * bandit.scale
