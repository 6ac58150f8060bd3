"""Starts Qt, or says why it cannot start, and opens the window."""

import ctypes
import gc
import os
import re
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from banditgui.resources import ASSETS
from core.errors import ExperimentError
from core.io.loading import parse, read_text
from core.spec.experiment import Experiment

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from banditgui.window import MainWindow

_DISPLAY_ADVICE = (
    "Start it from a desktop, or connect with `ssh -X`. Without a display, `banditgui run FILE` prints the results."
)
_DISPLAY_PLUGINS = {"DISPLAY": "libqxcb.so", "WAYLAND_DISPLAY": "libqwayland*.so"}
_MESSAGE_BOXES = (("zenity", "--error", "--no-markup", "--text"), ("kdialog", "--error"), ("xmessage", "-center"))
_M_ARENA_MAX = -8


def missing_library_advice(fault: str) -> str:
    found = re.search(r"(lib[\w.+-]+\.so[.\d]*): cannot open", fault)
    if not found:
        return f"Qt cannot start: {fault}"
    packages = dict(line.split() for line in (ASSETS / "linux-libraries.txt").read_text(encoding="utf-8").splitlines())
    advice = f"Qt cannot start, because the system library {found[1]} is missing."
    if found[1] in packages:
        # The loader names only the first that it misses.
        missing = {package for library, package in packages.items() if library == found[1] or _load_fault(library)}
        advice += f"\nOn Debian or Ubuntu: sudo apt-get install {' '.join(sorted(missing))}"
    else:
        advice += f"\nOn Debian or Ubuntu, `apt-file search {found[1]}` names the package to install."
    return f"{advice}\nOn Fedora: sudo dnf install '{found[1]}()(64bit)'"


def _load_fault(library: str | Path) -> str:
    try:
        ctypes.CDLL(str(library))
    except OSError as fault:
        return str(fault)
    return ""


def _why_qt_gave_up(messages: Sequence[str]) -> str:
    """Qt itself blames libxcb-cursor0, whichever library is missing, and even when none is."""
    from PySide6.QtCore import QLibraryInfo

    chosen = os.environ.get("QT_QPA_PLATFORM", "")
    if chosen and not (sys.platform == "linux" and chosen.startswith(("xcb", "wayland"))):
        return f"Qt cannot start with QT_QPA_PLATFORM={chosen}. Clear it with `unset QT_QPA_PLATFORM`."
    if sys.platform != "linux":
        return "Qt cannot start: " + "\n".join(messages)
    displays = {name: value for name in _DISPLAY_PLUGINS if (value := os.environ.get(name))}
    if not displays:
        return f"there is no display to open the window on. {_DISPLAY_ADVICE}"
    plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms")
    for name in displays:
        for plugin in plugins.glob(_DISPLAY_PLUGINS[name]):
            if fault := _load_fault(plugin):
                return missing_library_advice(fault)
    if not any(re.search("could not connect to display|Failed to create wl_display", each) for each in messages):
        return "Qt cannot start: " + "\n".join(messages)
    tried = " or ".join(f"{name}={value}" for name, value in displays.items())
    return f"no display answers at {tried}. {_DISPLAY_ADVICE}"


def _tell(fault: str, *, in_a_box: bool = False) -> None:
    """A launcher has no terminal to print to, and Qt is what failed, so the box is the system's own."""
    print(f"banditgui: {fault}", file=sys.stderr, flush=True)
    if not in_a_box or (sys.stderr and sys.stderr.isatty()):
        return
    import shutil
    import subprocess

    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, fault, "BanditGUI", 0x10)
    elif box := next((each for each in _MESSAGE_BOXES if shutil.which(each[0])), None):
        # The self-contained app points LD_LIBRARY_PATH at its own libraries, which other programs must not load.
        subprocess.run([*box, fault], env=os.environ | {"LD_LIBRARY_PATH": ""}, stderr=subprocess.DEVNULL)


def start_qt(*, offscreen: bool = False, from_terminal: bool = True) -> "QApplication":
    if offscreen and sys.platform == "linux":
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as fault:
        raise ExperimentError(missing_library_advice(str(fault))) from None
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    messages: list[str] = []

    def hold(kind: QtMsgType, context: object, message: str) -> None:
        messages.append(message)
        if kind == QtMsgType.QtFatalMsg:  # Qt aborts as soon as this returns, so no exception can carry the cause
            _tell(_why_qt_gave_up(messages), in_a_box=not from_terminal)
            os._exit(2)

    qInstallMessageHandler(hold)
    app = QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    for message in messages:
        print(message, file=sys.stderr)
    return app


def prepare(app: "QApplication") -> object:
    """Sets up the process for the window. Keep the result for as long as the app runs."""
    from pyqtgraph.util.garbage_collector import GarbageCollector

    app.setApplicationName("BanditGUI")
    app.setDesktopFileName("banditgui")
    app.setStyle("Fusion")
    # The window must not wait the default 5 ms for the GIL each time a worker holds it.
    sys.setswitchinterval(0.0005)
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
        # glibc would give each worker thread a heap of its own, and each heap would keep the most it ever held.
        libc.mallopt(_M_ARENA_MAX, 1)
    # Collecting in a worker would destroy Qt objects there, and crash. This collects on the window's thread only.
    return GarbageCollector(interval=2.0)


def show_first_experiment(
    window: "MainWindow", file: Path | None, agents: Sequence[Path], read: tuple[str, Experiment] | None = None
) -> None:
    """`read` is the file's text and what it says, if those are in hand."""
    from banditgui.state.document import Origin
    from banditgui.state.recovery import describe
    from core.spec.experiment import testbed

    files, drafts = window.files, window.files.recovery.orphans()
    if file:
        files.open(file, read and Origin(file.resolve(), read[0], None, read[1]))
    elif drafts:
        files.restore(drafts.pop(0))
    if not window.session.document.openings:
        fault = window.notice.message.text()
        window.session.document.open(testbed(), Origin())
        if fault:
            window.notice.tell(fault, True)
    elif drafts:
        news = f"{window.notice.message.text()} There is unsaved work on {describe(drafts[0])}{'' if file else ' too'}."
        window.notice.tell(news.strip(), offer=("Open it", lambda: files.restore(drafts[0])))
    for path in agents:
        window.open_any(path)


def open_window(file: Path | None, agents: Sequence[Path] = (), *, from_terminal: bool = True) -> int:
    """From a terminal a bad file is refused there. Otherwise the window opens and says what is wrong."""
    read = (text := read_text(file), parse(text, file)) if file and from_terminal else None
    gc.disable()
    app = start_qt(from_terminal=from_terminal)
    collector = prepare(app)
    from PySide6.QtCore import QStandardPaths

    from banditgui.app.faults import FaultReporter
    from banditgui.window import MainWindow

    home = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))
    window = MainWindow(home)
    FaultReporter(window, home / "banditgui.log").install()
    show_first_experiment(window, file, agents, read)
    if not (file or agents or window.session.document.unsaved):
        window.welcome.offer_once()
    window.show()
    gc.freeze()  # what exists now lives to the end, so collections need not walk it
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once; unsaved work is in its draft
    status = app.exec()
    window.session.close()
    del collector
    return status


def main() -> int:
    """For launchers that have no terminal."""
    try:
        return open_window(Path(sys.argv[1]) if sys.argv[1:] else None, from_terminal=False)
    except ExperimentError as fault:
        _tell(str(fault), in_a_box=True)
        return 2
