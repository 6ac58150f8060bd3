"""Agents that draw their arm by chances: softmax, the gradient bandit and Exp3."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from core.agents.base import SUTTON_BARTO, A, Agent, Columns, Player, Ranged, Seat, StepRecord, UnitRange, term
from core.agents.estimating import EstimatingPlayer, Estimator
from core.arrays import ONE, Floats, Ints
from core.engine.picking import Lottery
from core.spec.settings import SMALLEST, Number, Switch
from core.text import show, show_percent


class _ByChance(Agent):
    shown = ("Q", "N", "π")
    picture = "chances"

    def reason(self, moment: StepRecord) -> str:
        return f"Drew {moment.called}, whose chance π was {show_percent(moment.before['π'][moment.arm])}."


class _ChancePlayer(Player[A]):
    def __init__(self, agents: Sequence[A], seat: Seat) -> None:
        super().__init__(agents, seat)
        self.lottery = Lottery(self.arms, self.width)

    def choose(self, t: int, i: int) -> Ints:
        return self.lottery.pick(self.pick_die.throws[i])

    def table(self, done: int) -> Columns:
        return super().table(done) | {"π": self.lottery.chances()}


class Softmax(_ByChance, Estimator):
    kind, title = "softmax", "softmax"
    formula = "π ∝ exp(Q / τ);  Q ← Q + α (R − Q)"
    about = "Explores the promising arms more than the poor ones. Also called Boltzmann exploration."
    source = "Sutton & Barto, Reinforcement Learning: An Introduction, 1st edition, section 2.3"

    temperature: Annotated[
        float,
        Number(
            "Temperature τ",
            "Hot is nearly random; cold is nearly greedy.",
            low=SMALLEST,
            slider=(0.01, 10),
            log=True,
        ),
    ] = 1.0

    @staticmethod
    def player() -> type[Player[Any]]:
        return SoftmaxPlayer

    def details(self) -> list[str]:
        return [f"τ = {show(self.temperature)}", *super().details()]


class SoftmaxPlayer(EstimatingPlayer[Softmax], _ChancePlayer[Softmax]):
    def __init__(self, agents: Sequence[Softmax], seat: Seat) -> None:
        super().__init__(agents, seat)
        self._temperature = self.setting("temperature")
        self._preferences = self.estimates / self._temperature

    def learn(self, t: int, i: int, cells: Ints, rewards: Floats) -> None:
        super().learn(t, i, cells, rewards)
        self._preferences.ravel()[cells] = self.flat_estimates[cells] / self._temperature
        trying_all = self.agent.try_all_first and t < self.arms
        self.lottery.weigh(np.where(self.counts == 0, 0, -np.inf) if trying_all else self._preferences)


class Gradient(_ByChance):
    kind, title = "gradient", "gradient"
    shown = ("H", "N", "π")
    formula = "π = softmax(H);  H ← H + α (R − B)(1[pulled] − π)"
    about = "Learns preferences H, not values. A reward above the baseline B lifts the pulled arm."
    source = f"{SUTTON_BARTO}, section 2.8"

    step_size: Annotated[
        float,
        Number("Step α", "How far one reward moves the preferences.", low=SMALLEST, slider=(0.01, 4), log=True),
    ] = 0.1
    baseline: Annotated[bool, Switch("Baseline", "Compare each reward with the mean so far, not with 0.")] = True

    @staticmethod
    def player() -> type[Player[Any]]:
        return GradientPlayer

    def details(self) -> list[str]:
        return [f"α = {show(self.step_size)}", *([] if self.baseline else ["no baseline"])]

    def update(self, moment: StepRecord) -> str:
        push = moment.facts["push"]
        others = "Nothing moves" if push == 0 else f"The others {'fall' if push > 0 else 'rise'} by their chances"
        return (
            f"H({moment.name}) = {moment.was('H')} + {show(self.step_size)} × ({show(moment.reward)} − "
            f"{term(moment.fact('baseline'))}) × (1 − {moment.was('π')}) = {moment.now('H')}. {others}."
        )


class GradientPlayer(_ChancePlayer[Gradient]):
    def __init__(self, agents: Sequence[Gradient], seat: Seat) -> None:
        super().__init__(agents, seat)
        self.preferences, self._falls = self.zeros(), self.zeros()
        self._baseline = np.zeros(self.width)
        self._push: Floats = np.zeros(self.width)
        self.step_size = self.setting("step_size")

    def learn(self, t: int, i: int, cells: Ints, rewards: Floats) -> None:
        np.add.at(self.flat_counts, cells, ONE)
        surprise = rewards - self._baseline
        if self.agent.baseline:
            self._baseline += surprise / t
            np.subtract(rewards, self._baseline, surprise)
        self._push = np.multiply(surprise, self.step_size, surprise)
        falls = self._falls
        falls[...] = self.lottery.weights  # converting first is quicker than a product of mixed types
        falls *= self._push / self.lottery.total
        self.preferences -= falls
        np.add.at(self.preferences.ravel(), cells, self._push)
        self.lottery.weigh(self.preferences)

    def table(self, done: int) -> Columns:
        return {"H": self.preferences, "N": self.counts, "π": self.lottery.chances()}

    def facts(self, i: int) -> dict[str, Any]:
        return {"baseline": self._baseline, "push": self._push}


class Exp3(_ByChance, Ranged):
    kind, title = "exp3", "Exp3"
    formula = "π = (1 − γ) w / Σw + γ/k;  w ← w · exp(γR / (kπ)) for the pulled arm"
    about = "Assumes only that rewards stay in a range, so it holds up even against an adversary, but learns slowly."
    source = "Auer, Cesa-Bianchi, Freund & Schapire (2002), The nonstochastic multiarmed bandit problem"

    gamma: Annotated[
        float,
        Number(
            "γ",
            "The share of even exploration, and the learning rate.",
            low=SMALLEST,
            high=1,
            slider=(0.01, 1),
        ),
    ] = 0.1

    @staticmethod
    def player() -> type[Player[Any]]:
        return Exp3Player

    def details(self) -> list[str]:
        return [f"γ = {show(self.gamma)}"]

    def update(self, moment: StepRecord) -> str:
        chance = show_percent(moment.after["π"][moment.arm])
        return (
            f"Its weight is multiplied by exp({show(self.gamma)} × {moment.fact('share')} / ({len(moment.names)} × "
            f"{moment.was('π')})) = {show(np.exp(moment.facts['gain']))}, so π({moment.name}) = {chance}."
        )


class Exp3Player(_ChancePlayer[Exp3]):
    def __init__(self, agents: Sequence[Exp3], seat: Seat) -> None:
        super().__init__(agents, seat)
        self._log_weights = self.zeros()
        self._gamma = self.setting("gamma")
        self._range = UnitRange(self.agent, seat)

    def learn(self, t: int, i: int, cells: Ints, rewards: Floats) -> None:
        super().learn(t, i, cells, rewards)
        lottery, gamma = self.lottery, self._gamma
        self._share = self._range.squeeze(rewards)
        self._gain = gamma * self._share * lottery.total / lottery.weights.ravel()[cells] / self.arms
        self._log_weights.ravel()[cells] += self._gain
        lottery.weigh(self._log_weights)
        lottery.weights *= ((1 - gamma) / lottery.total.astype(float)).astype(np.float32)
        lottery.weights += np.asarray(gamma / self.arms, dtype=np.float32)
        lottery.add_up()

    def facts(self, i: int) -> dict[str, Any]:
        return {"share": self._share, "gain": self._gain}
