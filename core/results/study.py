"""Parameter studies: a score for each value of one setting."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from core.agents.agent import Agent
from core.arrays import Floats
from core.bandits.bandit import Bandit
from core.engine.jobs import Job, check_agents, run_jobs
from core.errors import ExperimentError
from core.results.intervals import standard_error
from core.spec.experiment import Experiment
from core.spec.sweeps import curve_names, ends_of, study_point, sweep_of, swept_setting
from core.spec.view import SCORES
from core.stopping import check_stop

# Settings that are run together share their dice and calls, but their points appear together.
_COLUMNS_AT_ONCE = 6144

Points = dict[Agent, list[tuple[int, int]]]  # the (curve, point) pairs that each agent's score is for


@dataclass(frozen=True)
class StudyCurve:
    """One agent's scores. A level line has no key and one point. Points still to come are NaN."""

    name: str
    key: str | None
    values: tuple[float | None, ...]
    means: dict[str, Floats]
    errors: dict[str, Floats]


def _batches(job: Job, points: Points) -> Iterator[tuple[Job, Points]]:
    most = max(1, _COLUMNS_AT_ONCE * 10 // (max(10, job.bandit.arm_count) * min(job.runs, job.block_runs)))
    # Such an agent takes a process for as long as its job lasts.
    size, agents = 1 if any(agent.own_process for agent in points) else most, tuple(points)
    for start in range(0, len(agents), size):
        yield replace(job, agents=agents[start : start + size]), points


def _plan_over_agents(experiment: Experiment, job: Job) -> Iterator[tuple[Job, Points]]:
    by_kind: dict[str, Points] = {}
    for place, agent in enumerate(experiment.agents):
        for point in range(len(agent.sweep.values) if agent.sweep else 1):
            check_stop()
            at_point = study_point(experiment, place, point)[1].behaviour()
            by_kind.setdefault(agent.kind, {}).setdefault(at_point, []).append((place, point))
    for points in by_kind.values():
        yield from _batches(job, points)


def _bandit_at(point: int, experiment: Experiment) -> Bandit:
    bandit = study_point(experiment, 0, point)[0]
    check_agents(bandit, experiment.agents)
    return bandit


def _plan_over_bandits(experiment: Experiment, job: Job) -> Iterator[tuple[Job, Points]]:
    """Each bandit is made only when its turn comes, but a bad value nearly always shows at an end."""
    sweep = experiment.study.sweep
    assert sweep is not None
    resizes = swept_setting(experiment, 0)[0].dotted == "arms"
    for point in ends_of(sweep):
        _bandit_at(point, experiment)
    for point in range(len(sweep.values)):
        points: Points = {}
        for place, agent in enumerate(experiment.agents):
            points.setdefault(agent.behaviour(), []).append((place, point))
        make = partial(_bandit_at, point, experiment)
        yield from _batches(replace(job, bandit=make()) if resizes else replace(job, make_bandit=make), points)


def run_study(experiment: Experiment, cores: int | None = None) -> Iterator[tuple[float, list[StudyCurve]]]:
    """Yields the share done and the curves, whose points are filled in as they finish."""
    study = experiment.study
    check_agents(experiment.bandit, experiment.agents)
    if study.from_step > experiment.steps:
        reason = f"must be from 1 to steps ({experiment.steps:,}), not {study.from_step:,}"
        raise ExperimentError(reason, "study", "from_step")
    if study.sweep and any(agent.sweep for agent in experiment.agents):
        raise ExperimentError("sweep either the bandit or the agents, not both", "study", "sweep")
    curves = []
    for place, name in enumerate(curve_names(experiment)):
        sweep = sweep_of(experiment, place)
        values = sweep.values if sweep else (None,)
        means, errors = ({score: np.full(len(values), np.nan) for score in SCORES} for _ in range(2))
        curves.append(StudyCurve(name, sweep.key if sweep else None, values, means, errors))
    whole = replace(Job.of(experiment), curves=False, from_step=study.from_step)
    plan = list((_plan_over_bandits if study.sweep else _plan_over_agents)(experiment, whole))
    for progress in run_jobs([job for job, _ in plan], cores):
        if progress.finished:
            job, points = plan[progress.job]
            for agent, outcome in zip(job.agents, progress.outcomes, strict=True):
                for score, per_run in outcome.scores.items():
                    for place, point in points[agent]:
                        curves[place].errors[score][point] = standard_error(per_run)
                        curves[place].means[score][point] = per_run.mean()
        yield progress.share, curves
