"""A presentation, and the controls that float over it."""

import json

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from banditgui.state.gallery import gallery
from tests.banditgui.driving import ENDLESS, SMALL, along, click, drag, in_view, pump, wait_until


def whole(widget):
    return in_view(widget) and widget.visibleRegion().boundingRect() == widget.rect()


def move_mouse(window, point):
    QTest.mouseMove(window.windowHandle(), point)
    pump()


def let_the_controls_linger(window):
    assert window.controls.linger.isActive()
    window.controls.linger.start(0)
    wait_until(lambda: not window.controls.linger.isActive())
    window.controls.linger.setInterval(600_000)


def test_a_slide_has_the_title_above_and_the_question_and_sliders_below(teacher):
    window = teacher.lesson("how-much-to-explore").present().window
    head, foot, page = window.slide_head, window.slide_foot, teacher.page
    assert not any(each.isVisible() for each in (window.sidebar, window.transport, window.tabs, window.menuBar()))
    assert head.title.text() == "How much to explore" and head.counter.isVisible() and page.width() > 1200
    assert head.y() < window.splitter.y() < foot.y() and foot.question.text() and foot.rule.isVisible()
    slider, before = teacher.control("agents.3.epsilon", QSlider), teacher.experiment.agents[2].epsilon
    drag(slider, [along(slider, 0.5), along(slider, 0.8)])
    wait_until(lambda: teacher.experiment.agents[2].epsilon > before)
    teacher.press("Esc")
    wait_until(lambda: all(whole(each) for each in (window.sidebar, window.transport, window.tabs)))
    assert not head.isVisible()


def test_with_no_lesson_there_is_only_the_title_and_the_page(teacher):
    window = teacher.present().window
    wait_until(lambda: teacher.page.height() > 600)
    assert window.slide_head.title.text() == "Small" and window.slide_foot.height() == 0


def test_no_answer_is_clipped(teacher):
    window = teacher.present().window
    head, foot = window.slide_head, window.slide_foot
    for listing in gallery():
        teacher.lesson(listing.path.stem)
        for stage in range(max(1, len(teacher.experiment.lesson.stages))):
            teacher.session.document.go_to_stage(stage)
            teacher.session.stop()
            teacher.press("A")
            wait_until(lambda: whole(foot.answer) and whole(foot.question) and whole(head.title))
            wait_until(lambda: foot.answer.height() >= foot.answer.document().size().height())
            assert window.size().toTuple() == (1280, 720) and teacher.page.height() > 300, listing.title


def test_a_teachers_long_words_scroll_and_stay_text(open_window):
    words = json.dumps("<b>word</b> " * 1500)
    text = f"notes = {words}\n{SMALL}[lesson]\nquestion = {words}\nanswer = {words}\n"
    teacher = open_window(text.replace('"Small"', words)).present()
    teacher.press("A")
    foot = teacher.window.slide_foot
    wait_until(foot.area.verticalScrollBar().isVisible)
    assert "<b>" in foot.answer.toPlainText() and teacher.window.size().toTuple() == (1280, 720)


def test_the_controls_come_with_the_mouse_move_nothing_and_go(teacher):
    window = teacher.lesson("how-much-to-explore").present().finish().window
    window.controls.linger.setInterval(600_000)
    before = window.splitter.geometry()
    move_mouse(window, QPoint(600, 400))
    assert whole(teacher.transport.play_button) and whole(window.tabs) and whole(window.truth_box)
    assert window.splitter.geometry() == before and not window.controls.geometry().intersects(before)
    let_the_controls_linger(window)
    assert not window.transport.isVisible()
    move_mouse(window, QPoint(600, 300))
    move_mouse(window, QPoint(600, 20))
    let_the_controls_linger(window)
    click(window.slide_buttons.answer_button)
    assert window.slide_foot.answer.isVisible()
    click(teacher.transport.present_button)
    wait_until(lambda: not teacher.session.look.presenting)
    move_mouse(window, QPoint(600, 400))
    assert not window.controls.isVisible() and not window.controls.linger.isActive()


def test_tab_brings_the_controls_and_the_focus_holds_them(teacher):
    window = teacher.present().window
    window.controls.linger.setInterval(600_000)
    teacher.press("Tab", "Tab")
    let_the_controls_linger(window)
    assert window.controls.isVisible() and window.controls.holds_focus
    teacher.press("Esc")
    assert not window.controls.isVisible() and teacher.session.look.presenting


def test_a_slow_job_shows_its_progress_on_the_slide(open_window):
    teacher = open_window(ENDLESS)
    teacher.press("F5")
    status = teacher.window.slide_head.status
    wait_until(status.isVisible)
    click(status.stop_button)
    wait_until(lambda: not teacher.busy())
