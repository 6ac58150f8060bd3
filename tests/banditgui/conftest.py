import gc
import multiprocessing
import threading

import pytest

from tests.banditgui import driving


@pytest.fixture(scope="session")
def qapp_args():
    return driving.OFFSCREEN


@pytest.fixture(scope="session")
def prepared(qapp):
    from banditgui import launch

    gc.freeze()
    return launch.prepare(qapp)


@pytest.fixture
def answers(monkeypatch):
    """What the user will say to file dialogs and questions."""
    return driving.Answers(monkeypatch.setattr)


@pytest.fixture
def open_window(prepared, qtbot, answers, tmp_path):
    """Opens windows, and checks afterwards that they left no thread or process behind."""
    teachers = []

    def open_window(text=None):
        teachers.append(driving.Teacher(tmp_path, answers, text))
        return teachers[-1]

    yield open_window
    for teacher in teachers:
        teacher.leave()
    teachers.clear()
    gc.collect()  # an item that PySide deletes twice then crashes the test that made it, or the next
    assert [thread for thread in threading.enumerate() if thread.name == "worker"] == []
    driving.wait_until(lambda: not multiprocessing.active_children())


@pytest.fixture
def teacher(open_window):
    """At a small experiment, with its results in."""
    return open_window(driving.SMALL).settle()
