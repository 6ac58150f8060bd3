"""All that the window shows: one experiment, one playhead, and the results that follow from them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from banditgui.state.document import Document
from banditgui.state.dragging import Changes, Drag
from banditgui.state.exhibit import Exhibit, disclosed_view
from banditgui.state.own_files import OwnFiles
from banditgui.state.playhead import Playhead
from banditgui.state.results import AgentResults, Result, Source
from banditgui.state.roster import Entry, in_their_colours, in_words, roster
from banditgui.state.simulations import Needs, Simulations
from banditgui.theme.look import Look
from banditgui.worker import Produce
from core.bandits.bandit import Bandit
from core.errors import ExperimentError
from core.spec.address import Address
from core.spec.edits import changes_for
from core.spec.experiment import Experiment
from core.spec.view import View
from core.stopping import Cancelled

Waiter = Callable[[Callable[[], Experiment]], Experiment]

_QUICK_TO_CHECK = 30_000  # means


class Session(QObject):
    changed = Signal()  # the experiment or its view
    redrawn = Signal()  # anything that the pages show; many causes are sent as one
    restyled = Signal()
    noticed = Signal(str, bool)  # a message, and whether it reports a fault
    edited = Signal()
    jobs_changed = Signal()

    def __init__(self, parent: QObject, needs: Callable[[View], Needs], wait_for: Waiter) -> None:
        """`needs` says which results a view shows. `wait_for` does a long edit off this thread."""
        super().__init__(parent)
        self.look = Look()
        self.document = Document(self)
        self.simulations = Simulations(self)
        self._drawn_until = 0
        self.playhead = Playhead(self, lambda: min(self._drawn_until, self.simulations.last_step_to_show()))
        self.export: Result[str] = Result(self)
        self.sources: list[Source] = []
        self.entries: list[Entry] = []
        self.playable: list[Entry] = []  # those that are not hidden, and can play this bandit
        self._needs, self._wait_for, self._editing = needs, wait_for, False
        self._exhibit: Exhibit | None = None
        self._openings = 0
        self._closed = False
        self._keep_hidden = False  # once the teacher hides the truth, the next stage or lesson must not show it
        self.drag = Drag(self, self._apply_drag)
        self.drag.dropped.connect(self._request_results)  # what was put off for the drag
        self._refocus = QTimer(self, singleShot=True, interval=150)
        self._refocus.timeout.connect(self._focus_replay)
        self._redraw = QTimer(self, singleShot=True, interval=0)
        self._redraw.timeout.connect(self._draw)
        self._drawn_view: View | None = None
        for source in self.findChildren(Source):
            self.follow(source)
        self.export.changed.connect(self._tell_of_export)
        self.restyled.connect(self._redraw.start)
        self.document.changed.connect(self._follow_document)
        self.document.opened.connect(self._begin)
        self.own_files = OwnFiles(self.document)
        self.own_files.reloaded.connect(self.edited)
        self.own_files.refused.connect(lambda reason: self.noticed.emit(reason, True))
        self.simulations.averages.changed.connect(self._release_drag)
        self.simulations.replays.changed.connect(self._refocus.start)
        self.playhead.moved.connect(self._refocus.start)

    @property
    def experiment(self) -> Experiment:
        """For editing. Whatever is to be shown comes from `exhibit`."""
        return self.document.experiment

    @property
    def exhibit(self) -> Exhibit:
        if self._exhibit is None:
            self._exhibit = Exhibit(self.experiment, self.playing, self.simulations.computed())
        return self._exhibit

    @property
    def view(self) -> View:
        return self.document.view

    @property
    def playing(self) -> list[Entry]:
        """Those of `playable` that have not failed."""
        return [entry for entry in self.playable if not self.problem(entry)]

    def follow(self, source: Source) -> None:
        """Its results cause a redraw, and its job can be seen and stopped."""
        self.sources.append(source)
        if source is not self.export:
            source.changed.connect(self._results_changed)
        source.changed.connect(self.jobs_changed)
        source.worker.status_changed.connect(self.jobs_changed)

    def problem(self, entry: Entry) -> str:
        """Why an agent has no results, if it cannot have any."""
        if reason := entry.agent.refusal(self.experiment.bandit.pay_range):
            return f"This agent {reason}."
        return str(self.simulations.problem(entry.agent) or "")

    def left_out(self) -> str:
        """A sentence that names the agents that cannot play, if there are any."""
        faulty = [
            f"{entry.label}: {reason}"
            for entry in self.entries
            if not entry.agent.hidden and (reason := self.problem(entry))
        ]
        others = f" (and {len(faulty) - 1} more)" if len(faulty) > 1 else ""
        return f"Left out: {faulty[0].rstrip('.')}{others}." if faulty else ""

    def as_it_stands(self) -> Experiment:
        """What to save: the whole experiment, set to open where the playhead is held, or playing if it plays."""
        playhead = self.playhead
        if not (playhead.playing or playhead.held):
            return self.document.whole
        return self.document.with_view(paused=playhead.held, step=playhead.step if playhead.held else 0)

    def restyle(self, look: Look) -> None:
        if look != self.look:
            self.look = look
            self.restyled.emit()

    def edit(self, changes: Changes, *, gesture: object = None) -> bool:
        """A bad value gets a message, and leaves the experiment as it was."""
        document, bandit = self.document, self.experiment.bandit

        def edited() -> Experiment:
            return document.with_changes(changes(document.experiment))

        if self._editing:  # a field commits again when the progress bar takes the focus from it
            return False
        self._editing = True
        try:
            whole = self._wait_for(edited) if bandit.arm_count * len(bandit.phases) > _QUICK_TO_CHECK else edited()
        except ExperimentError as fault:
            self.refuse(fault)
            return False
        except Cancelled:
            self.changed.emit()
            return False
        finally:
            self._editing = False
        document.become(whole, gesture)
        self.edited.emit()
        return True

    def edit_bandit(self, change: Callable[[Bandit], Bandit]) -> bool:
        return self.edit(lambda experiment: {"bandit": change(experiment.bandit)})

    def refuse(self, fault: ExperimentError) -> None:
        self.noticed.emit(in_words(fault, self.entries), True)
        self.changed.emit()  # controls go back to what the experiment holds

    def set(self, where: str | Address, value: Any) -> bool:
        """Change one setting, such as "agents.2.epsilon"."""
        address = Address.of(where)
        if address.head != "view":
            return self.edit(partial(changes_for, address=address, value=value))
        try:
            self.document.set_view(**{address.rest.dotted: value})
        except ExperimentError as fault:
            self.refuse(fault)
            return False
        return True

    @property
    def truth_hidden(self) -> bool:
        """For the switch itself. What it hides is decided in exhibit.py."""
        return self.view.hide_truth

    def toggle_truth(self) -> None:
        self._keep_hidden = not self.truth_hidden
        self.document.set_view(hide_truth=self._keep_hidden)

    def toggle_pin(self) -> None:
        setup = {key: getattr(self.experiment, key) for key in ("bandit", "runs", "steps", "seed", "script")}
        if pinning := bool(not self.view.pinned and self.playing):
            self.simulations.pin()
        self.document.set_view(pinned=setup | {"agents": in_their_colours(self.playing)} if pinning else None)

    def start_export(self, produce: Produce) -> None:
        """Its last Update holds the news of what was saved."""
        if self.export.worker.busy:
            self.noticed.emit("The last export is still being written. Try again when it is saved.", True)
        else:
            self.export.request(object(), produce)

    def _tell_of_export(self) -> None:
        export = self.export
        if export.stopped:
            export.forget()
            self.noticed.emit("The export was stopped, and nothing was saved.", False)
        elif export.problem or export.value:
            self.noticed.emit(export.problem or export.value, bool(export.problem))

    def stop(self) -> None:
        for source in self.sources:
            source.stop()
        self.playhead.pause()

    def resume(self) -> None:
        for source in self.sources:
            source.resume()

    def retry(self) -> None:
        failed = [entry.agent for entry in self.playable if self.problem(entry)]
        for source in self.sources:
            if isinstance(source, AgentResults):
                source.retry(failed)

    def close(self) -> None:
        self._closed = True
        self.drag.abandon()
        for timer in (self._refocus, self._redraw):
            timer.stop()
        self.playhead.pause()
        for source in self.sources:
            source.worker.cancel()

    def _apply_drag(self, changes: Changes) -> bool:
        self.edit(changes, gesture=self.drag.gesture)
        return self.simulations.averages.worker.busy

    def _release_drag(self) -> None:
        if self.simulations.curves_are_whole:
            self.drag.curves_arrived()

    def _results_changed(self) -> None:
        self._exhibit = None
        self._redraw.start()

    def _draw(self) -> None:
        self._drawn_until = self.simulations.last_step_to_show()
        self.redrawn.emit()
        self.playhead.catch_up()

    def _begin(self) -> None:
        if self._keep_hidden:
            self.document.set_view(hide_truth=True)
        self.playhead.hold_at(self.view.step)
        if not self.view.paused:
            self.playhead.play()

    def _follow_document(self) -> None:
        if self._closed:
            return
        if self._openings != self.document.openings:
            self.drag.abandon()
            self.simulations.start_afresh()
            self._openings, self._drawn_view = self.document.openings, None
        pay_range = self.experiment.bandit.pay_range
        self.entries = roster(self.experiment.agents)
        self.playable = [each for each in self.entries if not each.agent.hidden and not each.agent.refusal(pay_range)]
        self.playhead.speed = self.view.speed
        started, self._exhibit = self._request_results(), None
        # A job that was just started will cause a redraw soon, and finishes sooner without one now.
        if not started or self.view != self._drawn_view:
            self._drawn_view = self.view
            self._redraw.start()
        self.changed.emit()
        self.playhead.set_steps(self.experiment.steps)

    def _request_results(self) -> bool:
        if self._closed:
            return False
        agents, needs = [entry.agent for entry in self.playable], self._needs(disclosed_view(self.experiment))
        return self.simulations.request(self.experiment, agents, needs, dragging=self.drag.gesture is not None)

    def _focus_replay(self) -> None:
        """A long run keeps only some steps' tables. Replay it again for the step where the playhead rests."""
        step, simulations = self.playhead.step, self.simulations
        resting = not (self.playhead.playing or simulations.replays.worker.busy or simulations.replays.stopped)
        if (
            resting
            and step != simulations.focus
            and any(run.detailed[run.row_at(step)] != step for run in self.exhibit.replays)
        ):
            simulations.focus = step
            self._request_results()
