"""The jobs that the window gives to its workers."""

from collections.abc import Iterator
from dataclasses import replace

from banditgui.state.roster import in_words, roster
from banditgui.worker import Update
from core.agents.agent import Agent
from core.bandits.bandit import Bandit
from core.engine.jobs import Job, check_memory, run_jobs
from core.engine.loop import Task
from core.errors import AgentError, ExperimentError
from core.results.replay import Trace, detailed_steps, replay, trace_bytes
from core.results.study import run_study
from core.results.swarm import swarms
from core.results.true_values import truth_history
from core.spec.experiment import Experiment

PREVIEW_RUNS = 256
SINGLE_RUNS = 3


def averages(job: Job, agents: tuple[Agent, ...], *, preview: bool = False, at_once: bool = False) -> Iterator[Update]:
    """With `preview`, a few whole runs come first. With `at_once`, the very first steps are reported."""
    job = replace(job, agents=agents)
    job.check()
    glimpse = []
    if preview:
        *_, last = run_jobs([replace(job, runs=PREVIEW_RUNS)])
        glimpse = last.outcomes
        yield Update(0, glimpse, urgent=True)
    for count, progress in enumerate(run_jobs([job])):
        whole = progress.outcomes and progress.outcomes[0].ready == job.steps
        yield Update(progress.share, progress.outcomes if whole or not glimpse else glimpse, at_once and not count)


def one_run(task: Task, focus: int, agents: tuple[Agent, ...]) -> Iterator[Update]:
    detailed = detailed_steps(task.steps, task.bandit.arm_count, focus)
    for done, traces in replay(replace(task, agents=agents), detailed):
        yield Update(done / task.steps, traces)


def single_runs(experiment: Experiment, agents: tuple[Agent, ...]) -> Iterator[Update]:
    """The first few runs of each agent, without their tables."""
    count = min(SINGLE_RUNS, experiment.runs)
    check_memory(count * len(agents) * trace_bytes(experiment.steps, 0, 0))
    found: list[list[Trace]] = [[] for _ in agents]
    for run in range(count):
        task = Task(
            experiment.bandit, agents, range(run, run + 1), experiment.steps, experiment.seed, experiment.script
        )
        for done, traces in replay(task, [0]):  # noqa: B007
            yield Update((run + done / experiment.steps) / count, found)
        found = [[*earlier, trace] for earlier, trace in zip(found, traces, strict=True)]
    yield Update(1, found)


def history(bandit: Bandit, steps: int, seed: int, run: int) -> Iterator[Update]:
    for so_far in truth_history(bandit, seed, run - 1, steps):
        yield Update(int(so_far.steps[-1]) / steps, so_far)


def study(experiment: Experiment, agents: tuple[Agent, ...]) -> Iterator[Update]:
    try:
        for share, curves in run_study(experiment.model_copy(update={"agents": agents})):
            yield Update(share, [replace(curve) for curve in curves])  # filled in place, so they would look unchanged
    except AgentError:
        raise
    except ExperimentError as fault:
        raise ExperimentError(in_words(fault, roster(agents))) from None  # its place among these means nothing outside


def swarm(task: Task, agents: tuple[Agent, ...]) -> Iterator[Update]:
    for done, found in swarms(replace(task, agents=agents)):
        yield Update(done / task.steps, found)
