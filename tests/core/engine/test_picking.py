import itertools

import numpy as np
import pytest
from scipy import special

from core.engine.picking import Chances, Maximum, either
from core.engine.streams import Dice, Purpose

# Each side of every size at which another method takes over.
each_size = pytest.mark.parametrize(("arms", "runs"), list(itertools.product([1, 3, 47, 48, 300], [1, 20, 900])))


def thrown_die(runs):
    dice = Dice(0, range(runs))
    die = dice.die(Purpose.PICK)
    dice.throw(1)
    return die


@each_size
@pytest.mark.parametrize("levels", [3, 10**9], ids=["ties", "no ties"])
def test_the_die_picks_among_the_highest_scores(arms, runs, levels):
    scores, die = np.random.default_rng(0).integers(levels, size=(arms, runs)).astype(float), thrown_die(runs)
    tied = [np.flatnonzero(column == column.max()) for column in scores.T]
    expected = [each[int(roll * len(each))] for each, roll in zip(tied, die.roll(), strict=True)]
    assert Maximum(arms, runs, die).pick(scores).tolist() == expected
    assert Maximum(arms, runs, None).pick(scores).tolist() == [each[0] for each in tied]


@each_size
def test_a_draw_lands_where_the_die_falls_among_the_chances(arms, runs):
    preferences, die = np.random.default_rng(0).normal(500, 3, (arms, runs)), thrown_die(runs)
    chances, expected = Chances(arms, runs, die), special.softmax(preferences, axis=0)
    chances.softmax(preferences)
    assert np.allclose(chances.all, expected, atol=1e-6)
    drawn = chances.draw(), np.arange(runs)
    ends = expected.cumsum(axis=0)[drawn]
    assert (ends - expected[drawn] - 1e-5 <= die.roll()).all() and (die.roll() <= ends + 1e-5).all()


@pytest.mark.parametrize("types", list(itertools.product([np.uint8, np.uint16], [np.uint8, np.intp])), ids=str)
@pytest.mark.parametrize("runs", [20, 900])
def test_either_is_an_if_in_each_run(runs, types):
    source = np.random.default_rng(0)
    condition, (chosen, otherwise) = (
        source.random(runs) < 0.5,
        (source.integers(255, size=runs, dtype=kind) for kind in types),
    )
    assert np.array_equal(either(condition, chosen, otherwise), np.where(condition, chosen, otherwise))
