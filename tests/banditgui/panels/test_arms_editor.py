"""The table of arms."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox

from core.bandits.laws import LAWS
from tests.banditgui.driving import LEFT, cells, edit_cell, pick, type_into


def test_variance_and_sd_follow_each_other(teacher):
    table = teacher.editor("Bandit").arms.table
    edit_cell(table, 0, 2, "9")
    assert cells(table)[0] == ["A", "1", "9", "3"]
    edit_cell(table, 0, 3, "0,5")
    assert cells(table)[0] == ["A", "1", "0.25", "0.5"]


@pytest.mark.parametrize(
    ("column", "typed", "cause"), [(2, "-1", "variance"), (1, "lots", "not a number"), (1, "1e13", "1e+12")]
)
def test_a_bad_cell_gets_a_message_and_changes_nothing(teacher, column, typed, cause):
    before, table = teacher.experiment, teacher.editor("Bandit").arms.table
    edit_cell(table, 1, column, typed)
    assert "Arm B" in teacher.notice and cause in teacher.notice
    assert teacher.experiment == before
    assert cells(table)[1] == ["B", "2", "4", "2"]


def test_one_arm_can_have_a_law_of_its_own(teacher):
    arms = teacher.editor("Bandit").arms
    arms.table.setCurrentIndex(arms.model.index(2, 1))
    for law in LAWS.values():
        pick(arms.law_combo, law.title)
        assert [payout.law for payout in teacher.experiment.bandit.phases[0].payouts] == [LAWS["normal"]] * 2 + [law]
    type_into(arms.fields["values"], "0, 10, 100")
    type_into(arms.fields["weights"], "1/2 1/4 1/4")
    assert cells(arms.table)[2][1] == "27.5"


def test_a_law_with_settings_of_its_own_shows_where_to_type_them(teacher):
    panel = teacher.editor("Bandit")
    pick(teacher.control("bandit.law", QComboBox), "Listed values")
    type_into(panel.arms.fields["values"], "1 2 6")
    assert teacher.experiment.bandit.arms[0].values == (1, 2, 6)


def test_typing_a_name_into_a_cell_fires_no_shortcut(teacher):
    table = teacher.editor("Bandit").arms.table
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(0, 0)).center())
    teacher.press("H", "D", "T", "Return")
    assert teacher.experiment.bandit.arm_names[0] == "hdt"
    assert (teacher.experiment.seed, teacher.session.view.hide_truth, teacher.session.look.theme.title) == (
        0,
        False,
        "Light",
    )


def click_cell(table, row, column):
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(row, column)).center())


def test_what_is_typed_just_after_a_click_on_the_selected_cell_is_kept(teacher):
    table = teacher.editor("Bandit").arms.table
    for _ in range(2):
        click_cell(table, 0, 1)
    teacher.press("4", "2", "Return")
    assert teacher.experiment.bandit.listed[0].mean == 42


def test_enter_moves_down_but_not_past_a_bad_number(teacher):
    table = teacher.editor("Bandit").arms.table
    click_cell(table, 0, 1)
    teacher.press(".", "3", "Return", "X", "Return", ".", "4", "Return")
    assert [arm.mean for arm in teacher.experiment.bandit.listed] == [0.3, 0.4, 1.5]


def test_a_table_pasted_into_an_open_cell_becomes_the_arms_and_a_number_stays_in_the_cell(teacher):
    table = teacher.editor("Bandit").arms.table
    click_cell(table, 0, 1)
    teacher.press("F2")
    teacher.paste("7")
    teacher.press("Return", "F2")
    assert [arm.mean for arm in teacher.experiment.bandit.listed] == [7, 2, 1.5]
    teacher.paste("Red\t0.25\nBlue\t0.75")
    assert [row[:2] for row in cells(table)] == [["Red", "0.25"], ["Blue", "0.75"]]


def test_a_coin_turned_into_listed_values_is_the_same_arm(open_window):
    teacher = open_window('[bandit]\nlaw = "bernoulli"\narms = [0.6, 0.5]')
    arms = teacher.editor("Bandit").arms
    click_cell(arms.table, 0, 1)
    pick(arms.law_combo, "Listed values")
    assert (arms.fields["values"].text(), arms.fields["weights"].text()) == ("0, 1", "0.4, 0.6")


def test_typing_on_past_the_last_arm_adds_one(teacher):
    table = teacher.editor("Bandit").arms.table
    click_cell(table, 2, 1)
    teacher.press("7", "Return")
    assert teacher.experiment.bandit.arm_count == 3
    teacher.press("8", "1", "Return", "9", "Return")
    assert [row[:2] for row in cells(table)[2:]] == [["C", "7"], ["D", "81"], ["E", "9"]]
