"""The picture of the arms."""

import pytest

import banditgui
from banditgui.figures.figure import Dots
from tests.banditgui.driving import SMALL, curves, drag, rows_of


def test_dragging_a_violin_moves_its_mean_or_its_spread(teacher):
    teacher.editor("Bandit")
    chart, best = teacher.sidebar.violins.chart, []

    def look():
        best.append(curves(teacher.settle().page.plots()[0])["best possible"][0])

    drag(chart.viewport(), [chart.pixel_at(1, level) for level in (1, 3, 5)], lambda: (teacher.settle(), look()))
    assert best == pytest.approx([3, 5], abs=0.11)
    drag(chart.viewport(), [chart.pixel_at(3, 4), chart.pixel_at(3, 6.5)])
    third = teacher.experiment.bandit.listed[2]
    assert (third.mean, third.sd) == (1.5, pytest.approx(2, abs=0.11))
    teacher.press("Ctrl+Z", "Ctrl+Z")
    assert teacher.experiment == banditgui.load(teacher.file)


def test_the_picture_stars_the_same_arm_as_the_table_at_every_step(open_window):
    swap = 'drift = { kind = "schedule", changes = [{ after = 30, means = [5, 2, 1] }] }\n'
    teacher = open_window(SMALL.replace("[bandit]\n", f"[bandit]\n{swap}")).settle()
    teacher.editor("Bandit")
    for step, best in ((0, 2), (30, 2), (31, 1), (60, 1), (10, 2)):
        teacher.session.playhead.hold_at(step)
        (star,) = [mark for mark in teacher.sidebar.violins.chart.figure.marks if isinstance(mark, Dots)]
        assert star.x.tolist() == [best]
        assert rows_of(teacher.page.board.table)["Arm"][best - 1].startswith("★")
