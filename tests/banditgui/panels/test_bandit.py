"""The bandit builder."""

import pytest
from PySide6.QtWidgets import QComboBox, QWidget

import banditgui
from core.bandits.drifts import DRIFTS
from core.bandits.laws import LAWS
from tests.banditgui.driving import TESTBED, click, curves, edit_cell, pick, pump, type_into


def test_arms_are_added_and_removed_but_never_the_last(teacher):
    panel = teacher.editor("Bandit")
    click(panel.add_button)
    panel.arms.table.selectRow(0)
    click(panel.remove_button)
    assert teacher.experiment.bandit.arm_names == ["B", "C", "D"]
    for _ in range(3):
        click(panel.remove_button)
    assert (teacher.experiment.bandit.arm_names, teacher.notice) == (["B"], "A bandit needs at least one arm.")


def test_a_random_testbed_and_a_table_turn_into_each_other(teacher):
    panel = teacher.editor("Bandit")
    pick(panel.source_combo, "Random")
    type_into(teacher.control("bandit.arms"), 7)
    assert teacher.experiment.bandit.arms == 7
    drawn = next(iter(banditgui.trace(teacher.experiment).values())).means[0]
    pick(panel.source_combo, "Arms listed")
    assert [arm.mean for arm in teacher.experiment.bandit.listed] == pytest.approx(drawn, abs=0.005)


@pytest.mark.parametrize("listed", [True, False])
def test_every_law_and_drift_can_be_picked(open_window, teacher, listed):
    teacher = teacher if listed else open_window(TESTBED)
    panel = teacher.editor("Bandit")
    for law in LAWS.values():
        pick(teacher.control("bandit.law", QComboBox), law.title)
        for drift in DRIFTS.values():
            pick(teacher.control("bandit.drift", QComboBox), drift.title)
            bandit = teacher.settle().experiment.bandit
            assert (teacher.notice, type(bandit.drift), bandit.phases[0].payouts[0].law) == ("", drift, law)
            assert len(panel.preview.chart.figure.marks) == bandit.arm_count
            assert len(curves(teacher.page.plots()[2])) == 2


def test_a_schedule_is_edited_in_the_window(teacher):
    panel = teacher.editor("Bandit")
    pick(teacher.control("bandit.drift", QComboBox), "Scheduled")
    schedule = panel.schedule
    type_into(schedule.after_field, 20)
    edit_cell(schedule.arms.table, 0, 1, "9")
    click(schedule.add_button)
    edit_cell(schedule.arms.table, 1, 3, "7")
    first, second = teacher.experiment.bandit.drift.changes
    assert (first.after, first.means, second.after, second.arms[1].sd) == (20, (9, 2, 1), 40, 7)
    assert curves(teacher.settle().page.plots()[0])["best possible"][19:21].tolist() == [2, 9]
    type_into(schedule.after_field, 5)
    assert "steps must rise" in teacher.notice
    click(panel.add_button)
    assert len(teacher.experiment.bandit.drift.changes[0].means) == 4
    click(schedule.remove_button)
    click(schedule.remove_button)
    assert teacher.experiment.bandit.drift is None


@pytest.mark.parametrize("drift", DRIFTS.values())
def test_the_bandit_panel_scrolls_and_squeezes_nothing(teacher, drift):
    panel = teacher.editor("Bandit")
    pick(teacher.control("bandit.drift", QComboBox), drift.title)
    pump(0.1)
    for part in [part for part in panel.findChildren(QWidget) if part.isVisible() and part.layout()]:
        assert part.height() >= part.layout().minimumSize().height(), part


def test_leaving_listed_arms_for_a_testbed_says_how_to_get_them_back(teacher):
    arms = teacher.experiment.bandit.arms
    pick(teacher.editor("Bandit").source_combo, "Random testbed")
    assert "Undo brings back" in teacher.notice
    teacher.press("Ctrl+Z")
    assert teacher.experiment.bandit.arms == arms
