"""Thompson sampling: draw a value for each arm from what is believed of it, and pull the highest."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

import numpy as np
from pydantic import model_validator

from core.agents.base import Columns, Maximiser, MaximisingPlayer, Player, Ranged, Seat, StepRecord, UnitRange
from core.agents.forgetting_ucb import DISCOUNT, fade_and_add
from core.arrays import Floats, Ints
from core.engine import sampling
from core.engine.streams import Purpose, normal, uniform
from core.spec.settings import SMALLEST, ListOf, Number, Refusal
from core.text import show

_TUTORIAL = "Russo, Van Roy, Kazerouni, Osband & Wen (2018), A Tutorial on Thompson Sampling"


class _Thompson(Maximiser):
    discount: Annotated[float, DISCOUNT] = 1.0

    def details(self) -> list[str]:
        return [f"γ = {self.discount:.10g}"] if self.discount != 1 else []

    def reason(self, moment: StepRecord) -> str:
        claim = f"Drew a value from each belief; the highest, {moment.fact('draws')}, came from {moment.called}"
        return self.among_ties(moment, claim)


class ThompsonNormal(_Thompson):
    kind, title = "thompson-normal", "Thompson, normal"
    shown = ("Q", "N", "sd")
    picture = "normal beliefs"
    formula = "θ ~ N(μ, s²) for each arm;  A = argmax θ;  with no prior, μ = Q and s = σ / √N"
    about = "Pulls each arm as often as it believes that arm to be the best."
    source = f"Thompson (1933); {_TUTORIAL}"

    noise_sd: Annotated[
        float,
        Number("Noise σ", "How noisy it takes the rewards to be.", low=SMALLEST, slider=(0.1, 10), log=True),
    ] = 1.0
    prior_sd: Annotated[
        float | None,
        Number(
            "Prior sd",
            "How unsure it is at the start. With no prior it tries each arm once.",
            low=SMALLEST,
            slider=(0.1, 10),
            log=True,
            unset="no prior",
            start=1.0,
        ),
    ] = None
    prior_mean: Annotated[float, Number("Prior mean", "What it expects of an untried arm.", slider=(-5, 5))] = 0.0

    @model_validator(mode="after")
    def _whole_prior(self) -> Self:
        if self.prior_mean and self.prior_sd is None:
            raise Refusal("needs prior_sd as well", "prior_mean")
        return self

    def changed(self, **changes: Any) -> Self:
        if changes.get("prior_sd", 0) is None:
            changes = {"prior_mean": 0.0} | changes
        return super().changed(**changes)

    @staticmethod
    def player() -> type[Player[Any]]:
        return ThompsonNormalPlayer

    def details(self) -> list[str]:
        prior = [f"prior {show(self.prior_mean)} ± {show(self.prior_sd)}"] if self.prior_sd else []
        return [f"σ = {show(self.noise_sd)}", *prior, *super().details()]

    def reason(self, moment: StepRecord) -> str:
        return self.untried_reason(moment) if moment.untried and not self.prior_sd else super().reason(moment)

    def update(self, moment: StepRecord) -> str:
        return f"The belief in {moment.called} is now {moment.now('belief')} ± {moment.now('sd')}."


class ThompsonNormalPlayer(MaximisingPlayer[ThompsonNormal]):
    def __init__(self, agents: Sequence[ThompsonNormal], seat: Seat) -> None:
        super().__init__(agents, seat)
        self._die = seat.dice.die(Purpose.BELIEF_NORMAL, normal, self.arms)
        self._noise_sd, self._discount = self.setting("noise_sd"), self.setting("discount")
        self._fades = any(agent.discount != 1 for agent in agents)
        self._has_prior = self.agent.prior_sd is not None
        self._prior_mean = self.setting("prior_mean")
        # The prior is worth this many pulls.
        self._prior_pulls = np.square(self._noise_sd / self.setting("prior_sd")) if self._has_prior else 1e-200
        self._weights, self._draws = self.zeros(), self.zeros()
        self._centres, self._sds = self._beliefs(self.estimates, self._weights)

    def _beliefs(self, estimates: Floats, weights: Floats) -> tuple[Floats, Floats]:
        pulls = weights + self._prior_pulls
        centres = estimates
        if self._has_prior:
            centres = self._prior_mean + weights / pulls * (estimates - self._prior_mean)
        return centres, self._noise_sd / np.sqrt(pulls)

    def choose(self, t: int, i: int) -> Ints:
        draws = np.multiply(self._die.throws[i], self._sds, out=self._draws)
        draws += self._centres
        return self.highest(draws if self._has_prior else self.untried_first(draws), i)

    def learn(self, t: int, i: int, cells: Ints, rewards: Floats) -> None:
        counts = self.count(cells)
        if self._fades:
            self.move_estimates(cells, rewards, 1 / fade_and_add(self._weights, self._discount, cells, 1.0))
            self._centres, self._sds = self._beliefs(self.estimates, self._weights)
        else:
            beliefs = self._beliefs(self.move_estimates(cells, rewards, 1 / counts), counts)
            self._centres.ravel()[cells], self._sds.ravel()[cells] = beliefs

    def table(self, done: int) -> Columns:
        sds = self._sds if self._has_prior else self.untried_first(self._sds)
        return super().table(done) | {"belief": self._centres, "sd": sds}

    def facts(self, i: int) -> dict[str, Any]:
        return super().facts(i) | {"draws": self._draws}


class ThompsonBeta(_Thompson, Ranged):
    kind, title = "thompson-beta", "Thompson, Beta"
    shown = ("Q", "N", "a", "b")
    picture = "beta beliefs"
    formula = "θ ~ Beta(a, b) for each arm;  A = argmax θ;  a success adds 1 to a, a failure 1 to b"
    about = "Thompson sampling for coins. A reward between 0 and 1 is a success with that chance."
    source = f"Thompson (1933); Agrawal & Goyal (2012); {_TUTORIAL}"

    prior: Annotated[
        tuple[float, float],
        ListOf("Prior a, b", "Imagined successes and failures to start from.", each=(Number(low=SMALLEST),) * 2),
    ] = (1.0, 1.0)

    @staticmethod
    def player() -> type[Player[Any]]:
        return ThompsonBetaPlayer

    def details(self) -> list[str]:
        prior = [f"prior {show(self.prior[0])}, {show(self.prior[1])}"] if self.prior != (1, 1) else []
        return [*prior, *super().details()]

    def update(self, moment: StepRecord) -> str:
        verdict = "A success" if moment.facts["success"] else "A failure"
        if 0 < moment.facts["share"] < 1:
            verdict += f" (rolled {moment.fact('roll')} against {moment.fact('share')})"
        return f"{verdict}: the belief in {moment.called} is now Beta({moment.now('a')}, {moment.now('b')})."


class ThompsonBetaPlayer(MaximisingPlayer[ThompsonBeta]):
    def __init__(self, agents: Sequence[ThompsonBeta], seat: Seat) -> None:
        super().__init__(agents, seat)
        self._normals = seat.dice.die(Purpose.BELIEF_BETA_NORMAL, normal, 2, self.arms)
        self._uniforms = seat.dice.die(Purpose.BELIEF_BETA_UNIFORM, uniform, 2, self.arms)
        self._roll_die = seat.dice.die(Purpose.ROLL)
        self._range = UnitRange(self.agent, seat)
        self._discount = self.setting("discount")
        self._fades = any(agent.discount != 1 for agent in agents)
        self._outcomes = np.zeros((2, self.arms, self.width))  # successes, then failures
        self._prior = np.reshape(self.agent.prior, (2, 1, 1))
        self._draws = self.zeros()

    def choose(self, t: int, i: int) -> Ints:
        normals, uniforms = self._normals.throws[i], self._uniforms.throws[i]
        for arms in self.pieces(self.arms, self.width):
            shapes = self._outcomes[:, arms] + self._prior
            self._draws[arms] = sampling.stacked_beta(shapes, normals[:, arms], uniforms[:, arms])
        return self.highest(self._draws, i)

    def learn(self, t: int, i: int, cells: Ints, rewards: Floats) -> None:
        self.count(cells)
        self._share = self._range.squeeze(rewards)
        self._success = (self._roll_die.throws[i] < self._share).astype(float)
        discount = self._discount if self._fades else None
        successes = fade_and_add(self._outcomes[0], discount, cells, self._success)
        failures = fade_and_add(self._outcomes[1], discount, cells, 1 - self._success)
        self.move_estimates(cells, rewards, 1 / (successes + failures))

    def table(self, done: int) -> Columns:
        a, b = self._outcomes + self._prior
        return super().table(done) | {"a": a, "b": b}

    def facts(self, i: int) -> dict[str, Any]:
        return super().facts(i) | {
            "draws": self._range.stretch(self._draws),
            "share": self._share,
            "roll": self._roll_die.throws[i],
            "success": self._success,
        }
