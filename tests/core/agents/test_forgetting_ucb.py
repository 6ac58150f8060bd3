import math
import tracemalloc
from dataclasses import replace
from statistics import fmean

import pytest

from core.engine.jobs import Job, run_jobs
from tests.core.agents.restated import assert_pulls_its_highest_index, faded, normal_and_coins, tried
from tests.helpers import agent, build


def windowed(past, arm, t):
    return tried(lambda r, t: fmean(r) + 0.8 * math.sqrt(math.log(min(t, 15)) / len(r)))(past[-15:], arm, t)


def discounted(past, arm, t):
    count, total = faded(past, arm, 0.9)
    everything = sum(0.9**age for age in range(len(past)))
    return total / count + 0.8 * math.sqrt(math.log(everything) / count) if count else math.inf


INDICES = [
    (agent("sliding-window-ucb", window=15, c=0.8), windowed),
    (agent("discounted-ucb", discount=0.9, c=0.8), discounted),
]


@normal_and_coins
@pytest.mark.parametrize(("player", "index"), INDICES, ids=[player["kind"] for player, _ in INDICES])
def test_it_pulls_its_highest_index(bandit, player, index):
    assert_pulls_its_highest_index(bandit, player, index)


def test_a_windowed_agents_memory_does_not_grow_with_the_steps():
    def held(steps):
        experiment = build({}, agent("sliding-window-ucb", window=80), runs=64, steps=steps)
        updates = run_jobs([replace(Job.of(experiment), curves=False)], cores=1)
        tracemalloc.start()
        try:
            next(update for update in updates if update.share * steps >= 1500)
            return tracemalloc.get_traced_memory()[0]
        finally:
            tracemalloc.stop()
            updates.close()

    assert held(1_000_000) < 1.1 * held(3000)
