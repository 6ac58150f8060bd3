"""Dividing a job changes no number, and helper processes come and go quietly."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import wait
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import banditgui
from core.engine import jobs
from core.engine import scheduler as pool
from core.engine.jobs import Job, run_jobs
from core.engine.process_pool import Helpers
from core.errors import Cancelled, ExperimentError

AGENTS = [
    {"kind": "epsilon-greedy"},
    {"kind": "epsilon-greedy", "epsilon": 0.3},
    {"kind": "gradient"},
    {"kind": "gradient", "step_size": 9.0},
    {"kind": "thompson-beta", "range": [-2, 2]},
]
ARRAYS = ("best_value", "reward", "reward_scatter", "hits", "regret", "regret_scatter", "total_pulls")
ENDLESS = {"runs": 100_000, "steps": 1_000_000, "agents": AGENTS[:1]}


def job_of(**keys):
    return replace(Job.of(banditgui.build(**{"agents": AGENTS, "steps": 140} | keys)), tables=True, from_step=9)


def finish(job, cores):
    *_, last = run_jobs([job], cores=cores)
    return last.outcomes


def assert_same(ours, theirs):
    for one, other in zip(ours, theirs, strict=True):
        for name in ARRAYS:
            assert np.array_equal(getattr(one, name), getattr(other, name)), name
        for mine, yours in (one.scores, other.scores), (one.tables.sums, other.tables.sums):
            assert all(np.array_equal(mine[name], yours[name]) for name in mine)
        assert np.array_equal(one.tables.runs, other.tables.runs)


def assert_helpers_leave():
    deadline = time.monotonic() + 60
    while multiprocessing.active_children():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def handed(monkeypatch):
    """Makes any job call in helpers and wait for them to start. Collects the tasks that they are given."""
    tasks_handed, hand_out = set(), Helpers.hand_out

    def patient(helpers, tasks, waiting):
        wait(helpers._greetings)
        before = set(waiting)
        hand_out(helpers, tasks, waiting)
        tasks_handed.update(before - set(waiting))

    monkeypatch.setattr(Helpers, "hand_out", patient)
    monkeypatch.setattr(pool, "_MEASURE_SECONDS", 0)
    monkeypatch.setattr(pool, "_WORTH_SECONDS", 0)
    monkeypatch.setattr(jobs, "_HALVED_WORK", 0)
    yield tasks_handed
    assert_helpers_leave()


@pytest.mark.parametrize(
    ("keys", "cores"),
    [
        pytest.param({"runs": 7000, "bandit": {"arms": 3}}, 2, id="several blocks"),
        pytest.param({"runs": 7000, "bandit": {"arms": 3}}, 3, id="two helpers"),
        pytest.param({"runs": 1100, "bandit": {"shift": 1e6}}, 2, id="a halved block"),
        pytest.param({"runs": 150, "bandit": {"arms": 70, "drift": {"kind": "walk", "sd": 0.1}}}, 2, id="drift"),
    ],
)
def test_cores_change_no_bit(handed, keys, cores):
    job = job_of(**keys)
    alone = finish(job, 1)
    assert not handed
    assert_same(alone, finish(job, cores))
    assert handed


@pytest.mark.parametrize("arms", [4, 70])
def test_a_runs_scores_do_not_depend_on_the_size_of_its_block(arms):
    job = job_of(runs=300, bandit={"arms": arms})
    for agent, among_many in zip(job.agents, finish(job, 1), strict=True):
        for runs in 1, 3:
            (among_few,) = finish(replace(job, agents=(agent,), runs=runs), 1)
            assert all(np.array_equal(few, among_many.scores[name][:runs]) for name, few in among_few.scores.items())


def test_the_first_half_streams_and_progress_only_rises(handed):
    updates = list(run_jobs([job_of(runs=2000, steps=300)], cores=2))
    shares = [update.share for update in updates]
    assert shares == sorted(shares) and shares[-1] == 1
    assert [update.finished for update in updates] == [False] * (len(updates) - 1) + [True]
    first, last = updates[0].outcomes[0], updates[-1].outcomes[0]
    assert (first.runs, last.runs) == (1024, 2000) and 0 < first.ready < last.ready


def test_a_small_job_starts_no_process(monkeypatch):
    monkeypatch.setattr("core.engine.process_pool.Helpers", None)
    monkeypatch.setattr(pool, "_WORTH_SECONDS", 600)
    assert finish(job_of(runs=2100, steps=3), 2)[0].runs == 2100


def test_helpers_leave_when_the_job_is_cancelled(handed):
    def check_stop():
        if handed:
            raise Cancelled

    with pytest.raises(Cancelled):
        list(run_jobs([replace(job_of(**ENDLESS), curves=False)], check_stop, cores=2))


def test_a_helper_that_is_killed_is_reported(handed):
    with pytest.raises(ExperimentError, match="a helper process was ended"):
        for _ in run_jobs([replace(job_of(**ENDLESS), curves=False)], cores=2):
            for helper in multiprocessing.active_children() if handed else ():
                helper.kill()


SIGNALLED = f"""
import multiprocessing, os, signal, sys, time
import banditgui

def progress(share):
    if multiprocessing.active_children():
        time.sleep(float(sys.argv[2]))
        if sys.argv[1] == "interrupt":
            os.killpg(os.getpid(), signal.SIGINT)  # its own group, as a terminal would
        else:
            os.kill(os.getpid(), signal.SIGKILL)

signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    banditgui.run(banditgui.build(**{ENDLESS}), cores=2, progress=progress)
except KeyboardInterrupt:
    print("stopped")
"""


needs_signals = pytest.mark.skipif(not hasattr(os, "killpg"), reason="needs POSIX signals")


def run_signalled(how, delay, first=""):
    # The pipes close only when every process that inherited them has ended.
    return subprocess.run(
        [sys.executable, "-c", first + SIGNALLED, how, str(delay)],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        timeout=120,
        start_new_session=True,
    )


@needs_signals
@pytest.mark.parametrize(("how", "delay"), [("interrupt", 0), ("interrupt", 0.1), ("interrupt", 1), ("kill", 1)])
def test_helpers_go_quietly_with_the_app(how, delay):
    done = run_signalled(how, delay)
    assert "Traceback" not in done.stderr
    if how == "interrupt":
        assert (done.stdout, done.stderr) == ("stopped\n", "")
    else:
        assert done.returncode == -signal.SIGKILL


@needs_signals
def test_a_pool_has_closed_before_the_executors_exit_hook_can_race_with_it():
    just_before_the_hook = """
import concurrent.futures.process, multiprocessing, threading
threading._register_atexit(lambda: print(len(multiprocessing.active_children()), "helpers"))
"""
    assert run_signalled("interrupt", 0, just_before_the_hook).stdout == "stopped\n0 helpers\n"
