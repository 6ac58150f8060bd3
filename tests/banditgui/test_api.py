"""The corners of the Python API that notebooks reach."""

import os
import subprocess
import sys

import numpy as np
import pytest

import banditgui
from tests.helpers import ROOT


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


def test_a_job_that_cannot_fit_in_memory_is_refused():
    huge = banditgui.build(runs=10**6, steps=10**6, bandit={"arms": 10_000}, agents=[{"kind": "ucb"}] * 64)
    for command in (banditgui.run, banditgui.trace):
        with pytest.raises(banditgui.ExperimentError, match="GB of memory"):
            command(huge)


SCRIPT = """
{before}
import banditgui
experiment = banditgui.build(runs=5000, steps=2000, agents=[{{"kind": "greedy"}}])
{between}
banditgui.run(experiment, cores=2)
banditgui.save(banditgui.build(bandit={{"arms": 2}}), "saved.toml")
print(banditgui.trace(banditgui.with_agent_file(banditgui.build(steps=1), "mine.py"))["mine"].arms[0])
import core
print(core.BEST)
"""
USES_CORE = "import core\nclass Agent:\n def __init__(*_): ...\n def choose(*_): return core.BEST\n def learn(*_): ..."


def python_beside_a_core(folder, *arguments):
    (folder / "core.py").write_text("BEST = 7")
    (folder / "mine.py").write_text(USES_CORE)
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.check_output([sys.executable, *arguments], cwd=folder, env=environment, encoding="utf-8")


@pytest.mark.parametrize(("before", "between"), [("import core", ""), ("", "import core")])
def test_a_script_may_have_a_core_of_its_own(tmp_path, before, between):
    (tmp_path / "script.py").write_text(SCRIPT.format(before=before, between=between))
    assert python_beside_a_core(tmp_path, "script.py").split() == ["7", "7"]


def test_a_script_may_be_called_core(tmp_path):
    (tmp_path / "mine").mkdir()
    script = SCRIPT.format(before="", between="").partition("print(")[0] + "print('ran')"
    (tmp_path / "mine" / "core.py").write_text(script)
    assert python_beside_a_core(tmp_path, "mine/core.py") == "ran\n"


def test_the_command_starts_in_a_folder_with_a_core_of_its_own(tmp_path):
    (tmp_path / "lab.toml").write_text("runs = 1\nsteps = 1")
    arguments = ["-m", "banditgui", "export", "lab.toml", "out.csv", "--agent", "mine.py"]
    assert python_beside_a_core(tmp_path, *arguments) == "Saved out.csv\n"


def test_an_experiment_that_has_run_can_be_saved_and_compared(tmp_path):
    experiment = banditgui.build(runs=2, steps=2, agents=[{"kind": "greedy"}])
    banditgui.run(experiment)
    banditgui.save(experiment, tmp_path / "ran.toml")
    opened = banditgui.load(tmp_path / "ran.toml")
    banditgui.run(opened)
    assert opened == experiment
