"""The first launch's strip, and the tour."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QSlider

from banditgui.widgets.call_outs import CallOuts
from tests.banditgui.driving import click, in_view


def test_the_strip_is_offered_once_and_leads_to_a_game(open_window):
    teacher = open_window()
    welcome = teacher.window.welcome
    assert not welcome.isVisible()
    welcome.offer_once()
    assert teacher.finish().page.strip.isVisible()  # it must leave room for the picture of the bandit
    click(welcome.play_button)
    assert (teacher.experiment.title, teacher.session.view.tab) == ("You play first", "play")
    assert not welcome.isVisible()
    teacher.leave()
    again = open_window().window.welcome
    again.offer_once()
    assert not again.isVisible()


def test_the_tour_points_at_real_parts_and_changes_nothing(open_window):
    teacher = open_window().finish()
    window, before, spots = teacher.window, teacher.session.document.whole, []
    window.menus.actions["tour"].trigger()
    tour = window.findChild(CallOuts)
    teacher.press("Right", "Left", "H", "D", "Tab")
    assert tour.place == 0 and tour.isAncestorOf(window.focusWidget())
    for _ in tour.stops:
        assert in_view(tour.card) and not tour.card.geometry().intersects(tour.spot)
        spots.append(tour.spot)
        click(tour.next_button)
    assert not window.findChild(CallOuts) and teacher.session.document.whole == before
    slider = teacher.control("agents.3.epsilon", QSlider)
    for part in (teacher.page.plots()[0], teacher.page.board, slider, teacher.transport.lessons_button):
        assert any(spot.contains(part.mapTo(window, QPoint(5, 5))) for spot in spots)


def test_on_another_view_it_skips_what_is_not_there_and_escape_ends_it(teacher):
    teacher.view("Who won?")
    teacher.window.menus.actions["tour"].trigger()
    assert len(teacher.window.findChild(CallOuts).stops) == 4 and teacher.session.view.tab == "ranking"
    teacher.press("Esc")
    assert not teacher.window.findChild(CallOuts) and teacher.window.hasFocus()
