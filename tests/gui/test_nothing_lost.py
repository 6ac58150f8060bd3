"""Files, unsaved work, crashes and what the window remembers."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, QRect, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication, QScreen
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

import banditgui
from banditgui.app.faults import LOG, FaultReporter
from banditgui.charts import labels
from banditgui.panels.notes_dialog import NotesDialog
from banditgui.window import MainWindow
from tests.gui.driving import (
    LEFT,
    SMALL,
    Buttons,
    choose,
    click,
    curves,
    pick,
    pump,
    type_into,
    wait_until,
)

EDITING_COPY = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from tests.gui import driving
app = QApplication(driving.OFFSCREEN)
teacher = driving.Teacher(Path(sys.argv[1]), None, driving.SMALL)
driving.type_into(teacher.transport.fields["seed"], sys.argv[2])
drafts = teacher.folder / "home/drafts"
driving.wait_until(lambda: any(f'"seed": {sys.argv[2]}' in path.read_text() for path in drafts.glob("*.json")))
print("edited", flush=True)
app.exec()
"""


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
    choose(teacher.window.menus.recent, "no suffix.toml")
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
        "lesson": lambda: choose(teacher.transport.lessons_button.menu(), "1. "),
    }[way]
    edit(teacher)
    teacher.answers.button = Buttons.Cancel
    leave()
    assert teacher.window.isVisible() and teacher.experiment.seed == 7
    teacher.answers.button = Buttons.Save
    leave()
    assert len(teacher.answers.questions) == 2 and banditgui.load(teacher.file).seed == 7


def test_a_lessons_sliders_do_not_nag_but_building_on_it_does(teacher):
    lessons = teacher.transport.lessons_button.menu()
    choose(lessons, "2. ")
    type_into(teacher.control("agents.2.epsilon"), 0.5)
    choose(lessons, "1. ")
    assert teacher.answers.questions == []
    teacher.add_agent("UCB")
    choose(lessons, "2. ")
    assert len(teacher.answers.questions) == 1


def test_edits_in_one_stage_of_a_lesson_are_saved_with_all_its_stages(teacher):
    choose(teacher.transport.lessons_button.menu(), "4. ")
    teacher.press("PgDown")
    type_into(teacher.transport.fields["runs"], 5)
    saved = banditgui.load(teacher.save_as("lesson.toml"))
    assert [stage.runs for stage in saved.lesson.stages] == [1, 5, 20, 100, 2000]


def test_work_comes_back_after_a_kill_but_is_not_taken_from_a_living_copy(open_window, tmp_path):
    def start(seed):
        command = [sys.executable, "-c", EDITING_COPY, tmp_path, str(seed)]
        copy = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[2])
        assert copy.stdout.readline() == "edited\n"
        return copy

    with start(11) as first, start(22) as second:
        try:
            assert open_window().experiment.title == "The ten-armed testbed"
        finally:
            for copy in (first, second):
                copy.kill()
    teacher = open_window()
    assert (teacher.experiment.seed, teacher.session.document.origin.path) == (22, tmp_path / "experiment.toml")
    assert teacher.window.isWindowModified()
    click(teacher.window.notice.offer_button)
    assert (teacher.experiment.seed, teacher.answers.questions) == (11, [])
    teacher.press("Ctrl+S")
    choose(teacher.window.menus.recent, "Unsaved work: experiment.toml")
    assert teacher.experiment.seed == 22
    teacher.leave()
    assert list(tmp_path.glob("home/drafts/*")) == []


def test_a_damaged_draft_is_set_aside(open_window, tmp_path):
    (tmp_path / "home/drafts").mkdir(parents=True)
    (tmp_path / "home/drafts/old.json").write_text("{")
    teacher = open_window()
    assert "could not be restored" in teacher.notice and teacher.experiment.agents
    assert (tmp_path / "home/drafts/old.damaged").exists()


