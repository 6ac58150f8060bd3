"""The Compare view: curves over many runs, above a card for each agent."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QSplitter

from banditgui.figures.averages import BOUND_DASH, DOTTED, Compared, lower_bound
from banditgui.figures.catalogue import compare_figure
from banditgui.figures.one_agent import regret_bins
from banditgui.pages.agent_card import AgentCard
from banditgui.pages.page import Page
from banditgui.state.session import Session
from banditgui.theme.look import Pen
from banditgui.widgets.arm_table import BEST, FAVOURITE
from banditgui.widgets.basic import Button, Combo, column, holder, keep_count, label, row, scrolling
from banditgui.widgets.fields import NumberField
from banditgui.widgets.painted import Legend
from banditgui.widgets.plot_card import PlotCard
from core.spec.settings import Choice
from core.spec.view import PLOTS, View

_OPTIONS = ("reward", "regret", "log_time", "log_regret", "single_runs", "ceiling", "lower_bound", "gaps")
_PLOTS_IN_A_ROW = 4
_MOST_END_LABELS = 6


def compared(session: Session) -> Compared:
    entries = session.playable
    return Compared(
        session.experiment,
        session.look,
        [(entry, outcome) for entry in entries if (outcome := session.averages.get(entry.agent))],
        [(entry, outcome) for entry in entries if (outcome := session.faded(entry))],
        session.ghosts,
        [(entry, trace) for entry in entries for trace in session.single_runs.get(entry.agent) or ()],
    )


def open_run_near(session: Session, regret: float) -> None:
    """Opens a run from the histogram's bar at this regret. Each further click on it opens the next."""
    outcome = session.averages.get(session.chosen.agent) if session.chosen else None
    if outcome is None or outcome.ready < outcome.steps:
        return
    regrets = outcome.scores["regret"]
    counts, edges = regret_bins(regrets)
    filled = np.flatnonzero(counts)
    bar = filled[np.abs((edges[filled] + edges[filled + 1]) / 2 - regret).argmin()]
    runs = np.flatnonzero(np.minimum(np.searchsorted(edges, regrets, side="right") - 1, len(counts) - 1) == bar) + 1
    session.document.set_view(tab="run", run=int(runs[np.searchsorted(runs, session.run, side="right") % len(runs)]))


