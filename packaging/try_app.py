"""Tries the packed app as a teacher would, with no Python on its PATH. It needs only the standard library.

The window is driven on Linux only. Elsewhere this tries the command line, and that the window stays open.
"""

import argparse
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import trials
from screen import Failure, private_screen, running
from trials import App, expect

DIST = Path(__file__).resolve().parent.parent / "dist"
TOOLS = {"Xvfb": "xvfb", "xdotool": "xdotool", "openbox": "openbox", "xprop": "x11-utils", "pdftotext": "poppler-utils"}


def unpack(folder: Path) -> App:
    archive = next(DIST.glob("BanditGUI-*"), None)
    if archive is None:
        raise Failure("there is no packed app in dist/. Run `python start.py build` first")
    home = folder / "My apps"
    home.mkdir()
    if sys.platform == "darwin":
        subprocess.run(["ditto", "-x", "-k", archive, home], check=True)
    else:
        shutil.unpack_archive(archive, home)
    notices = next(home.rglob("THIRD-PARTY-NOTICES.txt")).read_text(encoding="utf-8").lower()
    licences = ("lesser general public", "open font license", "python software foundation")
    for words in (*licences, "numpy", "pyqtgraph", "psutil"):
        expect(words in notices, f"'{words}' in the notices")
    if sys.platform == "win32":
        return App(home / "BanditGUI/banditgui-cli.exe", home / "BanditGUI/BanditGUI.exe", folder)
    if sys.platform == "darwin":
        program = home / "BanditGUI.app/Contents/MacOS/BanditGUI"
        return App(program, program, folder)
    subprocess.run([home / "BanditGUI/install.sh"], env={"HOME": str(folder), "PATH": "/usr/bin:/bin"}, check=True)
    entry = (folder / ".local/share/applications/banditgui.desktop").read_text(encoding="utf-8")
    return App(home / "BanditGUI/BanditGUI", Path(shlex.split(entry.partition("Exec=")[2])[0]), folder)


def keep_the_window_open(app: App) -> None:
    with running(app.launcher, cwd=app.folder, env=app.environment()) as process:
        time.sleep(10)
        expect(process.poll() is None, "the window to stay open")


def attempt(trial: Callable[..., None], *arguments: object) -> None:
    print(f"{trial.__name__.replace('_', ' ')} ... ", end="", flush=True)
    started = time.monotonic()
    trial(*arguments)
    print(f"ok ({time.monotonic() - started:.0f} s)")


def try_all(app: App, quick: bool) -> None:
    for name, text in trials.FILES.items():
        (app.folder / name).write_text(text, encoding="utf-8")
    attempt(trials.run_and_export_from_the_command_line, app)
    if sys.platform != "linux":
        attempt(keep_the_window_open, app)
        return
    longer = (trials.run_a_large_job, trials.load_a_students_agent, trials.export_a_pdf, trials.survive_a_bad_file)
    with private_screen(app.folder) as screen:
        for trial in (trials.play_a_lesson, trials.read_the_manual, *(() if quick else longer)):
            attempt(trial, app, screen)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--installed", metavar="BIN", type=Path, help="try the `banditgui` in this folder instead")
    parser.add_argument("--quick", action="store_true", help="only the command line, one lesson and the manual")
    options = parser.parse_args()
    if sys.platform == "linux" and not all(map(shutil.which, TOOLS)):
        sys.exit(f"This needs {', '.join(TOOLS)}. On Debian or Ubuntu: sudo apt-get install {' '.join(TOOLS.values())}")
    folder = Path(tempfile.mkdtemp(prefix="banditgui-trial-"))
    try:
        if scripts := options.installed and options.installed.resolve():
            try_all(App(scripts / "banditgui", scripts / "banditgui-window", folder), options.quick)
        else:
            try_all(unpack(folder), options.quick)
    except Failure as fault:
        sys.exit(f"FAILED: {fault}\nIts files are in {folder}")
    shutil.rmtree(folder, ignore_errors=True)
    print("The app passes every trial.")


if __name__ == "__main__":
    main()
