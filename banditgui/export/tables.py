"""Results as tidy CSV: one observation a row. No Qt is needed."""

import csv
import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from banditgui.state.exhibit import Exhibit
from core.errors import ExperimentError
from core.io.writing import replacing
from core.results.outcome import CURVES
from core.text import as_cell_text

Row = Sequence[object]
Batches = Iterator[tuple[float, Sequence[Row]]]  # each with the share of the table that is done

_HEADINGS = {"q*": "true_value", "Δ": "gap", "N×Δ": "N_times_gap", "π": "pi"}
_BATCH = 500


def _number(value: float) -> float | str:
    return "" if math.isnan(value) else value


def _curve_rows(exhibit: Exhibit) -> Batches:
    keys = [key for key in (*CURVES, "best_value") if exhibit.averages[0].has(key)]
    yield 0, [("agent", "step", "runs", *keys)]
    for place, each in enumerate(exhibit.averages):
        name = as_cell_text(each.entry.label)
        for start in range(0, each.steps, _BATCH):
            batch = zip(*(each.curve(key, slice(start, start + _BATCH)).tolist() for key in keys), strict=True)
            rows = [(name, step, each.runs, *map(_number, values)) for step, values in enumerate(batch, start + 1)]
            yield (place + start / each.steps) / len(exhibit.averages), rows


def _table_rows(exhibit: Exhibit) -> Batches:
    """The mean tables at every checkpoint. Where runs have different bandits, `rank` is filled and not `arm`."""
    every = {as_cell_text(each.entry.label): each.tables for each in exhibit.averages if each.tables}
    if not every:
        raise ExperimentError("The mean tables go by true rank, so they are hidden with the true values.")
    given = [key for tables in every.values() for key in tables.means(0)]
    last = ("pulls", "untried", "recent")
    keys = [key for key in dict.fromkeys(["q*", *(key for key in given if key not in last), *last]) if key in given]
    names = [as_cell_text(name) for name in exhibit.arm_names]
    yield 0, [("agent", "step", "runs", "arm", "rank", *(_HEADINGS.get(key, key) for key in keys))]
    for done, (name, tables) in enumerate(every.items()):
        for row, step in enumerate(tables.steps.tolist()):
            means = {key: values.tolist() for key, values in tables.means(row).items()}
            for place, arm in enumerate(names):
                where = ("", place + 1) if tables.by_rank else (arm, "")
                cells = (_rounded(means[key][place]) if key in means else "" for key in keys)
                yield (
                    (done + row / len(tables.steps)) / len(every),
                    [(name, step, int(tables.runs[row]), *where, *cells)],
                )


def _rounded(mean: float) -> float:
    """Without the last digits of a sum over runs, which are rounding."""
    return float(f"{mean:.{14 if abs(mean) >= 1e6 else 13}g}")


def _leaderboard_rows(exhibit: Exhibit) -> Batches:
    behind = f"{exhibit.view.rank_by}_behind_leader"
    scores = (f"{score}{part}" for score in (*exhibit.scores, behind) for part in ("", "_margin_95"))
    rows: list[Row] = [("agent", *scores, "verdict", f"{behind}_margin_95_all_pairs")]
    for standing in exhibit.leaderboard():
        intervals = (*standing.scores.values(), standing.behind)
        numbers = (_number(part) for each in intervals for part in (each.mean, each.margin))
        rows.append(
            (as_cell_text(standing.name), *numbers, standing.verdict, _number(standing.behind_among_all.margin))
        )
    yield 1, rows


def _study_rows(exhibit: Exhibit) -> Batches:
    yield 0, [("agent", "key", "value", *(f"{score}{part}" for score in exhibit.scores for part in ("", "_se")))]
    for _, curve in exhibit.study:
        for point, value in enumerate(curve.values):
            scores = (
                _number(float(part[score][point])) for score in exhibit.scores for part in (curve.means, curve.errors)
            )
            yield (
                1,
                [(as_cell_text(curve.name), as_cell_text(curve.key or ""), "" if value is None else value, *scores)],
            )


TABLES: dict[str, Callable[[Exhibit], Batches]] = {
    "curves": _curve_rows,
    "tables": _table_rows,
    "leaderboard": _leaderboard_rows,
    "study": _study_rows,
}


def save(what: str, exhibit: Exhibit, path: Path) -> Iterator[float]:
    """Streams it to the file, and yields the share done."""
    with replacing(path, "utf-8-sig") as file:  # without the byte-order mark, Excel misreads ε
        writer = csv.writer(file)
        for share, rows in TABLES[what](exhibit):
            writer.writerows(rows)
            yield share
