"""Equations are drawn whole, inside their room, and in their colours."""

from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from banditgui.scene.equations import choice_rule, learning_rule, sum_rule
from banditgui.scene.rule_view import RuleView
from banditgui.scene.terms import Equation, Term, row
from banditgui.scene.typeset import paint_equation
from banditgui.theme.look import Look
from core.agents.catalogue import AGENTS
from tests.helpers import KINDS, agent, every_agent, traces

pytestmark = pytest.mark.usefixtures("prepared")

INKS = {"estimate": "#ff0000", "reward": "#00ff00", "count": "#0000ff", "choice": "#ff00ff"}
BORDER = 20


def painted(equation, width, height, size=13):
    """Rows of red, green, blue and opacity, with a border round the room that it was given."""
    image = QImage(width + 2 * BORDER, height + 2 * BORDER, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        paint_equation(painter, QRectF(BORDER, BORDER, width, height), equation, Look(size=size), INKS)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)


@pytest.mark.parametrize("scale", [1, 1e9, 1e-9])
@pytest.mark.parametrize(("width", "height", "size"), [(560, 90, 13), (900, 130, 22), (250, 50, 13), (180, 300, 22)])
def test_nothing_is_painted_outside_the_rect(scale, width, height, size):
    others = [agent("thompson-normal", prior_sd=1, discount=0.9), agent("greedy", step_size=0.1, unbiased=True)]
    for run in traces({"arms": 3, "scale": scale}, *every_agent(), *others):
        rules = [rule(run.agent, step) for rule in (choice_rule, learning_rule) for step in (None, run.record(20))]
        for equation in [*rules, sum_rule(run.rewards[:6], run.bandit.decimals)]:
            opacity = painted(equation, width, height, size)[..., 3]
            assert 0 < opacity[BORDER:-BORDER, BORDER:-BORDER].sum() == opacity.sum(), equation.text


def test_with_no_room_nothing_is_painted():
    assert not painted(sum_rule([1, 2], 2), 0, 0).any()


def test_a_number_is_centred_under_its_symbol_in_its_colour():
    equation = Equation((row(Term("H", "estimate", 8008, "8008"), "+", Term("N", "count", 808, "808")),))
    pixels = painted(equation, 400, 100, 22)
    for colour in (255, 0, 0, 255), (0, 0, 255, 255):
        ys, xs = np.nonzero((pixels == colour).all(axis=2))
        symbol, number = xs[ys < len(pixels) / 2], xs[ys > len(pixels) / 2]
        assert np.ptp(number) > np.ptp(symbol)
        assert abs((symbol.min() + symbol.max()) - (number.min() + number.max())) / 2 <= 2


@pytest.fixture
def view(qtbot):
    made = RuleView(SimpleNamespace(look=Look(), restyled=SimpleNamespace(connect=lambda slot: None)))
    qtbot.addWidget(made)
    return made


@pytest.mark.parametrize("width", [250, 600, 1200])
@pytest.mark.parametrize("kind", KINDS)
def test_the_view_stacks_its_rules_when_narrow_and_stays_legible(view, kind, width):
    view.show_agent(AGENTS[kind](), 0)
    view.resize(width, 10)
    view.resize(width, view.sizeHint().height())
    size, (choice, learning) = view.places()
    assert (choice.top() == learning.top()) == (width == 1200)
    assert not choice.intersects(learning)
    assert QRectF(view.rect()).contains(choice.united(learning))
    assert size >= 10
    view.grab()


def test_the_view_names_its_rules_and_takes_no_room_without_an_agent(view):
    view.show_agent(AGENTS["greedy"](), 0)
    assert view.accessibleName() == "Choose: A = argmax Q. Learn: Q ← Q + 1/N (R − Q)"
    view.show_agent(None, 0)
    assert (view.accessibleName(), view.sizeHint().height()) == ("", 0)
    view.grab()
