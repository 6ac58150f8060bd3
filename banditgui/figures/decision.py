"""The figures of one run: what the agent knows after a step, and how its estimates got there."""

from dataclasses import replace

import numpy as np

from banditgui.figures.arms import MOST_VIOLINS, arm_axis, leading_arms, mirrored, paying_span, roomy, violins
from banditgui.figures.averages import time_axis
from banditgui.figures.figure import Axis, Bars, Curve, Dots, Figure, Mark, Note, Segments, Span, Strip
from banditgui.figures.scales import around_means, padded
from banditgui.state.exhibit import Exhibit, Run
from banditgui.theme.look import DOTTED, Look, Pen
from core.agents.policy import Columns
from core.arrays import Floats, Ints
from core.text import show

_MOST_DOTS = 300
_FARTHEST = 12  # from the rewards, in their own spans, that the axis reaches for an estimate
_KEYS = {
    "bounds": "whisker: bound",
    "chances": "bar: π, 0 to 100%",
    "normal beliefs": "outline: belief   ▲ draw",
    "beta beliefs": "outline: belief   ▲ draw",
}


def reward_dots(arms: Ints, rewards: Floats, colour: str) -> Dots:
    """The latest rewards, each nudged sideways by an amount that its step fixes."""
    first, few = max(0, len(arms) - _MOST_DOTS), len(arms) < 60
    nudge = (np.arange(first, len(arms)) * 0.618034 % 1 - 0.5) * 0.5
    return Dots(arms[first:] + 1 + nudge, rewards[first:], colour, 5.5 if few else 3.4, opacity=0.55 if few else 0.35)


def highlight(arm: int, span: Span, look: Look) -> Bars:
    left, right, bottom, top = np.array([[arm + 0.5], [arm + 1.5], [span[0]], [span[1]]])
    return Bars(left, right, bottom, top, [look.theme.accent], 0.12)


