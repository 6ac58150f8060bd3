"""Upper confidence bounds: pull the arm whose estimate plus bonus is highest, untried arms first."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

import numpy as np

from core.agents.base import SUTTON_BARTO, Columns, Maximiser, MaximisingPlayer, Player, Seat, StepRecord
from core.agents.estimating import EstimatingPlayer, Estimator
from core.arrays import Floats, Ints
from core.spec.settings import Number, Switch
from core.text import show

CONFIDENCE = Number("c", "The size of the bonus. Larger explores more.", low=0, slider=(0, 5))


class Bounded(Maximiser):
    shown = ("Q", "N", "bonus")
    picture = "bounds"

    def reason(self, moment: StepRecord) -> str:
        estimate, bonus = moment.before["Q"][moment.arm], moment.before["bonus"][moment.arm]
        if math.isinf(bonus):
            return self.untried_reason(moment)
        bound = f"{show(estimate)} + {show(bonus)} = {show(estimate + bonus)}"
        return self.among_ties(moment, f"The highest bound is that of {moment.called}: Q + bonus = {bound}")


B = TypeVar("B", bound=Bounded)


class BoundedPlayer(MaximisingPlayer[B]):
    def __init__(self, agents: Sequence[B], seat: Seat) -> None:
        super().__init__(agents, seat)
        self.scratch = self.zeros()
        self.remembered = self.counts  # the pulls by which an arm counts as tried

    def bonus(self, t: int) -> Floats:
        """Each arm's bonus at step t: finite even if it is untried. It may be written in `scratch`."""
        raise NotImplementedError

    def choose(self, t: int, i: int) -> Ints:
        if t <= self.arms:  # some arm is untried, so no bound is needed
            return self.highest(np.negative(self.remembered, out=self.scratch), i)
        return self.highest(self.untried_first(np.add(self.bonus(t), self.estimates, out=self.scratch)), i)

    def table(self, done: int) -> Columns:
        return super().table(done) | {"bonus": self.untried_first(self.bonus(done + 1))}


class Ucb(Bounded, Estimator):
    kind, title = "ucb", "UCB"
    formula = "A = argmax [ Q + c √(ln t / N) ]"
    about = "Gives each arm the benefit of the doubt. The bonus shrinks with its pulls. c = √2 is UCB1."
    source = f"{SUTTON_BARTO}, section 2.7; Auer, Cesa-Bianchi & Fischer (2002)"

    try_all_first: Annotated[bool, Switch()] = False  # accepted, but UCB does so anyway
    c: Annotated[float, CONFIDENCE] = 2.0

    @staticmethod
    def player() -> type[Player[Any]]:
        return UcbPlayer

    def details(self) -> list[str]:
        return [f"c = {show(self.c)}", *super().details()]


class UcbPlayer(EstimatingPlayer[Ucb], BoundedPlayer[Ucb]):
    def __init__(self, agents: Sequence[Ucb], seat: Seat) -> None:
        super().__init__(agents, seat)
        self._c = self.setting("c")
        self._widths = self.zeros()
        self._flat_widths = self._widths.ravel()

    def bonus(self, t: int) -> Floats:
        np.multiply(self._widths, self._c * math.sqrt(math.log(t)), out=self.scratch)
        return self.scratch

    def learn(self, t: int, i: int, cells: Ints, rewards: Floats) -> None:
        super().learn(t, i, cells, rewards)
        self._flat_widths[cells] = np.sqrt(self.shares)


class _StillBonusPlayer(BoundedPlayer[B]):
    """For a bonus that changes only when its arm is pulled."""

    def __init__(self, agents: Sequence[B], seat: Seat) -> None:
        super().__init__(agents, seat)
        self.c = self.setting("c")
        self._bonuses = self.zeros()

    def bonus_after(self, counts: Floats) -> Floats:
        raise NotImplementedError

    def bonus(self, t: int) -> Floats:
        return self._bonuses

    def learn(self, t: int, i: int, cells: Ints, rewards: Floats) -> None:
        counts = self.count(cells)
        self.move_estimates(cells, rewards, 1 / counts)
        self._bonuses.ravel()[cells] = self.bonus_after(counts)


class UcbHorizon(Bounded):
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

    @staticmethod
    def player() -> type[Player[Any]]:
        return UcbHorizonPlayer

    def details(self) -> list[str]:
        return [f"δ = {show(self.delta)}", *([f"c = {show(self.c)}"] if self.c != 1 else [])]


class UcbHorizonPlayer(_StillBonusPlayer[UcbHorizon]):
    def __init__(self, agents: Sequence[UcbHorizon], seat: Seat) -> None:
        super().__init__(agents, seat)
        self._level = np.log(2 * seat.steps / self.setting("delta")) / 2

    def bonus_after(self, counts: Floats) -> Floats:
        bonus: Floats = self.c * np.sqrt(self._level / counts)
        return bonus


class Moss(Bounded):
    kind, title = "moss", "MOSS"
    formula = "A = argmax [ Q + c √(max(0, ln(T / kN)) / N) ]"
    about = (
        "Gives no bonus to an arm that has had its fair share T/k of the pulls."
        " On rewards from 0 to 1, its worst case is within a constant factor of the best possible."
    )
    source = "Audibert & Bubeck (2009), Minimax policies for adversarial and stochastic bandits"

    c: Annotated[float, CONFIDENCE] = 1.0

    @staticmethod
    def player() -> type[Player[Any]]:
        return MossPlayer

    def details(self) -> list[str]:
        return [f"c = {show(self.c)}"]


class MossPlayer(_StillBonusPlayer[Moss]):
    def bonus_after(self, counts: Floats) -> Floats:
        bonus: Floats = self.c * np.sqrt(np.maximum(0, np.log(self.seat.steps / (self.arms * counts))) / counts)
        return bonus
