import numpy as np
import pytest

from tests.core.agents.restated import NORMAL
from tests.helpers import agent, constant, outcome, trace

DECAYS = [
    (None, [0.8, 0.8, 0.8, 0.8]),
    ({"kind": "inverse"}, [0.8, 0.8 / 4, 0.8 / 5, 0.8 / 9]),
    ({"kind": "inverse", "power": 0.5}, [0.8, 0.4, 0.8 / 5**0.5, 0.8 / 3]),
    ({"kind": "inverse", "tau": 4, "power": 2}, [0.8, 0.8 / 1.75**2, 0.2, 0.8 / 9]),
    ({"kind": "exponential", "half_life": 4}, [0.8, 0.8 / 2**0.75, 0.4, 0.2]),
    ({"kind": "linear", "final": 0.2, "over": 6}, [0.8, 0.5, 0.4, 0.2]),
    ({"kind": "steps", "changes": [[4, 0.3], [8, 0]]}, [0.8, 0.8, 0.3, 0]),
]


@pytest.mark.parametrize(("decay", "epsilons"), DECAYS)
def test_epsilon_at_steps_1_4_5_and_9(decay, epsilons):
    player = agent("epsilon-greedy", epsilon=0.8, decay=decay)
    assert trace(NORMAL, player).workings["epsilon"][[1, 4, 5, 9]] == pytest.approx(epsilons)
    # Greedy would stay on arm 1, and exploring lands on each arm half the time.
    result = outcome(constant(0, -1), player | {"ties": "first"}, runs=10_000, steps=9)
    assert 1 - result.optimal[[0, 3, 4, 8]] == pytest.approx(np.array(epsilons) / 2, abs=0.02)
