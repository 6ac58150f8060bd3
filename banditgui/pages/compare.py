"""The Compare view: curves over many runs, above a histogram and a table of all the agents."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSplitter

from banditgui.figures.averages import BEST_POSSIBLE, LAI_ROBBINS
from banditgui.figures.catalogue import compare_figure
from banditgui.figures.figure import Curve, Figure, Span
from banditgui.figures.one_agent import runs_near
from banditgui.pages.board import Board
from banditgui.pages.page import Page
from banditgui.pages.plot_options import PlotsMenu, QuantityChooser
from banditgui.scene.strip import SceneStrip
from banditgui.state.session import Session
from banditgui.state.simulations import Need, Needs, has_room_for_strip
from banditgui.theme.look import Pen
from banditgui.widgets.basic import Button, Combo, column, holder, label, row
from banditgui.widgets.fields import NumberField
from banditgui.widgets.left_out import LeftOut
from banditgui.widgets.painted import Legend
from banditgui.widgets.plot_card import PlotCard
from core.spec.settings import Choice
from core.spec.view import View

_PLOTS_IN_A_ROW = 3
_MOST_IN_THE_LEGEND = 9
_LOWEST_STRIP, _LEAST_SPARE = 84, 50  # the plots give up the difference
_LOCKABLE = ("reward", "optimal", "regret", "means", "quantity")


def open_run_near(session: Session, regret: float) -> None:
    """Opens a run from the histogram's bar at this regret. Each further click on it opens the next."""
    exhibit = session.exhibit
    if (averages := exhibit.averages_of(exhibit.chosen)) and averages.whole and averages.has("regret"):
        runs = runs_near(averages, regret)
        session.document.set_view(
            tab="run", run=int(runs[np.searchsorted(runs, exhibit.run, side="right") % len(runs)])
        )


def _shows_one_run(view: View) -> bool:
    return view.tables == "run" or ("quantity" in view.plots and view.quantity_of == "run")


