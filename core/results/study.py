"""Parameter studies: a score for each value of one setting."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core.agents import labels
from core.agents.base import Agent
from core.arrays import Floats
from core.bandits.bandit import ARM_COUNT, Bandit
from core.bandits.drifts import Redraw, Schedule
from core.engine.jobs import Job, check_agents, run_jobs
from core.engine.loop import CheckStop, never_stop
from core.errors import ExperimentError
from core.plugins.own_agent import OwnAgent
from core.results.leaderboard import standard_error
from core.spec.experiment import Experiment
from core.spec.settings import Number, Refusal, fold_key
from core.spec.view import SCORES
from core.text import suggest

_GAP = Number("Gap", "How far the best arm is above the next best.", low=0, slider=(0.01, 2), log=True)
# Settings that are run together share their dice and calls, but their points appear together.
_COLUMNS_AT_ONCE = 6144


@dataclass(frozen=True)
class StudyCurve:
    """One agent's scores. A level line has no key and one point. Points still to come are NaN."""

    name: str
    key: str | None
    values: tuple[float | None, ...]
    means: dict[str, Floats]
    errors: dict[str, Floats]


def bandit_sweeps(bandit: Bandit) -> dict[str, Number]:
    """The settings of a bandit that a study can vary."""
    payouts = set(bandit.phases[0].payouts)
    laws = {payout.law for payout in payouts}
    found = {"gap": _GAP} if len(bandit.listed) > 1 and not any(payout.values for payout in payouts) else {}
    if not bandit.listed:
        found["arms"] = ARM_COUNT
    unused = {
        "sd": not any(law.takes_sd for law in laws),
        "df": not any(payout.df for payout in payouts),
        "means": bool(bandit.listed) and not isinstance(bandit.drift, Redraw),
    }
    return found | {key: number for key, number in bandit.numbers().items() if not unused.get(key.split(".")[0])}


def swept_bandit(bandit: Bandit, key: str, value: float) -> Bandit:
    if key == "gap":
        _GAP.check(value)
        *_, second, best = sorted(range(bandit.arm_count), key=lambda arm: bandit.listed[arm].mean or 0)
        arms = list(bandit.listed)
        arms[best] = arms[best].changed(mean=(arms[second].mean or 0) + value)
        return bandit.changed(arms=arms)
    if key in ("sd", "df"):  # for every arm, also those that give their own
        cleared = dict.fromkeys(("sd", "variance") if key == "sd" else ("df",))
        listed = [arm.changed(**cleared) for arm in bandit.listed]
        drift = bandit.drift
        if isinstance(drift, Schedule):
            changes = [
                change.changed(arms=change.arms and [arm.changed(**cleared) for arm in change.arms])
                for change in drift.changes
            ]
            drift = drift.changed(changes=changes)
        return bandit.changed(arms=listed or bandit.arms, drift=drift, **cleared | {key: value})
    return bandit.changed_at(key, value)


def study_point(experiment: Experiment, place: int, point: int) -> tuple[Bandit, Agent]:
    """The bandit and the agent that one point of one curve stands for."""
    bandit, agent = experiment.bandit, experiment.agents[place]
    sweep = experiment.study.sweep or agent.sweep
    if sweep is None:
        return bandit, agent
    where = "study.sweep" if experiment.study.sweep else f"agents[{place + 1}].sweep"
    known = bandit_sweeps(bandit) if experiment.study.sweep else agent.numbers()
    key = sweep.key if sweep.key in known else fold_key(sweep.key)
    if key not in known:
        hint = suggest(key, known) if known else "this agent has no setting to sweep"
        raise ExperimentError(f'{where}.key: "{key[:40]}" cannot be swept; {hint}')
    try:
        if experiment.study.sweep:
            return swept_bandit(bandit, key, sweep.values[point]), agent
        return bandit, agent.changed_at(key, sweep.values[point])
    except (ExperimentError, Refusal) as fault:
        raise ExperimentError(f"{where}.values[{point + 1}]: {fault}") from None


def curve_names(experiment: Experiment) -> list[str]:
    # A label such as "ε-greedy (ε = 0.1)" would be wrong for a curve over ε.
    def renamed(place: int, agent: Agent) -> Agent:
        if agent.name or not agent.sweep:
            return agent
        points = [study_point(experiment, place, point)[1].details() for point in range(len(agent.sweep.values))]
        others = ", ".join(detail for detail in agent.details() if all(detail in details for details in points))
        return agent.changed(name=f"{agent.family()} ({others})" if others else agent.family())

    return labels([renamed(place, agent) for place, agent in enumerate(experiment.agents)])


def _plan(experiment: Experiment, curves: list[StudyCurve]) -> list[tuple[Job, list[tuple[int, int]]]]:
    """Jobs, each with the (curve, point) of each of its agents."""
    by_bandit: dict[Bandit, list[tuple[Agent, tuple[int, int]]]] = {}
    for place, curve in enumerate(curves):
        for point in range(len(curve.values)):
            bandit, agent = study_point(experiment, place, point)
            by_bandit.setdefault(bandit, []).append((agent, (place, point)))
    whole = replace(Job.of(experiment), curves=False, from_step=experiment.study.from_step)
    plan = []
    for bandit, points in by_bandit.items():
        check_agents(bandit, experiment.agents)
        most = max(1, _COLUMNS_AT_ONCE * 10 // (max(10, bandit.arm_count) * min(whole.runs, whole.block_runs)))
        kinds: dict[str, list[tuple[Agent, tuple[int, int]]]] = {}
        for entry in points:
            kinds.setdefault("" if experiment.study.sweep else entry[0].kind, []).append(entry)
        for alike in kinds.values():
            # Each own agent takes a process for as long as its job lasts.
            size = 1 if any(isinstance(agent, OwnAgent) for agent, _ in alike) else most
            for start in range(0, len(alike), size):
                agents, places = zip(*alike[start : start + size], strict=True)
                plan.append((replace(whole, bandit=bandit, agents=agents), list(places)))
    return plan


def run_study(
    experiment: Experiment, check_stop: CheckStop = never_stop, cores: int | None = None
) -> Iterator[tuple[float, list[StudyCurve]]]:
    """Yields the share done and the curves, whose points are filled in as they finish."""
    study = experiment.study
    check_agents(experiment.bandit, experiment.agents)
    if study.from_step > experiment.steps:
        raise ExperimentError(
            f"study.from_step: must be from 1 to steps ({experiment.steps:,}), not {study.from_step:,}"
        )
    if study.sweep and any(agent.sweep for agent in experiment.agents):
        raise ExperimentError("study.sweep: sweep either the bandit or the agents, not both")
    curves = []
    for agent, name in zip(experiment.agents, curve_names(experiment), strict=True):
        sweep = study.sweep or agent.sweep
        values = sweep.values if sweep else (None,)
        means, errors = ({score: np.full(len(values), np.nan) for score in SCORES} for _ in range(2))
        curves.append(StudyCurve(name, sweep.key if sweep else None, values, means, errors))
    plan = _plan(experiment, curves)
    for progress in run_jobs([job for job, _ in plan], check_stop, cores):
        if progress.finished:
            for (place, point), outcome in zip(plan[progress.job][1], progress.outcomes, strict=True):
                for score, per_run in outcome.scores.items():
                    curves[place].errors[score][point] = standard_error(per_run)
                    curves[place].means[score][point] = per_run.mean()
        yield progress.share, curves
