"""Figures of the arms themselves: a violin for each, and their means over time."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from banditgui.figures.averages import time_axis
from banditgui.figures.figure import Area, Axis, Curve, Dots, Figure, Mark, Segments, Span
from banditgui.figures.scales import around_means, padded
from banditgui.state.exhibit import HIDDEN, Exhibit
from banditgui.theme.look import Look, Pen
from core.arrays import Floats, Ints
from core.results.true_values import TrueArms

MOST_VIOLINS = 40
MOST_LINES = 10
_HALF_WIDTH = 0.4


def arm_axis(names: Sequence[str], label: str = "Arm") -> Axis:
    return Axis(label, (0.5, len(names) + 0.5), names=names)


def _level_marks(places: Floats, levels: Floats, pen: Pen) -> Mark:
    if len(places) > MOST_VIOLINS:
        return Dots(places, levels, pen.colour, 2.5)
    return Segments(places - _HALF_WIDTH, levels, places + _HALF_WIDTH, levels, pen)


def spreads(arms: TrueArms) -> Floats:
    """Each arm's sd, as paid."""
    pairs = zip(arms.payouts, arms.means.tolist(), strict=True)
    return np.array([payout.law.spread(payout, mean) * arms.bandit.scale for payout, mean in pairs])


def mirrored(
    shapes: Iterable[tuple[float, Floats, Floats]], colour: str, opacity: float, pen: Pen | None = None
) -> Area:
    """Violins, each given as its place, its levels and its half widths at those."""
    x, y = [np.zeros(0)], [np.zeros(0)]
    for place, levels, half in shapes:
        x.append(np.concatenate([place - half, (place + half)[::-1], [place - half[0], np.nan]]))
        y.append(np.concatenate([levels, levels[::-1], [levels[0], np.nan]]))
    return Area(np.concatenate(x), np.concatenate(y), colour, opacity, pen)


def violins(arms: TrueArms, look: Look, colour: str) -> list[Mark]:
    """Each arm's law and true value, with the best marked. Many arms get a bar of ± one sd instead."""
    places, values = np.arange(1.0, len(arms.means) + 1), arms.values
    marks: list[Mark] = []
    if len(places) > MOST_VIOLINS:
        reach = spreads(arms)
        marks.append(Segments(places, values - reach, places, values + reach, Pen(colour, 1, opacity=0.2)))
    else:
        smooth, rungs = [], []
        for place, payout, mean in zip(places.tolist(), arms.payouts, arms.means.tolist(), strict=True):
            outline = payout.law.outline(payout, mean)
            levels, half = arms.bandit.paid(outline.rewards), outline.weights * _HALF_WIDTH
            rungs.append((place - half, levels, place + half, levels)) if outline.discrete else smooth.append(
                (place, levels, half)
            )
        marks.append(mirrored(smooth, colour, 0.24))
        if rungs:
            x0, y0, x1, y1 = np.concatenate(rungs, axis=1)
            marks.append(Segments(x0, y0, x1, y1, Pen(colour, 6 if len(x0) < 6 * len(rungs) else 2, opacity=0.4)))
    best = arms.gaps == 0
    marks.append(_level_marks(places, values, Pen(look.theme.text, 1.6)))
    if not best.all():
        marks.append(_level_marks(places[best], values[best], Pen(look.theme.best, 3)))
        marks.append(Dots(places[best], values[best], look.theme.best, 13, "star"))
    return marks


def paying_span(arms: TrueArms, means: Floats) -> Span:
    """Room for the arms' likely rewards, wherever their means go. `means` is steps × arms, as paid."""
    reach = 3 * spreads(arms)
    ends = np.clip([(means.min(axis=0) - reach).min(), (means.max(axis=0) + reach).max()], *arms.bandit.pay_range)
    listed = [arms.bandit.paid(value) for payout in set(arms.payouts) for value in payout.values]
    if any(payout.law.name == "bernoulli" for payout in arms.payouts):
        listed += [arms.bandit.paid(0.0), arms.bandit.paid(1.0)]
    return min([float(ends[0]), *listed]), max([float(ends[1]), *listed])


def roomy(span: Span) -> Span:
    return padded(span[0] - 0.04 * (span[1] - span[0]), span[1] + 0.04 * (span[1] - span[0]))


def arms_figure(exhibit: Exhibit, look: Look, step: int) -> Figure:
    arms = exhibit.true_arms(step)
    if arms is None:
        return Figure("The arms", message="The true values are hidden.")
    which = [f"run {exhibit.run:,}"] if exhibit.differs_by_run else []
    which += [f"at step {arms.step:,}"] if arms.bandit.drift else []
    means = arms.bandit.paid(exhibit.history.extremes) if exhibit.history else arms.values[None]
    y = Axis(
        exhibit.story.reward.capitalize(), roomy(around_means(paying_span(arms, means), means))
    )  # so that it holds still under drift
    title = f"The arms ({', '.join(which)})" if which else "The arms"
    return Figure(
        title,
        "",
        arm_axis(exhibit.arm_names, exhibit.story.arm.capitalize()),
        y,
        violins(arms, look, look.theme.accent),
    )


def leading_arms(merit: Floats, most: int = MOST_LINES) -> Ints:
    """The arms that get a colour of their own when there are too many for all to."""
    return np.sort(np.argsort(-merit, kind="stable")[:most])


def means_figure(exhibit: Exhibit, look: Look, *, timed: bool = True) -> Figure:
    title = f"True means (run {exhibit.run:,})" if exhibit.differs_by_run else "True means"
    first, history, names = exhibit.true_arms(1), exhibit.history, exhibit.arm_names
    if first is None or (first.bandit.drift and history is None):
        return Figure(title, message=HIDDEN if first is None else "Working…")
    steps, means = (
        (history.steps, history.means) if history else (np.array([1, exhibit.steps]), np.array([first.means] * 2))
    )
    arms = leading_arms((history.extremes if history else means).max(axis=0)).tolist()
    curves = [
        Curve(
            len(steps),
            partial(first.bandit.paid, means[:, arm]),
            Pen(look.arm_colour(place), 1.8),
            names[arm],
            names[arm],
            steps=steps,
        )
        for place, arm in enumerate(arms)
    ]
    caption = f"The {len(arms)} highest of {len(names):,} arms" if len(arms) < len(names) else ""
    x = time_axis(exhibit, may_be_log=timed)
    return Figure(
        title, caption, x, Axis("q*"), curves, timed, exhibit.change_points, always_labelled=timed or len(names) <= 5
    )
