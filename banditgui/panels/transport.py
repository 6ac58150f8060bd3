"""The bar along the top: playback, and the size and seed of the experiment."""

import secrets
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy

from banditgui.state.session import Session
from banditgui.theme.look import Look
from banditgui.theme.qt import metrics
from banditgui.widgets.basic import Button, Combo, Following, explain, holder, label, row
from banditgui.widgets.fields import NumberField, Slider
from banditgui.widgets.painted import Caption, write
from core.spec.setup import RUNS, SEED, STEPS
from core.spec.view import FASTEST
from core.text import show

_SPEEDS = (0.5, 1, 3, 10, 30, 100, 300, 1000, 10_000)


def _in_words(speed: float) -> str:
    return f"{1 / speed:.2g} s a step" if speed < 1 else f"{show(speed)} step{'' if speed == 1 else 's'}/s"


def speed_options(present: float | None) -> dict[float | None, str]:
    speeds = sorted({*_SPEEDS, *([present] if present and present < FASTEST else [])})
    steady: dict[float | None, str] = {speed: _in_words(speed) for speed in speeds}
    return {None: "All in 10 s", **steady, FASTEST: "Fastest"}


class StepCounter(Caption):
    def __init__(self, session: Session, *, quiet: bool = False) -> None:
        super().__init__(session)
        self._quiet, self._steps = quiet, 0
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        session.playhead.moved.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        playhead = self.session.playhead
        if playhead.steps != self._steps:
            self._steps = playhead.steps
            self.updateGeometry()
        self.set_text(f"step {playhead.step:,} of {playhead.steps:,}")

    def sizeHint(self) -> QSize:
        widest = f"step {self.session.playhead.steps:,} of {self.session.playhead.steps:,}"
        measure = metrics(self.session.look.size)
        return QSize(round(measure.horizontalAdvance(widest)) + 6, round(measure.height()))

    def paint(self, painter: QPainter, look: Look, rect: QRectF) -> None:
        ink = look.theme.text if self.isEnabled() and not self._quiet else look.theme.muted
        side = Qt.AlignmentFlag.AlignRight if self._quiet else Qt.AlignmentFlag.AlignLeft
        write(painter, rect, self.text, ink, look.size, align=side | Qt.AlignmentFlag.AlignVCenter)


class Transport(Following):
    def __init__(self, session: Session, lessons: Callable[[], None], present: Callable[[], None]) -> None:
        super().__init__(session, session.changed, session.restyled, session.playhead.toggled)
        playhead = session.playhead
        self.lessons_button = Button("Lessons", lessons, tip="The gallery of lessons (Ctrl+L)", glyph="lessons")
        self.restart_button = Button(action=playhead.restart, tip="Restart (R)", glyph="restart")
        self.back_button = Button(action=partial(playhead.nudge, -1), tip="One step back (←)", glyph="back")
        self.play_button = Button(action=playhead.toggle, tip="Play or pause (Space)", glyph="play", role="primary")
        self.step_button = Button(action=partial(playhead.nudge, 1), tip="One step forward (→)", glyph="forward")
        for button in (self.back_button, self.step_button):
            button.setAutoRepeat(True)
        self.scrubber = Slider("Step", "Drag to move through time")
        self.scrubber.valueChanged.connect(self._scrub)
        self.counter = StepCounter(session)
        self.speed_combo = Combo("Speed", partial(session.set, "view.speed"), tip="Playback speed ([ and ])")
        self.fields = {
            key: NumberField(
                session, setting.label, partial(session.set, key), whole=True, digits=digits, tip=setting.help
            )
            for key, setting, digits in (("runs", RUNS, 5), ("steps", STEPS, 5), ("seed", SEED, 3))
        }
        self.seed_button = Button(action=self.new_seed, tip="New seed (D)", glyph="die")
        self.present_button = Button("Present", present, glyph="present")
        sizes = (part for key, field in self.fields.items() for part in (label(key.title(), "muted"), field))
        self._sizes = holder(row(*sizes, self.seed_button, spacing=5))
        buttons = (self.restart_button, self.back_button, self.play_button, self.step_button)
        self.playback = holder(
            row(row(*buttons, spacing=2), (self.scrubber, 1), self.counter, self.speed_combo, spacing=8)
        )
        self.setLayout(row(self.lessons_button, (self.playback, 1), self._sizes, self.present_button, spacing=12))
        playhead.moved.connect(self._show_step)

    def new_seed(self) -> None:
        self.session.set("seed", (self.session.experiment.seed + 1 + secrets.randbelow(998)) % 1000)

    def change_speed(self, change: int) -> None:
        playhead = self.session.playhead
        now = playhead.steps_a_second
        faster = next((speed for speed in _SPEEDS if speed > now), FASTEST)
        slower = next((speed for speed in reversed(_SPEEDS) if speed < now), _SPEEDS[0])
        self.session.set("view.speed", faster if change > 0 else slower)

    def refresh(self) -> None:
        session = self.session
        presenting, speed = session.look.presenting, session.view.speed
        self.play_button.set_glyph("pause" if session.playhead.playing else "play")
        self.speed_combo.offer(speed_options(speed))
        self.speed_combo.show_value(speed and min(speed, FASTEST))
        for key, field in self.fields.items():
            field.show_value(getattr(session.experiment, key))
        self._sizes.setVisible(not presenting)
        self.present_button.setText("Leave" if presenting else "Present")
        explain(self.present_button, self.present_button.text(), "Full screen, with large type (F5; Esc leaves)")
        self._show_step()

    def _scrub(self, step: int) -> None:
        self.session.playhead.hold_at(step)
        self._show_step()  # it goes no further than the curves

    def _show_step(self) -> None:
        playhead = self.session.playhead
        self.scrubber.blockSignals(True)
        if self.scrubber.maximum() != playhead.steps:
            self.scrubber.setMaximum(playhead.steps)
        self.scrubber.setValue(playhead.step)
        self.scrubber.blockSignals(False)
