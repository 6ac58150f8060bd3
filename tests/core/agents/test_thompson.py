import numpy as np
import pytest
from scipy import special, stats

from tests.core.agents.restated import ARMS, COINS, NORMAL, STEPS, faded, steps_of
from tests.helpers import agent, constant, trace


@pytest.mark.parametrize("discount", [1, 0.9])
@pytest.mark.parametrize("prior", [{}, {"prior_mean": 1, "prior_sd": 2}])
def test_normal_thompson_draws_from_its_posterior(prior, discount):
    played = trace(NORMAL, agent("thompson-normal", noise_sd=0.7, discount=discount, **prior), steps=STEPS)
    assert prior or sorted(played.arms[:ARMS]) == [0, 1, 2, 3]
    scores = []
    for t, past, pulled, table in list(steps_of(played))[ARMS:]:
        counts, totals = np.array([faded(past, arm, discount) for arm in range(ARMS)]).T
        precision = counts / 0.49 + (1 / 4 if prior else 0)
        centre = (totals / 0.49 + (1 / 4 if prior else 0)) / precision
        assert table["belief"] == pytest.approx(centre) and table["sd"] == pytest.approx(precision**-0.5)
        assert pulled == played.workings["draws"][t].argmax()
        scores += list((played.workings["draws"][t] - centre) * precision**0.5)
    assert stats.kstest(scores, "norm").pvalue > 1e-4


@pytest.mark.parametrize(("prior", "discount"), [([1, 1], 1), ([0.5, 3], 0.9)])
def test_beta_thompson_draws_from_its_posterior(prior, discount):
    played = trace(COINS, agent("thompson-beta", prior=prior, discount=discount), steps=300)
    ranks = []
    for t, past, pulled, table in steps_of(played):
        counts, wins = np.array([faded(past, arm, discount) for arm in range(ARMS)]).T
        a, b = prior[0] + wins, prior[1] + counts - wins
        assert table["a"] == pytest.approx(a) and table["b"] == pytest.approx(b)
        assert pulled == played.workings["draws"][t].argmax()
        ranks += list(special.betainc(a, b, played.workings["draws"][t]))
    assert stats.kstest(ranks, "uniform").pvalue > 1e-4


def test_beta_thompson_counts_a_part_reward_as_a_success_with_that_chance():
    played = trace(constant(13), agent("thompson-beta", range=[10, 20]), steps=3000)
    assert stats.binomtest(round(played.tables["a"][-1, 0] - 1), 3000, 0.3).pvalue > 1e-4
    assert played.tables["Q"][-1, 0] == pytest.approx(13)
