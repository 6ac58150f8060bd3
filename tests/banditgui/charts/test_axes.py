"""Ticks."""

from hypothesis import given
from hypothesis import strategies as st

from banditgui.charts.axes import LabelledAxis
from banditgui.figures.figure import Axis
from banditgui.theme.look import Look
from tests.helpers import QUICK


@QUICK
@given(st.floats(-1e9, 1e9), st.floats(1e-3, 1e9), st.integers(40, 1500), st.sampled_from(["left", "bottom"]))
def test_an_axis_has_two_ticks_to_give_it_a_scale_and_no_two_read_alike(prepared, low, length, pixels, side):
    ticks = LabelledAxis(side, for_print=False).ticks_for(Axis(), (low, low + length), pixels, 100, Look())
    places, texts = zip(*ticks, strict=True)
    assert 2 <= len(set(texts)) == len(ticks) <= max(2, pixels / 12)
    assert low - 1e-3 * length <= places[0] < places[-1] <= low + 1.001 * length
