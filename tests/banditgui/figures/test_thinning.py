"""Curves with more steps than there are pixels."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from banditgui.figures.figure import Area, Axis, Curve, Figure
from banditgui.figures.thinning import fitted
from banditgui.theme.look import Look, Pen
from tests.banditgui.driving import AB_TEST, curves, drawn
from tests.helpers import QUICK


def fit(values, pixels=300, zoom=None):
    curve = Curve(len(values), lambda: values, Pen("black"), "one", "one", noise_lasts=1)
    return fitted(Figure(x=Axis(span=(0, len(values))), marks=[curve], timed=True), Look(), pixels, 200, zoom)


def test_a_line_goes_through_the_means_of_buckets_inside_their_extremes_and_says_so():
    drawing = fit(np.arange(1.0, 101) % 10, pixels=20)
    envelope, line = drawing.marks
    assert (line.x[1:-1].tolist(), set(line.y)) == ([step + 0.5 for step in range(5, 100, 10)], {4.5})
    assert set(envelope.y) == {0, 9}
    assert drawing.key == "Line: mean of 10 steps. Shade: their range"


@QUICK
@given(st.integers(1000, 30_000), st.floats(0, 0.99999), st.integers(50, 900))
def test_every_step_counts_and_zooming_finds_it(steps, place, pixels):
    values, spike = np.zeros(steps), int(place * steps)
    values[spike] = 7
    envelope, line = fit(values, pixels).marks
    assert envelope.y.max() == 7 and len(line.x) <= pixels + 2
    (line,) = fit(values, pixels, zoom=(max(0, spike - 10), min(steps, spike + 10))).marks
    assert line.x[line.y == 7].tolist() == [spike + 1]


def test_thinning_keeps_the_spike_at_step_31(open_window):
    teacher = open_window('runs = 500\nsteps = 10000\n[bandit]\narms = 30\n[[agents]]\nkind = "ucb"').finish()
    card = teacher.page.plot_cards["reward"]
    spike, drawing = curves(card)["UCB"][30], drawn(card)
    envelope = next(mark for mark in drawing.marks if isinstance(mark, Area))
    assert round(spike, 2) == 1.44 and envelope.y[0] == spike and drawing.y[1] > spike


def test_noisy_curves_are_calmed_until_they_can_be_told_apart(open_window):
    drawing = drawn(open_window(AB_TEST).finish().page.plot_cards["reward"])
    agents = [line for line in drawing.lines if line.label != "best possible"]
    assert len({line.pen.marker for line in agents}) == 4 and not any(line.pen.dash for line in agents)
    assert all(np.abs(np.diff(line.y)).mean() < 0.001 for line in agents)  # a fifth of what parts best from random
    assert sum(mark.opacity for mark in drawing.marks if isinstance(mark, Area)) < 0.15


def test_a_line_does_not_start_to_fall_before_the_bandit_changes():
    values = np.repeat([2.0, 1.0], [333, 667])
    curve = Curve(1000, lambda: values, Pen("black"), "one", "one", noise_lasts=1)
    figure = Figure(x=Axis(span=(0, 1000)), marks=[curve], timed=True, changes=[333])
    (line,) = fitted(figure, Look(), 50, 200).lines
    assert len(line.x) < 30 and np.interp([333, 334], line.x, line.y).tolist() == [2, 1]
