"""A story gives a bandit its words. Its pictures are beside them, in assets/stories."""

from dataclasses import dataclass
from functools import cache


@dataclass(frozen=True)
class Story:
    name: str
    arm: str = "arm"  # "meal"
    step: str = "step"  # "evening"
    reward: str = "reward"  # "nectar"
    agent: str = "player"  # "diner"

    def called(self, arm_name: str) -> str:
        """An arm, as it stands in a sentence: "machine 3", "treatment P", "the soup"."""
        return f"{self.arm} {arm_name}"

    def chose(self, step: int, arm_name: str) -> str:
        """ "Patient 7 gets treatment P." """
        return f"Step {step:,}: it pulls {self.called(arm_name)}."

    def paid(self, step: int, arm_name: str, reward: str, success: bool | None) -> str:
        """ "Patient 7 got treatment P and was cured." `success` is None unless the arm pays just 0 or 1."""
        return f"Step {step:,}: {self.called(arm_name)} paid {reward}."


@cache
def story(name: str) -> Story:
    return Story(name)
