"""The engine against the baselines, shape by shape."""

import importlib
from collections.abc import Callable, Iterator
from functools import cache
from importlib.util import find_spec

import numpy as np

import banditgui
from benchmarks.baselines import KINDS
from benchmarks.measure import TEXTBOOK, Shape, best_time, engine_time, judged, print_table, seconds, times
from core.arrays import Floats
from core.engine.jobs import Job

_SHAPES = (
    TEXTBOOK,
    Shape(100_000, 1000, 10),
    Shape(1, 10_000, 3),
    Shape(100, 100_000, 10),
    Shape(200, 5000, 1000),
    Shape(3001, 777, 23),
    Shape(12_345, 300, 2),
    Shape(37, 4321, 130),
)
_LARGE_PULLS = 50_000_000
# The most cells (runs × steps × arms, with ten arms added for a step's own cost) that a baseline is timed on.
_MOST_CELLS = {"jax_scan": 4e7, "plain_numpy": 4e7, "array_loop": 1e5, "list_loop": 4e5}
_HAS_JAX = find_spec("jax") is not None


def _baseline(name: str) -> Callable[[str, int, int, int], Floats]:
    run: Callable[[str, int, int, int], Floats] = importlib.import_module(f"benchmarks.baselines.{name}").run
    return run


@cache
def baseline_time(name: str, kind: str, shape: Shape) -> float:
    """A long job is scaled up from a part of it: fewer runs for the loops, and fewer steps for the others."""
    if name.endswith("loop"):
        pulls = _MOST_CELLS[name] / (10 + (shape.arms if name == "list_loop" else 10))
        steps = min(shape.steps, int(pulls))
        part = shape._replace(runs=min(shape.runs, int(pulls / steps)), steps=steps)
    else:
        part = shape._replace(steps=min(shape.steps, 5000, int(_MOST_CELLS[name] / shape.runs / (shape.arms + 10))))
    run = _baseline(name)
    if name == "jax_scan":
        run(kind, *part)  # compiles it
    return best_time(lambda: run(kind, *part), budget=1.0 if shape == TEXTBOOK else 0.15) * shape.pulls / part.pulls


def _check_same_job() -> None:
    """Every baseline's final regret must agree with the engine's."""
    shape = Shape(100, 60, 5)
    for kind in KINDS:
        (ours,) = banditgui.run(shape._replace(runs=2000).experiment(kind)).agents.values()
        for name in _MOST_CELLS:
            if name != "jax_scan" or _HAS_JAX:
                mean, sd = _baseline(name)(kind, *shape)[-1, :, 2]
                if abs(mean - ours.regret[-1]) > 4 * np.hypot(sd / shape.runs**0.5, ours.regret_se[-1]):
                    raise SystemExit(f"{name} disagrees with the engine on {kind}: {mean} against {ours.regret[-1]}")


def _row(shape: Shape, kind: str) -> list[object]:
    experiment = shape.experiment(kind)
    job, budget = Job.of(experiment), 0.7 if shape == TEXTBOOK else 0.3
    one = engine_time(experiment, budget=budget)
    divisible = len(job.blocks()) > 1 or job.worth_halving()
    every = engine_time(experiment, cores=None, budget=budget) if divisible else one
    targeted, simple = shape.runs >= 2000, kind != "thompson-normal"

    def against(name: str, ours: float, target: float) -> str:
        ratio = baseline_time(name, kind, shape) / ours
        return judged(times(ratio), not targeted or ratio >= target)

    return [
        shape,
        kind,
        seconds(one),
        seconds(every),
        against("jax_scan", every, 2) if _HAS_JAX else "not installed",
        against("plain_numpy", one, 4 * simple),
        against("plain_numpy", every, 7 * simple) if shape.pulls >= _LARGE_PULLS else "",
        against("array_loop", every, 300 * simple),
        against("list_loop", every, 0),
    ]


def report(quick: bool) -> None:
    _check_same_job()
    rows: Iterator[list[object]] = (_row(shape, kind) for shape in _SHAPES[: 1 if quick else None] for kind in KINDS)
    print_table(
        "Against the baselines",
        "How many times faster the engine is. The targets hold from 2,000 runs up; normal Thompson has only the one\n"
        "for JAX. A baseline that would take more than about half a second is scaled up from a part of the job.",
        (
            "runs × steps × arms",
            "agent",
            "one core",
            "all cores",
            "JAX, both on all cores (2×)",
            "numpy, on one core (4×)",
            "numpy, large job on all cores (7×)",
            "loop over arrays (300×)",
            "loop over lists",
        ),
        rows,
    )
