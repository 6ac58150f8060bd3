"""`banditgui export`. Drawing uses Qt offscreen; CSV needs no Qt."""

from pathlib import Path

from banditgui.api import OnProgress
from banditgui.export.jobs import REPORT, Export
from banditgui.export.tables import TABLES
from banditgui.state.exhibit import disclosed_view
from banditgui.state.roster import roster
from core.engine.jobs import check_agents
from core.errors import ExperimentError
from core.spec.experiment import Experiment
from core.spec.view import PLOTS

_HOLDS = {"csv": list(TABLES), "html": [REPORT]} | {suffix: [*PLOTS, "study"] for suffix in ("png", "svg", "pdf")}


def _is_hidden(what: str, experiment: Experiment) -> bool:
    everything = experiment.view.changed(plots=list(PLOTS), tables="mean")
    shown = disclosed_view(experiment.changed(view=everything, runs=2))  # one run has no mean to show
    return shown.tables != "mean" if what == "tables" else what in PLOTS and what not in shown.plots


def export(experiment: Experiment, path: Path, what: str | None, reveal: bool, progress: OnProgress) -> None:
    suffix = path.suffix[1:].lower()
    if suffix not in _HOLDS:
        raise ExperimentError("must end in .png, .svg, .pdf, .csv or .html", source=path.name)
    if what and what not in _HOLDS[suffix]:
        allowed = "only the whole report" if suffix == "html" else ", ".join(_HOLDS[suffix])
        raise ExperimentError(f"a .{suffix} file can hold {allowed}", "--what")
    if not path.resolve().parent.is_dir():
        raise ExperimentError("cannot be written: there is no such folder", source=path)
    entries = [entry for entry in roster(experiment.agents) if not entry.agent.hidden]
    check_agents(experiment.bandit, [entry.agent for entry in entries])
    view = experiment.view.changed(tab="compare", **({"hide_truth": False} if reveal else {}))
    experiment, what = experiment.changed(view=view), what or _HOLDS[suffix][0]
    if _is_hidden(what, experiment):
        raise ExperimentError(f"{what} would give away the true values that the file hides; add --reveal", "--what")
    if suffix != "csv":
        from banditgui.launch import start_qt

        start_qt(offscreen=True)
    for share in Export(what, path, experiment, entries).run():
        progress(share)