class ComparePage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cards: list[AgentCard] = []
        self.plot_cards: dict[str, PlotCard] = {}
        self.legend = Legend(session)
        self.pin_button = Button(
            "Pin", session.toggle_pin, tip="Keep these curves as faint ghosts, to compare after a change (G)"
        )
        self.pin_button.setCheckable(True)
        self.options_button = Button("Plots…", tip="Which plots to show, and how")
        self.options_menu = QMenu(self)
        self.options_menu.aboutToShow.connect(self._fill_options)
        self.options_button.drop_down(self.options_menu)
        tables = dict(View().form())["tables"]
        assert isinstance(tables, Choice)
        self.tables_combo = Combo("Tables", partial(session.set, "view.tables"), tables.options, "What the tables show")
        self.run_field = NumberField(
            session, "Run", partial(session.set, "view.run"), whole=True, digits=4, tip="Which run"
        )
        self._tools = holder(
            row(label("Tables", "muted"), self.tables_combo, self.run_field, self.pin_button, self.options_button)
        )
        self._head = holder(row((self.legend, 1), self._tools))
        self._plot_rows = (row(), row())
        self._plots = holder(column(*self._plot_rows))
        self._card_row = row()
        self._cards = scrolling(self._card_row, sideways=True)
        self.splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=6)
        self.splitter.addWidget(self._plots)
        self.splitter.addWidget(self._cards)
        self._shares: tuple[int, int] | None = None
        self.setLayout(column(self._head, (self.splitter, 1), spacing=4))

    def plots(self) -> list[PlotCard]:
        return list(self.plot_cards.values())

    def rebuild(self) -> None:
        session, view = self.session, self.session.view
        names = list(dict.fromkeys(view.plots))
        if view.hide_truth:
            names = [name for name in names if name in ("reward", "shares")] or ["reward"]
        self._arrange_plots(names)
        now = compared(session)
        for name, plot in self.plot_cards.items():
            plot.set_figure(compare_figure(name, now, session.chosen, session.course.value))
        entries = session.shown if view.tables != "none" else []
        keep_count(self.cards, len(entries), self._card_row, lambda: AgentCard(session))
        arm_names = session.experiment.bandit.arm_names
        for card, entry in zip(self.cards, entries, strict=True):
            card.show_agent(entry, arm_names)
        self._cards.setVisible(bool(entries))
        self._plots.setVisible(bool(names))
        shares = (7400, 2600) if len(names) > _PLOTS_IN_A_ROW else (4400, 5600) if len(arm_names) > 5 else (5400, 4600)
        if shares != self._shares:
            self._shares = shares
            self.splitter.setSizes(shares)
        self._show_tools(names)

    def show_step(self) -> None:
        step = self.session.playhead.step
        for plot in self.plot_cards.values():
            plot.chart.set_head(step)
        for card in self.cards:
            card.show_step(step)

    def _arrange_plots(self, names: list[str]) -> None:
        if names == list(self.plot_cards):
            return
        self.unfill()
        spare = self.plot_cards
        self.plot_cards = {name: spare.pop(name) if name in spare else self._new_plot(name) for name in names}
        for card in spare.values():
            card.hide()
            card.deleteLater()
        first_row = len(names) if len(names) <= _PLOTS_IN_A_ROW else (len(names) + 1) // 2
        for each in self._plot_rows:
            while each.takeAt(0):
                pass
        for place, card in enumerate(self.plot_cards.values()):
            self._plot_rows[place >= first_row].addWidget(card, 1)

    def _new_plot(self, name: str) -> PlotCard:
        card = PlotCard(self.session, self.toggle_fill)
        if name == "final-regret":
            card.chart.clicked.connect(lambda regret, _: open_run_near(self.session, regret))
        return card

    def _show_tools(self, names: list[str]) -> None:
        session, look = self.session, self.session.look
        items: list[tuple[Pen | None, str]] = [(look.agent_pen(entry.style), entry.short) for entry in session.playable]
        if "reward" in names and items and not session.view.hide_truth:
            items.append((Pen(look.theme.muted, dash=DOTTED), "best possible"))
        if "regret" in names and lower_bound(session.experiment) is not None:
            items.append((Pen(look.theme.text, dash=BOUND_DASH), "Lai–Robbins"))
        items += [
            (replace(look.agent_pen(entry.style), opacity=0.3), f"{entry.short}, pinned") for entry, _ in session.ghosts
        ]
        if self.cards:
            items.append((None, f"{BEST} best arm   " * (not session.view.hide_truth) + f"{FAVOURITE} most pulled"))
        self.legend.set_items(items)
        # In a presentation the lines are labelled at their ends, until there are too many for that.
        self._head.setVisible(not look.presenting or len(session.playable) > _MOST_END_LABELS or bool(session.ghosts))
        self._tools.setVisible(not look.presenting)
        self.pin_button.setChecked(bool(session.ghosts))
        self.pin_button.setText("Unpin" if session.ghosts else "Pin")
        self.tables_combo.show_value("run" if session.tables_show_one_run else session.view.tables)
        self.run_field.setVisible(session.tables_show_one_run and session.experiment.runs > 1)
        self.run_field.show_value(session.run)

    def _fill_options(self) -> None:
        menu, view = self.options_menu, self.session.view
        menu.clear()
        for group in menu.findChildren(QActionGroup):
            group.deleteLater()

        def add(text: str, checked: bool, key: str, value: object, group: QActionGroup | None = None) -> None:
            action = menu.addAction(text, partial(self.session.set, f"view.{key}", value))
            action.setCheckable(True)
            action.setChecked(checked)
            action.setActionGroup(group) if group else None

        for name, title in PLOTS.items():
            add(title, name in view.plots, "plots", [each for each in PLOTS if (each in view.plots) != (each == name)])
        settings = dict(view.form())
        for key in _OPTIONS:
            setting, value = settings[key], getattr(view, key)
            if key in ("reward", "regret", "log_time", "gaps"):
                menu.addSeparator()
            if isinstance(setting, Choice):
                group = QActionGroup(menu)
                for option, title in setting.options.items():
                    add(f"{setting.label}: {title[0].lower()}{title[1:]}", option == value, key, option, group)
            else:
                add(setting.label, value, key, not value)
