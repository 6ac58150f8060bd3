import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.bandits.laws import LAWS
from core.results.true_values import opening
from core.spec.bandit_edits import arm_with, as_listed, with_arm_added, with_law, without_arms
from tests.helpers import QUICK, build, coins

ARMS = [
    {"mean": 0.3, "sd": 0.2},
    {"mean": -4, "variance": 9},
    {"mean": 0.5, "sd": 0},
    {"law": "bernoulli", "mean": 0.6},
    {"law": "bernoulli", "mean": 1},
    {"law": "poisson", "mean": 4},
    {"law": "exponential", "mean": 0.25},
    {"law": "student-t", "mean": 1e6, "df": 4},
    {"law": "beta", "mean": 0.05, "sd": 0.1},
    {"law": "discrete", "values": [0, 1, 5], "weights": [5, 4, 1]},
]
some_arms = st.lists(st.sampled_from(ARMS), min_size=2, max_size=2)


def bandit_of(**keys):
    return build(keys).bandit


def means_and_spreads(bandit):
    pairs = [pair for phase in bandit.phases for pair in zip(phase.payouts, phase.means, strict=True)]
    return np.array([(mean, payout.law.spread(payout, mean)) for payout, mean in pairs]).T


def test_a_coin_as_listed_values_is_the_same_coin():
    bandit = bandit_of(**coins(0.6))
    for arm in with_law(bandit, "discrete").listed[0], arm_with(bandit.listed[0], bandit, "law", "discrete"):
        assert (arm.values, arm.weights) == ((0, 1), (0.4, 0.6))


@pytest.mark.parametrize("law", LAWS)
@settings(QUICK, max_examples=40)
@given(arms=some_arms, later=st.none() | some_arms)
def test_a_new_law_keeps_what_it_can_of_the_arms(law, arms, later):
    before = bandit_of(arms=arms, drift=later and {"kind": "schedule", "changes": [{"after": 5, "arms": later}]})
    after = with_law(before, law)
    (means, spreads), (new_means, new_spreads) = means_and_spreads(before), means_and_spreads(after)
    assert {payout.law.name for payout in after.payouts} == {law}
    assert np.array_equal(np.sign(means[:, None] - means), np.sign(new_means[:, None] - new_means))
    if law in ("normal", "uniform", "student-t", "discrete"):
        assert new_means == pytest.approx(means) and new_spreads == pytest.approx(spreads)
    elif LAWS[law].means[0] < means.min() and means.max() < LAWS[law].means[1] and law != "beta":
        assert new_means == pytest.approx(means)


@pytest.mark.parametrize("law", ["normal", "uniform", "student-t", "discrete"])
@pytest.mark.parametrize("arm", ARMS, ids=str)
def test_one_arm_keeps_its_mean_and_spread_under_a_law_that_allows_them(arm, law):
    before = bandit_of(arms=[arm], sd=2)
    after = before.changed(arms=[arm_with(before.listed[0], before, "law", law)])
    assert means_and_spreads(after) == pytest.approx(means_and_spreads(before))


@pytest.mark.parametrize("law", ["uniform", "student-t", "rounded-normal", "discrete"])
def test_drawn_arms_keep_their_spread_under_a_law_that_allows_it(law):
    (payout,) = with_law(bandit_of(sd=3), law).payouts
    assert payout.law.spread(payout, 0) == 3


def test_listed_values_keep_their_spread_as_drawn_arms_of_another_law():
    (payout,) = with_law(bandit_of(law="discrete", values=[-3, 3]), "normal").payouts
    assert payout.sd == 3


@pytest.mark.parametrize(
    ("names", "added"),
    [
        (["A", "B", "C"], ["D", "E"]),
        (["Page 1", "Page 2"], ["Page 3", "Page 4"]),
        (["ad b", "ad a"], ["ad c", "ad d"]),
        (["soup", "pie"], ["3", "4"]),
        (["", ""], ["3", "4"]),
    ],
)
def test_added_arms_carry_on_the_names(names, added):
    bandit = bandit_of(arms=[{"name": name, "mean": 0} for name in names])
    assert with_arm_added(with_arm_added(bandit)).arm_names[-2:] == added


def test_a_schedule_follows_its_arms():
    bandit = bandit_of(arms=[1, 2, 3], drift={"kind": "schedule", "changes": [{"after": 5, "means": [10, 20, 30]}]})
    assert [phase.means for phase in with_arm_added(without_arms(bandit, {1})).phases] == [(1, 3, 3), (10, 30, 30)]


@pytest.mark.parametrize("keys", [{}, {"means": {"from": "normal", "mean": 1e6, "sd": 1e-4}}])
def test_listing_a_testbed_keeps_its_best_arm(keys):
    drawn = bandit_of(**keys)
    for run in range(1, 60):
        means = np.array(as_listed(drawn, 0, run).phases[0].means)
        assert np.flatnonzero(means == means.max()).tolist() == [opening(drawn, 0, run - 1).means.argmax()]
