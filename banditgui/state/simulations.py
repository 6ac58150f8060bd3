"""Runs whatever the page on show needs of the open experiment, and keeps the results."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Flag, auto
from functools import partial
from typing import Any

from PySide6.QtCore import QObject

from banditgui.state import computing
from banditgui.state.exhibit import Computed
from banditgui.state.results import AgentResults, Result
from banditgui.state.roster import Entry, roster
from core.agents.agent import Agent
from core.bandits.bandit import Bandit
from core.engine.jobs import Job
from core.engine.loop import Task
from core.errors import AgentError, ExperimentError
from core.results.outcome import Outcome
from core.results.replay import Trace
from core.results.study import StudyCurve
from core.results.swarm import SWARM_RUNS, Swarm
from core.results.true_values import TruthHistory
from core.spec.experiment import Experiment
from core.spec.script import Script
from core.spec.sweeps import curve_names
from core.spec.view import Pinned

_PREVIEW_FROM_PULLS = 1.3e6  # about what can be simulated and drawn in a tenth of a second
MOST_PICTURES = 12  # with more arms than this, a scene has plain bars
_SPARE_CELLS = 40_000


class Need(Flag):
    NOTHING = 0
    AVERAGES = auto()
    GHOSTS = auto()
    REPLAYS = auto()
    SINGLE_RUNS = auto()
    STUDY = auto()
    SWARMS = auto()
    STRIP = auto()  # replays, if the experiment is small enough for a scene above its plots


@dataclass(frozen=True)
class Needs:
    wanted: Need = Need.AVERAGES
    paced_by: Need = Need.AVERAGES  # the results that the playhead must not pass


class Simulations(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.averages: AgentResults[Outcome] = AgentResults(self, _is_small)
        self.ghosts: AgentResults[Outcome] = AgentResults(self)
        self.replays: AgentResults[Trace] = AgentResults(self)
        self.single_runs: AgentResults[list[Trace]] = AgentResults(self)
        self.study: AgentResults[StudyCurve] = AgentResults(self, key=_with_its_sweep)
        self.swarms: AgentResults[Swarm] = AgentResults(self)
        self.history: Result[TruthHistory] = Result(self)
        self.focus = 0  # the step around which a long replay keeps its tables
        self._experiment, self._needs = Experiment(), Needs()
        self._agents: Sequence[Agent] = ()
        self._pinned: list[Entry] = []
        self._last_whole: dict[int, Outcome] = {}  # what to show, faded, until the new curve is there
        self.averages.changed.connect(self._keep_whole_curves)

    def start_afresh(self) -> None:
        self._last_whole, self.focus = {}, 0

    def request(self, experiment: Experiment, agents: Sequence[Agent], needs: Needs, *, dragging: bool) -> bool:
        """Returns whether new averages were started."""
        self._experiment, self._agents, self._needs = experiment, agents, needs
        bandit, runs, steps, seed, script = sizes = _sizes(experiment)

        def if_needed(need: Need, otherwise: Sequence[Agent] = ()) -> Sequence[Agent]:
            return agents if need in needs.wanted else otherwise

        touched = sum(not self.averages.finished(agent) for agent in agents) or len(agents)
        preview = dragging and runs >= 4 * computing.PREVIEW_RUNS and touched * runs * steps > _PREVIEW_FROM_PULLS
        at_once = not (self._last_whole or experiment.view.paused)
        average = partial(
            computing.averages, replace(Job.of(experiment), tables=True), preview=preview, at_once=at_once
        )
        started = self.averages.request(sizes, if_needed(Need.AVERAGES, self.averages.in_hand(sizes, agents)), average)

        pinned = experiment.view.pinned or Pinned(runs=1, steps=1)
        self._pinned = [each for each in roster(pinned.agents) if not each.agent.refusal(pinned.bandit.pay_range)]
        ghosts = [each.agent for each in self._pinned]
        ghosts = ghosts if Need.GHOSTS in needs.wanted else self.ghosts.in_hand(_sizes(pinned), ghosts)
        self.ghosts.request(
            _sizes(pinned), ghosts, partial(computing.averages, Job(pinned.bandit, (), *_sizes(pinned)[1:]))
        )

        run = (bandit, steps, seed, experiment.shown_run)
        task = Task(bandit, (), range(experiment.shown_run - 1, experiment.shown_run), steps, seed, script)
        acting = if_needed(Need.STRIP) if has_room_for_strip(experiment) else ()
        if dragging:  # the curves must not wait for the picture above them
            acting = self.replays.in_hand((task, self.focus), acting)
        self.replays.request(
            (task, self.focus), if_needed(Need.REPLAYS, acting), partial(computing.one_run, task, self.focus)
        )
        crowd = replace(task, runs=range(min(runs, SWARM_RUNS)))
        self.swarms.request(crowd, if_needed(Need.SWARMS), partial(computing.swarm, crowd))
        self.single_runs.request(
            sizes, if_needed(Need.SINGLE_RUNS) if runs > 1 else (), partial(computing.single_runs, experiment)
        )
        self.history.request(run if bandit.drift else None, partial(computing.history, *run))

        study = (*sizes, experiment.study)
        swept = if_needed(Need.STUDY, self.study.in_hand(study, agents)) if self.sweeping else ()
        self.study.request(study, swept, partial(computing.study, experiment))
        return started

    @property
    def sweeping(self) -> bool:
        return bool(self._experiment.study.sweep or any(agent.sweep for agent in self._agents))

    def pin(self) -> None:
        self.ghosts.adopt(_sizes(self._experiment), self.averages)

    def computed(self, *, finished: bool = False) -> Computed:
        """All that there is so far, or only what is finished."""
        agents = self._agents
        studied = self.study.by_id(agents, finished=finished)
        names = curve_names(
            self._experiment.model_copy(update={"agents": [each for each in agents if each.id in studied]})
        )
        history = None if finished and (self.history.worker.busy or self.history.stopped) else self.history.value
        return Computed(
            self.averages.by_id(agents, finished=finished),
            {} if finished else self._faded(),
            self.replays.by_id(agents, finished=finished),
            self.single_runs.by_id(agents, finished=finished),
            {key: replace(curve, name=name) for (key, curve), name in zip(studied.items(), names, strict=True)},
            [(entry, outcome) for entry in self._pinned if not finished and (outcome := self.ghosts.get(entry.agent))],
            history,
            self.swarms.by_id(agents, finished=finished),
        )

    def problem(self, agent: Agent) -> ExperimentError | None:
        in_study = self.study.problem(agent)  # the Study view tells of trouble with the study itself
        in_study = in_study if isinstance(in_study, AgentError) else None
        return self.averages.problem(agent) or self.replays.problem(agent) or self.swarms.problem(agent) or in_study

    def last_step_to_show(self) -> int:
        pacers: dict[Need, AgentResults[Any]] = {Need.REPLAYS: self.replays, Need.SWARMS: self.swarms}
        source = pacers.get(self._needs.paced_by, self.averages)
        if not (source.worker.busy or source.stopped):
            return self._experiment.steps
        # A student's agent comes last and slowly; the others do not wait for it.
        playing = [agent for agent in self._agents if not source.problem(agent)]
        faded = self._faded() if source is self.averages else {}
        reached = (
            max((each.ready for each in (source.get(agent), faded.get(agent.id)) if each), default=0)
            for agent in [agent for agent in playing if not agent.own_process] or playing
        )
        return min(reached, default=self._experiment.steps)

    def strays(self, agent: Agent) -> bool:
        """Whether its replay is not the run that was averaged, as when a student's agent reads the clock."""
        outcome, trace, run = self.averages.get(agent), self.replays.get(agent), self._experiment.shown_run
        if not (
            agent.own_process
            and outcome
            and trace
            and trace.ready == outcome.ready == outcome.steps
            and run <= outcome.runs
        ):
            return False
        replayed = {"reward": trace.rewards.mean(), "regret": trace.regret[-1]}
        return not all(
            math.isclose(
                value, outcome.scores[name][run - 1], rel_tol=1e-9, abs_tol=1e3 * outcome.scores_to_rank.rounding[name]
            )
            for name, value in replayed.items()
        )

    def _faded(self) -> dict[int, Outcome]:
        waiting = {
            agent.id
            for agent in self._agents
            if not self.problem(agent) and not ((now := self.averages.get(agent)) and now.ready == now.steps)
        }
        return {key: outcome for key, outcome in self._last_whole.items() if key in waiting}

    @property
    def curves_are_whole(self) -> bool:
        outcomes = self.averages.by_id(self._agents)
        return len(outcomes) == len(self._agents) and all(each.ready == each.steps for each in outcomes.values())

    def _keep_whole_curves(self) -> None:
        whole = {key: each for key, each in self.averages.by_id(self._agents).items() if each.ready == each.steps}
        self._last_whole = self._faded() | whole


def _sizes(setup: Experiment | Pinned) -> tuple[Bandit, int, int, int, Script]:
    return setup.bandit, setup.runs, setup.steps, setup.seed, setup.script


def _with_its_sweep(agent: Agent) -> Agent:
    return agent.behaviour().model_copy(update={"sweep": agent.sweep})


def _is_small(outcome: Outcome) -> bool:
    table_cells = outcome.tables.sums["N"].size if outcome.tables else 0
    return outcome.steps + outcome.runs + table_cells < _SPARE_CELLS


def has_room_for_strip(experiment: Experiment) -> bool:
    """A long run would take as long to replay as its average does, and a crowd needs the room for its table."""
    shown = sum(not agent.hidden for agent in experiment.agents)
    return experiment.steps <= 10_000 and experiment.bandit.arm_count <= MOST_PICTURES and 0 < shown <= 4
