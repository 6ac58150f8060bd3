"""Opening and saving."""

import errno
import os
import time

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QProgressDialog, QPushButton

import banditgui
from core.stopping import check_stop
from tests.banditgui.driving import LEFT, SMALL, Buttons, choose, click, pick, type_into


def edit(teacher, seed=7):
    type_into(teacher.transport.fields["seed"], seed)


def test_the_experiment_and_its_view_survive_saving_and_opening(teacher):
    teacher.plot_option("Log time")
    pick(teacher.transport.speed_combo, "30 steps")
    teacher.add_agent("Decaying")
    type_into(teacher.view("One run").run_field, 12)
    before = teacher.experiment
    path = teacher.save_as("no suffix")
    teacher.press("Ctrl+N")
    choose(teacher.window.recent_menu, "no suffix.toml")
    assert teacher.experiment == before == banditgui.load(path.with_suffix(".toml"))
    assert teacher.page.run_field.text() == "12"


def test_saving_keeps_comments(open_window):
    teacher = open_window("# For Tuesday\n" + SMALL.replace("runs = 40", "runs = 40  # quick"))
    type_into(teacher.transport.fields["runs"], 50)
    assert teacher.window.isWindowModified()
    teacher.press("Ctrl+S")
    text = teacher.file.read_text(encoding="utf-8")
    assert text.startswith("# For Tuesday") and "runs = 50  # quick" in text
    assert not teacher.window.isWindowModified()


def test_a_number_still_being_typed_is_saved(teacher):
    field = teacher.transport.fields["runs"]
    field.setFocus()
    field.selectAll()
    field.insert("33")
    teacher.press("Ctrl+S")
    assert banditgui.load(teacher.file).runs == 33


def test_a_bad_file_names_its_cause_and_leaves_the_experiment(teacher):
    edit(teacher)
    before, bad = teacher.experiment, teacher.folder / "bad.toml"
    bad.write_text('[[agents]]\nkind = "greedy"\ninital = 3\n')
    teacher.open(bad)
    assert all(words in teacher.notice for words in ("bad.toml", "inital", '"initial"'))
    assert (teacher.experiment, teacher.answers.questions) == (before, [])


def test_a_full_disk_keeps_the_old_file_and_the_window_open(teacher, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    edit(teacher)
    monkeypatch.setattr(os, "fsync", full)
    teacher.answers.button = Buttons.Save
    assert not teacher.window.close()
    assert "No space left" in teacher.notice
    assert teacher.file.read_text(encoding="utf-8") == SMALL and teacher.session.document.unsaved


@pytest.mark.parametrize("way", ["close", "open", "new", "lesson"])
def test_unsaved_work_is_asked_about(teacher, way):
    leave = {
        "close": teacher.window.close,
        "open": lambda: teacher.open(teacher.file),
        "new": lambda: teacher.press("Ctrl+N"),
        "lesson": lambda: teacher.lesson("restaurant"),
    }[way]
    edit(teacher)
    teacher.answers.button = Buttons.Cancel
    leave()
    assert teacher.window.isVisible() and teacher.experiment.seed == 7
    teacher.answers.button = Buttons.Save
    leave()
    assert len(teacher.answers.questions) == 2 and banditgui.load(teacher.file).seed == 7


def test_saving_asks_before_replacing_what_another_program_wrote(teacher):
    edit(teacher)
    teacher.file.write_text(SMALL + "# added by hand\n")
    teacher.answers.button = Buttons.Cancel
    teacher.press("Ctrl+S")
    assert "changed by another program" in teacher.answers.questions[0] and "by hand" in teacher.file.read_text()
    teacher.answers.button = Buttons.Yes
    teacher.press("Ctrl+S")
    assert banditgui.load(teacher.file).seed == 7


def test_undoing_past_a_save_leaves_work_unsaved(teacher):
    teacher.lesson("restaurant")
    edit(teacher)
    teacher.save_as("mine.toml")
    teacher.press("Ctrl+Z")
    assert teacher.window.isWindowModified()


def test_enter_does_not_replace_a_file_that_changed_on_disk(teacher):
    teacher.add_agent("Greedy")
    teacher.file.write_text("# by hand\n" + SMALL)
    teacher.answers.button = None
    teacher.press("Ctrl+S")
    assert "another program" in teacher.answers.questions[-1]
    assert teacher.file.read_text() == "# by hand\n" + SMALL


@pytest.mark.parametrize("step", [0, 17])
def test_a_pause_is_saved(open_window, step):
    teacher = open_window(SMALL.replace("paused = true", "speed = 1")).settle()
    teacher.press("Home", *["Right"] * step, "Ctrl+S", "Ctrl+N")
    teacher.open(teacher.file)
    playhead = teacher.settle().session.playhead
    assert (playhead.playing, playhead.step) == (False, step)
    teacher.press("Space", "Ctrl+S", "Ctrl+N")
    teacher.open(teacher.file)
    assert playhead.playing


def test_comments_stay_with_an_agent_that_is_removed_and_brought_back(open_window):
    text = "format = 1" + SMALL.replace(
        '[[agents]]\nkind = "epsilon-greedy"', '# The dice\n[[agents]]\nkind = "epsilon-greedy"  # 10%'
    )
    teacher = open_window(text).settle()
    click(teacher.editor("Agents").remove_button)
    teacher.press("Ctrl+S", "Ctrl+Z", "Ctrl+S")
    assert teacher.file.read_text(encoding="utf-8") == text


@pytest.mark.parametrize(
    ("slow", "key"), [("banditgui.state.document.parse", "Ctrl+O"), ("core.io.saving.as_toml", "Ctrl+S")]
)
def test_a_long_opening_or_saving_shows_its_progress_and_can_be_stopped(teacher, monkeypatch, slow, key):
    def endless(*arguments):
        while True:
            arguments[-1](0.4)
            check_stop()
            time.sleep(0.001)

    def stop_it():
        dialog = teacher.window.findChild(QProgressDialog)
        if dialog and dialog.isVisible() and dialog.value() == 40:
            QTest.mouseClick(dialog.findChild(QPushButton), LEFT)

    edit(teacher)
    monkeypatch.setattr(slow, endless)
    teacher.answers.path, watch = teacher.file, QTimer(interval=10)
    watch.timeout.connect(stop_it)
    watch.start()
    teacher.press(key)
    watch.stop()
    assert teacher.notice == "Stopped. Nothing has changed."
    assert (teacher.experiment.seed, teacher.file.read_text(encoding="utf-8")) == (7, SMALL)
