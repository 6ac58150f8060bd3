"""The picture of the bandit above its editor. Dragging a violin changes its arm."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent

from banditgui.charts.chart import Chart
from banditgui.figures.arms import arms_figure
from banditgui.figures.figure import Span
from banditgui.figures.scales import round_step
from banditgui.state.session import Session
from banditgui.widgets.basic import Following, column, explain
from banditgui.widgets.plot_card import PlotCard
from core.bandits.bandit import Bandit
from core.results.true_values import TrueArms
from core.spec import bandit_edits
from core.spec.experiment import Experiment

_TIP_FROM_SDS = 1.5
_BODY_PIXELS = 7
_FOLLOW_MS = 80  # how often it follows a drift during playback


@dataclass(frozen=True)
class _Grip:
    bandit: Bandit  # as it was when pressed
    arm: int
    step: int
    mean: float  # these three are before scale and shift
    sd: float
    pressed: float
    on_tip: bool


class _DraggableChart(Chart):
    def __init__(self, session: Session) -> None:
        super().__init__(session.look, zoomable=False)
        self.session = session
        self.arms: TrueArms | None = None
        self.grip: _Grip | None = None
        self.held_span: Span | None = None  # the axis must not move under a drag

    def _raw_level(self, point: QPointF) -> float:
        bandit = self.session.experiment.bandit
        return (self.value_at(point)[1] - bandit.shift) / bandit.scale

    def _grip_at(self, event: QMouseEvent) -> _Grip | None:
        point, arms = event.position(), self.arms
        arm = round(self.value_at(point)[0]) - 1
        if arms is None or not self.frame.rect.contains(point) or not 0 <= arm < len(arms.means):
            return None
        drift = arms.bandit.drift
        if drift and drift.random and drift.change_points(arms.step):  # no setting says where it is now
            return None
        payout, mean, level = (
            arms.bandit.payouts[arms.payout_places[arm]],
            float(arms.means[arm]),
            self._raw_level(point),
        )
        pixel = abs(self._raw_level(point + QPointF(0, 1)) - level)
        far = abs(level - mean) > max(_TIP_FROM_SDS * payout.sd, _BODY_PIXELS * pixel)
        on_tip = payout.law.takes_sd and (far or bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        return _Grip(arms.bandit, arm, arms.step, mean, payout.sd, level, on_tip)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.grip = self._grip_at(event)
            self.held_span = self.drawing.y if self.grip else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        grip, session = self.grip, self.session
        if grip is None or self.held_span is None:
            hovered = self._grip_at(event)
            shape = Qt.CursorShape.SizeVerCursor if hovered and hovered.on_tip else Qt.CursorShape.OpenHandCursor
            self.viewport().setCursor(shape if hovered else Qt.CursorShape.ArrowCursor)
            return
        notch = round_step((self.held_span[1] - self.held_span[0]) / grip.bandit.scale / 200)
        moved = self._raw_level(event.position()) - grip.pressed
        if abs(moved) < notch:
            return

        def on_a_notch(value: float) -> float:
            return float(f"{round(value / notch) * notch:.15g}")

        outward = moved if grip.pressed >= grip.mean else -moved
        change = {"sd": max(0.0, on_a_notch(grip.sd + outward / 2.5))} if grip.on_tip else {"by": on_a_notch(moved)}
        was_drawn = not session.experiment.bandit.listed
        session.drag.move(partial(_moved, grip=grip, change=change))
        if was_drawn and session.experiment.bandit.listed:
            session.noticed.emit("Every run now faces these same arms. Undo brings back the random testbed.", False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.grip = self.held_span = None
        self.session.drag.drop()
        self.session.changed.emit()


def _moved(experiment: Experiment, grip: _Grip, change: dict[str, float]) -> dict[str, Any]:
    bandit = bandit_edits.as_listed(grip.bandit, experiment.seed, experiment.shown_run)
    return {"bandit": bandit_edits.with_arm_moved(bandit, grip.arm, grip.step, **change)}


class ViolinPanel(Following):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.changed, session.redrawn)
        self.chart = _DraggableChart(session)
        self.card = PlotCard(session, None, self.chart, framed=False)
        self._drawn: object = None
        self._later = QTimer(self, singleShot=True, interval=_FOLLOW_MS)
        self._later.timeout.connect(self._refresh_if_shown)
        session.playhead.moved.connect(self._follow_playhead)
        self.setLayout(column(self.card))

    def _follow_playhead(self) -> None:
        playhead = self.session.playhead
        if self.session.exhibit.history and not playhead.playing:
            self._refresh_if_shown()
        elif self.session.exhibit.history and not self._later.isActive():
            self._later.start()

    def refresh(self) -> None:
        session, exhibit, held = self.session, self.session.exhibit, self.chart.held_span
        step = self.chart.grip.step if self.chart.grip else session.playhead.step
        playing, history = session.view.tab == "play", exhibit.history
        state = (exhibit.bandit, exhibit.seed, exhibit.run, session.look, playing, held, id(history), history and step)
        if state == self._drawn or (held and exhibit.bandit and exhibit.bandit.drift and not history):
            return
        self._drawn, self.chart.arms = state, exhibit.true_arms(step)
        figure = arms_figure(exhibit, session.look, step)
        figure = replace(figure, message="Each game draws or shuffles its own arms.") if playing else figure
        self.card.set_figure(replace(figure, y=replace(figure.y, span=held or figure.y.span)))
        explain(self.card, figure.title, "Drag a violin's middle to move its mean, or its tip to change its spread.")
