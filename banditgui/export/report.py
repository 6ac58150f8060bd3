"""A one-file HTML report: the plots, the leaderboard, and the experiment that reproduces them."""

import base64
import re
from collections.abc import Iterator, Sequence
from functools import partial
from html import escape
from pathlib import Path

from PySide6.QtGui import QTextDocument

from banditgui.charts.images import Slide
from banditgui.figures.catalogue import compare_figure
from banditgui.figures.figure import Figure
from banditgui.figures.scores import study_figure
from banditgui.state.exhibit import Exhibit
from banditgui.state.roster import in_their_colours
from banditgui.theme.look import Look
from banditgui.widgets.markdown import set_markdown
from banditgui.worker import on_window_thread
from core.io.saving import as_toml
from core.io.writing import write_safely
from core.results.leaderboard import about_intervals, leaderboard_table, summary
from core.spec.experiment import Lesson
from core.text import counted

_NOT_IN_HTML = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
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


def figure_named(name: str, exhibit: Exhibit) -> Figure:
    return study_figure(exhibit, Look()) if name == "study" else compare_figure(name, exhibit, Look())


def _image(figure: Figure) -> str:
    encoded = base64.b64encode(Slide(figure).as_bytes("png")).decode()
    return f'<img alt="{escape(f"{figure.title}. {figure.caption}")}" src="data:image/png;base64,{encoded}">'


def _table(rows: Sequence[Sequence[str]]) -> str:
    lines = (
        "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row)
        for tag, row in zip(["th"] + ["td"] * len(rows), rows, strict=False)
    )
    return "<table>" + "".join(f"<tr>{line}</tr>\n" for line in lines) + "</table>"


def _notes(markdown: str) -> str:
    document = QTextDocument()
    set_markdown(document, markdown)
    body = re.split(r"</?body[^>]*>", document.toHtml())[1]
    # The report is one inert file: it loads nothing, and links only to web pages.
    return re.sub(r'<img [^>]*>|<a href="(?!https?://)[^>]*>', "", body)


def _how_to_repeat_it(exhibit: Exhibit) -> str:
    if exhibit.experiment is None:
        return "<p>The experiment is left out, since its true values are hidden.</p>"
    chosen = exhibit.entries.index(exhibit.chosen) + 1 if exhibit.chosen else 1
    view = exhibit.experiment.view.changed(agent=chosen, pinned=None)
    experiment = exhibit.experiment.changed(agents=in_their_colours(exhibit.entries), view=view, lesson=Lesson())
    programs = dict(filter(None, (agent.code for agent in experiment.agents)))
    return (
        "<p>To get the same numbers, save this as <code>experiment.toml</code> and open it in BanditGUI.</p>\n"
        f"<pre>{escape(as_toml(experiment))}</pre>\n"
    ) + "".join(
        f"<p>It also needs this, saved as <code>{escape(name)}</code>.</p><pre>{escape(source)}</pre>"
        for name, source in programs.items()
    )


def save(exhibit: Exhibit, path: Path, left_out: str = "") -> Iterator[float]:
    """Yields the share done."""
    drifts = exhibit.bandit and exhibit.bandit.drift
    names = ["arms", *(["means"] if drifts else []), "reward", "optimal", "regret", *exhibit.view.plots]
    names = list(dict.fromkeys([*names, *(["study"] if exhibit.study else [])]))
    images = []
    for done, name in enumerate(names):
        yield done / len(names)
        if not (figure := figure_named(name, exhibit)).message:
            images.append(_image(figure))
    by, standings = exhibit.view.rank_by, exhibit.leaderboard()
    title = escape(exhibit.title or "A bandit experiment")
    sizes = f"{counted(exhibit.runs, 'run')} × {counted(exhibit.steps, 'step')}, seed {exhibit.seed}"
    page = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{_STYLE}</style>
<h1>{title}</h1>
<p class="muted">{sizes}. Made with BanditGUI.</p>
{on_window_thread(partial(_notes, exhibit.notes)) if exhibit.notes else ""}
<h2>Who won?</h2>
<p>{escape(summary(standings, exhibit.runs))}</p>
{f"<p><strong>{escape(left_out)}</strong></p>" if left_out else ""}
{_table(leaderboard_table(standings, by))}
<p class="muted">Differences from the leader are paired run by run. {about_intervals(standings)}</p>
<h2>Plots</h2>
{"".join(images)}
<h2>The experiment</h2>
{_how_to_repeat_it(exhibit)}
</html>
"""
    write_safely(path, _NOT_IN_HTML.sub(" ", page))
