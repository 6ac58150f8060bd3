"""The settings and the update that action-value agents share (Sutton & Barto, sections 2.4 to 2.6)."""

from typing import Annotated, TypeVar

from core.agents.agent import Agent
from core.agents.policy import Policy
from core.arrays import ONE, Floats
from core.engine.per_arm import Pulled
from core.spec.settings import SMALLEST, Number, Switch
from core.text import Show


class ActionValues(Agent):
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

    def details(self, show: Show) -> list[str]:
        return [
            *([f"Q₀ = {show(self.initial)}"] if self.initial else []),
            *([f"α = {show(self.step_size)}"] if self.step_size else []),
            *(["unbiased"] if self.unbiased and self.step_size else []),
            *(["tries all first"] if self.try_all_first else []),
        ]


V = TypeVar("V", bound=ActionValues)


class ActionValuePolicy(Policy[V]):
    def start(self) -> None:
        super().start()
        self.Q = self.estimates(self.settings.initial)
        self.trace = self.per_arm()

    def learn(self, arm: Pulled, reward: Floats) -> None:
        n, alpha = self.count(arm), self.settings.step_size
        if alpha is None:
            self.Q.average_in(arm, reward, n)
        elif self.settings.unbiased:
            trace = self.trace[arm]
            self.trace[arm] = trace = trace + alpha * (ONE - trace)
            self.Q.move_toward(arm, reward, alpha / trace)
        else:
            self.Q.move_toward(arm, reward, alpha)
