"""What a table of arms shows, as plain data: a column for each arm, and a row for each thing known of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from banditgui.figures.averages import describe_runs
from banditgui.figures.one_agent import rank_name
from banditgui.state.exhibit import Exhibit, Run
from banditgui.state.roster import Entry
from banditgui.theme.look import Look, Pen
from core.agents.policy import Columns
from core.agents.step_record import AMOUNTS
from core.arrays import Bools, Floats
from core.text import decimals_apart, show_fixed

BEST = "★"
UNTRIED = "untried"
_NOTABLE_SHARE = 0.01  # of runs that never tried an arm


@dataclass(frozen=True)
class ArmRow:
    quantity: str
    values: Floats
    decimals: int = 2
    fewest: int | None = None  # the decimals that it can do with, where room is short
    owner: str = ""  # named on an agent's first row
    pen: Pen | None = None
    marked: int | None = None  # an arm whose cell is tinted
    doubtful: Bools | None = None  # means that include runs which never tried the arm

    def cell(self, arm: int, dropped: int = 0) -> str:
        value = float(self.values[arm])
        if math.isnan(value):
            return "–"
        if self.quantity in ("π", UNTRIED):
            rounded = round(100 * value)
            return "<1%" if value > 0 and not rounded else ">99%" if value < 1 and rounded == 100 else f"{rounded}%"
        fewest = self.decimals if self.fewest is None else self.fewest
        return show_fixed(value, max(fewest, self.decimals - dropped))


@dataclass(frozen=True)
class ArmRows:
    corner: str = "Arm"
    names: Sequence[str] = ()
    rows: Sequence[ArmRow] = ()
    best: Bools | None = None


@dataclass(frozen=True)
class Snapshot:
    """One agent's table at one step."""

    entry: Entry
    table: Columns
    moment: str  # which runs, and after which step
    by_rank: bool = False
    averaged: bool = False
    leaves_untried: bool = False  # whether some arm is still untried in many runs at the end


def after_step(step: int) -> str:
    return f"after step {step:,}" if step else "before any pull"


def snapshot_of_run(run: Run, step: int) -> Snapshot:
    row = run.row_at(step)
    return Snapshot(run.entry, run.table(row), f"Run {run.number:,}, {after_step(int(run.detailed[row]))}")


def snapshots(exhibit: Exhibit, step: int) -> list[Snapshot]:
    """Of every agent that has a table by now, as the view asks: over runs, or in one."""
    if exhibit.view.tables == "run":
        return [snapshot_of_run(run, step) for run in exhibit.replays]
    found = []
    for entry in exhibit.entries:
        now, old = exhibit.averages_of(entry), next((each for each in exhibit.faded if each.entry is entry), None)
        source = old if old and (now is None or now.ready < step) else now
        if source and (tables := source.tables) and tables.sums["N"].shape[1] == len(exhibit.arm_names):
            row, last = tables.row_at(min(step, source.ready)), tables.row_at(source.ready)
            runs = "Before the change" if source is old else describe_runs([int(tables.runs[row])], exhibit.runs)
            untried = tables.sums[UNTRIED][last].max() >= _NOTABLE_SHARE * tables.runs[last]
            moment = f"{runs}, {after_step(int(tables.steps[row]))}"
            found.append(Snapshot(entry, tables.means(row), moment, tables.by_rank, True, bool(untried)))
    return found


def best_arms(table: Columns) -> Bools | None:
    """None if the truth is hidden, or all the arms are equal."""
    return table["Δ"] == 0 if "Δ" in table and table["Δ"].any() else None


def quantities(snapshot: Snapshot, *, gaps: bool = False) -> list[str]:
    """The rows that an agent has."""
    extra = [UNTRIED] if snapshot.leaves_untried else []
    return [*snapshot.entry.agent.shown, *extra, *(["N×Δ"] if gaps and "N×Δ" in snapshot.table else [])]


@lru_cache(maxsize=2)
def _rank_names(count: int) -> list[str]:
    return [rank_name(rank) for rank in range(1, count + 1)]


def _favourite(counts: Floats) -> int | None:
    """The most pulled arm, unless another is about level with it."""
    near_the_top = np.flatnonzero(counts >= 0.95 * counts.max())
    return int(near_the_top[0]) if len(near_the_top) == 1 else None


def arm_rows(
    exhibit: Exhibit, look: Look, shown: Sequence[tuple[Snapshot, Sequence[str]]], *, named: bool = True
) -> ArmRows:
    """The truth, and then these rows of each agent. Its most pulled arm is marked."""
    if not shown:
        return ArmRows()
    first = shown[0][0]
    truth = first.table.get("q*")
    decimals = exhibit.decimals(None if first.by_rank else truth)
    top_two = [] if truth is None else np.sort(truth)[-2:].tolist()
    fewest = min(decimals, decimals_apart(top_two, exhibit.decimals() - 1 if exhibit.decimals() > 1 else 0))
    gaps = ["Δ"] if exhibit.view.gaps and named else []
    rows = [ArmRow(name, first.table[name], decimals, fewest) for name in ("q*", *gaps) if name in first.table]
    for snapshot, names in shown:
        table, entry = snapshot.table, snapshot.entry
        # Say so if it is not at the moment that the caption names.
        owner = entry.short if snapshot.moment == first.moment else f"{entry.short} ({snapshot.moment.lower()})"
        counts = (1, 0) if snapshot.averaged else (0, 0)
        digits = dict.fromkeys(AMOUNTS, (decimals, fewest)) | {
            "N": counts,
            "N×Δ": (max(0, decimals - 1), 0),
            "H": (2, 1),
        }
        for place, name in enumerate(names):
            values = table.get(name, np.full(len(table["N"]), np.nan))
            whole = np.array_equal(values, values.round())
            rows.append(
                ArmRow(
                    name,
                    values,
                    *digits.get(name, (0 if whole else 1, 0)),
                    owner if named and not place else "",
                    look.agent_pen(entry.style),
                    _favourite(table["N"]),
                    table[UNTRIED] >= _NOTABLE_SHARE if name == "Q" and UNTRIED in table else None,
                )
            )
    names = _rank_names(len(exhibit.arm_names)) if first.by_rank else exhibit.arm_names
    return ArmRows("True rank" if first.by_rank else "Arm", names, rows, best_arms(first.table))
