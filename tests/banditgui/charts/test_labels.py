"""The labels at the ends of lines."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from banditgui.charts.labels import spread_apart
from tests.banditgui.driving import AB_TEST, curves, end_labels
from tests.helpers import QUICK


def test_an_end_label_gives_the_level_of_the_last_stretch(open_window):
    teacher = open_window(AB_TEST).finish()
    teacher.press("F")
    card = teacher.settle().page.plot_cards["reward"]
    assert sum(values[-1] > 0.05 for values in curves(card).values()) > 1  # the last step alone is mostly noise
    levels = {name: float(level) for name, _, level in (text.rpartition(": ") for text in end_labels(card.chart))}
    assert list(levels)[::4] == ["best possible", "random"]
    assert max(levels.values()) == levels["best possible"] == 0.05
    assert levels["random"] == pytest.approx(0.045, abs=0.001)


@QUICK
@given(st.lists(st.floats(0, 200), min_size=1, max_size=14))
def test_labels_keep_their_order_and_never_overlap(places):
    centres = np.array(spread_apart(sorted(places), [14] * len(places), 0, 200))
    assert (np.diff(centres) > 13.999).all() and centres[0] > 6.999 and centres[-1] < 193.001
