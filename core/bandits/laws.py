"""Reward laws. Each turns dice into rewards, and gives its outline for drawing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.engine import sampling
from core.engine.streams import Fill, Purpose, normal, uniform
from core.errors import ExperimentError

_NORMAL = (Purpose.REWARD_NORMAL, normal)
_UNIFORM = (Purpose.REWARD_UNIFORM, uniform)
_SECOND_NORMAL = (Purpose.REWARD_SECOND_NORMAL, normal)
_SECOND_UNIFORM = (Purpose.REWARD_SECOND_UNIFORM, uniform)
_ROOT_3 = math.sqrt(3)
_OUTLINE_POINTS = 61


@dataclass(frozen=True)
class Payout:
    """All that describes an arm but its mean, which may be drawn or drift."""

    law: "Law"
    sd: float = 0.0
    df: float = 0.0
    values: tuple[float, ...] = ()
    chances: tuple[float, ...] = ()
    listed_mean: float = 0.0  # of `values`


class PayoutTable:
    """Payouts as arrays, so that a vector of pulls can look them up."""

    def __init__(self, payouts: Sequence[Payout]) -> None:
        self.sd = np.array([payout.sd for payout in payouts])
        self.df = np.array([payout.df for payout in payouts])
        self.listed_mean = np.array([payout.listed_mean for payout in payouts])
        most = max(len(payout.values) for payout in payouts)
        self.values = np.zeros((most, len(payouts)))
        self.thresholds = np.full((most, len(payouts)), np.inf)
        for place, payout in enumerate(payouts):
            count = len(payout.values)
            if count:
                self.values[:count, place] = payout.values
                self.thresholds[: count - 1, place] = np.cumsum(payout.chances)[:-1]


@dataclass(frozen=True)
class Outline:
    """A law's shape: relative density at each reward, or relative chances if `discrete`."""

    rewards: Floats
    weights: Floats
    discrete: bool = False


Which = Ints | int  # each pull's place in the PayoutTable


class Law:
    name: str
    title: str
    dice: tuple[tuple[Purpose, Fill], ...]
    takes_sd = True
    usual_sd, sd_allowed = 1.0, ""
    whole = False  # whether it pays only whole numbers
    means = (-math.inf, math.inf)

    def __reduce__(self) -> tuple[object, ...]:
        return _law_named, (self.name,)

    def pay(self, mean: Floats, table: PayoutTable, which: Which, dice: Sequence[Floats]) -> Floats:
        raise NotImplementedError

    def allows_sd(self, sd: float) -> bool:
        return True

    def check(self, payout: Payout) -> None:
        if not self.allows_sd(payout.sd):
            raise ExperimentError(f"must be {self.sd_allowed}, not {payout.sd:g}", "sd")

    def mean_limits(self, payout: Payout) -> tuple[float, float]:
        """Where a drawn or drifting mean is held."""
        return self.means

    def held(self, payout: Payout, mean: float) -> float:
        """The nearest mean that it allows."""
        low, high = self.mean_limits(payout)
        return min(max(mean, low), high)

    def spread(self, payout: Payout, mean: float) -> float:
        return payout.sd

    def pay_range(self, payout: Payout, low: float, high: float) -> tuple[float, float]:
        """The least and the most it can pay while its mean stays between `low` and `high`."""
        return (low, high) if self.takes_sd and payout.sd == 0 else self.means

    def outline(self, payout: Payout, mean: float) -> Outline:
        sd = self.spread(payout, mean)
        if sd == 0:
            return Outline(np.array([mean]), np.ones(1), discrete=True)
        low, high = self.pay_range(payout, mean, mean)
        rewards = np.linspace(max(low, mean - 3 * sd), min(high, mean + 3 * sd), _OUTLINE_POINTS)
        # Some densities are infinite at their very edge.
        inside = np.clip(rewards, (rewards[0] + rewards[1]) / 2, (rewards[-2] + rewards[-1]) / 2)
        with np.errstate(all="ignore"):
            log_density = np.nan_to_num(self.log_density(payout, mean, inside))
        return Outline(rewards, np.exp(log_density - log_density.max()))

    def log_density(self, payout: Payout, mean: float, rewards: Floats) -> Floats:
        """Up to a constant."""
        return -0.5 * ((rewards - mean) / payout.sd) ** 2


