"""The stories' pictures, in the colours of an arm, an agent and a theme."""

from functools import lru_cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap

from banditgui.theme.look import Theme
from banditgui.theme.qt import colour


def _box(ink: str, size: int) -> QPixmap:
    pixmap = QPixmap(size, size)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.fillRect(QRectF(0.1 * size, 0.1 * size, 0.8 * size, 0.9 * size), colour(ink))
    return pixmap


@lru_cache(maxsize=256)
def arm_picture(story: str, place: int, name: str, ink: str, theme: Theme, size: int, pulled: bool = False) -> QPixmap:
    """A square of `size` pixels. The thing stands on its bottom edge."""
    return _box(ink, size)


@lru_cache(maxsize=256)
def agent_picture(story: str, ink: str, theme: Theme, size: int, mood: str = "thinking") -> QPixmap:
    """It stands on the bottom edge and faces left. `mood` is "thinking", "glad" or "sad"."""
    return _box(ink, size)


@lru_cache(maxsize=64)
def reward_picture(story: str, theme: Theme, size: int, success: bool = True) -> QPixmap:
    return _box(theme.best, size)


def paint_backdrop(painter: QPainter, story: str, theme: Theme, rect: QRectF, floor: float) -> None:
    """The setting. Things stand on the line y = `floor`."""
    painter.fillRect(QRectF(rect.left(), floor, rect.width(), rect.bottom() - floor), colour(theme.window))
