"""Confidence bounds that forget, for bandits that change. The column "recent" of their tables is the N they use."""

from collections import deque
from math import log as ln
from math import sqrt
from typing import Annotated, Any

import numpy as np

from core.agents.discounting import DISCOUNT, NEARLY_NOTHING, Discounting
from core.agents.policy import Columns
from core.agents.step_record import StepRecord
from core.agents.ucb import CONFIDENCE, UpperBound, UpperBoundPolicy
from core.arrays import Floats, Ints
from core.engine.per_arm import InverseRoots, Pulled
from core.spec.settings import MAX_STEPS, Number
from core.text import Show, counted, show_exactly

_SOURCE = "Garivier & Moulines (2011), On upper-confidence bound policies for switching bandit problems"


class SlidingWindowPolicy(UpperBoundPolicy["SlidingWindowUcb"]):
    def start(self) -> None:
        self.window: deque[tuple[Pulled, Floats]] = deque()
        self.recent, self.inverse_root = self.per_arm(), InverseRoots(self.k, self.dice.width, self.settings.window)
        super().start()

    def choose(self, t: int) -> Ints:
        return self.argmax(self.untried_first(self.Q + self.bonus(t)))

    def learn(self, arm: Pulled, reward: Floats) -> None:
        self.count(arm)
        if len(self.window) == self.settings.window:
            oldest_arm, oldest_reward = self.window.popleft()
            self.Q.average_out(oldest_arm, oldest_reward, self.recount(oldest_arm, -1.0))
        if self.settings.window < self.T:
            self.window.append((arm.copy(), reward))
        self.Q.average_in(arm, reward, self.recount(arm, 1.0))

    def recount(self, arm: Pulled, change: float) -> Floats:
        n = self.recent.increased(arm, change)
        self.inverse_root.follow(arm, n)
        return n

    def bonus(self, t: int) -> Floats:
        return self.settings.c * sqrt(ln(min(t, self.settings.window))) * self.inverse_root.all

    def untried_first(self, scores: Floats) -> Floats:
        np.putmask(scores, self.recent.all == 0, np.inf)
        return scores

    def table(self, done: int) -> Columns:
        return super().table(done) | {"recent": self.recent.all}


class DiscountedPolicy(UpperBoundPolicy["DiscountedUcb"]):
    def start(self) -> None:
        self.recent = self.per_arm(NEARLY_NOTHING)
        self.all_recent: Any = 0.0
        super().start()

    def learn(self, arm: Pulled, reward: Floats) -> None:
        self.count(arm)
        self.all_recent = self.all_recent * self.settings.discount + 1
        self.settings.weigh_in(self.Q, arm, reward, self.settings.fade_and_add(self.recent, arm, 1.0))

    def bonus(self, t: int) -> Floats:
        c = self.settings.c
        bonus: Floats = np.sqrt(c * c * np.log(self.all_recent) / self.recent.all)
        return bonus

    def table(self, done: int) -> Columns:
        return super().table(done) | {"recent": self.recent.all}


class SlidingWindowUcb(UpperBound):
    kind, title = "sliding-window-ucb", "sliding-window UCB"
    policy = SlidingWindowPolicy
    shown = ("Q", "N", "recent", "bonus")
    formula = "A = argmax [ Q + c √(ln min(t, w) / N) ], over the last w steps"
    about = "UCB that remembers only a window of recent steps. An arm not pulled in it counts as untried."
    source = _SOURCE

    window: Annotated[
        int,
        Number(
            "Window w", "How many steps it remembers.", low=1, high=MAX_STEPS, whole=True, slider=(10, 2000), log=True
        ),
    ] = 200
    c: Annotated[float, CONFIDENCE] = 1.0

    def details(self, show: Show) -> list[str]:
        return [f"w = {self.window}", f"c = {show(self.c)}"]

    def history_bytes(self, steps: int) -> int:
        return 16 * self.window if self.window < steps else 0

    def explain_update(self, step: StepRecord) -> str:
        pulls = counted(int(step.after["recent"][step.arm]), "pull")
        return f"Q({step.name}) = {step.now('Q')}, the mean of its {pulls} in the window."


class DiscountedUcb(UpperBound, Discounting):
    kind, title = "discounted-ucb", "discounted UCB"
    policy = DiscountedPolicy
    shown = ("Q", "N", "recent", "bonus")
    formula = "A = argmax [ Q + c √(ln ΣN / N) ], with counts and sums discounted by γ each step"
    about = "UCB whose memory fades, so the bonus of an idle arm grows back."
    source = f"Kocsis & Szepesvári (2006); {_SOURCE}"

    discount: Annotated[float, DISCOUNT] = 0.99
    c: Annotated[float, CONFIDENCE] = 1.0

    def details(self, show: Show) -> list[str]:
        return [f"γ = {show_exactly(self.discount)}", f"c = {show(self.c)}"]
