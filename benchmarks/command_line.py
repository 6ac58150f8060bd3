"""Whole commands in fresh processes: their time from launch to exit, and their peak memory."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import banditgui
from benchmarks.classroom import figure_2_6
from benchmarks.measure import Shape, judged, print_table, seconds
from core.spec.experiment import testbed

_MAIN = Path(__file__).parents[1] / "main.py"
# A child's peak starts at its parent's size, so a small process stands between the benchmark and the command.
_WEIGH = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024))
"""


def _measure(command: str, experiment: banditgui.Experiment, *options: str, tries: int = 1) -> tuple[float, float]:
    """Seconds, and the megabytes of the largest process."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    results = []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "experiment.toml")
        banditgui.save(experiment, file)
        line = [sys.executable, "-S", "-c", _WEIGH, sys.executable, str(_MAIN), command, str(file), *options]
        for _ in range(tries):
            started = time.perf_counter()
            megabytes = float(subprocess.check_output(line, env=environment))
            results.append((time.perf_counter() - started, megabytes))
    return min(results)


def _rows(quick: bool) -> Iterator[list[object]]:
    def row(name: str, measured: tuple[float, float], limit: float | None = None) -> list[object]:
        taken, megabytes = measured
        memory = judged(f"{megabytes:.0f} MB", limit is None or megabytes <= limit)
        return [name, seconds(taken), memory, f"{limit:.0f} MB" if limit else ""]

    default = testbed()
    yield row("start-up: one run of one step", _measure("run", default.changed(runs=1, steps=1), tries=4))
    usual = _measure("run", default, tries=3)
    yield row("the default experiment", usual, 150)
    yield row("with `--json`", _measure("run", default, "--json", tries=3), 150)
    yield row("with ten times the runs", _measure("run", default.changed(runs=20_000)), usual[1] + 30)
    yield row("with ten times the steps", _measure("run", default.changed(steps=10_000)), usual[1] + 30)
    if quick:
        return
    for shape in Shape(1, 10_000, 3), Shape(100, 100_000, 10), Shape(100_000, 1000, 10), Shape(200, 5000, 1000):
        yield row(f"ε-greedy, {shape}", _measure("run", shape.experiment("epsilon-greedy")))
    yield row("figure 2.6", _measure("study", figure_2_6()))
    walk = {"arms": [0] * 10, "drift": {"kind": "walk", "sd": 0.01}}
    exercise = figure_2_6(runs=100, steps=200_000, bandit=walk, study={"from_step": 100_001})
    yield row("exercise 2.11: 25 settings, 100 × 200,000 × 10, drifting", _measure("study", exercise), 500)


def report(quick: bool) -> None:
    if sys.platform == "win32":
        print("### On the command line\n\nPeak memory is measured on Linux and macOS only.\n")
        return
    print_table(
        "On the command line",
        "From launch to exit, on all cores. Memory is the peak resident size of the largest process.",
        ("", "time", "memory", "target"),
        _rows(quick),
    )
