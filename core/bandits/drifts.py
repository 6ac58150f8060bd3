"""How the true means change over time. Each drift yields the Truth of step 1, 2, 3, ..."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import model_validator

from core.arrays import Floats, Ints
from core.bandits.arms import ARM_LIST, Arm, Means
from core.bandits.truth import Truth
from core.engine.streams import LANE, Stream, normal, uniform
from core.errors import ExperimentError
from core.spec.settings import (
    MAX_STEPS,
    SMALLEST,
    STEP,
    Kind,
    ListOf,
    Number,
    Settings,
    Switch,
    Table,
    catalogue,
    require_rising,
)


@dataclass(frozen=True)
class Origin:
    """What a drift starts from."""

    start: Truth
    stream: Stream
    hold: Callable[[Floats, Ints], Truth]  # makes a Truth, with each mean kept inside what its law allows
    means: Means
    scheduled: Iterator[Truth]  # one for each change of a schedule


def _with_true_ties(means: Floats, size: float) -> Floats:
    """Where arms cross, one that is within rounding of the best ties with it. `size` is that of the terms summed."""
    best = means.max(axis=0)
    return np.where(best - means <= 4e-16 * size, best, means)


def _alike_in_all_runs(means: Floats) -> Floats:
    """One column, if it can stand for them all."""
    return means[:, :1] if (means == means[:, :1]).all() else means


class Drift(Kind):
    random: ClassVar[bool] = True  # whether it differs from run to run

    @property
    def glides(self) -> bool:
        """Whether the means pass through values that the bandit neither lists nor draws."""
        return self.reach() > 0

    def truths(self, origin: Origin) -> Iterator[Truth]:
        raise NotImplementedError

    def change_points(self, steps: int) -> Sequence[int]:
        """The steps after which something changes suddenly."""
        return ()

    def reach(self) -> float:
        """How far it can carry a mean past those that the bandit lists or draws."""
        return 0.0


class Walk(Drift):
    kind, title = "walk", "Random walk"
    example: ClassVar[Mapping[str, Any]] = {"sd": 0.01}
    sd: Annotated[
        float, Number("Step sd", "How far each mean wanders in one step.", low=0, slider=(0.001, 1), log=True)
    ]
    revert: Annotated[
        float,
        Number(
            "Pull back",
            "The share of the way home that a mean moves each step.",
            low=0,
            high=1,
            slider=(0, 0.1),
        ),
    ] = 0.0

    def truths(self, origin: Origin) -> Iterator[Truth]:
        truth = start = origin.start
        arms, width = start.means.shape
        ahead = max(1, 2**17 // (arms * max(width, LANE)))
        while True:
            for kick in origin.stream.draw(normal, ahead, arms):
                yield truth
                means = kick * self.sd
                means += truth.means
                if self.revert:
                    means += self.revert * (start.means - truth.means)
                truth = origin.hold(means, start.payouts)

    def reach(self) -> float:
        return math.inf if self.sd else 0.0


class _Sudden(Drift):
    example: ClassVar[Mapping[str, Any]] = {"every": 500}
    every: Annotated[
        int | None,
        Number(
            "Every",
            "The steps between changes.",
            low=1,
            high=MAX_STEPS,
            whole=True,
            slider=(10, 2000),
            log=True,
        ),
    ] = None
    after: Annotated[
        tuple[int, ...] | None,
        ListOf("Or after", "The steps that a change follows.", each=STEP, start=(500,)),
    ] = None

    @model_validator(mode="after")
    def _one_timetable(self) -> Self:
        if (self.every is None) == (self.after is None):
            raise ExperimentError("give either after = [steps] or every = steps")
        require_rising(list(self.after or ()), "after")
        return self

    def changed(self, **changes: Any) -> Self:
        if changes.get("every") or changes.get("after"):
            changes = {"every": None, "after": None} | changes
        return super().changed(**changes)

    def change_points(self, steps: int) -> Sequence[int]:
        if self.every:
            return range(self.every, steps, self.every)
        return [after for after in self.after or () if after < steps]

    def truths(self, origin: Origin) -> Iterator[Truth]:
        truth, done = origin.start, 0
        for after in self.change_points(MAX_STEPS):
            yield from itertools.repeat(truth, after - done)
            truth, done = self.next_truth(truth, origin), after
        yield from itertools.repeat(truth)

    def next_truth(self, truth: Truth, origin: Origin) -> Truth:
        raise NotImplementedError


class Redraw(_Sudden):
    kind, title = "redraw", "Means drawn anew"

    def next_truth(self, truth: Truth, origin: Origin) -> Truth:
        return origin.hold(origin.stream.draw(origin.means.fill, len(truth.means)), truth.payouts)


class Shuffle(_Sudden):
    kind, title = "shuffle", "Arms trade places"

    def next_truth(self, truth: Truth, origin: Origin) -> Truth:
        order = origin.stream.draw(uniform, len(truth.means)).argsort(axis=0)
        return origin.hold(np.take_along_axis(truth.means, order, 0), np.take_along_axis(truth.payouts, order, 0))


class Wave(Drift):
    kind, title = "wave", "Waves"
    random = False
    example: ClassVar[Mapping[str, Any]] = {"amplitude": 1, "period": 500}
    amplitude: Annotated[float, Number("Amplitude", "How far each mean swings.", low=0, slider=(0, 3))]
    period: Annotated[
        float, Number("Period", "The steps in one full swing.", low=SMALLEST, slider=(10, 5000), log=True)
    ]

    def truths(self, origin: Origin) -> Iterator[Truth]:
        start = origin.start
        phases = np.arange(len(start.means))[:, None] / len(start.means)
        home = _alike_in_all_runs(start.means)
        size = float(np.abs(home).max()) + self.amplitude
        for done in itertools.count():
            # Rounding lets arms that cross, in exact arithmetic, tie for best.
            swing = np.sin(2 * np.pi * (done / self.period % 1 + phases)).round(14)
            means = home + self.amplitude * swing
            yield origin.hold(_with_true_ties(means, size) if home.shape[1] == 1 else means, start.payouts)

    def reach(self) -> float:
        return self.amplitude


class Change(Settings):
    after: Annotated[int, STEP]
    means: Annotated[tuple[float, ...] | None, ListOf()] = None
    arms: Annotated[tuple[Arm, ...] | None, ARM_LIST] = None

    @model_validator(mode="after")
    def _one_description(self) -> Self:
        if (self.means is None) == (self.arms is None):
            raise ExperimentError("give either means or arms")
        return self


class Schedule(Drift):
    kind, title = "schedule", "Scheduled changes"
    random = False
    changes: Annotated[tuple[Change, ...], ListOf(each=Table(of=Change), most=1000)]
    smooth: Annotated[bool, Switch("Smooth", "Glide to each change, in place of a jump.")] = False

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        require_rising([change.after for change in self.changes], "changes")
        return self

    @property
    def glides(self) -> bool:
        return self.smooth

    def change_points(self, steps: int) -> Sequence[int]:
        return [change.after for change in self.changes if change.after < steps]

    def truths(self, origin: Origin) -> Iterator[Truth]:
        truth, done = origin.start, 0
        for change, target in zip(self.changes, origin.scheduled, strict=True):
            length = change.after - done
            if self.smooth:
                begin, end = _alike_in_all_runs(truth.means), target.means[:, :1]
                size = float(max(np.abs(begin).max(), np.abs(end).max()))
                for i in range(length):
                    means = begin + (end - begin) * (i / length)
                    yield origin.hold(_with_true_ties(means, size) if begin.shape[1] == 1 else means, truth.payouts)
            else:
                yield from itertools.repeat(truth, length)
            truth, done = origin.hold(target.means, target.payouts), change.after
        yield from itertools.repeat(truth)


DRIFTS = catalogue(Walk, Schedule, Redraw, Shuffle, Wave)
