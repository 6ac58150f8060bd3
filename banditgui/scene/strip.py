"""The bandit as a picture above the plots, with every agent at the arm that it pulls in the run on show."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from banditgui.figures.arm_rows import best_arms
from banditgui.scene.setting import Row, eased, paint_arms, paint_backdrop, paint_character, paint_token
from banditgui.scene.stage import Follower
from banditgui.scene.tableau import rewards_in_the_air
from banditgui.state.session import Session
from banditgui.theme.look import Look
from banditgui.widgets.basic import explain
from banditgui.widgets.painted import RIGHT, Painted, write


class SceneStrip(Painted):
    opened = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        explain(self, "The bandit, in one run", "Click to watch the agents think")
        self._places: dict[int, float] = {}
        self._follower = Follower()

    @property
    def pulled(self) -> list[int | None]:
        """The arm of each agent at the playhead."""
        step = self.session.playhead.step
        return [int(run.arms[step - 1]) if 0 < step <= run.ready else None for run in self.session.exhibit.replays]

    def sizeHint(self) -> QSize:
        return QSize(0, max(self.session.look.px(104), round(0.165 * self.window().height())))

    def paint(self, painter: QPainter, look: Look, rect: QRectF) -> None:
        exhibit, playhead, text = self.session.exhibit, self.session.playhead, look.small
        story, runs, count = exhibit.story, exhibit.replays, len(exhibit.arm_names)
        floor = rect.bottom() - 1.9 * text
        cell = min((rect.width() - 3 * text) / (count + 0.45), 3.2 * (floor - rect.top()))
        picture = min(floor - rect.top() - 1.7 * text, 0.8 * cell)
        left = rect.center().x() - cell * (count + 0.3) / 2
        row = Row(left, left + cell * count, floor, count, picture, text)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_backdrop(painter, story.name, look, rect, floor)
        arms = exhibit.true_arms(playhead.step)
        best = best_arms({"Δ": arms.gaps}) if arms else None
        paint_arms(painter, story.name, look, row, exhibit.arm_names, best, () if playhead.playing else self.pulled)
        words = rect.adjusted(0.7 * text, 0.2 * text, -0.7 * text, 1.7 * text - rect.height())
        which = f"Run {exhibit.run:,} of {exhibit.runs:,}" if exhibit.runs > 1 else "The run"
        write(painter, words, which, look.theme.muted, text)
        write(painter, words, "Watch them think ›", look.theme.accent, text, bold=self.hasFocus(), align=RIGHT)
        moving = playhead.playing and not look.still
        share, size = self._follower.share() if moving else 1.0, 0.7 * picture
        apart = 0.42 * size
        beside = min(0.5 * picture + 0.3 * size, 0.42 * cell - apart * (len(exhibit.entries) - 1))  # or in front
        for run, arm in zip(runs, self.pulled, strict=True):
            place = exhibit.entries.index(run.entry)
            goal = (row.left - 0.3 * cell if arm is None else row.x(arm) + beside) + place * apart
            was = self._places.get(place, goal)
            self._places[place] = x = was + (goal - was) * share
            paint_character(
                painter,
                story,
                look,
                look.agent_pen(run.entry.style).colour,
                "thinking",
                x,
                floor + 0.08 * size,
                size,
            )
            for paid_at, reward, age in (
                rewards_in_the_air(run, playhead.time, playhead.steps_a_second)[::3] if moving else ()
            ):
                painter.setOpacity(1 - eased(age, 0.5))
                centre = QPointF(row.x(paid_at) + (place - 1) * 0.2 * picture, floor - picture * (0.7 + 0.45 * age))
                paint_token(painter, story.name, look, centre, 0.28 * picture, reward > 0)
            painter.setOpacity(1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.opened.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.opened.emit() if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) else event.ignore()
