"""Results as tidy CSV: one observation a row. No Qt is needed."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from banditgui.api import Results
from core.io.loading import write_safely
from core.results.outcome import CURVES
from core.results.study import StudyCurve
from core.spec.view import SCORES

Row = Sequence[object]

_HEADINGS = {"q*": "true_value", "Δ": "gap", "N×Δ": "N_times_gap", "π": "pi"}
_BATCH = 2000


def as_text(name: str) -> str:
    """A spreadsheet would run a name such as =1+1 as a formula. An apostrophe keeps it text."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) or name.startswith(("\t", "\r")) else name


def _number(value: float) -> float | str:
    return "" if math.isnan(value) else value


def curve_rows(results: Results) -> Iterator[Row]:
    yield ("agent", "step", "runs", *CURVES, "best_value")
    for name, outcome in results.agents.items():
        columns = [getattr(outcome, key) for key in (*CURVES, "best_value")]
        for start in range(0, outcome.steps, _BATCH):
            batch = zip(*(column[start : start + _BATCH].tolist() for column in columns), strict=True)
            for step, values in enumerate(batch, start + 1):
                yield (as_text(name), step, outcome.runs, *map(_number, values))


def table_rows(results: Results) -> Iterator[Row]:
    """The mean tables at every checkpoint. Where runs have different bandits, `rank` is filled and not `arm`."""
    every = {name: outcome.tables for name, outcome in results.agents.items() if outcome.tables}
    keys = list(dict.fromkeys(key for tables in every.values() for key in ("q*", *tables.sums) if key != "pulls"))
    names = [as_text(name) for name in results.experiment.bandit.arm_names]
    yield ("agent", "step", "runs", "arm", "rank", *(_HEADINGS.get(key, key) for key in keys), "pulls")
    for name, tables in every.items():
        for row, step in enumerate(tables.steps.tolist()):
            means = {key: values.tolist() for key, values in tables.means(row).items()}
            for place, arm in enumerate(names):
                where = ("", place + 1) if tables.by_rank else (arm, "")
                cells = (float(f"{means[key][place]:.13g}") if key in means else "" for key in (*keys, "pulls"))
                yield (as_text(name), step, int(tables.runs[row]), *where, *cells)


def leaderboard_rows(results: Results) -> Iterator[Row]:
    by = results.experiment.view.rank_by
    yield (
        "agent",
        *(f"{score}{part}" for score in (*SCORES, f"{by}_behind_leader") for part in ("", "_margin_95")),
        "verdict",
    )
    for standing in results.leaderboard(by):
        intervals = (*(standing.scores[score] for score in SCORES), standing.behind)
        yield (
            as_text(standing.name),
            *(_number(part) for each in intervals for part in (each.mean, each.margin)),
            standing.verdict,
        )


def study_rows(curves: Mapping[str, StudyCurve]) -> Iterator[Row]:
    yield ("agent", "key", "value", *(f"{score}{part}" for score in SCORES for part in ("", "_se")))
    for name, curve in curves.items():
        for point, value in enumerate(curve.values):
            scores = (_number(float(part[score][point])) for score in SCORES for part in (curve.means, curve.errors))
            yield (as_text(name), as_text(curve.key or ""), "" if value is None else value, *scores)


OF_RESULTS = {"curves": curve_rows, "tables": table_rows, "leaderboard": leaderboard_rows}


def save(rows: Iterable[Row], path: Path) -> None:
    content = io.BytesIO()
    # Without the byte-order mark, Excel misreads ε.
    with io.TextIOWrapper(content, encoding="utf-8-sig", newline="") as text:
        csv.writer(text).writerows(rows)
        text.flush()
        write_safely(path, content.getvalue())
