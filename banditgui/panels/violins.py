"""The picture of the bandit above the editors. Dragging a violin changes its arm."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from banditgui.charts.chart import Chart
from banditgui.figures.arms import arms_figure
from banditgui.figures.figure import Figure
from banditgui.figures.scales import round_step
from banditgui.state.session import Session
from banditgui.widgets.basic import Following, column, explain
from banditgui.widgets.plot_card import PlotCard
from core.results.true_values import opening
from core.spec import bandit_edits
from core.spec.experiment import Experiment

_TIP_FROM_SDS = 1.5
_BODY_PIXELS = 7


@dataclass(frozen=True)
class _Grip:
    arm: int
    mean: float  # these three are before scale and shift
    sd: float
    pressed: float
    on_tip: bool


class _DraggableChart(Chart):
    def __init__(self, session: Session) -> None:
        super().__init__(session.look, zoomable=False)
        self.session = session
        self.grip: _Grip | None = None
        self.held_span: tuple[float, float] | None = None  # the axis must not move under a drag

    def _raw_level(self, point: QPointF) -> float:
        bandit = self.session.experiment.bandit
        return (self.value_at(point)[1] - bandit.shift) / bandit.scale

    def _grip_at(self, event: QMouseEvent) -> _Grip | None:
        point, experiment = event.position(), self.session.experiment
        arm = round(self.value_at(point)[0]) - 1
        if (
            self.figure.message
            or not self.lay_out().frame.rect.contains(point)
            or not 0 <= arm < experiment.bandit.arm_count
        ):
            return None
        payouts, means = opening(experiment.bandit, experiment.seed, self.session.run - 1)
        payout, mean, level = payouts[arm], float(means[arm]), self._raw_level(point)
        pixel = abs(self._raw_level(point + QPointF(0, 1)) - level)
        far = abs(level - mean) > max(_TIP_FROM_SDS * payout.sd, _BODY_PIXELS * pixel)
        on_tip = payout.law.takes_sd and (far or bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        return _Grip(arm, mean, payout.sd, level, on_tip)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.grip = self._grip_at(event)
            self.held_span = (self.lay_out().frame.y.low, self.lay_out().frame.y.high) if self.grip else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        grip, session = self.grip, self.session
        if grip is None or self.held_span is None:
            hovered = self._grip_at(event)
            shape = Qt.CursorShape.SizeVerCursor if hovered and hovered.on_tip else Qt.CursorShape.OpenHandCursor
            self.viewport().setCursor(shape if hovered else Qt.CursorShape.ArrowCursor)
            return
        step = round_step((self.held_span[1] - self.held_span[0]) / session.experiment.bandit.scale / 200)
        moved = self._raw_level(event.position()) - grip.pressed
        if grip.on_tip:
            outward = moved if grip.pressed >= grip.mean else -moved
            change = {"sd": max(0.0, round(round((grip.sd + outward / 2.5) / step) * step, 12))}
        else:
            change = {"mean": round(round((grip.mean + moved) / step) * step, 12)}
        if abs(moved) < step:
            return
        was_drawn = not session.experiment.bandit.listed
        session.drag.move(partial(_moved, arm=grip.arm, run=session.run, change=change))
        if was_drawn and session.experiment.bandit.listed:
            session.noticed.emit("Every run now faces these same arms. Undo brings back the random testbed.", False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.grip = self.held_span = None
        self.session.drag.drop()
        self.session.changed.emit()


def _moved(experiment: Experiment, arm: int, run: int, change: dict[str, float]) -> dict[str, Any]:
    bandit = bandit_edits.as_listed(experiment.bandit, experiment.seed, run)
    return {"bandit": bandit_edits.with_arm_moved(bandit, min(arm, bandit.arm_count - 1), **change)}


class ViolinPanel(Following):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.changed, session.restyled)
        self.chart = _DraggableChart(session)
        self.card = PlotCard(session, None, self.chart)
        self._drawn: object = None
        self.setLayout(column(self.card))

    def refresh(self) -> None:
        session, held = self.session, self.chart.held_span
        experiment, playing = session.experiment, session.view.tab == "play"
        state = (experiment.bandit, experiment.seed, session.run, session.look, session.view.hide_truth, playing, held)
        if state == self._drawn:
            return
        self._drawn = state
        figure = (
            Figure("The arms", message="Each game draws or shuffles its own arms.")
            if playing
            else arms_figure(experiment, session.look, session.run)
        )
        self.card.set_figure(replace(figure, y=replace(figure.y, span=held)))
        explain(self.card, figure.title, "Drag a violin's middle to move its mean, or its tip to change its spread.")
