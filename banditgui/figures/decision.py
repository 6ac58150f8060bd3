"""The figures of one run: what the agent saw and decided by at a step, and how its estimates got there."""

from dataclasses import replace

import numpy as np

from banditgui.figures.arms import MOST_VIOLINS, arm_axis, leading_arms, spreads, violins
from banditgui.figures.averages import change_points, time_axis
from banditgui.figures.figure import Area, Axis, Dots, Figure, Footer, Line, Mark, Overlay, Segments, Strip
from banditgui.figures.scales import padded
from banditgui.theme.look import Look, Pen
from core.agents.base import Columns, Ranged
from core.arrays import Floats, Ints
from core.results.replay import Trace
from core.spec.experiment import Experiment

_MOST_DOTS = 300
_MOST_POINTS = 400
_FARTHEST = 12  # from the rewards, in their own spans, that the axis reaches for an estimate
_KEYS = {
    "estimates": "",
    "bounds": "whisker: bound",
    "chances": "bar: π, 0 to 100%",
    "normal beliefs": "outline: belief, ▲ draw",
    "beta beliefs": "outline: belief, ▲ draw",
}


def reward_dots(arms: Ints, rewards: Floats, colour: str) -> Dots:
    """The latest rewards, each nudged sideways by an amount that its step fixes."""
    first = max(0, len(arms) - _MOST_DOTS)
    nudge = (np.arange(first, len(arms)) * 0.618034 % 1 - 0.5) * 0.5
    return Dots(
        arms[first:] + 1 + nudge,
        rewards[first:],
        colour,
        5.5 if len(arms) < 60 else 3.4,
        opacity=0.55 if len(arms) < 60 else 0.35,
    )


