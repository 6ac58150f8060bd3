"""Uses the window at random while jobs run. The long form: python -m tests.banditgui.random_use --minutes 20"""

import argparse
import faulthandler
import gc
import multiprocessing
import random
import re
import sys
import tempfile
import threading
import time
import warnings
from collections import deque
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QDialog,
    QLineEdit,
    QListWidget,
    QMenu,
    QPushButton,
    QSlider,
    QTabBar,
    QTableView,
)

import banditgui
from banditgui import launch
from banditgui.charts.chart import Chart
from banditgui.panels.pasting import ReadingChooser
from banditgui.resources import ASSETS
from banditgui.widgets.painted import Painted
from tests.banditgui import driving
from tests.banditgui.driving import LEFT, Buttons, pump
from tests.banditgui.leaks import leaks, telling_words, text_of

TYPED = (
    "0",
    "1",
    "2",
    "3",
    "7",
    "45",
    "300",
    "0.01",
    "0,5",
    "1/6",
    "10%",
    "-3",
    "1e-9",
    "",
    "abc",
    "<b>",
    "=1+1",
    "0, 1",
    "1 2 3",
)
EXTREME = ("1000", "1000000", "1e12", "-1e12", "1e-300", "nan", "𝔘" * 300)
KEYS = (
    "Space",
    "Left",
    "Right",
    "Home",
    "End",
    "R",
    "H",
    "G",
    "F",
    "Esc",
    "1",
    "2",
    "V",
    "N",
    "S",
    "PgDown",
    "F5",
    "A",
    "Tab",
    "Ctrl+Z",
    "Ctrl+Z",
    "Ctrl+Y",
)
PASTED = ("A\t1\t2\nB\t0,5\t1", "0.2\n0.9\n0.9", "mean;sd\n1000000.01;0\n1000000;0", "5", "junk")
PASTED += ("A\t1,250\nB\t2", "[0.2, 0.6, 0.4]", "arm\treward\nA\t1\nB\t0\nA\t0", "name\tprobability\nx\t4%\ny\t5%")
EXPORTS = {"Save plot": "plot.svg", "Report": "report.html"}
EXPORTS |= dict.fromkeys(("Curves", "Tables", "Leaderboard", "Study"), "table.csv")
CHECKED_PULLS = 2e6


