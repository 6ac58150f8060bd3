"""The step that every view shows."""

import time
from collections.abc import Callable
from enum import IntEnum

from PySide6.QtCore import QObject, Qt, QTimer, QVariantAnimation, Signal

from banditgui.worker import REPORT_SECONDS

_WHOLE_SECONDS = 10
_FRAME_MS = 16
_BUSY_FRAME_MS = 33  # drawing holds the GIL, so draw less while a job runs

_BEAT_MS = 650
_MOST_STEPS_A_SECOND_IN_BEATS = 1.5


class Beat(IntEnum):
    CHOOSE = 0
    REWARD = 1
    LEARN = 2


class Playhead(QObject):
    moved = Signal()  # to another step
    ticked = Signal()  # at every frame of playback or of a beat, and whenever it has moved
    toggled = Signal()

    def __init__(self, parent: QObject, computed: Callable[[], int]) -> None:
        """It never passes `computed()`, the last step that there is something to show for."""
        super().__init__(parent)
        self.step, self.steps = 0, 1
        self.speed: float | None = None
        self.held = False  # paused on purpose, and not just for having played to the end
        self.in_beats = False  # whether the view on show takes a step as three beats
        self.beat, self.progress = Beat.LEARN, 1.0  # the second runs from 0 to 1 within the beat
        self._acting = QVariantAnimation(self)
        self._acting.setStartValue(0.0)
        self._acting.setEndValue(1.0)
        self._acting.setDuration(_BEAT_MS)
        self._acting.valueChanged.connect(self._act)
        self._wanted = 0
        self._computed = computed
        self._carry = self._ticked = 0.0
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer, interval=_FRAME_MS)
        self._timer.timeout.connect(self._tick)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def at_end(self) -> bool:
        return self.step == self.steps and self.beat == Beat.LEARN

    @property
    def flowing(self) -> bool:
        """Whether it plays too fast for beats."""
        return self.playing and not (self.in_beats and self.steps_a_second <= _MOST_STEPS_A_SECOND_IN_BEATS)

    @property
    def time(self) -> float:
        """The step, and the part of the next that has gone by."""
        return self.step + self._carry

    @property
    def steps_a_second(self) -> float:
        return self.speed or self.steps / _WHOLE_SECONDS

    def set_steps(self, steps: int) -> None:
        if steps != self.steps:
            self._wanted, self.steps = steps if self._wanted == self.steps else min(self._wanted, steps), steps
            self.step = min(self._wanted, self.step, steps)
            self.moved.emit()
            self.ticked.emit()

    def seek(self, step: int, beat: Beat = Beat.LEARN) -> None:
        """If the curves do not reach there yet, it follows them until they do."""
        self._acting.stop()
        self._wanted, self.beat, self.progress = max(0, min(step, self.steps)), beat, 1.0
        self.catch_up()

    def catch_up(self) -> None:
        if (step := min(self._wanted, self._computed())) != self.step:
            self.step = step
            self.moved.emit()
        self.ticked.emit()

    def hold_at(self, step: int) -> None:
        self.pause()
        self.seek(step)

    def nudge(self, change: int) -> None:
        """By that many steps; or by one beat, which is acted out if it is forwards."""
        self.pause()
        if not (self.in_beats and abs(change) == 1):
            self.seek(self.step + change)
            return
        step, beat = divmod(3 * self.step + self.beat + change, 3)
        if 0 < step <= self.steps or (step, beat) == (0, Beat.LEARN):
            self.seek(step, Beat(beat))
            if change > 0:
                self._acting.start()

    def _act(self, progress: float) -> None:
        if self._acting.state() == QVariantAnimation.State.Running:
            self.progress = progress
            self.ticked.emit()

    def finish(self) -> None:
        """As if it had played to the end."""
        self._stop()
        self.seek(self.steps)

    def play(self) -> None:
        if self.at_end:
            self.seek(0)
        self._acting.stop()
        self.held, self._ticked = False, time.monotonic()
        self._carry = (self.beat + self.progress) / 3 if self.in_beats else 0.0
        self._timer.start()
        self.toggled.emit()

    def pause(self) -> None:
        self.held = True
        self._stop()

    def _stop(self) -> None:
        if self.playing:
            self._timer.stop()
            self.progress = 1.0
            self.toggled.emit()
            self.ticked.emit()

    def toggle(self) -> None:
        self.pause() if self.playing else self.play()

    def restart(self) -> None:
        self.seek(0)
        self.play()

    def _tick(self) -> None:
        now, computed = time.monotonic(), self._computed()
        speed = self.steps_a_second
        if computed < self.steps:  # glide after a slow job, in place of jumping at each of its reports
            speed = min(speed, max(0, computed - self.step) / REPORT_SECONDS)
        self._carry += (now - self._ticked) * speed
        self._ticked = now
        whole, self._carry = divmod(self._carry, 1)
        over = self.step == self.steps and whole > 0
        self._wanted = min(self.steps, max(self._wanted, min(self.step + int(whole), computed)))
        acting = not (self.flowing or over) and self._wanted > 0
        beat, self.progress = divmod(3 * self._carry, 1) if acting else (Beat.LEARN, 1.0)
        self.beat = Beat(int(beat))
        self.catch_up()
        interval = _FRAME_MS if computed >= self.steps else _BUSY_FRAME_MS
        if self.at_end and not acting:
            self._stop()
        elif self.playing and interval != self._timer.interval():
            self._timer.setInterval(interval)
