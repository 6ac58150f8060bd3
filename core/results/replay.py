"""One run, step by step. It goes through the same loop and dice as the average, so it is that very run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from core.agents.agent import Agent
from core.agents.policy import Columns
from core.agents.step_record import StepRecord, explain_scripted_arm
from core.arrays import Bools, Floats, Ints
from core.bandits.bandit import Bandit
from core.bandits.truth import Truth
from core.engine.jobs import check_memory
from core.engine.loop import Chunk, Stack, Task, best_means, simulate
from core.errors import ExperimentError
from core.results.true_values import TrueArms, truth_columns
from core.spec.script import Script, entry_at

_MOST_DETAILED_STEPS = 20_000
_DETAIL_CELLS = 300_000


def detailed_steps(steps: int, arms: int, focus: int = 0) -> Sequence[int]:
    """The steps whose tables a replay keeps: all that fit, else those near `focus` and pairs spread evenly."""
    room = min(_MOST_DETAILED_STEPS, _DETAIL_CELLS // arms)
    if steps <= room:
        return range(steps + 1)
    spread = np.linspace(1, steps, min(room // 4, 1000)).astype(int).tolist()
    first = max(0, min(focus - room // 8, steps - room // 2))
    return sorted({*spread, *(step - 1 for step in spread), *range(first, first + room // 2 + 1)})


@dataclass(frozen=True)
class Trace:
    """`arms` (from 0), `rewards`, `gaps` and `best_value` have an entry for each step, filled up to `ready`.

    The tables and the truth have a row for each of `detailed`, where 0 is the state before any pull.
    """

    agent: Agent
    bandit: Bandit
    ready: int
    arms: Ints
    rewards: Floats
    gaps: Floats
    best_value: Floats
    detailed: Ints
    tables: Columns
    workings: dict[str, Any]
    means: Floats  # before scale and shift
    payout_places: Ints
    script: Script = ()
    own_choices: dict[int, int] = field(default_factory=dict)  # by step, where the script chose the arm

    @cached_property
    def regret(self) -> Floats:
        return np.cumsum(self.gaps)

    def row_at(self, step: int) -> int:
        """The last row, not after a step, that can be explained: one that follows the row of the step before."""
        row = int(np.searchsorted(self.detailed, min(step, self.ready), side="right")) - 1
        while row and self.detailed[row - 1] != self.detailed[row] - 1:
            row -= 1
        return row

    def true_arms(self, row: int) -> TrueArms:
        return TrueArms(self.bandit, max(1, int(self.detailed[row])), self.means[row], self.payout_places[row])

    def own_table(self, row: int) -> Columns:
        return {name: values[row] for name, values in self.tables.items()}

    def table(self, row: int) -> Columns:
        """The agent's table beside the truth."""
        table, arms = self.own_table(row), self.true_arms(row)
        truth = {"q*": arms.values, "Δ": arms.gaps, "N×Δ": table["N"] * arms.gaps}
        return table | {name: truth[name] for name in truth_columns(self.bandit)} | {"pulls": table["N"]}

    def record(self, row: int) -> StepRecord:
        if not 1 <= row < len(self.detailed):
            raise ExperimentError(f"must be from 1 to {len(self.detailed) - 1:,}, not {row}", "step")
        step = int(self.detailed[row])
        entry = entry_at(self.script, step)
        return StepRecord(
            step,
            int(self.arms[step - 1]),
            self.bandit.arm_names,
            float(self.rewards[step - 1]),
            self.own_table(row - 1),
            self.own_table(row),
            {name: values[row] for name, values in self.workings.items()},
            self.bandit.decimals,
            arm_scripted=entry.arm is not None,
            reward_scripted=entry.reward is not None,
            own_choice=self.own_choices.get(step),
        )

    def explain(self, row: int) -> str:
        step = self.record(row)
        choice = explain_scripted_arm(step) if step.arm_scripted else self.agent.explain_choice(step)
        pull = f"Pulled {step.called}, got {step.amount(step.reward)}{', set by the script' * step.reward_scripted}."
        gap = self.gaps[step.step - 1]
        regret = f"Regret +{step.amount(gap)}." if gap else "No regret."
        return " ".join([choice, pull, self.agent.explain_update(step), regret])

    @cached_property
    def greedy(self) -> Bools:
        """For each row: whether the pulled arm had a highest estimate before the step. If not, it surely explored.

        A row that does not follow the row of the step before has nothing to be judged by, and is True.
        """
        estimates = self.tables[self.agent.shown[0]][:-1]
        pulled = estimates[np.arange(len(estimates)), self.arms[self.detailed[1:] - 1]]
        return np.concatenate([[True], (pulled >= estimates.max(axis=1)) | (np.diff(self.detailed) != 1)])

    @cached_property
    def explored(self) -> Bools:
        """For each row: whether the agent chose to explore, or else the pull passed over its highest estimate."""
        if "explored" not in self.workings:
            return ~self.greedy
        # What the agent meant to do says nothing of an arm that the script chose.
        scripted = np.isin(self.detailed, list(self.own_choices))
        return np.where(scripted, ~self.greedy, np.asarray(self.workings["explored"], dtype=bool))


