"""The Python files of users' own agents: allowing one to run, and reloading it when it is saved."""

from collections.abc import Container
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from banditgui.state.document import Document
from core.agents.agent import Agent
from core.errors import AgentError
from core.plugins.own_agent import OwnAgent, own_agents
from core.plugins.program import Program
from core.spec.experiment import Experiment
from core.spec.stages import with_each_agent

_SETTLE_MS = 200  # editors save in several moves


class OwnFiles(QObject):
    reloaded = Signal()
    refused = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self._latest: dict[Path, Program] = {}
        self._chosen: dict[int, Path] = {}  # by the agent's id, since an undo can go back to before it was chosen
        self._watcher = QFileSystemWatcher(self)
        self._timer = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._timer.timeout.connect(self._reload)
        self._watcher.fileChanged.connect(self._touched)
        document.changed.connect(self._follow)

    def allow(self, program: Program, places: Container[int]) -> None:
        """No file holds an agent's code, so this needs saving only if it changes the name of the file."""
        agents = [agent for place, agent in own_agents(self._document.experiment.agents).items() if place in places]
        self._chosen |= {agent.id: program.path for agent in agents}
        whole = self._running(program, {agent.id for agent in agents})
        renames = any(agent.misses(program.path) for agent in agents)
        self._document.become(whole) if renames else self._document.amend(whole)
        if fault := next(filter(None, (agent.running(program).unknown_setting() for agent in agents)), None):
            self.refused.emit(str(fault))

    def _running(self, program: Program, ids: Container[int]) -> Experiment:
        def run(agent: Agent) -> Agent:
            return own_agents([agent])[0].running(program) if agent.id in ids else agent

        self._latest[program.path] = program
        return with_each_agent(self._document.whole, run)

    def _allowed(self) -> list[tuple[OwnAgent, Path]]:
        """Each agent on show that may run a file, with that file."""
        allowed = []
        for agent in own_agents(self._document.experiment.agents).values():
            path = agent.program.path if agent.program else self._chosen.get(agent.id)
            if path and (agent.program or not agent.misses(path)):
                allowed.append((agent, path))
        return allowed

    def _follow(self) -> None:
        allowed = self._allowed()
        paths, watched = {str(path) for _, path in allowed}, set(self._watcher.files())
        for name in watched - paths:
            self._watcher.removePath(name)
        for name in paths - watched:
            self._watcher.addPath(name)
        # A file that was not watched may have changed, and an undo can bring back an older version.
        if paths - watched or any(agent.program != self._latest.get(path) for agent, path in allowed):
            self._timer.start()

    def _touched(self, path: str) -> None:
        self._timer.start()

    def _reload(self) -> None:
        allowed, faults = self._allowed(), []
        for path in dict.fromkeys(path for _, path in allowed):
            self._watcher.addPath(str(path))  # a file that was replaced is no longer watched
            try:
                ids = {agent.id for agent, its in allowed if its == path}
                self._document.amend(self._running(Program.read(path), ids))
            except AgentError as fault:
                faults.append(fault)
        self._timer.stop()
        if faults:
            self.refused.emit(f"{faults[0]}. The last version that loaded is still playing.")
        elif allowed and not any(agent.unknown_setting() for agent, _ in self._allowed()):
            self.reloaded.emit()
