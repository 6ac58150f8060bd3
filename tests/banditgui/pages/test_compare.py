"""The Compare view."""

import json
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtWidgets import QComboBox

import banditgui
from banditgui.figures.figure import Curve, Line
from banditgui.state.gallery import place_of
from core.text import show_fixed
from tests.banditgui.driving import SMALL, click, curves, drawn, edit_cell, pick, rows_of, type_into, wait_until, y_span
from tests.helpers import ROOT

MAIN = ROOT / "main.py"


def test_it_opens_on_the_testbed_already_playing(open_window):
    teacher = open_window()
    experiment = teacher.experiment
    assert (experiment.runs, experiment.steps, experiment.bandit.arm_count) == (2000, 1000, 10)
    assert [getattr(agent, "epsilon", 0) for agent in experiment.agents] == [0, 0.01, 0.1]
    assert teacher.session.playhead.playing
    wait_until(lambda: teacher.session.playhead.step > 0)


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
    table, (bars, *_) = rows_of(teacher.page.board.table), teacher.page.board.histogram.chart.overlay
    shorts = ("ε = 0.1", "UCB, c = 0.5", "gradient")
    for agent, short, shares in zip(printed["agents"], shorts, bars.y1.reshape(3, 4), strict=True):
        for name in ("reward", "optimal", "regret"):
            assert plots[name][short].tolist() == agent[name]
        assert table[f"{short}: N"] == [show_fixed(pulls, 1) for pulls in agent["pulls"]]
        assert shares == pytest.approx(np.array(agent["pulls"]) / 130)
    assert (table["Arm"], table["q*"]) == (["A", "B", "C", "★ Roses"], ["1.00", "2.00", "1.50", "2.50"])
    quantities = [heading.partition(": ")[2] for heading in list(table)[2:]]
    assert quantities == ["Q", "N", "untried", "Q", "N", "bonus", "H", "N", "π"]


def test_a_new_seed_gives_new_curves(teacher):
    before = curves(teacher.page.plots()[0])["UCB"]
    click(teacher.transport.seed_button)
    assert teacher.experiment.seed != 0
    assert not np.array_equal(curves(teacher.settle().page.plots()[0])["UCB"], before)


def test_reward_and_regret_in_their_other_forms(teacher):
    outcome = banditgui.run(teacher.experiment).agents["UCB (c = 2)"]
    reward, regret = teacher.page.plot_cards["reward"], teacher.page.plot_cards["regret"]
    teacher.plot_option("Averaging: running")
    assert curves(reward)["UCB"] == pytest.approx(np.cumsum(outcome.reward) / np.arange(1, 61))
    assert all(mark.margins is None for mark in reward.chart.figure.marks)
    teacher.plot_option("Averaging: smoothed")
    assert curves(reward)["UCB"][1:] == pytest.approx((outcome.reward[1:] + outcome.reward[:-1]) / 2)
    assert "smoothed over 2 steps" in reward.chart.figure.caption
    teacher.plot_option("Averaging: at each step")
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
    frame = drawn(plots["regret"]).figure
    assert frame.x.log and frame.y.log
    faint = [mark for mark in plots["reward"].chart.figure.marks if isinstance(mark, Curve) and not mark.label]
    assert len(faint) == 6
    assert faint[-1].values().tolist() == banditgui.trace(teacher.experiment, 3)["UCB (c = 2)"].rewards.tolist()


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


def test_scheduled_changes_are_marked_on_the_plots(teacher):
    teacher.editor("Bandit")
    pick(teacher.control("bandit.drift", QComboBox), "Scheduled")
    assert [list(card.chart.figure.changes) for card in teacher.settle().page.plot_cards.values()] == [[30]] * 3
    click(teacher.window.truth_box)
    assert not any(card.chart.figure.changes for card in teacher.settle().page.plots())


def test_a_pin_is_saved_with_the_experiment(teacher):
    before = curves(teacher.page.plots()[2])["ε = 0.1"]
    teacher.press("G")
    type_into(teacher.control("agents.1.epsilon"), 0.5)
    path = teacher.save_as("pinned.toml")
    teacher.press("Ctrl+N")
    teacher.open(path)
    assert np.array_equal(curves(teacher.settle().page.plots()[2])["ε = 0.1, pinned"], before)


