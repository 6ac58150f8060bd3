"""The Compare view, and the transport that drives it."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, QPointF, QRect, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox

import banditgui
from banditgui.charts.labels import read_out
from banditgui.figures.figure import Axis, Curve, Line
from banditgui.figures.scales import ticks
from core.text import show, show_fixed
from tests.gui.driving import TESTBED, along, click, curves, drag, edit_cell, pick, rows_of, type_into, wait_until
from tests.helpers import QUICK

MAIN = Path(__file__).parents[2] / "main.py"


def column(card, title):
    header, *rows = rows_of(card.table)
    return [row[header.index(title)] for row in rows]


def test_it_opens_on_the_testbed_already_playing(open_window):
    teacher = open_window()
    experiment = teacher.experiment
    assert (experiment.runs, experiment.steps, experiment.bandit.arm_count) == (2000, 1000, 10)
    assert [getattr(agent, "epsilon", 0) for agent in experiment.agents] == [0, 0.01, 0.1]
    assert teacher.session.playhead.playing
    wait_until(lambda: teacher.session.playhead.step > 0)


def test_three_agents_and_ten_arms_are_all_on_screen_at_1280_by_720(open_window):
    teacher = open_window().finish()
    window = teacher.window
    assert window.size().toTuple() == (1280, 720)
    assert len(teacher.page.plots()) == len(teacher.page.cards) == 3
    for card in teacher.page.cards:
        assert card.table.verticalScrollBar().maximum() == 0
        for part in (card.table, card.histogram):
            assert window.rect().contains(QRect(part.mapTo(window, QPoint()), part.size()))


def test_an_experiment_built_by_hand_shows_the_numbers_of_the_command_line(open_window):
    teacher = open_window()
    teacher.press("Ctrl+N")
    bandit = teacher.editor("Bandit")
    click(bandit.add_button)
    edit_cell(bandit.arms.table, 3, 0, "Roses")
    edit_cell(bandit.arms.table, 3, 1, "2.5")
    edit_cell(bandit.arms.table, 3, 2, "4")
    teacher.add_agent("UCB")
    type_into(teacher.control("agents.2.c"), "1/2")
    teacher.add_agent("Gradient")
    for key, value in (("runs", 70), ("steps", 130), ("seed", 5)):
        type_into(teacher.transport.fields[key], value)
    teacher.finish()

    command = [sys.executable, MAIN, "run", teacher.save_as("built.toml"), "--json"]
    printed = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    assert (printed["runs"], printed["steps"], printed["seed"]) == (70, 130, 5)
    assert [agent["name"] for agent in printed["agents"]] == [
        "ε-greedy (ε = 0.1)",
        "UCB (c = 0.5)",
        "gradient (α = 0.1)",
    ]
    plots = {name: curves(card) for name, card in teacher.page.plot_cards.items()}
    assert plots["reward"]["best possible"].tolist() == printed["best_value"] == [2.5] * 130
    for agent, short, card in zip(printed["agents"], ("ε = 0.1", "UCB", "gradient"), teacher.page.cards, strict=True):
        for name in ("reward", "optimal", "regret"):
            assert plots[name][short].tolist() == agent[name]
        assert column(card, "N") == [show_fixed(pulls, 1) for pulls in agent["pulls"]]
        assert card.histogram.shares == pytest.approx(np.array(agent["pulls"]) / 130)
        assert column(card, "q*") == ["1.00", "2.00", "1.50", "2.50"]
        arms = column(card, "Arm")
        assert arms[3].replace("●", "") == "★Roses" and "●" in arms[np.argmax(agent["pulls"])]
    headers = [rows_of(card.table)[0] for card in teacher.page.cards]
    assert headers == [["Arm", "q*", "Q", "N"], ["Arm", "q*", "Q", "N", "bonus"], ["Arm", "q*", "H", "N", "π"]]


def test_bands_are_95_percent_intervals_and_the_cursor_reads_them(teacher):
    teacher.finish()
    outcome = banditgui.run(teacher.experiment).agents["UCB (c = 2)"]
    chart = teacher.page.plot_cards["regret"].chart
    line, text = next(row for row in read_out(chart.figure, chart.lay_out().lines, 30) if row[0].label == "UCB")
    assert text.startswith(f"{show(outcome.regret[29])} ± ")
    assert line.margin == pytest.approx(2.0227 * outcome.regret_se, rel=1e-4)  # Student's t, 39 degrees of freedom
    assert line.exact(30)[0] == outcome.regret[29]
    before = chart.grab().toImage()
    QTest.mouseMove(chart.viewport(), chart.pixel_at(30, 5).toPoint())
    assert chart.grab().toImage() != before


def test_the_transport_moves_plots_and_tables_together(teacher):
    transport, playhead, card = teacher.transport, teacher.session.playhead, teacher.page.cards[1]
    for _ in range(3):
        click(transport.step_button)
    assert column(card, "N") == ["1.0"] * 3  # UCB has tried each arm once
    assert (card.caption.text, transport.counter.text) == ("Mean of 40 runs, step 3", "step 3 of 60")
    click(transport.back_button)
    assert teacher.page.plots()[0].chart.head == 2
    drag(transport.scrubber, [along(transport.scrubber, 0.1), along(transport.scrubber, 0.5)])
    assert (playhead.step, playhead.playing) == (30, False)
    pick(transport.speed_combo, "Fastest")
    click(transport.play_button)
    wait_until(lambda: not playhead.playing)
    assert playhead.step == 60
    pick(transport.speed_combo, "1 step/s")
    click(transport.restart_button)
    assert playhead.playing and playhead.step < 5
    teacher.press("Space")
    assert not playhead.playing


def test_nothing_past_the_playhead_is_drawn(teacher):
    chart = teacher.page.plot_cards["regret"].chart
    ink = QColor(teacher.session.look.agent_pen(0).colour)

    def inked_columns():
        image = chart.grab().toImage()
        return [x for x in range(image.width()) for y in range(image.height()) if near(image.pixelColor(x, y), ink)]

    def near(one, other):
        return sum(abs(a - b) for a, b in zip(one.getRgb(), other.getRgb(), strict=True)) < 60

    assert inked_columns() == []
    teacher.session.playhead.seek(30)
    assert max(inked_columns()) == pytest.approx(chart.pixel_at(30, 0).x(), abs=3)


def test_hundreds_of_frames_are_drawn_with_the_axes_still(open_window):
    teacher = open_window().settle()
    teacher.press("Home")
    spans = set()
    for step in range(0, 1001, 3):
        teacher.session.playhead.seek(step)
        teacher.window.repaint()
        spans.add(str([card.chart.box.viewRange() for card in teacher.page.plots()]))
    assert len(spans) == 1


def test_a_new_seed_gives_new_curves(teacher):
    before = curves(teacher.page.plots()[0])["UCB"]
    click(teacher.transport.seed_button)
    assert teacher.experiment.seed != 0
    assert not np.array_equal(curves(teacher.settle().page.plots()[0])["UCB"], before)


def test_a_playhead_at_the_end_stays_there(teacher):
    teacher.finish()
    type_into(teacher.transport.fields["steps"], "1,200")
    assert teacher.session.playhead.step == 1200


def test_runs_with_their_own_bandits_are_averaged_by_rank(open_window):
    card = open_window(TESTBED).finish().page.cards[0]
    assert column(card, "True rank") == ["★●1st", "2nd", "3rd", "4th"]
    values = [float(text.replace("−", "-")) for text in column(card, "q*")]
    assert values == sorted(values, reverse=True)


def test_tables_can_show_one_run_with_its_gaps(teacher):
    pick(teacher.page.tables_combo, "One run")
    type_into(teacher.page.run_field, 7)
    teacher.plot_option("Columns Δ")
    teacher.finish()
    trace, card = banditgui.trace(teacher.experiment, 7)["UCB (c = 2)"], teacher.page.cards[1]
    counts = np.bincount(trace.arms)
    assert card.caption.text == "Run 7, step 60"
    assert column(card, "N") == [str(count) for count in counts]
    assert column(card, "Δ") == ["1.00", "0.00", "0.50"]
    assert sum(map(float, column(card, "N×Δ"))) == trace.regret[-1]


def test_the_wheel_zooms_and_a_button_goes_back(teacher):
    card = teacher.finish().page.plots()[0]
    chart, point, plain = card.chart, card.chart.pixel_at(30, 1.5), Qt.KeyboardModifier.NoModifier
    place = QPointF(chart.viewport().mapToGlobal(point))
    wheel = QWheelEvent(
        point, place, QPoint(), QPoint(0, 480), Qt.MouseButton.NoButton, plain, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(chart.viewport(), wheel)
    scale = chart.lay_out().frame.x
    assert 0 < scale.low < 30 < scale.high < 60
    click(card.unzoom_button)
    assert (chart.lay_out().frame.x.low, chart.lay_out().frame.x.high) == (0, 60)


def test_reward_and_regret_in_their_other_forms(teacher):
    outcome = banditgui.run(teacher.experiment).agents["UCB (c = 2)"]
    reward, regret = teacher.page.plot_cards["reward"], teacher.page.plot_cards["regret"]
    teacher.plot_option("Reward and % optimal: running")
    assert curves(reward)["UCB"] == pytest.approx(np.cumsum(outcome.reward) / np.arange(1, 61))
    assert all(mark.margins is None for mark in reward.chart.figure.marks)
    teacher.plot_option("Reward and % optimal: smoothed")
    assert curves(reward)["UCB"][1:] == pytest.approx((outcome.reward[1:] + outcome.reward[:-1]) / 2)
    assert "smoothed over 2 steps" in reward.chart.figure.caption
    teacher.plot_option("Regret: per step")
    assert np.cumsum(curves(regret)["UCB"]) == pytest.approx(outcome.regret)
    teacher.plot_option("Regret: total, by rewards")
    assert curves(regret)["UCB"] == pytest.approx(np.cumsum(2 - outcome.reward))


def test_reference_lines_log_axes_and_single_runs(teacher):
    for option in ("Ceiling", "Lai–Robbins", "Log time", "Log regret", "A few single"):
        teacher.plot_option(option)
    plots = teacher.page.plot_cards
    assert curves(plots["optimal"])["ceiling, ε = 0.1"] == pytest.approx(1 - 0.1 + 0.1 / 3)
    assert curves(plots["regret"])["Lai–Robbins"][-1] == pytest.approx((2 / 1 + 2 / 0.5) * np.log(60))  # Σ 2σ²/Δ
    frame = plots["regret"].chart.lay_out().frame
    assert frame.x.log and frame.y.log
    faint = [mark for mark in plots["reward"].chart.figure.marks if isinstance(mark, Curve) and not mark.label]
    assert len(faint) == 6
    assert (
        faint[-1].values(np.arange(60)).tolist()
        == banditgui.trace(teacher.experiment, 3)["UCB (c = 2)"].rewards.tolist()
    )


def test_shares_of_pulls_over_time_add_up_to_the_pulls(teacher):
    teacher.plot_option("Share of pulls")
    lines = [mark for mark in teacher.page.plot_cards["shares"].chart.figure.marks if isinstance(mark, Line)]
    pulls = [sum(line.exact(step)[0] for step in range(1, 61)) for line in lines]
    assert pulls == pytest.approx(banditgui.run(teacher.experiment).agents["ε-greedy (ε = 0.1)"].pulls)


def test_pinned_curves_stay_as_ghosts(teacher):
    before = curves(teacher.page.plots()[2])["ε = 0.1"]
    click(teacher.page.pin_button)
    type_into(teacher.control("agents.1.epsilon"), "50%")
    after = curves(teacher.settle().page.plots()[2])
    assert np.array_equal(after["ε = 0.1, pinned"], before)
    assert not np.array_equal(after["ε = 0.5"], before)
    teacher.press("G")
    assert list(curves(teacher.settle().page.plots()[2])) == ["ε = 0.5", "UCB"]


def test_thinning_keeps_the_spike_at_step_11(open_window):
    text = 'runs = 300\nsteps = 5000\n[[agents]]\nkind = "greedy"\ninitial = 5\nstep_size = 0.1\n'
    chart = open_window(text).finish().page.plot_cards["optimal"].chart
    (line,) = chart.lay_out().marks
    assert len(line.x) < 500
    assert 11 in line.x


@pytest.mark.parametrize(("arms", "agents"), [(1000, 2), (10, 12), (1, 1)])
def test_crowded_and_tiny_experiments_stay_usable(open_window, arms, agents):
    listed = "".join(f'[[agents]]\nkind = "epsilon-greedy"\nepsilon = {number / 20}\n' for number in range(agents))
    teacher = open_window(f"runs = 5\nsteps = 30\n[bandit]\narms = {arms}\n{listed}").finish()
    assert teacher.window.size().toTuple() == (1280, 720)
    assert len(teacher.page.cards) == agents
    for card in teacher.page.cards:
        assert len(rows_of(card.table)) == arms + 1
        assert card.table.width() >= card.table.minimumSizeHint().width()
    assert len({teacher.session.look.agent_pen(entry.style) for entry in teacher.session.entries}) == agents
    for view in ("One run", "Play", "Study", "Who won?"):
        assert not teacher.view(view).grab().isNull()


def test_scheduled_changes_are_marked_on_the_plots(teacher):
    teacher.editor("Bandit")
    pick(teacher.control("bandit.drift", QComboBox), "Scheduled")
    assert [list(card.chart.figure.changes) for card in teacher.settle().page.plots()] == [[30]] * 3
    click(teacher.window.truth_box)
    assert not any(card.chart.figure.changes for card in teacher.settle().page.plots())


@QUICK
@given(st.floats(-1e6, 1e6), st.floats(1e-3, 1e6), st.integers(0, 8))
def test_an_axis_always_has_two_ticks_to_give_it_a_scale(low, length, most):
    places = [place for place, _ in ticks(Axis(), low, low + length, most)]
    assert 2 <= len(places) <= max(most, 2) + 1
    assert low - 1e-6 * length <= places[0] < places[-1] <= low + 1.000001 * length
