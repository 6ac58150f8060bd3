"""The functions behind `import banditgui` and the command line."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from core.agents.labels import labels
from core.arrays import Floats
from core.engine.jobs import Job, check_agents, run_jobs
from core.engine.loop import Task
from core.errors import ExperimentError
from core.io.loading import load, read_text
from core.io.writing import write_safely
from core.plugins.own_agent import with_file_allowed
from core.results.leaderboard import Standing, leaderboard
from core.results.outcome import Outcome
from core.results.replay import Trace, replay
from core.results.study import StudyCurve, run_study
from core.spec.experiment import Experiment
from core.spec.view import SCORES
from core.text import suggest

__all__ = ["Results", "build", "load", "run", "save", "study", "trace", "with_agent_file"]

OnProgress = Callable[[float], object]


def _ignore(share: float) -> None:
    pass


@dataclass(frozen=True)
class Results:
    experiment: Experiment
    agents: dict[str, Outcome]

    @property
    def best_value(self) -> Floats:
        return next(iter(self.agents.values())).best_value

    def leaderboard(self, by: str = "regret") -> list[Standing]:
        if by not in SCORES:
            raise ExperimentError(f'"{by}" is not a score; {suggest(by, SCORES)}', "by")
        return leaderboard(list(self.agents), [outcome.scores_to_rank for outcome in self.agents.values()], by)


def build(**keys: Any) -> Experiment:
    """An experiment from the keys of the file format, as dicts and lists."""
    return Experiment.from_data(keys).with_stages_checked()


def save(experiment: Experiment, path: str | os.PathLike[str]) -> None:
    """Saving over an experiment file keeps its comments."""
    from core.io.saving import as_toml

    original = ""
    with suppress(ExperimentError):
        original = read_text(Path(path))
    write_safely(Path(path), as_toml(experiment.with_stages_checked(), original))


def with_agent_file(experiment: Experiment, path: str | os.PathLike[str]) -> Experiment:
    """Allow a Python file to run: for the experiment's agents that name it, or else as one more agent."""
    return experiment.changed(agents=with_file_allowed(experiment.agents, Path(path)))


def run(
    experiment: Experiment, *, tables: bool = False, cores: int | None = None, progress: OnProgress = _ignore
) -> Results:
    for update in run_jobs([replace(Job.of(experiment), tables=tables)], cores=cores):
        progress(update.share)
    return Results(experiment, dict(zip(labels(experiment.agents), update.outcomes, strict=True)))


def study(experiment: Experiment, *, cores: int | None = None, progress: OnProgress = _ignore) -> dict[str, StudyCurve]:
    for share, curves in run_study(experiment, cores=cores):  # noqa: B007
        progress(share)
    return {curve.name: curve for curve in curves}


def trace(experiment: Experiment, run: int = 1, *, progress: OnProgress = _ignore) -> dict[str, Trace]:
    """One run, numbered from 1, with the tables of every step."""
    bandit, agents, steps = experiment.bandit, experiment.agents, experiment.steps
    if not 1 <= run <= experiment.runs:
        raise ExperimentError(f"must be from 1 to runs ({experiment.runs:,}), not {run:,}", "run")
    check_agents(bandit, agents)
    task = Task(bandit, agents, range(run - 1, run), steps, experiment.seed, experiment.script)
    for done, traces in replay(task, range(steps + 1)):  # noqa: B007
        progress(done / steps)
    return dict(zip(labels(agents), traces, strict=True))
