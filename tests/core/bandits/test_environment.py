import pytest
from scipy import stats

from tests.helpers import RARE, agent, constant, outcome, trace


def test_mixed_arms_each_follow_their_own_law():
    laws = [
        ({"mean": 3, "variance": 4}, stats.norm(3, 2)),
        ({"law": "uniform", "mean": 3, "sd": 2}, stats.uniform(3 - 12**0.5, 48**0.5)),
        ({"law": "gamma", "mean": 2, "sd": 3}, stats.gamma(4 / 9, scale=4.5)),
        ({"law": "beta", "mean": 0.7, "sd": 0.1}, stats.beta(14, 6)),
        ({"mean": 0}, stats.norm(0, 5)),
    ]
    played = trace({"arms": [arm for arm, _ in laws], "sd": 5}, agent("round-robin"), steps=5000)
    assert min(stats.kstest(played.rewards[at::5], law.cdf).pvalue for at, (_, law) in enumerate(laws)) > RARE


def test_scale_and_shift_apply_to_rewards_values_and_regret():
    played = trace(constant(1, 3, scale=10, shift=-4), agent("round-robin"), steps=3)
    assert [played.rewards.tolist(), played.best_value.tolist()] == [[6, 26, 6], [26] * 3]
    assert played.regret.tolist() == [20, 20, 40]


def test_each_run_has_its_own_bandit():
    result = outcome({"sd": 0}, agent("oracle"), runs=2000, steps=1)
    assert result.best_value[0] == pytest.approx(1.539, abs=0.06)
    assert len(set(result.scores["reward"])) == 2000
