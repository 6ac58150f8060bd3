"""A section that stays out of sight until it is asked for, or until it holds something that should be seen."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QScrollArea, QWidget

from banditgui.widgets.basic import STRETCH, Button, column, row


class Fold(QWidget):
    def __init__(self, title: str, content: QWidget, tip: str = "") -> None:
        super().__init__()
        self.content, self._tip = content, tip
        self.button = Button(title, self._toggle, tip=tip, role="fold")
        self._asked_for = False
        self._seen: tuple[object, bool] = (None, False)
        self.setLayout(column(row(self.button, STRETCH), content, spacing=4))
        self.set_open(False)

    @property
    def is_open(self) -> bool:
        return not self.content.isHidden()

    def set_open(self, opened: bool) -> None:
        self.content.setVisible(opened)
        self.button.set_glyph("down" if opened else "next")
        self.button.setAccessibleDescription(f"{'Open' if opened else 'Folded'}. {self._tip}")

    def follow(self, subject: object, in_use: bool) -> None:
        """It opens once its content is in use. Only a new subject shuts it, so it never shuts under an edit."""
        if subject != self._seen[0]:
            self.set_open(in_use or self._asked_for)
        elif in_use and not self._seen[1]:
            self.set_open(True)
        self._seen = (subject, in_use)

    def _toggle(self) -> None:
        self._asked_for = not self.is_open
        self.set_open(self._asked_for)
        if self.is_open:
            QTimer.singleShot(30, self, self._scroll_into_view)  # once it is laid out

    def _scroll_into_view(self) -> None:
        area = self.parentWidget()
        while area and not isinstance(area, QScrollArea):
            area = area.parentWidget()
        if isinstance(area, QScrollArea):
            area.ensureWidgetVisible(self, 0, 0)
            area.ensureWidgetVisible(self.button, 0, 0)
