"""Any quantity of one arm, for all the agents."""

import re

import numpy as np
import pytest
from PySide6.QtTest import QTest

import banditgui
from tests.banditgui.driving import curves, drawn, pick

STEP_SIZES = (0.02, 0.05, 0.1, 0.3, 0.9)
TRACKERS = "runs = 8\nsteps = 40\n[bandit]\narms = [1, 3, 2]\nsd = 0\n" + "".join(
    f'[[agents]]\nkind = "greedy"\ntry_all_first = true\nstep_size = {size}\n' for size in STEP_SIZES
)


def test_five_step_sizes_track_the_best_arm_after_one_choice_from_the_menu(open_window):
    teacher = open_window(TRACKERS).finish()
    teacher.plot_option("Estimate Q")
    *estimates, truth = curves(teacher.page.plot_cards["quantity"]).values()
    assert set(truth) == {3}
    for size, estimate in zip(STEP_SIZES, estimates, strict=True):
        assert estimate[-1] == pytest.approx(3 * (1 - (1 - size) ** 38))  # two pulls went to the other arms


def test_the_boxes_choose_the_quantity_the_arm_and_the_runs(teacher):
    teacher.plot_option("Pulls N")
    card, boxes = teacher.page.plot_cards["quantity"], teacher.page.quantity_chooser
    pulls = banditgui.run(teacher.experiment).agents["UCB (c = 2)"].pulls
    assert curves(card)["UCB"][-1] == pytest.approx(pulls[1])
    pick(boxes.arm_combo, "C")
    pick(boxes.quantity_combo, "Share")
    assert curves(teacher.settle().page.plot_cards["quantity"])["UCB"][-1] == pytest.approx(pulls[2] / 60)
    pick(boxes.runs_combo, "One run")
    pick(boxes.quantity_combo, "Bonus")
    teacher.settle()
    count = np.count_nonzero(banditgui.trace(teacher.experiment)["UCB (c = 2)"].arms == 2)
    assert {label: values[-1] for label, values in curves(card).items()} == {
        "UCB": pytest.approx(2 * np.sqrt(np.log(61) / count))
    }
    assert (card.title, card.chart.figure.caption) == ("Bonus: C", "Run 1; no bonus for ε = 0.1")


def test_the_chance_of_a_pull_is_the_agents_own_or_else_the_share_of_runs(open_window):
    agents = 'agents = [{ kind = "gradient" }, { kind = "round-robin" }]'
    teacher = open_window(f"runs = 8\nsteps = 8\n{agents}\n[bandit]\narms = [1, 3, 2, 0]").finish()
    teacher.plot_option("Chance of a pull")
    gradient, in_turn = curves(teacher.page.plot_cards["quantity"]).values()
    assert (gradient[0], in_turn.tolist()) == (0.25, [0, 1, 0, 0] * 2)


def test_the_read_out_of_a_sampled_curve_names_the_step_that_it_reads(open_window):
    teacher = open_window(TRACKERS.replace("steps = 40", "steps = 2000")).finish()
    teacher.plot_option("Pulls N")
    card = teacher.page.plot_cards["quantity"]
    assert "sampled at" in card.chart.figure.caption and len(teacher.page.plot_cards) == 3
    card.chart.set_zoom((1490, 1520))
    drawn(card)
    QTest.mouseMove(card.chart.viewport(), card.chart.pixel_at(1503, 1500).toPoint())
    step, pulls = re.search(r"Step ([\d,]+).*?&nbsp; ([\d,]+)", card.chart.read_out.text()).groups()
    assert int(pulls.replace(",", "")) == int(step.replace(",", "")) - 2
