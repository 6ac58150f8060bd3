"""One agent in the One run view: the picture of a step, its explanation, and the history that led to it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QFrame, QSizePolicy

from banditgui.charts.chart import Chart
from banditgui.figures.decision import decision_figure, decision_overlay, history_figure
from banditgui.figures.figure import Figure, Overlay
from banditgui.figures.scales import round_step
from banditgui.pages.page import KEPT_WHEN_FILLED
from banditgui.state.roster import Entry
from banditgui.state.session import Session
from banditgui.widgets.basic import column
from banditgui.widgets.painted import Heading, Paragraph
from banditgui.widgets.plot_card import PlotCard
from core.results.replay import Trace

_FEWEST_STEPS_SHOWN = 20


class RunCard(QFrame):
    def __init__(self, session: Session, fill: Callable[[PlotCard], None]) -> None:
        super().__init__()
        self.session = session
        self.heading, self.explanation = Heading(session), Paragraph(session)
        self.picture = PlotCard(session, fill, Chart(session.look, zoomable=False), framed=False)
        self.history = PlotCard(session, fill, framed=False)
        self.history.chart.clicked.connect(self._go_to)
        self.trace: Trace | None = None
        for part in (self.heading, self.explanation):
            part.setProperty(KEPT_WHEN_FILLED, True)
        self.setProperty("role", "card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._column = column(self.heading, (self.picture, 4), self.explanation, self.history, margin=6, spacing=2)
        self.setLayout(self._column)

    def show_agent(self, entry: Entry, with_history: bool) -> None:
        session, problem = self.session, self.session.problem(entry)
        self.trace = None if problem else session.replays.get(entry.agent)
        self._entry, self._experiment = entry, session.experiment
        self._row: int | None = None
        self._span: tuple[float, float] | None = None
        self._history: Figure | None = None
        run = f", run {session.run:,}" * (session.experiment.runs > 1)
        self.heading.show_agent(entry.label + run, entry.short, entry.style)
        self.picture.name, self.history.name = f"{entry.label}{run}: the arms", f"{entry.label}{run}: history"
        self.history.setVisible(with_history)
        self._column.setStretchFactor(self.history, 4 if session.experiment.bandit.drift else 3)
        if self.trace is None:
            self.picture.set_figure(Figure(message=problem or "Working…"))
            self.picture.chart.set_overlay(Overlay())
            self.history.set_figure(Figure(message=" "))
            self.explanation.set_text("")

    def show_step(self, step: int, span: tuple[float, float]) -> None:
        """`span` is that of the reward axis."""
        if (trace := self.trace) is None:
            return
        look, hide_truth, row = self.session.look, self._experiment.view.hide_truth, trace.row_at(step)
        if span != self._span:
            self._span, self._row, self._history = span, None, None
        self._show_history(trace, step, span)
        if row == self._row:
            return
        if self._row is None or any(
            not np.array_equal(truth[row], truth[self._row]) for truth in (trace.means, trace.payout_places)
        ):
            self.picture.set_figure(decision_figure(trace, row, look, span, hide_truth))
        self._row = row
        ink = look.agent_pen(self._entry.style).colour
        self.picture.chart.set_overlay(decision_overlay(trace, row, look, ink, span, hide_truth))
        self.explanation.set_text(
            f"Step {trace.detailed[row]:,}. {trace.explain(row, regret=not hide_truth)}"
            if row
            else "Nothing is pulled yet. Press → for one step, or Space to play."
        )

    def _show_history(self, trace: Trace, step: int, span: tuple[float, float]) -> None:
        """While paused, the time axis ends soon after the playhead, so that the first steps can be read."""
        steps, chart = self._experiment.steps, self.history.chart
        paused = not self.session.playhead.playing
        end = min(steps, round_step(max(_FEWEST_STEPS_SHOWN, step))) if paused else steps
        if self._history is None:
            self._history = history_figure(self._experiment, trace, self.session.look, span)
        elif chart.zoomed or chart.figure.x.span == (0, end):
            chart.set_head(step)
            return
        self.history.set_figure(replace(self._history, x=replace(self._history.x, span=(0, end))))
        chart.set_head(step)

    def _go_to(self, step: float, _: float) -> None:
        self.session.playhead.pause()
        self.session.playhead.seek(round(step))
