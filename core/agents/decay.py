"""Ways for ε to fall over time. `done` is the steps already taken, t − 1."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import model_validator

from core.arrays import Floats
from core.spec.settings import SMALLEST, STEP, Kind, ListOf, Number, catalogue, require_rising
from core.text import Show


class Decay(Kind):
    def epsilon(self, start: float, done: Floats) -> Floats:
        raise NotImplementedError

    def detail(self, show: Show) -> str:
        raise NotImplementedError


class Inverse(Decay):
    kind, title = "inverse", "Like 1/t"
    tau: Annotated[float, Number("Delay τ", "ε / (1 + (t − 1)/τ)^power.", low=SMALLEST, slider=(1, 1000), log=True)] = (
        1.0
    )
    power: Annotated[float, Number("Power", "1 falls like 1/t, and 0.5 like 1/√t.", low=0, slider=(0, 2))] = 1.0

    def epsilon(self, start: float, done: Floats) -> Floats:
        return start * (1 + done / self.tau) ** -self.power

    def detail(self, show: Show) -> str:
        shape = {1: "1/t", 0.5: "1/√t"}.get(self.power, f"1/t^{show(self.power)}")
        return f"{shape} decay" + (f", τ = {show(self.tau)}" if self.tau != 1 else "")


class Exponential(Decay):
    kind, title = "exponential", "Exponential"
    example: ClassVar[Mapping[str, Any]] = {"half_life": 100}
    half_life: Annotated[
        float, Number("Half-life", "The steps in which ε halves.", low=SMALLEST, slider=(1, 5000), log=True)
    ]

    def epsilon(self, start: float, done: Floats) -> Floats:
        return start * 0.5 ** (done / self.half_life)

    def detail(self, show: Show) -> str:
        return f"half-life {show(self.half_life)}"


class Linear(Decay):
    kind, title = "linear", "Linear"
    example: ClassVar[Mapping[str, Any]] = {"final": 0.01, "over": 500}
    final: Annotated[float, Number("Final ε", "Where ε ends up.", low=0, high=1, slider=(0, 1))]
    over: Annotated[
        float, Number("Over", "The steps it takes to get there.", low=SMALLEST, slider=(10, 10_000), log=True)
    ]

    def epsilon(self, start: float, done: Floats) -> Floats:
        return start + (self.final - start) * np.minimum(1, done / self.over)

    def detail(self, show: Show) -> str:
        return f"to {show(self.final)} over {show(self.over)}"


class Steps(Decay):
    kind, title = "steps", "In steps"
    example: ClassVar[Mapping[str, Any]] = {"changes": ((200, 0.05), (500, 0.01))}
    changes: Annotated[
        tuple[tuple[int, float], ...],
        ListOf(
            "Changes",
            "Pairs of a step and the ε that follows it: 200 0.05; 500 0.01.",
            each=ListOf(each=(STEP, Number(low=0, high=1))),
        ),
    ]

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        require_rising([after for after, _ in self.changes], "changes")
        return self

    def epsilon(self, start: float, done: Floats) -> Floats:
        afters, values = zip(*self.changes, strict=True)
        changes_made = np.searchsorted(afters, done, side="right")
        return np.where(changes_made == 0, start, np.array(values)[changes_made - 1])

    def detail(self, show: Show) -> str:
        return f"in steps to {show(self.changes[-1][1])}"


DECAYS = catalogue(Inverse, Exponential, Linear, Steps)
