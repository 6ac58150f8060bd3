"""Each drift against its definition."""

import numpy as np
import pytest
from scipy import stats

from tests.helpers import RARE, agent, coins, constant, outcome, trace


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


def test_drift_moves_the_means_and_not_just_the_rewards():
    bandit = {"arms": [0] * 10, "drift": {"kind": "walk", "sd": 0.01}}
    assert outcome(bandit, agent("round-robin"), runs=2000, steps=10_000).best_value[-1] == pytest.approx(
        1.539, abs=0.06
    )
