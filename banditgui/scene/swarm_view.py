"""Many real runs at once: each is a dot, or a bee, at the arm that it pulled."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QMouseEvent, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QSizePolicy

from banditgui.scene import art
from banditgui.scene.lane import paint_name
from banditgui.scene.setting import CENTRE, Row, around, paint_arms, paint_backdrop, picture_size, pixels
from banditgui.scene.stage import Follower, lane_rects
from banditgui.state.roster import Entry
from banditgui.state.session import Session
from banditgui.state.simulations import MOST_PICTURES
from banditgui.theme.look import Look
from banditgui.theme.qt import colour, text_width
from banditgui.widgets.basic import explain
from banditgui.widgets.painted import Painted, write
from core.arrays import Bools, Floats, Ints
from core.text import counted, show_percent

_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_FLIGHT_SECONDS = 0.13


@dataclass(frozen=True)
class Flock:
    """One agent's runs at one step."""

    entry: Entry
    names: Sequence[str]
    best: Bools | None
    runs: int
    places: Ints | None  # of each run; None before the first pull
    by_rank: bool = False

    @property
    def counts(self) -> Ints:
        return np.bincount(np.zeros(0, int) if self.places is None else self.places, minlength=len(self.names))


@dataclass(frozen=True)
class _Field:
    rect: QRectF
    row: Row
    air: QRectF  # where the runs hover

    def goals(self, flock: Flock) -> Floats:
        """Runs × (x, y). Each run has its own spot in every crowd, so one that stays with an arm stays still."""
        order = (np.arange(flock.runs) * 73 % flock.runs) if math.gcd(73, flock.runs) == 1 else np.arange(flock.runs)
        reach, angle = np.sqrt((order + 0.5) / flock.runs), order * _GOLDEN_ANGLE
        if flock.places is None:
            middle, half = np.full(flock.runs, self.air.center().x()), 0.46 * self.air.width()
        else:
            middle, half = self.row.left + (flock.places + 0.5) * self.row.cell, self.half_width
        return np.column_stack(
            [
                middle + half * reach * np.cos(angle),
                self.air.center().y() + self.air.height() / 2 * reach * np.sin(angle),
            ]
        )

    @property
    def half_width(self) -> float:
        return min(0.42 * self.row.cell, 1.3 * self.air.height())

    def dot(self, runs: int) -> float:
        return max(3.5, min(0.9 * self.row.text, 0.95 * math.sqrt(self.half_width * self.air.height() / runs)))


