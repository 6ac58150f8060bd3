"""Edits to the built-in lessons."""

import banditgui
from tests.banditgui.driving import Buttons, click, edit_cell, wait_until


def first_mean(teacher):
    return teacher.experiment.bandit.listed[0].mean


def test_edits_come_back_unasked_until_the_lesson_is_reset(teacher, open_window):
    original = first_mean(teacher.lesson("three-gardens"))
    assert not teacher.sidebar.lesson.reset_button.isVisible()
    edit_cell(teacher.editor("Bandit").arms.table, 0, 1, "55")
    teacher.add_agent("UCB")
    teacher.press("Ctrl+PgDown", "Ctrl+PgUp")
    assert first_mean(teacher) == 55
    edit_cell(teacher.editor("Bandit").arms.table, 0, 1, "66")
    teacher.leave()

    again = open_window().lesson("three-gardens")
    assert (first_mean(again), again.experiment.agents[-1].kind) == (66, "ucb")
    click(again.sidebar.lesson.reset_button)
    assert first_mean(again) == original
    again.press("Ctrl+Z")
    assert first_mean(again) == 66
    click(again.sidebar.lesson.reset_button)
    again.leave()
    assert first_mean(open_window().lesson("three-gardens")) == original
    assert teacher.answers.questions == []


def test_edits_that_cannot_be_kept_are_not_dropped_in_silence(teacher):
    (teacher.folder / "home").mkdir(exist_ok=True)
    (teacher.folder / "home/lessons").write_text("in the way")
    teacher.lesson("restaurant").add_agent("UCB")
    wait_until(lambda: "cannot be kept" in teacher.notice)
    teacher.answers.button = Buttons.No
    assert not teacher.window.close()
    teacher.save_as("mine.toml")
    assert banditgui.load(teacher.folder / "mine.toml").agents[-1].kind == "ucb"
    teacher.answers.button = Buttons.Yes
    assert teacher.window.close()
