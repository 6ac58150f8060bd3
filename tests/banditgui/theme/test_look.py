"""Colours and markers."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtGui import QColor

from banditgui.theme.look import THEMES, Look


@pytest.mark.parametrize("theme", THEMES.values())
def test_any_two_of_twelve_agents_differ_in_colour_and_more_so_if_they_share_a_marker(theme):
    for one, other in combinations(map(Look(theme).agent_pen, range(12)), 2):
        distance = np.linalg.norm(np.subtract(QColor(one.colour).getRgb(), QColor(other.colour).getRgb()))
        assert distance > (90 if one.marker == other.marker else 40), (one, other)
