"""Any one quantity of one arm over time, for all the agents, such as how five step sizes track the best arm."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from banditgui.figures.averages import averaging_window, describe_runs, time_axis
from banditgui.figures.figure import Axis, Curve, Figure
from banditgui.figures.one_agent import rank_name, recent_shares, rows_of_like_runs
from banditgui.figures.scales import ALL_SHARES
from banditgui.state.exhibit import Exhibit
from banditgui.state.roster import Entry
from banditgui.theme.look import DOTTED, Look, Pen
from core.agents.policy import Columns
from core.arrays import Ints
from core.spec.view import QUANTITIES

_COLUMNS = {"q": "Q", "n": "N", "bonus": "bonus", "chance": "π", "share": "share"}


@dataclass(frozen=True)
class _Track:
    """What one agent knew of one arm, at some steps."""

    entry: Entry
    steps: Ints
    columns: Columns


def _over_runs(exhibit: Exhibit, arm: int | None) -> Iterator[_Track]:
    for each in exhibit.averages:
        if (tables := each.tables) and (count := rows_of_like_runs(tables, each.ready)) > 1:
            rows = np.arange(count)
            arms = (
                np.full(count, arm or 0)
                if arm is not None or tables.by_rank
                else tables.sums["q*"][:count].argmax(axis=1)
            )
            columns = tables.means(rows, arms)
            if (
                "π" not in columns and exhibit.view.quantity == "chance"
            ):  # the share of runs that pull it estimates that
                pulled = recent_shares(tables, count, averaging_window(exhibit))[rows[:-1], arms[1:]]
                columns["π"] = np.append(np.nan, pulled)
            yield _Track(each.entry, tables.steps[:count], columns)


def _in_one_run(exhibit: Exhibit, arm: int | None) -> Iterator[_Track]:
    for run in exhibit.replays:
        rows = np.arange(run.row_at(run.ready) + 1)
        arms = run.truth.means[rows].argmax(axis=1) if arm is None and run.truth else np.full(len(rows), arm or 0)
        columns = {name: values[rows, arms] for name, values in run.tables.items()}
        truth = {"q*": run.truth.bandit.paid(run.truth.means[rows, arms])} if run.truth else {}
        yield _Track(run.entry, run.detailed[rows], columns | truth | {"pulls": columns["N"]})


def quantity_arm_names(exhibit: Exhibit, count: int) -> list[str]:
    """Of the first few arms. Runs with different bandits are averaged by true rank."""
    names = exhibit.arm_names[:count]
    if exhibit.view.quantity_of == "mean" and exhibit.differs_by_run:
        return [f"the {rank_name(rank)} best arm" for rank in range(1, len(names) + 1)]
    return [f"arm {name}" if name.isdigit() else name for name in names]


def quantity_figure(exhibit: Exhibit, look: Look) -> Figure:
    view, column = exhibit.view, _COLUMNS[exhibit.view.quantity]
    arm = None if view.quantity_arm is None else min(view.quantity_arm, len(exhibit.arm_names)) - 1
    tracks = list((_over_runs if view.quantity_of == "mean" else _in_one_run)(exhibit, arm))
    title = (
        f"{QUANTITIES[view.quantity]}: {'the best arm' if arm is None else quantity_arm_names(exhibit, arm + 1)[arm]}"
    )
    curves, lacking = [], []

    def add(track: _Track, name: str, pen: Pen, label: str) -> None:
        known = track.columns | {"share": track.columns["pulls"] / np.where(track.steps, track.steps, np.nan)}
        finite = np.isfinite(known[name])  # the bonus of an untried arm is ∞
        curves.append(
            Curve(int(finite.sum()), lambda: known[name][finite], pen, label, label, steps=track.steps[finite])
        )

    for track in tracks:
        if column in track.columns or column == "share":
            add(track, column, look.agent_pen(track.entry.style), track.entry.short)
        else:
            lacking.append(track.entry.short)
    if not curves:
        return Figure(title, message=f"None of these agents has a {column}." if tracks else "Working…")
    longest = max(tracks, key=lambda track: len(track.steps))
    if column == "Q" and "q*" in longest.columns:
        add(longest, "q*", Pen(look.theme.text, 1.8, DOTTED), "q*")
    runs = [int(each.tables.runs[0]) for each in exhibit.averages if each.tables]
    caption = describe_runs(runs, exhibit.runs) if view.quantity_of == "mean" else f"Run {exhibit.run:,}"
    if longest.steps[-1] >= len(longest.steps):
        caption += f", sampled at {len(longest.steps) - 1:,} steps"
    if lacking:
        caption += f"; no {column} for {', '.join(lacking) if len(lacking) < 3 else f'{len(lacking)} agents'}"
    percent = column in ("π", "share")
    y = Axis(
        QUANTITIES[view.quantity], ALL_SHARES if percent else None, reach=() if column == "Q" else (0,), percent=percent
    )
    return Figure(title, caption, time_axis(exhibit), y, curves, True, exhibit.change_points)
