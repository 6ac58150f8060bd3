"""One run in detail: each agent's arms, table and history."""

import math
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout

from banditgui.charts.chart import Chart
from banditgui.figures.averages import NO_AGENTS
from banditgui.figures.decision import key_to_marks, reward_span
from banditgui.figures.one_agent import final_regret_figure
from banditgui.pages.compare import open_run_near
from banditgui.pages.page import KEPT_WHEN_FILLED
from banditgui.pages.run_card import RunCard
from banditgui.pages.run_page import RunPage
from banditgui.scene.narration import Narration
from banditgui.scene.tableau import tableau_of
from banditgui.state.playhead import Beat
from banditgui.state.session import Session
from banditgui.state.simulations import Need, Needs
from banditgui.widgets.basic import STRETCH, check_box, column, discard, holder, label, row
from banditgui.widgets.painted import Caption
from banditgui.widgets.plot_card import PlotCard
from core.spec.view import View

_CARD_WIDTH, _WIDTH_IN_A_CROWD = 245, 300  # the least for a card with its table and history: of three, and of more
_HEIGHT_FOR_HISTORY = 380
_HEIGHT_FOR_ALL = 680  # any less, and the history and the histogram together would crush the picture of the arms


class DetailsPage(RunPage):
    @staticmethod
    def needs(view: View) -> Needs:
        return Needs(Need.AVERAGES | Need.REPLAYS, paced_by=Need.REPLAYS)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cards: list[RunCard] = []
        self.histogram_box = check_box("Histogram", self._tick_histogram, "Show the final regret of all runs")
        self.history_box = check_box("History", partial(session.set, "view.history"), "Show the estimates over time")
        self.histogram = PlotCard(session, self.toggle_fill, Chart(session.look, zoomable=False))
        self.histogram.chart.clicked.connect(lambda regret, _: open_run_near(session, regret))
        self._controls = row(
            row(self.views, self.agent_combo, STRETCH),
            self.runs,
            row(self.side_box, self.history_box, self.histogram_box, STRETCH),
            STRETCH,
        )
        self._head = holder(row(self._controls, (self.histogram, 1)))
        self._grid = QGridLayout()
        self._grid.setSpacing(6)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._across = 0
        self._arranged_for: tuple[bool, ...] = ()
        self._empty, self.narration = label(NO_AGENTS, "muted"), Narration(session)
        self.narration.setProperty(KEPT_WHEN_FILLED, True)
        self._span: tuple[float, float] | None = None
        self._key = Caption(session)
        parts = (self._head, self.left_out, self._empty, (holder(self._grid), 1), self._key, self.narration)
        self.setLayout(column(*parts, spacing=5))
        session.playhead.toggled.connect(self._show_step_if_shown)

    def plots(self) -> list[PlotCard]:
        own = [
            plot
            for card in self.cards
            for plot in ([card.picture, card.history] if self._shows_history else [card.picture])
        ]
        return [*own, self.histogram] if self._shows_histogram else own

    @property
    def _compact(self) -> bool:
        """With too many agents for whole cards, each has only its picture, so that all stay in view."""
        count = len(self.entries)
        return (
            count > 2 and count * self.session.look.px(_CARD_WIDTH if count == 3 else _WIDTH_IN_A_CROWD) > self.width()
        )

    @property
    def _too_low_for_both(self) -> bool:
        return self.height() < self.session.look.px(_HEIGHT_FOR_ALL)

    @property
    def _has_room_for_history(self) -> bool:
        return not self._compact and self.height() >= self.session.look.px(_HEIGHT_FOR_HISTORY)

    @property
    def _shows_history(self) -> bool:
        return self.session.view.history and self._has_room_for_history

    @property
    def _arrangement(self) -> tuple[bool, ...]:
        return self._compact, self._shows_history, self._shows_histogram

    @property
    def _shows_histogram(self) -> bool:
        exhibit = self.session.exhibit
        crowded = self._compact or (exhibit.view.history and self._too_low_for_both)
        return bool(exhibit.view.histogram and exhibit.runs > 1 and exhibit.chosen and not crowded)

    def _tick_histogram(self, ticked: bool) -> None:
        if ticked and self._too_low_for_both:
            self.session.set("view.history", False)
        self.session.set("view.histogram", ticked)

    def rebuild(self) -> None:
        session, exhibit, entries, compact = self.session, self.session.exhibit, self.entries, self._compact
        self._arranged_for = self._arrangement
        self._arrange_cards(len(entries), compact)
        for card, entry in zip(self.cards, entries, strict=True):
            card.show_agent(entry, with_history=self._shows_history, compact=compact)
        self._span = self._reward_span(0) if exhibit.bandit else None
        self._empty.setVisible(not entries)
        self._key.setVisible(compact)
        self.narration.setVisible(bool(entries))
        self._key.set_text("")  # until the run is there; the words may be from before the truth was hidden
        self.narration.clear()
        self._show_controls()
        self.histogram.setVisible(self._shows_histogram)
        self.histogram.setMinimumHeight(session.look.px(112))
        if self._shows_histogram:
            self.histogram.set_figure(
                final_regret_figure(exhibit, session.look, exhibit.averages_of(exhibit.chosen), compact=True)
            )

    def _arrange_cards(self, count: int, compact: bool) -> None:
        across = math.ceil(count / (2 if count <= 8 else 3 if count <= 12 else 4)) if compact else count
        if (count, across) == (len(self.cards), self._across):
            return
        self.unfill()
        self._across = across
        while len(self.cards) > count:
            discard(self.cards.pop())
        while len(self.cards) < count:
            self.cards.append(RunCard(self.session, self.toggle_fill))
            self.cards[-1].picked.connect(lambda place: self.session.set("view.agent", place + 1))
        for place, card in enumerate(self.cards):
            self._grid.removeWidget(card)
            self._grid.addWidget(card, *divmod(place, across))
            card.show()

    def _show_controls(self) -> None:
        exhibit = self.session.exhibit
        self.show_controls()
        self.history_box.setChecked(self._shows_history)
        self.history_box.setVisible(self._has_room_for_history)
        self.histogram_box.setChecked(self._shows_histogram)
        self.histogram_box.setVisible(exhibit.runs > 1 and "regret" in exhibit.scores and not self._compact)
        self._head.setVisible(self._shows_histogram or not self.session.look.presenting)
        direction = self._controls.Direction
        self._controls.setDirection(direction.TopToBottom if self._shows_histogram else direction.LeftToRight)

    def show_step(self) -> None:
        playhead, chosen = self.session.playhead, self.exhibit.chosen
        step = playhead.step
        span = self._span or self._reward_span(step)
        for card in self.cards:
            card.show_step(step, span)
            if card.run and chosen and card.entry.place == chosen.place:
                self._key.set_text(f"{key_to_marks(card.run)}      Click a picture to have its step explained.")
                tableau = tableau_of(self.exhibit, card.run, step, Beat.LEARN, span)
                self.narration.recount(tableau, chosen.agent, flowing=playhead.playing)

    def _reward_span(self, step: int) -> tuple[float, float]:
        """One axis for all the agents, so that their pictures can be compared."""
        spans = [reward_span(card.run, step) for card in self.cards if card.run]
        return min((low for low, _ in spans), default=0), max((high for _, high in spans), default=1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._arranged_for != self._arrangement:
            self._refresh_if_shown()
