"""Saved seeds and lessons rely on these numbers. A change here is a change to everyone's experiments."""

import numpy as np
import pytest
from scipy import stats

import banditgui
from core.engine.streams import Purpose, Stream, normal, uniform

COINS = {"arms": 4, "law": "bernoulli", "means": {"from": "uniform"}}
CHOICES = {
    "greedy": "013020111111111111111111",
    "epsilon-greedy": "013020111111102111101111",
    "explore-then-commit": "012301230123012301230123",
    "softmax": "013020110320001222312030",
    "gradient": "013020110330002232313030",
    "exp3": "013020110330002232313030",
    "ucb": "023120131320103210103211",
    "ucb-horizon": "023120131133300231032011",
    "ucb1-tuned": "023120111311111111302111",
    "kl-ucb": "023120113111111132011111",
    "moss": "023120131133300231021033",
    "sliding-window-ucb": "023120113133300231032011",
    "discounted-ucb": "023102331302133302130211",
    "thompson-normal": "023132313032133303333330",
    "thompson-beta": "112311020032301001301013",
    "random": "013020100330002222313030",
    "round-robin": "012301230123012301230123",
    "oracle": "333333333333333333333333",
}
LAWS = {
    "normal": {"mean": 1},
    "rounded-normal": {"mean": 1, "sd": 5},
    "bernoulli": {"mean": 0.4},
    "uniform": {"mean": 1},
    "student-t": {"mean": 1, "df": 4},
    "exponential": {"mean": 2},
    "poisson": {"mean": 7.3},
    "large poisson": {"mean": 500},
    "gamma": {"mean": 0.5},
    "beta": {"mean": 0.3, "sd": 0.25},
    "discrete": {"values": [0, 1, 5], "weights": [3, 2, 1]},
}
TOTALS = {
    "normal": 203.7419,
    "rounded-normal": 215.0,
    "bernoulli": 89.0,
    "uniform": 176.892,
    "student-t": 196.8564,
    "exponential": 371.6675,
    "poisson": 1396.0,
    "large poisson": 99449.0,
    "gamma": 112.6829,
    "beta": 57.9885,
    "discrete": 210.0,
}
DRIFTS = {"walk": {"sd": 0.1}, "redraw": {"every": 10}, "shuffle": {"every": 10}}
LAST_MEANS = {
    "walk": [0.93645, 0.79039, 0.19911],
    "redraw": [2.09164, 0.16802, 2.1523],
    "shuffle": [0.05383, 0.86506, -0.42511],
}


def pinned_run(bandit, kind="random", steps=24):
    experiment = banditgui.build(seed=7, steps=steps, bandit=bandit, agents=[{"kind": kind}])
    return next(iter(banditgui.trace(experiment, run=70).values()))


def test_purposes_keep_their_numbers():
    names = (
        "MEANS DRIFT REWARD_NORMAL REWARD_UNIFORM REWARD_SECOND_NORMAL REWARD_SECOND_UNIFORM ROLL PICK "
        "BELIEF_NORMAL BELIEF_BETA_NORMAL BELIEF_BETA_UNIFORM OWN_AGENT GAME"
    )
    assert [Purpose[name] for name in names.split()] == list(range(13))


def test_first_draws_on_both_sides_of_a_lane():
    assert Stream(7, Purpose.PICK, range(63, 66)).draw(uniform, 2).tolist() == [
        [0.05376281775534153, 0.7564418548718095, 0.7881762303877622],
        [0.6090775791089982, 0.7596610814798623, 0.6085531730204821],
    ]
    # The last bits of log, sin and cos differ between processors.
    normals = Stream(7, Purpose.REWARD_NORMAL, range(63, 66)).draw(normal, 2)
    np.testing.assert_allclose(normals, [[0.38501, 1.0995, 1.51714], [-0.43166, 1.10986, -0.52515]], atol=1e-5)


@pytest.mark.parametrize("kind", CHOICES)
def test_each_agent_keeps_its_choices(kind):
    assert "".join(map(str, pinned_run(COINS, kind).arms)) == CHOICES[kind]


@pytest.mark.parametrize("law", LAWS)
def test_each_law_keeps_its_rewards(law):
    rewards = pinned_run({"arms": [{"law": law.split()[-1], **LAWS[law]}]}, steps=200).rewards
    assert rewards.sum() == pytest.approx(TOTALS[law], abs=1e-3)


@pytest.mark.parametrize("kind", DRIFTS)
def test_each_random_drift_keeps_its_course(kind):
    means = pinned_run({"arms": 3, "drift": {"kind": kind, **DRIFTS[kind]}}).means[-1]
    assert means == pytest.approx(LAST_MEANS[kind], abs=1e-4)


@pytest.mark.parametrize("fill", [uniform, normal, lambda source, out: source.random(out=out)])
@pytest.mark.parametrize("runs", [range(1), range(1, 2), range(63, 64), range(5, 131), range(64, 128)])
def test_a_runs_draws_do_not_depend_on_its_company_or_on_the_chunks(fill, runs):
    whole = Stream(3, Purpose.DRIFT, range(200)).draw(fill, 12, 3)
    stream = Stream(3, Purpose.DRIFT, runs, copies=2)
    pieces = np.concatenate([stream.draw(fill, steps, 3) for steps in (1, 7, 4)])
    assert np.array_equal(pieces, np.tile(whole[..., runs.start : runs.stop], 2))


@pytest.mark.parametrize(("fill", "law"), [(uniform, stats.uniform), (normal, stats.norm)])
def test_draws_follow_their_law_and_paired_runs_are_independent(fill, law):
    drawn = Stream(1, Purpose.BELIEF_NORMAL, range(128)).draw(fill, 4000)
    even, odd = law.cdf(drawn[:, 0::2].ravel()), law.cdf(drawn[:, 1::2].ravel())
    assert stats.kstest(law.cdf(drawn.ravel()), "uniform").pvalue > 1e-3
    assert stats.chisquare(np.histogram2d(even, odd, bins=20, range=[(0, 1)] * 2)[0].ravel()).pvalue > 1e-3
