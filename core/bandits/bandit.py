"""The description of a bandit, and what follows from it without any dice."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Self

import numpy as np
from pydantic import model_validator

from core.arrays import Floats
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
from core.engine.reward_grid import RewardGrid, common_denominator
from core.errors import ExperimentError
from core.spec.settings import MAX_ARMS, SMALLEST, Kind, Number, OneOf, Setting, Switch
from core.stopping import check_stop
from core.text import decimals_apart, decimals_for

ARM_COUNT = Number("Arms", "How many arms there are.", low=1, high=MAX_ARMS, whole=True, slider=(2, 1000), log=True)
MOST_TOLD_APART = 40  # with more values than this, some are bound to read alike
_HOW_TO_LIST = "to list the means, write arms = [1, 2, 3]"


@dataclass(frozen=True)
class _CountOrList(Setting):
    def check(self, value: Any) -> Any:
        return (ARM_LIST if isinstance(value, list | tuple) else ARM_COUNT).check(value)


@dataclass(frozen=True, kw_only=True)
class _MeansSource(OneOf):
    def check(self, value: Any) -> Kind:
        if isinstance(value, list):
            raise ExperimentError(f"says where drawn means come from; {_HOW_TO_LIST}")
        return super().check(value)


@dataclass(frozen=True)
class Phase:
    """Every arm's payout and mean, at the start or after a scheduled change. Drawn means are None."""

    payouts: tuple[Payout, ...]
    means: tuple[float, ...] | None


