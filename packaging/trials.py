"""What an installed BanditGUI must be able to do. Each trial checks its result, or raises Failure."""

import csv
import os
import struct
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from screen import Failure, Screen, running, wait_for

# From the top of the Export menu. The tables are at its foot, below however many plots there are.
_TO_CURVES = ["Up"] * 5
_TO_FIRST_PLOT = ["Right", "Down"]
FILES = {
    "small.toml": "format = 1\nruns = 50\nsteps = 100\n[bandit]\narms = [{ mean = 0 }, { mean = 1 }, { mean = 9 }]\n"
    '[[agents]]\nkind = "random"\nname = "Dice"\n',
    "large.toml": 'format = 1\nruns = 100000\nsteps = 1000\n[[agents]]\nkind = "epsilon-greedy"\nname = "Many"\n',
    "bad.toml": "format = 1\nruns = many\n",
    "core.py": "THEIRS = True\n",  # the app has a package of this name
    # The app itself imports few of these.
    "student.py": "import bisect, cmath, dataclasses, decimal, heapq, itertools, math, random, statistics\n"
    "import numpy as np\n"
    "from core import THEIRS\n"
    "assert statistics.NormalDist().cdf(0) == 0.5 and np.linalg.inv([[2.0]]) == 0.5 and random.random() < 1\n"
    + (Path(__file__).resolve().parent.parent / "assets" / "agent_template.py").read_text(encoding="utf-8"),
}


def expect(holds: object, what: str) -> None:
    if not holds:
        raise Failure(f"expected {what}")


@dataclass
class App:
    command: Path
    launcher: Path
    folder: Path  # its working folder, and its home

    def environment(self, **more: str) -> dict[str, str]:
        """No Python on the PATH, and nothing else of the caller's that could lend it one."""
        windows = {name: os.environ[name] for name in ("SYSTEMROOT", "TEMP", "USERPROFILE") if name in os.environ}
        return {"PATH": str(self.folder / "nothing"), "HOME": str(self.folder), "LANG": "C.UTF-8", **windows, **more}

    def run(self, *arguments: str) -> str:
        command = [str(self.command), *arguments]
        done = subprocess.run(
            command, cwd=self.folder, env=self.environment(), capture_output=True, encoding="utf-8", timeout=300
        )
        expect(done.returncode == 0, f"`{' '.join(arguments)}` to succeed, but:\n{done.stderr}")
        return done.stdout

    @contextmanager
    def window(self, screen: Screen, program: Path, *arguments: str) -> Iterator[int]:
        environment = self.environment(DISPLAY=screen.display)
        with running(program, *arguments, cwd=self.folder, env=environment) as process:
            screen.wait_for_title("– BanditGUI")
            yield process.pid
            screen.press("ctrl+q")
            wait_for("the app to quit", lambda: process.poll() is not None)
            expect(process.returncode == 0, f"a clean exit, not status {process.returncode}")
        for log in self.folder.rglob("banditgui.log"):
            expect(not log.read_text("utf-8"), f"an empty log, not:\n{log.read_text('utf-8')}")


def _export(screen: Screen, keys: list[str], path: Path) -> Path:
    """Through File → Export. A window that is only just up may miss the keys, so it keeps asking."""

    def dialog_opens() -> bool:
        screen.press("alt+f", "e", *keys, "Return")
        with suppress(Failure):
            return wait_for("", lambda: screen.title().startswith(("Export", "Save")), 20)
        screen.press("Escape", "Escape", "Escape")  # or the next keys could land in any menu
        return False

    wait_for("the export dialog", dialog_opens, 120)
    screen.type(path.name)
    screen.press("Return")
    wait_for(path.name, path.exists)
    screen.wait_for_title("– BanditGUI")
    return path


def _last_steps(path: Path) -> dict[str, dict[str, str]]:
    return {row["agent"]: row for row in csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())}


def _helper_seconds(parent: int) -> float:
    """The most processor time that any one child has had."""
    ticks = [0]
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            fields = stat.read_text().rpartition(")")[2].split()
            ticks.append(int(fields[11]) if int(fields[1]) == parent else 0)
    return max(ticks) / os.sysconf("SC_CLK_TCK")


def run_and_export_from_the_command_line(app: App) -> None:
    expect("Dice" in app.run("run", "small.toml"), "the agent's scores")
    app.run("export", "small.toml", "command.csv", "--agent", "student.py")
    dice, student = _last_steps(app.folder / "command.csv").values()
    expect(float(dice["optimal"]) < 0.6 < float(student["optimal"]), "the student's agent to beat random choice")
    app.run("export", "small.toml", "plot.png")
    image = (app.folder / "plot.png").read_bytes()
    expect(struct.unpack(">2I", image[16:24]) == (2560, 1440) and len(image) > 30_000, "a PNG with a plot in it")
    app.run("export", "small.toml", "plot.pdf")
    expect(b"Inter" in (app.folder / "plot.pdf").read_bytes(), "the app's own font in the PDF")


def play_a_lesson(app: App, screen: Screen) -> None:
    with app.window(screen, app.launcher):
        icon = screen.ask("xprop", "-id", screen.ask("xdotool", "getactivewindow"), "32c", "_NET_WM_ICON")
        expect(str(0xFF14304D) in icon, "the icon's navy blue in the window's icon")
        screen.press("ctrl+Next")
        screen.wait_for_title("You play first")
        screen.press("ctrl+Next")
        screen.wait_for_title("The restaurant")
        screen.press("End")
        wait_for("the lesson to stand still at its end", lambda: not screen.is_moving())
        screen.press("r")
        wait_for("the lesson to play", lambda: all(screen.is_moving() for _ in range(3)))


def read_the_manual(app: App, screen: Screen) -> None:
    """A page that was left out of the build would be a fault in the log."""
    with app.window(screen, app.launcher):
        screen.press("alt+h", "g")
        screen.wait_for_title("BanditGUI manual")
        screen.press("Escape")
        screen.wait_for_title("– BanditGUI")


def run_a_large_job(app: App, screen: Screen) -> None:
    with app.window(screen, app.launcher, "large.toml") as pid:
        if len(os.sched_getaffinity(0)) > 1:
            wait_for("a helper process to take a share", lambda: _helper_seconds(pid) > 1)
        end = _last_steps(_export(screen, _TO_CURVES, app.folder / "large.csv"))["Many"]
    expect(end["runs"] == "100000" and end["step"] == "1000", f"all of the runs and steps, not {end}")
    expect(0.78 < float(end["optimal"]) < 0.82, f"the textbook's 80% of optimal pulls, not {end}")


def load_a_students_agent(app: App, screen: Screen) -> None:
    with app.window(screen, app.command, "small.toml", "--agent", "student.py"):
        shown = _last_steps(_export(screen, _TO_CURVES, app.folder / "window.csv"))
        screen.press("ctrl+z")  # takes the agent out again, so that quitting asks nothing
    expect(shown == _last_steps(app.folder / "command.csv"), f"the command line's numbers, not {shown}")


def export_a_pdf(app: App, screen: Screen) -> None:
    with app.window(screen, app.launcher, "small.toml"):
        path = _export(screen, _TO_FIRST_PLOT, app.folder / "window.pdf")
    text = " ".join(screen.ask("pdftotext", str(path), "-").split())
    expect("Average reward" in text and "Dice" in text, f"the plot's title and agent in the PDF, not: {text}")


def survive_a_bad_file(app: App, screen: Screen) -> None:
    with app.window(screen, app.launcher, "bad.toml"):
        expect("bad.toml" not in screen.title(), "the default experiment in its place")