def reward_span(trace: Trace, seen_until: int | None) -> tuple[float, float]:
    """Room for all that the picture will ever show, so that its axis holds still.

    With the truth hidden, even that would give a good arm away, so there is room only for the steps seen so far.
    """
    step = trace.ready if seen_until is None else min(seen_until, trace.ready)
    rows = trace.row_at(step) + 1
    rewards = trace.rewards[:step][:: 1 + step // 5000]
    levels = [np.quantile(rewards, [0.002, 0.998]) if step > 500 else rewards]
    if seen_until is None:
        reach = 2.6 * spreads([trace.payouts[place] for place in trace.payout_places[0]], trace.means[0])
        ends = np.concatenate([trace.means[:rows].min(axis=0) - reach, trace.means[:rows].max(axis=0) + reach])
        levels.append(np.clip(trace.bandit.paid(ends), *trace.bandit.pay_range()))
    paid = np.concatenate(levels)
    some = slice(0, rows, 1 + rows // 200)
    thought = trace.tables["Q"][some] if "Q" in trace.tables else np.zeros(0)
    if "bonus" in trace.tables:
        bounds = thought + trace.tables["bonus"][some]
        # The few longest whiskers, at the very start, may run off the top.
        thought = np.append(thought, np.quantile(bounds[bounds < 1e30], 0.97) if (bounds < 1e30).any() else [])
    if paid.size:  # an estimate that starts at 0 must not flatten rewards near a million
        thought = thought[np.abs(thought - paid.mean()) <= _FARTHEST * max(np.ptp(paid), 1)]
    shown = np.append(paid, thought[np.isfinite(thought)])
    low, high = (float(shown.min()), float(shown.max())) if shown.size else (0.0, 0.0)
    return padded(low - 0.04 * (high - low), high + 0.04 * (high - low))


def decision_figure(trace: Trace, row: int, look: Look, span: tuple[float, float], hide_truth: bool) -> Figure:
    """What stays put from step to step, unless the bandit drifts."""
    payouts = [trace.payouts[place] for place in trace.payout_places[row]]
    marks = [] if hide_truth else violins(trace.bandit, payouts, trace.means[row], look, look.theme.muted)
    key = ["— q*"] * (not hide_truth) + ["• reward"] + ["◆ Q"] * ("Q" in trace.tables) + [_KEYS[trace.agent.picture]]
    rows = 2 + (trace.agent.picture in ("chances", "bounds")) + (not hide_truth)
    return Figure(
        "", "   ".join(filter(None, key)), arm_axis(trace.names, ""), Axis("Reward", span), marks, footer_rows=rows
    )


def decision_overlay(
    trace: Trace, row: int, look: Look, colour: str, span: tuple[float, float], hide_truth: bool
) -> Overlay:
    """The pull of this step, over the state that it was chosen from."""
    step, after = int(trace.detailed[row]), trace.table(row)
    moment = trace.moment(row) if row else None
    before = moment.before if moment else after
    places = np.arange(1.0, len(trace.names) + 1)
    few, picture = len(places) <= MOST_VIOLINS, trace.agent.picture
    marks: list[Mark] = []
    if picture == "bounds":
        marks += _whiskers(places, before, colour, span[1], few)
    elif picture == "chances":
        marks += _chance_bars(places, before["π"], colour, span, few)
    elif picture.endswith("beliefs") and few:
        marks += _beliefs(trace, before, colour, span)
    dots = reward_dots(trace.arms[:step], trace.rewards[:step], look.theme.text)
    marks.append(dots)
    if "Q" in after:
        marks.append(Dots(places, after["Q"], colour, 10 if few else 3, "diamond" if few else "dot"))
    if moment:
        here = places[moment.arm : moment.arm + 1]
        if "Q" in after:
            marks.append(
                Segments(here, before["Q"][[moment.arm]], here, after["Q"][[moment.arm]], Pen(colour, 3, opacity=0.5))
            )
        if "draws" in moment.facts:
            drawn = np.where(np.isinf(before.get("sd", 0)), np.nan, np.clip(moment.facts["draws"], *span))
            marks.append(
                Dots(places + 0.22 * few, drawn, look.theme.text, 9 if few else 2, "triangle" if few else "dot")
            )
        reward = np.clip([moment.reward], *span)
        marks += [Dots(dots.x[-1:], reward, look.theme.text, 15, "ring"), Dots(dots.x[-1:], reward, look.theme.text, 6)]
    estimate = trace.agent.shown[0]
    least = 2 if np.ptp(after["q*"]) < 0.2 and not hide_truth else None
    footers = [Footer("q*", after["q*"], least=least)] * (not hide_truth) + [
        Footer(estimate, after[estimate], least=least),
        Footer("N", after["N"], 0),
    ]
    footers += [Footer("π %", 100 * before["π"], 0)] if picture == "chances" else []
    footers += [Footer("bonus", before["bonus"])] if picture == "bounds" else []
    return Overlay(marks, footers, moment.arm if moment else None)


def _whiskers(places: Floats, table: Columns, colour: str, ceiling: float, few: bool) -> list[Mark]:
    endless = table["Q"] + table["bonus"] > ceiling
    tops = np.minimum(table["Q"] + table["bonus"], ceiling)
    if not few:
        return [Segments(places, table["Q"], places, tops, Pen(colour, 1, opacity=min(0.25, 100 / len(places))))]
    at, top = places[~endless], tops[~endless]
    return [
        Segments(at, table["Q"][~endless], at, top, Pen(colour, 2)),
        Segments(at - 0.2, top, at + 0.2, top, Pen(colour, 2.4)),
        Segments(places[endless], table["Q"][endless], places[endless], tops[endless], Pen(colour, 1.4, (2, 2))),
    ]


def _chance_bars(places: Floats, chances: Floats, colour: str, span: tuple[float, float], few: bool) -> list[Mark]:
    """A chance of 1 is the full height of the picture."""
    floor, tops = span[0], span[0] + chances * (span[1] - span[0])
    if not few:
        return [Segments(places, np.full(len(places), floor), places, tops, Pen(colour))]
    return [
        Area(np.repeat([at - 0.3, at + 0.3], 2), np.array([floor, top, top, floor]), colour, 0.35)
        for at, top in zip(places, tops, strict=True)
    ]


def _beliefs(trace: Trace, table: Columns, colour: str, span: tuple[float, float]) -> list[Mark]:
    spread = np.linspace(-3, 3, 25)[:, None]
    if isinstance(trace.agent, Ranged):
        a, b = table["a"], table["b"]
        share = np.clip(a / (a + b) + spread * np.sqrt(a * b / (a + b + 1)) / (a + b), 1e-3, 1 - 1e-3)
        log_density = (a - 1) * np.log(share) + (b - 1) * np.log1p(-share)
        low, high = trace.agent.range or trace.bandit.pay_range()
        levels, widths = low + (high - low) * share, np.exp(log_density - log_density.max(axis=0))
        known = np.ones(len(a), dtype=bool)
    else:
        known = np.isfinite(table["sd"])
        levels = table["belief"] + spread * np.where(known, table["sd"], 0)
        widths = np.broadcast_to(np.exp(-0.5 * spread**2), levels.shape)
    return [
        Area(arm + 1 + 0.33 * np.append(-widths[:, arm], widths[::-1, arm]),
             np.append(levels[:, arm], levels[::-1, arm]), colour, 0.22, Pen(colour, 1.0))
        for arm in np.flatnonzero(known)
    ]  # fmt: skip


def history_figure(experiment: Experiment, trace: Trace, look: Look, reward_span: tuple[float, float]) -> Figure:
    hide_truth, estimate = experiment.view.hide_truth, trace.agent.shown[0]
    last = trace.row_at(trace.ready)
    spaced = np.searchsorted(trace.detailed, np.linspace(0, trace.detailed[last], _MOST_POINTS))
    rows = np.union1d(np.arange(min(last, _MOST_POINTS // 2) + 1), np.minimum(spaced, last))
    with_truth = estimate == "Q" and not hide_truth
    merit, best = trace.tables["N"][last].copy(), int(trace.means[last].argmax())
    merit[best] = np.inf if with_truth else merit[best]
    # Where there is no room for every label, the first lines keep theirs.
    arms = sorted(leading_arms(merit).tolist(), key=lambda arm: -merit[arm])
    width = (1.8 if len(arms) < 6 else 1.4) * (1.25 if look.presenting else 1)
    steady = rows if trace.bandit.drift else rows[[0, -1]]
    estimates, truths = [], []
    for arm in arms:
        pen, name = Pen(look.arm_colour(arm), width), trace.names[arm]
        values = trace.tables[estimate][rows, arm]
        estimates.append(Line(trace.detailed[rows].astype(float), values, pen, f"{estimate}({name})", name))
        truth, dotted = trace.bandit.paid(trace.means[steady, arm]), replace(pen, width=0.7 * width, dash=(2, 2.5))
        end = "" if len(arms) <= 5 else f"q* {name}" + " ★" * (arm == best)
        truths.append(Line(trace.detailed[steady].astype(float), truth, dotted, f"q*({name})" * (len(arms) < 7), end))
    marks = [*truths[:1], *estimates, *truths[1:]] if with_truth else estimates
    key = [f"Solid: {estimate}"] + ["dotted: q*"] * with_truth + ["tick: explored"]
    key += [f"{len(arms)} leading arms"] * (len(arms) < len(trace.names))
    strip = Strip(trace.arms[: trace.ready], trace.names, trace.detailed[: last + 1][trace.explored[: last + 1]])
    y = Axis("H")
    if estimate == "Q":
        values = np.concatenate([line.y for line in marks])
        values = values[(reward_span[0] <= values) & (values <= reward_span[1])]
        y = Axis("Value", reward_span if hide_truth or not values.size else padded(values.min(), values.max()))
    x, changes = time_axis(experiment), change_points(experiment)
    return Figure("", ", ".join(key), x, y, marks, True, changes, strip, always_labelled=True)
