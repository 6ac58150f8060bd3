"""`banditgui export`. Drawing uses Qt offscreen; CSV needs no Qt."""

from pathlib import Path

from banditgui import api
from banditgui.export import tables
from banditgui.state.roster import only, roster
from core.errors import ExperimentError
from core.spec.experiment import Experiment
from core.spec.view import PLOTS

_IMAGES = ("png", "svg", "pdf")


def export(experiment: Experiment, path: Path, what: str | None, progress: api.OnProgress) -> None:
    suffix = path.suffix[1:].lower()
    allowed = [*tables.OF_RESULTS, "study"] if suffix == "csv" else [*PLOTS, "study"] if suffix in _IMAGES else []
    if suffix not in (*_IMAGES, "csv", "html"):
        raise ExperimentError(f"{path.name}: must end in .png, .svg, .pdf, .csv or .html")
    if what and what not in allowed:
        raise ExperimentError(f"--what: a .{suffix} file can hold {', '.join(allowed) or 'only the whole report'}")
    if not path.resolve().parent.is_dir():
        raise ExperimentError(f"{path}: cannot be written: there is no such folder")
    experiment = only(experiment, [entry for entry in roster(experiment.agents) if not entry.agent.hidden])
    swept = experiment.study.sweep or any(agent.sweep for agent in experiment.agents)
    if what == "study" and not swept:
        raise ExperimentError("--what study: nothing is swept; give an agent, or [study], a sweep")
    if suffix == "csv":
        if what == "study":
            tables.save(tables.study_rows(api.study(experiment, progress=progress)), path)
        else:
            tables.save(
                tables.OF_RESULTS[what or "curves"](api.run(experiment, tables=what == "tables", progress=progress)),
                path,
            )
        return

    from banditgui.launch import start_qt

    app = start_qt(offscreen=True)
    from banditgui.charts import images
    from banditgui.export import report
    from banditgui.theme.look import Look

    experiment = experiment.changed(view=experiment.view.changed(hide_truth=False))
    if suffix == "html":
        results = api.run(experiment, tables=True, progress=lambda share: progress(share / (2 if swept else 1)))
        report.save(
            results, api.study(experiment, progress=lambda share: progress(0.5 + share / 2)) if swept else None, path
        )
    else:
        if what == "study":
            figure = report.figure_of_study(experiment, api.study(experiment, progress=progress))
        else:
            figure = report.figure_of(what or "reward", api.run(experiment, tables=what == "shares", progress=progress))
        images.save(images.slide(figure, Look()), path)
    app.processEvents()
