"""The line that says how a long job is going, and offers to stop it or shorten it."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from banditgui.figures.scales import round_step
from banditgui.state.session import Session
from banditgui.widgets.basic import Button, label, row
from core.text import show_duration

_QUIET_SECONDS = 0.4
_LONG_SECONDS = 8.0
_SHORTENED_SECONDS = 3.0


class JobStatus(QWidget):
    def __init__(self, session: Session, room: Callable[[], int]) -> None:
        """`room` is the width that it may take. With little, it says less."""
        super().__init__()
        self.session, self._room = session, room
        self.text = label(role="muted")
        self.bar = QProgressBar(maximum=1000, textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.bar.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.stop_button = Button("Stop", self._stop_or_resume, tip="Stop simulating, or start again")
        self.fewer_button = Button(
            "Fewer runs", lambda: session.set("runs", self._fewer), tip="Finish in a few seconds"
        )
        self._fewer = 0
        self.setLayout(row((self.bar, 1), self.text, self.fewer_button, self.stop_button))
        self._tick = QTimer(self, singleShot=True, interval=250)
        self._tick.timeout.connect(self.refresh)
        session.jobs_changed.connect(self.refresh)
        self.hide()

    def _stop_or_resume(self) -> None:
        busy = any(source.worker.busy for source in self.session.sources)
        self.session.stop() if busy else self.session.resume()

    def refresh(self) -> None:
        session = self.session
        busy = [source for source in session.sources if source.worker.busy]
        stopped = not busy and any(source.stopped for source in session.sources)
        if busy and not self._tick.isActive():
            self._tick.start()
        slow = next((source for source in busy if source.worker.elapsed > _QUIET_SECONDS), None)
        self.setVisible(bool(slow) or stopped)
        self.stop_button.setText("Start again" if stopped else "Stop")
        roomy = self._room() > session.look.px(360)
        self.bar.setVisible(roomy)
        self._fewer = 0
        if stopped:
            self.text.setText("Stopped before the end" if roomy else "Stopped")
        elif slow:
            share, runs = slow.worker.share, session.experiment.runs
            self.bar.setValue(round(1000 * share))
            whole = slow.worker.elapsed / share if share else 0
            left = show_duration(whole * (1 - share))
            text = f"{share:.0%}, about {left} left" if roomy else f"{share:.0%}, {left}"
            self.text.setText(text if share else "Starting…")
            if (
                whole > _LONG_SECONDS
                and runs > 20
                and slow in (session.simulations.averages, session.simulations.study)
            ):
                self._fewer = round(round_step(max(10, runs * _SHORTENED_SECONDS / whole / 2)))
                self.fewer_button.setText(f"Use {self._fewer:,} runs")
        self.fewer_button.setVisible(bool(self._fewer) and self._room() > session.look.px(270))