def trace_bytes(steps: int, detailed: int, arms: int) -> int:
    return 36 * steps + 8 * detailed * (8 * arms + 6)


def replay(task: Task, detailed: Sequence[int]) -> Iterator[tuple[int, list[Trace]]]:
    """Yields the steps done and each agent's Trace so far. The task has one run."""
    check_memory(len(task.agents) * trace_bytes(task.steps, len(detailed), task.bandit.arm_count))
    return simulate(task, partial(_Recorder, detailed=detailed))


class _Recorder:
    """A Watcher. With one run, each column is one agent."""

    def __init__(self, stack: Stack, detailed: Sequence[int]) -> None:
        self._agents, self._policy, self._bandit = stack.agents, stack.policy, stack.environment.bandit
        self._detailed = np.array(detailed, dtype=np.intp)
        self.wanted = detailed if isinstance(detailed, range) else frozenset(detailed)
        shape = (len(stack.agents), stack.policy.T)
        self._arms, self._rewards, self._gaps = np.zeros(shape, np.int32), np.zeros(shape), np.zeros(shape)
        self._best_value = np.zeros(stack.policy.T)
        self._means = np.zeros((len(detailed), stack.policy.k))
        self._payout_places = np.zeros(self._means.shape, np.int32)
        self._tables: dict[str, Any] = {}
        self._workings: dict[str, Any] = {}
        self._script, self._row, self._done = stack.script, 0, 0
        self._own_choices: list[dict[int, int]] = [{} for _ in stack.agents]

    def look(self, t: int, truth: Truth) -> None:
        self._keep(self._tables, self._policy.table(t))
        if t:
            self._keep(self._workings, self._policy.workings())
        self._means[self._row], self._payout_places[self._row] = truth.means[:, 0], truth.payouts[:, 0]
        self._row += 1

    def _keep(self, store: dict[str, Any], values: dict[str, Any]) -> None:
        for name, value in values.items():
            if name not in store:
                shape = (len(self._detailed), *np.shape(value)[:-1], len(self._agents))
                store[name] = np.zeros(shape, np.result_type(value))
            store[name][self._row] = value

    def take(self, chunk: Chunk) -> None:
        self._done = chunk.steps[-1]
        span = slice(chunk.steps[0] - 1, self._done)
        self._arms[:, span] = chunk.cells.T // len(self._agents)
        self._rewards[:, span], self._gaps[:, span] = chunk.rewards.T, chunk.gaps.T
        self._best_value[span] = self._bandit.paid(best_means(chunk.truths)[:, 0])
        if chunk.overruled:  # new dicts, since another thread may be reading those of an earlier Trace
            self._own_choices = [
                earlier | {step: int(arms[column]) for step, arms in chunk.overruled.items()}
                for column, earlier in enumerate(self._own_choices)
            ]

    def results(self) -> list[Trace]:
        return [
            Trace(
                agent,
                self._bandit,
                self._done,
                self._arms[column],
                self._rewards[column],
                self._gaps[column],
                self._best_value,
                self._detailed,
                {name: values[..., column] for name, values in self._tables.items()},
                {name: values[..., column] for name, values in self._workings.items()},
                self._means,
                self._payout_places,
                self._script,
                self._own_choices[column],
            )
            for column, agent in enumerate(self._agents)
        ]
