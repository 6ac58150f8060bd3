"""A job that can be divided in several ways, and a check that the way changed no bit."""

from dataclasses import replace

import numpy as np

import banditgui
from core.engine.jobs import Job, run_jobs

AGENTS = [
    {"kind": "epsilon-greedy"},
    {"kind": "epsilon-greedy", "epsilon": 0.3},
    {"kind": "gradient"},
    {"kind": "gradient", "step_size": 9.0},
    {"kind": "thompson-beta", "range": [-2, 2]},
    {"kind": "thompson-normal"},
    {"kind": "ucb"},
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
            assert all(np.array_equal(mine[name], yours[name]) for name in mine), list(mine)
        assert np.array_equal(one.tables.runs, other.tables.runs)
