"""Saved seeds rely on this layout. A change here is a change to everyone's experiments."""

import numpy as np
import pytest
from scipy import stats

from core.engine.streams import Purpose, Stream, normal, uniform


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
