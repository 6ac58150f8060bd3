"""The step that every view shows."""

import time
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from banditgui.worker import REPORT_SECONDS

_WHOLE_SECONDS = 10
_FRAME_MS = 16
_BUSY_FRAME_MS = 33  # drawing holds the GIL, so draw less while a job runs


class Playhead(QObject):
    moved = Signal()
    toggled = Signal()

    def __init__(self, parent: QObject, computed: Callable[[], int]) -> None:
        """It never passes `computed()`, the last step that there is something to show for."""
        super().__init__(parent)
        self.step, self.steps = 0, 1
        self.speed: float | None = None
        self.held = False  # paused on purpose, and not just for having played to the end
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
        return self.step == self.steps

    @property
    def steps_a_second(self) -> float:
        return self.speed or self.steps / _WHOLE_SECONDS

    def set_steps(self, steps: int) -> None:
        if steps != self.steps:
            self._wanted, self.steps = steps if self._wanted == self.steps else min(self._wanted, steps), steps
            self.step = min(self._wanted, self.step, steps)
            self.moved.emit()

    def seek(self, step: int) -> None:
        """If the curves do not reach there yet, it follows them until they do."""
        self._wanted = max(0, min(step, self.steps))
        self.catch_up()

    def catch_up(self) -> None:
        if (step := min(self._wanted, self._computed())) != self.step:
            self.step = step
            self.moved.emit()

    def hold_at(self, step: int) -> None:
        self.pause()
        self.seek(step)

    def nudge(self, steps: int) -> None:
        self.hold_at(self.step + steps)

    def finish(self) -> None:
        """As if it had played to the end."""
        self._stop()
        self.seek(self.steps)

    def play(self) -> None:
        if self.at_end:
            self.seek(0)
        self.held, self._carry, self._ticked = False, 0.0, time.monotonic()
        self._timer.start()
        self.toggled.emit()

    def pause(self) -> None:
        self.held = True
        self._stop()

    def _stop(self) -> None:
        if self.playing:
            self._timer.stop()
            self.toggled.emit()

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
        self.seek(max(self._wanted, min(self.step + int(whole), computed)))
        interval = _FRAME_MS if computed >= self.steps else _BUSY_FRAME_MS
        if self.at_end:
            self._stop()
        elif self.playing and interval != self._timer.interval():
            self._timer.setInterval(interval)
