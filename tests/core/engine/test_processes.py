"""However the app ends, its child processes end quietly with it."""

import multiprocessing
import os
import signal
import subprocess
import sys
from multiprocessing.context import SpawnProcess

import pytest

from core.engine.processes import Child
from tests.core.engine.dividing import ENDLESS
from tests.helpers import ROOT

needs_signals = pytest.mark.skipif(not hasattr(os, "killpg"), reason="needs POSIX signals")

SCRIPT = f"""
import multiprocessing, os, signal, sys, threading, time
import banditgui
from core.engine.jobs import Job, run_jobs

how, delay = sys.argv[1], float(sys.argv[2])
experiment = banditgui.build(**{ENDLESS})
signal.signal(signal.SIGINT, signal.default_int_handler)

def progress(share):
    if multiprocessing.active_children():
        time.sleep(delay)
        if how == "interrupt":
            os.killpg(os.getpid(), signal.SIGINT)  # its own group, as a terminal would
        else:
            os.kill(os.getpid(), signal.SIGKILL)

if how == "exit":
    unfinished = run_jobs([Job.of(experiment)], cores=2)
    next(update for update in unfinished if multiprocessing.active_children())
    time.sleep(delay)
    next(unfinished)
else:
    try:
        banditgui.run(experiment, cores=2, progress=progress)
    except KeyboardInterrupt:
        print("stopped, with", len(multiprocessing.active_children()), "helpers")
"""


def ended_by(how, delay):
    # The pipes close only when every process that inherited them has ended.
    command = [sys.executable, "-c", SCRIPT, how, str(delay)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120, start_new_session=True)


@needs_signals
@pytest.mark.parametrize("delay", [0, 0.1, 1])
def test_ctrl_c_ends_the_helpers_at_once(delay):
    done = ended_by("interrupt", delay)
    assert (done.stdout, done.stderr) == ("stopped, with 0 helpers\n", "")


@needs_signals
@pytest.mark.parametrize("delay", [0, 1])
def test_helpers_go_when_the_app_is_killed(delay):
    done = ended_by("kill", delay)
    assert done.returncode == -signal.SIGKILL and "Traceback" not in done.stderr


@pytest.mark.parametrize("delay", [0, 1])
def test_helpers_go_when_the_app_exits_in_the_middle_of_a_job(delay):
    done = ended_by("exit", delay)
    assert (done.returncode, done.stderr) == (0, "")


@needs_signals
def test_ctrl_c_while_a_child_starts_leaves_none_behind(monkeypatch):
    start, others = SpawnProcess.start, set(multiprocessing.active_children())

    def interrupted(process):
        signal.raise_signal(signal.SIGINT)
        start(process)

    monkeypatch.setattr(SpawnProcess, "start", interrupted)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            Child(id)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert set(multiprocessing.active_children()) <= others
