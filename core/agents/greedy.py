"""Greedy and ε-greedy agents (Sutton & Barto, section 2.2). How they learn Q is in action_values.py."""

from typing import Annotated, Any, TypeVar

import numpy as np

from core.agents.action_values import ActionValuePolicy, ActionValues
from core.agents.agent import SUTTON_BARTO, Maximiser
from core.agents.decay import DECAYS, Decay
from core.agents.step_record import StepRecord
from core.arrays import Floats, Ints
from core.engine.per_arm import Timetable
from core.engine.picking import either
from core.engine.streams import Purpose
from core.spec.settings import Number, OneOf
from core.text import Show, decimals_apart, show

G = TypeVar("G", bound="Greedy")


class GreedyPolicy(ActionValuePolicy[G]):
    def start(self) -> None:
        super().start()
        self.break_ties(self.settings.ties)

    def choose(self, t: int) -> Ints:
        return self.best_arm()

    def best_arm(self) -> Ints:
        return self.argmax(self.untried_first(self.Q.all) if self.settings.try_all_first else self.Q.all)


class EpsilonGreedyPolicy(GreedyPolicy["EpsilonGreedy"]):
    def start(self) -> None:
        super().start()
        self.die = self.dice.die(Purpose.ROLL)
        self.epsilon, self.decayed = np.asarray(self.settings.epsilon), Timetable(self.settings.epsilon_at)

    def choose(self, t: int) -> Ints:
        if self.settings.decay:
            self.epsilon = self.decayed(t)
        self.explores = self.die.roll() < self.epsilon
        return either(self.explores, self.any_arm(), otherwise=self.best_arm())

    def workings(self) -> dict[str, Any]:
        return super().workings() | {"roll": self.die.roll(), "epsilon": self.epsilon, "explored": self.explores}


class Greedy(ActionValues, Maximiser):
    kind, title = "greedy", "greedy"
    policy = GreedyPolicy
    formula = "A = argmax Q;  Q ← Q + α (R − Q)"
    about = "Always takes the arm that looks best so far. With sample averages, α = 1/N."
    source = f"{SUTTON_BARTO}, sections 2.2 and 2.4 to 2.6"

    def explain_choice(self, step: StepRecord) -> str:
        if self.try_all_first and step.untried:
            return self.explain_untried(step)
        return self.among_ties(step, f"Q({step.name}) = {step.was('Q')} is the highest")


class EpsilonGreedy(Greedy):
    kind, title = "epsilon-greedy", "ε-greedy"
    policy = EpsilonGreedyPolicy
    formula = "A = any arm with chance ε, else argmax Q;  Q ← Q + α (R − Q)"
    about = "Rolls a die each step, and now and then tries an arm at random."
    source = f"{SUTTON_BARTO}, sections 2.2, 2.4 and 2.5"

    epsilon: Annotated[float, Number("ε", "The chance of exploring at each step.", low=0, high=1, slider=(0, 1))] = 0.1
    decay: Annotated[Decay | None, OneOf("Decay", "How ε falls over time.", kinds=DECAYS, unset="None")] = None

    def epsilon_at(self, steps: Floats) -> Floats:
        return self.decay.epsilon(self.epsilon, steps - 1) if self.decay else np.full(steps.shape, self.epsilon)

    def details(self, show: Show) -> list[str]:
        decay = [self.decay.detail(show)] if self.decay else []
        return [f"ε = {show(self.epsilon)}", *decay, *super().details(show)]

    def explain_choice(self, step: StepRecord) -> str:
        both = [float(step.workings[name]) for name in ("roll", "epsilon")]
        rolled, epsilon = (show(value, decimals_apart(both)) for value in both)
        if step.workings["explored"]:
            return f"Rolled {rolled}, under ε = {epsilon}: explore."
        return f"Rolled {rolled}, not under ε = {epsilon}: exploit. {super().explain_choice(step)}"
