"""Laws against scipy, and drifts against their definitions."""

import math
from collections import deque

import numpy as np
import pytest
from scipy import stats

from core.results.true_values import course, lai_robbins, opening
from tests.helpers import agent, build, coins, constant, outcome, trace

DRAWS = 40_000
RARE = 1e-4


def rewards(arm, **bandit):
    return outcome({"arms": [arm], **bandit}, agent("random"), runs=DRAWS, steps=1).scores["reward"]


def gamma(mean, sd):
    return {"law": "gamma", "mean": mean, "sd": sd}, stats.gamma((mean / sd) ** 2, scale=sd**2 / mean)


def beta(mean, sd):
    size = mean * (1 - mean) / sd**2 - 1
    return {"law": "beta", "mean": mean, "sd": sd}, stats.beta(mean * size, (1 - mean) * size)


def student(df):
    return {"law": "student-t", "mean": 1, "sd": 2, "df": df}, stats.t(df, 1, 2 * math.sqrt((df - 2) / df))


CONTINUOUS = [
    ({"mean": 3, "variance": 4}, stats.norm(3, 2)),
    ({"law": "uniform", "mean": 3, "sd": 2}, stats.uniform(3 - 12**0.5, 48**0.5)),
    ({"law": "exponential", "mean": 3}, stats.expon(scale=3)),
    *map(student, (2.01, 5, 1e9)),
    *(gamma(mean, sd) for mean, sd in [(1, 5), (2, 3), (1, 1), (5, 2), (1e6, 1)]),
    *(beta(mean, sd) for mean, sd in [(0.5, 0.35), (0.02, 0.08), (0.7, 0.1), (0.3, 1e-5)]),
]
WHOLE = [
    ({"law": "bernoulli", "mean": 0.3}, stats.bernoulli(0.3)),
    *(({"law": "poisson", "mean": mean}, stats.poisson(mean)) for mean in (0.02, 3, 9.99, 10, 33, 1e4, 1e9)),
    (
        {"law": "discrete", "values": [-2, 7, 0, 5], "weights": [1, 0, 3, 4]},
        stats.rv_discrete(values=([-2, 0, 5], [1 / 8, 3 / 8, 4 / 8])),
    ),
    (
        {"law": "rounded-normal", "mean": 0.3, "sd": 1},
        stats.rv_discrete(values=(range(-9, 10), np.diff(stats.norm(0.3).cdf(np.arange(-9.5, 10))))),
    ),
]


@pytest.mark.parametrize(("arm", "law"), CONTINUOUS, ids=[str(arm) for arm, _ in CONTINUOUS])
def test_a_continuous_law(arm, law):
    assert (law.mean(), law.var()) == pytest.approx((arm["mean"], arm.get("variance", arm.get("sd", 3) ** 2)))
    drawn = rewards(arm)
    assert stats.kstest(drawn, law.cdf).pvalue > RARE
    assert drawn.mean() == pytest.approx(law.mean(), abs=4 * law.std() / DRAWS**0.5)


@pytest.mark.parametrize(("arm", "law"), WHOLE, ids=[str(arm) for arm, _ in WHOLE])
def test_a_law_of_whole_numbers(arm, law):
    drawn = rewards(arm)
    assert (drawn == drawn.round()).all() and (law.pmf(drawn) > 0).all()
    edges = np.unique(law.ppf(np.linspace(0.001, 0.999, 40)))[:-1]
    expected = np.diff([0, *law.cdf(edges), 1]) * DRAWS
    assert stats.chisquare(np.bincount(np.searchsorted(edges, drawn)), expected).pvalue > RARE
    assert drawn.mean() == pytest.approx(law.mean(), abs=4 * law.std() / DRAWS**0.5)


@pytest.mark.parametrize("arm", [gamma(1, 30)[0], beta(0.5, 0.498)[0], beta(0.01, 0.099)[0]], ids=str)
def test_shapes_too_tiny_for_floats_keep_their_moments(arm):
    drawn = rewards(arm)
    assert drawn.mean() == pytest.approx(arm["mean"], abs=4 * arm["sd"] / DRAWS**0.5)
    squares = (drawn - arm["mean"]) ** 2
    assert squares.mean() == pytest.approx(arm["sd"] ** 2, abs=4 * stats.sem(squares))


def test_mixed_arms_each_follow_their_own_law():
    laws = [CONTINUOUS[0], CONTINUOUS[1], gamma(2, 3), beta(0.7, 0.1), ({"mean": 0}, stats.norm(0, 5))]
    played = trace({"arms": [arm for arm, _ in laws], "sd": 5}, agent("round-robin"), steps=5000)
    assert min(stats.kstest(played.rewards[at::5], law.cdf).pvalue for at, (_, law) in enumerate(laws)) > RARE


def test_scale_and_shift_apply_to_rewards_values_and_regret():
    played = trace(constant(1, 3, scale=10, shift=-4), agent("round-robin"), steps=3)
    assert [played.rewards.tolist(), played.best_value.tolist()] == [[6, 26, 6], [26] * 3]
    assert played.regret.tolist() == [20, 20, 40]


@pytest.mark.parametrize(
    ("means", "law"),
    [
        ({"from": "normal", "mean": 4, "sd": 2}, stats.norm(4, 2)),
        ({"from": "uniform", "low": -1, "high": 3}, stats.uniform(-1, 4)),
        ({"from": "beta", "a": 2, "b": 5}, stats.beta(2, 5)),
    ],
)
def test_drawn_means(means, law):
    bandit = {"arms": 1, "sd": 0, "means": means}
    assert stats.kstest(outcome(bandit, agent("random"), runs=5000, steps=1).scores["reward"], law.cdf).pvalue > RARE
    assert np.ptp(outcome(bandit | {"redraw": False}, agent("random"), runs=5000, steps=1).scores["reward"]) == 0


