"""The policy of a student's agent. It passes each step to a child process, which is told rewards and nothing else."""

import time
from typing import Any

import numpy as np

from core.agents.policy import Columns, Policy
from core.arrays import Floats, Ints
from core.engine.per_arm import Pulled
from core.errors import AgentError
from core.stopping import check_stop

MEMORY_LIMIT = 2e9
_SILENCE_SECONDS = 20.0
_GLANCE_SECONDS = 0.02
_DURING = {"start": "as it started", "play": "during choose() or learn()", "estimates": "as its estimates were read"}


class RemotePolicy(Policy[Any]):
    def start(self) -> None:
        # Imported here, so that experiments with no such agent do not pay for them.
        from core.engine.processes import Child
        from core.plugins.confinement import ProcessTree
        from core.plugins.host import host

        agent, dice = self.settings, self.dice
        self._child = Child(host, str(agent.program.path))
        self._tree, self._next_glance = ProcessTree(self._child.pid), 0.0
        self._untold: list[float] = []
        self._overruled: list[int] = []  # the arms pulled, if a script made them other than those chosen
        try:
            self._ask("start", agent.program.source, agent.arguments(), self.k, dice.seed, dice.runs)
        except BaseException:
            self.close()
            raise

    def choose(self, t: int) -> Ints:
        self._t = t
        self._chosen = np.array(self._play(t), dtype=np.intp)
        return self._chosen

    def learn(self, arm: Pulled, reward: Floats) -> None:
        super().learn(arm, reward)
        self._untold = reward.tolist()  # they go with the next request, which halves the turns that runs take
        pulled = arm // self.dice.width
        self._overruled = [] if np.array_equal(pulled, self._chosen) else pulled.tolist()
        if self._t == self.T:
            self._play(None)

    def table(self, done: int) -> Columns:
        if self._untold:
            self._play(None)
        own = self._ask("estimates")
        return super().table(done) | ({} if own is None else {"Q": own})

    def _play(self, t: int | None) -> Any:
        rewards, self._untold = self._untold, []
        return self._ask("play", rewards, self._overruled, t)

    def close(self) -> None:
        self._tree.kill()
        self._child.end()

    def _ask(self, *request: Any) -> Any:
        file, pipe = self.settings.file, self._child.pipe
        try:
            pipe.send(request)
            status = "alive"
            while status == "alive":
                deadline = time.monotonic() + _SILENCE_SECONDS
                self._glance()
                while not pipe.poll(_GLANCE_SECONDS):
                    self._glance()
                    if time.monotonic() > deadline:
                        raise AgentError("it stopped answering; is there an endless loop?", source=file)
                status, answer = pipe.recv()
        except (EOFError, OSError):
            raise AgentError(f"its process ended {_DURING[request[0]]}", source=file) from None
        if status == "fault":
            line, message = answer
            raise AgentError(message, source=f"{file}, line {line}" if line else file)
        return answer

    def _glance(self) -> None:
        check_stop()
        if time.monotonic() > self._next_glance:
            self._next_glance = time.monotonic() + _GLANCE_SECONDS
            if self._tree.memory() > MEMORY_LIMIT:
                reason = f"it uses over {MEMORY_LIMIT / 1e9:g} GB of memory; keep less at each step, or use fewer runs"
                raise AgentError(reason, source=self.settings.file)
