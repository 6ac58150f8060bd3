"""Agents that do not weigh exploring against exploiting: the yardsticks for those that do."""

from typing import Annotated, Any

from core.agents.agent import Agent, Maximiser
from core.agents.policy import Policy
from core.agents.step_record import StepRecord
from core.arrays import Ints
from core.spec.settings import MAX_STEPS, Number
from core.text import Show


class RandomPolicy(Policy["Random"]):
    def choose(self, t: int) -> Ints:
        return self.any_arm()

    def workings(self) -> dict[str, Any]:
        return super().workings() | {"explored": True}


class RoundRobinPolicy(Policy["RoundRobin"]):
    def choose(self, t: int) -> Ints:
        return self.in_turn(t)


class OraclePolicy(Policy["Oracle"]):
    def start(self) -> None:
        self.break_ties(self.settings.ties)

    def choose(self, t: int) -> Ints:
        return self.argmax(self.true_values)

    def workings(self) -> dict[str, Any]:
        return super().workings() | {"explored": False}


class ExploreThenCommitPolicy(Policy["ExploreThenCommit"]):
    def start(self) -> None:
        self.break_ties(self.settings.ties)
        self.winner: Ints | None = None

    def choose(self, t: int) -> Ints:
        if t <= self.settings.pulls * self.k:
            return self.in_turn(t)
        if self.winner is None:
            self.winner = self.argmax(self.Q.all)
        return self.winner

    def workings(self) -> dict[str, Any]:
        return super().workings() | {"explored": self.winner is None}


class Random(Agent):
    kind, title = "random", "random"
    policy = RandomPolicy
    formula = "A = any arm, each with chance 1/k"
    about = "Always explores. It keeps Q and N, but never uses them."
    source = "ε-greedy with ε = 1"

    def explain_choice(self, step: StepRecord) -> str:
        return f"Picked one of the {len(step.names)} arms at random."


class RoundRobin(Agent):
    kind, title = "round-robin", "round robin"
    policy = RoundRobinPolicy
    formula = "A = 1, 2, …, k, 1, 2, …"
    about = "Takes the arms in turn. It learns every value, and never uses what it learns."
    source = "the even split of an A/B test"

    def explain_choice(self, step: StepRecord) -> str:
        return f"It is the turn of {step.called}."


class Oracle(Maximiser):
    kind, title = "oracle", "oracle"
    policy, sees_truth = OraclePolicy, True
    formula = "A = argmax q*"
    about = "Sees the true values, which no real agent can. Its regret is 0."
    source = "the benchmark in the definition of regret (Lai & Robbins, 1985)"

    def explain_choice(self, step: StepRecord) -> str:
        return self.among_ties(step, f"It sees the true values, and {step.called} is best")


class ExploreThenCommit(Maximiser):
    kind, title = "explore-then-commit", "explore, then commit"
    policy = ExploreThenCommitPolicy
    formula = "A = 1, …, k, m times over; then argmax Q, for good"
    about = "An A/B test: try every arm equally, then stay with the winner whatever happens."
    source = "Lattimore & Szepesvári, Bandit Algorithms, chapter 6"

    pulls: Annotated[
        int,
        Number(
            "Pulls m",
            "How often each arm is tried before it commits.",
            low=1,
            high=MAX_STEPS,
            whole=True,
            slider=(1, 200),
            log=True,
        ),
    ] = 10

    def details(self, show: Show) -> list[str]:
        return [f"m = {self.pulls}"]

    def explain_choice(self, step: StepRecord) -> str:
        if step.workings["explored"]:
            turn = (step.step - 1) // len(step.names) + 1
            if step.after["N"][step.arm] != turn:  # a script gave it more or fewer
                return f"Still testing: in round {turn} of {self.pulls}, it is the turn of {step.called}."
            return f"Still testing: pull {step.now('N')} of {self.pulls} for {step.called}."
        return self.among_ties(step, f"Committed to {step.called}, the best when the test ended")
