"""Play by hand."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from banditgui.figures.figure import Line
from tests.banditgui.driving import LEFT, SMALL, choose, click, long_schedule, rows_of, type_into, wait_until
from tests.banditgui.leaks import leaks


def test_a_game_hides_the_truth_until_the_reveal(open_window):
    teacher = open_window(SMALL + '[[agents]]\nkind = "oracle"')
    page = teacher.view("Play")
    type_into(page.budget_field, 5)
    teacher.press("1", "2", "2")
    row = page.stage.plans()[0].row
    QTest.mouseClick(page.stage, LEFT, pos=QPoint(round(row.x(2)), round(row.floor) - 9))
    game = page.game
    wait_until(lambda: page.stage.tableaux[0].table["N"].tolist() == [1, 2, 1])
    (shown,) = page.stage.tableaux
    assert game.arms == [0, 1, 1, 2] and shown.names == ["1", "2", "3"]
    assert shown.table["Q"][1] == pytest.approx(np.mean(game.rewards[1:3])) and shown.reward == game.rewards[3]
    assert leaks(teacher.settle()) == [] and not teacher.editor("Bandit").arms.isVisible()
    teacher.press("1", "1")
    assert len(game.arms) == 5

    click(page.reveal_button)
    truth = teacher.settle().page.stage.tableaux[0].truth
    assert sorted(truth) == [1, 1.5, 2]
    scores = {row[0]: row[1:] for row in rows_of(page.results.scores)}
    assert scores.keys() == {"You", "ε = 0.1", "UCB", "oracle"}
    assert float(scores["You"][2]) == (2 - truth[game.arms]).sum()
    totals = [float(row[1].replace("−", "-")) for row in scores.values()]
    assert totals == sorted(totals, reverse=True) and next(iter(scores.values()))[0] == "1st"


def test_a_game_can_be_given_more_pulls(teacher):
    page = teacher.view("Play")
    type_into(page.budget_field, 3)
    teacher.window.setFocus()
    teacher.press("1", "2", "3")
    before = page.game
    type_into(page.budget_field, 5)
    assert (page.game.rewards, page.game.bandit, page.game.left) == (before.rewards, before.bandit, 2)
    type_into(page.budget_field, 1)
    assert (page.game.rewards, page.game.left) == (before.rewards, 0)


def test_each_new_game_is_a_new_shuffle(teacher):
    page, orders = teacher.view("Play"), set()
    for _ in range(40):
        click(page.new_button)
        orders.add(tuple(page.game.bandit.arm_names))
    assert len(orders) > 1


def test_a_large_game_is_dealt_while_the_window_carries_on(open_window):
    teacher = open_window(long_schedule())
    teacher.session.set("view.tab", "play")
    page = teacher.page
    assert page.stage.message == "Shuffling the arms…"
    page.take_digit(1)
    teacher.settle().press("2")
    assert page.game.arms == [1]


CERTAIN = """
bandit = { sd = 0, arms = [{ name = "Poor", mean = 0 }, { name = "Rich", mean = 1 }] }
agents = [{ kind = "round-robin" }, { kind = "random" }]
view = { tab = "play" }
"""


def played(teacher, *names):
    for name in names:
        teacher.press(str(teacher.page.game.bandit.arm_names.index(name) + 1))
    return teacher.page


def test_the_race_has_everyones_total_after_as_many_pulls(open_window):
    page = played(open_window(CERTAIN).settle(), "Rich", "Rich", "Rich", "Poor")
    wait_until(lambda: page.race.chart.figure.caption == "After 4 pulls each")
    assert page.race.chart.figure.marks[0].x1[:2].tolist() == [3, 2]


def test_the_reveal_says_where_the_score_falls_among_many_runs(open_window):
    teacher = open_window(CERTAIN).settle()
    played(teacher, "Rich", "Rich", "Rich", "Poor")
    teacher.press("V")
    beaten = {row[0]: row[-1] for row in rows_of(teacher.settle().page.results.scores)}
    assert beaten["round robin"] == "100% of its runs"
    # 11 of 16 runs get under 3, and 4 draw. The margin is 4.5 standard errors of 1,000 runs.
    assert float(beaten["random"].partition("%")[0]) == pytest.approx(100 * 13 / 16, abs=4.5)
    assert [mark.x[0] for mark in teacher.page.results.hills.chart.figure.marks if isinstance(mark, Line)] == [3]


def test_pulls_are_saved_as_csv_or_given_to_the_agents_as_a_script(open_window):
    teacher = open_window(CERTAIN.replace("round-robin", "greedy")).settle()
    page = played(teacher, "Poor", "Rich", "Poor")
    teacher.press("V")
    teacher.answers.path = teacher.folder / "pulls.csv"
    choose(page.pulls_button.menu(), "Save as CSV")
    assert teacher.answers.path.read_text("utf-8-sig").split() == [
        "step,arm,reward",
        "1,Poor,0.0",
        "2,Rich,1.0",
        "3,Poor,0.0",
    ]
    choose(page.pulls_button.menu(), "Open as a script")
    next_choice = teacher.settle().page.followed
    assert (next_choice.step, next_choice.names[next_choice.arm], next_choice.reward) == (4, "Rich", None)
    assert dict(zip(next_choice.names, next_choice.table["N"], strict=True)) == {"Poor": 2, "Rich": 1}
