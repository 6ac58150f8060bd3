"""Confidence bounds that forget, for bandits that change."""

import math
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from core.agents.base import Player, Seat, StepRecord
from core.agents.ucb import CONFIDENCE, Bounded, BoundedPlayer
from core.arrays import Floats, Ints
from core.spec.settings import MAX_STEPS, SMALLEST, Number
from core.text import counted, show

_SOURCE = "Garivier & Moulines (2011), On upper-confidence bound policies for switching bandit problems"

DISCOUNT = Number("Discount γ", "The weight that the past keeps at each step.", low=SMALLEST, high=1, slider=(0.9, 1))


class SlidingWindowUcb(Bounded):
    kind, title = "sliding-window-ucb", "sliding-window UCB"
    formula = "A = argmax [ Q + c √(ln min(t, w) / N) ], over the last w steps"
    about = (
        "UCB that remembers only a window of recent steps. An arm not pulled in it counts as untried."
        " The N of its table counts all pulls, forgotten or not."
    )
    source = _SOURCE

    window: Annotated[
        int,
        Number(
            "Window w",
            "How many steps it remembers.",
            low=1,
            high=MAX_STEPS,
            whole=True,
            slider=(10, 2000),
            log=True,
        ),
    ] = 200
    c: Annotated[float, CONFIDENCE] = 1.0

    @staticmethod
    def player() -> type[Player[Any]]:
        return SlidingWindowPlayer

    def details(self) -> list[str]:
        return [f"w = {self.window}", f"c = {show(self.c)}"]

    def history_bytes(self, steps: int) -> int:
        return 16 * self.window if self.window < steps else 0

    def update(self, moment: StepRecord) -> str:
        pulls = counted(int(moment.facts["in window"][moment.arm]), "pull")
        return f"Q({moment.name}) = {moment.now('Q')}, the mean of its {pulls} in the window."


class SlidingWindowPlayer(BoundedPlayer[SlidingWindowUcb]):
    def __init__(self, agents: Sequence[SlidingWindowUcb], seat: Seat) -> None:
        super().__init__(agents, seat)
        self._c, self._window = self.setting("c"), self.agent.window
        self.remembered, self._sums, self._widths = self.zeros(), self.zeros().ravel(), self.zeros()
        kept = self._window if self._window < seat.steps else 0
        self._past_cells = np.zeros((kept, self.width), dtype=np.intp)
        self._past_rewards = np.zeros((kept, self.width))

    def bonus(self, t: int) -> Floats:
        np.multiply(self._widths, self._c * math.sqrt(math.log(min(t, self._window))), out=self.scratch)
        return self.scratch

    def untried_first(self, scores: Floats) -> Floats:
        np.putmask(scores, self.remembered == 0, np.inf)
        return scores

    def learn(self, t: int, i: int, cells: Ints, rewards: Floats) -> None:
        self.count(cells)
        if len(self._past_cells):
            slot = t % self._window
            if t > self._window:
                self._add(self._past_cells[slot], -self._past_rewards[slot], -1)
            self._past_cells[slot], self._past_rewards[slot] = cells, rewards
        self._add(cells, rewards, 1)

    def _add(self, cells: Ints, rewards: Floats, pulls: int) -> None:
        recent = self.remembered.take(cells) + pulls
        sums = (self._sums[cells] + rewards) * (recent > 0)  # an emptied sum keeps no rounding error
        self.remembered.ravel()[cells], self._sums[cells] = recent, sums
        recent = np.maximum(recent, 1)
        self.flat_estimates[cells] = sums / recent
        self._widths.ravel()[cells] = 1 / np.sqrt(recent)

    def facts(self, i: int) -> dict[str, Any]:
        return super().facts(i) | {"in window": self.remembered}


class DiscountedUcb(Bounded):
    kind, title = "discounted-ucb", "discounted UCB"
    formula = "A = argmax [ Q + c √(ln ΣN / N) ], with counts and sums discounted by γ each step"
    about = "UCB whose memory fades, so the bonus of an idle arm grows back. The N of its table is not discounted."
    source = f"Kocsis & Szepesvári (2006); {_SOURCE}"

    discount: Annotated[float, DISCOUNT] = 0.99
    c: Annotated[float, CONFIDENCE] = 1.0

    @staticmethod
    def player() -> type[Player[Any]]:
        return DiscountedPlayer

    def details(self) -> list[str]:
        return [f"γ = {self.discount:.10g}", f"c = {show(self.c)}"]


def fade_and_add(weights: Floats, discount: Any, cells: Ints, amounts: Floats | float) -> Floats:
    """Discount every weight, unless `discount` is None, then add to the pulled arms. Returns their new weights."""
    if discount is not None:
        weights *= discount
        weights += 1e-200  # never quite 0, so that it can divide, and never subnormal, which is slow
    added = weights.take(cells) + amounts
    weights.ravel()[cells] = added
    return added


class DiscountedPlayer(BoundedPlayer[DiscountedUcb]):
    def __init__(self, agents: Sequence[DiscountedUcb], seat: Seat) -> None:
        super().__init__(agents, seat)
        self._c, self._discount = self.setting("c"), self.setting("discount")
        self._weights = self.zeros() + 1e-200
        self._total: Any = 0.0

    def bonus(self, t: int) -> Floats:
        level = self._c * self._c * np.log(np.maximum(self._total, 1))
        np.sqrt(np.divide(level, self._weights, out=self.scratch), out=self.scratch)
        return self.scratch

    def learn(self, t: int, i: int, cells: Ints, rewards: Floats) -> None:
        self.count(cells)
        self._total = self._total * self._discount + 1
        self.move_estimates(cells, rewards, 1 / fade_and_add(self._weights, self._discount, cells, 1.0))
