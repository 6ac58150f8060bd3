"""The settings that decide an experiment's numbers, besides its bandit. Stages and pins have them too."""

from dataclasses import dataclass
from typing import Any

from core.agents.agent import Agent, Identity
from core.agents.catalogue import AGENTS
from core.spec.settings import MAX_AGENTS, MAX_RUNS, MAX_STEPS, ListOf, Number, OneOf


@dataclass(frozen=True, kw_only=True)
class _AgentList(ListOf):
    def check(self, value: Any) -> tuple[Agent, ...]:
        """A copy of an agent is another agent, and gets an id of its own."""
        agents: dict[int, Agent] = {}
        for agent in super().check(value):
            unique = agent.model_copy(update={"identity": Identity()}) if agent.id in agents else agent
            agents[unique.id] = unique
        return tuple(agents.values())


RUNS = Number("Runs", "How many independent runs are averaged.", low=1, high=MAX_RUNS, whole=True)
STEPS = Number("Steps", "How many pulls each run lasts.", low=1, high=MAX_STEPS, whole=True)
SEED = Number("Seed", "The same seed gives the same numbers.", low=0, whole=True)
AGENT_LIST = _AgentList(each=OneOf(kinds=AGENTS), least=0, most=MAX_AGENTS)
