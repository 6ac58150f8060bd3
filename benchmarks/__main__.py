"""Prints the benchmark's tables as Markdown."""

import argparse
import os
import platform
import subprocess
import sys
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from benchmarks import catalogue, classroom, command_line, peers, scaling
from core.engine.scheduler import usable_cores


def _window(quick: bool) -> None:
    """In a process of its own, clear of JAX's threads and memory."""
    subprocess.run([sys.executable, "-m", "benchmarks.window"], cwd=Path(__file__).parents[1], check=True)


_SECTIONS = {
    "baselines": peers.report,
    "catalogue": catalogue.report,
    "few-runs": scaling.report_few_runs,
    "cores": scaling.report_cores,
    "classroom": classroom.report,
    "command-line": command_line.report,
    "window": _window,
}


def _hardware() -> str:
    listing = Path("/proc/cpuinfo")
    lines = listing.read_text().splitlines() if listing.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "jax") if find_spec(name))
    return (
        f"{names[0] if names else platform.processor()} ({platform.machine()}), {usable_cores()} cores, "
        f"{platform.system()}, Python {platform.python_version()}, {libraries}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", metavar="SECTION", nargs="*", help=f"any of {', '.join(_SECTIONS)}; default all")
    parser.add_argument("--quick", action="store_true", help="fewer and shorter jobs")
    options = parser.parse_args()
    if unknown := [name for name in options.sections if name not in _SECTIONS]:
        parser.error(f"no section is called {unknown[0]}; choose from {', '.join(_SECTIONS)}")
    os.environ.setdefault("JAX_PLATFORMS", "cpu")
    print(f"Measured on {_hardware()}.\n", flush=True)
    for name in options.sections or _SECTIONS:
        _SECTIONS[name](options.quick)


if __name__ == "__main__":
    main()
