"""Faults seen in other bandit simulators. Those about seeds and cores are in test_promises.py."""

import math
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from core.agents.catalogue import AGENTS
from core.engine.jobs import Job, run_jobs
from core.errors import ExperimentError
from tests.helpers import agent, build, coins, constant, every_agent, outcome, outcomes, trace

MAXIMISERS = [player for player in every_agent() if "ties" in AGENTS[player["kind"]].model_fields]
BOUNDED = [player for player in every_agent(0, 100) if "bonus" in AGENTS[player["kind"]].shown]


def test_ties_are_broken_at_random_unless_asked():
    fair, first = outcomes(coins(0.1, 0.1, 0.1, 0.1, 0.9), agent("greedy"), agent("greedy", ties="first"), runs=10_000)
    assert (fair.optimal[0], first.optimal[0]) == (pytest.approx(0.2, abs=0.016), 0)


@pytest.mark.parametrize("player", MAXIMISERS, ids=lambda player: player["kind"])
def test_no_agent_favours_one_of_equal_arms(player):
    assert outcome(constant(1, 1, 1), player, runs=4000, steps=40).pulls / 40 == pytest.approx([1 / 3] * 3, abs=0.03)


@pytest.mark.parametrize("shift", [0, 5000])
def test_softmax_is_neither_rescaled_nor_overflows(shift):
    played = trace(constant(0, 2, shift=shift), agent("softmax", try_all_first=True))
    assert played.tables["π"][2] == pytest.approx([0.1192, 0.8808], abs=5e-5)


def test_an_idle_arms_bonus_keeps_growing():
    table = trace(constant(0.5, 100), agent("ucb", c=math.sqrt(2)), steps=100).table(99)
    assert (table["N"][0], table["Q"][0] + table["bonus"][0]) == (1, pytest.approx(3.535, abs=5e-4))


@pytest.mark.parametrize("player", BOUNDED, ids=lambda player: player["kind"])
def test_untried_arms_come_first(player):
    assert outcome(constant(10, 20, 90), player, runs=100, steps=3).pulls.tolist() == [1, 1, 1]


def test_c_stands_outside_the_root():
    table = trace(constant(*[0] * 10), agent("ucb", c=2), steps=100).table(99)
    assert table["bonus"][table["N"] == 10] == pytest.approx([1.357] * 9, abs=5e-4)


@pytest.mark.parametrize("kind", ["ucb", "ucb-horizon", "moss", "sliding-window-ucb", "discounted-ucb"])
def test_scaling_rewards_and_c_alike_changes_no_choice(kind):
    plain, scaled = (trace({"scale": scale}, agent(kind, c=2 * scale), steps=400) for scale in (1, 8))
    assert np.array_equal(plain.arms, scaled.arms)


def test_the_gradient_agent_samples_its_arm():
    # Either first pull moves H to (−½ ln 3, ½ ln 3).
    player = agent("gradient", step_size=math.log(3), baseline=False)
    assert np.ptp(trace(constant(-1, 1), player).tables["H"][1]) == pytest.approx(math.log(3))
    assert outcome(constant(-1, 1), player, runs=10_000, steps=2).optimal[1] == pytest.approx(0.75, abs=0.018)


def test_an_estimate_is_divided_by_its_own_count():
    drift = {"kind": "schedule", "changes": [{"after": 5, "means": [4, 0, 0, 0, 0]}]}
    assert trace(constant(2, 0, 0, 0, 0, drift=drift), agent("round-robin")).tables["Q"][10, 0] == 3


@pytest.mark.parametrize(("step_size", "estimate"), [(0.1, 4.6), (None, 1)])
def test_optimism_does_not_outlive_a_sample_average(step_size, estimate):
    played = trace(constant(1), agent("greedy", initial=5, step_size=step_size))
    assert played.tables["Q"][:2, 0] == pytest.approx([5, estimate])


def test_drift_moves_the_means_and_not_just_the_rewards():
    bandit = {"arms": [0] * 10, "drift": {"kind": "walk", "sd": 0.01}}
    assert outcome(bandit, agent("round-robin"), runs=2000, steps=10_000).best_value[-1] == pytest.approx(
        1.539, abs=0.06
    )


@pytest.mark.parametrize("kind", ["thompson-beta", "exp3", "kl-ucb", "ucb1-tuned"])
def test_an_agent_for_bounded_rewards_refuses_unbounded_ones(kind):
    with pytest.raises(ExperimentError, match=r"agents\[1\].*unbounded; set range"):
        outcome({}, agent(kind))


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


def test_each_run_has_its_own_bandit():
    result = outcome({"sd": 0}, agent("oracle"), runs=2000, steps=1)
    assert result.best_value[0] == pytest.approx(1.539, abs=0.06)
    assert len(set(result.scores["reward"])) == 2000
