"""What agents share whose evidence fades by a factor γ at each step."""

from collections.abc import Hashable
from typing import Annotated

from core.agents.agent import Agent
from core.agents.estimates import Estimates
from core.arrays import ONE, Floats
from core.engine.per_arm import PerArm, Pulled
from core.spec.settings import SMALLEST, Number

NEARLY_NOTHING = 1e-200  # never quite 0, so that it can divide, and never subnormal, which is slow
DISCOUNT = Number("Discount γ", "The weight that the past keeps at each step.", low=SMALLEST, high=1, slider=(0.9, 1))


class Discounting(Agent):
    discount: Annotated[float, DISCOUNT] = 1.0

    def stack_key(self) -> Hashable:
        return super().stack_key(), self.discount == 1

    @property
    def averages_rewards(self) -> bool:
        return isinstance(self.discount, float) and self.discount == 1

    def fade_and_add(self, weights: PerArm, arm: Pulled, amount: Floats | float) -> Floats:
        """Discounts every weight, and then adds to the pulled arm's, which it returns."""
        if not self.averages_rewards:
            weights.all *= self.discount
            weights.all += NEARLY_NOTHING
        return weights.increased(arm, amount)

    def weigh_in(self, Q: Estimates, arm: Pulled, reward: Floats, weight: Floats) -> None:
        """Keeps Q the weighted mean of the arm's rewards, whose weights now add up to `weight`."""
        if self.averages_rewards:
            Q.average_in(arm, reward, weight)
        else:
            Q.move_toward(arm, reward, ONE / weight)
