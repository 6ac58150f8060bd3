"""What every scene has: a backdrop, and a row of arms with their names."""

import math
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPixmap

from banditgui.figures.arm_rows import BEST
from banditgui.figures.scales import round_step
from banditgui.scene import art
from banditgui.state.simulations import MOST_PICTURES
from banditgui.state.stories import Story
from banditgui.theme.look import Look, Theme
from banditgui.theme.qt import colour, text_width
from banditgui.widgets.painted import write
from core.arrays import Bools

CENTRE = Qt.AlignmentFlag.AlignCenter


def eased(progress: float, start: float = 0.0, end: float = 1.0) -> float:
    """From 0 to 1, gently, while `progress` goes from `start` to `end`."""
    share = min(1.0, max(0.0, (progress - start) / (end - start)))
    return share * share * (3 - 2 * share)


def between(start: float, end: float, share: float) -> float:
    return start + (end - start) * share


def around(x: float, y: float, width: float, height: float) -> QRectF:
    return QRectF(x - width / 2, y - height / 2, width, height)


@dataclass(frozen=True)
class Row:
    """Where the arms stand."""

    left: float
    right: float
    floor: float
    count: int
    picture: float  # its side; 0 where there are too many arms for pictures
    text: int  # the size of type

    @property
    def cell(self) -> float:
        return (self.right - self.left) / self.count

    def x(self, arm: float) -> float:
        return self.left + (arm + 0.5) * self.cell

    def arm_at(self, x: float) -> int | None:
        return int((x - self.left) / self.cell) if self.left <= x < self.right else None


def picture_size(count: int, most: float) -> float:
    return max(12.0, most) if count <= MOST_PICTURES else 0.0


def pixels(painter: QPainter, size: float) -> int:
    return max(1, round(size * painter.device().devicePixelRatioF()))


def stand(painter: QPainter, picture: QPixmap, x: float, floor: float) -> None:
    """Draws a square picture that was made for this painter, on a point."""
    size = picture.width() / painter.device().devicePixelRatioF()
    painter.drawPixmap(QRectF(round(x - size / 2), round(floor - size), size, size), picture, QRectF(picture.rect()))


def pill(painter: QPainter, centre: QPointF, text: str, fill: str, ink: str, size: int, within: QRectF) -> None:
    rect = around(centre.x(), centre.y(), text_width(text, size, True) + 0.9 * size, 1.45 * size)
    rect.moveLeft(max(within.left() + 2, min(rect.left(), within.right() - rect.width() - 2)))
    rect.moveTop(max(within.top() + 2, rect.top()))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(fill))
    painter.drawRoundedRect(rect, rect.height() / 2, rect.height() / 2)
    write(painter, rect, text, ink, size, bold=True, align=CENTRE)


@lru_cache(maxsize=4)
def _backdrop(story: str, theme: Theme, width: int, height: int, floor: int, ratio: float) -> QPixmap:
    pixmap = QPixmap(QSize(width, height) * ratio)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(colour(theme.window))
    rect, frame = QRectF(0, 0, width, height), QPainterPath()
    frame.addRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipPath(frame)
        painter.fillRect(rect, colour(theme.paper))
        art.paint_backdrop(painter, story, theme, rect, floor)
        painter.setClipping(False)
        painter.setPen(colour(theme.edge))
        painter.drawPath(frame)
    return pixmap


def paint_backdrop(painter: QPainter, story: str, look: Look, rect: QRectF, floor: float) -> None:
    sizes = (round(rect.width()), round(rect.height()), round(floor - rect.top()))
    painter.drawPixmap(
        rect.topLeft().toPoint(), _backdrop(story, look.theme, *sizes, painter.device().devicePixelRatioF())
    )


def paint_arms(
    painter: QPainter,
    story: str,
    look: Look,
    row: Row,
    names: Sequence[str],
    best: Bools | None,
    pulled: Container[int | None],
    *,
    ranks: bool = False,
) -> None:
    """Their names stand just under the floor, and the best has a star. `ranks` are no one arm, so they look alike."""
    every = 1 if row.picture else math.ceil(round_step(max(1.0, 3.4 * row.text / row.cell)))
    for arm in range(every - 1, row.count, every):
        name = names[arm]
        if row.picture:
            size, ink = pixels(painter, row.picture), look.arm_colour(arm)
            if ranks:
                ink = look.theme.muted if arm else look.theme.best
            picture = art.arm_picture(story, 0 if ranks else arm, name[:80], ink, look.theme, size, arm in pulled)
            stand(painter, picture, row.x(arm), row.floor + 0.04 * row.picture)
        starred = best is not None and bool(best[arm])
        place = around(
            row.x(arm), row.floor + 0.85 * row.text + 0.03 * row.picture, every * row.cell - 2, 1.5 * row.text
        )
        ink = look.theme.best if starred else look.theme.text
        write(
            painter,
            place,
            f"{BEST} {name}" if starred and place.width() > 3 * row.text else name,
            ink,
            row.text,
            bold=True,
            align=CENTRE,
        )


def paint_character(
    painter: QPainter, story: Story, look: Look, ink: str, mood: str, x: float, floor: float, size: float
) -> None:
    size, floor = (0.55 * size, floor - 0.5 * size) if story.flies else (size, floor)
    stand(painter, art.agent_picture(story.name, ink, look.theme, pixels(painter, size), mood), x, floor)


def paint_token(painter: QPainter, story: str, look: Look, centre: QPointF, size: float, success: bool) -> None:
    picture = art.reward_picture(story, look.theme, pixels(painter, size), success)
    stand(painter, picture, centre.x(), centre.y() + size / 2)
