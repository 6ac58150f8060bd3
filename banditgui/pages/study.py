"""The Study view: a score for each value of a setting."""

import math
from functools import partial
from typing import Any

from banditgui.figures.figure import Figure
from banditgui.figures.scores import study_figure, visible_score
from banditgui.pages.page import Page
from banditgui.pages.sweep_editor import SweepEditor
from banditgui.state.roster import Entry
from banditgui.state.session import Session
from banditgui.widgets.basic import STRETCH, Button, Combo, column, holder, keep_count, label, row, say, scrolling
from banditgui.widgets.fields import NumberField
from banditgui.widgets.plot_card import PlotCard
from core.results.study import StudyCurve, bandit_sweeps, study_point
from core.spec import sweeps
from core.spec.experiment import Experiment
from core.spec.view import SCORES
from core.text import show

_SUBJECTS = {"agents": "A setting of each agent", "bandit": "A setting of the bandit"}
_IDLE = "A study runs the agents at many values of one setting, and plots their scores.\nChoose a setting below."
_CLICK_REACH = 18


class StudyPage(Page):
    uses_playhead = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.editors: list[SweepEditor] = []
        self.curves: list[tuple[Entry, StudyCurve]] = []
        self.picture = PlotCard(session, self.toggle_fill)
        self.picture.chart.clicked.connect(self._open_point)
        self.subject_combo = Combo("What varies", self._pick_subject, _SUBJECTS)
        self.score_combo = Combo("Score", partial(session.set, "view.score"), SCORES)
        self.from_field = NumberField(
            session, "From step", partial(session.set, "study.from_step"), whole=True, tip="The first step that counts"
        )
        self.start_button = Button(
            "Vary the main settings", lambda: session.edit(sweeps.sweeping_agents), role="primary"
        )
        self._editor_column = column(spacing=3)
        self._editors = scrolling(column(self._editor_column, STRETCH))
        head = row(
            label("Vary", "muted"),
            self.subject_combo,
            label("Score", "muted"),
            self.score_combo,
            label("from step", "muted"),
            self.from_field,
            STRETCH,
            self.start_button,
        )
        self._controls = holder(column(head, self._editors, margin=8), "card")
        self.left_out = label(role="warning", wrap=True)
        self._put_by: tuple[object, Experiment] | None = None
        self.setLayout(column(self.left_out, (self.picture, 1), self._controls))
        # A redraw waits for results, but the next edit must already build on this one.
        session.changed.connect(self._show_controls)

    def plots(self) -> list[PlotCard]:
        return [self.picture]

    def rebuild(self) -> None:
        session, experiment = self.session, self.session.experiment
        self.curves = session.study_curves()
        say(self.left_out, session.left_out())
        faults = (session.study.problem(entry.agent) for entry in session.playing)
        problem = next(filter(None, faults), "")
        if problem or not any(curve.key for _, curve in self.curves):
            message = problem or ("Working…" if session.study.worker.busy else _IDLE)
            self.picture.set_figure(Figure("Parameter study", message=message))
        else:
            self.picture.set_figure(study_figure(experiment, session.look, self.curves))
        self._controls.setVisible(not session.look.presenting or not session.sweeping)
        self._show_controls()

    def _show_controls(self) -> None:
        if not self.isVisible():
            return
        session, experiment = self.session, self.session.experiment
        self.start_button.setVisible(not session.sweeping)
        self.subject_combo.show_value("bandit" if experiment.study.sweep else "agents")
        self.score_combo.show_value(visible_score(experiment, session.view.score))
        self.score_combo.setEnabled(not session.view.hide_truth)
        self.from_field.show_value(experiment.study.from_step)
        count = 1 if experiment.study.sweep else len(session.playable)
        keep_count(self.editors, count, self._editor_column, lambda: SweepEditor(session))
        if experiment.study.sweep:
            self.editors[0].heading.show_agent("The bandit", "The bandit", None)
            usual = partial(sweeps.bandit_sweep, experiment.bandit)
            put = partial(session.set, "study.sweep")
            self.editors[0].show_sweep(experiment.study.sweep, bandit_sweeps(experiment.bandit), usual, put)
        else:
            for editor, entry in zip(self.editors, session.playable, strict=True):
                agent = entry.agent
                editor.heading.show_agent(
                    agent.name or agent.family() if agent.sweep else entry.label, entry.short, entry.style
                )
                put = partial(session.set, f"agents.{entry.place + 1}.sweep")
                editor.show_sweep(agent.sweep, sweeps.agent_settings(agent), partial(sweeps.agent_sweep, agent), put)
        self._editors.setFixedHeight(
            min(count, max(3, self.height() // session.look.px(150))) * (self.score_combo.sizeHint().height() + 4)
        )

    def _pick_subject(self, subject: str) -> None:
        """A study varies one or the other. The sweeps that are put by come back if the user returns to them."""
        session, before = self.session, self.session.experiment
        if (subject == "bandit") == bool(before.study.sweep):
            return
        owners, had_sweeps = (session.document.openings, [agent.kind for agent in before.agents]), session.sweeping
        earlier = self._put_by[1] if self._put_by and self._put_by[0] == owners else None
        if earlier and (subject == "bandit") == bool(earlier.study.sweep):
            agents = [agent.changed(sweep=old.sweep) for agent, old in zip(before.agents, earlier.agents, strict=True)]
            changes = {"agents": agents, "study": before.study.changed(sweep=earlier.study.sweep)}
        else:
            changes = (sweeps.sweeping_bandit if subject == "bandit" else sweeps.sweeping_agents)(before)
        if session.edit(lambda _: changes) and had_sweeps:
            self._put_by = (owners, before)
            session.noticed.emit("Only these values are saved. Switch back, or undo, for the ones you had.", False)

    def _open_point(self, x: float, y: float) -> None:
        session, chart = self.session, self.picture.chart
        score, click = visible_score(session.experiment, session.view.score), chart.pixel_at(x, y)
        points = [
            (
                math.dist(chart.pixel_at(value, mean).toTuple(), click.toTuple()),
                entry.place,
                point,
                f"{curve.key} = {show(value)}",
            )
            for entry, curve in self.curves
            for point, (value, mean) in enumerate(zip(curve.values, curve.means[score].tolist(), strict=True))
            if value is not None and math.isfinite(mean)
        ]
        if not points or min(points)[0] > session.look.px(_CLICK_REACH):
            return
        _, place, point, setting = min(points)

        def opened(experiment: Experiment) -> dict[str, Any]:
            bandit, agent = study_point(experiment, place, point)
            return {
                "bandit": bandit,
                "agents": [agent if at == place else each for at, each in enumerate(experiment.agents)],
            }

        if session.edit(opened, trying=True):
            session.document.set_view(tab="compare", agent=place + 1)
            session.playhead.pause()
            session.playhead.seek(session.playhead.steps)
            session.noticed.emit(f"Now showing {setting}. Undo takes it back.", False)
