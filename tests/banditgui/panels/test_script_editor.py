import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from banditgui.panels.script_editor import ARM, REWARD, ScriptEditor, arm_meant
from core.errors import ExperimentError
from core.spec.bandit_edits import without_arms
from core.spec.script import MOST_SCRIPTED
from tests.banditgui.driving import click, edit_cell, pump

SPARE = ["agent chooses", "bandit pays"]


@pytest.fixture
def editor(teacher):
    """Over the window, whose shortcuts must leave its keys alone."""
    editor = ScriptEditor(teacher.session)
    editor.setParent(teacher.window)
    editor.setGeometry(0, 0, 264, 320)
    editor.show()
    editor.table.setFocus()
    editor.table.setCurrentIndex(editor.model.index(0, ARM))
    pump()
    return editor


def rows(editor):
    return [[editor.model.index(row, at).data() for at in (ARM, REWARD)] for row in range(editor.model.rowCount())]


def script(editor):
    return editor.session.experiment.as_data().get("script", [])


def type_keys(text):
    for letter in text:
        special = {"\n": Qt.Key.Key_Return, "\t": Qt.Key.Key_Tab, "\b": Qt.Key.Key_Delete}
        QTest.keyClick(QApplication.focusWidget(), special.get(letter, letter))
        pump()


def test_a_worked_example_is_typed_straight_through(editor):
    assert rows(editor) == [SPARE]
    type_keys("1\t-1\tb\t1/4\t")
    assert script(editor) == [{"arm": 1, "reward": -1}, {"arm": 2, "reward": 0.25}]
    assert rows(editor) == [["A", "−1"], ["B", "0.25"], SPARE]


def test_tab_passes_over_cells_and_leaves_the_table_at_its_end(editor):
    type_keys("b\t\t\t5\t\t")
    assert script(editor) == [{"arm": 2}, {"reward": 5}] and editor.table.hasFocus()
    type_keys("\t")
    assert not editor.table.hasFocus()


def test_enter_moves_down_and_can_leave_steps_to_the_agent(editor):
    type_keys("c\n\n\n2\n")
    assert script(editor) == [{"arm": 3}, {}, {}, {"arm": 2}]
    assert len(rows(editor)) == 5 and editor.table.currentIndex().row() == 4


def test_the_run_follows_and_undo_takes_it_back(teacher, editor):
    edit_cell(editor.table, 0, ARM, "C")
    edit_cell(editor.table, 0, REWARD, "7")
    assert [each.curve("reward")[0] for each in teacher.settle().session.exhibit.averages] == [7, 7]
    teacher.press("Ctrl+Z")
    assert rows(editor) == [["C", "bandit pays"], SPARE]


def test_emptied_cells_shorten_the_script_and_clear_removes_it(editor):
    assert not editor.clear_button.isEnabled()
    type_keys("1\n2\n3\n")
    edit_cell(editor.table, 0, ARM, "")
    editor.table.setCurrentIndex(editor.model.index(2, ARM))
    type_keys("\b")
    assert script(editor) == [{}, {"arm": 2}] and len(rows(editor)) == 3
    click(editor.clear_button)
    assert script(editor) == [] and rows(editor) == [SPARE]


@pytest.mark.parametrize(
    ("place", "text", "message"),
    [
        (ARM, "4", '"4" is not an arm; type a name, or a number from 1 to 3'),
        (ARM, "0", '"0" is not an arm'),
        (REWARD, "lots", '"lots" is not a number'),
        (REWARD, "1e99", "reward: must be a number from"),
    ],
)
def test_bad_input_gets_a_message_and_stays_in_its_cell(teacher, editor, place, text, message):
    edit_cell(editor.table, 0, place, text)
    assert teacher.notice.startswith(f"Step 1 of the script: {message}")
    assert rows(editor) == [SPARE] and editor.table.currentIndex().column() == place


def test_steps_follow_their_arm_when_another_is_removed(teacher, editor):
    type_keys("a\nc\n")
    teacher.session.edit_bandit(lambda bandit: without_arms(bandit, {0}))
    assert rows(editor) == [SPARE, ["C", "bandit pays"], SPARE]


def test_the_longest_script_fits_a_sidebar_and_says_what_is_unused(teacher, editor):
    teacher.session.edit(lambda _: {"script": [{"arm": 1, "reward": 1e12}] * MOST_SCRIPTED})
    edit_cell(editor.table, MOST_SCRIPTED - 1, ARM, "B")
    assert len(rows(editor)) == MOST_SCRIPTED and script(editor)[-1]["arm"] == 2
    assert editor.minimumSizeHint().width() <= 264 and editor.table.horizontalScrollBar().maximum() == 0
    assert editor.unused.isVisible() and "only 60 steps" in editor.unused.text()


def test_an_arm_is_found_by_name_then_number_then_the_start_of_its_name():
    names = ["Soup", "Salad", "1", "Pie", "Pie"]
    assert [arm_meant(text, names) for text in ("soup", "1", "2", "arm 1", "sa", "5")] == [1, 3, 2, 1, 2, 5]
    for text in ("s", "pie"):
        with pytest.raises(ExperimentError, match="fits more than one arm"):
            arm_meant(text, names)
