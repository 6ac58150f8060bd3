"""Arms pasted from a spreadsheet."""

import pytest
from PySide6.QtWidgets import QApplication, QComboBox, QLabel

from banditgui.panels.pasting import ReadingChooser
from tests.banditgui.driving import cells, click, pick


def test_arms_are_pasted_from_a_spreadsheet(teacher):
    QApplication.clipboard().setText("SD\tName\tMean\r\n0,5\t=1+1\t10\r\n2\t<b>\t20,5\r\n")
    panel = teacher.editor("Bandit")
    click(panel.paste_button)
    assert cells(panel.arms.table) == [["=1+1", "10", "0.25", "0.5"], ["<b>", "20.5", "4", "2"]]
    QApplication.clipboard().setText("nothing useful")
    teacher.press("Ctrl+V")
    assert "no numbers" in teacher.notice
    assert teacher.experiment.bandit.arm_count == 2


def test_a_paste_goes_to_the_scheduled_change_that_has_the_focus(teacher):
    panel, arms = teacher.editor("Bandit"), teacher.experiment.bandit.arms
    pick(teacher.control("bandit.drift", QComboBox), "Scheduled")
    panel.schedule.arms.table.setFocus()
    for text in ("7\n8\n9", "1\n2"):
        QApplication.clipboard().setText(text)
        teacher.press("Ctrl+V")
    assert "each of the 3 arms, not 2" in teacher.notice
    assert (teacher.experiment.bandit.arms, teacher.experiment.bandit.drift.changes[0].means) == (arms, (7, 8, 9))


@pytest.mark.parametrize(
    ("rows", "outcome"),
    [
        ("c\t9\nA\t7\nB\t8", (7, 8, 9)),
        ("C\t9\t4\nA\t7\t4\nB\t8\t4", (7, 8, 9)),
        ("C\t9\na\t7", (7, 2, 9)),
        ("x\t9\ny\t7\nz\t8", (9, 7, 8)),
        ("C\t9\nA\t7\nD\t8", "none is named B"),
    ],
)
def test_named_rows_pasted_into_a_change_go_to_their_own_arms(teacher, rows, outcome):
    panel = teacher.editor("Bandit")
    pick(teacher.control("bandit.drift", QComboBox), "Scheduled")
    panel.schedule.arms.table.setFocus()
    QApplication.clipboard().setText(rows)
    teacher.press("Ctrl+V")
    assert [row[0] for row in cells(panel.schedule.arms.table)] == ["A", "B", "C"]
    means = tuple(teacher.experiment.bandit.phases[1].means)
    assert outcome in teacher.notice and means == (1.5, 2, 1) if isinstance(outcome, str) else means == outcome


def means(teacher):
    return [arm.mean for arm in teacher.experiment.bandit.listed]


def test_one_convention_holds_for_a_whole_table_and_the_notice_says_how_it_was_read(teacher):
    teacher.paste("name\tmean\tsd\nNord\t1.250\t12,5\nOst\t980\t7,5\nSüd\t2.100\t9,25")
    assert means(teacher) == [1250, 980, 2100]
    assert teacher.notice.startswith("Pasted 3 arms, read as ")


@pytest.mark.parametrize("choice", [0, 1])
def test_a_table_with_two_meanings_changes_nothing_until_one_is_chosen(teacher, choice):
    teacher.paste("A\t1,250\nB\t2")
    chooser = teacher.window.findChild(ReadingChooser)
    assert means(teacher) == [1, 2, 1.5]
    previews = [label.text() for label in chooser.findChildren(QLabel) if label.text().startswith("A: mean")]
    assert sorted(previews) == ["A: mean 1,250, sd 1\nB: mean 2, sd 1", "A: mean 1.25, sd 1\nB: mean 2, sd 1"]
    click(chooser.buttons[choice])
    assert means(teacher) == [1250 if "1,250" in previews[choice] else 1.25, 2]
