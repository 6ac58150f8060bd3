"""The One run view: each decision of one run, with its reasons."""

from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent

from banditgui.charts.chart import Chart
from banditgui.figures.averages import NO_AGENTS
from banditgui.figures.decision import reward_span
from banditgui.figures.one_agent import final_regret_figure
from banditgui.pages.compare import open_run_near
from banditgui.pages.page import Page
from banditgui.pages.run_card import RunCard
from banditgui.state.session import Session
from banditgui.widgets.basic import STRETCH, Button, Combo, check_box, column, holder, keep_count, label, row, scrolling
from banditgui.widgets.fields import NumberField
from banditgui.widgets.plot_card import PlotCard

_HEIGHT_FOR_ALL = 570  # any less, and the history and the histogram together would crush the picture of the arms


class OneRunPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cards: list[RunCard] = []
        self.run_field = NumberField(
            session, "Run", self._open_run, whole=True, digits=4, tip="Which run (↑ and ↓ step through them)"
        )
        self.run_count = label(role="muted")
        self.agent_combo = Combo("Agent", partial(session.set, "view.agent"), tip="The agent whose runs are ranked")
        self.rank_buttons = {
            name: Button(
                name.title(), partial(self.open_ranked, share), tip=f"Open this agent's {name} run, by total regret"
            )
            for name, share in (("best", 0.0), ("median", 0.5), ("worst", 1.0))
        }
        self.side_box = check_box(
            "Side by side", partial(session.set, "view.side_by_side"), "Show every agent, or only this one"
        )
        self.histogram_box = check_box(
            "Histogram", partial(session.set, "view.histogram"), "Show the final regret of all runs"
        )
        self.history_box = check_box("History", self._tick_history, "Show the estimates over time")
        self.histogram = PlotCard(session, self.toggle_fill, Chart(session.look, zoomable=False))
        self.histogram.chart.clicked.connect(lambda regret, _: open_run_near(session, regret))
        self._runs = holder(row(label("Run"), self.run_field, self.run_count, *self.rank_buttons.values(), STRETCH))
        self._controls = row(
            self._runs,
            row(self.agent_combo, STRETCH),
            row(self.side_box, self.history_box, self.histogram_box, STRETCH),
            STRETCH,
        )
        self._head = holder(row(self._controls, (self.histogram, 1)))
        self._card_row = row()
        self._empty = label(NO_AGENTS, "muted")
        self._area = scrolling(self._card_row, sideways=True)
        self._span: tuple[float, float] | None = None
        self._in_view: int | None = None
        self._scroll_later = QTimer(self, singleShot=True, interval=20)  # once the cards are laid out
        self._scroll_later.timeout.connect(self._scroll_to_chosen)
        self.setLayout(column(self._head, self._empty, (self._area, 1)))
        session.playhead.toggled.connect(self._show_step_if_shown)

    def plots(self) -> list[PlotCard]:
        own = [plot for card in self.cards for plot in (card.picture, card.history)[: 1 + self._shows_history]]
        return own + [self.histogram] * self._shows_histogram

    @property
    def _shows_histogram(self) -> bool:
        session, view = self.session, self.session.view
        plays = session.chosen and not session.problem(session.chosen)
        return bool(view.histogram and not view.hide_truth and session.experiment.runs > 1 and plays)

    @property
    def _too_low_for_all(self) -> bool:
        return self._shows_histogram and self.height() < self.session.look.px(_HEIGHT_FOR_ALL)

    @property
    def _shows_history(self) -> bool:
        return self.session.view.history and not self._too_low_for_all

    def _tick_history(self, ticked: bool) -> None:
        if ticked and self._too_low_for_all:
            self.session.set("view.histogram", False)
        self.session.set("view.history", ticked)

    def open_ranked(self, share: float) -> None:
        chosen = self.session.chosen
        if chosen and (outcome := self.session.averages.get(chosen.agent)):
            order = np.argsort(outcome.scores["regret"], kind="stable")
            self.session.set("view.run", int(order[round(share * (len(order) - 1))]) + 1)

    def rebuild(self) -> None:
        session, view, chosen = self.session, self.session.view, self.session.chosen
        entries = session.shown if view.side_by_side or chosen is None else [chosen]
        if len(entries) != len(self.cards):
            self.unfill()
        keep_count(self.cards, len(entries), self._card_row, lambda: RunCard(session, self.toggle_fill))
        for card, entry in zip(self.cards, entries, strict=True):
            card.show_agent(entry, self._shows_history)
        self._fit_cards()
        self._span = None if view.hide_truth else self._reward_span(None)
        if chosen and chosen.place != self._in_view:
            self._in_view = chosen.place
            self._scroll_later.start()
        self._empty.setVisible(not entries)
        runs = session.experiment.runs
        self._runs.setVisible(runs > 1)
        self.run_field.show_value(session.run)
        self.run_count.setText(f"of {runs:,}")
        self.agent_combo.offer({entry.place + 1: entry.short for entry in session.shown})
        self.agent_combo.show_value(chosen.place + 1 if chosen else None)
        self.side_box.setChecked(view.side_by_side)
        self.history_box.setChecked(self._shows_history)
        self.histogram_box.setChecked(view.histogram)
        self.histogram_box.setVisible(runs > 1 and not view.hide_truth)
        for control in (self.agent_combo, self.side_box):
            control.setVisible(len(session.shown) > 1)
        outcome = session.averages.get(chosen.agent) if chosen else None
        for button in self.rank_buttons.values():
            button.setVisible(not view.hide_truth)
            button.setEnabled(bool(outcome and outcome.ready == outcome.steps))
        self._head.setVisible(runs > 1 or not session.look.presenting)
        self.histogram.setVisible(self._shows_histogram)
        direction = self._controls.Direction
        self._controls.setDirection(direction.TopToBottom if self._shows_histogram else direction.LeftToRight)
        self.histogram.setMinimumHeight(session.look.px(112))
        if self._shows_histogram and chosen:
            self.histogram.set_figure(
                final_regret_figure(session.experiment, session.look, chosen, outcome, session.run, True)
            )

    def show_step(self) -> None:
        step = self.session.playhead.step
        span = self._span or self._reward_span(step)
        for card in self.cards:
            card.show_step(step, span)

    def turn(self, change: int) -> bool:
        """A remote steps through a paused run, and finishes one that is playing."""
        playhead = self.session.playhead
        step = playhead.steps if playhead.playing and change > 0 else playhead.step + change
        if turned := 0 <= step <= playhead.steps and not (playhead.playing and change < 0):
            playhead.nudge(step - playhead.step)
        return turned

    def _reward_span(self, seen_until: int | None) -> tuple[float, float]:
        """One axis for all the agents, so that their pictures can be compared."""
        spans = [reward_span(card.trace, seen_until) for card in self.cards if card.trace]
        return min((low for low, _ in spans), default=0), max((high for _, high in spans), default=1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh_if_shown() if self.history_box.isChecked() != self._shows_history else self._fit_cards()
        self._scroll_later.start()

    def _fit_cards(self) -> None:
        """Whole cards fill the width, and the scroll bar moves by a card, so that none is cut through its words."""
        arms, gap = self.session.experiment.bandit.arm_count, self._card_row.spacing()
        least = max(306 if 5 < arms <= 10 else 280, self.session.look.px(235))
        pitch = (self.width() + gap) // max(1, (self.width() + gap) // (least + gap))
        for card in self.cards:
            card.setMinimumWidth(pitch - gap)
        self._area.horizontalScrollBar().setSingleStep(pitch)

    def _scroll_to_chosen(self) -> None:
        for card, entry in zip(self.cards, self.session.shown, strict=False):
            if entry.place == self._in_view:
                self._area.ensureWidgetVisible(card, 0, 0)

    def _open_run(self, run: float) -> None:
        self.session.set("view.run", min(max(run, 1), self.session.experiment.runs))
