"""An export, from the window or the command line: it simulates whatever is missing, and writes the file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from banditgui.export import tables
from banditgui.state.exhibit import Computed, Exhibit, disclosed_view
from banditgui.state.roster import Entry
from core.engine.jobs import Job, run_jobs
from core.engine.loop import Task
from core.errors import ExperimentError
from core.io.writing import write_safely
from core.results.replay import detailed_steps, replay
from core.results.study import run_study
from core.results.true_values import truth_history
from core.spec.experiment import Experiment

REPORT = "report"


@dataclass(frozen=True)
class Export:
    what: str  # a table, a plot, or REPORT
    path: Path
    experiment: Experiment
    entries: Sequence[Entry]
    in_hand: Computed = field(default_factory=Computed)
    left_out: str = ""

    def run(self) -> Iterator[float]:
        """Yields the share done."""
        if not self.entries:
            raise ExperimentError("There are no agents to export.")
        computed = self.in_hand
        missing = self._missing()
        for done, (name, simulate) in enumerate(missing.items()):
            for share, results in simulate():  # noqa: B007
                yield (done + share) / (len(missing) + 1)
            computed = replace(computed, **{name: results})
        for share in self._write(Exhibit(self.experiment, self.entries, computed)):
            yield (len(missing) + share) / (len(missing) + 1)

    def _missing(self) -> dict[str, Callable[[], Iterator[tuple[float, Any]]]]:
        """For each part of Computed that it needs and lacks, what yields the share done and that part so far."""
        agents = tuple(entry.agent for entry in self.entries)
        experiment, ids = self.experiment.model_copy(update={"agents": agents}), [agent.id for agent in agents]
        bandit, steps, seed, run = experiment.bandit, experiment.steps, experiment.seed, experiment.shown_run - 1
        view, what = disclosed_view(experiment), self.what
        plots = {"arms", "means", *view.plots} if what == REPORT else {what}
        if what == "study" and not experiment.has_sweep:
            raise ExperimentError(
                "There is no study to export: nothing is swept. Give an agent, or the bandit, a sweep."
            )

        def by_id(results: Sequence[Any]) -> dict[int, Any]:
            return dict(zip(ids, results, strict=False))

        job = replace(Job.of(experiment), tables=bool(plots & {"tables", "shares", "quantity"}))
        task = Task(bandit, agents, range(run, run + 1), steps, seed, experiment.script)
        ways: dict[str, Callable[[], Iterator[tuple[float, Any]]]] = {}
        if what not in ("study", "arms", "means"):
            ways["averages"] = lambda: ((each.share, by_id(each.outcomes)) for each in run_jobs([job]))
        if what == "study" or (what == REPORT and experiment.has_sweep):
            ways["study"] = lambda: ((share, by_id(curves)) for share, curves in run_study(experiment))
        if "quantity" in plots and view.quantity_of == "run":
            ways["replays"] = lambda: (
                (done / steps, by_id(each)) for done, each in replay(task, detailed_steps(steps, bandit.arm_count))
            )
        missing = {name: way for name, way in ways.items() if not set(ids) <= set(getattr(self.in_hand, name))}
        if bandit.drift and plots & {"arms", "means"} and not self.in_hand.history:
            missing["history"] = lambda: (
                (each.steps[-1] / steps, each) for each in truth_history(bandit, seed, run, steps)
            )
        return missing

    def _write(self, exhibit: Exhibit) -> Iterator[float]:
        suffix = self.path.suffix[1:].lower()
        if suffix == "csv":
            yield from tables.save(self.what, exhibit, self.path)
            return
        # These load Qt, which a table does without.
        from banditgui.charts.images import Slide
        from banditgui.export import report

        if self.what == REPORT:
            yield from report.save(exhibit, self.path, self.left_out)
            return
        figure = report.figure_named(self.what, exhibit)
        if figure.message:
            raise ExperimentError(f"{figure.title}: {figure.message}")
        write_safely(self.path, Slide(figure).as_bytes(suffix))
