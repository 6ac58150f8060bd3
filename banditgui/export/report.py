"""A one-file HTML report: the plots, the leaderboard, and the experiment that reproduces them."""

import base64
import re
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path

from PySide6.QtGui import QTextDocument

from banditgui.api import Results
from banditgui.charts import images
from banditgui.figures.averages import Compared
from banditgui.figures.catalogue import compare_figure
from banditgui.figures.figure import Figure
from banditgui.figures.scores import study_figure
from banditgui.state.roster import chosen_among, roster
from banditgui.theme.look import Look
from banditgui.widgets.markdown import DIALECT
from core.io.loading import write_safely
from core.io.saving import as_toml
from core.plugins.own_agent import OwnAgent
from core.results.leaderboard import leaderboard_table, summary
from core.results.study import StudyCurve
from core.results.true_values import TruthHistory, course
from core.spec.experiment import Experiment, Lesson
from core.text import counted

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1b2430; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }
img { width: 100%; border: 1px solid #d3d9e2; border-radius: 6px; margin: .5rem 0; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { text-align: right; padding: .35rem .6rem; border-bottom: 1px solid #d3d9e2; }
th:first-child, td:first-child { text-align: left; }
td + td { white-space: nowrap; }
pre { background: #f2f4f7; padding: 1rem; border-radius: 6px; overflow-x: auto; }
.muted { color: #596474; }
"""


def figure_of(name: str, results: Results, means: TruthHistory | None = None) -> Figure:
    experiment = results.experiment
    entries = roster(experiment.agents)
    current = list(zip(entries, results.agents.values(), strict=True))
    chosen = chosen_among(entries, experiment.view.agent)
    if name == "means" and means is None:
        *_, means = course(experiment.bandit, experiment.seed, experiment.shown_run - 1, experiment.steps)
    return compare_figure(name, Compared(experiment, Look(), current), chosen, means)


def figure_of_study(experiment: Experiment, curves: Mapping[str, StudyCurve]) -> Figure:
    return study_figure(experiment, Look(), list(zip(roster(experiment.agents), curves.values(), strict=True)))


def _image(figure: Figure) -> str:
    encoded = base64.b64encode(images.as_bytes(images.slide(figure, Look()), "png")).decode()
    return f'<img alt="{escape(f"{figure.title}. {figure.caption}")}" src="data:image/png;base64,{encoded}">'


def _table(rows: Sequence[Sequence[str]]) -> str:
    lines = (
        "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row)
        for tag, row in zip(["th"] + ["td"] * len(rows), rows, strict=False)
    )
    return "<table>" + "".join(f"<tr>{line}</tr>\n" for line in lines) + "</table>"


def _notes(markdown: str) -> str:
    document = QTextDocument()
    document.setMarkdown(markdown, DIALECT)
    body = re.split(r"</?body[^>]*>", document.toHtml())[1]
    # The report is one inert file: it loads nothing, and links only to web pages.
    return re.sub(r'<img [^>]*>|<a href="(?!https?://)[^>]*>', "", body)


def _own_code(experiment: Experiment) -> str:
    programs = {each.file: each.program for each in experiment.agents if isinstance(each, OwnAgent) and each.program}
    return "".join(
        f"<p>It also needs this, saved as <code>{escape(name)}</code>.</p><pre>{escape(program.source)}</pre>"
        for name, program in programs.items()
    )


def save(
    results: Results,
    study: Mapping[str, StudyCurve] | None,
    path: Path,
    means: TruthHistory | None = None,
    left_out: str = "",
) -> None:
    experiment = results.experiment
    experiment = experiment.changed(view=experiment.view.changed(hide_truth=False), lesson=Lesson())
    results = Results(experiment, results.agents)
    names = [
        "arms",
        *(["means"] if experiment.bandit.drift else []),
        "reward",
        "optimal",
        "regret",
        *experiment.view.plots,
    ]
    figures = [figure_of(name, results, means) for name in dict.fromkeys(names)]
    figures += [figure_of_study(experiment, study)] if study else []
    by = experiment.view.rank_by
    standings = results.leaderboard(by)
    title = escape(experiment.title or "A bandit experiment")
    sizes = f"{counted(experiment.runs, 'run')} × {counted(experiment.steps, 'step')}, seed {experiment.seed}"
    page = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{_STYLE}</style>
<h1>{title}</h1>
<p class="muted">{sizes}. Made with BanditGUI.</p>
{_notes(experiment.notes) if experiment.notes else ""}
<h2>Who won?</h2>
<p>{escape(summary(standings, experiment.runs))}</p>
{f"<p><strong>{escape(left_out)}</strong></p>" if left_out else ""}
{_table(leaderboard_table(standings, by))}
<p class="muted">± gives a 95% interval. Differences from the leader are paired run by run.</p>
<h2>Plots</h2>
{"".join(_image(figure) for figure in figures if not figure.message)}
<h2>The experiment</h2>
<p>To get the same numbers, save this as <code>experiment.toml</code> and open it in BanditGUI.</p>
<pre>{escape(as_toml(experiment))}</pre>
{_own_code(experiment)}
</html>
"""
    write_safely(path, page)
