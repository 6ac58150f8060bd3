"""Controls for numbers: typed, or dragged."""

import math
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QSlider, QStyle

from banditgui.figures.scales import round_step
from banditgui.state.session import Session
from banditgui.widgets.basic import explain
from core.errors import ExperimentError
from core.io.numbers import parse_number
from core.spec.settings import Number
from core.text import show_exactly

_POSITIONS = 100


def as_typed(value: float | None) -> str:
    return "" if value is None else f"{value:,}" if isinstance(value, int) else show_exactly(value)


class TextField(QLineEdit):
    """Calls `entered` with what `read` makes of the text, on Enter or on leaving. Escape takes the typing back."""

    def __init__(
        self,
        session: Session,
        name: str,
        entered: Callable[[Any], object],
        read: Callable[[str], Any] = str.strip,
        tip: str = "",
    ) -> None:
        super().__init__()
        self._session, self._name, self._entered, self._read = session, name, entered, read
        self._shown = ""
        explain(self, name, tip)
        self.setAcceptDrops(False)
        self.editingFinished.connect(self.commit)

    def show_text(self, text: str) -> None:
        if text != self._shown or not self.isModified():
            self._shown = text
            if text != self.text():
                self.setText(text)
                self.setCursorPosition(0)

    def commit(self) -> None:
        typed, retyped = self.text(), self.isModified()
        self.setModified(False)
        if retyped or typed != self._shown:
            self.setText(self._shown)  # until the experiment says otherwise
            try:
                self._entered(self._read(typed))
            except ExperimentError as fault:
                self._session.refuse(fault.found_in(self._name))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._shown)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self.commit()
            self.window().setFocus()
        else:
            super().keyPressEvent(event)


class NumberField(TextField):
    def __init__(
        self,
        session: Session,
        name: str,
        entered: Callable[[float], object],
        *,
        whole: bool = False,
        digits: int = 6,
        tip: str = "",
    ) -> None:
        super().__init__(session, name, entered, lambda text: parse_number(text, whole=whole), tip)
        self._whole, self._digits = whole, digits
        self._value: float | None = None
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def show_value(self, value: float | None) -> None:
        self._value, text = value, as_typed(value)
        if isinstance(value, float) and len(text) > self._digits and abs(value) < 1000:
            short = f"{value:.4g}"
            text = short if len(short) > 4 else text  # 0.99999 must not read as 1
        resized = max(len(text), self._digits) != max(len(self.text()), self._digits)
        self.show_text(text)
        if resized:
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        digits = min(max(self._digits, len(self._shown)), 13)
        return QSize(self.fontMetrics().horizontalAdvance("0" * (digits + 2)), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        change = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}.get(Qt.Key(event.key()))
        if change and self._whole and self._value is not None:
            self._entered(self._value + change)
        else:
            super().keyPressEvent(event)


class Slider(QSlider):
    """A slider that jumps to a click, and leaves the wheel to the panel around it."""

    def __init__(self, name: str, tip: str = "") -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumWidth(40)
        explain(self, name, tip)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            handle = self.fontMetrics().height()
            along = round(event.position().x() - handle / 2)
            self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), along, self.width() - handle))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class NumberSlider(Slider):
    """Slides over a setting's usual range, in round values."""

    def __init__(self, setting: Number, name: str) -> None:
        super().__init__(name, setting.help)
        assert setting.slider
        self._setting = setting
        self._low, self._high = setting.slider
        self.setRange(0, _POSITIONS)

    def number(self) -> float:
        low, high, share = self._low, self._high, self.value() / _POSITIONS
        if self._setting.log:
            value = float(f"{low * (high / low) ** share:.2g}")
        else:
            step = round_step((high - low) / _POSITIONS)
            value = min(max(round(round((low + share * (high - low)) / step) * step, 12), low), high)
        return round(value) if self._setting.whole else value

    def show_value(self, value: float) -> None:
        if self.isSliderDown() or value == self.number():
            return
        low, high, value = self._low, self._high, min(max(value, self._low), self._high)
        share = math.log(value / low) / math.log(high / low) if self._setting.log else (value - low) / (high - low)
        self.blockSignals(True)
        self.setValue(round(share * _POSITIONS))
        self.blockSignals(False)
