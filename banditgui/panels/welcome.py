"""The strip that greets a first launch with three ways in."""

from collections.abc import Callable

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFrame

from banditgui.widgets.basic import STRETCH, Button, label, row


class Welcome(QFrame):
    def __init__(
        self, settings: QSettings, play: Callable[[], None], tour: Callable[[], None], lessons: Callable[[], None]
    ) -> None:
        super().__init__()
        self._settings = settings
        self.setProperty("role", "welcome")
        self.setAccessibleName("Welcome")
        self.play_button = Button("Play a round", play, tip="Three machines, 20 goes", glyph="die", role="primary")
        self.tour_button = Button("Take the one-minute tour", tour, tip="What each part of the window is for")
        self.lessons_button = Button("Browse the lessons", lessons, tip="Ready-made lessons, each with a question")
        self.close_button = Button(action=self.hide, tip="Dismiss", glyph="remove")
        ways = (self.play_button, self.tour_button, self.lessons_button)
        line = row(label("New to bandits?", "heading"), *ways, STRETCH, self.close_button, spacing=10)
        line.setContentsMargins(12, 2, 2, 2)
        self.setLayout(line)
        self.hide()

    def offer_once(self) -> None:
        if not self._settings.contains("welcomed"):
            self._settings.setValue("welcomed", True)
            self.show()
