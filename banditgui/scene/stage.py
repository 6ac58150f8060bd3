"""The widget that shows lanes: one player large, or several in rows."""

import math
import time
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QSizePolicy

from banditgui.scene.lane import ink_of, paint_lane
from banditgui.scene.plan import Plan, plan
from banditgui.scene.setting import CENTRE
from banditgui.scene.tableau import Tableau
from banditgui.state.session import Session
from banditgui.theme.look import Look
from banditgui.theme.qt import colour
from banditgui.widgets.painted import Painted, write

_GAP = 6
_CATCH_UP_SECONDS = 0.07


def lane_rects(rect: QRectF, count: int, least_height: float) -> list[QRectF]:
    """In as few columns as leave each lane its height."""
    columns = next(
        (columns for columns in (1, 2, 3) if math.ceil(count / columns) * least_height <= rect.height()), min(count, 4)
    )
    rows = math.ceil(count / columns)
    width, height = (rect.width() + _GAP) // columns, (rect.height() + _GAP) // rows
    return [
        QRectF(
            rect.left() + place % columns * width, rect.top() + place // columns * height, width - _GAP, height - _GAP
        )
        for place in range(count)
    ]


class Follower:
    """Eases things towards their places, frame by frame."""

    def __init__(self, seconds: float = _CATCH_UP_SECONDS) -> None:
        self._seconds, self._last = seconds, time.monotonic()

    def share(self) -> float:
        """Of the way that is left, to go in this frame."""
        now, last = time.monotonic(), self._last
        self._last = now
        return 1 - math.exp(-min(now - last, 0.05) / self._seconds)


class Stage(Painted):
    clicked = Signal(int, int)  # a lane, and an arm or −1

    def __init__(self, session: Session, *, thinks: bool = True) -> None:
        super().__init__(session)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMouseTracking(True)
        self.tableaux: Sequence[Tableau] = ()
        self.message, self.chosen, self.arms_clickable = "", -1, True
        self._thinks, self._progress, self._flowing = thinks, 1.0, False
        self._places: dict[int, float] = {}  # of the characters, while steps flow
        self._follower = Follower()

    def show_lanes(self, tableaux: Sequence[Tableau], progress: float = 1.0, *, flowing: bool = False) -> None:
        self.tableaux, self._flowing = tableaux, flowing
        self._progress = 1.0 if self.session.look.still else progress
        self.update()

    def plans(self) -> list[Plan]:
        look = self.session.look
        rects = lane_rects(QRectF(self.rect()), len(self.tableaux), look.px(135)) if self.tableaux else []
        return [
            plan(rect, len(tableau.names), look, thinks=self._thinks)
            for rect, tableau in zip(rects, self.tableaux, strict=True)
        ]

    def paint(self, painter: QPainter, look: Look, rect: QRectF) -> None:
        if not self.tableaux:
            write(painter, rect, self.message, look.theme.muted, look.size, align=CENTRE)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        share, story = 1.0 if look.still else self._follower.share(), self.session.exhibit.story
        for lane, (its_plan, tableau) in enumerate(zip(self.plans(), self.tableaux, strict=True)):
            goal = its_plan.place_of(tableau.arm)
            was = self._places.get(lane, goal) if self._flowing else goal
            self._places[lane] = was + (goal - was) * share
            paint_lane(
                painter, its_plan, tableau, story, look, self._progress, self._places[lane] if self._flowing else None
            )
            if lane == self.chosen and len(self.tableaux) > 1:
                painter.setPen(QPen(colour(ink_of(tableau, look)), 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(its_plan.rect.adjusted(1, 1, -1, -1), 7, 7)

    def _pointed_at(self, point: QPointF) -> tuple[int, int] | None:
        for lane, its_plan in enumerate(self.plans()):
            if its_plan.rect.contains(point):
                arm = its_plan.row.arm_at(point.x()) if point.y() > its_plan.heading.bottom() else None
                return lane, -1 if arm is None else arm
        return None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        found = self._pointed_at(event.position())
        on_arm = found and found[1] >= 0 and self.arms_clickable
        self.setCursor(Qt.CursorShape.PointingHandCursor if on_arm else Qt.CursorShape.ArrowCursor)
        event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (found := self._pointed_at(event.position())):
            self.clicked.emit(*found)
