"""One run, acted out: each agent chooses, is paid and learns."""

from dataclasses import replace

import numpy as np
from PySide6.QtGui import QCursor, QHideEvent, QShowEvent

from banditgui.figures.averages import NO_AGENTS
from banditgui.figures.figure import Span
from banditgui.pages.run_card import STRAYS
from banditgui.pages.run_page import RunPage
from banditgui.pages.what_if import WhatIfMenu
from banditgui.scene.narration import Narration
from banditgui.scene.ribbon import Ribbon
from banditgui.scene.stage import Stage
from banditgui.scene.tableau import EARLY_STEPS, Tableau, gauge_values, rewards_in_the_air, span_around, tableau_of
from banditgui.scene.thought import DECIDED
from banditgui.state.exhibit import Run
from banditgui.state.playhead import Beat
from banditgui.state.session import Session
from banditgui.state.simulations import Need, Needs
from banditgui.widgets.basic import STRETCH, Button, column, holder, label, row, say
from banditgui.widgets.plot_card import PlotCard
from core.spec.view import View


class ScenePage(RunPage):
    most_shown = 4

    @staticmethod
    def needs(view: View) -> Needs:
        return Needs(Need.AVERAGES | Need.REPLAYS, paced_by=Need.REPLAYS)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.stage, self.ribbon, self.narration = Stage(session), Ribbon(session), Narration(session)
        self.stage.clicked.connect(self._clicked)
        self.what_if_menu, self._arm_menu = WhatIfMenu(session, self), WhatIfMenu(session, self)
        self.what_if_menu.aboutToShow.connect(self._offer_what_ifs)
        self.what_if_button = Button(
            "What if…", tip="Change this step: another arm, or another reward. Or click an arm."
        )
        self.what_if_button.drop_down(self.what_if_menu)
        self.warning = label(role="warning", wrap=True)
        self._runs: list[Run] = []
        self._spans: tuple[list[Span], list[Span]] | None = None  # early, and later
        self._head = holder(
            row(self.views, self.agent_combo, self.side_box, self.runs, STRETCH, self.what_if_button, spacing=10)
        )
        self.setLayout(
            column(self._head, self.left_out, self.warning, (self.stage, 1), self.ribbon, self.narration, spacing=5)
        )
        session.playhead.ticked.connect(self._show_step_if_shown)
        session.playhead.moved.disconnect(self._show_step_if_shown)

    def plots(self) -> list[PlotCard]:
        return []

    def showEvent(self, event: QShowEvent) -> None:
        self.session.playhead.in_beats = True
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.session.playhead.in_beats = False

    def rebuild(self) -> None:
        session, exhibit = self.session, self.session.exhibit
        self.show_controls()
        self._head.setVisible(not session.look.presenting)
        runs = [run for entry in self.entries if (run := exhibit.replay_of(entry))]
        self._runs = runs if len(runs) == len(self.entries) or not session.simulations.replays.worker.busy else []
        self._spans = (self._spans_at(0), self._spans_at(exhibit.steps)) if exhibit.bandit else None
        self.stage.message = "Working…" if exhibit.entries else NO_AGENTS
        self.stage.chosen = next((lane for lane, run in enumerate(self._runs) if run.entry is exhibit.chosen), -1)
        self.ribbon.clear()
        self.what_if_button.setEnabled(self.stage.chosen >= 0)
        say(self.warning, STRAYS if any(session.simulations.strays(run.entry.agent) for run in runs) else "")

    def _spans_at(self, step: int) -> list[Span]:
        """The gauges of Q share one scale, so that they can be compared."""
        values = [(run.entry.agent.shown[0], gauge_values(run, step)) for run in self._runs]
        spans = {
            name: span_around(np.concatenate([each for its, each in values if its == name])) for name in dict(values)
        }
        return [spans[name] for name, _ in values]

    def show_step(self) -> None:
        session, playhead = self.session, self.session.playhead
        seen = playhead.step if playhead.beat != Beat.CHOOSE else max(0, playhead.step - 1)
        spans = self._spans[seen > EARLY_STEPS] if self._spans else self._spans_at(seen)
        tableaux = [
            tableau_of(self.exhibit, run, playhead.step, playhead.beat, span)
            for run, span in zip(self._runs, spans, strict=True)
        ]
        if playhead.flowing and not session.look.still:
            tableaux = [
                replace(tableau, in_the_air=rewards_in_the_air(run, playhead.time, playhead.steps_a_second))
                for run, tableau in zip(self._runs, tableaux, strict=True)
            ]
        self.stage.show_lanes(tableaux, playhead.progress, flowing=playhead.flowing)
        if (followed := self.followed) is None:
            self.narration.clear()
        elif playhead.beat == Beat.CHOOSE and playhead.progress < DECIDED and not session.look.still:
            self.narration.wait(followed)  # the words must not come before the die has landed
        else:
            self.ribbon.show_pulls(self._runs[self.stage.chosen], followed)
            self.narration.tell(self._runs[self.stage.chosen], followed, flowing=playhead.flowing)
        self.stage.setAccessibleName(f"{followed.label}. {self.narration.text}" if followed else "")

    @property
    def followed(self) -> Tableau | None:
        """That of the agent whose step is explained."""
        return self.stage.tableaux[self.stage.chosen] if self.stage.chosen >= 0 else None

    def _offer_what_ifs(self) -> None:
        self.session.playhead.pause()
        self.what_if_menu.fill(self.followed)

    def _clicked(self, lane: int, arm: int) -> None:
        if lane != self.stage.chosen:
            self.session.set("view.agent", self._runs[lane].entry.place + 1)
        elif arm >= 0:
            self.session.playhead.pause()
            self._arm_menu.fill(self.followed, arm)
            self._arm_menu.popup(QCursor.pos())
