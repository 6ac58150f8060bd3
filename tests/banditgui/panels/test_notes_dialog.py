"""Writing a lesson."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMenu

from banditgui.panels.notes_dialog import NotesDialog
from tests.banditgui.driving import choose, click, wait_until


def test_a_teacher_writes_a_lesson_and_it_opens_again(teacher):
    click(teacher.editor("Lesson").edit_button)
    dialog = teacher.window.findChild(QDialog)
    dialog.notes.setPlainText("**Bold**, and <b>not</b>")
    dialog.question.setPlainText("Who wins?")
    dialog.highlights.findItems("UCB (c = 2): c", Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Checked)
    click(dialog.buttons.button(QDialogButtonBox.StandardButton.Close))
    path = teacher.save_as("mine.toml")
    teacher.press("Ctrl+N")
    teacher.open(path)
    panel = teacher.sidebar.lesson
    assert (panel.notes.toPlainText(), panel.question.text()) == ("Bold, and <b>not</b>", "Who wins?")
    assert teacher.control("agents.2.c").text() == "2"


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
