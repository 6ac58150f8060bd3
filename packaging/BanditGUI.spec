"""The PyInstaller recipe, for Linux, Windows and macOS. `python start.py build` runs it."""

import sys
import tomllib
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF

HERE, WORK = Path(CONF["specpath"]), Path(CONF["workpath"])
ROOT = HERE.parent
sys.path.insert(0, str(HERE))

import contents  # noqa: E402
import icons  # noqa: E402
import notices  # noqa: E402

found = Analysis(
    [str(HERE / "entry.py")],
    pathex=[str(ROOT)],
    datas=[
        (str(ROOT / "assets"), "banditgui/assets"),
        (str(ROOT / "docs" / "*.md"), "banditgui/manual"),
        (str(ROOT / "docs" / "images"), "banditgui/manual/images"),
    ],
    hiddenimports=contents.hidden_imports(),
    excludes=list(contents.EXCLUDED),
)
binaries, datas = contents.without_unused(found.binaries, found.datas)

licences = WORK / "THIRD-PARTY-NOTICES.txt"
notices.write((source for _, source, _ in [*found.scripts, *found.pure, *binaries] if source), licences)
datas.append((licences.name, str(licences), "DATA"))

icons.write(ROOT / "assets" / "icon.svg", WORK)
icon = {"win32": str(WORK / "banditgui.ico"), "darwin": str(WORK / "banditgui.icns")}.get(sys.platform)

# On Windows a program with no console cannot print, so the command line gets a program of its own.
consoles = {"BanditGUI": False} | ({"banditgui-cli": True} if sys.platform == "win32" else {})
modules = PYZ(found.pure)
programs = [
    EXE(modules, found.scripts, exclude_binaries=True, name=name, console=console, icon=icon, upx=False)
    for name, console in consoles.items()
]
folder = COLLECT(*programs, binaries, datas, name="BanditGUI", upx=False)
if sys.platform == "darwin":
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    BUNDLE(folder, name="BanditGUI.app", icon=icon, bundle_identifier="org.banditgui.BanditGUI", version=version)
