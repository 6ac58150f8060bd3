"""The real window: how soon it answers, how fast it draws, and whether it ever stalls.

It needs a display of 1920×1080 or more; with none, it starts Xvfb if there is one.
"""

import itertools
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QSlider, QWidget

import banditgui
from banditgui import launch
from banditgui.export.jobs import REPORT, Export
from banditgui.scene.stage import Stage
from banditgui.scene.swarm_view import SwarmView
from banditgui.state.document import Origin
from banditgui.window import MainWindow
from banditgui.worker import Update
from benchmarks.measure import TEXTBOOK, Shape, best_time, judged, print_table, seconds, times
from core.spec.experiment import testbed

_ROOT = Path(__file__).parents[1]
# The app as it ships, watched from its own event loop.
_LAUNCH = """
import resource, sys, time
from banditgui import launch
from banditgui.cli import main as cli
show = launch.show_first_experiment
def watch(window, *rest):
    from PySide6.QtCore import QTimer
    show(window, *rest)
    session = window.session
    def moved():
        if session.playhead.step == 0: return
        session.playhead.moved.disconnect(moved)
        QTimer.singleShot(0, lambda: (window.repaint(), print(time.time(), flush=True)))
    def rested():
        used = time.process_time()
        def report():
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6 * (1 if sys.platform == "darwin" else 1024)
            print((time.process_time() - used) / 2, peak, flush=True)
            window.close()
        QTimer.singleShot(2000, report)
    session.playhead.moved.connect(moved)
    QTimer.singleShot(1000, lambda: session.playhead.nudge(1000))
    QTimer.singleShot(1500, rested)
launch.show_first_experiment = watch
cli.main([])
"""
_SMALL_PARENT = (
    "import subprocess, sys; subprocess.run(sys.argv[1:], check=True)"  # a child's peak starts at its parent's
)

Row = list[object]


def _limit(name: str, measured: float, limit: float) -> Row:
    text = f"{measured * 1000:.1f} ms" if measured < 0.05 else seconds(measured)
    return [name, judged(text, measured <= limit), seconds(limit)]


def _launch_rows() -> Iterator[Row]:
    results = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as home:
            environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
            command = [sys.executable, "-S", "-c", _SMALL_PARENT, sys.executable, "-c", _LAUNCH]
            started = time.time()
            output = subprocess.check_output(command, cwd=_ROOT, env=environment | {"XDG_DATA_HOME": home})
        moving, idle, megabytes = map(float, output.split())
        results.append((moving - started, idle, megabytes))
    taken, idle, megabytes = (median(column) for column in zip(*results, strict=True))
    yield _limit("launch → first curves moving", taken, 1)
    yield ["CPU when idle", judged(f"{idle:.2%}", idle < 0.005), "none"]
    yield ["peak memory, default experiment", judged(f"{megabytes:.0f} MB", megabytes <= 300), "300 MB"]


def _as_updates(export: Export) -> Iterator[Update]:
    return (Update(share, "") for share in export.run())