class SwarmView(Painted):
    picked = Signal(int, int)  # an agent's place, and a run from 1

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(True)
        explain(self, "The swarm", "Click one to open its run. Enter opens the ringed one.")
        self.flocks: Sequence[Flock] = ()
        self.message, self.settled = "", True
        self.spots: list[Floats] = []  # where each flock's runs are drawn just now
        self._follower = Follower(_FLIGHT_SECONDS)
        self._flying = QTimer(self, singleShot=True, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self._flying.timeout.connect(self.update)

    def show_flocks(self, flocks: Sequence[Flock]) -> None:
        if [flock.runs for flock in flocks] != [len(spots) for spots in self.spots]:
            self.spots = []
        self.flocks, self.settled = flocks, False
        few = [flock for flock in flocks if len(flock.names) <= MOST_PICTURES]
        self.setAccessibleDescription(
            "; ".join(f"{flock.entry.short}: {', '.join(map(str, flock.counts))}" for flock in few)
        )
        self.update()

    def _fields(self) -> list[_Field]:
        look, fields = self.session.look, []
        rects = lane_rects(QRectF(self.rect()), len(self.flocks), look.px(135)) if self.flocks else []
        for rect, flock in zip(rects, self.flocks, strict=True):
            text, count = round(max(look.small - 1, min(1.2 * look.size, rect.height() / 15))), len(flock.names)
            inner = rect.adjusted(0.7 * text, 2.3 * text, -0.7 * text, -3.2 * text)
            picture = picture_size(count, min(0.4 * inner.height(), 0.8 * inner.width() / count))
            air = inner.adjusted(0, 0.3 * text, 0, -0.88 * picture - 0.2 * text)
            fields.append(_Field(rect, Row(inner.left(), inner.right(), inner.bottom(), count, picture, text), air))
        return fields

    def paint(self, painter: QPainter, look: Look, rect: QRectF) -> None:
        if not self.flocks:
            write(painter, rect, self.message, look.theme.muted, look.size, align=CENTRE)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        fields = self._fields()
        self._fly([field.goals(flock) for field, flock in zip(fields, self.flocks, strict=True)])
        exhibit = self.session.exhibit
        for field, flock, spots in zip(fields, self.flocks, self.spots, strict=True):
            row = field.row
            paint_backdrop(painter, exhibit.story.name, look, field.rect, row.floor)
            heading = QRectF(row.left, field.rect.top() + 0.35 * row.text, row.right - row.left, 1.7 * row.text)
            paint_name(painter, heading, flock.entry.label, flock.entry.style, look, row.text)
            paint_arms(painter, exhibit.story.name, look, row, flock.names, flock.best, (), ranks=flock.by_rank)
            self._paint_counts(painter, field, flock, look)
            sprite = self._sprite(painter, field, flock, look)
            half = sprite.width() / sprite.devicePixelRatio() / 2
            for x, y in (spots - half).tolist():
                painter.drawPixmap(QPointF(x, y), sprite)
            if flock.entry is exhibit.chosen and exhibit.run <= flock.runs:
                painter.setPen(QPen(colour(look.theme.text), 2.5 if self.hasFocus() else 1.2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawEllipse(QPointF(*spots[exhibit.run - 1]), half + 2, half + 2)

    def _fly(self, goals: list[Floats]) -> None:
        """Each at a pace of its own. The timer runs only until they have all landed."""
        share = self._follower.share()
        if len(self.spots) != len(goals) or self.session.look.still:
            self.spots = goals
        for place, goal in enumerate(goals):
            pace = (0.7 + 0.6 * (np.arange(len(goal)) * 0.618 % 1))[:, None]
            way = goal - self.spots[place]
            self.spots[place] = np.where(np.abs(way) < 0.6, goal, self.spots[place] + way * share * pace)
        self.settled = all((spots == goal).all() for spots, goal in zip(self.spots, goals, strict=True))
        if not self.settled:
            self._flying.start()

    def _sprite(self, painter: QPainter, field: _Field, flock: Flock, look: Look) -> QPixmap:
        story, ink, size = self.session.exhibit.story, look.agent_pen(flock.entry.style).colour, field.dot(flock.runs)
        if story.flies and size > 6:
            sprite = QPixmap(art.agent_picture(story.name, ink, look.theme, pixels(painter, 1.9 * size)))
        else:
            side = pixels(painter, size + 2)
            sprite = QPixmap(side, side)
            sprite.fill(Qt.GlobalColor.transparent)
            with QPainter(sprite) as dot:
                dot.setRenderHint(QPainter.RenderHint.Antialiasing)
                dot.setPen(QPen(colour(look.theme.paper), 0.8))
                dot.setBrush(colour(ink))
                dot.drawEllipse(QRectF(0.5, 0.5, side - 1, side - 1))
        sprite.setDevicePixelRatio(painter.device().devicePixelRatioF())
        return sprite

    def _paint_counts(self, painter: QPainter, field: _Field, flock: Flock, look: Look) -> None:
        row = field.row
        if not row.picture or flock.places is None:
            return
        roomy = text_width("199 runs, 99.5%", row.text) < row.cell
        for arm, count in enumerate(flock.counts.tolist()):
            words = f"{counted(count, 'run')}, {show_percent(count / flock.runs)}" if roomy else str(count)
            place = around(row.x(arm), row.floor + 2.2 * row.text + 0.03 * row.picture, row.cell, 1.4 * row.text)
            write(painter, place, words, look.theme.muted, row.text, align=CENTRE)

    def _run_at(self, point: QPointF) -> tuple[int, int] | None:
        for flock, spots in zip(self.flocks, self.spots, strict=False):
            distances = np.hypot(*(spots - [point.x(), point.y()]).T)
            if distances.min() < self.session.look.px(10):
                return flock.entry.place, int(distances.argmin()) + 1
        return None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setCursor(
            Qt.CursorShape.PointingHandCursor if self._run_at(event.position()) else Qt.CursorShape.ArrowCursor
        )
        event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if found := self._run_at(event.position()):
            self.picked.emit(*found)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        exhibit = self.session.exhibit
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and exhibit.chosen:
            self.picked.emit(exhibit.chosen.place, exhibit.run)
        else:
            event.ignore()

    def resizeEvent(self, event: object) -> None:
        self.spots = []

    def hideEvent(self, event: QHideEvent) -> None:
        self.spots = []
