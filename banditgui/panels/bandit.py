"""The bandit builder."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QSizePolicy

from banditgui.charts.chart import Chart
from banditgui.figures.arms import means_figure
from banditgui.panels.arms_editor import ArmsEditor
from banditgui.panels.pasting import paste_arms
from banditgui.panels.schedule_editor import ScheduleEditor
from banditgui.panels.script_editor import ScriptEditor
from banditgui.state.session import Session
from banditgui.widgets.basic import STRETCH, Button, Combo, Following, column, holder, label, row, scrolling
from banditgui.widgets.fold import Fold
from banditgui.widgets.form import Form, at_defaults
from banditgui.widgets.plot_card import PlotCard
from core.bandits.arms import keys_taken
from core.bandits.bandit import ARM_COUNT
from core.bandits.drifts import Redraw
from core.spec import bandit_edits
from core.spec.address import Address
from core.spec.edits import fields_under
from core.spec.experiment import STORIES
from core.spec.settings import Setting

_SOURCES = {"drawn": "Random testbed", "listed": "Arms listed by hand"}
_RARE = ("scale", "shift")


class BanditPanel(Following):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.changed, session.redrawn)
        self.story_combo = Combo(
            "Story", partial(session.set, "story"), STORIES, "The pictures and words. It changes no number."
        )
        self._titles = (label("Story"), label("Kind"))
        self.source_combo = Combo(
            "Arms", self._pick_source, _SOURCES, "Means drawn at random, or a table that you fill in"
        )
        self.arms = ArmsEditor(session, "Arms")
        self.add_button = Button(
            "Add", partial(session.edit_bandit, bandit_edits.with_arm_added), tip="Add an arm", glyph="add"
        )
        self.remove_button = Button("Remove", self._remove, tip="Remove the selected arms, or the last", glyph="remove")
        self.paste_button = Button(
            "Paste",
            partial(paste_arms, self, session, bandit_edits.with_arms),
            tip="Replace the arms with cells copied from a spreadsheet",
        )
        self._listed = holder(column(row(self.add_button, self.remove_button, self.paste_button, STRETCH), self.arms))
        self.arm_form, self.drift_form, self.rest_form = Form(session), Form(session), Form(session)
        self.rare_form, self.script = Form(session), ScriptEditor(session)
        self.more = Fold("More", holder(column(self.rare_form)), "The scale and shift of all the rewards")
        self.script_fold = Fold("Script: fix the first pulls", self.script, "For working through an example")
        self.schedule = ScheduleEditor(session)
        self.arms.table_pasted.connect(self.paste_button.click)
        self.arms.table.row_wanted.connect(self.add_button.click)
        self.schedule.arms.table_pasted.connect(partial(paste_arms, self, session, self.schedule.with_pasted))
        self.preview = PlotCard(session, None, Chart(session.look, zoomable=False), framed=False)
        self.preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        parts = (
            row(self._titles[1], (self.source_combo, 1)),
            self._listed,
            self.arm_form,
            self.drift_form,
            self.preview,
            self.schedule,
            self.rest_form,
            self.more,
        )
        self._editors = holder(column(*parts, spacing=8))
        self._hidden = label(role="muted", wrap=True)
        self.show_button = Button("Show true values", session.toggle_truth)
        story = row(self._titles[0], (self.story_combo, 1))
        self.area = scrolling(
            column(story, self.script_fold, self._editors, self._hidden, self.show_button, STRETCH, margin=8)
        )
        self.setLayout(column(self.area))
        self._drift: tuple[int, type] = (0, type(None))

    def refresh(self) -> None:
        session = self.session
        bandit, playing = session.exhibit.bandit, session.view.tab == "play"
        hidden = bandit is None
        for title in self._titles:
            title.setMinimumWidth(session.look.px(72))
        self.story_combo.show_value(session.experiment.story)
        self.script_fold.follow(session.document.openings, bool(session.experiment.script))
        self._editors.setVisible(not hidden)
        self._hidden.setVisible(hidden)
        self._hidden.setText(
            "The bandit is hidden while you play. Edit it from another view."
            if playing
            else "The true values are hidden."
        )
        self.show_button.setVisible(hidden and not playing)
        if bandit is None:
            return
        self.source_combo.show_value("listed" if bandit.listed else "drawn")
        self._listed.setVisible(bool(bandit.listed))
        if bandit.listed:
            self.arms.show_arms(bandit.listed, bandit.phases[0], bandit_edits.with_arms)
        fields = fields_under(session.experiment, Address.of("bandit")) | {Address.of("bandit.arms"): ARM_COUNT}

        def named(*keys: str) -> dict[Address, Setting]:
            return {address: setting for key in keys for address, setting in fields.items() if address.parts[1] == key}

        law_keys = [key for key in ("sd", "df", "values", "weights") if key in keys_taken(bandit.law or "normal")]
        if bandit.listed:
            self.arm_form.show_fields(named("law"))
            rest = named("means") if isinstance(bandit.drift, Redraw) else {}
        else:
            self.arm_form.show_fields(named("arms", "law", *law_keys))
            rest = named("means", "redraw")
        self.drift_form.show_fields(named("drift"))
        self.rest_form.show_fields(rest)
        self.rare_form.show_fields(named(*_RARE))
        self.more.follow(session.document.openings, not at_defaults(bandit, _RARE))
        self.schedule.refresh()
        self.preview.setVisible(bandit.drift is not None)
        drift = (session.document.openings, type(bandit.drift))
        if bandit.drift and drift != self._drift and drift[0] == self._drift[0]:  # just chosen
            QTimer.singleShot(50, self, self._scroll_to_drift)
        self._drift = drift
        self.preview.setFixedHeight(session.look.px(150))
        if bandit.drift and (session.exhibit.history or not self.preview.chart.figure.marks):
            self.preview.set_figure(means_figure(session.exhibit, session.look, timed=False))

    def paste(self) -> None:
        """Into the scheduled change whose table has the focus, or else in place of the arms."""
        in_schedule = self.schedule.arms.table.hasFocus()
        paste_arms(self, self.session, self.schedule.with_pasted if in_schedule else bandit_edits.with_arms)

    def _scroll_to_drift(self) -> None:
        self.area.verticalScrollBar().setValue(self._editors.y() + self.drift_form.y())

    def _pick_source(self, source: str) -> None:
        session = self.session
        if source == "listed":
            session.edit_bandit(
                partial(bandit_edits.as_listed, seed=session.experiment.seed, run=session.experiment.shown_run)
            )
        elif session.experiment.bandit.listed and session.edit_bandit(bandit_edits.as_drawn):
            session.noticed.emit("The means are now drawn at random. Undo brings back the arms that you listed.", False)

    def _remove(self) -> None:
        places = self.arms.selected_rows() or {self.session.experiment.bandit.arm_count - 1}
        self.session.edit_bandit(partial(bandit_edits.without_arms, places=places))
