"""A message along the foot of the window, where it covers nothing, so that a slip never stops a class with a dialog."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame

from banditgui.widgets.basic import Button, label, row

_NEWS_MS, _MS_A_LETTER = 4000, 50


class Notice(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.is_fault = False
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._offer: Callable[[], object] | None = None
        self.offer_button = Button("Do it", self._accept, role="primary")
        self.setLayout(
            row((self.message, 1), self.offer_button, Button(action=self.hide, tip="Dismiss", glyph="remove"), margin=5)
        )
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def tell(self, text: str, is_fault: bool = False, offer: tuple[str, Callable[[], object]] | None = None) -> None:
        """Faults and offers stay until they are dismissed or outdated."""
        self.is_fault, self._offer = is_fault, offer[1] if offer else None
        self.message.setText(text[:600])
        self.setAccessibleName(text[:600])
        self.offer_button.setText(offer[0] if offer else "")
        self.offer_button.setVisible(bool(offer))
        self.setProperty("role", "fault" if is_fault else "notice")
        self.style().unpolish(self)
        self.style().polish(self)
        self._timer.stop() if is_fault or offer else self._timer.start(_NEWS_MS + _MS_A_LETTER * len(text[:600]))
        self.show()

    def dismiss_fault(self) -> None:
        if self.is_fault:
            self.hide()

    def _accept(self) -> None:
        self.hide()
        if self._offer:
            self._offer()