def reward_span(run: Run, step: int) -> Span:
    """Room for all that the picture will ever show, so that its axis holds still.

    With the truth hidden, even that would give a good arm away, so there is room only for what is seen by `step`.
    """
    step = run.ready if run.truth else min(step, run.ready)
    rows = run.row_at(step) + 1
    some = slice(0, rows, 1 + rows // 200)
    rewards = run.rewards[:step][:: 1 + step // 5000]
    paid = np.quantile(rewards, [0.002, 0.998]) if step > 500 else rewards
    thought = run.tables["Q"][some] if "Q" in run.tables else np.zeros(0)
    means = thought[-1:] if step > 100 else np.zeros(0)
    if run.truth:
        means = run.truth.bandit.paid(run.truth.means[some])
        paid = np.append(paid, paying_span(run.truth.true_arms(0), means))
    if not paid.size:
        return padded(float(thought.min()), float(thought.max())) if thought.size else (0.0, 1.0)
    whole = float(paid.min()), float(paid.max())
    if means.size and (close := around_means(whole, means)) != whole:
        return roomy(close)
    if "bonus" in run.tables:
        bounds = thought + run.tables["bonus"][some]
        # The few longest whiskers, at the very start, may run off the top.
        thought = np.append(thought, np.quantile(bounds[bounds < 1e30], 0.97) if (bounds < 1e30).any() else [])
    # An estimate that starts at 0 must not flatten rewards near a million.
    near = np.abs(thought - paid.mean()) <= _FARTHEST * (np.ptp(paid) or abs(whole[0]) or 1)
    shown = np.append(paid, thought[near])
    return roomy((float(shown.min()), float(shown.max())))


def key_to_marks(run: Run) -> str:
    key = ["— q*" if run.truth else "", "• reward", "◆ Q" if "Q" in run.tables else ""]
    return "   ".join(filter(None, [*key, _KEYS.get(run.entry.agent.picture)]))


def decision_figure(exhibit: Exhibit, run: Run, row: int, look: Look, span: Span, *, keyed: bool) -> Figure:
    """What stays put from step to step, unless the bandit drifts."""
    marks = violins(run.truth.true_arms(row), look, look.theme.muted) if run.truth else []
    return Figure(
        "",
        key_to_marks(run) if keyed else "",
        arm_axis(exhibit.arm_names, ""),
        Axis(exhibit.story.reward.capitalize(), span),
        marks,
    )


def decision_marks(run: Run, row: int, look: Look, span: Span) -> list[Mark]:
    """The agent after a step, with that step's pull, and a faint trace of where the pulled arm stood before."""
    step, table = int(run.detailed[row]), run.table(row)
    colour, ink = look.agent_pen(run.entry.style).colour, look.theme.text
    places = np.arange(1.0, len(table["N"]) + 1)
    few = len(places) <= MOST_VIOLINS
    dots = reward_dots(run.arms[:step], run.rewards[:step], ink)
    edge = 0.02 * (span[1] - span[0])
    notes = _off_the_scale(dots.y, span, look)
    dots = replace(dots, y=np.clip(dots.y, span[0] + edge, span[1] - edge))
    marks = [*_what_it_chooses_by(run, table, places, colour, span, 1.0), dots, *notes]
    if "Q" in table:
        marks.append(Dots(places, table["Q"], colour, 10 if few else 3, "d" if few else "o"))
    if not row:
        return marks
    record = run.record(row)
    pulled, before = [record.arm], record.before
    marks += [
        highlight(record.arm, span, look),
        Dots(dots.x[-1:], dots.y[-1:], ink, 15, "ring"),
        Dots(dots.x[-1:], dots.y[-1:], ink, 6),
    ]
    if few:
        marks += _what_it_chooses_by(
            run, {name: values[pulled] for name, values in before.items()}, places[pulled], colour, span, 0.35
        )
    if "Q" in table:
        marks.append(
            Segments(
                places[pulled], before["Q"][pulled], places[pulled], table["Q"][pulled], Pen(colour, 3, opacity=0.4)
            )
        )
    if "draws" in record.workings:
        drawn = np.where(
            np.isinf(before.get("sd", 0)), np.nan, np.clip(record.workings["draws"], span[0] + edge, span[1] - edge)
        )
        marks.append(Dots(places + 0.22, drawn, ink, 8, "t1") if few else Dots(places, drawn, ink, 2))
    return marks


def _off_the_scale(rewards: Floats, span: Span, look: Look) -> list[Mark]:
    """Such rewards wait at the edge, so say what they are if that is far from it."""
    (low, high), height = span, span[1] - span[0]
    ends = (
        ("↑", rewards[rewards > high + height / 2], high - 0.1 * height),
        ("↓", rewards[rewards < low - height / 2], low + 0.1 * height),
    )
    return [
        Note(
            0.5,
            level,
            f"{arrow} at the edge: {show(far[0]) if np.ptp(far) == 0 else 'off the scale'}",
            look.theme.muted,
            "right",
        )
        for arrow, far, level in ends
        if far.size
    ]


def _what_it_chooses_by(
    run: Run, table: Columns, places: Floats, colour: str, span: Span, opacity: float
) -> list[Mark]:
    picture, few = run.entry.agent.picture, len(places) <= MOST_VIOLINS
    if picture == "bounds":
        return _whiskers(places, table, Pen(colour, 2, opacity=opacity), span[1])
    if picture == "chances":  # a chance of 1 is the full height of the picture
        floor, half = np.full(len(places), span[0]), min(0.3, 0.04 * run.tables["N"].shape[1])
        top = floor + table["π"] * (span[1] - span[0])
        return [Bars(places - half, places + half, floor, top, [colour], 0.35 * opacity)]
    if picture == "estimates" or not few:
        return []
    levels, widths = beliefs(run, table)
    shapes = [
        (place, levels[:, at], 0.33 * widths[:, at]) for at, place in enumerate(places) if np.isfinite(levels[0, at])
    ]
    return [mirrored(shapes, colour, 0.22 if opacity == 1 else 0, Pen(colour, opacity=opacity))]


def beliefs(run: Run, table: Columns) -> tuple[Floats, Floats]:
    """Points × arms: levels of reward, and how likely each is held to be, from 0 to 1. An untried arm may have NaN."""
    spread = np.linspace(-3, 3, 25)[:, None]
    if run.entry.agent.picture == "beta beliefs":
        a, b, (low, high) = table["a"], table["b"], run.reward_range
        share = np.clip(a / (a + b) + spread * np.sqrt(a * b / (a + b + 1)) / (a + b), 1e-4, 1 - 1e-4)
        log_density = (a - 1) * np.log(share) + (b - 1) * np.log1p(-share)
        levels, widths = low + (high - low) * share, np.exp(log_density - log_density.max(axis=0))
    else:
        levels = table["belief"] + spread * np.where(np.isfinite(table["sd"]), table["sd"], np.nan)
        widths = np.broadcast_to(np.exp(-0.5 * spread**2), levels.shape)
    return levels, widths


def _whiskers(places: Floats, table: Columns, pen: Pen, ceiling: float) -> list[Mark]:
    estimates, bounds = table["Q"], table["Q"] + table["bonus"]
    tops, within = np.minimum(bounds, ceiling), np.where(bounds <= ceiling, bounds, np.nan)
    if len(places) > MOST_VIOLINS:
        return [Segments(places, estimates, places, tops, Pen(pen.colour, 1, opacity=min(0.25, 100 / len(places))))]
    return [
        Segments(places, estimates, places, within, pen),
        Segments(places - 0.2, within, places + 0.2, within, replace(pen, width=2.4)),
        Segments(
            places, estimates, places, np.where(bounds > ceiling, tops, np.nan), replace(pen, width=1.4, dash=DOTTED)
        ),
    ]


def history_figure(exhibit: Exhibit, run: Run, look: Look, reward_span: Span) -> Figure:
    estimate, names = run.entry.agent.shown[0], exhibit.arm_names
    rows = run.row_at(run.ready) + 1
    steps, truth = run.detailed[:rows], run.truth if estimate == "Q" else None
    merit, best = run.tables["N"][rows - 1].copy(), int(truth.means[rows - 1].argmax()) if truth else None
    if best is not None:
        merit[best] = np.inf
    # Where there is no room for every label, the first lines keep theirs.
    arms = sorted(leading_arms(merit).tolist(), key=lambda arm: -merit[arm])
    width = (1.8 if len(arms) < 6 else 1.4) * (1.25 if look.presenting else 1)

    def curve(values: Floats, pen: Pen, label: str, end: str) -> Curve:
        return Curve(rows, lambda: values, pen, label, end, steps=steps)

    estimates, truths = [], []
    for arm in arms:
        pen, name = Pen(look.arm_colour(arm), width), names[arm]
        estimates.append(curve(run.tables[estimate][:rows, arm], pen, f"{estimate}({name})", name))
        if truth:
            end = "" if len(arms) <= 5 else f"q*({name}) ★" if arm == best else f"q*({name})"
            dotted = replace(pen, width=0.7 * width, dash=DOTTED)
            truths.append(
                curve(truth.bandit.paid(truth.means[:rows, arm]), dotted, f"q*({name})" if len(arms) < 7 else "", end)
            )
    curves = [*truths[:1], *estimates, *truths[1:]]
    key = [
        f"Solid: {estimate}",
        "dotted: q*" if truth else "",
        "tick: explored",
        f"top {len(arms)}" if len(arms) < len(names) else "",
    ]
    y = Axis("H")
    if estimate == "Q":
        values = np.concatenate([each.values() for each in curves])
        values = values[(reward_span[0] <= values) & (values <= reward_span[1])]
        y = Axis("Value", padded(values.min(), values.max()) if run.truth and values.size else reward_span, locked=True)
    strip, x = Strip(run.arms, names, run.explored_steps), time_axis(exhibit, may_be_log=False)
    return Figure(
        "", ", ".join(filter(None, key)), x, y, curves, True, exhibit.change_points, strip, always_labelled=True
    )
