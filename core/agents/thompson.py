"""Thompson sampling: draw a value for each arm from what is believed of it, and pull the highest."""

from typing import Annotated, Any, Self

import numpy as np
from pydantic import model_validator

from core.agents.agent import Maximiser, Ranged, UnitRange
from core.agents.discounting import NEARLY_NOTHING, Discounting
from core.agents.policy import Columns, Policy
from core.agents.step_record import StepRecord
from core.arrays import Floats, Ints
from core.engine.per_arm import Pulled
from core.engine.sampling import BetaDie
from core.engine.streams import Purpose, normal
from core.errors import ExperimentError
from core.spec.settings import SMALLEST, ListOf, Number
from core.text import Show, show_exactly

_TUTORIAL = "Russo, Van Roy, Kazerouni, Osband & Wen (2018), A Tutorial on Thompson Sampling"


class ThompsonNormalPolicy(Policy["ThompsonNormal"]):
    def start(self) -> None:
        self.break_ties(self.settings.ties)
        self.noise = self.dice.die(Purpose.BELIEF_NORMAL, normal, self.k)
        self.has_prior = self.settings.prior_sd is not None
        self.prior_pulls = NEARLY_NOTHING  # what the prior is worth
        if self.settings.prior_sd is not None:
            self.prior_pulls = np.square(self.settings.noise_sd / self.settings.prior_sd)
        self.weight = self.per_arm()
        self.mean, self.sd = map(self.per_arm, self.belief(self.Q.all, self.weight.all))

    def choose(self, t: int) -> Ints:
        self.draws = self.sd * self.noise.roll()
        self.draws += self.mean.all
        return self.argmax(self.draws if self.has_prior else self.untried_first(self.draws))

    def learn(self, arm: Pulled, reward: Floats) -> None:
        n = self.count(arm)
        if self.settings.averages_rewards:
            self.Q.average_in(arm, reward, n)
            self.mean[arm], self.sd[arm] = self.belief(self.Q[arm], n)
        else:
            self.settings.weigh_in(self.Q, arm, reward, self.settings.fade_and_add(self.weight, arm, 1.0))
            self.mean.all, self.sd.all = self.belief(self.Q.all, self.weight.all)

    def belief(self, Q: Floats, N: Floats) -> tuple[Floats, Floats]:
        """The posterior's mean and sd, after N rewards whose average is Q."""
        pulls, prior_mean = N + self.prior_pulls, self.settings.prior_mean
        mean = prior_mean + N / pulls * (Q - prior_mean) if self.has_prior else Q
        return mean, self.settings.noise_sd / np.sqrt(pulls)

    def table(self, done: int) -> Columns:
        sd = self.sd.all if self.has_prior else self.untried_first(self.sd.all)
        return super().table(done) | {"belief": self.mean.all, "sd": sd}

    def workings(self) -> dict[str, Any]:
        return super().workings() | {"draws": self.draws}


class ThompsonBetaPolicy(Policy["ThompsonBeta"]):
    def start(self) -> None:
        self.break_ties(self.settings.ties)
        self.beta, self.die = BetaDie(self.dice, self.k), self.dice.die(Purpose.ROLL)
        self.range = UnitRange(self.settings, self.briefing)
        self.successes, self.failures = self.per_arm(), self.per_arm()

    def choose(self, t: int) -> Ints:
        self.draws = self.beta.draw(*self.belief())
        return self.argmax(self.draws)

    def learn(self, arm: Pulled, reward: Floats) -> None:
        self.count(arm)
        self.share = self.range.squeeze(reward)
        self.success = (self.die.roll() < self.share).astype(float)
        successes = self.settings.fade_and_add(self.successes, arm, self.success)
        failures = self.settings.fade_and_add(self.failures, arm, 1 - self.success)
        self.settings.weigh_in(self.Q, arm, reward, successes + failures)

    def belief(self) -> tuple[Floats, Floats]:
        a, b = self.settings.prior
        return self.successes + a, self.failures + b

    def table(self, done: int) -> Columns:
        a, b = self.belief()
        return super().table(done) | {"a": a, "b": b}

    def workings(self) -> dict[str, Any]:
        draws = self.range.stretch(self.draws)
        return super().workings() | {
            "draws": draws,
            "share": self.share,
            "roll": self.die.roll(),
            "success": self.success,
        }


class _Thompson(Maximiser, Discounting):
    def details(self, show: Show) -> list[str]:
        return [f"γ = {show_exactly(self.discount)}"] if self.discount != 1 else []

    def explain_choice(self, step: StepRecord) -> str:
        claim = f"Drew a value from each belief; the highest, {step.used('draws')}, came from {step.called}"
        return self.among_ties(step, claim)


class ThompsonNormal(_Thompson):
    kind, title = "thompson-normal", "Thompson, normal"
    policy = ThompsonNormalPolicy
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
            raise ExperimentError("needs prior_sd as well", "prior_mean")
        return self

    def changed(self, **changes: Any) -> Self:
        if changes.get("prior_sd", 0) is None:
            changes = {"prior_mean": 0.0} | changes
        return super().changed(**changes)

    def details(self, show: Show) -> list[str]:
        prior = [f"prior {show(self.prior_mean)} ± {show(self.prior_sd)}"] if self.prior_sd else []
        return [f"σ = {show(self.noise_sd)}", *prior, *super().details(show)]

    def explain_choice(self, step: StepRecord) -> str:
        return self.explain_untried(step) if step.untried and not self.prior_sd else super().explain_choice(step)

    def explain_update(self, step: StepRecord) -> str:
        return f"The belief in {step.called} is now {step.now('belief')} ± {step.now('sd')}."


class ThompsonBeta(_Thompson, Ranged):
    kind, title = "thompson-beta", "Thompson, Beta"
    policy = ThompsonBetaPolicy
    shown = ("Q", "N", "a", "b")
    picture = "beta beliefs"
    formula = "θ ~ Beta(a, b) for each arm;  A = argmax θ;  a success adds 1 to a, a failure 1 to b"
    about = "Thompson sampling for coins. A reward between 0 and 1 is a success with that chance."
    source = f"Thompson (1933); Agrawal & Goyal (2012); {_TUTORIAL}"

    prior: Annotated[
        tuple[float, float],
        ListOf("Prior a, b", "Imagined successes and failures to start from.", each=(Number(low=SMALLEST),) * 2),
    ] = (1.0, 1.0)

    def details(self, show: Show) -> list[str]:
        prior = [f"prior {show(self.prior[0])}, {show(self.prior[1])}"] if self.prior != (1, 1) else []
        return [*prior, *super().details(show)]

    def explain_update(self, step: StepRecord) -> str:
        verdict = "A success" if step.workings["success"] else "A failure"
        if 0 < step.workings["share"] < 1:
            verdict += f" (rolled {step.used('roll')} against {step.used('share')})"
        return f"{verdict}: the belief in {step.called} is now Beta(a = {step.now('a')}, b = {step.now('b')})."
