"""Few runs, many settings, and more cores."""

from collections.abc import Iterator

from benchmarks.baselines import KINDS
from benchmarks.measure import Shape, engine_time, judged, print_table, seconds, times
from benchmarks.peers import baseline_time
from core.engine.scheduler import usable_cores


def _few_rows(steps: int) -> Iterator[list[object]]:
    for runs in (5, 20):
        shape = Shape(runs, steps, 10)
        for kind in KINDS:
            ours = engine_time(shape.experiment(kind), budget=0.3)
            ratios = [baseline_time(name, kind, shape) / ours for name in ("array_loop", "list_loop")]
            verdicts = [judged(times(ratio), runs < 20 or ratio >= 1) for ratio in ratios]
            yield [shape, kind, f"{ours / steps * 1e6:.0f} µs", *verdicts]


def report_few_runs(quick: bool) -> None:
    steps = 1000 if quick else 5000
    print_table(
        "Few runs",
        "How many times faster the engine is than a Python loop. The target is 1× from 20 runs up.",
        ("runs × steps × arms", "agent", "a step", "loop over arrays", "loop over lists"),
        _few_rows(steps),
    )
    shape = Shape(100, steps, 10)
    agents = [{"kind": "epsilon-greedy", "epsilon": tenths / 10} for tenths in range(11)]
    one, eleven = engine_time(shape.experiment(agents[1])), engine_time(shape.experiment(*agents), budget=1.5)
    cost = judged(times(eleven / one), eleven <= 3 * one)
    print(f"Eleven values of ε at {shape} take {seconds(eleven)}: {cost} the time of one (target 3×).\n")


def _core_rows(quick: bool) -> Iterator[list[object]]:
    jobs = [
        (Shape(100_000, 1000, 10), KINDS[:1], True),
        (Shape(400_000, 1000, 10), KINDS[:1], True),
        (Shape(30_000, 1000, 10), KINDS[:3], True),
        (Shape(2000, 15_000, 10), KINDS[:3], True),
        (Shape(2000, 1000, 10), KINDS[:3], False),
    ]
    for shape, kinds, large in jobs[:: 4 if quick else 1]:
        one, two = (engine_time(shape.experiment(*kinds), cores, budget=2.0 if large else 1.0) for cores in (1, 2))
        gain = judged(times(one / two), one >= 1.7 * two or not large)
        yield [shape, ", ".join(kinds), seconds(one), seconds(two), gain]


def report_cores(quick: bool) -> None:
    if usable_cores() < 2:
        print("### Two cores against one\n\nThis machine has one core.\n")
        return
    print_table(
        "Two cores against one",
        "The target is 1.7× on large jobs, with the helper's start included. The fourth job is a single\n"
        "block of runs, cut in two. The last is too small to start a helper.",
        ("runs × steps × arms", "agents", "one core", "two cores", "gain"),
        _core_rows(quick),
    )
