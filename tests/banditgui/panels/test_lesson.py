"""Lessons, and a remote that walks through them."""

from banditgui.panels.gallery import Gallery
from banditgui.state.gallery import gallery
from tests.banditgui.driving import click


def test_every_lesson_opens_from_the_gallery_with_its_highlights(open_window):
    teacher = open_window()
    panel = teacher.sidebar.lesson
    for place, listing in enumerate(gallery()):
        click(teacher.transport.lessons_button)
        click(teacher.window.findChild(Gallery).cards[place])
        for stage in range(max(1, len(teacher.experiment.lesson.stages))):
            teacher.session.document.go_to_stage(stage)
            lesson = teacher.experiment.lesson
            assert panel.isVisible() and panel.title.text() == listing.title
            assert panel.question.text() and lesson.answer and not panel.answer.isVisible()
            assert [address.dotted for address, _ in panel.form.rows] == list(lesson.highlight)
            assert len(teacher.session.playable) == len(teacher.experiment.agents)
    assert teacher.answers.questions == []


def test_a_remote_walks_through_stages_answer_and_lessons(teacher):
    teacher.lesson("why-average")
    runs = [teacher.experiment.runs]
    for _ in range(4):
        teacher.press("PgDown")
        runs.append(teacher.experiment.runs)
    assert runs == [1, 3, 20, 100, 2000]
    teacher.press("PgDown")
    assert "One run is mostly noise" in teacher.sidebar.lesson.answer.toPlainText()
    teacher.press("PgDown")
    assert teacher.experiment.title == "How much to explore"
    teacher.press("PgUp")
    assert (teacher.experiment.title, teacher.experiment.runs) == ("Why average?", 2000)
    teacher.lesson("optimistic-doctor")
    teacher.settle().press("PgDown", "PgDown", "PgUp")
    assert teacher.session.playhead.step == 1 and not teacher.sidebar.walk.answer_shown


def test_a_remote_reveals_a_game_and_each_stages_own_answer(teacher):
    teacher.lesson("where-optimism-fails")
    page = teacher.view("Play")
    teacher.press("1", "PgDown")
    assert page.revealed and teacher.session.document.stage == 0
    teacher.press("PgDown")
    assert "misses the change" in teacher.sidebar.lesson.answer.toPlainText()
    teacher.press("PgDown", "PgDown")
    assert "pessimism" in teacher.sidebar.lesson.answer.toPlainText()
