"""Keeps results in step with the experiment, and simulates only what an edit touched."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from banditgui.worker import QUIET_SECONDS, Produce, Update, Worker
from core.agents.agent import Agent
from core.errors import ExperimentError

R = TypeVar("R")
# Yields Updates whose value has a result for each agent, or is empty.
Compute = Callable[[tuple[Agent, ...]], Iterator[Update]]
Problems = dict[Agent, ExperimentError]

_OWN_AGENT_COST = 100  # plain Python, against a built-in agent; only time estimates use this


class Source(QObject):
    """Results that a worker makes, and that the user can stop and start again."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.stopped = False
        self.worker = Worker(self)
        self.worker.updated.connect(self._updated)
        self.worker.failed.connect(self._failed)

    def stop(self) -> None:
        if self.worker.busy:
            self.stopped = True
            self.worker.cancel()
            self.changed.emit()

    def resume(self) -> None:
        if self.stopped:
            self._start()

    def _start(self) -> None:
        raise NotImplementedError

    def _updated(self, value: Any) -> None:
        raise NotImplementedError

    def _failed(self, problem: ExperimentError) -> None:
        raise NotImplementedError


class Result(Source, Generic[R]):
    """One value, made by a job."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.value: R | None = None
        self.problem = ""
        self._key: Hashable = None
        self._produce: Produce | None = None

    def request(self, key: Hashable, produce: Produce) -> None:
        """`key` stands for all that the value depends on. None asks for nothing."""
        if key != self._key:
            self._key, self._produce, self.value, self.problem = key, None if key is None else produce, None, ""
            self._start()
            self.changed.emit()

    def forget(self) -> None:
        self.request(None, lambda: iter(()))

    def _start(self) -> None:
        self.stopped = False
        self.worker.cancel()
        if self._produce:
            self.worker.start(self._produce)

    def _updated(self, value: R) -> None:
        self.value = value
        self.changed.emit()

    def _failed(self, problem: ExperimentError) -> None:
        self.problem = str(problem)
        self.changed.emit()


class AgentResults(Source, Generic[R]):
    """A value for each agent. Only those that are missing are simulated."""

    def __init__(
        self,
        parent: QObject,
        spare: Callable[[R], bool] = lambda result: False,
        key: Callable[[Agent], Agent] = Agent.behaviour,
    ) -> None:
        """`spare` says whether a result is small enough to keep for an undo. `key` strips what changes no result."""
        super().__init__(parent)
        self._spare, self._key = spare, key
        self._context: Hashable = None
        self._wanted: tuple[Agent, ...] = ()
        self._running: tuple[Agent, ...] = ()
        self._compute: Compute | None = None
        self._finished: dict[Agent, R] = {}
        self._partial: dict[Agent, R] = {}
        self._problems: Problems = {}
        self._spares: list[tuple[Hashable, Agent, R]] = []
        # A quick job's result comes before this fires, which saves drawing the wait for it.
        self._announce = QTimer(self, singleShot=True, interval=round(1000 * QUIET_SECONDS))
        self._announce.timeout.connect(self.changed)

    def get(self, agent: Agent) -> R | None:
        behaviour = self._key(agent)
        return self._finished.get(behaviour) or self._partial.get(behaviour)

    def finished(self, agent: Agent) -> bool:
        return self._key(agent) in self._finished

    def in_hand(self, context: Hashable, agents: Sequence[Agent]) -> list[Agent]:
        """Those that are finished or under way in this context, and so cost nothing new to ask for."""
        held = {*self._finished, *(self._running if self.worker.busy else ())} if context == self._context else set()
        return [agent for agent in agents if self._key(agent) in held]

    def clear(self) -> None:
        if self._compute:
            self.request(None, [], self._compute)

    def problem(self, agent: Agent) -> ExperimentError | None:
        return self._problems.get(self._key(agent)) if self._problems else None

    def retry(self, failed: Sequence[Agent]) -> None:
        """A try that is still under way began before the cause was mended, so it starts again too."""
        if self._problems or (self.worker.busy and any(self._key(agent) in self._running for agent in failed)):
            self._problems = {}
            self._start()
            self.changed.emit()

    def adopt(self, context: Hashable, other: "AgentResults[R]") -> None:
        """Takes over what another has finished, which need then not be simulated again."""
        self._spares = [(context, agent, result) for agent, result in other._finished.items()]

    def by_id(self, agents: Sequence[Agent], *, finished: bool = False) -> dict[int, R]:
        """Those that it has something for, or only those that are finished."""
        found = ((agent, self.get(agent)) for agent in agents if not finished or self.finished(agent))
        return {agent.id: result for agent, result in found if result is not None}

    def request(self, context: Hashable, agents: Sequence[Agent], compute: Compute) -> bool:
        """`context` stands for all else that the values depend on. Returns whether a job was started."""
        wanted = tuple(dict.fromkeys(self._key(agent) for agent in agents))
        same_context = context == self._context
        if same_context and wanted == self._wanted:
            return False
        self._set_aside(keep=wanted if same_context else ())
        self._context, self._wanted, self._compute = context, wanted, compute
        for spare_context, agent, result in self._spares:
            if agent in wanted and spare_context == context:
                self._finished[agent] = result
        if same_context and self.worker.busy and set(self._missing()) == set(self._running) - set(self._finished):
            return False
        self._partial = {}
        self._start()
        if not self.worker.busy:
            self._announce.stop()
            self.changed.emit()
        elif not self._announce.isActive():
            self._announce.start()
        return self.worker.busy

    def _set_aside(self, keep: Sequence[Agent]) -> None:
        for agent in [agent for agent in self._finished if agent not in keep]:
            result = self._finished.pop(agent)
            if self._spare(result) and not any(result is kept for _, _, kept in self._spares):
                self._spares = [*self._spares[-23:], (self._context, agent, result)]
        # Built-in agents fail together, so the one at fault may be the one that has just changed.
        still = (agent for agent in keep if agent.own_process and agent in self._problems)
        self._problems = {agent: self._problems[agent] for agent in still}

    def _missing(self) -> tuple[Agent, ...]:
        return tuple(agent for agent in self._wanted if agent not in self._finished and agent not in self._problems)

    def _start(self) -> None:
        self.stopped, self._running = False, self._missing()
        self.worker.cancel()
        if self._running and self._compute:
            self.worker.start(partial(_in_groups, self._running, self._compute))

    def _updated(self, news: tuple[dict[Agent, R], dict[Agent, R], Problems]) -> None:
        finished, under_way, problems = news
        same = under_way.keys() == self._partial.keys() and all(
            self._partial[key] is under_way[key] for key in under_way
        )
        if same and self.worker.busy and finished.keys() <= self._finished.keys() and not problems:
            return
        self._partial = under_way
        self._finished |= finished
        self._problems |= problems
        self._announce.stop()
        self.changed.emit()

    def _failed(self, problem: ExperimentError) -> None:
        self._updated(({}, {}, dict.fromkeys(self._missing(), problem)))


def _in_groups(agents: tuple[Agent, ...], compute: Compute) -> Iterator[Update]:
    """The built-in agents together, then each of the user's own alone, so that its faults touch no other."""
    built_in = tuple(agent for agent in agents if not agent.own_process)
    groups = [group for group in (built_in, *((agent,) for agent in agents if agent.own_process)) if group]
    finished: dict[Agent, Any] = {}
    problems: Problems = {}
    weights = [_OWN_AGENT_COST if group[0].own_process else len(group) for group in groups]
    done = 0
    for group, weight in zip(groups, weights, strict=True):
        try:
            latest: dict[Agent, Any] = {}
            for update in compute(group):
                latest = dict(zip(group, update.value, strict=False))
                yield Update((done + weight * update.share) / sum(weights), (finished, latest, problems), update.urgent)
            finished = finished | latest
        except ExperimentError as fault:
            problems = problems | dict.fromkeys(group, fault.inside())  # a copy, since its traceback holds arrays
        done += weight
        yield Update(done / sum(weights), (finished, {}, problems), urgent=group is not groups[-1])