class Bandit(RewardSettings):
    """It may list a million numbers, so whatever follows from them is worked out once."""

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
        if self.values and not self.listed and not any(payout.values for payout in self.payouts):
            raise ExperimentError(f'needs law = "discrete"; {_HOW_TO_LIST}', "values")
        if start.means is None or isinstance(self.drift, Redraw):
            low, high = self.means.extent(sds=3)
            for law in {payout.law for payout in start.payouts}:
                if low < law.means[0] or high > law.means[1]:
                    raise ExperimentError(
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

    @cached_property
    def arm_names(self) -> list[str]:
        names = [arm.name for arm in self.listed] or [""] * self.arm_count
        return [name or str(number) for number, name in enumerate(names, 1)]

    @property
    def differs_by_run(self) -> bool:
        """If so, "arm 3" means nothing across runs, and averages go by rank."""
        return (not self.listed and self.redraw) or (self.drift is not None and self.drift.random)

    @cached_property
    def phases(self) -> tuple[Phase, ...]:
        return tuple(_phases(self))

    @cached_property
    def payouts(self) -> tuple[Payout, ...]:
        """Each kind of payout that it ever has, once."""
        lists = {id(phase.payouts): phase.payouts for phase in self.phases}  # a change of means shares the last list
        return tuple(dict.fromkeys(itertools.chain.from_iterable(lists.values())))

    def __eq__(self, other: object) -> bool:
        """By its settings alone. pydantic would also compare what has been worked out, and trip over the arrays."""
        return isinstance(other, Bandit) and self.declared() == other.declared()

    def __hash__(self) -> int:
        return hash((self.arm_count, self.law, self.sd, self.scale, self.shift, type(self.drift)))

    def paid(self, amount: Any) -> Any:
        """An amount, or an array of them, after `scale` and `shift`."""
        return amount * self.scale + self.shift if self.shift else amount * self.scale

    def gaps(self, best: Any, means: Floats) -> Floats:
        """Δ: the regret of pulling arms with these true means, when `best` is the highest. Both are before `scale`."""
        gaps: Floats = best - means
        return gaps if self.scale == 1 else gaps * self.scale

    @cached_property
    def _means_by_payout(self) -> dict[Payout, Floats]:
        """The means that it lists under each payout, and the ends of those that it draws."""
        pairs = [(phase, phase) for phase in self.phases]
        if isinstance(self.drift, Schedule) and self.drift.smooth:  # a law holds until its mean has glided to the next
            pairs += itertools.pairwise(self.phases)
        rows: dict[int, tuple[tuple[Payout, ...], list[Floats]]] = {}
        for paying, placed in pairs:
            check_stop()
            means = rows.setdefault(id(paying.payouts), (paying.payouts, []))[1]
            if placed.means is not None:
                means.append(np.array(placed.means))
            if placed.means is None or isinstance(self.drift, Redraw):
                means += [np.full(self.arm_count, end) for end in self.means.extent()]
        found: dict[Payout, list[Floats]] = {}
        for payouts, means in rows.values():
            check_stop()
            for payout, column in zip(payouts, np.array(means).T, strict=True):
                found.setdefault(payout, []).append(column)
        return {payout: np.concatenate(columns) for payout, columns in found.items()}

    @cached_property
    def pay_range(self) -> tuple[float, float]:
        """The least and the most that any arm can ever pay. Either may be infinite."""
        reach = self.drift.reach() if self.drift else 0.0
        ranges = [
            payout.law.pay_range(payout, float(means.min()) - reach, float(means.max()) + reach)
            for payout, means in self._means_by_payout.items()
        ]
        return self.paid(min(low for low, _ in ranges)), self.paid(max(high for _, high in ranges))

    @property
    def rewards_repeat(self) -> bool:
        """Whether an arm can pay the very same amount twice, which lets two averages tie."""
        return any(payout.law.whole or _pays_set_amounts(payout) for payout in self.payouts)

    @cached_property
    def reward_grid(self) -> RewardGrid | None:
        """The grid that those amounts lie on, if there is one."""
        values: set[float] = set()
        largest = max(map(abs, self.means.extent(sds=7))) if self._draws else 0.0
        drawn_low, drawn_high = self.means.extent()
        steady = not (self.drift and self.drift.glides) and not (self._draws and drawn_low != drawn_high)
        listed = set()
        for payout, means in self._means_by_payout.items():
            largest = max(largest, 7 * payout.sd, float(np.abs(means[np.isfinite(means)]).max(initial=0)))
            if steady and _pays_set_amounts(payout) and len(means) * len(payout.values) < 2e6:
                values.update(np.add.outer(np.unique(means) - payout.listed_mean, payout.values or 0.0).ravel())
                listed.add(payout)
        denominator = common_denominator(values, largest)
        if denominator is None:  # coins keep their grid beside a sure 1/√2
            denominator, listed = common_denominator((), largest), set()
        strays = [payout for payout in self.payouts if not payout.law.whole and payout not in listed]
        if denominator is None or len(strays) == len(self.payouts):
            return None
        largest = max(largest, max(map(abs, values), default=0.0))
        return RewardGrid(denominator, self.scale, self.shift, not strays, any(map(_pays_set_amounts, strays)), largest)

    @property
    def _draws(self) -> bool:
        return not self.listed or isinstance(self.drift, Redraw)

    @cached_property
    def decimals(self) -> int:
        """How many it takes to show its values: enough that listed means which differ read differently."""
        listed = np.concatenate([phase.means or () for phase in self.phases[:MOST_TOLD_APART]])
        drawn = self.means.extent(sds=2) if self._draws else ()
        every = np.append(listed, drawn)
        spread = float(np.ptp(every)) or max(payout.sd for payout in self.payouts) or abs(float(every[0]))
        least = decimals_for(spread * self.scale)
        if self.arm_count > MOST_TOLD_APART:
            return least
        return max(decimals_apart(map(self.paid, phase.means or ()), least) for phase in self.phases[:MOST_TOLD_APART])

    def as_data(self) -> dict[str, Any]:
        return {"arms": self.arm_count} | super().as_data()


def _pays_set_amounts(payout: Payout) -> bool:
    return bool(payout.values) or (payout.law.takes_sd and payout.sd == 0)


def _phases(bandit: Bandit) -> Iterator[Phase]:
    count = bandit.arm_count
    phase = _resolve(bandit.listed, bandit, "arms") if bandit.listed else Phase((bandit.payout(bandit),) * count, None)
    yield phase
    limits = None
    for place, change in enumerate(bandit.drift.changes if isinstance(bandit.drift, Schedule) else ()):
        check_stop()
        path = ("drift", "changes", place, "arms" if change.arms else "means")
        given = len(change.arms or change.means or ())
        if given != count:
            raise ExperimentError(f"must list all {count} arms, not {given}", *path)
        if change.means:
            limits = mean_limits(phase.payouts) if limits is None else limits
            if np.isfinite(limits).any():
                for arm in np.flatnonzero(np.clip(change.means, *limits) != change.means).tolist():
                    require_mean_fits(phase.payouts[arm], change.means[arm], *path, arm)
            phase = Phase(phase.payouts, change.means)
        else:
            phase, limits = _resolve(change.arms or (), bandit, *path), None
        yield phase


def mean_limits(payouts: tuple[Payout, ...]) -> Floats:
    """The lowest means that these payouts allow, and the highest."""
    return np.array([payout.law.mean_limits(payout) for payout in payouts]).T


def _resolve(arms: tuple[Arm, ...], shared: RewardSettings, *path: str | int) -> Phase:
    resolved = []
    for place, arm in enumerate(arms):
        check_stop()
        try:
            resolved.append(arm.resolve(shared))
        except ExperimentError as fault:
            raise fault.inside(*path, place) from None
    return Phase(tuple(payout for payout, _ in resolved), tuple(mean for _, mean in resolved))
