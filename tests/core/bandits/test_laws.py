"""Each law against scipy's."""

import math

import numpy as np
import pytest
from scipy import stats

from tests.helpers import RARE, agent, outcome

DRAWS = 40_000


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
