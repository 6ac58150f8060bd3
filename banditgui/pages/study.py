"""The Study view: a score for each value of a setting."""

import math
from functools import partial
from typing import Any

from banditgui.figures.figure import Figure
from banditgui.figures.scores import study_figure
from banditgui.pages.page import Page
from banditgui.pages.sweep_editor import SweepEditor
from banditgui.state.session import Session
from banditgui.state.simulations import Need, Needs
from banditgui.widgets.basic import STRETCH, Button, Combo, column, holder, keep_count, label, row, scrolling
from banditgui.widgets.fields import NumberField
from banditgui.widgets.left_out import LeftOut
from banditgui.widgets.plot_card import PlotCard
from core.spec import usual_sweeps as sweeps
from core.spec.address import agent_address
from core.spec.experiment import Experiment
from core.spec.sweeps import bandit_sweeps, study_point
from core.spec.view import SCORES, View
from core.text import show_exactly

_SUBJECTS = {"agents": "A setting of each agent", "bandit": "A setting of the bandit"}
_IDLE = "A study runs the agents at many values of one setting, and plots their scores.\nChoose a setting below."
_CLICK_REACH = 18


class StudyPage(Page):
    uses_playhead = False

    @staticmethod
    def needs(view: View) -> Needs:
        return Needs(Need.STUDY)  # a study is long enough without averages that it does not show

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.editors: list[SweepEditor] = []
        self.picture = PlotCard(session, self.toggle_fill)
        self.picture.chart.clicked.connect(self._open_point)
        self.subject_combo = Combo("What varies", self._pick_subject, _SUBJECTS)
        self.score_combo = Combo("Score", partial(session.set, "view.score"))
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
        self.left_out = LeftOut(session)
        self._put_by: tuple[object, Experiment] | None = None
        self.setLayout(column(self.left_out, (self.picture, 1), self._controls))
        # A redraw waits for results, but the next edit must already build on this one.
        session.changed.connect(self._show_controls)

    def plots(self) -> list[PlotCard]:
        return [self.picture]

    def rebuild(self) -> None:
        session, study = self.session, self.session.simulations.study
        self.left_out.refresh()
        problem = next(filter(None, (study.problem(entry.agent) for entry in session.playing)), None)
        if problem or not any(curve.key for _, curve in session.exhibit.study):
            message = str(problem or ("Working…" if study.worker.busy else "Stopped." if study.stopped else _IDLE))
            self.picture.set_figure(Figure("Parameter study", message=message))
        else:
            self.picture.set_figure(study_figure(session.exhibit, session.look))
        self._controls.setVisible(not session.look.presenting or not session.simulations.sweeping)
        self._show_controls()

    def _show_controls(self) -> None:
        if not self.isVisible():
            return
        session, experiment = self.session, self.session.experiment
        self.start_button.setVisible(not session.simulations.sweeping)
        self.subject_combo.show_value("bandit" if experiment.study.sweep else "agents")
        self.score_combo.offer({score: SCORES[score] for score in session.exhibit.scores})
        self.score_combo.show_value(session.exhibit.view.score)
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
                put = partial(session.set, agent_address(entry.place) / "sweep")
                editor.show_sweep(agent.sweep, sweeps.agent_settings(agent), partial(sweeps.agent_sweep, agent), put)
        self._editors.setFixedHeight(
            min(count, max(3, self.height() // session.look.px(150))) * (self.score_combo.sizeHint().height() + 4)
        )

    def _pick_subject(self, subject: str) -> None:
        """A study varies one or the other. The sweeps that are put by come back if the user returns to them."""
        session, before = self.session, self.session.experiment
        if (subject == "bandit") == bool(before.study.sweep):
            return
        owners, had_sweeps = [agent.id for agent in before.agents], session.simulations.sweeping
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
        score, click = session.exhibit.view.score, chart.pixel_at(x, y)
        points = [
            (
                math.dist(chart.pixel_at(value, mean).toTuple(), click.toTuple()),
                entry.place,
                point,
                f"{curve.key} = {show_exactly(value)}",
            )
            for entry, curve in session.exhibit.study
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

        if session.edit(opened):
            session.document.set_view(tab="compare", agent=place + 1)
            session.playhead.finish()
            session.noticed.emit(f"Now showing {setting}. Undo takes it back.", False)
