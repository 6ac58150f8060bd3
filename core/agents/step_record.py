"""One step of one run, as its policy recorded it. Explanations are written from this, and never from a rule's copy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.agents.policy import Columns
from core.text import show

AMOUNTS = ("Q", "q*", "Δ", "bonus", "belief", "sd", "draws", "baseline")  # these are measured like the rewards


@dataclass(frozen=True)
class StepRecord:
    step: int
    arm: int
    names: Sequence[str]
    reward: float
    before: Columns  # its table as it chose
    after: Columns
    workings: dict[str, Any]
    decimals: int  # what it takes to tell this bandit's values apart
    arm_scripted: bool = False
    reward_scripted: bool = False
    own_choice: int | None = None  # under a scripted arm: the arm that the policy chose, which its workings are about

    @property
    def name(self) -> str:
        return self.names[self.arm]

    @property
    def called(self) -> str:
        return self.call(self.arm)

    def call(self, arm: int) -> str:
        name = self.names[arm]
        return f"arm {name}" if name.isdigit() else name

    @property
    def untried(self) -> bool:
        return bool(self.before["N"][self.arm] == 0)

    def amount(self, value: float) -> str:
        return show(value, self.decimals)

    def was(self, column: str) -> str:
        return self._shown(column, self.before[column])

    def now(self, column: str) -> str:
        return self._shown(column, self.after[column])

    def used(self, name: str) -> str:
        return self._shown(name, self.workings[name])

    def _shown(self, name: str, values: Any) -> str:
        value = float(values[self.arm] if np.ndim(values) else values)
        return self.amount(value) if name in AMOUNTS else show(value)


def explain_scripted_arm(step: StepRecord) -> str:
    """In place of the agent's own account, which would be about another pull."""
    if step.own_choice is None:
        return f"The script chose {step.called}."
    own = "the same" if step.own_choice == step.arm else step.call(step.own_choice)
    return f"The script chose {step.called}; the agent would have pulled {own}."


def term(text: str) -> str:
    """A number as it stands after a minus sign."""
    return f"({text})" if text.startswith("−") else text
