"""Helper processes change no number, are never needed, and leave with their job."""

import multiprocessing
from dataclasses import replace
from multiprocessing.connection import wait

import numpy as np
import pytest

import banditgui
from core.engine import jobs, scheduler
from core.engine.jobs import run_jobs
from core.engine.process_pool import ProcessPool
from core.engine.scheduler import work_through
from core.stopping import Cancelled, stopping_by
from tests.core.engine.dividing import ENDLESS, assert_same, finish, job_of
from tests.helpers import agent, build, sweep


@pytest.fixture
def handed(monkeypatch):
    """Makes any job call in helpers and wait for them to start. Collects the tasks that they are given."""
    tasks_handed, exchange = set(), ProcessPool.exchange

    def patient(pool, tasks, waiting):
        for helper in pool._helpers:
            if not helper.ready:
                wait([helper.child.pipe])
        before = set(waiting)
        finished = exchange(pool, tasks, waiting)
        tasks_handed.update(before - set(waiting))
        return finished

    monkeypatch.setattr(ProcessPool, "exchange", patient)
    monkeypatch.setattr(scheduler, "_MEASURE_SECONDS", 0)
    monkeypatch.setattr(scheduler, "_WORTH_SECONDS", 0)
    monkeypatch.setattr(jobs, "_HALVED_WORK", 0)
    others = set(multiprocessing.active_children())
    yield tasks_handed
    assert set(multiprocessing.active_children()) <= others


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


def test_a_study_of_bandits_is_shared_out_too(handed):
    experiment = build({"arms": [0, 1]}, agent("ucb"), runs=20, steps=200, study={"sweep": sweep("sd", 1, 2, 3, 4)})
    (alone,), (helped,) = (banditgui.study(experiment, cores=cores).values() for cores in (1, 2))
    assert handed and np.array_equal(alone.means["regret"], helped.means["regret"])


def test_the_first_half_streams_and_progress_only_rises(handed):
    updates = list(run_jobs([job_of(runs=2000, steps=300)], cores=2))
    shares = [update.share for update in updates]
    assert shares == sorted(shares) and shares[-1] == 1
    assert [update.finished for update in updates] == [False] * (len(updates) - 1) + [True]
    first, last = updates[0].outcomes[0], updates[-1].outcomes[0]
    assert (first.runs, last.runs) == (1024, 2000) and 0 < first.ready < last.ready


def test_a_small_job_starts_no_process(monkeypatch):
    monkeypatch.setattr("core.engine.process_pool.ProcessPool", None)
    monkeypatch.setattr(scheduler, "_WORTH_SECONDS", 600)
    assert finish(job_of(runs=2100, steps=3), 2)[0].runs == 2100


def test_helpers_leave_when_the_job_is_stopped(handed):
    def stop_once_helped():
        if handed:
            raise Cancelled

    with stopping_by(stop_once_helped), pytest.raises(Cancelled):
        list(run_jobs([replace(job_of(**ENDLESS), curves=False)], cores=3))


def test_helpers_leave_when_the_caller_fails(handed):
    with pytest.raises(ZeroDivisionError):
        banditgui.run(banditgui.build(**ENDLESS), cores=2, progress=lambda share: handed and 1 / 0)


@pytest.mark.parametrize(("cores", "killed"), [(2, 1), (3, 1), (3, 2)])
def test_the_job_goes_on_when_helpers_are_killed(handed, cores, killed):
    job, others = job_of(runs=7000, bandit={"arms": 3}), set(multiprocessing.active_children())
    for update in run_jobs([job], cores=cores):  # noqa: B007
        while handed and killed:
            helper, killed = (set(multiprocessing.active_children()) - others).pop(), killed - 1
            helper.kill()
            helper.join()
    assert not killed
    assert_same(update.outcomes, finish(job, 1))


def test_the_job_goes_on_when_no_process_can_start(handed, monkeypatch):
    def refuse(*arguments):
        raise OSError("too many processes")

    monkeypatch.setattr("core.engine.process_pool.Child", refuse)
    assert finish(job_of(runs=2100), 2)[0].runs == 2100


def test_the_job_goes_on_in_a_process_that_may_have_no_children(handed, monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)  # as in a user's multiprocessing.Pool
    assert finish(job_of(runs=2100), 2)[0].runs == 2100


def in_halves(task):
    yield 0.5, None
    yield 1, 1 / task


class Unreadable(float):
    """It cannot be unpickled, like an instance of a class from the user's main script."""

    def __reduce__(self):
        return int, ("unreadable",)


def test_a_fault_in_a_helper_is_met_by_the_caller(handed):
    with pytest.raises(ZeroDivisionError):
        list(work_through([1, 0], in_halves, [1, 1], cores=2))
    assert handed == {1}


def test_a_task_that_a_helper_cannot_read_comes_back(handed):
    reports = work_through([1, Unreadable(4)], in_halves, [1, 1], cores=2)
    results = [report.result for report in reports if report.finished]
    assert (results, handed) == ([1, 0.25], {1})
