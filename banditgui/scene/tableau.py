"""What the scene shows of one player at one beat, as plain data. Every number in it is from the run's trace."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from banditgui.figures.arm_rows import best_arms
from banditgui.figures.decision import beliefs
from banditgui.figures.figure import Span
from banditgui.figures.scales import padded
from banditgui.state.exhibit import Exhibit, Run
from banditgui.state.playhead import Beat
from core.agents.agent import Agent
from core.agents.policy import Columns
from core.agents.step_record import StepRecord
from core.arrays import Bools, Floats

EARLY_STEPS = 100  # the first guesses are wild, so the gauges have one scale for these steps and one for the rest


@dataclass(frozen=True)
class Tableau:
    label: str
    style: int | None  # the agent's place in the palette; None for the user
    names: Sequence[str]
    estimate: str  # "Q", or "H"
    before: Columns  # its table as it chose
    table: Columns  # as on show: the same, until it has learnt
    span: Span  # of the gauges
    decimals: int
    total: float = 0.0  # of the rewards paid so far
    step: int = 0
    beat: Beat = Beat.LEARN
    arm: int | None = None
    last_arm: int | None = None
    reward: float | None = None  # None until it is paid
    success: bool | None = None  # for a coin
    truth: Floats | None = None  # None while it is hidden
    best: Bools | None = None
    record: StepRecord | None = None
    agent: Agent | None = None
    beliefs: tuple[Floats, Floats] | None = None
    surely_explored: bool = False
    in_the_air: Sequence[tuple[int, float, float]] = field(default_factory=tuple)  # arm, reward, age from 0 to 1

    @property
    def mood(self) -> str:
        if self.reward is None or self.arm is None:
            return "thinking"
        expected = self.before["Q"][self.arm] if "Q" in self.before else self.total / self.step
        if self.success is None and (self.reward == expected or 0 < self.reward < expected):
            return "thinking"  # no tears over a gain
        pleased = not self.reward < expected if self.success is None else self.success
        return "glad" if pleased else "sad"


def success_of(reward: float, coins: bool) -> bool | None:
    return bool(reward) if coins and reward in (0, 1) else None


def span_around(values: Floats) -> Span:
    """For gauges. They stand on 0, unless all the values are far from it."""
    values = values[np.isfinite(values)]
    if not values.size:
        return 0.0, 1.0
    low, high = float(values.min()), float(values.max())
    if 0 < high - low < 0.1 * min(abs(low), abs(high)):
        return padded(low - (high - low) / 2, high)
    return padded(min(low, 0.0), max(high, -low / 2, 0.0))  # or a bar that hung from the top would look full


def gauge_values(run: Run, step: int) -> Floats:
    """What its gauges need room for, early or later. With the truth hidden, that is only what is seen by `step`."""
    early, name = step <= EARLY_STEPS, run.entry.agent.shown[0]
    end = step if not run.truth else min(run.ready, EARLY_STEPS) if early else run.ready
    last = int(run.detailed[run.row_at(end)])
    steps = np.arange(last + 1) if early else np.geomspace(EARLY_STEPS, max(last, EARLY_STEPS), 100)
    rows = np.searchsorted(run.detailed, steps, side="right") - 1
    tried, estimates, start = run.tables["N"][rows] > 0, run.tables[name][rows], run.tables[name][0]
    if name != "Q":
        return estimates.ravel()
    values = np.append(estimates[tried], run.rewards[:last] if early else [])
    if run.truth:
        values = np.append(values, run.truth.bandit.paid(run.truth.means[rows]))
    if start.any() or not values.size:  # an optimistic start must show
        values = np.append(values, start)
    if "bonus" in run.tables and tried.any():  # but long bonuses must not flatten the rest
        low, high = span_around(values)
        values = np.append(values, min((estimates + run.tables["bonus"][rows])[tried].max(), high + (high - low)))
    return values


def tableau_of(exhibit: Exhibit, run: Run, step: int, beat: Beat, span: Span) -> Tableau:
    row, agent = run.row_at(step), run.entry.agent
    record = run.record(row) if row else None
    after = run.table(row)
    before = record.before if record else after
    table = after if beat == Beat.LEARN else before
    step, paid = int(run.detailed[row]), bool(record) and beat != Beat.CHOOSE
    return Tableau(
        run.entry.label,
        run.entry.style,
        exhibit.arm_names,
        agent.shown[0],
        before,
        table,
        span,
        exhibit.decimals(after.get("q*")),
        run.total(step if paid else max(0, step - 1)),
        step,
        beat if record else Beat.LEARN,
        record.arm if record else None,
        int(run.arms[step - 2]) if step > 1 else None,
        record.reward if record and paid else None,
        success_of(record.reward, exhibit.coins) if record and paid else None,
        after.get("q*"),
        best_arms(after),
        record,
        agent,
        beliefs(run, table) if agent.picture.endswith("beliefs") else None,
        bool(record) and run.surely_explored(row),
    )


def rewards_in_the_air(run: Run, time: float, steps_a_second: float) -> list[tuple[int, float, float]]:
    """When steps flow, a few of the latest rewards are seen to rise."""
    life = max(1.0, 0.7 * steps_a_second)
    every = max(1, round(life / 6))
    last = min(int(time), run.ready) // every * every
    steps = range(last, max(0, int(time - life)), -every)
    return [(int(run.arms[step - 1]), float(run.rewards[step - 1]), (time - step) / life) for step in steps]
