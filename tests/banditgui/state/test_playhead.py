"""The playhead, and the transport that drives it."""

from tests.banditgui.driving import ENDLESS, along, click, curves, drag, pick, rows_of, type_into, wait_until


def test_the_transport_moves_plots_and_tables_together(teacher):
    transport, playhead, board = teacher.transport, teacher.session.playhead, teacher.page.board
    for _ in range(3):
        click(transport.step_button)
    assert rows_of(board.table)["UCB: N"] == ["1.0"] * 3  # UCB has tried each arm once
    assert board.caption.text.startswith("Mean of 40 runs, after step 3") and transport.counter.text == "step 3 of 60"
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


def test_a_playhead_at_the_end_stays_there(teacher):
    teacher.finish()
    type_into(teacher.transport.fields["steps"], "1,200")
    assert teacher.settle().session.playhead.step == 1200


def test_the_playhead_never_passes_the_curves(open_window):
    teacher = open_window(ENDLESS)
    playhead, seen = teacher.session.playhead, []
    playhead.moved.connect(lambda: seen.append((playhead.step, curves(teacher.page.plots()[0]))))
    teacher.press("End")
    wait_until(lambda: len(seen) > 2)
    assert all(step <= len(shown["ε = 0.1"]) for step, shown in seen if step)
    assert teacher.transport.counter.text == f"step {playhead.step:,} of 100,000" != "step 100,000 of 100,000"
