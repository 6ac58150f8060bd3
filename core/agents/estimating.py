"""The settings and the update that action-value agents share (Sutton & Barto, sections 2.4 to 2.6)."""

from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

from core.agents.base import Agent, Player, Seat
from core.arrays import ONE, Floats, Ints
from core.spec.settings import SMALLEST, Number, Switch
from core.text import show


class Estimator(Agent):
    initial: Annotated[
        float, Number("Start Q₀", "Every estimate begins here. A high start is optimism.", slider=(-5, 10))
    ] = 0.0
    step_size: Annotated[
        float | None,
        Number(
            "Step α",
            "A constant step forgets old rewards, and so follows drift.",
            low=SMALLEST,
            high=1,
            slider=(0.01, 1),
            unset="sample average",
            start=0.1,
        ),
    ] = None
    unbiased: Annotated[
        bool, Switch("Unbiased α", "A constant step that forgets Q₀ at once (exercise 2.7).", advanced=True)
    ] = False
    try_all_first: Annotated[bool, Switch("Try all first", "An untried arm counts as the best.", advanced=True)] = False

    @property
    def averages_rewards(self) -> bool:
        return self.step_size is None

    def details(self) -> list[str]:
        return [
            *([f"Q₀ = {show(self.initial)}"] if self.initial else []),
            *([f"α = {show(self.step_size)}"] if self.step_size else []),
            *(["unbiased"] if self.unbiased and self.step_size else []),
            *(["tries all first"] if self.try_all_first else []),
        ]


E = TypeVar("E", bound=Estimator)


class EstimatingPlayer(Player[E]):
    def __init__(self, agents: Sequence[E], seat: Seat) -> None:
        super().__init__(agents, seat)
        self.estimates += self.setting("initial")
        self._constant_step: Any = self.setting("step_size")
        self._traces = self.zeros().ravel() if self.agent.unbiased else None

    def learn(self, t: int, i: int, cells: Ints, rewards: Floats) -> None:
        self.shares = ONE / self.count(cells)  # 1/N of each pulled arm
        step_size = self._constant_step
        if step_size is None:
            step_size = self.shares
        elif self._traces is not None:
            traces = self._traces[cells]
            traces += step_size * (1 - traces)
            self._traces[cells] = traces
            step_size = step_size / traces
        self.move_estimates(cells, rewards, step_size)
