"""The gradient bandit (Sutton & Barto, section 2.8)."""

from typing import Annotated, Any

import numpy as np

from core.agents.agent import SUTTON_BARTO
from core.agents.policy import Columns, Policy
from core.agents.softmax import ByChance
from core.agents.step_record import StepRecord, term
from core.arrays import ONE, Floats, Ints
from core.engine.per_arm import Pulled
from core.spec.settings import SMALLEST, Number, Switch
from core.text import Show, show


class GradientPolicy(Policy["Gradient"]):
    def start(self) -> None:
        self.H, self.pi = self.per_arm(), self.even_chances()
        self.baseline, self.rewards_seen = np.zeros(self.dice.width), 0

    def choose(self, t: int) -> Ints:
        return self.pi.draw()

    def learn(self, arm: Pulled, reward: Floats) -> None:
        self.N.add(arm, ONE)
        self.rewards_seen += 1
        if self.settings.baseline:
            self.baseline += (reward - self.baseline) / self.rewards_seen
        self.push = self.settings.step_size * (reward - self.baseline)
        self.H.all -= self.push * self.pi  # every arm falls by its chance,
        self.H.add(arm, self.push)  # and the pulled arm rises
        self.pi.softmax(self.H.all)

    def table(self, done: int) -> Columns:
        return {"H": self.H.all, "N": self.N.all, "π": self.pi.all}

    def workings(self) -> dict[str, Any]:
        return {"baseline": self.baseline, "push": self.push}


class Gradient(ByChance):
    kind, title = "gradient", "gradient"
    policy = GradientPolicy
    shown = ("H", "N", "π")
    formula = "π = softmax(H);  H ← H + α (R − B)(1[pulled] − π)"
    about = "Learns preferences H, not values. A reward above the baseline B lifts the pulled arm."
    source = f"{SUTTON_BARTO}, section 2.8"

    step_size: Annotated[
        float,
        Number("Step α", "How far one reward moves the preferences.", low=SMALLEST, slider=(0.01, 4), log=True),
    ] = 0.1
    baseline: Annotated[bool, Switch("Baseline", "Compare each reward with the mean so far, not with 0.")] = True

    def details(self, show: Show) -> list[str]:
        return [f"α = {show(self.step_size)}", *([] if self.baseline else ["no baseline"])]

    def explain_update(self, step: StepRecord) -> str:
        push = step.workings["push"]
        others = "Nothing moves" if push == 0 else f"The others {'fall' if push > 0 else 'rise'} by their chances"
        return (
            f"H({step.name}) = {step.was('H')} + {show(self.step_size)} × ({step.amount(step.reward)} − "
            f"{term(step.used('baseline'))}) × (1 − {step.was('π')}) = {step.now('H')}. {others}."
        )
