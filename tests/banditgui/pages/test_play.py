"""Play by hand."""

import numpy as np

from banditgui.figures.figure import Dots
from tests.banditgui.driving import click, click_at, long_schedule, rows_of, type_into


def test_a_game_hides_the_truth_until_the_reveal(teacher):
    page = teacher.view("Play")
    type_into(page.budget_field, 5)
    click(page.buttons[0])
    teacher.press("2", "2")
    click_at(page.picture.chart, 3, page.game.rewards[0])
    game = page.game
    assert game.arms == [0, 1, 1, 2]
    table = rows_of(page.table)
    assert (list(table), table["Arm"], table["N"]) == (["Arm", "Q", "N"], ["1", "2", "3"], ["1", "2", "1"])
    assert table["Q"][1] == f"{np.mean(game.rewards[1:3]):z.2f}".replace("-", "−")
    assert all(isinstance(mark, Dots) for mark in page.picture.chart.figure.marks)
    assert not teacher.sidebar.violins.chart.figure.marks and not page.scores.isVisible()
    assert not teacher.editor("Bandit").arms.isVisible()
    teacher.press("1", "1")
    assert len(game.arms) == 5 and not page.buttons[0].isEnabled()

    click(page.reveal_button)
    truth = game.truth.means[:, 0]
    assert sorted(truth) == [1, 1.5, 2]
    scores = {row[0]: row[1:] for row in rows_of(teacher.settle().page.scores)}
    assert scores.keys() == {"You", "ε-greedy (ε = 0.1)", "UCB (c = 2)"}
    assert float(scores["You"][1]) == (2 - truth[game.arms]).sum()
    assert list(rows_of(page.table)) == ["Arm", "q*", "Q", "N"]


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
    assert page.picture.chart.figure.message == "Shuffling the arms…"
    page.take_digit(1)
    teacher.settle().press("2")
    assert page.game.arms == [1]