def test_a_file_dropped_on_the_window_opens(teacher):
    other, data = teacher.folder / "other.toml", QMimeData()
    other.write_text(SMALL.replace("Small", "Dropped"))
    data.setUrls([QUrl.fromLocalFile(other)])
    common = (Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(teacher.window, QDragEnterEvent(QPointF(500, 300), *common))
    QApplication.sendEvent(teacher.window, QDropEvent(QPointF(500, 300), *common))
    wait_until(lambda: teacher.experiment.title == "Dropped")


def test_theme_and_place_are_remembered_and_a_lost_screen_is_left(teacher, open_window):
    teacher.press("T", "Ctrl+=")
    teacher.window.move(5000, 100)  # on a projector that is then unplugged
    look = teacher.session.look
    teacher.leave()
    again = open_window()
    assert again.session.look == look != type(look)()
    assert QGuiApplication.screenAt(again.window.geometry().center())


@pytest.mark.qt_no_exception_capture
def test_an_exception_while_painting_is_shown_and_logged_and_the_app_goes_on(teacher, monkeypatch):
    def broken(*_):
        memoryview(b"x")[0] = 1  # raised from C: the kind that crashes PySide if it is let through

    log = teacher.folder / "log.txt"
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(LOG, "handlers", [])
    reporter = FaultReporter(teacher.window, log)
    reporter.install()
    with monkeypatch.context() as patch:
        patch.setattr(labels, "draw_axis_names", broken)
        teacher.window.grab()
        pump()
    assert reporter.dialog.isVisible() and log.read_text(encoding="utf-8").count("TypeError") == 1
    click(next(button for button in reporter.dialog.buttons() if button.text() == "Copy details"))
    assert "in broken" in QApplication.clipboard().text()
    type_into(teacher.transport.fields["steps"], 20)
    assert len(curves(teacher.settle().page.plots()[0])["UCB"]) == 20
    LOG.handlers[0].close()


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
    choose(teacher.transport.lessons_button.menu(), "1. ")
    edit(teacher)
    teacher.save_as("mine.toml")
    teacher.press("Ctrl+Z")
    assert teacher.window.isWindowModified()


def test_an_export_under_way_is_finished_before_the_app_ends(open_window):
    teacher = open_window(SMALL.replace("steps = 60", "steps = 20000")).settle()
    teacher.answers.path = teacher.folder / "curves.csv"
    choose(teacher.window.menus.export, "Curves")
    teacher.leave()
    assert len(teacher.answers.path.read_bytes().splitlines()) == 40_001


def test_notes_are_drafted_as_they_are_typed_and_undone_at_once(teacher):
    before = teacher.experiment
    choose(QMenu.menuInAction(teacher.window.menuBar().actions()[1]), "Title and notes")
    dialog = teacher.window.findChild(NotesDialog)
    for box, text in (dialog.title, "er "), (dialog.notes, "Watch B"), (dialog.question, "Why?"), (dialog.answer, "So"):
        QTest.keyClicks(box, text)
    for place in range(9):
        dialog.highlights.item(place).setCheckState(Qt.CheckState.Checked)
    assert "at most 8" in teacher.notice and dialog.highlights.item(8).checkState() == Qt.CheckState.Unchecked
    wait_until(lambda: any("Watch B" in draft.read_text() for draft in teacher.folder.glob("home/drafts/*.json")))
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    after, lesson = teacher.experiment, teacher.experiment.lesson
    assert (after.title, after.notes, lesson.question, lesson.answer) == ("Smaller", "Watch B", "Why?", "So")
    assert len(lesson.highlight) == 8
    teacher.press("Ctrl+Z")
    assert teacher.experiment == before


def test_enter_does_not_replace_a_file_that_changed_on_disk(teacher):
    teacher.add_agent("Greedy")
    teacher.file.write_text("# by hand\n" + SMALL)
    teacher.answers.button = None
    teacher.press("Ctrl+S")
    assert "another program" in teacher.answers.questions[-1]
    assert teacher.file.read_text() == "# by hand\n" + SMALL


def test_the_window_says_when_it_can_keep_no_draft(teacher):
    (teacher.folder / "home").mkdir(exist_ok=True)
    (teacher.folder / "home/drafts").write_text("in the way")
    teacher.add_agent("Greedy")
    wait_until(lambda: "no draft can be kept" in teacher.notice)
    assert len(teacher.experiment.agents) == 3


@pytest.mark.parametrize(("height", "maximized"), [(720, True), (1080, False)])
def test_a_screen_with_no_room_for_the_title_bar_gets_a_maximized_window(
    prepared, tmp_path, monkeypatch, height, maximized
):
    monkeypatch.setattr(QScreen, "availableGeometry", lambda _: QRect(0, 0, height * 16 // 9, height))
    window = MainWindow(tmp_path)
    assert window.isMaximized() == maximized
    window.close()
    window.deleteLater()
    pump()
