"""All that the window shows: one experiment, one playhead, and the results that follow from them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from banditgui.state import computing
from banditgui.state.document import Document
from banditgui.state.dragging import Changes, Drag
from banditgui.state.edits import changes_for, in_words
from banditgui.state.own_files import OwnFiles
from banditgui.state.playhead import Playhead
from banditgui.state.results import AgentResults, Result, Source
from banditgui.state.roster import Entry, chosen_among, roster
from banditgui.theme.look import Look
from core.agents.base import Agent
from core.bandits.bandit import Bandit
from core.errors import AgentError, ExperimentError
from core.plugins.own_agent import OwnAgent
from core.results.outcome import Outcome
from core.results.replay import Trace
from core.results.study import StudyCurve, curve_names
from core.results.true_values import TruthHistory
from core.spec.experiment import Experiment
from core.spec.view import View

_PREVIEW_FROM_PULLS = 1.3e6  # about what can be simulated and drawn in a tenth of a second
_SPARE_CELLS = 40_000


class Session(QObject):
    changed = Signal()  # the experiment or its view
    redrawn = Signal()  # anything that the pages show; many causes are sent as one
    restyled = Signal()
    noticed = Signal(str, bool)  # a message, and whether it reports a fault
    edited = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.look = Look()
        self.document = Document(self)
        self.playhead = Playhead(self, self._computed)
        self.averages: AgentResults[Outcome] = AgentResults(self, _is_small)
        self.replays: AgentResults[Trace] = AgentResults(self)
        self.single_runs: AgentResults[list[Trace]] = AgentResults(self)
        self.rivals: AgentResults[Trace] = AgentResults(self)  # in the game played by hand
        self.course: Result[TruthHistory] = Result(self)
        self.study: AgentResults[StudyCurve] = AgentResults(self, key=_with_its_sweep)
        self.export: Result[str] = Result(self)
        self.sources = self.findChildren(Source)
        self.entries: list[Entry] = []
        self.shown: list[Entry] = []  # those that are not hidden
        self.playable: list[Entry] = []  # those of `shown` that can play this bandit
        self.ghosts: list[tuple[Entry, Outcome]] = []
        self._refusals: dict[int, str] = {}
        self._last_whole: dict[int, Outcome] = {}  # by style: what to show, faded, until the new curve is there
        self._openings = self._focus = 0
        self._closed = False
        self._keep_hidden = False  # once the teacher hides the truth, the next stage or lesson must not show it
        self.drag = Drag(self, self._apply_drag)
        self._refocus = QTimer(self, singleShot=True, interval=150)
        self._refocus.timeout.connect(self._focus_replay)
        self._redraw = QTimer(self, singleShot=True, interval=0)
        self._redraw.timeout.connect(self.redrawn)
        self._drawn_view: View | None = None
        for source in self.sources:
            source.changed.connect(self._redraw.start)
        self.restyled.connect(self._redraw.start)
        self.document.changed.connect(self._follow_document)
        self.document.opened.connect(self._begin)
        self.own_files = OwnFiles(self.document)
        self.own_files.reloaded.connect(self.edited)
        self.own_files.refused.connect(lambda reason: self.noticed.emit(reason, True))
        self.averages.changed.connect(self._averages_changed)
        self.replays.changed.connect(self._refocus.start)
        self.playhead.moved.connect(self._refocus.start)

    @property
    def experiment(self) -> Experiment:
        return self.document.experiment

    @property
    def view(self) -> View:
        return self.document.view

    @property
    def run(self) -> int:
        return self.experiment.shown_run

    @property
    def chosen(self) -> Entry | None:
        """The agent that plots of a single agent show."""
        return chosen_among(self.shown, self.view.agent)

    @property
    def tables_show_one_run(self) -> bool:
        # Tables by rank would give the true order away.
        concealed = self.view.hide_truth and self.experiment.bandit.differs_by_run
        return self.view.tables == "run" or (self.view.tables == "mean" and (self.experiment.runs == 1 or concealed))

    @property
    def sweeping(self) -> bool:
        return bool(self.experiment.study.sweep or any(entry.agent.sweep for entry in self.playable))

    @property
    def playing(self) -> list[Entry]:
        """Those of `playable` that have not failed."""
        return [entry for entry in self.playable if not self.problem(entry)]

    def study_curves(self) -> list[tuple[Entry, StudyCurve]]:
        found = [(entry, curve) for entry in self.playable if (curve := self.study.get(entry.agent))]
        names = curve_names(self.experiment.model_copy(update={"agents": tuple(entry.agent for entry, _ in found)}))
        return [(entry, replace(curve, name=name)) for (entry, curve), name in zip(found, names, strict=True)]

    def left_out(self) -> str:
        """A sentence that names the agents on show that cannot play, if there are any."""
        faulty = [f"{entry.label}: {reason}" for entry in self.shown if (reason := self.problem(entry))]
        others = f" (and {len(faulty) - 1} more)" if len(faulty) > 1 else ""
        return f"Left out: {faulty[0].rstrip('.')}{others}." if faulty else ""

    def problem(self, entry: Entry) -> str:
        """Why an agent has no results, if it cannot have any."""
        problems = (
            self._refusals.get(entry.place),
            *(source.problem(entry.agent) for source in (self.averages, self.replays, self.rivals)),
            self.study.problem(entry.agent, AgentError),  # the Study view tells of trouble with the study itself
        )
        return next((problem for problem in problems if problem), "")

    def faded(self, entry: Entry) -> Outcome | None:
        outcome = self.averages.get(entry.agent)
        waiting = not self.problem(entry) and (outcome is None or outcome.ready < outcome.steps)
        return self._last_whole.get(entry.style) if waiting else None

    def restyle(self, look: Look) -> None:
        if look != self.look:
            self.look = look
            self.restyled.emit()

    def edit(self, changes: Changes, *, trying: bool = False, gesture: object = None) -> bool:
        """A bad value gets a message, and leaves the experiment as it was."""
        try:
            self.document.edit(changes(self.experiment), gesture=gesture, trying=trying)
        except ExperimentError as fault:
            self.refuse(fault)
            return False
        self.edited.emit()
        return True

    def edit_bandit(self, change: Callable[[Bandit], Bandit]) -> bool:
        return self.edit(lambda experiment: {"bandit": change(experiment.bandit)})

    def refuse(self, fault: ExperimentError) -> None:
        self.noticed.emit(in_words(str(fault)), True)
        self.changed.emit()  # controls go back to what the experiment holds

    def set(self, path: str, value: Any) -> bool:
        """Change one setting, such as "agents.2.epsilon"."""
        if path.startswith("view."):
            try:
                self.document.set_view(**{path.removeprefix("view."): value})
            except ExperimentError as fault:
                self.refuse(fault)
                return False
            return True
        return self.edit(partial(changes_for, path=path, value=value), trying=not path.endswith(".name"))

    def toggle_truth(self) -> None:
        self._keep_hidden = not self.view.hide_truth
        self.document.set_view(hide_truth=self._keep_hidden)

    def toggle_pin(self) -> None:
        outcomes = ((entry, self.averages.get(entry.agent)) for entry in self.playable)
        self.ghosts = [] if self.ghosts else [(entry, outcome) for entry, outcome in outcomes if outcome]
        self._redraw.start()

    def stop(self) -> None:
        for source in self.sources:
            source.stop()
        self.playhead.pause()

    def resume(self) -> None:
        for source in self.sources:
            source.resume()

    def close(self) -> None:
        self._closed = True
        self.drag.abandon()
        for timer in (self._refocus, self._redraw):
            timer.stop()
        self.playhead.pause()
        for source in self.sources:
            if source is not self.export:  # a file that is being written is finished first
                source.worker.cancel()
        for source in self.sources:
            source.worker.join()

    def _apply_drag(self, changes: Changes) -> bool:
        self.edit(changes, trying=True, gesture=self.drag.gesture)
        return self.averages.worker.busy

    def _averages_changed(self) -> None:
        outcomes = {entry.style: self.averages.get(entry.agent) for entry in self.playable}
        whole = {style: outcome for style, outcome in outcomes.items() if outcome and outcome.ready == outcome.steps}
        self._last_whole = {style: old for style, old in self._last_whole.items() if style in outcomes} | whole
        if len(whole) == len(outcomes):
            self.drag.curves_arrived()

    def _begin(self) -> None:
        self.playhead.pause()
        self.playhead.seek(0)
        if self._keep_hidden:
            self.document.set_view(hide_truth=True)
        if not self.view.paused:
            self.playhead.play()

    def _follow_document(self) -> None:
        if self._closed:
            return
        experiment = self.experiment
        if self._openings != self.document.openings:
            self.drag.abandon()
            self._openings, self._last_whole, self._focus = self.document.openings, {}, 0
            self.ghosts, self._drawn_view = [], None
        pay_range = experiment.bandit.pay_range()
        self.entries = roster(experiment.agents)
        self._refusals = {
            entry.place: f"This agent {reason}." for entry in self.entries if (reason := entry.agent.refusal(pay_range))
        }
        self.shown = [
            entry
            for entry in self.entries
            if not entry.agent.hidden and not (self.view.hide_truth and entry.agent.player().sees_truth)
        ]
        self.playable = [entry for entry in self.shown if entry.place not in self._refusals]
        self.playhead.speed = self.view.speed
        # A job that was just started will cause a redraw soon, and finishes sooner without one now.
        if not self._request_results() or self.view != self._drawn_view:
            self._drawn_view = self.view
            self._redraw.start()
        self.changed.emit()
        self.playhead.set_steps(experiment.steps)

    def _request_results(self) -> bool:
        experiment, view = self.experiment, self.view
        bandit, runs, steps, seed = experiment.bandit, experiment.runs, experiment.steps, experiment.seed
        agents = [entry.agent for entry in self.playable]
        comparing = view.tab == "compare"

        touched = sum(not self.averages.finished(agent) for agent in agents) or len(agents)
        heavy = runs >= 4 * computing.PREVIEW_RUNS and touched * runs * steps > _PREVIEW_FROM_PULLS
        preview = heavy and self.drag.gesture is not None
        # A study is long enough without starting averages that it does not show.
        sizes = (bandit, runs, steps, seed)
        averaged = self.averages.in_hand(sizes, agents) if view.tab == "study" else agents
        at_once = not (self._last_whole or view.paused)
        average = partial(computing.averages, experiment, preview=preview, at_once=at_once)
        started = self.averages.request(sizes, averaged, average)

        replayed = agents if view.tab == "run" or (comparing and self.tables_show_one_run) else []
        run = (bandit, steps, seed, self.run, self._focus)
        self.replays.request(run, replayed, partial(computing.one_run, *run))

        if view.tab != "play":  # that page asks for these, since it holds the game
            self.rivals.clear()

        sampled = agents if comparing and view.single_runs and runs > 1 else []
        self.single_runs.request(sizes, sampled, partial(computing.single_runs, experiment))

        course = (bandit, steps, seed, self.run)
        moving = bandit.drift or "means" in view.plots
        self.course.request(course if moving else None, partial(computing.means_over_time, *course))

        study, swept = (*sizes, experiment.study), agents if self.sweeping else []
        studied = swept if view.tab == "study" else self.study.in_hand(study, swept)
        self.study.request(study, studied, partial(computing.study, experiment))
        return started

    def _focus_replay(self) -> None:
        """A long run keeps only some steps' tables. Replay it again for the step where the playhead rests."""
        step = self.playhead.step
        traces = (self.replays.get(entry.agent) for entry in self.playable)
        trace = next((trace for trace in traces if trace), None)
        if trace and not self.playhead.playing and not self.replays.stopped and step != self._focus:
            row = int(trace.detailed.searchsorted(step))
            if list(trace.detailed[max(0, row - 1) : row + 1]) != [step - 1, step] and step:
                self._focus = step
                self._request_results()

    def _computed(self) -> int:
        source = self.replays if self.view.tab == "run" else self.averages
        if not source.worker.busy:
            return self.playhead.steps
        # A user's own agent comes last and slowly; the others do not wait for it.
        waited_for = [entry.agent for entry in self.playable if not isinstance(entry.agent, OwnAgent)]
        results = [source.get(agent) for agent in waited_for or [entry.agent for entry in self.playable]]
        return min((result.ready if result else 0 for result in results), default=self.playhead.steps)


def _with_its_sweep(agent: Agent) -> Agent:
    return agent.behaviour().model_copy(update={"sweep": agent.sweep})


def _is_small(outcome: Outcome) -> bool:
    table_cells = outcome.tables.sums["N"].size if outcome.tables else 0
    return outcome.steps + outcome.runs + table_cells < _SPARE_CELLS
