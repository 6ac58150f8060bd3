"""Dims the window but for one part at a time, and says beside it what that part is for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from banditgui.state.session import Session
from banditgui.theme.qt import colour
from banditgui.widgets.basic import STRETCH, Button, column, holder, label, row

_GAP = 14
_TURNS = {Qt.Key.Key_Right: 1, Qt.Key.Key_Left: -1}


@dataclass(frozen=True)
class CallOut:
    title: str
    text: str
    target: Callable[[], QRect]  # in the window; empty while the part is not on show


class CallOuts(QWidget):
    def __init__(self, session: Session, window: QWidget, stops: Sequence[CallOut]) -> None:
        super().__init__(window)
        self.session, self.stops, self.place = session, stops, 0
        self.spot = QRect()
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.title, self.text, self._count = label(role="title"), label(wrap=True), label(role="muted")
        self.back_button = Button("Back", partial(self.turn, -1))
        self.next_button = Button("Next", partial(self.turn, 1), role="primary")
        self.close_button = Button(action=self.close, tip="End the tour (Esc)", glyph="remove")
        foot = row(self._count, STRETCH, self.back_button, self.next_button)
        self.card = holder(
            column(row((self.title, 1), self.close_button), self.text, foot, margin=14, spacing=8), "notice"
        )
        self.card.setParent(self)
        self._settled = QTimer(self, singleShot=True, interval=60)
        self._settled.timeout.connect(self._point)
        session.redrawn.connect(self._settled.start)
        for watched in (window, self.back_button, self.next_button, self.close_button):
            watched.installEventFilter(self)
        self.show()
        self.turn(0)
        self._settled.start()

    def turn(self, change: int) -> None:
        if self.place + change == len(self.stops):
            self.close()
            return
        self.place = max(0, self.place + change)
        stop = self.stops[self.place]
        self.title.setText(stop.title)
        self.text.setText(stop.text)
        self._count.setText(f"{self.place + 1} of {len(self.stops)}")
        self.next_button.setText("Done" if self.place == len(self.stops) - 1 else "Next")
        self.next_button.setAccessibleName(f"{stop.title}. {stop.text} {self.next_button.text()}")
        self.next_button.setFocus()
        self.back_button.setVisible(self.place > 0)
        self._point()

    def close(self) -> bool:
        self.window().setFocus()
        return super().close()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and watched is self.window():
            self._settled.start()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _TURNS:
            self.turn(_TURNS[Qt.Key(event.key())])  # before a button takes the arrow to move the focus
            return True
        return False

    def focusNextPrevChild(self, forward: bool) -> bool:
        """The keyboard stays in the card, as the rest cannot be used."""
        buttons = [each for each in (self.back_button, self.next_button, self.close_button) if each.isVisible()]
        now = next((place for place, each in enumerate(buttons) if each.hasFocus()), 0)
        buttons[(now + (1 if forward else -1)) % len(buttons)].setFocus()
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(held := self.focusWidget(), Button):
            held.click()

    def paintEvent(self, event: QPaintEvent) -> None:
        shade, ring = QPainterPath(), QPainterPath()
        ring.addRoundedRect(QRectF(self.spot), 8, 8)
        shade.addRect(QRectF(self.rect()))
        shade.addPath(ring)
        with QPainter(self) as painter:
            painter.fillPath(shade, colour("#0b1018", 0.55))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.strokePath(ring, QPen(colour(self.session.look.theme.accent), 3))

    def _point(self) -> None:
        self.setGeometry(self.window().rect())
        target, room = self.stops[self.place].target(), self.rect().adjusted(8, 8, -8, -8)
        spot = self.spot = target.adjusted(-3, -3, 3, 3) if target.isValid() else QRect()
        width = self.session.look.px(340)
        height = self.card.heightForWidth(width)
        x = max(room.left(), min(spot.center().x() - width // 2, room.right() - width))
        y = max(room.top(), min(spot.center().y() - height // 2, room.bottom() - height))
        corners = (
            QPoint(x, spot.bottom() + _GAP),
            QPoint(x, spot.top() - _GAP - height),
            QPoint(spot.right() + _GAP, y),
            QPoint(spot.left() - _GAP - width, y),
        )
        places = (QRect(corner.x(), corner.y(), width, height) for corner in corners)
        self.card.setGeometry(next(filter(room.contains, places), QRect(x, y, width, height)))
        self.update()
