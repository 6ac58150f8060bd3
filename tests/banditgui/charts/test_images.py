"""Plots as files."""

import json
import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.banditgui.driving import curves
from tests.helpers import ROOT

SVG = "{http://www.w3.org/2000/svg}"
EXPORTING_COPY = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from tests.banditgui import driving
app = QApplication(["banditgui", "-platform", "offscreen:configfile=screen.json"])
teacher = driving.Teacher(Path.cwd(), driving.Answers(setattr), driving.SMALL).finish()
teacher.export("Save plot", "plot.svg")
teacher.leave()
"""


def words(path):
    """Each text of an SVG file, with where it stands (the last, of two that are alike)."""
    found = {}
    for group in ElementTree.parse(path).iter(f"{SVG}g"):
        for text in group.findall(f"{SVG}text"):
            a, b, c, d, e, f = map(float, group.get("transform").removeprefix("matrix(").rstrip(")").split(","))
            x, y = float(text.get("x")), float(text.get("y"))
            found[text.text.strip()] = (a * x + c * y + e, b * x + d * y + f)
    return found


def test_exported_axes_are_the_same_on_a_screen_of_72_dpi(teacher, tmp_path):
    usual, folder = words(teacher.finish().export("Save plot", "plot.svg")), tmp_path / "mac"
    folder.mkdir()
    screen = {"width": 1440, "height": 900, "logicalDpi": 72, "logicalBaseDpi": 72, "dpr": 2}
    (folder / "screen.json").write_text(json.dumps({"screens": [screen]}))
    subprocess.run(
        [sys.executable, "-c", EXPORTING_COPY], cwd=folder, env=os.environ | {"PYTHONPATH": str(ROOT)}, check=True
    )
    assert {"0", "30", "60", "Step", "Reward"} <= usual.keys()
    assert words(folder / "plot.svg") == {text: pytest.approx(place, abs=2) for text, place in usual.items()}


def test_a_control_character_in_a_name_gives_a_valid_file(open_window):
    teacher = open_window('runs = 2\nsteps = 5\n[[agents]]\nkind = "ucb"\nname = "a\\u001bb"').finish()
    assert any(re.match("a.?b", text) for text in words(teacher.export("Save plot", "plot.svg")))


def test_a_noisy_curve_is_exported_with_no_more_points_than_the_picture_can_show(open_window):
    teacher = open_window('runs = 1\nsteps = 100000\n[[agents]]\nkind = "epsilon-greedy"').finish()
    drawing = ElementTree.parse(teacher.export("Save plot", "plot.svg"))
    points = sum(each.get("d", each.get("points", "")).count(",") for each in drawing.iter())
    assert 100 < points < 5000


def test_an_export_holds_nothing_past_the_playhead(teacher):
    teacher.session.playhead.hold_at(20)
    teacher.answers.path = teacher.folder / "regret.svg"
    teacher.page.plot_cards["regret"].save()
    found, regret = words(teacher.settle().answers.path), curves(teacher.page.plot_cards["regret"])["UCB"]
    assert found[f"UCB:  {regret[19]:.1f}"][0] < found["Step"][0]
    lines = [
        each for each in ElementTree.parse(teacher.answers.path).iter(f"{SVG}path") if each.get("d").count("L") > 15
    ]
    assert lines and all(each.get("d").count("L") <= 40 for each in lines)  # a band has two edges
