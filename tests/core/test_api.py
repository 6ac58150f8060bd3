"""The corners of the Python API that notebooks reach."""

import numpy as np
import pytest

import banditgui


def test_numpy_values_are_taken_as_settings():
    experiment = banditgui.build(seed=np.int64(3), bandit={"arms": np.array([0.1, 0.2])})
    assert (experiment.seed, [arm.mean for arm in experiment.bandit.arms]) == (3, [0.1, 0.2])


@pytest.mark.parametrize("path", ["bandit.drift.sd", "agents.0.initial", "agents.2.initial", "nothing.here"])
def test_a_path_to_no_setting_is_refused(path):
    with pytest.raises(banditgui.ExperimentError, match="leads to no setting"):
        banditgui.build(agents=[{"kind": "greedy"}]).changed_at(path, 2)


def test_a_path_counts_agents_and_arms_from_one():
    experiment = banditgui.build(bandit={"arms": [1, 2]}, agents=[{"kind": "greedy"}] * 2)
    changed = experiment.changed_at("agents.2.initial", 5).changed_at("bandit.arms.1.mean", 7)
    assert [agent.initial for agent in changed.agents] == [0, 5]
    assert [arm.mean for arm in changed.bandit.arms] == [7, 2]


def test_a_stage_past_the_last_is_refused():
    with pytest.raises(banditgui.ExperimentError, match="from 0 to 1, not 2"):
        banditgui.build(lesson={"stages": [{}, {}]}).at_stage(2)


@pytest.mark.parametrize("step", [0, 4])
def test_only_steps_that_happened_are_explained(step):
    trace = banditgui.trace(banditgui.build(steps=3, agents=[{"kind": "greedy"}]))["greedy"]
    with pytest.raises(banditgui.ExperimentError, match="from 1 to 3"):
        trace.explain(step)


def test_the_range_of_a_smooth_schedule_covers_the_glide():
    drift = {"kind": "schedule", "smooth": True, "changes": [{"after": 9, "arms": [{"mean": 5, "sd": 0}]}]}
    bandit = banditgui.build(bandit={"law": "uniform", "arms": [0], "drift": drift}).bandit
    assert bandit.pay_range == pytest.approx((-(3**0.5), 5 + 3**0.5))


def test_a_notebook_can_complete_and_fetch_every_name():
    assert set(banditgui.__all__) <= set(dir(banditgui))
    assert [getattr(banditgui, name).__name__ for name in banditgui.__all__] == banditgui.__all__
    assert not hasattr(banditgui, "replay")
