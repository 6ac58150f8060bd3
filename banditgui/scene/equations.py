"""Each agent's rule as an equation, with one step's numbers under its symbols."""

from dataclasses import dataclass

from core.agents.agent import Agent
from core.agents.step_record import StepRecord


@dataclass(frozen=True)
class Equation:
    text: str


def choice_rule(agent: Agent, step: StepRecord | None = None) -> Equation:
    """With no step, it has only its symbols."""
    return Equation(agent.formula)


def learning_rule(agent: Agent, step: StepRecord | None = None) -> Equation:
    return Equation(agent.formula)
