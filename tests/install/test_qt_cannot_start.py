"""Where Qt cannot start, the message names the real cause and its cure. Each test starts the real app."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="displays and system libraries are Linux's concern")

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, str(ROOT / "main.py")]
LAUNCHER = [sys.executable, "-c", "from banditgui.launch import main; raise SystemExit(main())"]


def refusal(command, folder, **settings):
    kept = {name: value for name, value in os.environ.items() if not name.endswith(("DISPLAY", "QT_QPA_PLATFORM"))}
    environment = kept | {"XDG_DATA_HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)} | settings
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2, done.stderr
    assert "Traceback" not in done.stderr
    assert "xcb-cursor" not in done.stderr  # Qt's own guess
    return done.stderr


@pytest.fixture
def dead_display(tmp_path):
    """A socket's path, with nothing there. A display number could be somebody's, and is also tried over TCP."""
    return str(tmp_path / "gone:0")


def lacking(libraries, folder):
    """A prefix for a command. In a mount namespace of its own, links to all but `libraries` cover their folder."""
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:
        pytest.skip("mount namespaces are not allowed here")
    system = next(Path("/usr").glob(f"lib*/**/{libraries[0]}")).parent
    real, cover = folder / "real", folder / "cover"
    real.mkdir()
    cover.mkdir()
    for name in {each.name for each in system.iterdir()} - set(libraries):
        (cover / name).symlink_to(real / name)
    script = 'mount --rbind "$1" "$2" && mount --bind "$3" "$1" && shift 3 && exec "$@"'
    return ["unshare", "-rm", "sh", "-c", script, "sh", system, real, cover]


def test_no_display(tmp_path):
    message = refusal(COMMAND, tmp_path)
    assert "there is no display" in message
    assert "ssh -X" in message
    assert "banditgui run FILE" in message


@pytest.mark.parametrize("variable", ["DISPLAY", "WAYLAND_DISPLAY"])
def test_a_dead_display_is_named(tmp_path, dead_display, variable):
    message = refusal(COMMAND, tmp_path, **{variable: dead_display})
    assert f"no display answers at {variable}={dead_display}" in message


def test_an_unknown_platform_is_named(tmp_path):
    assert "unset QT_QPA_PLATFORM" in refusal(COMMAND, tmp_path, QT_QPA_PLATFORM="nonsense")


@pytest.mark.parametrize(
    ("libraries", "packages"),
    [
        (["libxcb-icccm.so.4"], "libxcb-icccm4"),
        (["libEGL.so.1"], "libegl1"),
        (["libEGL.so.1", "libxcb-keysyms.so.1"], "libegl1 libxcb-keysyms1"),
    ],
)
def test_a_missing_library_is_named_with_its_package(tmp_path, dead_display, libraries, packages):
    message = refusal(lacking(libraries, tmp_path) + COMMAND, tmp_path, DISPLAY=dead_display)
    assert f"{libraries[0]} is missing" in message
    assert f"sudo apt-get install {packages}\n" in message


def test_results_need_no_library_of_qt(tmp_path):
    command = [*lacking(["libEGL.so.1"], tmp_path), *COMMAND, "run", ROOT / "assets/lessons/restaurant.toml"]
    assert subprocess.run(command, capture_output=True).returncode == 0


def test_a_launcher_shows_the_cause_in_a_box(tmp_path):
    box = tmp_path / "zenity"
    box.write_text('#!/bin/sh\necho "$@" > "$0.shown"\n')
    box.chmod(0o755)
    refusal(LAUNCHER, tmp_path, PATH=str(tmp_path))
    assert "there is no display" in (tmp_path / "zenity.shown").read_text()
