"""The theme, the text size, reduced motion and the window's place on screen, all remembered between launches."""

from PySide6.QtCore import QByteArray, QRect, QSettings, QSize, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMainWindow

from banditgui.state.session import Session
from banditgui.theme.look import THEMES, Look
from banditgui.theme.qt import apply_look
from banditgui.worker import drawing

_SIZE_STEPS = range(-2, 9)
_DESIGNED_FOR = QSize(1280, 720)
_TITLE_BAR = 40  # a guess, since the real one is known only once the window is shown


def text_size(width: int, height: int, presenting: bool, step: int) -> int:
    """In pixels. It stops growing where the window could no longer hold its controls."""
    usual = max(16, min(height / 49, width / 87)) if presenting else 13
    return max(11, round(min(usual * 1.09**step, max(13, width / (60 if presenting else 76)))))


class Preferences:
    def __init__(self, session: Session, window: QMainWindow, settings: QSettings) -> None:
        self._session, self._window, self._settings = session, window, settings
        theme, step = settings.value("theme"), str(settings.value("text_step"))
        self._theme = theme if isinstance(theme, str) and theme in THEMES else "light"
        self._step = int(step) if step in map(str, _SIZE_STEPS) else 0
        self._still = str(settings.value("reduce_motion")).lower() == "true"
        self.presenting = False
        self._applied: Look | None = None

    def set_theme(self, name: str) -> None:
        self._theme = name
        self._settings.setValue("theme", name)
        self.update()

    def next_theme(self) -> None:
        names = list(THEMES)
        self.set_theme(names[(names.index(self._theme) + 1) % len(names)])

    def toggle_motion(self) -> None:
        self._still = not self._still
        self._settings.setValue("reduce_motion", self._still)
        self.update()

    def change_text_size(self, change: int) -> None:
        before = self._look().size
        steps = [step for step in _SIZE_STEPS[::change] if (step - self._step) * change > 0]
        self.set_text_step(next((step for step in steps if self._look(step).size != before), self._step))

    def set_text_step(self, step: int) -> None:
        self._step = step
        self._settings.setValue("text_step", self._step)
        self.update()

    def _look(self, step: int | None = None) -> Look:
        size = text_size(
            self._window.width(), self._window.height(), self.presenting, self._step if step is None else step
        )
        return Look(THEMES[self._theme], size, self.presenting, self._still)

    def update(self) -> None:
        look = self._look()
        if look != self._applied:
            self._applied = look
            with drawing():
                apply_look(self._window, look)
                self._session.restyle(look)

    def restore_place(self) -> None:
        window, geometry = self._window, self._settings.value("geometry")
        if not (isinstance(geometry, QByteArray) and window.restoreGeometry(geometry)):
            room = window.screen().availableGeometry()
            self._resize_within(room, (room.size() * 0.8).expandedTo(_DESIGNED_FOR))
        self.keep_on_screen()

    def save_place(self) -> None:
        self._settings.setValue("geometry", self._window.saveGeometry())

    def keep_on_screen(self) -> None:
        """As when the projector that it was on is gone."""
        window, primary = self._window, QGuiApplication.primaryScreen()
        if primary and not QGuiApplication.screenAt(window.geometry().center()):
            room = primary.availableGeometry()
            window.move(room.topLeft())
            self._resize_within(room, window.size())

    def _resize_within(self, room: QRect, size: QSize) -> None:
        self._window.resize(size.boundedTo(room.size()))
        if size.height() + _TITLE_BAR > room.height() and not self.presenting:
            self._window.setWindowState(Qt.WindowState.WindowMaximized)
