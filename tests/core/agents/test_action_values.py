import pytest

from tests.helpers import agent, constant, trace


def test_an_estimate_is_divided_by_its_own_count():
    drift = {"kind": "schedule", "changes": [{"after": 5, "means": [4, 0, 0, 0, 0]}]}
    assert trace(constant(2, 0, 0, 0, 0, drift=drift), agent("round-robin")).tables["Q"][10, 0] == 3


@pytest.mark.parametrize(("step_size", "estimate"), [(0.1, 4.6), (None, 1)])
def test_optimism_does_not_outlive_a_sample_average(step_size, estimate):
    played = trace(constant(1), agent("greedy", initial=5, step_size=step_size))
    assert played.tables["Q"][:2, 0] == pytest.approx([5, estimate])
