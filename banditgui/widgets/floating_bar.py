"""Controls that float over the top of a slide while the mouse moves, and then go."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QFrame, QWidget

from banditgui.widgets.basic import column

_LINGER_MS = 2000
_LETTING_GO = (QEvent.Type.Leave, QEvent.Type.MouseButtonRelease, QEvent.Type.KeyRelease)


class FloatingBar(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setProperty("role", "bar")
        self.rows = column(spacing=0)
        self.rows.setContentsMargins(12, 6, 12, 0)
        self.setLayout(self.rows)
        self.linger = QTimer(self, singleShot=True, interval=_LINGER_MS)
        self.linger.timeout.connect(self._go_unless_in_use)
        self._watching = False
        self.hide()

    @property
    def holds_focus(self) -> bool:
        focused = self.window().focusWidget()
        return focused is not None and self.isAncestorOf(focused)

    def watch(self, watching: bool) -> None:
        """The native window hears every move of the mouse, whichever widget it is over."""
        self._watching = watching
        if handle := self.window().windowHandle():
            handle.installEventFilter(self) if watching else handle.removeEventFilter(self)
        self.put_away()

    def reveal(self) -> None:
        if not self._watching:
            return
        if self.isHidden():
            self.show()
            self.raise_()
            self.place()
        self.linger.start()

    def put_away(self) -> None:
        if self.holds_focus:
            self.window().setFocus()
        self.linger.stop()
        self.hide()

    def place(self) -> None:
        if parent := self.parentWidget():
            self.setGeometry(0, 0, parent.width(), self.sizeHint().height())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.place()
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseMove:
            self.reveal()
        elif event.type() in _LETTING_GO and self.isVisible():
            self.linger.start()
        return False

    def _go_unless_in_use(self) -> None:
        if QApplication.activePopupWidget():
            self.linger.start()
        elif not (self.underMouse() or self.holds_focus):
            self.hide()
