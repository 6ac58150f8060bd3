"""Arms as a user describes them: listed one by one, or with means drawn at random."""

import math
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import model_validator

from core.arrays import Floats
from core.bandits.laws import LAWS, Payout
from core.errors import ExperimentError
from core.spec.settings import SMALLEST, Choice, Kind, ListOf, Number, Settings, Table, Text, catalogue
from core.text import show_exactly

MAX_LISTED_VALUES = 100

LAW = Choice(
    "Rewards",
    "The law that an arm's rewards follow around its mean.",
    options={name: law.title for name, law in LAWS.items()},
)


class RewardSettings(Settings):
    """The keys that an arm may give for itself, or the bandit for all its arms."""

    law: Annotated[str | None, LAW] = None
    sd: Annotated[
        float | None, Number("Noise sd", "How far rewards scatter around the mean.", low=0, slider=(0, 5))
    ] = None
    variance: Annotated[float | None, Number(low=0)] = None
    df: Annotated[
        float | None,
        Number("Tails df", "Fewer degrees of freedom give heavier tails.", low=2, above=True, slider=(2.1, 30)),
    ] = None
    values: Annotated[
        tuple[float, ...] | None, ListOf("Values", "The rewards that can come up.", most=MAX_LISTED_VALUES)
    ] = None
    weights: Annotated[
        tuple[float, ...] | None,
        ListOf(
            "Weights",
            "How often each value comes up.",
            each=Number(low=0),
            most=MAX_LISTED_VALUES,
            unset="equal",
        ),
    ] = None

    @model_validator(mode="after")
    def _one_spread(self) -> Self:
        if self.sd is not None and self.variance is not None:
            raise ExperimentError("give sd or variance, not both", "variance")
        return self

    @property
    def given_sd(self) -> float | None:
        return self.sd if self.variance is None else math.sqrt(self.variance)

    def payout(self, shared: "RewardSettings") -> Payout:
        """These settings, with the gaps filled from the bandit's."""
        law = LAWS[self.law or shared.law or "normal"]
        if law.name == "discrete":
            listing = shared if self.values is None else self
            values = listing.values
            if values is None:
                raise ExperimentError("is missing; a discrete arm lists what it can pay", "values")
            weights = self.weights or listing.weights or (1.0,) * len(values)
            if len(weights) != len(values) or not any(weights):
                raise ExperimentError(f"must be {len(values)} numbers, one for each value, and not all 0", "weights")
            total = math.fsum(weights)
            chances = tuple(weight / total for weight in weights)
            return Payout(law, values=values, chances=chances, listed_mean=_exact_mean(values, weights))
        sd = next(sd for sd in (self.given_sd, shared.given_sd, 1.0) if sd is not None)
        df = (self.df or shared.df or 0.0) if law.name == "student-t" else 0.0
        payout = Payout(law, sd if law.takes_sd else 0.0, df)
        law.check(payout)
        return payout


@lru_cache(maxsize=16)
def _exact_mean(values: tuple[float, ...], weights: tuple[float, ...]) -> float:
    """In decimals, as they were typed, so that an arm of 0.1, 0.2 and 0.3 ties with one of mean 0.2."""
    pairs = [(Decimal(str(value)), Decimal(str(weight))) for value, weight in zip(values, weights, strict=True)]
    return float(sum(value * weight for value, weight in pairs) / sum(weight for _, weight in pairs))


def keys_taken(law: str) -> set[str]:
    """The arm keys that mean something under a law."""
    if law == "discrete":
        return {"values", "weights"}
    return {
        "mean",
        *(("sd", "variance") if LAWS[law].takes_sd else ()),
        *(("df",) if law == "student-t" else ()),
    }


class Arm(RewardSettings):
    name: Annotated[str, Text()] = ""
    mean: Annotated[float | None, Number("Mean", "The arm's true value.")] = None

    def resolve(self, shared: RewardSettings) -> tuple[Payout, float]:
        payout = self.payout(shared)
        law = payout.law
        taken = keys_taken(law.name)
        for key in ("mean", "sd", "variance", "df", "values", "weights"):
            if key not in taken and getattr(self, key) is not None:
                raise ExperimentError(f"does not apply to {law.name}, which is set by {', '.join(sorted(taken))}", key)
        if payout.values:
            return payout, payout.listed_mean
        if self.mean is None:
            raise ExperimentError("is missing", "mean")
        require_mean_fits(payout, self.mean, "mean")
        return payout, self.mean

    def as_data(self) -> dict[str, Any]:
        data = super().as_data()
        return {key: data[key] for key in ("name", "law", "mean") if key in data} | data


def require_mean_fits(payout: Payout, mean: float, *path: str | int) -> None:
    low, high = payout.law.mean_limits(payout)
    if not low <= mean <= high:
        allowed = f"at least {low:.4g}" if math.isinf(high) else f"from {low:.4g} to {high:.4g}"
        spread = f" with sd {payout.sd:g}" if payout.law.takes_sd else ""
        raise ExperimentError(f"must be {allowed} for {payout.law.name}{spread}, not {show_exactly(mean)}", *path)


@dataclass(frozen=True)
class _ArmOrMean(Table):
    def check(self, value: Any) -> Settings:
        return super().check({"mean": value} if isinstance(value, int | float) else value)


ARM_LIST = ListOf(each=_ArmOrMean(of=Arm))


class Means(Kind):
    """Where drawn means come from."""

    tag: ClassVar[str] = "from"

    def fill(self, source: np.random.Generator, out: Floats) -> None:
        raise NotImplementedError

    def extent(self, sds: float = math.inf) -> tuple[float, float]:
        """The least and the most that is drawn, counting a normal's tails out to `sds`."""
        raise NotImplementedError


class NormalMeans(Means):
    kind, title = "normal", "Normal"
    mean: Annotated[float, Number("Centre", "The average of the drawn means.", slider=(-5, 5))] = 0.0
    sd: Annotated[float, Number("Spread", "How far apart the drawn means lie (sd).", low=0, slider=(0, 5))] = 1.0

    def fill(self, source: np.random.Generator, out: Floats) -> None:
        out[...] = source.normal(self.mean, self.sd, out.shape)

    def extent(self, sds: float = math.inf) -> tuple[float, float]:
        reach = sds * self.sd if self.sd else 0.0
        return self.mean - reach, self.mean + reach


class UniformMeans(Means):
    kind, title = "uniform", "Uniform"
    low: Annotated[float, Number("Lowest", "The least that a mean can be.", slider=(0, 1))] = 0.0
    high: Annotated[float, Number("Highest", "The most that a mean can be.", slider=(0, 1))] = 1.0

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.high < self.low:
            raise ExperimentError(f"must be at least low ({self.low:g}), not {self.high:g}", "high")
        return self

    def fill(self, source: np.random.Generator, out: Floats) -> None:
        out[...] = source.uniform(self.low, self.high, out.shape)

    def extent(self, sds: float = math.inf) -> tuple[float, float]:
        return self.low, self.high


class BetaMeans(Means):
    kind, title = "beta", "Beta"
    a: Annotated[float, Number("a", "Larger pulls the means toward 1.", low=SMALLEST, slider=(0.1, 10))] = 1.0
    b: Annotated[float, Number("b", "Larger pulls the means toward 0.", low=SMALLEST, slider=(0.1, 10))] = 1.0

    def fill(self, source: np.random.Generator, out: Floats) -> None:
        out[...] = source.beta(self.a, self.b, out.shape)

    def extent(self, sds: float = math.inf) -> tuple[float, float]:
        return 0.0, 1.0


MEANS = catalogue(NormalMeans, UniformMeans, BetaMeans)
