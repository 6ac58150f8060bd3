"""Plain controls, set up the same way everywhere.

Controls take the focus by Tab but not by a click, so that Space and the arrow keys keep driving playback.
"""

import html
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QSize, Qt, SignalInstance
from PySide6.QtGui import QShowEvent, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QTabBar,
    QWidget,
)

from banditgui.state.session import Session
from banditgui.theme.qt import icon

STRETCH = None


def tooltip(text: str) -> str:
    """Qt reads tooltips as HTML."""
    return f"<qt>{html.escape(text)}</qt>"


def explain(widget: QWidget, name: str, tip: str = "") -> None:
    """Gives a control its accessible name and tooltip."""
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(tooltip(tip or name))


def literal(text: str) -> str:
    """For menus and buttons, where & would mark a shortcut."""
    return " ".join(text.split()).replace("&", "&&")


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    if wrap:
        made.setMinimumWidth(1)  # a long word must not widen its panel
    return made


def say(target: QLabel, text: str) -> None:
    """Sets a label's text, and hides it while it has none."""
    target.setText(text)
    target.setVisible(bool(text))


class Button(QPushButton):
    def __init__(
        self,
        text: str = "",
        action: Callable[[], object] | None = None,
        *,
        tip: str = "",
        glyph: str = "",
        role: str = "",
    ) -> None:
        super().__init__(text)
        self._glyph = glyph
        self.setProperty("role", role or ("" if text else "flat"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoDefault(False)
        explain(self, text or tip, tip)
        if action:
            self.clicked.connect(lambda: action())
        self.set_glyph(glyph)

    def set_glyph(self, glyph: str) -> None:
        self._glyph = glyph
        if glyph:
            palette = QApplication.palette()
            ink = palette.highlightedText() if self.property("role") == "primary" else palette.buttonText()
            self.setIcon(icon(glyph, ink.color().name()))
            self.setIconSize(QSize(1, 1) * round(self.fontMetrics().height() * 1.05))

    def drop_down(self, menu: QMenu) -> None:
        self.setMenu(menu)
        menu.aboutToHide.connect(self._forget_hover)

    def _forget_hover(self) -> None:
        # The menu took the mouse, so the button never hears that it has left.
        self.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self.set_glyph(self._glyph)


class Combo(QComboBox):
    """Calls `picked` with an option's key when the user picks it."""

    def __init__(
        self, name: str, picked: Callable[[Any], object], options: Mapping[Any, str] | None = None, tip: str = ""
    ) -> None:
        super().__init__(maxVisibleItems=20)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._options: dict[Any, str] = {}
        explain(self, name, tip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.activated.connect(lambda index: picked(list(self._options)[index]))
        self.offer(options or {})

    def offer(self, options: Mapping[Any, str]) -> None:
        if list(options.items()) != list(self._options.items()):
            self._options = dict(options)
            self.clear()
            self.addItems([text[:60] for text in options.values()])

    def show_value(self, key: Any) -> None:
        self.setCurrentIndex(list(self._options).index(key) if key in self._options else -1)

    def minimumSizeHint(self) -> QSize:
        return QSize(60, super().minimumSizeHint().height())

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change its settings


def check_box(text: str, toggled: Callable[[bool], object], tip: str = "") -> QCheckBox:
    box = QCheckBox(literal(text))
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    explain(box, text, tip)
    box.clicked.connect(lambda: toggled(box.isChecked()))
    return box


def tab_bar(name: str, titles: Iterable[str]) -> QTabBar:
    bar = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
    bar.setAccessibleName(name)
    for title in titles:
        bar.addTab(title)
    return bar


def _box(direction: QBoxLayout.Direction, items: Iterable[Any], margin: int, spacing: int) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is STRETCH:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part, stretch)
        else:
            box.addWidget(part, stretch)
    return box


def row(*items: Any, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    """Items are widgets, layouts, STRETCH, or pairs of one of those and its share of the spare room."""
    return _box(QBoxLayout.Direction.LeftToRight, items, margin, spacing)


def column(*items: Any, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, margin, spacing)


def holder(layout: QLayout, role: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def scrolling(layout: QLayout, *, sideways: bool = False) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setFrameShape(QFrame.Shape.NoFrame)
    body = holder(layout, "body")
    free, ignored = QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored
    body.setSizePolicy(*((free, ignored) if sideways else (ignored, free)))
    (area.setVerticalScrollBarPolicy if sideways else area.setHorizontalScrollBarPolicy)(
        Qt.ScrollBarPolicy.ScrollBarAlwaysOff
    )
    area.setWidget(body)
    body.setAutoFillBackground(False)
    area.viewport().setAutoFillBackground(False)
    return area


def discard(widget: QWidget) -> None:
    widget.hide()
    if (parent := widget.parentWidget()) and (layout := parent.layout()):
        layout.removeWidget(widget)
    widget.deleteLater()


def keep_count(widgets: list[Any], count: int, layout: QBoxLayout, make: Callable[[], QWidget]) -> None:
    """Adds widgets to a layout, or removes them from its end, until there are `count`."""
    while len(widgets) > count:
        layout.removeWidget(widgets[-1])
        discard(widgets.pop())
    while len(widgets) < count:
        widgets.append(make())
        layout.addWidget(widgets[-1], 1)


class Following(QWidget):
    """A widget that follows the session, but only while it is on screen."""

    def __init__(self, session: Session, *signals: SignalInstance) -> None:
        super().__init__()
        self.session = session
        for signal in signals:
            signal.connect(self._refresh_if_shown)

    def refresh(self) -> None:
        raise NotImplementedError

    def _refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
