"""The description of a bandit, and what follows from it without any dice."""

import itertools
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, Self

from pydantic import model_validator

from core.bandits.arms import (
    ARM_LIST,
    MEANS,
    Arm,
    Means,
    NormalMeans,
    RewardSettings,
    require_mean_fits,
)
from core.bandits.drifts import DRIFTS, Drift, Redraw, Schedule
from core.bandits.laws import Payout
from core.spec.settings import MAX_ARMS, SMALLEST, Kind, Number, OneOf, Refusal, Setting, Switch

ARM_COUNT = Number("Arms", "How many arms there are.", low=1, high=MAX_ARMS, whole=True, slider=(2, 1000), log=True)
_HOW_TO_LIST = "to list the means, write arms = [1, 2, 3]"


@dataclass(frozen=True)
class _CountOrList(Setting):
    def check(self, value: Any) -> Any:
        return (ARM_LIST if isinstance(value, list | tuple) else ARM_COUNT).check(value)


@dataclass(frozen=True, kw_only=True)
class _MeansSource(OneOf):
    def check(self, value: Any) -> Kind:
        if isinstance(value, list):
            raise Refusal(f"says where drawn means come from; {_HOW_TO_LIST}")
        return super().check(value)


@dataclass(frozen=True)
class Phase:
    """Every arm's payout and mean, at the start or after a scheduled change. Drawn means are None."""

    payouts: tuple[Payout, ...]
    means: tuple[float, ...] | None


class Bandit(RewardSettings):
    arms: Annotated[int | tuple[Arm, ...], _CountOrList()] = 10
    means: Annotated[
        Means, _MeansSource("Means from", "The law that the true means are drawn from.", kinds=MEANS, tag="from")
    ] = NormalMeans()
    redraw: Annotated[bool, Switch("New means each run", "Off: one draw serves all the runs.")] = True
    scale: Annotated[
        float,
        Number("Scale", "Every reward is multiplied by this.", low=SMALLEST, slider=(0.01, 100), log=True),
    ] = 1.0
    shift: Annotated[float, Number("Shift", "This is added to every reward.", slider=(-100, 100))] = 0.0
    drift: Annotated[
        Drift | None, OneOf("Drift", "How the true means change over time.", kinds=DRIFTS, unset="Stationary")
    ] = None

    @model_validator(mode="after")
    def _laws_fit(self) -> Self:
        start = self.phases[0]
        if self.values and not self.listed and not any(each.values for row in self.phases for each in row.payouts):
            raise Refusal(f'needs law = "discrete"; {_HOW_TO_LIST}', "values")
        if start.means is None or isinstance(self.drift, Redraw):
            low, high = self.means.extent(sds=3)
            for law in {payout.law for payout in start.payouts}:
                if low < law.means[0] or high > law.means[1]:
                    raise Refusal(
                        f"draws from about {low:g} to {high:g}, but {law.name} means lie from {law.means[0]:g} "
                        f'to {law.means[1]:g}; try {{ from = "uniform", low = 0, high = 1 }}',
                        "means",
                    )
        return self

    @property
    def arm_count(self) -> int:
        return self.arms if isinstance(self.arms, int) else len(self.arms)

    @property
    def listed(self) -> tuple[Arm, ...]:
        return () if isinstance(self.arms, int) else self.arms

    @property
    def arm_names(self) -> list[str]:
        names = [arm.name for arm in self.listed] or [""] * self.arm_count
        return [name or str(number) for number, name in enumerate(names, 1)]

    @property
    def differs_by_run(self) -> bool:
        """If so, "arm 3" means nothing across runs, and averages go by rank."""
        return (not self.listed and self.redraw) or (self.drift is not None and self.drift.random)

    @property
    def phases(self) -> tuple[Phase, ...]:
        return _phases(self)

    def paid(self, amount: Any) -> Any:
        """An amount, or an array of them, after `scale` and `shift`."""
        return amount * self.scale + self.shift

    def pay_range(self) -> tuple[float, float]:
        """The least and the most that any arm can ever pay. Either may be infinite."""
        spans = [
            (payout, span)
            for phase in self.phases
            for payout, span in zip(phase.payouts, self._mean_spans(phase), strict=True)
        ]
        if isinstance(self.drift, Schedule) and self.drift.smooth:  # a law holds until its mean has glided to the next
            for phase, following in itertools.pairwise(self.phases):
                spans += zip(phase.payouts, self._mean_spans(following), strict=True)
        reach = self.drift.reach() if self.drift else 0.0
        ranges = [payout.law.pay_range(payout, low - reach, high + reach) for payout, (low, high) in set(spans)]
        return self.paid(min(low for low, _ in ranges)), self.paid(max(high for _, high in ranges))

    def _mean_spans(self, phase: Phase) -> list[tuple[float, float]]:
        drawn = self.means.extent()
        if phase.means is None:
            return [drawn] * self.arm_count
        if isinstance(self.drift, Redraw):
            return [(min(mean, drawn[0]), max(mean, drawn[1])) for mean in phase.means]
        return [(mean, mean) for mean in phase.means]

    def as_data(self) -> dict[str, Any]:
        return {"arms": self.arm_count} | super().as_data()


@lru_cache(maxsize=4)
def _phases(bandit: Bandit) -> tuple[Phase, ...]:
    count = bandit.arm_count
    phases = [
        _resolve(bandit.listed, bandit, "arms") if bandit.listed else Phase((bandit.payout(bandit),) * count, None)
    ]
    for place, change in enumerate(bandit.drift.changes if isinstance(bandit.drift, Schedule) else ()):
        path = ("drift", "changes", place, "arms" if change.arms else "means")
        given = len(change.arms or change.means or ())
        if given != count:
            raise Refusal(f"must list all {count} arms, not {given}", *path)
        if change.arms:
            phases.append(_resolve(change.arms, bandit, *path))
            continue
        for arm, (payout, mean) in enumerate(zip(phases[-1].payouts, change.means or (), strict=True)):
            require_mean_fits(payout, mean, *path, arm)
        phases.append(Phase(phases[-1].payouts, change.means))
    return tuple(phases)


def _resolve(arms: tuple[Arm, ...], shared: RewardSettings, *path: str | int) -> Phase:
    resolved = []
    for place, arm in enumerate(arms):
        try:
            resolved.append(arm.resolve(shared))
        except Refusal as refusal:
            raise Refusal(str(refusal), *path, place, *refusal.path) from None
    return Phase(tuple(payout for payout, _ in resolved), tuple(mean for _, mean in resolved))
