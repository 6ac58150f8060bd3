"""Drafts of unsaved work."""

import subprocess
import sys

from tests.banditgui.driving import choose, click, wait_until
from tests.helpers import ROOT

EDITING_COPY = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from tests.banditgui import driving
app = QApplication(driving.OFFSCREEN)
teacher = driving.Teacher(Path(sys.argv[1]), None, driving.SMALL)
driving.type_into(teacher.transport.fields["seed"], sys.argv[2])
drafts = teacher.folder / "home/drafts"
driving.wait_until(lambda: any(f'"seed": {sys.argv[2]}' in path.read_text() for path in drafts.glob("*.json")))
print("edited", flush=True)
app.exec()
"""


def test_work_comes_back_after_a_kill_but_is_not_taken_from_a_living_copy(open_window, tmp_path):
    def start(seed):
        command = [sys.executable, "-c", EDITING_COPY, tmp_path, str(seed)]
        copy = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT)
        assert copy.stdout.readline() == "edited\n"
        return copy

    with start(11) as first, start(22) as second:
        try:
            assert open_window().experiment.title == "The ten-armed testbed"
        finally:
            for copy in (first, second):
                copy.kill()
    teacher = open_window()
    assert (teacher.experiment.seed, teacher.session.document.origin.path) == (22, tmp_path / "experiment.toml")
    assert teacher.window.isWindowModified()
    click(teacher.window.notice.offer_button)
    assert (teacher.experiment.seed, teacher.answers.questions) == (11, [])
    teacher.press("Ctrl+S")
    choose(teacher.window.recent_menu, "Unsaved work: experiment.toml")
    assert teacher.experiment.seed == 22
    teacher.leave()
    assert list(tmp_path.glob("home/drafts/*")) == []


def test_a_damaged_draft_is_set_aside(open_window, tmp_path):
    (tmp_path / "home/drafts").mkdir(parents=True)
    (tmp_path / "home/drafts/old.json").write_text("{")
    teacher = open_window()
    assert "could not be restored" in teacher.notice and teacher.experiment.agents
    assert (tmp_path / "home/drafts/old.damaged").exists()


def test_the_window_says_when_it_can_keep_no_draft(teacher):
    (teacher.folder / "home").mkdir(exist_ok=True)
    (teacher.folder / "home/drafts").write_text("in the way")
    teacher.add_agent("Greedy")
    wait_until(lambda: "no draft can be kept" in teacher.notice)
    assert len(teacher.experiment.agents) == 3
