"""Runs agents over many runs: splits them into blocks, and merges the blocks in a fixed order."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

from core.agents.agent import Agent
from core.agents.labels import labels
from core.bandits.bandit import Bandit
from core.engine.loop import Task, simulate
from core.engine.scheduler import usable_cores, work_through
from core.engine.streams import LANE
from core.errors import ExperimentError
from core.results.outcome import Outcome
from core.results.tally import Tally
from core.spec.experiment import Experiment
from core.spec.script import Script
from core.stopping import check_stop

MEMORY_LIMIT = 2e9
# Before the last step, mean tables stop at the block that reaches this many runs: more change little.
TABLE_RUNS = 2048

_LARGEST_BLOCK = 2048
_BLOCK_CELLS = 131_072
# A lone block is shared between two cores if it has this many cells a step, and this much work in all.
_HALVED_CELLS = 8000
_HALVED_WORK = 1.2e9  # about a second
_EVERY_STEP_UNTIL = 100
_TABLE_CELLS = 400_000


@dataclass(frozen=True)
class Job:
    bandit: Bandit
    agents: tuple[Agent, ...]
    runs: int
    steps: int
    seed: int
    script: Script = ()
    curves: bool = True
    tables: bool = False
    from_step: int = 1  # the first that counts toward each run's scores
    # If given, `bandit` only stands in, with as many arms. So a study need not hold all its bandits at once.
    make_bandit: Callable[[], Bandit] | None = None

    @classmethod
    def of(cls, experiment: Experiment) -> Self:
        return cls(
            experiment.bandit, experiment.agents, experiment.runs, experiment.steps, experiment.seed, experiment.script
        )

    @property
    def block_runs(self) -> int:
        """It depends on the arms alone, so that sums round alike whatever else changes."""
        arms = self.bandit.arm_count
        # Half a lane wastes dice, but keeps a step short enough to stop at once.
        least = LANE if arms * LANE <= 2 * _BLOCK_CELLS else LANE // 2
        return min(_LARGEST_BLOCK, max(least, _BLOCK_CELLS // (arms * LANE) * LANE))

    def blocks(self) -> list[range]:
        """The first is kept small, to stream quickly. Larger ones need fewer calls a pull."""
        size = self.block_runs
        later = 2 * size if size == _LARGEST_BLOCK else size
        return [range(*ends) for ends in itertools.pairwise([0, *range(size, self.runs, later), self.runs])]

    @property
    def halfway(self) -> int:
        """Where a lone block may be cut in two, or 0. Its sums are made in halves even when it is not cut."""
        lone = 2 * LANE <= self.runs <= self.block_runs and self.runs * self.bandit.arm_count >= _HALVED_CELLS
        return round(self.runs / (2 * LANE)) * LANE if lone else 0

    def work(self, runs: int) -> float:
        """Roughly the nanoseconds that a block takes with simple agents."""
        return self.steps * (10_000 + runs * len(self.agents) * (self.bandit.arm_count + 25))

    def worth_halving(self) -> bool:
        return self.halfway > 0 and self.work(self.runs) > _HALVED_WORK

    def memory(self) -> float:
        """An estimate, in bytes, of the most that it holds at once."""
        arms, block = self.bandit.arm_count, max(map(len, self.blocks()[:2]))
        # Four are the total, a new block, their merger and a helper's block.
        copies = 1 if self.runs == block and not self.worth_halving() else 4
        curves = 5 * self.steps if self.curves else 0
        tables = 10 * arms * len(self.checkpoints()) if self.tables else 0
        each = 8 * (copies * (curves + tables) + 6 * self.runs + 6 * arms * block)
        return sum(each + block * agent.history_bytes(self.steps) for agent in self.agents)

    def check(self) -> None:
        if not self.make_bandit:
            check_agents(self.bandit, self.agents)
        check_memory(self.memory())

    def checkpoints(self) -> list[int]:
        """The steps with a mean table: each of the first hundred, up to 200 round ones, and around changes."""
        most = _TABLE_CELLS // self.bandit.arm_count
        # A table costs about as much as a step, so a short job has fewer of them.
        wanted = self.steps / min(100 if self.steps <= 1000 else 200, most // 2)
        decade = 10 ** max(0, math.floor(math.log10(wanted)))
        stride = next(size * decade for size in (1, 2, 5, 10) if size * decade >= wanted)
        changes = self.bandit.drift.change_points(self.steps)[: most // 20][:20] if self.bandit.drift else ()
        first = range(min(self.steps, _EVERY_STEP_UNTIL, most // 2) + 1)
        return sorted({*first, *range(0, self.steps, stride), *changes, *(step + 1 for step in changes), self.steps})


def check_agents(bandit: Bandit, agents: Sequence[Agent]) -> None:
    if not agents:
        raise ExperimentError("there are none; add an [[agents]] table with a kind", "agents")
    for place, agent in enumerate(agents):
        if reason := agent.refusal(bandit.pay_range):
            raise ExperimentError(f"{labels(agents)[place]} {reason}", "agents", place)


def check_memory(needed: float) -> None:
    if needed > MEMORY_LIMIT:
        raise ExperimentError(
            f"this job needs about {needed / 1e9:,.1f} GB of memory, and the limit is {MEMORY_LIMIT / 1e9:.0f} GB; "
            "use fewer steps, agents, runs or arms"
        )


@dataclass(frozen=True)
class Progress:
    share: float  # of all the jobs
    job: int
    outcomes: list[Outcome]  # of that job's agents so far; empty until there are any
    finished: bool  # whether that job is


def run_jobs(jobs: Sequence[Job], cores: int | None = None) -> Iterator[Progress]:
    """A job's first block streams through time. Later blocks refine it."""
    for job in jobs:
        check_stop()
        job.check()
    cores = 1 if any(agent.own_process for job in jobs for agent in job.agents) else usable_cores(cores)
    blocks = [(index, (job, runs)) for index, job in enumerate(jobs) for runs in job.blocks()]
    if len(jobs) == 1 and (job := jobs[0]).worth_halving() and cores > 1:
        blocks = [(0, (job, runs)) for runs in (range(job.halfway), range(job.halfway, job.runs))]
    sizes = [job.work(len(runs)) for _, (job, runs) in blocks]
    outcomes: list[Outcome] = []
    for report in work_through([block for _, block in blocks], _run_block, sizes, cores):
        index, (job, runs) = blocks[report.task]
        if runs.start == 0:
            outcomes = report.result or []
        elif report.finished and report.result:
            earlier, outcomes = outcomes, []
            for total, block in zip(earlier, report.result, strict=True):
                check_stop()
                outcomes.append(total.merged(block))
        yield Progress(report.share, index, outcomes, report.finished and runs.stop == job.runs)


def _run_block(block: tuple[Job, range]) -> Iterator[tuple[float, list[Outcome]]]:
    job, runs = block
    checkpoints = [] if not job.tables else job.checkpoints() if runs.start < TABLE_RUNS else [job.steps]
    halfway = job.halfway if len(runs) == job.runs else 0
    tally = partial(Tally, curves=job.curves, checkpoints=checkpoints, from_step=job.from_step, halfway=halfway)
    bandit = job.make_bandit() if job.make_bandit else job.bandit
    for done, outcomes in simulate(Task(bandit, job.agents, runs, job.steps, job.seed, job.script), tally):
        yield done / job.steps, outcomes
