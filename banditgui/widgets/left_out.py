"""The line that says which agents cannot play, and offers to try again."""

from PySide6.QtWidgets import QWidget

from banditgui.state.session import Session
from banditgui.widgets.basic import Button, label, row


class LeftOut(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.message = session, label(role="warning", wrap=True)
        self.retry_button = Button("Try again", session.retry, tip="Run the agents that failed once more")
        self.setLayout(row((self.message, 1), self.retry_button))
        self.hide()

    def refresh(self) -> None:
        self.message.setText(self.session.left_out()[:500])
        self.retry_button.setVisible(len(self.session.playing) < len(self.session.playable))
        self.setVisible(bool(self.message.text()))
