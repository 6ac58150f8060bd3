"""What the window remembers."""

import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QGuiApplication, QScreen

from banditgui.window import MainWindow
from tests.banditgui.driving import SMALL, pump


def test_theme_and_place_are_remembered_and_a_lost_screen_is_left(teacher, open_window):
    teacher.press("T", "Ctrl+=")
    teacher.window.move(5000, 100)  # on a projector that is then unplugged
    look = teacher.session.look
    teacher.leave()
    again = open_window()
    assert again.session.look == look != type(look)()
    assert QGuiApplication.screenAt(again.window.geometry().center())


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


def test_reduced_motion_is_remembered(open_window):
    teacher = open_window(SMALL)
    assert not teacher.session.look.still
    teacher.window.menus.actions["reduce-motion"].trigger()
    assert teacher.session.look.still
    teacher.leave()
    assert open_window(SMALL).session.look.still
