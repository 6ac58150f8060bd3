"""Results follow the experiment: edits and closing in mid-run, and progress."""

import threading

import numpy as np
from PySide6.QtWidgets import QSlider

import banditgui
from tests.banditgui.driving import ENDLESS, along, click, curves, drag, pump, type_into, wait_until


def test_an_edit_in_mid_run_replaces_the_job(open_window):
    teacher = open_window(ENDLESS)
    wait_until(lambda: curves(teacher.page.plots()[2]))
    type_into(teacher.control("agents.1.epsilon"), 0.3)
    type_into(teacher.transport.fields["steps"], 50)
    type_into(teacher.transport.fields["runs"], 30)
    (expected,) = banditgui.run(teacher.experiment).agents.values()
    assert {label: values.tolist() for label, values in curves(teacher.settle().page.plots()[2]).items()} == {
        "ε = 0.3": expected.regret.tolist()
    }


def test_an_edit_simulates_only_what_it_touches(teacher):
    averages = teacher.session.simulations.averages
    before = [averages.get(agent) for agent in teacher.experiment.agents]
    type_into(teacher.control("agents.1.epsilon"), 0.3)
    after = [averages.get(agent) for agent in teacher.settle().experiment.agents]
    assert after[1] is before[1] and after[0] is not before[0]
    teacher.press("Ctrl+Z")
    assert averages.get(teacher.experiment.agents[0]) is before[0]


def test_the_old_curve_stays_faded_until_the_new_one_is_there(teacher):
    type_into(teacher.transport.fields["steps"], 1_000_000)
    plot = teacher.page.plots()[2]
    wait_until(lambda: plot.chart.figure.x.span[1] == 1_000_000)
    assert [mark.count for mark in plot.chart.figure.marks if mark.pen.opacity < 1] == [60, 60]


def test_a_long_job_draws_what_it_has_and_can_be_stopped_or_shortened(open_window):
    teacher = open_window(ENDLESS)
    status, playhead = teacher.window.status, teacher.session.playhead
    wait_until(lambda: status.fewer_button.isVisible() and curves(teacher.page.plots()[0]))
    assert "left" in status.text.text()
    assert "of 100,000 runs" in teacher.page.plots()[0].chart.figure.caption
    assert playhead.step <= teacher.session.simulations.averages.get(teacher.experiment.agents[0]).ready
    click(status.stop_button)
    assert not teacher.busy() and status.text.text() == "Stopped before the end"
    click(status.stop_button)
    wait_until(status.fewer_button.isVisible)
    click(status.fewer_button)
    assert teacher.experiment.runs < 100_000


def test_closing_in_mid_run_leaves_no_thread(open_window):
    teacher = open_window(ENDLESS)
    wait_until(lambda: curves(teacher.page.plots()[0]))
    assert teacher.busy()
    teacher.leave()
    assert not any(thread.name == "worker" for thread in threading.enumerate())


def test_a_preview_during_a_drag_is_labelled_and_then_replaced(open_window):
    teacher = open_window('runs = 20000\nsteps = 500\n[[agents]]\nkind = "epsilon-greedy"\n').finish()
    slider, plot, captions = teacher.control("agents.1.epsilon", QSlider), teacher.page.plots()[2], []
    teacher.session.redrawn.connect(lambda: captions.append(plot.chart.figure.caption))
    drag(slider, [along(slider, 0.5)] * 2, teacher.settle)
    assert "Mean of 256 of 20,000 runs" in captions
    (expected,) = banditgui.run(teacher.settle().experiment).agents.values()
    assert np.array_equal(next(iter(curves(plot).values())), expected.regret)


def test_a_job_too_large_for_memory_is_refused_with_its_reason(open_window):
    teacher = open_window('steps = 1000000\n[[agents]]\nkind = "sliding-window-ucb"\nwindow = 900000\n').settle()
    assert "GB of memory" in teacher.page.left_out.message.text()


def test_nothing_is_redrawn_while_idle(teacher):
    redraws = []
    pump(0.3)
    teacher.session.redrawn.connect(lambda: redraws.append(1))
    pump(0.4)
    assert redraws == []
