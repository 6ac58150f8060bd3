"""Many runs at once."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

import banditgui
from tests.banditgui.driving import LEFT, TESTBED, curves, wait_until


def choices(experiment, label, runs):
    return np.array([banditgui.trace(experiment, run)[label].arms for run in range(1, runs + 1)])


def test_the_crowds_are_those_runs_choices_and_the_best_crowd_is_the_curve(teacher):
    page = teacher.run_view("swarm")
    outcomes = banditgui.run(teacher.experiment).agents
    for lane, (label, outcome) in enumerate(outcomes.items()):
        arms = choices(teacher.experiment, label, 40)
        for step in (1, 2, 17, 60):
            teacher.session.playhead.hold_at(step)
            flock = page.swarm.flocks[lane]
            assert flock.places.tolist() == arms[:, step - 1].tolist()
            assert flock.counts[flock.best] / 40 == pytest.approx(outcome.optimal[step - 1])
        assert curves(page.curve)[flock.entry.short] == pytest.approx(outcome.optimal)


def test_runs_with_their_own_bandits_go_by_true_rank_unless_that_is_hidden(open_window):
    teacher = open_window(TESTBED).finish()
    page = teacher.run_view("swarm")
    traces = [banditgui.trace(teacher.experiment, run)["UCB (c = 2)"] for run in range(1, 41)]
    ranks = [np.count_nonzero(trace.means[0] > trace.means[0][trace.arms[-1]]) for trace in traces]
    assert (page.swarm.flocks[1].places.tolist(), page.swarm.flocks[1].names[0]) == (ranks, "1st")
    teacher.press("H")
    assert teacher.settle().page.swarm.flocks[1].places.tolist() == [trace.arms[-1] for trace in traces]
    assert not page.curve.isVisible()


def test_greedys_bees_stay_still_and_a_click_on_one_opens_its_run(teacher):
    swarm = teacher.lesson("two-hundred-bees").settle().page.swarm

    def spots_at(step):
        teacher.session.playhead.hold_at(step)
        wait_until(lambda: swarm.settled)
        return [spots.copy() for spots in swarm.spots]

    (greedy, rolling), (greedy_later, rolling_later) = spots_at(1), spots_at(150)
    assert len(greedy) == 200 and np.array_equal(greedy, greedy_later) and not np.array_equal(rolling, rolling_later)
    QTest.mouseClick(swarm, LEFT, pos=QPointF(*greedy[122]).toPoint())
    view = teacher.settle().session.view
    assert (view.page, view.agent, view.run) == ("scene", 1, 123)
