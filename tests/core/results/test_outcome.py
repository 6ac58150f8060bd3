import pytest

from tests.helpers import agent, outcome, outcomes


def test_blocks_of_runs_merge_into_the_plain_statistics():
    result = outcome({}, agent("epsilon-greedy"), runs=5000, steps=20)
    finals = result.scores["regret"]
    assert (result.regret[-1], result.regret_se[-1]) == pytest.approx((finals.mean(), finals.std(ddof=1) / 5000**0.5))


def test_a_shift_of_a_million_loses_no_precision():
    kinds = [agent("epsilon-greedy", try_all_first=True), agent("ucb", c=0.02), agent("gradient", step_size=4)]
    near_zero, far = (outcomes({"arms": [at, at + 0.01], "sd": 0.01}, *kinds, runs=2500) for at in (0, 1e6))
    for small, large in zip(near_zero, far, strict=True):
        for curve in ("reward_se", "regret", "regret_se"):
            assert getattr(large, curve) == pytest.approx(getattr(small, curve), rel=1e-3)
