"""Figures of the arms themselves: a violin for each, and their means over time."""

from collections.abc import Sequence

import numpy as np

from banditgui.figures.averages import HIDDEN, change_points, time_axis
from banditgui.figures.figure import Area, Axis, Dots, Figure, Line, Mark, Segments
from banditgui.theme.look import Look, Pen
from core.arrays import Floats, Ints
from core.bandits.bandit import Bandit
from core.bandits.laws import Payout
from core.results.true_values import TruthHistory, opening
from core.spec.experiment import Experiment

MOST_VIOLINS = 40
MOST_LINES = 10
_HALF_WIDTH = 0.4


def arm_axis(names: Sequence[str], label: str = "Arm") -> Axis:
    return Axis(label, (0.5, len(names) + 0.5), names=names)


def level_marks(places: Floats, levels: Floats, pen: Pen, half_width: float = _HALF_WIDTH) -> Mark:
    if len(places) > MOST_VIOLINS:
        return Dots(places, levels, pen.colour, 2.5)
    return Segments(places - half_width, levels, places + half_width, levels, pen)


def spreads(payouts: Sequence[Payout], means: Floats) -> Floats:
    return np.array([payout.law.spread(payout, mean) for payout, mean in zip(payouts, means.tolist(), strict=True)])


def violins(bandit: Bandit, payouts: Sequence[Payout], means: Floats, look: Look, colour: str) -> list[Mark]:
    """Each arm's law and true value, with the best marked. Many arms get a bar of ± one sd instead."""
    places, values = np.arange(1.0, len(means) + 1), bandit.paid(means)
    marks: list[Mark] = []
    if len(means) > MOST_VIOLINS:
        reach = spreads(payouts, means) * bandit.scale
        marks.append(Segments(places, values - reach, places, values + reach, Pen(colour, 1, opacity=0.2)))
    else:
        for place, payout, mean in zip(places, payouts, means.tolist(), strict=True):
            outline = payout.law.outline(payout, mean)
            y, half = bandit.paid(outline.rewards), outline.weights * _HALF_WIDTH
            if outline.discrete:
                marks.append(
                    Segments(place - half, y, place + half, y, Pen(colour, 6 if len(y) < 6 else 2, opacity=0.4))
                )
            else:
                marks.append(
                    Area(np.concatenate([place - half, (place + half)[::-1]]), np.append(y, y[::-1]), colour, 0.24)
                )
    best = means == means.max()
    marks.append(level_marks(places, values, Pen(look.theme.text, 1.6)))
    if not best.all():
        marks.append(level_marks(places[best], values[best], Pen(look.theme.best, 3)))
        marks.append(Dots(places[best], values[best], look.theme.best, 11, "star"))
    return marks


def arms_figure(experiment: Experiment, look: Look, run: int) -> Figure:
    bandit = experiment.bandit
    if experiment.view.hide_truth:
        return Figure("The arms", message="The true values are hidden.")
    payouts, means = opening(bandit, experiment.seed, run - 1)
    which = [f"run {run:,}"] * (not bandit.listed and bandit.redraw) + ["at step 1"] * bool(bandit.drift)
    title = "The arms" + (f" ({', '.join(which)})" if which else "")
    marks = violins(bandit, payouts, means, look, look.theme.accent)
    return Figure(title, "", arm_axis(bandit.arm_names), Axis("Reward"), marks)


def leading_arms(merit: Floats) -> Ints:
    """The arms that get a line of their own when there are too many for all to."""
    return np.sort(np.argsort(-merit, kind="stable")[:MOST_LINES])


def means_figure(experiment: Experiment, look: Look, course: TruthHistory | None, run: int, *, timed: bool) -> Figure:
    bandit = experiment.bandit
    title = "True means" + (f" (run {run:,})" if bandit.differs_by_run else "")
    if experiment.view.hide_truth or course is None:
        return Figure(title, message=HIDDEN if experiment.view.hide_truth else "Working…")
    arms, names = leading_arms(course.means.max(axis=0)), bandit.arm_names
    marks = [
        Line(
            course.steps.astype(float),
            bandit.paid(course.means[:, arm]),
            Pen(look.arm_colour(place), 1.6),
            names[arm],
            names[arm],
        )
        for place, arm in enumerate(arms)
    ]
    caption = f"The {len(arms)} highest of {bandit.arm_count:,} arms" if len(arms) < bandit.arm_count else ""
    x = time_axis(experiment, experiment.view.log_time and timed)
    return Figure(title, caption, x, Axis("q*"), marks, timed, change_points(experiment), always_labelled=True)