class _PaintCounter(QObject):
    def __init__(self, page: QWidget) -> None:
        super().__init__()
        self.paints = 0
        for scene in (*page.findChildren(Stage), *page.findChildren(SwarmView)):
            scene.installEventFilter(self)

    def eventFilter(self, scene: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            self.paints += 1
        return False


class _Bench:
    def __init__(self, home: Path) -> None:
        self.window = MainWindow(home)
        self.session = self.window.session
        self.open(testbed())
        self.window.setGeometry(0, 0, 1920, 1080)
        self.window.show()
        self.rest(0.5)

    def wait(self, done: Callable[[], object]) -> None:
        loop, poll = QEventLoop(), QTimer(timerType=Qt.TimerType.PreciseTimer, interval=2)
        poll.timeout.connect(lambda: loop.quit() if done() else None)
        poll.start()
        loop.exec()

    def rest(self, length: float) -> None:
        end = time.perf_counter() + length
        self.wait(lambda: time.perf_counter() > end)

    def idle(self) -> bool:
        return not any(source.worker.busy for source in self.session.sources)

    def open(self, experiment: banditgui.Experiment, **view: Any) -> None:
        self.session.document.open(experiment.changed(view=experiment.view.changed(paused=True, **view)), Origin())

    def until_drawn(self, act: Callable[[], object]) -> float:
        """From an action until its results are painted."""
        started = time.perf_counter()
        act()
        self.wait(self.idle)
        self.paint()
        return time.perf_counter() - started

    def paint(self) -> None:
        for _ in range(2):  # the redraw, then its paint
            QApplication.processEvents()

    def to_end(self) -> None:
        self.wait(self.idle)
        self.session.playhead.nudge(self.session.playhead.steps)
        self.rest(0.3)

    def frame(self, steps: range) -> float:
        taken = []
        for step in steps:
            started = time.perf_counter()
            self.session.playhead.seek(step)
            QApplication.processEvents()
            taken.append(time.perf_counter() - started)
            self.rest(0.004)
        return median(taken)

    def answer_rows(self) -> Iterator[Row]:
        self.to_end()
        row = self.window.findChild(QWidget, "agents.3.epsilon")
        slider = row.findChild(QSlider) if row else None
        assert slider
        slider.setSliderDown(True)
        previews, moves = [], []
        for position in range(20, 50, 2):
            started = time.perf_counter()
            slider.setValue(position)
            self.wait(lambda: self.session.simulations.averages.get(self.session.experiment.agents[2]))
            self.paint()
            previews.append(time.perf_counter() - started)
            self.wait(self.idle)
            self.paint()
            moves.append(time.perf_counter() - started)
            self.rest(0.05)
        slider.setSliderDown(False)
        yield _limit("slider moved → a labelled preview of its curve on screen", median(previews), 0.1)
        yield _limit("and the curve of all 2,000 runs", median(moves), 0.25)
        self.open(testbed(), tab="run", run_as="details")
        self.to_end()
        opened = [self.until_drawn(partial(self.session.set, "view.run", run)) for run in range(100, 2001, 190)]
        yield _limit("any run of the testbed opened, three agents", median(opened), 0.2)
        yield _limit("a step of its details drawn", self.frame(range(400, 500)), 0.016)

    def frame_rows(self) -> Iterator[Row]:
        self.window.toggle_presenting()
        agents = [{"kind": "epsilon-greedy", "epsilon": epsilon} for epsilon in (0, 0.01, 0.03, 0.1, 0.2, 0.4)]
        for shape in TEXTBOOK, Shape(4, 1_000_000, 10):
            self.open(shape.experiment(*agents))
            self.to_end()
            frame = self.frame(range(shape.steps // 100, shape.steps, shape.steps // 100))
            yield _limit(f"a presentation frame, six agents, {shape.steps:,} steps", frame, 0.016)
        self.window.toggle_presenting()

    def scene_rows(self) -> Iterator[Row]:
        """Frames are counted as they are painted, while it plays by itself."""
        self.window.toggle_presenting()
        bees = testbed().changed(story="gardens", bandit={"arms": [1, 2, 3]})
        for name, experiment, view in (
            ("the scene, beat by beat", testbed(), {"side_by_side": False, "speed": 1}),
            ("the scene, three agents in a flow", testbed(), {"speed": 100}),
            ("the swarm, 3 × 200 bees", bees, {"run_as": "swarm", "speed": 10}),
        ):
            self.open(experiment, tab="run", **view)
            self.wait(self.idle)
            self.rest(0.5)
            counter = _PaintCounter(self.window.page)
            self.session.playhead.play()
            self.rest(3)
            rate = counter.paints / 3
            self.session.playhead.pause()
            self.rest(1.5)
            used = time.process_time()
            loop = QEventLoop()
            QTimer.singleShot(1000, loop.quit)
            loop.exec()
            idle = time.process_time() - used
            yield [f"frames a second: {name}", judged(f"{rate:.0f}", rate >= 58), "60"]
            yield ["CPU once it is paused", judged(f"{idle:.2%}", idle < 0.005), "none"]
            counter.deleteLater()
        self.window.toggle_presenting()

    def gaps_between_ticks(self, length: float) -> list[float]:
        ticks = [time.perf_counter()]

        def tick() -> bool:
            ticks.append(time.perf_counter())
            return ticks[-1] - ticks[0] > length or self.idle()

        self.wait(tick)
        return [later - earlier for earlier, later in itertools.pairwise(ticks)]

    def stall_rows(self) -> Iterator[Row]:
        gaps: list[float] = []
        stops = []
        for shape in Shape(100_000, 1000, 10), Shape(100, 1_000_000, 10), Shape(2000, 5000, 1000):
            self.open(shape.experiment("epsilon-greedy", "ucb", "gradient"))
            self.rest(0.1)
            self.session.playhead.play()
            gaps += self.gaps_between_ticks(4)
            started = time.perf_counter()
            self.session.stop()
            self.session.simulations.averages.worker.join()
            stops.append(time.perf_counter() - started)
        yield _limit("event-loop stall while large jobs play: 99th percentile", float(np.quantile(gaps, 0.99)), 0.033)
        yield _limit("the longest stall", max(gaps), 0.1)
        yield _limit("Stop → the worker has ended, the slowest of those jobs", max(stops), 0.1)

    def export_rows(self, folder: Path) -> Iterator[Row]:
        noisy, gaps = Shape(1, 10_000, 10).experiment("epsilon-greedy"), []
        self.open(noisy)
        self.to_end()
        for what, name, limit in (("optimal", "plot.png", 1), ("optimal", "plot.pdf", 1), (REPORT, "report.html", 2)):
            in_hand = self.session.simulations.computed(finished=True)
            export = Export(what, folder / name, noisy, self.session.playing, in_hand)
            self.session.start_export(partial(_as_updates, export))
            gaps.append(self.gaps_between_ticks(60))
            yield _limit(f"one noisy run of 10,000 steps exported as {name}", sum(gaps[-1]), limit)
        yield _limit("the longest stall meanwhile", max(map(max, gaps)), 0.1)

    def job_rows(self) -> Iterator[Row]:
        shapes = (TEXTBOOK, Shape(1, 10_000, 3), Shape(100, 100_000, 10), Shape(100_000, 1000, 10))
        for shape in (*shapes, Shape(200, 5000, 1000), Shape(7777, 3333, 17)):
            experiment = shape.experiment("epsilon-greedy")
            with tempfile.TemporaryDirectory() as folder:
                banditgui.save(experiment, file := Path(folder, "job.toml"))
                command = [sys.executable, str(_ROOT / "main.py"), "run", str(file)]
                typed = best_time(partial(subprocess.run, command, capture_output=True, check=True), 3)
            called = best_time(partial(banditgui.run, experiment), 3)
            shown = min(self.until_drawn(partial(self.open, experiment.changed(seed=seed))) for seed in (1, 2))
            ratio = judged(times(shown / typed), shown <= 1.25 * typed)
            yield [shape, seconds(shown), seconds(typed), ratio, seconds(called), times(shown / called)]


def main() -> None:
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        if not shutil.which("xvfb-run"):
            print("### In the window\n\nThere is no display, and no xvfb-run.\n")
            return
        screen = ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24"]
        sys.exit(subprocess.run([*screen, sys.executable, "-m", "benchmarks.window"], cwd=_ROOT).returncode)
    launched = list(_launch_rows()) if sys.platform != "win32" else []
    collector = launch.prepare(launch.start_qt())
    with tempfile.TemporaryDirectory() as home:
        bench = _Bench(Path(home))
        print_table(
            "In the window",
            "At 1920×1080, drawn in software. Times are medians, and include painting.",
            ("", "measured", "target"),
            itertools.chain(
                launched,
                bench.answer_rows(),
                bench.frame_rows(),
                bench.scene_rows(),
                bench.stall_rows(),
                bench.export_rows(Path(home)),
            ),
        )
        print_table(
            "A job in the window",
            "ε-greedy, playback paused, from opening it until its curves and tables are drawn. The target is 1.25× the "
            "command line, whose time includes starting Python; the API's does not.",
            ("runs × steps × arms", "window", "command line", "ratio", "API", "ratio"),
            bench.job_rows(),
        )
        bench.session.close()
    del collector


if __name__ == "__main__":
    main()
