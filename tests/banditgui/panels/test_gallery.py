"""The gallery of lessons."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from banditgui.panels.gallery import Gallery
from banditgui.state.gallery import gallery, place_of
from tests.banditgui.driving import click, pump


def test_it_has_every_chapter_and_lesson_and_fits_the_window(teacher):
    click(teacher.transport.lessons_button)
    shown = teacher.window.findChild(Gallery)
    assert {listing.chapter for listing in gallery()} <= {each.text() for each in shown.findChildren(QLabel)}
    for number, (card, listing) in enumerate(zip(shown.cards, gallery(), strict=True), 1):
        assert card.accessibleName() == f"Lesson {number}: {listing.title}"
        assert card.accessibleDescription() == listing.question
        assert card.geometry().right() < shown.area.viewport().width()
        assert card.height() >= card.height_at(card.width())
    assert shown.width() <= 1280 and shown.height() <= 720
    click(shown.cards[place_of("regret")])
    assert teacher.experiment.title == "Regret" and not teacher.window.findChild(Gallery)
    assert teacher.sidebar.walk.place_in_words == f"Lesson {place_of('regret') + 1} of {len(gallery())}"


def test_the_keyboard_starts_at_the_open_lesson_and_reaches_the_rest(teacher):
    teacher.lesson("restaurant").press("Ctrl+L")
    shown = teacher.window.findChild(Gallery)

    def press(key):
        QTest.keyClick(shown.focusWidget(), key)
        pump()
        return shown.focusWidget()

    start = shown.focusWidget()
    assert start.listing.title == "The restaurant"
    below = press(Qt.Key.Key_Down)
    assert below.x() == start.x() and below.y() > start.y()
    assert press(Qt.Key.Key_Up) is start
    assert press(Qt.Key.Key_PageDown).listing.chapter != start.listing.chapter
    last = press(Qt.Key.Key_End)
    assert last is shown.cards[-1] and last.visibleRegion().boundingRect() == last.rect()
    press(Qt.Key.Key_Left)
    QTest.keyClick(shown.focusWidget(), Qt.Key.Key_Return)
    pump()
    assert teacher.experiment.title == gallery()[-2].title


def test_every_lesson_has_a_small_thumbnail():
    """`python -m docs.make_screenshots NAME` makes one."""
    for path in (listing.thumbnail(dark) for listing in gallery() for dark in (False, True)):
        assert not QImage(path).isNull() and path.stat().st_size < 25_000, path.name
