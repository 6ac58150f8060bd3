"""Confidence bounds for rewards from 0 to 1. Their tables are shown in the units that they are paid in."""

from dataclasses import replace
from math import isclose, sqrt
from math import log as ln
from typing import Any, ClassVar, TypeVar

import numpy as np

from core.agents.agent import Ranged, UnitRange
from core.agents.policy import Briefing, Columns, Policy
from core.agents.step_record import StepRecord
from core.agents.ucb import Arms, UpperBound, UpperBoundPolicy
from core.arrays import Floats, Ints
from core.engine.kl_bounds import KlBounds
from core.engine.per_arm import Pulled, at_most
from core.text import counted

R = TypeVar("R", bound="RangedUpperBound")


class RangedUpperBoundPolicy(UpperBoundPolicy[R]):
    def __init__(self, settings: R, briefing: Briefing) -> None:
        self.range, grid = UnitRange(settings, briefing), briefing.reward_grid
        squeezed = grid and grid.squeezed(float(self.range.low), float(self.range.size))
        super().__init__(settings, replace(briefing, reward_grid=squeezed))

    def learn(self, arm: Pulled, reward: Floats) -> None:
        self.share = self.range.squeeze(reward)
        super().learn(arm, self.share)

    def table(self, done: int) -> Columns:
        table = super().table(done)
        return table | {"Q": self.range.stretch(table["Q"]), "bonus": self.range.size * table["bonus"]}

    def workings(self) -> dict[str, Any]:
        return super().workings() | {"counted as": self.range.stretch(self.share)}


class KlUcbPolicy(RangedUpperBoundPolicy["KlUcb"]):
    def start(self) -> None:
        self.bounds = KlBounds(self.Q)
        super().start()

    def choose(self, t: int) -> Ints:
        if t <= self.k:
            return super().choose(t)
        return self.argmax(self.untried_first(self.bounds.of_contenders(ln(t))))

    def learn(self, arm: Pulled, reward: Floats) -> None:
        super().learn(arm, reward)
        self.bounds.follow(arm, self.n)

    def bonus(self, t: int) -> Floats:
        return self.bounds.of_all(ln(t)) - self.Q.all


class RangedUpperBound(UpperBound, Ranged):
    policy: ClassVar[type[Policy[Any]]] = RangedUpperBoundPolicy

    def explain_update(self, step: StepRecord) -> str:
        taken = step.workings["counted as"]
        clipped = not isclose(taken, step.reward, rel_tol=1e-14, abs_tol=10.0 ** -(step.decimals + 4))
        note = f"Clipped to the range, that counts as {step.amount(taken)}. " if clipped else ""
        pulls = counted(int(step.after["N"][step.arm]), "pull")
        return f"{note}Q({step.name}) = {step.now('Q')}, the mean of its {pulls}."


class Ucb1Tuned(RangedUpperBound):
    kind, title = "ucb1-tuned", "UCB1-tuned"
    formula = "A = argmax [ Q + √(ln t / N · min(¼, V + √(2 ln t / N))) ]"
    about = "UCB1 with a smaller bonus for arms whose rewards vary little. V is an arm's variance so far."
    source = "Auer, Cesa-Bianchi & Fischer (2002), Finite-time analysis of the multiarmed bandit problem"

    def bonus(self, t: int, arms: Arms) -> Floats:
        doubt = sqrt(ln(t)) * arms.inverse_root_N  # √(ln t / N)
        return doubt * np.sqrt(at_most(1 / 4, arms.V + sqrt(2) * doubt))


class KlUcb(RangedUpperBound):
    kind, title = "kl-ucb", "KL-UCB"
    policy = KlUcbPolicy
    formula = "A = argmax max{ q : N · kl(Q, q) ≤ ln t }"
    about = "The highest value that an arm's record leaves plausible. On coins, it tends to the Lai–Robbins bound."
    source = "Garivier & Cappé (2011), The KL-UCB algorithm for bounded stochastic bandits and beyond"
