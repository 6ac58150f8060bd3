"""One run in detail."""

import numpy as np
import pytest

import banditgui
from banditgui.figures.figure import Bars, Dots, Note
from tests.banditgui.driving import AB_TEST, click, click_at, in_view, many_agents, pump, rows_of, wait_until, y_span


def state_of(card):
    rows = card.table.rows.rows
    return (
        card.window().page.narration.accessibleName(),
        rows[0].marked,
        {row.quantity: row.values.tolist() for row in rows},
    )


def numbers_of(page):
    return {term.symbol: term.value for rule in page.narration.equations for term in rule.terms}


def test_each_step_is_explained_and_stepping_back_returns_the_same_state(teacher):
    card = teacher.run_view("details").cards[0]
    trace = banditgui.trace(teacher.experiment)["ε-greedy (ε = 0.1)"]
    forwards = []
    for step in range(1, 13):
        teacher.press("Right")
        text, pulled, rows = state_of(card)
        assert text.startswith(f"Step {step}: ") and pulled == trace.arms[step - 1]
        assert numbers_of(teacher.page)["R"] == trace.rewards[step - 1]
        assert (rows["Q"], rows["N"]) == (trace.tables["Q"][step].tolist(), trace.tables["N"][step].tolist())
        forwards.append((state_of(card), card.picture.grab().toImage()))
    for expected in reversed(forwards[:-1]):
        teacher.press("Left")
        assert (state_of(card), card.picture.grab().toImage()) == expected
    marked = card.history.chart.figure.strip.marked_steps
    assert marked.tolist() == [step for step in range(1, 61) if ": explore." in trace.explain(step)]


def test_the_best_median_and_worst_runs_are_those_of_the_average(teacher):
    page = teacher.run_view("details")
    regrets = np.sort(banditgui.run(teacher.experiment).agents["ε-greedy (ε = 0.1)"].scores["regret"])
    for name, expected in (("best", regrets[0]), ("median", regrets[20]), ("worst", regrets[-1])):
        click(page.rank_buttons[name])
        assert teacher.settle().page.cards[0].run.truth.regret[-1] == expected


def test_a_low_window_shows_the_history_or_the_histogram(teacher):
    page = teacher.run_view("details")

    def shown():
        pump(0.05)
        assert page.history_box.isChecked() == page.cards[0].history.isVisible()
        assert page.histogram_box.isChecked() == page.histogram.isVisible()
        return page.cards[0].history.isVisible(), page.histogram.isVisible()

    assert shown() == (True, False)
    click(page.histogram_box)
    assert shown() == (False, True)
    click(page.history_box)
    assert shown() == (True, False)
    teacher.window.resize(1280, 900)
    assert shown() == (True, True)


def test_a_click_on_the_histogram_opens_a_run_from_that_bar(teacher):
    page = teacher.run_view("details")
    click(page.histogram_box)
    (bars,) = [mark for mark in teacher.settle().page.histogram.chart.figure.marks if isinstance(mark, Bars)]
    assert bars.y1.sum() == 40
    tallest, opened = bars.y1.argmax(), set()
    for _ in range(int(bars.y1[tallest])):
        click_at(page.histogram.chart, (bars.x0[tallest] + bars.x1[tallest]) / 2, 0.5)
        run = teacher.settle().page.cards[0].run
        assert bars.x0[tallest] <= run.truth.regret[-1] < bars.x0[tallest] + bars.x0[1] - bars.x0[0]
        opened.add(run.number)
    assert len(opened) == bars.y1[tallest]


def test_a_run_too_long_to_keep_whole_is_exact_wherever_the_playhead_rests(open_window):
    text = 'runs = 1\nsteps = 900\n[bandit]\narms = 1000\n[[agents]]\nkind = "epsilon-greedy"\n[view]\npaused = true'
    teacher = open_window(text)
    page = teacher.run_view("details")
    (trace,) = banditgui.trace(teacher.experiment).values()
    teacher.session.playhead.seek(701)
    wait_until(lambda: page.narration.text.startswith("Step 701: ") and numbers_of(page)["R"] == trace.rewards[700])


def test_one_run_can_be_read_at_means_near_a_million(open_window):
    text = 'runs = 1\nsteps = 50\n[bandit]\nsd = 0.01\narms = [1e6, 1000000.01]\n[[agents]]\nkind = "ucb"\nc = 0.02'
    card = open_window(text).finish().run_view("details").cards[0]
    for plot in (card.picture, card.history):
        low, high = y_span(plot)
        assert 999_999 < low < high < 1_000_001


def test_the_doctors_rewards_are_drawn_once_and_its_constant_step_is_written_as_one(teacher):
    teacher.lesson("optimistic-doctor")
    card = teacher.run_view("details").cards[0]
    for step in range(1, 7):
        teacher.press("PgDown")
        dots = [mark for mark in card.picture.chart.overlay if isinstance(mark, Dots) and mark.shape != "d"]
        assert len({x for mark in dots for x in mark.x}) == step
        assert numbers_of(teacher.page)["α"] == 0.5


def test_the_scale_follows_the_means_of_rare_coins(open_window):
    card = open_window(AB_TEST).run_view("details").cards[1]
    low, high = y_span(card.picture)
    assert low < 0 and 0.05 < high < 0.2
    card.session.playhead.hold_at(10_000)
    assert [mark.text for mark in card.picture.chart.overlay if isinstance(mark, Note)] == ["↑ at the edge: 1"]


def test_a_gradient_agents_table_is_all_of_one_moment(teacher):
    card = teacher.lesson("preferences").run_view("details").cards[0]
    teacher.press("Home", "Right", "Right", "Right")
    table = state_of(card)[2]
    assert table["π"] == pytest.approx(np.exp(table["H"]) / np.exp(table["H"]).sum())
    assert (sum(table["N"]), card.heading.note) == (3, "after step 3")


def test_only_an_untried_arm_has_an_endless_bonus(teacher):
    card = teacher.lesson("confidence-bounds").run_view("details").cards[0]
    teacher.session.playhead.hold_at(8)
    table = rows_of(card.table)
    assert sorted(zip(table["N"], table["bonus"], strict=True)) == [("0", "∞")] * 2 + [("1", "2.96")] * 8  # 2 √(ln 9)


@pytest.mark.parametrize("presenting", [False, True])
@pytest.mark.parametrize("count", [4, 12])
def test_every_agent_of_many_has_its_picture_in_view(open_window, count, presenting):
    teacher = open_window(many_agents(count))
    teacher.run_view("details")
    cards = teacher.present(presenting).page.cards
    assert len(cards) == count
    assert all(in_view(card.picture) and card.picture.width() > 200 for card in cards)
    teacher.press("Right")
    click_at(cards[2].picture.chart, 1, 0)
    page = teacher.settle().page
    trace = banditgui.trace(teacher.experiment)["ε-greedy (ε = 0.15)"]
    assert in_view(page.narration) and page.narration.owner[0] == "ε-greedy (ε = 0.15)"
    assert (numbers_of(page)["ε"], numbers_of(page)["R"]) == (0.15, trace.rewards[0])