class _WholeNumbers(Law):
    whole = True

    def outline(self, payout: Payout, mean: float) -> Outline:
        sd = self.spread(payout, mean)
        if not 0 < sd < 8:
            return super().outline(payout, mean)
        rewards = np.arange(max(self.means[0], math.floor(mean - 3 * sd)), math.ceil(mean + 3 * sd) + 1.0)
        log_chance = self.log_density(payout, mean, rewards)
        return Outline(rewards, np.exp(log_chance - log_chance.max()), discrete=True)


class Normal(Law):
    name, title, dice = "normal", "Normal", (_NORMAL,)

    def pay(self, mean: Floats, table: PayoutTable, which: Which, dice: Sequence[Floats]) -> Floats:
        paid: Floats = dice[0] * table.sd[which, ...]  # the dots keep it an array, which multiplies sooner
        paid += mean
        return paid


class RoundedNormal(_WholeNumbers, Normal):
    name, title = "rounded-normal", "Rounded normal"
    sd_allowed = "at least 1 for rounded-normal, or rounding would move the mean"

    def pay(self, mean: Floats, table: PayoutTable, which: Which, dice: Sequence[Floats]) -> Floats:
        return np.rint(super().pay(mean, table, which, dice)) + 0.0  # adding 0 turns −0 into 0

    def allows_sd(self, sd: float) -> bool:
        return sd >= 1


class Uniform(Law):
    name, title, dice = "uniform", "Uniform", (_UNIFORM,)

    def pay(self, mean: Floats, table: PayoutTable, which: Which, dice: Sequence[Floats]) -> Floats:
        paid: Floats = mean + (dice[0] - 0.5) * (2 * _ROOT_3 * table.sd[which])
        return paid

    def pay_range(self, payout: Payout, low: float, high: float) -> tuple[float, float]:
        return low - _ROOT_3 * payout.sd, high + _ROOT_3 * payout.sd

    def log_density(self, payout: Payout, mean: float, rewards: Floats) -> Floats:
        return np.zeros_like(rewards)


class StudentT(Law):
    name, title, dice = "student-t", "Student's t", (_UNIFORM, _SECOND_UNIFORM)

    def pay(self, mean: Floats, table: PayoutTable, which: Which, dice: Sequence[Floats]) -> Floats:
        # Bailey's polar method (1994), scaled to unit variance.
        df = table.df[which]
        radius = np.sqrt((df - 2) * np.expm1(np.log(1 - dice[0]) * (-2 / df)))
        paid: Floats = mean + table.sd[which] * radius * np.cos(2 * np.pi * dice[1], dtype=np.float32)
        return paid

    def check(self, payout: Payout) -> None:
        if not payout.df:
            raise ExperimentError("is missing; student-t needs df above 2", "df")

    def log_density(self, payout: Payout, mean: float, rewards: Floats) -> Floats:
        density: Floats = -(payout.df + 1) / 2 * np.log1p(((rewards - mean) / payout.sd) ** 2 / (payout.df - 2))
        return density


class Bernoulli(Law):
    name, title, dice = "bernoulli", "Bernoulli (0 or 1)", (_UNIFORM,)
    takes_sd, whole, means = False, True, (0.0, 1.0)

    def pay(self, mean: Floats, table: PayoutTable, which: Which, dice: Sequence[Floats]) -> Floats:
        return (dice[0] < mean).astype(float)

    def spread(self, payout: Payout, mean: float) -> float:
        return math.sqrt(max(0, mean * (1 - mean)))

    def outline(self, payout: Payout, mean: float) -> Outline:
        return Outline(np.array([0.0, 1.0]), np.array([1 - mean, mean]), discrete=True)


class Exponential(Law):
    name, title, dice = "exponential", "Exponential", (_UNIFORM,)
    takes_sd, means = False, (0.0, math.inf)

    def pay(self, mean: Floats, table: PayoutTable, which: Which, dice: Sequence[Floats]) -> Floats:
        return mean * -np.log(1 - dice[0])

    def spread(self, payout: Payout, mean: float) -> float:
        return mean

    def log_density(self, payout: Payout, mean: float, rewards: Floats) -> Floats:
        return -rewards / mean