class ComparePage(Page):
    @staticmethod
    def needs(view: View) -> Needs:
        replays = Need.REPLAYS if _shows_one_run(view) else Need.NOTHING
        replays |= Need.STRIP if view.scene else Need.NOTHING
        return Needs(Need.AVERAGES | Need.GHOSTS | replays | (Need.SINGLE_RUNS if view.single_runs else Need.NOTHING))

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot_cards: dict[str, PlotCard] = {}
        self.legend, self.left_out, self.board = Legend(session), LeftOut(session), Board(session, self.toggle_fill)
        self.pin_button = Button(
            "Pin", session.toggle_pin, tip="Keep these curves as faint ghosts, to compare after a change (G)"
        )
        self.pin_button.setCheckable(True)
        self.options_button, self.options_menu = (
            Button("Plots…", tip="Which plots to show, and how"),
            PlotsMenu(session, self),
        )
        self.options_button.drop_down(self.options_menu)
        tables = dict(View().form())["tables"]
        assert isinstance(tables, Choice)
        self.tables_combo = Combo("Tables", partial(session.set, "view.tables"), tables.options, "What the tables show")
        self.run_field = NumberField(
            session, "Run", partial(session.set, "view.run"), whole=True, digits=4, tip="Which run"
        )
        self.strip = SceneStrip(session)
        self.strip.opened.connect(self._open_scene)
        session.playhead.ticked.connect(self.strip.update)
        self.quantity_chooser: QuantityChooser | None = None
        self._tools = holder(
            row(label("Tables", "muted"), self.tables_combo, self.run_field, self.pin_button, self.options_button)
        )
        self._head = holder(row((self.legend, 1), self._tools))
        self._plot_rows = (row(), row())
        self._plots = holder(column(*self._plot_rows))
        self.splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=6)
        self.splitter.addWidget(self._plots)
        self.splitter.addWidget(self.board)
        self._shared = (0, 0)
        self._setup: object = None  # what its plots would have to share with another stage's, to share its axes
        self._spans: dict[str, Span] = {}
        self._arms_at: object = None
        self.setLayout(column(self.strip, self._head, self.left_out, (self.splitter, 1), spacing=4))
        session.document.opened.connect(self._carry_spans_on)
        self._file = session.document.files_opened

    def plots(self) -> list[PlotCard]:
        return [*self.plot_cards.values(), *([self.board.histogram] if self._has_board else [])]

    @property
    def _has_board(self) -> bool:
        return self.session.exhibit.view.tables != "none" and bool(self.session.exhibit.entries)

    def rebuild(self) -> None:
        session, exhibit = self.session, self.session.exhibit
        self._arrange_plots(list(dict.fromkeys(exhibit.view.plots)))
        forms = exhibit.view.reward, exhibit.view.regret, exhibit.view.log_regret, exhibit.view.quantity
        setup = (exhibit.bandit, [entry.agent.behaviour() for entry in exhibit.entries], exhibit.steps, forms)
        if setup != self._setup:
            self._setup, self._spans = setup, {}
        self._arms_at = None
        for name, card in self.plot_cards.items():
            figure = compare_figure(name, exhibit, session.look, session.playhead.step)
            card.set_figure(replace(figure, y=replace(figure.y, reach=(*figure.y.reach, *self._spans.get(name, ())))))
        if self.quantity_chooser:
            self.quantity_chooser.refresh()
            self.quantity_chooser.setVisible(not session.look.presenting)
        self.left_out.refresh()
        self.strip.update()
        self.board.setVisible(self._has_board)
        self.board.take_new_results()
        self._plots.setVisible(bool(self.plot_cards))
        self._show_tools()
        self._share_height()

    def show_step(self) -> None:
        exhibit, step = self.session.exhibit, self.session.playhead.step
        for card in self.plot_cards.values():
            card.chart.set_head(step)
        if "arms" in self.plot_cards and exhibit.history and self._arms_at != (at := exhibit.history.at(step).step):
            self._arms_at = at
            self.plot_cards["arms"].set_figure(compare_figure("arms", exhibit, self.session.look, step))
        if self._has_board:
            self.board.show_step(step)

    def _open_scene(self) -> None:
        """The end of a run has little to show, so from there it starts again."""
        if self.session.playhead.at_end:
            self.session.playhead.hold_at(0)
        self.session.document.set_view(tab="run", run_as="scene")

    def _carry_spans_on(self) -> None:
        """Stages that differ only in their runs or their seed keep one scale, so that they can be compared."""
        document = self.session.document
        drawn = {
            name: card.chart.drawing
            for name, card in self.plot_cards.items()
            if name in _LOCKABLE and card.chart.drawing.figure is card.chart.figure and not card.chart.zoom
        }
        same_lesson, self._file = document.files_opened == self._file, document.files_opened
        # A little inside each span, since room is left around whatever an axis must reach.
        self._spans = {
            name: (low + 0.02 * (high - low) if low else 0, high - 0.02 * (high - low))
            for name, each in drawn.items()
            if same_lesson and each.lines and not each.figure.y.log
            for low, high in [each.y]
        }

    def _toggle_lock(self, name: str) -> None:
        if self.session.exhibit.bandit is None:
            self.session.noticed.emit("While the true values are hidden, every axis follows its curves.", False)
            return
        ranges = dict(self.session.view.y_ranges)
        if ranges.pop(name, None) is None:
            ranges[name] = [float(f"{end:.15g}") for end in self.plot_cards[name].chart.drawing.y]
        self.session.document.set_view(y_ranges=ranges, all_stages=True)

    def _arrange_plots(self, names: list[str]) -> None:
        if names == list(self.plot_cards):
            return
        self.unfill()
        spare = self.plot_cards
        self.plot_cards = {name: spare.pop(name) if name in spare else self._new_plot(name) for name in names}
        for card in spare.values():
            card.hide()
            card.deleteLater()
        if "quantity" in spare:
            self.quantity_chooser = None
        in_one_row = len(names) <= _PLOTS_IN_A_ROW or (len(names) == 4 and self._has_board)
        first_row = len(names) if in_one_row else (len(names) + 1) // 2
        for each in self._plot_rows:
            while each.takeAt(0):
                pass
        for place, (name, card) in enumerate(self.plot_cards.items()):
            self._plot_rows[0 if place < first_row else 1].addWidget(
                card, 3 if name == "quantity" and len(names) > 2 else 2
            )
            card.show()  # now, or a plot that fills the page could not put it away

    def _new_plot(self, name: str) -> PlotCard:
        card = PlotCard(self.session, self.toggle_fill)
        card.chart.laid_out.connect(self._show_legend_if_needed)
        if name in _LOCKABLE:
            card.offer_lock(partial(self._toggle_lock, name))
        if name == "final-regret":
            card.chart.clicked.connect(lambda regret, _: open_run_near(self.session, regret))
        if name == "quantity" and isinstance(layout := card.layout(), QBoxLayout):
            self.quantity_chooser = QuantityChooser(self.session)
            layout.setStretch(0, 1)
            layout.addWidget(self.quantity_chooser)
        return card

    def _share_height(self) -> None:
        """Where room is short the scene shrinks, and then it is the first to go."""
        session, px, two_rows = self.session, self.session.look.px, self._plot_rows[1].count() > 0
        whole = self.height() - self._head.sizeHint().height()
        spare = whole - px(440 if two_rows else 215) - (self.board.wanted_height(whole) if self._has_board else 60)
        has_strip = session.view.scene and has_room_for_strip(session.experiment) and spare >= px(_LEAST_SPARE)
        strip = min(self.strip.sizeHint().height(), max(spare, px(_LOWEST_STRIP)))
        self.strip.setFixedHeight(strip)
        if not self.filling:
            self.strip.setVisible(has_strip)
        whole -= strip if has_strip else 0
        height = self.board.wanted_height(round(whole * (0.35 if two_rows else 0.55)))
        height = max(height, round(whole * (0.3 if two_rows else 0.4)))
        if (whole, height) != self._shared:
            self._shared = (whole, height)
            self.splitter.setSizes([max(1, whole - height), height])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_height()

    def _figures(self) -> list[Figure]:
        return [card.chart.figure for card in self.plot_cards.values()]

    def _show_tools(self) -> None:
        session, exhibit, look = self.session, self.session.exhibit, self.session.look
        # Of a crowd, the table is the legend: it has each agent's line beside its name.
        listed = [] if self._has_board and len(exhibit.entries) > _MOST_IN_THE_LEGEND else exhibit.entries
        items: dict[str, Pen | None] = {entry.short: look.agent_pen(entry.style) for entry in listed}
        curves = [mark for figure in self._figures() for mark in figure.marks if isinstance(mark, Curve)]
        items |= {
            each.label: each.pen
            for each in curves
            if each.label in (BEST_POSSIBLE, LAI_ROBBINS, "q*") or each.end.startswith("run ")
        }
        if exhibit.ghosts:
            items["pinned"] = Pen(look.theme.muted, 2, opacity=0.4)
        self.legend.set_items([(pen, text) for text, pen in items.items()])
        self._tools.setVisible(not look.presenting)
        self._show_legend_if_needed()
        self.pin_button.setChecked(bool(session.view.pinned))
        self.pin_button.setText("Unpin" if session.view.pinned else "Pin")
        self.tables_combo.show_value(exhibit.view.tables)
        self.run_field.setVisible(_shows_one_run(exhibit.view) and exhibit.runs > 1)
        self.run_field.show_value(exhibit.run)

    def _show_legend_if_needed(self) -> None:
        """In a presentation the lines are labelled at their ends, wherever there is room for that."""
        charts = [card.chart for card in self.plot_cards.values() if card.chart.figure.timed and not card.isHidden()]
        unnamed = any(not chart.labelled for chart in charts) or bool(self.session.view.pinned)
        if not self.filling:
            self._head.setVisible(not self.session.look.presenting or unnamed)
