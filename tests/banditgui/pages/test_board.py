"""The table and the histogram of all the agents."""

import numpy as np
import pytest

import banditgui
from tests.banditgui.driving import TESTBED, curves, in_view, many_agents, pick, rows_of, type_into


def test_three_agents_and_ten_arms_are_all_on_screen_at_1280_by_720(open_window):
    teacher = open_window().finish()
    board = teacher.page.board
    assert teacher.window.size().toTuple() == (1280, 720)
    assert len(teacher.page.plots()) == 4 and all(map(in_view, [*teacher.page.plots(), board.table]))
    assert board.table.verticalScrollBar().maximum() == board.table.horizontalScrollBar().maximum() == 0


def test_runs_with_their_own_bandits_are_averaged_by_rank(open_window):
    table = rows_of(open_window(TESTBED).finish().page.board.table)
    assert table["True rank"] == ["★ 1st", "2nd", "3rd", "4th"]
    values = [float(text.replace("−", "-")) for text in table["q*"]]
    assert values == sorted(values, reverse=True)


def test_tables_can_show_one_run_with_its_gaps(teacher):
    pick(teacher.page.tables_combo, "One run")
    type_into(teacher.page.run_field, 7)
    teacher.plot_option("Rows Δ")
    board, trace = teacher.finish().page.board, banditgui.trace(teacher.experiment, 7)["UCB (c = 2)"]
    table = rows_of(board.table)
    assert board.caption.text == "Run 7, after step 60"
    assert table["UCB: N"] == [str(count) for count in np.bincount(trace.arms)]
    assert table["Δ"] == ["1.00", "0.00", "0.50"]
    assert sum(map(float, table["UCB: N×Δ"])) == trace.regret[-1]


@pytest.mark.parametrize(("arms", "agents"), [(1000, 2), (10, 12), (1, 1)])
def test_crowded_and_tiny_experiments_stay_usable(open_window, arms, agents):
    teacher = open_window(many_agents(agents, arms)).finish()
    assert teacher.window.size().toTuple() == (1280, 720)
    table = teacher.page.board.table
    assert (table.model().columnCount(), sum(bool(row.owner) for row in table.rows.rows)) == (arms, agents)
    assert len({teacher.session.look.agent_pen(entry.style).colour for entry in teacher.session.entries}) == agents
    for view in ("One run", "Play", "Study", "Who won?"):
        assert not teacher.view(view).grab().isNull()


@pytest.mark.parametrize("presenting", [False, True])
@pytest.mark.parametrize("count", [4, 7, 12])
def test_every_agent_of_many_stays_in_view(open_window, count, presenting):
    teacher = open_window(many_agents(count)).present(presenting).finish()
    table = teacher.page.board.table
    assert sum(bool(row.owner) for row in table.rows.rows) == count
    assert in_view(table) and table.verticalScrollBar().maximum() == 0
    assert all(in_view(card) and card.width() > 280 for card in teacher.page.plots())


def test_a_crowded_table_shows_the_row_that_is_picked(open_window):
    teacher = open_window(many_agents(12)).finish()
    pick(teacher.page.board.row_combo, "N")
    _, _, *counts = rows_of(teacher.page.board.table).values()
    assert [sum(map(float, row)) for row in counts] == pytest.approx([30] * 12)


def test_the_first_screen_says_that_greedy_mostly_never_tried_the_best_arm(open_window):
    teacher = open_window().finish()
    untried = float(rows_of(teacher.page.board.table)["greedy: untried"][0].rstrip("%"))
    assert 50 < untried < 100 - 100 * curves(teacher.page.plot_cards["optimal"])["greedy"][-1]


@pytest.mark.parametrize(
    ("bandit", "truth"),
    [
        (
            "sd = 0.001\narms = [1e9, 1000000000.002, 1002000000]",
            ["1,000,000,000.000", "1,000,000,000.002", "1,002,000,000.000"],
        ),
        ("scale = 1e-9\narms = [1, 1.5, 2]", ["1.0e−9", "1.5e−9", "2.0e−9"]),
    ],
)
def test_true_values_that_differ_read_differently(open_window, bandit, truth):
    teacher = open_window(f'runs = 5\nsteps = 30\n[bandit]\n{bandit}\n[[agents]]\nkind = "ucb"').finish()
    assert rows_of(teacher.page.board.table)["q*"] == truth


def test_a_picked_row_that_an_agent_lacks_is_dashes(open_window):
    teacher = open_window(many_agents(11) + '[[agents]]\nkind = "gradient"').finish()
    pick(teacher.page.board.row_combo, "π")
    table = rows_of(teacher.page.board.table)
    assert table["ε = 0.05: π"] == ["–"] * 10 and table["gradient: π"][0].endswith("%")


def test_an_exported_histogram_says_who_and_when(teacher):
    teacher.answers.path = teacher.folder / "bars.svg"
    teacher.finish().page.board.histogram.save()
    text = teacher.settle().answers.path.read_text(encoding="utf-8")
    assert all(words in text for words in ("Mean of 40 runs, after step 60", "UCB", "ε\u00a0=\u00a00.1"))
