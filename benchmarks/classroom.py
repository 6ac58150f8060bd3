"""What a teacher waits for: the default experiment, a replay, a study, and a job that is told to stop."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import banditgui
from benchmarks.measure import TEXTBOOK, Shape, best_time, engine_time, judged, print_table, seconds, times
from core.engine.jobs import Job, run_jobs
from core.spec.experiment import testbed
from core.stopping import Cancelled, stopping_by


def figure_2_6(**keys: Any) -> banditgui.Experiment:
    """Sutton & Barto's parameter study: 25 settings."""

    def swept(kind: str, key: str, powers: range, **settings: float) -> dict[str, Any]:
        return {"kind": kind, "sweep": {"key": key, "values": [2.0**power for power in powers]}, **settings}

    agents = [
        swept("epsilon-greedy", "epsilon", range(-7, -1)),
        swept("gradient", "step_size", range(-5, 2)),
        swept("ucb", "c", range(-4, 3)),
        swept("greedy", "initial", range(-2, 3), step_size=0.1),
    ]
    return banditgui.build(agents=agents, **keys)


def _longest_deafness(experiment: banditgui.Experiment, duration: float) -> float:
    """The longest time between two chances to stop, over the start of a job."""
    started = last = time.perf_counter()
    longest = 0.0

    def check_stop() -> None:
        nonlocal last, longest
        now = time.perf_counter()
        last, longest = now, max(longest, now - last)
        if now - started > duration:
            raise Cancelled

    with suppress(Cancelled), stopping_by(check_stop):
        for _ in run_jobs([replace(Job.of(experiment), tables=True)]):
            pass
    return longest


def _rows(quick: bool) -> Iterator[list[object]]:
    def row(name: str, taken: float, limit: float) -> list[object]:
        return [name, judged(seconds(taken), taken <= limit), seconds(limit)]

    default = testbed()
    plain, tabled = (engine_time(default, None, tables=tables, budget=2) for tables in (False, True))
    yield row("the default experiment, three agents", plain, 0.3)
    yield ["the same with the window's tables", judged(times(tabled / plain), tabled <= 1.25 * plain), "1.25×"]
    yield row("one agent of it, with tables", engine_time(TEXTBOOK.experiment("epsilon-greedy"), tables=True), 0.25)
    yield row("a replay of one of its runs", best_time(lambda: banditgui.trace(default, 1234)), 0.2)
    yield row("figure 2.6: 25 settings", best_time(lambda: banditgui.study(figure_2_6()), 0.1 if quick else 4), 3)
    coins: dict[str, Any] = {"law": "bernoulli", "means": {"from": "uniform"}}
    many = [{"kind": "ucb", "c": 1 + place / 10} for place in range(64)]
    for name, experiment in {
        "64 agents": TEXTBOOK.experiment(*many),
        "KL-UCB on 10,000 arms": Shape(2000, 20_000, 10_000).experiment("kl-ucb", **coins),
        "Beta Thompson on 10,000 arms": Shape(2000, 1000, 10_000).experiment("thompson-beta", **coins),
    }.items():
        yield row(f"the longest wait to stop: {name}", _longest_deafness(experiment, 0.5 if quick else 2), 0.1)


def report(quick: bool) -> None:
    print_table("In the classroom", "Through the Python API, on all cores.", ("", "measured", "target"), _rows(quick))
