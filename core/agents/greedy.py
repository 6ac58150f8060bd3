"""Greedy and ε-greedy agents (Sutton & Barto, section 2.2)."""

from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

import numpy as np

from core.agents.base import SUTTON_BARTO, Maximiser, MaximisingPlayer, Player, Seat, StepRecord
from core.agents.decay import DECAYS, Decay
from core.agents.estimating import EstimatingPlayer, Estimator
from core.arrays import Floats, Ints
from core.engine.streams import Purpose
from core.spec.settings import Number, OneOf
from core.text import show


class Greedy(Estimator, Maximiser):
    kind, title = "greedy", "greedy"
    formula = "A = argmax Q;  Q ← Q + α (R − Q)"
    about = "Always takes the arm that looks best so far. With sample averages, α = 1/N."
    source = f"{SUTTON_BARTO}, sections 2.2 and 2.4 to 2.6"

    @staticmethod
    def player() -> type[Player[Any]]:
        return GreedyPlayer

    def reason(self, moment: StepRecord) -> str:
        if self.try_all_first and moment.untried:
            return self.untried_reason(moment)
        return self.among_ties(moment, f"Q({moment.name}) = {moment.was('Q')} is the highest")


G = TypeVar("G", bound=Greedy)


class GreedyPlayer(EstimatingPlayer[G], MaximisingPlayer[G]):
    def choose(self, t: int, i: int) -> Ints:
        return self.highest(self.untried_first(self.estimates) if self.agent.try_all_first else self.estimates, i)


class EpsilonGreedy(Greedy):
    kind, title = "epsilon-greedy", "ε-greedy"
    formula = "A = any arm with chance ε, else argmax Q;  Q ← Q + α (R − Q)"
    about = "Rolls a die each step, and now and then tries an arm at random."
    source = f"{SUTTON_BARTO}, sections 2.2, 2.4 and 2.5"

    epsilon: Annotated[float, Number("ε", "The chance of exploring at each step.", low=0, high=1, slider=(0, 1))] = 0.1
    decay: Annotated[Decay | None, OneOf("Decay", "How ε falls over time.", kinds=DECAYS, unset="None")] = None

    @staticmethod
    def player() -> type[Player[Any]]:
        return EpsilonGreedyPlayer

    def epsilon_at(self, steps: Floats) -> Floats:
        return self.decay.epsilon(self.epsilon, steps - 1) if self.decay else np.full(len(steps), self.epsilon)

    def details(self) -> list[str]:
        return [
            f"ε = {show(self.epsilon)}",
            *([self.decay.detail()] if self.decay else []),
            *super().details(),
        ]

    def reason(self, moment: StepRecord) -> str:
        rolled, epsilon = moment.fact("roll"), moment.fact("epsilon")
        if moment.facts["explored"]:
            return f"Rolled {rolled}, under ε = {epsilon}: explore."
        return f"Rolled {rolled}, not under ε = {epsilon}: exploit. {super().reason(moment)}"


class EpsilonGreedyPlayer(GreedyPlayer[EpsilonGreedy]):
    def __init__(self, agents: Sequence[EpsilonGreedy], seat: Seat) -> None:
        super().__init__(agents, seat)
        self._roll_die = seat.dice.die(Purpose.ROLL)

    def prepare(self, steps: range) -> None:
        times = np.arange(steps.start, steps.stop, dtype=float)
        self._epsilons = np.stack([agent.epsilon_at(times) for agent in self.agents], axis=1)
        rolls = self._roll_die.throws.reshape(len(steps), len(self.agents), -1)
        self._exploring = (rolls < self._epsilons[:, :, None]).reshape(len(steps), -1)
        small = np.min_scalar_type(self.arms)
        self._exploiting = (~self._exploring).astype(small)
        self._explored_arms = (self.pick_die.throws * self.arms).astype(small) * self._exploring

    def choose(self, t: int, i: int) -> Ints:
        # Arithmetic on small integers, since np.where stumbles over a random mask.
        picked = super().choose(t, i).astype(self._exploiting.dtype, copy=False)
        picked *= self._exploiting[i]
        picked += self._explored_arms[i]
        return picked

    def facts(self, i: int) -> dict[str, Any]:
        return super().facts(i) | {
            "roll": self._roll_die.throws[i],
            "epsilon": self._epsilons[i],
            "explored": self._exploring[i],
        }
