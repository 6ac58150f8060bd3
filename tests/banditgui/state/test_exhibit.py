"""Hidden true values."""

import pytest

from tests.banditgui.driving import SMALL, TESTBED, click, curves, y_span
from tests.banditgui.leaks import leaks, telling_words, text_of
from tests.helpers import ROOT

ORACLE = '\n[[agents]]\nkind = "oracle"\n'


@pytest.mark.parametrize("text", [SMALL, TESTBED])
def test_hiding_true_values_hides_all_that_gives_them_away(open_window, text):
    teacher = open_window(text + ORACLE).finish()
    for option in ("Rows Δ", "Estimate Q", "Regret", "Ceiling", "Final regret", "The arms"):
        teacher.plot_option(option)
    teacher.press("G")
    teacher.editor("Bandit")
    click(teacher.view("Study").start_button)
    for view in ("Compare", "scene", "swarm", "details", "Study", "Who won?"):
        teacher.run_view(view) if view.islower() else teacher.view(view)
        assert leaks(teacher)
        teacher.press("H")
        assert leaks(teacher.settle()) == []
        assert not teacher.sidebar.bandit.source_combo.isVisible()
        teacher.press("H")
    assert {"best possible", "oracle, pinned"} <= curves(teacher.view("Compare").plots()[0]).keys()


def test_the_truth_stays_hidden_in_the_next_stage_and_lesson(teacher):
    teacher.lesson("why-average")
    teacher.press("H")
    for _ in range(6):
        teacher.press("PgDown")
        assert teacher.session.view.hide_truth
    assert teacher.experiment.title == "How much to explore"


def test_with_the_truth_hidden_an_axis_knows_only_the_rewards_seen(open_window):
    teacher = open_window(SMALL.replace("mean = 1.5", "mean = 500").replace("epsilon-greedy", "round-robin"))
    page = teacher.run_view("details")
    click(page.side_box)
    teacher.press("H", "Right", "Right")
    card = teacher.settle().page.cards[0]
    assert max(y_span(plot)[1] for plot in (card.picture, card.history)) < 20
    teacher.press("Right")
    assert y_span(card.picture)[1] > 490


def test_no_export_gives_hidden_values_away(open_window):
    teacher = open_window(SMALL.replace("mean = 2,", "mean = 2.71875,") + ORACLE).finish()
    teacher.press("G")
    click(teacher.view("Study").start_button)
    teacher.view("Compare")
    files = {"Curves": "a.csv", "Tables": "b.csv", "Leaderboard": "c.csv", "Study": "d.csv"}
    for action, name in (files | {"Report": "e.html", "Save plot": "f.svg"}).items():
        assert telling_words(text_of(teacher.export(action, name)))
        teacher.press("H")
        text = text_of(teacher.settle().export(action, name))
        assert telling_words(text) == [] and "2.71875" not in text
        teacher.press("H")
        teacher.settle()


def test_only_the_exhibit_decides_what_is_hidden():
    readers = {path.name for path in (ROOT / "banditgui").rglob("*.py") if ".hide_truth" in path.read_text("utf-8")}
    assert readers == {"exhibit.py", "session.py"}  # the session has the switch itself
