"""Edits."""

import threading

from tests.banditgui.driving import edit_cell, long_schedule


def test_an_edit_of_a_large_bandit_is_checked_off_the_windows_thread(open_window):
    teacher, threads = open_window(long_schedule()), []
    teacher.session.edit(lambda _: threads.append(threading.current_thread().name) or {"seed": 4})
    edit_cell(teacher.editor("Bandit").arms.table, 0, 1, "7")
    assert (threads, teacher.experiment.seed, teacher.experiment.bandit.listed[0].mean) == (["worker"], 4, 7)
    edit_cell(teacher.sidebar.bandit.arms.table, 0, 2, "-1")
    assert "variance" in teacher.notice
