"""One agent in the Details view: the picture of a step, its table, and the history that led to it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from banditgui.charts.chart import Chart
from banditgui.figures.arm_rows import after_step, arm_rows, quantities, snapshot_of_run
from banditgui.figures.decision import decision_figure, decision_marks, history_figure
from banditgui.figures.figure import Figure, Span
from banditgui.figures.scales import round_step
from banditgui.pages.page import KEPT_WHEN_FILLED
from banditgui.state.exhibit import Run
from banditgui.state.roster import Entry
from banditgui.state.session import Session
from banditgui.widgets.arm_table import ArmTable
from banditgui.widgets.basic import column, label, say
from banditgui.widgets.painted import Heading
from banditgui.widgets.plot_card import PlotCard

_FEWEST_STEPS_SHOWN = 20
STRAYS = (
    "This is not the run that was averaged. The agent has something that does not follow the seed, such as the clock,"
    " a file, or state that its runs share."
)


class RunCard(QFrame):
    picked = Signal(int)  # its agent's place

    def __init__(self, session: Session, fill: Callable[[PlotCard], None]) -> None:
        super().__init__()
        self.session = session
        self.heading = Heading(session)
        self.picture = PlotCard(session, fill, Chart(session.look, zoomable=False), framed=False)
        self.picture.chart.clicked.connect(lambda *_: self.picked.emit(self.entry.place))
        self.table = ArmTable(session)
        self.table.stand_under(self.picture.chart)
        self.history = PlotCard(session, fill, framed=False)
        self.history.chart.clicked.connect(lambda step, _: session.playhead.hold_at(round(step)))
        self.warning = label(role="warning", wrap=True)
        self.run: Run | None = None
        for part in (self.heading, self.table):
            part.setProperty(KEPT_WHEN_FILLED, True)
        self.setProperty("role", "card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        parts = (self.heading, self.warning, (self.picture, 4), self.table, (self.history, 4))
        self.setLayout(column(*parts, margin=6, spacing=1))

    def show_agent(self, entry: Entry, *, with_history: bool, compact: bool) -> None:
        """A `compact` card, one of many, has only its picture."""
        session, exhibit = self.session, self.session.exhibit
        self.entry, self._exhibit, self._compact, self.run = entry, exhibit, compact, exhibit.replay_of(entry)
        self._row: int | None = None
        self._span: Span | None = None
        self._history: Figure | None = None
        run = f", run {exhibit.run:,}" if exhibit.runs > 1 else ""
        self.heading.show_agent(entry.label, entry.short, entry.style)
        self.heading.set_note("")
        self.picture.name, self.history.name = f"{entry.label}{run}: the arms", f"{entry.label}{run}: history"
        self.picture.chart.least_margin = 0 if compact else session.look.px(46)
        say(self.warning, STRAYS if session.simulations.strays(entry.agent) else "")
        self.history.setVisible(with_history and not compact)
        self.table.setVisible(not compact and self.run is not None)
        self.table.forget_widths()
        if self.run is None:
            self.picture.set_figure(Figure(message="Working…"))
            self.history.set_figure(Figure(message=" "))

    def show_step(self, step: int, span: Span) -> None:
        """`span` is that of the reward axis."""
        if (run := self.run) is None:
            return
        look, row = self.session.look, run.row_at(step)
        if span != self._span:
            self._span, self._row, self._history = span, None, None
        if not self.history.isHidden():
            self._show_history(run, step, span)
        if row == self._row:
            return
        truths = (run.truth.means, run.truth.payout_places) if run.truth else ()
        if self._row is None or any(not np.array_equal(truth[row], truth[self._row]) for truth in truths):
            self.picture.set_figure(decision_figure(self._exhibit, run, row, look, span, keyed=not self._compact))
        self._row = row
        self.picture.chart.set_overlay(decision_marks(run, row, look, span))
        self.picture.moment = after_step(int(run.detailed[row]))
        if not self._compact:
            self.heading.set_note(self.picture.moment)
            self._show_table(run, row)

    def _show_table(self, run: Run, row: int) -> None:
        step = int(run.detailed[row])
        snapshot, pulled = snapshot_of_run(run, step), int(run.arms[step - 1]) if step else None
        rows = arm_rows(self._exhibit, self.session.look, [(snapshot, quantities(snapshot))], named=False)
        self.table.show_rows(replace(rows, rows=[replace(each, marked=pulled, pen=None) for each in rows.rows]))
        self.table.scroll_to(pulled or 0)

    def _show_history(self, run: Run, step: int, span: Span) -> None:
        """While paused, the time axis ends soon after the playhead, so that the first steps can be read."""
        steps, chart = self._exhibit.steps, self.history.chart
        end = steps if self.session.playhead.playing else min(steps, round_step(max(_FEWEST_STEPS_SHOWN, step)))
        if self._history is None:
            self._history = history_figure(self._exhibit, run, self.session.look, span)
        elif chart.zoom or chart.figure.x.span == (0, end):
            chart.set_head(step)
            return
        self.history.set_figure(replace(self._history, x=replace(self._history.x, span=(0, end))))
        chart.set_head(step)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.picked.emit(self.entry.place)
