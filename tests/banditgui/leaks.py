"""Looks at all that a window shows, or a file holds, for whatever would give the true values away."""

import re

from PySide6.QtWidgets import QAbstractItemView, QComboBox, QLabel, QLineEdit

from banditgui.charts.chart import Chart
from banditgui.figures.figure import Area, Dots
from banditgui.pages.sweep_editor import SweepEditor
from banditgui.panels.script_editor import ScriptEditor
from banditgui.scene.stage import Stage
from banditgui.scene.strip import SceneStrip
from banditgui.scene.swarm_view import SwarmView
from banditgui.widgets.arm_table import ArmTable
from banditgui.widgets.painted import Painted
from tests.banditgui.driving import rows_of

_TELLING = re.compile(
    r"q\*|★|Δ|[Tt]rue[ _](?:rank|value,|means)|optimal|[Rr]egret|best[ _](?:possible|arm|value)|oracle|ceiling|,gap,\D"
)


def telling_words(text):
    return [text[max(0, found.start() - 30) : found.end() + 30] for found in _TELLING.finditer(text)]


def _words_of(chart):
    figure = chart.drawing.figure
    if figure.message:
        return []
    marks, axes = [*chart.drawing.marks, *chart.overlay], (figure.x, figure.y)
    starred = any(isinstance(mark, Dots) and mark.colour == chart.look.theme.best for mark in marks)
    violins = figure.x.names and any(isinstance(mark, Area) for mark in figure.marks)
    return [
        figure.title,
        figure.caption,
        *(word for axis in axes for word in (axis.label, *(axis.names or ()))),
        *(getattr(mark, part, "") for mark in marks for part in ("label", "end", "text")),
        "q*" if starred or violins or figure.changes else "",
    ]


def _words_of_scene(scene):
    if isinstance(scene, SceneStrip):
        return " ".join(run.entry.label for run in scene.session.exhibit.replays)
    if isinstance(scene, SwarmView):
        return " ".join(
            f"{flock.entry.label} {'q*' if flock.best is not None or flock.names[0] == '1st' else ''}"
            for flock in scene.flocks
        )
    knows = (each.truth is not None or each.best is not None or "q*" in each.table for each in scene.tableaux)
    return " ".join([*(each.label for each in scene.tableaux), "q*" if any(knows) else ""])


def leaks(teacher):
    """Of the page, the picture of the arms and the bandit's editor. A lesson's own words are the teacher's."""
    words = []
    for part in (teacher.page, teacher.sidebar.violins, teacher.sidebar.bandit):

        def shown(kind, part=part):
            return [each for each in part.findChildren(kind) if each.isVisible()]

        for chart in shown(Chart):
            chart.lay_out()
            words += _words_of(chart)
        words += [each.text() for each in shown(QLabel) + shown(QLineEdit) if not each.text().startswith("Left out")]
        words += [_words_of_scene(each) for each in shown(Stage) + shown(SwarmView) + shown(SceneStrip)]
        words += [each.currentText() for each in shown(QComboBox)]
        words += [each.accessibleName() for each in shown(Painted) if not isinstance(each.parent(), SweepEditor)]
        for table in (each for each in shown(QAbstractItemView) if each.inherits("QTableView")):
            if teacher.sidebar.bandit.findChild(ScriptEditor).isAncestorOf(table):  # the teacher's own numbers
                continue
            if part is not teacher.page:  # the table of the arms themselves
                words.append("q*")
                continue
            rows = rows_of(table)
            words += [*rows, *next(iter(rows.values()))] if isinstance(table, ArmTable) else [row[0] for row in rows]
            words += [str(table.model().headerData(at, table.horizontalHeader().orientation())) for at in range(9)]
    return telling_words(" ".join(words))


def text_of(path):
    """Less its pictures, which could spell any word."""
    return re.sub(r"base64,[^\"]*", "", path.read_text(encoding="utf-8"))