class Poisson(_WholeNumbers):
    name, title, dice = "poisson", "Poisson", (_UNIFORM, _SECOND_UNIFORM)
    takes_sd, means = False, (0.0, math.inf)

    def pay(self, mean: Floats, table: PayoutTable, which: Which, dice: Sequence[Floats]) -> Floats:
        return sampling.poisson(mean, dice[0], dice[1])

    def spread(self, payout: Payout, mean: float) -> float:
        return math.sqrt(mean)

    def log_density(self, payout: Payout, mean: float, rewards: Floats) -> Floats:
        return sampling.poisson_log_chance(np.rint(rewards), mean)


class Gamma(Law):
    name, title, dice = "gamma", "Gamma", (_NORMAL, _UNIFORM)
    sd_allowed = "above 0 for gamma"
    means = (0.0, math.inf)

    def pay(self, mean: Floats, table: PayoutTable, which: Which, dice: Sequence[Floats]) -> Floats:
        shape = (mean / table.sd[which]) ** 2
        paid: Floats = sampling.gamma(shape, dice[0], dice[1]) * (mean / shape)
        return paid

    def allows_sd(self, sd: float) -> bool:
        return sd >= 1e-12

    def mean_limits(self, payout: Payout) -> tuple[float, float]:
        return 1e-6 * payout.sd, math.inf

    def log_density(self, payout: Payout, mean: float, rewards: Floats) -> Floats:
        shape = (mean / payout.sd) ** 2
        offset = rewards / mean - 1
        return (shape - 1) * np.log1p(offset) - shape * offset


class Beta(Law):
    name, title, dice = "beta", "Beta (0 to 1)", (_NORMAL, _UNIFORM, _SECOND_NORMAL, _SECOND_UNIFORM)
    usual_sd, sd_allowed = 0.1, "above 0 and below 0.499 for beta"
    means = (0.0, 1.0)

    def pay(self, mean: Floats, table: PayoutTable, which: Which, dice: Sequence[Floats]) -> Floats:
        size = mean * (1 - mean) / table.sd[which] ** 2 - 1
        return sampling.beta(mean * size, (1 - mean) * size, (dice[0], dice[1]), (dice[2], dice[3]))

    def allows_sd(self, sd: float) -> bool:
        return 1e-6 <= sd < 0.499

    def mean_limits(self, payout: Payout) -> tuple[float, float]:
        # A Beta law needs mean × (1 − mean) > sd².
        variance = payout.sd**2 * 1.001
        low = variance / (0.5 + math.sqrt(0.25 - variance))
        return low, 1 - low

    def log_density(self, payout: Payout, mean: float, rewards: Floats) -> Floats:
        size = mean * (1 - mean) / payout.sd**2 - 1
        return (mean * size - 1) * np.log(rewards) + ((1 - mean) * size - 1) * np.log1p(-rewards)


class Discrete(Law):
    """Listed values. Under drift they all move with the mean."""

    name, title, dice = "discrete", "Listed values", (_UNIFORM,)
    takes_sd = False

    def pay(self, mean: Floats, table: PayoutTable, which: Which, dice: Sequence[Floats]) -> Floats:
        thresholds = table.thresholds.take(np.atleast_1d(which), axis=1)
        outcome = (dice[0] >= thresholds).sum(axis=0)
        paid: Floats = table.values[outcome, which] + (mean - table.listed_mean[which])
        return paid

    def spread(self, payout: Payout, mean: float) -> float:
        return math.sqrt(np.dot((np.array(payout.values) - payout.listed_mean) ** 2, payout.chances))

    def pay_range(self, payout: Payout, low: float, high: float) -> tuple[float, float]:
        paid = [value for value, chance in zip(payout.values, payout.chances, strict=True) if chance]
        return min(paid) + (low - payout.listed_mean), max(paid) + (high - payout.listed_mean)

    def outline(self, payout: Payout, mean: float) -> Outline:
        return Outline(np.array(payout.values) + (mean - payout.listed_mean), np.array(payout.chances), True)


LAWS: dict[str, Law] = {
    law.name: law()
    for law in (
        Normal,
        RoundedNormal,
        Bernoulli,
        Uniform,
        StudentT,
        Exponential,
        Poisson,
        Gamma,
        Beta,
        Discrete,
    )
}


def _law_named(name: str) -> Law:
    return LAWS[name]