class RandomUser:
    def __init__(self, seed, folder, answers):
        self.random, self.folder, self.answers = random.Random(seed), folder, answers
        self.teacher = driving.Teacher(folder, answers, driving.SMALL)
        (folder / "agent.py").write_bytes((ASSETS / "agent_template.py").read_bytes())
        (folder / "bad.toml").write_text("runs = [")
        self.recent = deque(maxlen=12)
        self.curves_checked = self.pastes = self.hidden_views = self.hidden_exports = 0

    def act(self):
        actions = {
            self.type: 16, self.click: 16, self.pick: 12, self.slide: 10, self.press: 14, self.use_chart: 8,
            self.switch: 12, self.use_menu: 12, self.edit_arm: 5, self.select: 4, self.wait: 6, self.resize: 1,
            self.paste: 3, self.use_scene: 6, self.reopen: 0.2,
        }  # fmt: skip
        (action,) = self.random.choices(list(actions), list(actions.values()))
        self.recent.append(action.__name__)
        self.answers.button = self.random.choice([Buttons.Discard] * 4 + [Buttons.Cancel, Buttons.Save])
        self.answers.path = self.folder / "saved.toml"
        action()
        for dialog in self.teacher.window.findChildren(QDialog):
            dialog.close()
        pump()
        self.check_nothing_hidden_is_shown()

    def any(self, kind, wanted=lambda widget: True):
        found = [
            each
            for each in self.teacher.window.findChildren(kind)
            if each.isVisible() and each.isEnabled() and wanted(each)
        ]
        chosen = self.random.choice(found) if found else None
        self.recent.append(chosen and chosen.accessibleName())
        return chosen

    def text(self):
        self.recent.append(self.random.choice(EXTREME if self.random.random() < 0.08 else TYPED))
        return self.recent[-1]

    def point(self, widget):
        return QPoint(self.random.randrange(max(1, widget.width())), self.random.randrange(max(1, widget.height())))

    def type(self):
        if field := self.any(QLineEdit):
            driving.type_into(field, self.text())

    def click(self):
        if button := self.any(self.random.choice([QPushButton, QPushButton, QCheckBox])):
            self.trigger(button.menu()) if isinstance(button, QPushButton) and button.menu() else driving.click(button)

    def pick(self):
        if combo := self.any(QComboBox, QComboBox.count):
            driving.pick(combo, self.random.choice([combo.itemText(index) for index in range(combo.count())]))

    def slide(self):
        if slider := self.any(QSlider):
            driving.drag(slider, [self.point(slider) for _ in range(4)])

    def press(self):
        self.teacher.press(self.random.choice(KEYS))

    def use_chart(self):
        if not (chart := self.any(Chart)):
            return
        view, point, way = chart.viewport(), self.point(chart), self.random.randrange(4)
        if way == 0:
            QTest.mouseMove(view, point)
        elif way == 1:
            driving.wheel(view, point, self.random.choice([-240, 240, 2400]))
        else:
            driving.drag(view, [point, point if way == 2 else self.point(chart)], lambda: None)

    def use_scene(self):
        if scene := self.any(Painted):
            QTest.mouseClick(scene, LEFT, pos=self.point(scene))
            if menu := QApplication.activePopupWidget():
                menu.close()
                self.trigger(menu)

    def switch(self):
        if bar := self.any(QTabBar):
            self.teacher.tab(bar, bar.tabText(self.random.randrange(bar.count())))

    def use_menu(self):
        self.trigger(QMenu.menuInAction(self.random.choice(self.teacher.window.menuBar().actions())))

    def trigger(self, menu):
        action = self.random.choice(driving.menu_actions(menu))
        self.answers.text = self.text()
        text = action.text()
        self.recent.append(text)
        names = {"plot": "plot." + self.random.choice(["png", "svg", "pdf"]), "CSV": "table.csv", "HTML": "report.html"}
        names |= {"agent": "agent.py", "Open": self.random.choice(["saved.toml", "bad.toml", "experiment.toml"])}
        self.answers.path = self.folder / next((name for word, name in names.items() if word in text), "saved.toml")
        QApplication.clipboard().setText(self.random.choice(PASTED))
        self.reopen() if "Quit" in text else action.trigger()

    def edit_arm(self):
        if table := self.any(QTableView, lambda table: table.editTriggers()):
            row, column = self.random.randrange(table.model().rowCount()), self.random.randrange(4)
            if table.model().index(row, column).flags() & Qt.ItemFlag.ItemIsEditable:
                driving.edit_cell(table, row, column, self.text())

    def paste(self):
        self.teacher.window.setFocus()
        self.teacher.paste(self.random.choice(PASTED))
        if chooser := self.teacher.window.findChild(ReadingChooser):
            driving.click(self.random.choice(chooser.buttons))
        self.pastes += 1

    def select(self):
        if agents := self.any(QListWidget):
            QTest.mouseClick(agents.viewport(), LEFT, pos=self.point(agents.viewport()))

    def wait(self):
        pump(self.random.random() / 8)

    def resize(self):
        if not self.teacher.window.isFullScreen():
            self.teacher.window.resize(self.random.randrange(980, 1920), self.random.randrange(600, 1080))

    def reopen(self):
        self.teacher.leave()
        self.teacher = driving.Teacher(self.folder, self.answers, driving.SMALL)

    def check_nothing_hidden_is_shown(self):
        session = self.teacher.session
        if session.truth_hidden and session.view.tab != "play":  # a game is revealed by its own button
            assert not (found := leaks(self.teacher)), found
            self.hidden_views += 1

    def check_an_export_hides_the_truth(self):
        teacher, (action, name) = self.teacher, self.random.choice(list(EXPORTS.items()))
        teacher.session.document.set_view(hide_truth=True)
        teacher.session.edit(lambda _: {"title": "", "notes": ""})
        (self.folder / name).unlink(missing_ok=True)
        self.recent.append(action)
        if teacher.settle().session.exhibit.entries and (path := teacher.export(action, name)).exists():
            assert not (found := telling_words(text_of(path))), found
            self.hidden_exports += 1
        teacher.session.document.set_view(hide_truth=self.random.random() < 0.5)

    def check_nothing_is_stale(self):
        """Once the jobs end, the curves on screen are those of a fresh simulation of the open experiment."""
        teacher = self.teacher
        session, experiment = teacher.session, teacher.experiment
        weight = sum(60 if entry.agent.kind == "python" else 1 for entry in session.playable) * max(
            1, experiment.bandit.arm_count / 10
        )
        if max(experiment.runs, 300) * experiment.steps * weight > CHECKED_PULLS:
            session.edit(lambda _: {"runs": min(experiment.runs, 20), "steps": min(experiment.steps, 50)})
        session.document.set_view(tab="compare", plots=["regret", "reward"], regret="total", hide_truth=False)
        session.resume()
        shown = driving.curves(teacher.settle().page.plot_cards["regret"])
        entries = [entry for entry in session.playable if not session.problem(entry)]
        assert [label for label in shown if not re.fullmatch(r".*, pinned|Lai–Robbins|run \d", label)] == [
            entry.short for entry in entries
        ]
        if entries:
            fresh = banditgui.run(teacher.experiment.changed(agents=[entry.agent for entry in entries]))
            for entry, outcome in zip(entries, fresh.agents.values(), strict=True):
                assert np.array_equal(shown[entry.short], outcome.regret)
                self.curves_checked += 1


def resident_megabytes():
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    faulthandler.enable()
    warnings.simplefilter("error", RuntimeWarning)
    app = QApplication(driving.OFFSCREEN)
    collector, faults = launch.prepare(app), []

    def note_fault(*details):
        faults.append(details[1])
        print("after", list(user.recent), file=sys.stderr)
        sys.__excepthook__(*details)

    sys.excepthook = note_fault
    with tempfile.TemporaryDirectory() as folder:
        user = RandomUser(options.seed, Path(folder), driving.Answers(setattr))
        started, actions, minutes = time.monotonic(), 0, 0
        while time.monotonic() - started < 60 * options.minutes:
            try:
                for _ in range(40):
                    actions += 1
                    user.act()
                user.check_nothing_is_stale()
                user.check_an_export_hides_the_truth()
            except Exception:
                note_fault(*sys.exc_info())
            if time.monotonic() - started > 60 * minutes:
                minutes += 1
                print(
                    f"{actions:,} actions, {user.curves_checked:,} curves checked, {user.hidden_views:,} hidden views, "
                    f"{user.hidden_exports:,} hidden exports, {resident_megabytes():.0f} MB, "
                    f"{len(app.allWidgets())} widgets, {threading.active_count()} threads",
                    flush=True,
                )
        user.teacher.leave()
    driving.wait_until(lambda: threading.active_count() == 1 and not multiprocessing.active_children())
    print(f"{actions:,} actions, {len(faults)} faults, {len(app.allWidgets())} widgets and no thread or process left")
    del collector
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
