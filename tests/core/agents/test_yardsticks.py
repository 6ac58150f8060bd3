from tests.core.agents.restated import NORMAL, assert_follows_its_chances
from tests.helpers import agent, constant, trace


def test_turn_takers():
    assert trace(NORMAL, agent("round-robin"), steps=6).arms.tolist() == [0, 1, 2, 3, 0, 1]
    change = {"kind": "schedule", "changes": [{"after": 6, "means": [0, -50, 0]}]}
    committed = trace(constant(1, 3, 2, drift=change), agent("explore-then-commit", pulls=2), steps=10)
    assert committed.arms.tolist() == [0, 1, 2, 0, 1, 2, 1, 1, 1, 1]


def test_random_gives_each_arm_the_same_chance():
    assert_follows_its_chances(agent("random"))
