"""Upper confidence bounds: pull the arm whose estimate plus bonus is highest, untried arms first."""

from collections.abc import Callable
from math import log as ln
from math import sqrt
from typing import Annotated, Any, ClassVar, TypeVar

import numpy as np

from core.agents.action_values import ActionValuePolicy, ActionValues
from core.agents.agent import SUTTON_BARTO, Maximiser
from core.agents.estimates import Variances
from core.agents.policy import Columns, Policy
from core.agents.step_record import StepRecord
from core.arrays import Floats, Ints
from core.engine.per_arm import InverseRoots, PerArm, Pulled
from core.spec.settings import Number, Switch
from core.text import Show

CONFIDENCE = Number("c", "The size of the bonus. Larger explores more.", low=0, slider=(0, 5))

B = TypeVar("B", bound="UpperBound")


class UpperBoundPolicy(Policy[B]):
    """Each agent works out its own bonus, from what this keeps: k, T, N, Q, V and functions of N."""

    def start(self) -> None:
        super().start()
        self.break_ties(self.settings.ties)
        self._functions_of_n: dict[Callable[[Floats, Arms], Floats], PerArm] = {}
        self._inverse_roots: InverseRoots | None = None
        self._variances: Variances | None = None
        self.table(0)  # whatever the bonus asks for is kept from now on

    def choose(self, t: int) -> Ints:
        if t <= self.k:  # some arm is untried, so no bound is needed
            return self.argmax(-self.N.all)
        return self.argmax(self.untried_first(self.Q.plus(self.bonus(t))))

    def learn(self, arm: Pulled, reward: Floats) -> None:
        super().learn(arm, reward)
        if self._inverse_roots:
            self._inverse_roots.follow(arm, self.n)
        if self._variances:
            self._variances.take_in(arm, reward, self.n, self.Q[arm])
        for function in self._functions_of_n:
            self._functions_of_n[function][arm] = function(self.n, self)

    def bonus(self, t: int) -> Floats:
        return self.settings.bonus(t, self)

    def table(self, done: int) -> Columns:
        with np.errstate(divide="ignore", invalid="ignore"):  # an untried arm has N = 0
            return super().table(done) | {"bonus": self.untried_first(self.bonus(done + 1))}

    @property
    def V(self) -> Floats:
        """The variance of each arm's rewards so far."""
        grid = self.briefing.reward_grid
        self._variances = self._variances or Variances(self.k, self.dice.width, grid and grid.squared())
        return self._variances.all

    @property
    def inverse_root_N(self) -> Floats:
        """1/√N"""
        self._inverse_roots = self._inverse_roots or InverseRoots(self.k, self.dice.width, self.T)
        return self._inverse_roots.all

    def of_N(self, function: Callable[[Floats, "Arms"], Floats]) -> Floats:
        """A function of each arm's N, worked out again only when that arm is pulled."""
        if function not in self._functions_of_n:
            self._functions_of_n[function] = self.per_arm()
        return self._functions_of_n[function].all


Arms = UpperBoundPolicy[Any]


class UpperBound(Maximiser):
    policy: ClassVar[type[Policy[Any]]] = UpperBoundPolicy
    shown: ClassVar[tuple[str, ...]] = ("Q", "N", "bonus")
    picture = "bounds"

    def bonus(self, t: int, arms: Arms) -> Floats:
        raise NotImplementedError

    def explain_choice(self, step: StepRecord) -> str:
        estimate, bonus = step.before["Q"][step.arm], step.before["bonus"][step.arm]
        if bonus == np.inf:
            return self.explain_untried(step)
        bound = f"{step.was('Q')} + {step.was('bonus')} = {step.amount(estimate + bonus)}"
        return self.among_ties(step, f"The highest bound is that of {step.called}: Q + bonus = {bound}")


class UcbPolicy(UpperBoundPolicy["Ucb"], ActionValuePolicy["Ucb"]):
    """It chooses by upper bounds, and learns Q as the greedy agents do."""


class Ucb(UpperBound, ActionValues):
    kind, title = "ucb", "UCB"
    policy = UcbPolicy
    formula = "A = argmax [ Q + c √(ln t / N) ]"
    about = "Gives each arm the benefit of the doubt. The bonus shrinks with its pulls. c = √2 is UCB1."
    source = f"{SUTTON_BARTO}, section 2.7; Auer, Cesa-Bianchi & Fischer (2002)"

    try_all_first: Annotated[bool, Switch()] = False  # accepted, but UCB does so anyway
    c: Annotated[float, CONFIDENCE] = 2.0

    def bonus(self, t: int, arms: Arms) -> Floats:
        return self.c * sqrt(ln(t)) * arms.inverse_root_N

    def details(self, show: Show) -> list[str]:
        return [f"c = {show(self.c)}", *super().details(show)]


class UcbHorizon(UpperBound):
    kind, title = "ucb-horizon", "UCB, known horizon"
    formula = "A = argmax [ Q + c √(ln(2T / δ) / 2N) ]"
    about = (
        "Hoeffding's bound. For each arm, it holds at all T steps with chance at least 1 − δ,"
        " if c is the width of the rewards' range, or 2 × sd for normal rewards."
    )
    source = "Hoeffding (1963), with a union bound over the steps"

    delta: Annotated[
        float,
        Number(
            "δ",
            "The chance that an arm's bound may fail. Smaller is wider.",
            low=1e-100,
            high=1,
            slider=(1e-6, 1),
            log=True,
        ),
    ] = 0.05
    c: Annotated[float, CONFIDENCE] = 1.0

    def bonus(self, t: int, arms: Arms) -> Floats:
        return arms.of_N(self.bonus_after)

    def bonus_after(self, N: Floats, arms: Arms) -> Floats:
        bonus: Floats = self.c * np.sqrt(np.log(2 * arms.T / self.delta) / 2 / N)
        return bonus

    def details(self, show: Show) -> list[str]:
        return [f"δ = {show(self.delta)}", *([f"c = {show(self.c)}"] if self.c != 1 else [])]


class Moss(UpperBound):
    kind, title = "moss", "MOSS"
    formula = "A = argmax [ Q + c √(max(0, ln(T / kN)) / N) ]"
    about = (
        "Gives no bonus to an arm that has had its fair share T/k of the pulls."
        " On rewards from 0 to 1, its worst case is within a constant factor of the best possible."
    )
    source = "Audibert & Bubeck (2009), Minimax policies for adversarial and stochastic bandits"

    c: Annotated[float, CONFIDENCE] = 1.0

    def bonus(self, t: int, arms: Arms) -> Floats:
        return arms.of_N(self.bonus_after)

    def bonus_after(self, N: Floats, arms: Arms) -> Floats:
        bonus: Floats = self.c * np.sqrt(np.maximum(0, np.log(arms.T / (arms.k * N))) / N)
        return bonus
