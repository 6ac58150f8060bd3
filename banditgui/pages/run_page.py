"""What the three views of One run share: the choice of view, of run and of agent."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QButtonGroup

from banditgui.pages.page import Page
from banditgui.state.playhead import Beat
from banditgui.state.roster import Entry
from banditgui.state.session import Session
from banditgui.widgets.basic import STRETCH, Button, Combo, check_box, holder, label, row
from banditgui.widgets.fields import NumberField
from banditgui.widgets.left_out import LeftOut
from core.spec.view import RUN_VIEWS

_TIPS = {
    "scene": "One run, acted out",
    "swarm": "Up to 200 runs at once",
    "details": "One run, with the arms' rewards, the table and the history",
}
_MOST_STEPPED = 12  # a remote steps through a run no longer than this; a longer one it starts, and then skips
_FIRST_STEPS = 3


class RunPage(Page):
    most_shown = 16

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.exhibit = session.exhibit  # as last drawn: after an edit the playhead may move before the next redraw
        self.view_buttons = {
            name: Button(title, partial(session.set, "view.run_as", name), tip=_TIPS[name])
            for name, title in RUN_VIEWS.items()
        }
        self.commands = {"next-run-view": self._next_view}
        group = QButtonGroup(self)
        for button in self.view_buttons.values():
            button.setCheckable(True)
            group.addButton(button)
        self.run_field = NumberField(
            session, "Run", self._open_run, whole=True, digits=4, tip="Which run (↑ and ↓ step through them)"
        )
        self.run_count = label(role="muted")
        self.agent_combo = Combo("Agent", partial(session.set, "view.agent"), tip="The agent that is followed")
        self.rank_buttons = {
            name: Button(
                name.title(), partial(self.open_ranked, share), tip=f"Open this agent's {name} run, by total regret"
            )
            for name, share in (("best", 0.0), ("median", 0.5), ("worst", 1.0))
        }
        self.side_box = check_box(
            "Side by side", partial(session.set, "view.side_by_side"), "Show the other agents too"
        )
        self.left_out = LeftOut(session)
        self.views = holder(row(*self.view_buttons.values(), STRETCH, spacing=2))
        self.runs = holder(row(label("Run"), self.run_field, self.run_count, *self.rank_buttons.values(), STRETCH))

    @property
    def entries(self) -> list[Entry]:
        """Those on show: all of them, or the chosen one and its neighbours."""
        exhibit = self.session.exhibit
        most = self.most_shown if exhibit.view.side_by_side else 1
        first = exhibit.entries.index(exhibit.chosen) // most * most if exhibit.chosen else 0
        return exhibit.entries[first : first + most]

    def open_ranked(self, share: float) -> None:
        exhibit = self.session.exhibit
        if averages := exhibit.averages_of(exhibit.chosen):
            regrets = averages.scores.per_run["regret"]
            rank = round(share * (len(regrets) - 1))
            regret = np.partition(regrets, rank)[rank]
            run = np.flatnonzero(regrets == regret)[rank - np.count_nonzero(regrets < regret)]
            self.session.set("view.run", int(run) + 1)

    def show_controls(self) -> None:
        self.exhibit = exhibit = self.session.exhibit
        self.view_buttons[exhibit.view.run_as].setChecked(True)
        self.left_out.refresh()
        self.runs.setVisible(exhibit.runs > 1)
        self.run_field.show_value(exhibit.run)
        self.run_count.setText(f"of {exhibit.runs:,}")
        self.agent_combo.offer({entry.place + 1: entry.short for entry in exhibit.entries})
        self.agent_combo.show_value(exhibit.chosen.place + 1 if exhibit.chosen else None)
        self.side_box.setChecked(exhibit.view.side_by_side)
        for control in (self.agent_combo, self.side_box):
            control.setVisible(len(exhibit.entries) > 1)
        averages = exhibit.averages_of(exhibit.chosen)
        for button in self.rank_buttons.values():
            button.setVisible("regret" in exhibit.scores)
            button.setEnabled(bool(averages and averages.whole))

    def turn(self, change: int) -> bool:
        """A remote goes through a short run, or the start of a long one; then plays it; then skips to its end."""
        playhead = self.session.playhead
        if change < 0:
            if turned := playhead.step > 0 and not playhead.playing:
                playhead.nudge(-1)
            return turned
        if playhead.at_end and not playhead.playing:
            return False
        if playhead.playing:
            playhead.hold_at(playhead.steps)
        elif playhead.steps <= _MOST_STEPPED or playhead.step < _FIRST_STEPS or playhead.beat < Beat.LEARN:
            playhead.nudge(1)
        else:
            playhead.play()
        return True

    def take_digit(self, digit: int) -> bool:
        """It picks the agent to follow."""
        entries = self.session.exhibit.entries
        return 1 <= digit <= len(entries) and self.session.set("view.agent", entries[digit - 1].place + 1)

    def _next_view(self) -> None:
        names = list(RUN_VIEWS)
        self.session.set("view.run_as", names[(names.index(self.session.view.run_as) + 1) % len(names)])

    def _open_run(self, run: float) -> None:
        self.session.set("view.run", min(max(run, 1), self.session.experiment.runs))