def means_by_step(bandit, steps):
    return trace(bandit, agent("random"), steps=steps).means[1:]


@pytest.mark.parametrize("revert", [0, 0.3])
def test_a_walk_moves_back_and_then_gains_noise(revert):
    means = means_by_step(constant(5, -5, drift={"kind": "walk", "sd": 0.2, "revert": revert}), 2000)
    kicks = means[1:] - means[:-1] - revert * (means[0] - means[:-1])
    assert means[0].tolist() == [5, -5]
    assert stats.kstest(kicks.ravel(), stats.norm(0, 0.2).cdf).pvalue > RARE
    assert stats.pearsonr(*kicks.T).pvalue > RARE


def test_a_held_mean_is_the_one_that_walks_on():
    means = means_by_step(coins(0.5, drift={"kind": "walk", "sd": 0.2}), 3000)[:, 0]
    assert (means.min(), means.max()) == (0, 1)
    after_top = means[1:][means[:-1] == 1]
    assert stats.binomtest(int((after_top < 1).sum()), len(after_top)).pvalue > RARE


@pytest.mark.parametrize("kind", ["redraw", "shuffle"])
@pytest.mark.parametrize(("when", "first_to_differ"), [({"every": 4}, [5, 9]), ({"after": [1, 7, 99]}, [2, 8])])
def test_sudden_changes_come_after_their_step(kind, when, first_to_differ):
    means = means_by_step({"drift": {"kind": kind, **when}}, 12)
    assert (np.flatnonzero(np.diff(means, axis=0).any(axis=1)) + 2).tolist() == first_to_differ
    assert (sorted(means[0]) == sorted(means[-1])) == (kind == "shuffle")


def test_shuffled_arms_take_their_laws_along():
    bandit = {
        "arms": [{"mean": 7, "sd": 0}, {"law": "bernoulli", "mean": 0.5}],
        "drift": {"kind": "shuffle", "every": 1},
    }
    played = trace(bandit, agent("round-robin"), steps=400)
    assert set(played.rewards[played.gaps == 0]) == {7} and set(played.rewards[played.gaps > 0]) == {0, 1}
    assert stats.binomtest(int((played.means[1:, 0] == 7).sum()), 400).pvalue > RARE


def test_a_wave():
    means = means_by_step(constant(0, 10, 20, 30, drift={"kind": "wave", "amplitude": 2, "period": 4}), 5)
    swings = [[0, 2, 0, -2], [2, 0, -2, 0], [0, -2, 0, 2], [-2, 0, 2, 0], [0, 2, 0, -2]]
    assert means - [0, 10, 20, 30] == pytest.approx(np.array(swings))


@pytest.mark.parametrize(("smooth", "path"), [(False, [0, 0, 4, 4, 4, 4, 0, 0]), (True, [0, 2, 4, 3, 2, 1, 0, 0])])
def test_a_schedule(smooth, path):
    changes = [{"after": 2, "means": [4]}, {"after": 6, "arms": [{"law": "bernoulli", "mean": 0}]}]
    bandit = constant(0, drift={"kind": "schedule", "changes": changes, "smooth": smooth})
    assert trace(bandit, agent("random"), steps=8).rewards.tolist() == path


@pytest.mark.parametrize(
    ("bandit", "expected"),
    [
        (coins(0.2, scale=10, shift=1), (1, 11)),
        (constant(1, 4), (1, 4)),
        (constant(1, 4, drift={"kind": "wave", "amplitude": 2, "period": 9}), (-1, 6)),
        (constant(1, 4, drift={"kind": "walk", "sd": 1}), (-math.inf, math.inf)),
        ({"law": "uniform", "sd": 3**0.5, "means": {"from": "uniform"}}, (-3, 4)),
        ({"arms": [{"law": "discrete", "values": [-2, 3, 9], "weights": [1, 1, 0]}]}, (-2, 3)),
        ({"arms": [1], "law": "poisson"}, (0, math.inf)),
    ],
)
def test_the_range_that_a_bandit_can_pay(bandit, expected):
    assert build(bandit).bandit.pay_range == pytest.approx(expected)


@pytest.mark.parametrize(
    ("bandit", "constant_by_hand"),
    [
        ({"arms": [0, 1, 0.5, 1], "sd": 2}, 8 / 1 + 8 / 0.5),
        ({"arms": [0, 1], "scale": 10, "shift": 3}, 20),
        (coins(0.25, 0.5), 0.25 / (0.25 * math.log(0.5) + 0.75 * math.log(1.5))),
        (coins(0.5, 1), 0),
        ({"arms": [1, 2], "law": "poisson"}, 1 / (1 - math.log(2))),
        ({"arms": [1, 2], "law": "exponential"}, 1 / (math.log(2) - 0.5)),
        ({"arms": [0, 1], "law": "uniform"}, None),
        ({"arms": 10}, None),
        ({"arms": [0, 1], "drift": {"kind": "walk", "sd": 1}}, None),
    ],
)
def test_the_lai_robbins_constant(bandit, constant_by_hand):
    assert lai_robbins(build(bandit).bandit, 0) == pytest.approx(constant_by_hand)


@pytest.mark.parametrize("drift", [{"kind": "walk", "sd": 0.1}, {"kind": "redraw", "after": [333]}])
def test_the_preview_of_the_means_is_the_run_itself(drift):
    played = trace({"drift": drift}, agent("random"), run=70, steps=1200, seed=3)
    (preview,) = deque(course(played.bandit, 3, 69, 1200), maxlen=1)
    assert np.array_equal(preview.means, played.means[preview.steps])
    assert np.array_equal(opening(played.bandit, 3, 69)[1], played.means[1])
