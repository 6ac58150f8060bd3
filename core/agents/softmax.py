"""Agents that draw their arm by chances which follow the rewards: softmax and Exp3."""

from typing import Annotated, Any

import numpy as np

from core.agents.action_values import ActionValuePolicy, ActionValues
from core.agents.agent import Agent, Ranged, UnitRange
from core.agents.policy import Columns, Policy
from core.agents.step_record import StepRecord
from core.arrays import Floats, Ints
from core.engine.per_arm import Pulled
from core.spec.settings import SMALLEST, Number
from core.text import Show, show, show_percent


class SoftmaxPolicy(ActionValuePolicy["Softmax"]):
    def start(self) -> None:
        super().start()
        self.pi = self.even_chances()
        self.preference = self.per_arm(self.Q / self.settings.temperature)
        self.trying_all = self.settings.try_all_first

    def choose(self, t: int) -> Ints:
        return self.pi.draw()

    def learn(self, arm: Pulled, reward: Floats) -> None:
        super().learn(arm, reward)
        self.preference[arm] = self.Q[arm] / self.settings.temperature
        self.pi.softmax(self.untried_alone(self.preference.all) if self.trying_all else self.preference.all)

    def untried_alone(self, preferences: Floats) -> Floats:
        """While a run has untried arms, they share all the chance."""
        untried = self.N.all == 0
        self.trying_all = bool(untried.any())
        return np.where(untried.any(axis=0), np.where(untried, 0, -np.inf), preferences)

    def table(self, done: int) -> Columns:
        return super().table(done) | {"π": self.pi.all}


class Exp3Policy(Policy["Exp3"]):
    def start(self) -> None:
        self.log_weight, self.pi = self.per_arm(), self.even_chances()
        self.range = UnitRange(self.settings, self.briefing)

    def choose(self, t: int) -> Ints:
        return self.pi.draw()

    def learn(self, arm: Pulled, reward: Floats) -> None:
        super().learn(arm, reward)
        gamma = self.settings.gamma
        self.share = self.range.squeeze(reward)
        self.gain = gamma * self.share / (self.k * self.pi[arm])
        self.log_weight[arm] += self.gain
        self.pi.softmax(self.log_weight.all)
        self.pi.mix_with_even(gamma)

    def table(self, done: int) -> Columns:
        return super().table(done) | {"π": self.pi.all}

    def workings(self) -> dict[str, Any]:
        return {"share": self.share, "gain": self.gain}


class ByChance(Agent):
    shown = ("Q", "N", "π")
    picture = "chances"

    def explain_choice(self, step: StepRecord) -> str:
        return f"Drew {step.called}, whose chance π was {show_percent(step.before['π'][step.arm])}."


class Softmax(ByChance, ActionValues):
    kind, title = "softmax", "softmax"
    policy = SoftmaxPolicy
    formula = "π ∝ exp(Q / τ);  Q ← Q + α (R − Q)"
    about = "Explores the promising arms more than the poor ones. Also called Boltzmann exploration."
    source = "Sutton & Barto, Reinforcement Learning: An Introduction, 1st edition, section 2.3"

    temperature: Annotated[
        float,
        Number(
            "Temperature τ", "Hot is nearly random; cold is nearly greedy.", low=SMALLEST, slider=(0.01, 10), log=True
        ),
    ] = 1.0

    def details(self, show: Show) -> list[str]:
        return [f"τ = {show(self.temperature)}", *super().details(show)]


class Exp3(ByChance, Ranged):
    kind, title = "exp3", "Exp3"
    policy = Exp3Policy
    formula = "π = (1 − γ) w / Σw + γ/k;  w ← w · exp(γR / (kπ)) for the pulled arm"
    about = "Assumes only that rewards stay in a range, so it holds up even against an adversary, but learns slowly."
    source = "Auer, Cesa-Bianchi, Freund & Schapire (2002), The nonstochastic multiarmed bandit problem"

    gamma: Annotated[
        float,
        Number("γ", "The share of even exploration, and the learning rate.", low=SMALLEST, high=1, slider=(0.01, 1)),
    ] = 0.1

    def explain_update(self, step: StepRecord) -> str:
        chance = show_percent(step.after["π"][step.arm])
        return (
            f"Its weight is multiplied by exp({show(self.gamma)} × {step.used('share')} / ({len(step.names)} × "
            f"{step.was('π')})) = {show(np.exp(step.workings['gain']))}, so π({step.name}) = {chance}."
        )
