"""Plots, tables and reports, from the window and from the command line."""

import csv
import html
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QApplication

import banditgui
from core.io.loading import parse
from tests.banditgui.driving import SMALL, choose, click, type_into, wait_until
from tests.helpers import ROOT

MAIN = ROOT / "main.py"


TRICKY = (
    SMALL.replace('kind = "ucb"', 'kind = "ucb"\nname = "=1+1"\nsweep = { key = "c", values = [1, 2] }')
    .replace('kind = "epsilon-greedy"', 'kind = "epsilon-greedy"\nname = "<b>&"')
    .replace('name = "A"', 'name = "@SUM(1)"')
    .replace(
        'title = "Small"',
        'title = "<script>"\nnotes = "**Bold** <script>x</script> ![](file:///x.png) [y](javascript:z)"',
    )
)


@pytest.fixture
def tricky(open_window):
    return open_window(TRICKY).finish()


def export(teacher, action, name):
    path = teacher.export(action, name)
    assert teacher.notice == f"Saved {name}."
    return path


def command_line(teacher, name, *options):
    command = [sys.executable, MAIN, "export", teacher.file, teacher.folder / name, *options]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def has_ink(image, ink):
    return any(
        image.pixelColor(x, y) == QColor(ink) for x in range(0, image.width(), 16) for y in range(image.height())
    )


def test_a_plot_is_saved_and_copied_at_slide_size(tricky):
    image = QImage(str(export(tricky, "Save plot", "plot.png")))
    assert image.size().toTuple() == (2560, 1440) and has_ink(image, "#0072b2")
    drawing = ElementTree.parse(export(tricky, "Save plot", "plot.svg"))
    texts = {element.text for element in drawing.iter("{http://www.w3.org/2000/svg}text")}
    assert {"Average reward", "Step", "Reward", "<b>&", "=1+1", "60"} <= {
        text.partition(":")[0].strip() for text in texts
    }
    assert b"/MediaBox [0 0 960" in export(tricky, "Save plot", "plot.pdf").read_bytes()
    choose(tricky.window.export_menu, "Copy plot")
    tricky.settle()
    assert QApplication.clipboard().image().size() == image.size()


def test_curves_as_csv_hold_the_results_and_no_formula(tricky):
    rows = read_csv(export(tricky, "Curves", "curves.csv"))
    outcome = banditgui.run(tricky.experiment).agents["=1+1"]
    assert [float(row["regret"]) for row in rows if row["agent"] == "'=1+1"] == outcome.regret.tolist()
    assert len(rows) == 120
    last = [
        row
        for row in read_csv(export(tricky, "Tables", "tables.csv"))
        if row["agent"] == "'=1+1" and row["step"] == "60"
    ]
    assert [(row["arm"], float(row["N"])) for row in last] == list(
        zip(["'@SUM(1)", "B", "C"], outcome.pulls, strict=True)
    )


@pytest.mark.parametrize("what", ["curves", "tables", "leaderboard", "study"])
def test_the_window_and_the_command_line_write_the_same_csv(tricky, what):
    tricky.view("Study")
    written = export(tricky, what.title(), "window.csv")
    assert command_line(tricky, "command.csv", "--what", what).returncode == 0
    assert written.read_bytes() == (tricky.folder / "command.csv").read_bytes()


def test_a_report_is_one_inert_file_that_reproduces_its_numbers(tricky):
    page = export(tricky, "Report", "report.html").read_text(encoding="utf-8")
    markup = re.sub(r"<pre>.*</pre>", "", page, flags=re.DOTALL)
    assert not re.search(r"<script|<b>|file:|javascript:", markup)
    assert {source[:22] for source in re.findall(r'src="([^"]*)', page)} == {"data:image/png;base64,"}
    assert "<td>&lt;b&gt;&amp;</td>" in page
    again = parse(html.unescape(re.search(r"<pre>(.*)</pre>", page, re.DOTALL)[1]))
    first, second = (banditgui.run(each).agents["=1+1"].regret.tolist() for each in (again, tricky.experiment))
    assert first == second


def test_the_command_line_draws_with_no_display(tricky):
    assert command_line(tricky, "study.png", "--what", "study").returncode == 0
    assert has_ink(QImage(str(tricky.folder / "study.png")), "#d55e00")
    assert command_line(tricky, "report.html").returncode == 0
    assert (tricky.folder / "report.html").read_text(encoding="utf-8").count("<img") == 5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["plot.docx"], "must end in"),
        (["a.csv", "--what", "reward"], "can hold curves"),
        (["no/a.png"], "no such folder"),
    ],
)
def test_a_bad_export_is_refused_by_name(tricky, arguments, cause):
    done = command_line(tricky, *arguments)
    assert done.returncode == 2 and cause in done.stderr and "Traceback" not in done.stderr


def test_the_command_line_exports_the_stage_and_agents_that_the_window_shows(open_window):
    hidden = '[[agents]]\nkind = "oracle"\nhidden = true\n[[lesson.stages]]\nsteps = 7'
    teacher = open_window(SMALL + hidden).settle()
    assert command_line(teacher, "command.csv").returncode == 0
    assert read_csv(export(teacher, "Curves", "window.csv")) == read_csv(teacher.folder / "command.csv")


def test_an_export_under_way_is_finished_before_the_app_ends(open_window):
    teacher = open_window(SMALL.replace("steps = 60", "steps = 20000")).settle()
    teacher.answers.path = teacher.folder / "curves.csv"
    choose(teacher.window.export_menu, "Curves")
    teacher.leave()
    assert len(teacher.answers.path.read_bytes().splitlines()) == 40_001


def test_an_export_simulates_what_is_missing_and_can_be_stopped(open_window):
    teacher = open_window(SMALL + 'tab = "study"').settle()
    assert len(read_csv(export(teacher, "Curves", "small.csv"))) == 120
    type_into(teacher.transport.fields["steps"], 1_000_000)
    type_into(teacher.transport.fields["runs"], 100_000)
    teacher.answers.path = teacher.folder / "endless.csv"
    choose(teacher.window.export_menu, "Curves")
    wait_until(teacher.window.status.isVisible)
    click(teacher.window.status.stop_button)
    assert teacher.notice == "The export was stopped, and nothing was saved."
    teacher.leave()
    assert not list(teacher.folder.glob("*endless*"))
