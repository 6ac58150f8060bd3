"""The Study view."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import banditgui
from banditgui.figures.figure import Dots, Segments
from tests.banditgui.driving import SMALL, click, click_at, curves, pick, type_into, wait_until


def points(page):
    return [mark for mark in page.picture.chart.figure.marks if isinstance(mark, Dots)]


def test_a_study_is_set_up_by_hand_and_a_point_opens_in_compare(teacher):
    page = teacher.view("Study")
    editor = page.editors[0]
    pick(editor.key_combo, "ε")
    pick(editor.spacing_combo, "Log")
    for field, value in ((editor.first, "1%"), (editor.last, 1), (editor.count, 3), (page.from_field, 31)):
        type_into(field, value)
    pick(page.score_combo, "Total regret")
    (dots,) = points(teacher.settle().page)
    expected = banditgui.study(teacher.experiment)["ε-greedy"]
    assert (dots.x.tolist(), dots.y.tolist()) == ([0.01, 0.1, 1], expected.means["regret"].tolist())
    bars = next(mark for mark in page.picture.chart.figure.marks if isinstance(mark, Segments))
    assert bars.y1 - dots.y == pytest.approx(2.0227 * expected.errors["regret"], rel=1e-4)

    click_at(page.picture.chart, 1, dots.y[2])
    regret = curves(teacher.settle().page.plot_cards["regret"])["ε = 1"]
    assert regret[-1] - regret[29] == pytest.approx(dots.y[2])


def test_a_setting_of_the_bandit_can_be_swept(teacher):
    page = teacher.view("Study")
    pick(page.subject_combo, "A setting of the bandit")
    type_into(teacher.settle().page.editors[0].values_field, "0.1 1 3")
    assert [dots.x.tolist() for dots in points(teacher.settle().page)] == [[0.1, 1, 3]] * 2
    assert page.picture.chart.figure.x.label.startswith("Gap")
    type_into(page.editors[0].values_field, "-1")
    assert "value 1: must be" in teacher.settle().page.picture.chart.figure.message


def test_points_appear_as_they_finish_and_the_study_can_be_stopped(open_window):
    values = ", ".join(str(number / 200) for number in range(200))
    sweep = f'sweep = {{ key = "epsilon", values = [{values}] }}'
    teacher = open_window(f'[[agents]]\nkind = "epsilon-greedy"\n{sweep}\n[view]\ntab = "study"')
    status = teacher.window.status
    wait_until(lambda: status.isVisible() and points(teacher.page) and np.isfinite(points(teacher.page)[0].y).any())
    click(status.stop_button)
    assert not teacher.busy()
    assert np.isnan(points(teacher.settle().page)[0].y).any()


def test_typed_sweeps_survive_a_look_at_the_bandits_and_its_values_fit_the_law(open_window):
    sweep = 'sweep = { key = "epsilon", values = [0, 0.3] }'
    coins = '[bandit]\nlaw = "bernoulli"\narms = [0.7, 0.5]'
    teacher = open_window(f'runs = 9\nsteps = 9\n{coins}\n[[agents]]\nkind = "epsilon-greedy"\n{sweep}')
    page = teacher.view("Study")
    pick(page.subject_combo, "A setting of the bandit")
    assert points(teacher.settle().page)[0].x.max() == 0.5
    pick(page.subject_combo, "A setting of each agent")
    assert points(teacher.settle().page)[0].x.tolist() == [0, 0.3]


def test_mending_one_agents_sweep_brings_back_all_the_curves(teacher):
    page = teacher.view("Study")
    click(page.start_button)
    type_into(teacher.settle().page.editors[0].values_field, "5")
    type_into(teacher.transport.fields["seed"], 1)
    assert "ε-greedy (ε = 0.1), sweep, value 1: epsilon" in teacher.settle().page.picture.chart.figure.message
    type_into(page.editors[0].values_field, "0.5")
    assert len(points(teacher.settle().page)) == 2


def test_a_running_study_survives_a_look_elsewhere_but_is_not_restarted_from_there(open_window):
    sweep = 'sweep = { key = "epsilon", values = [0.1, 0.2] }'
    teacher = open_window(f'steps = 1000000\n[[agents]]\nkind = "epsilon-greedy"\n{sweep}\n[view]\ntab = "study"')
    worker = teacher.session.simulations.study.worker
    wait_until(lambda: worker.share > 0)
    teacher.tab(teacher.window.tabs, "Play")
    assert worker.busy and worker.share > 0
    type_into(teacher.transport.fields["seed"], 1)
    assert not worker.busy


def test_a_range_survives_its_ends_meeting_while_it_is_typed(teacher):
    editor = teacher.view("Study").editors[0]
    pick(editor.key_combo, "ε")
    pick(editor.spacing_combo, "Linear")
    for field, value in ((editor.count, 3), (editor.last, 0.2), (editor.first, 0.2), (editor.last, 0.4)):
        type_into(field, value)
    assert teacher.experiment.agents[0].sweep.values == (0.2, 0.3, 0.4)
    for value in (1, 2):
        type_into(editor.count, value)
    assert teacher.experiment.agents[0].sweep.values == (0.2, 0.4)


def test_each_edit_of_a_range_builds_on_the_last_before_any_result_is_in(teacher):
    editor = teacher.view("Study").editors[0]
    pick(editor.key_combo, "ε")
    pick(editor.spacing_combo, "Linear")
    type_into(editor.count, 3)
    teacher.settle()
    for _ in range(4):  # a key that is held down
        QTest.keyClick(editor.count, Qt.Key.Key_Up)
    assert len(teacher.experiment.agents[0].sweep.values) == 7


def test_the_main_settings_of_all_like_agents_are_varied(open_window):
    teacher = open_window(SMALL + '[[agents]]\nkind = "epsilon-greedy"\nstep_size = 0.1')
    click(teacher.view("Study").start_button)
    assert len(points(teacher.settle().page)) == 3