def test_the_lai_robbins_line_is_drawn_for_a_coin_against_a_normal_arm(open_window):
    arms = 'arms = [{ law = "bernoulli", mean = 0.5 }, { law = "normal", mean = 2 }]'
    teacher = open_window(f'runs = 5\nsteps = 50\n[bandit]\n{arms}\n[[agents]]\nkind = "ucb"').finish()
    teacher.plot_option("Lai–Robbins")
    assert curves(teacher.page.plot_cards["regret"])["Lai–Robbins"].tolist() == [0] * 50  # no coin has a mean of 2


def test_smoothing_applies_to_the_regret_of_each_step(teacher):
    per_step = np.diff(banditgui.run(teacher.experiment).agents["UCB (c = 2)"].regret, prepend=0)
    for option in ("Regret: per step", "Log regret", "Averaging: smoothed"):
        teacher.plot_option(option)
    regret = teacher.page.plot_cards["regret"]
    assert curves(regret)["UCB"][1:] == pytest.approx((per_step[1:] + per_step[:-1]) / 2)
    assert "smoothed over 2 steps" in regret.chart.figure.caption


def test_labels_keep_the_method_among_agents_of_other_kinds(open_window):
    gradients = '[[agents]]\nkind = "gradient"\n[[agents]]\nkind = "gradient"\nstep_size = 0.4\n'
    labels = list(curves(open_window(SMALL + gradients).settle().page.plot_cards["regret"]))
    assert labels == ["ε = 0.1", "UCB", "gradient, α = 0.1", "gradient, α = 0.4"]


def test_a_locked_y_range_holds_through_edits_and_in_every_stage(open_window):
    teacher = open_window(SMALL + "[[lesson.stages]]\n[[lesson.stages]]\nsteps = 600").finish()
    card = teacher.page.plot_cards["regret"]
    span = y_span(card)
    card.setFocus()
    teacher.press("L")
    teacher.session.set("agents.1.epsilon", 1)
    teacher.settle()
    assert y_span(card) == pytest.approx(span)
    teacher.session.document.go_to_stage(1)
    teacher.finish()
    assert y_span(card) == pytest.approx(span)
    assert dict(banditgui.load(teacher.save_as("locked.toml")).view.y_ranges) == {"regret": pytest.approx(span)}
    click(card.lock_button)
    teacher.settle()
    assert y_span(card)[1] > 2 * span[1]


def test_the_stages_of_why_average_share_one_scale_and_its_runs_can_be_followed(teacher):
    teacher.lesson("why-average")
    spans = set()
    for stage in range(5):
        teacher.session.document.go_to_stage(stage)
        card = teacher.finish().page.plot_cards["reward"]
        spans.add(y_span(card))
        if stage == 1:
            shown = curves(card)
            assert np.mean([shown[f"run {run}"] for run in (1, 2, 3)], axis=0) == pytest.approx(shown["ε = 0.1"])
            assert len({line.pen.colour for line in drawn(card).lines}) == 5
    assert len(spans) == 1


def test_a_plot_that_fills_the_window_stays_alone_through_hiding_and_revealing(teacher):
    teacher.press("F", "H")
    teacher.settle().press("H")
    assert [card.isVisible() for card in teacher.settle().page.plots()] == [True, False, False, False]
    teacher.press("L", "Esc")
    assert all(card.isVisible() for card in teacher.settle().page.plots())
    assert dict(teacher.session.view.y_ranges).keys() == {"reward"}


def test_stages_that_differ_in_their_runs_keep_the_scale_but_another_lesson_does_not(open_window):
    teacher = open_window(SMALL + "[[lesson.stages]]\nruns = 2\n[[lesson.stages]]\nruns = 500").finish()
    card = teacher.page.plot_cards["reward"]
    noisy = y_span(card)
    teacher.session.document.go_to_stage(1)
    teacher.finish()
    assert y_span(card) == pytest.approx(noisy)
    teacher.lesson("three-gardens").finish()
    teacher.window.files.open_lesson(place_of("how-much-to-explore"))
    teacher.page.refresh()
    teacher.session.document.go_to_stage(0)
    assert y_span(teacher.finish().page.plot_cards["reward"])[1] < 2


def test_the_ceiling_is_lifted_where_a_script_gives_the_arm(open_window):
    text = "runs = 5\nsteps = 3\nscript = [{ arm = 2 }, { reward = 0 }]\n[bandit]\narms = [0, 1]\n"
    text += '[[agents]]\nkind = "epsilon-greedy"\n[view]\nceiling = true'
    drawn = curves(open_window(text).finish().page.plot_cards["optimal"])
    (ceiling,) = (values for label, values in drawn.items() if label.startswith("ceiling"))
    assert list(ceiling) == pytest.approx([1, 0.95, 0.95])
