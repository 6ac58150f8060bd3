"""The Python files of users' own agents: allowing one to run, and reloading it when it is saved."""

from collections.abc import Container
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from banditgui.state.document import Document
from core.errors import AgentError
from core.plugins.own_agent import OwnAgent, Program

_SETTLE_MS = 200  # editors save in several moves


class OwnFiles(QObject):
    reloaded = Signal()
    refused = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self._latest: dict[Path, Program] = {}
        self._chosen: dict[tuple[int, str], Path] = {}  # by the agent's place and the file that it names
        self._chosen_for = document.origin
        self._watcher = QFileSystemWatcher(self)
        self._timer = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._timer.timeout.connect(self._reload)
        self._watcher.fileChanged.connect(self._touched)
        document.changed.connect(self._follow)

    def allow(self, program: Program, places: Container[int]) -> None:
        """No file holds an agent's code, so this needs saving only if it changes the name of the file."""
        before = {place: agent for place, agent in self._own().items() if place in places}
        self._chosen |= {(place, agent.running(program).file): program.path for place, agent in before.items()}
        self._attach(program, places, as_edit=any(agent.misses(program.path) for agent in before.values()))
        if fault := next(filter(None, (agent.running(program).unknown_setting() for agent in before.values())), None):
            self.refused.emit(fault)

    def _attach(self, program: Program, places: Container[int], *, as_edit: bool = False) -> None:
        self._latest[program.path] = program
        own = {place: agent.running(program) for place, agent in self._own().items() if place in places}
        agents = [own.get(place, agent) for place, agent in enumerate(self._document.experiment.agents)]
        if as_edit:
            self._document.edit({"agents": agents})
        else:
            self._document.amend(agents=agents)

    def _own(self) -> dict[int, OwnAgent]:
        agents = enumerate(self._document.experiment.agents)
        return {place: agent for place, agent in agents if isinstance(agent, OwnAgent)}

    def _allowed(self) -> dict[int, Path]:
        """The file that each agent may run. An undo can go back to before it was chosen."""
        paths = {
            place: agent.program.path if agent.program else self._chosen.get((place, agent.file))
            for place, agent in self._own().items()
        }
        return {place: path for place, path in paths.items() if path}

    def _follow(self) -> None:
        if self._chosen_for is not self._document.origin:  # what was allowed for one file is not for the next
            self._chosen_for, self._chosen = self._document.origin, {}
        allowed, own = self._allowed(), self._own()
        paths, watched = set(map(str, allowed.values())), set(self._watcher.files())
        for path in watched - paths:
            self._watcher.removePath(path)
        for path in paths - watched:
            self._watcher.addPath(path)
        # A file that was not watched may have changed, and an undo can bring back an older version.
        if paths - watched or any(own[place].program != self._latest.get(path) for place, path in allowed.items()):
            self._timer.start()

    def _touched(self, path: str) -> None:
        self._timer.start()

    def _reload(self) -> None:
        allowed, faults = self._allowed(), []
        for path in dict.fromkeys(allowed.values()):
            self._watcher.addPath(str(path))  # a file that was replaced is no longer watched
            try:
                self._attach(Program.read(path), [place for place in allowed if allowed[place] == path])
            except AgentError as fault:
                faults.append(fault)
        self._timer.stop()
        if faults:
            self.refused.emit(f"{faults[0]}. The last version that loaded is still playing.")
        elif not any(agent.unknown_setting() for agent in self._own().values()):
            self.reloaded.emit()
