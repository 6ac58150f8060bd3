"""Results as the command line prints them: JSON, or tables for people."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from banditgui.api import Results
from core.arrays import Floats
from core.results.intervals import Interval, critical_value
from core.results.leaderboard import about_intervals, leaderboard_table, summary
from core.results.outcome import CURVES
from core.results.replay import Trace
from core.results.study import StudyCurve
from core.spec.view import SCORES
from core.text import counted, decimals_apart, printable, show, show_exactly


def _listed(values: Floats) -> list[float | None]:
    listed: list[Any] = values.tolist()
    return listed if np.isfinite(values).all() else [value if math.isfinite(value) else None for value in listed]


def _dumps(data: object) -> str:
    return json.dumps(data, allow_nan=False)


def _json_object(head: Mapping[str, object], key: str, items: Iterator[Iterator[str] | str]) -> Iterator[str]:
    """An object whose last key holds a long list, written a piece at a time to keep memory flat."""
    yield _dumps({**head, key: []})[:-2]
    for place, item in enumerate(items):
        yield ", " if place else ""
        yield from [item] if isinstance(item, str) else item
    yield "]}"


def run_json(results: Results) -> Iterator[str]:
    experiment = results.experiment
    head = {"runs": experiment.runs, "steps": experiment.steps, "seed": experiment.seed}
    agents = (
        _dumps({"name": name} | {key: _listed(getattr(outcome, key)) for key in (*CURVES, "pulls")})
        for name, outcome in results.agents.items()
    )
    return _json_object(head | {"best_value": _listed(results.best_value)}, "agents", agents)


def study_json(curves: Mapping[str, StudyCurve]) -> Iterator[str]:
    agents = (
        _dumps(
            {"name": name, "key": curve.key, "values": curve.values}
            | {score: _listed(curve.means[score]) for score in SCORES}
            | {f"{score}_se": _listed(curve.errors[score]) for score in SCORES}
        )
        for name, curve in curves.items()
    )
    return _json_object({}, "agents", agents)


def trace_json(traces: Mapping[str, Trace]) -> Iterator[str]:
    def steps(trace: Trace) -> Iterator[str]:
        for step in range(1, trace.ready + 1):
            yield _dumps(
                {
                    "arm": int(trace.arms[step - 1]) + 1,
                    "reward": float(trace.rewards[step - 1]),
                    "estimates": _listed(trace.tables[trace.agent.shown[0]][step]),
                    "counts": trace.tables["N"][step].astype(int).tolist(),
                    "greedy": bool(trace.greedy[step]),
                    "why": trace.explain(step),
                }
            )

    agents = (_json_object({"name": name}, "steps", steps(trace)) for name, trace in traces.items())
    return _json_object({}, "agents", agents)


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(len(cell) for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        yield (
            "   ".join(printable(cell).ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() + "\n"
        )


def run_text(results: Results) -> Iterator[str]:
    experiment, standings = results.experiment, results.leaderboard()
    best = show(float(results.best_value.mean()), experiment.bandit.decimals)
    if experiment.title:
        yield f"{printable(experiment.title)}\n"
    yield f"{counted(experiment.runs, 'run')} × {counted(experiment.steps, 'step')}, seed {experiment.seed}. "
    yield f"Best possible reward: {best}. {about_intervals(standings)}\n\n"
    yield from _table(leaderboard_table(standings, "regret"))
    yield f"\n{printable(summary(standings, experiment.runs))}"


def study_text(curves: Mapping[str, StudyCurve], runs: int) -> Iterator[str]:
    rows = [["Agent", "Setting", *SCORES.values()]]
    decimals = {
        score: decimals_apart(mean for curve in curves.values() for mean in curve.means[score].tolist())
        for score in SCORES
    }
    for name, curve in curves.items():
        for point, value in enumerate(curve.values):
            cells = [
                Interval(curve.means[score][point], critical_value(runs) * curve.errors[score][point]).shown(
                    percent=score == "optimal", decimals=decimals[score]
                )
                for score in SCORES
            ]
            rows.append([name, "" if value is None else f"{curve.key} = {show_exactly(value)}", *cells])
    yield from _table(rows)
    yield f"\nMeans of {counted(runs, 'run')}. ± gives a 95% interval."


def trace_text(traces: Mapping[str, Trace]) -> Iterator[str]:
    for name, trace in traces.items():
        yield f"{printable(name)}\n"
        for step in range(1, trace.ready + 1):
            yield f"{step:>{len(str(trace.ready)) + 2}}  {printable(trace.explain(step))}\n"
        reward, regret = (show(total, trace.bandit.decimals) for total in (trace.rewards.sum(), trace.regret[-1]))
        yield f"Total reward {reward}, total regret {regret}.\n\n"
