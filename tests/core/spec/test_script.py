"""A script as a setting: its checks, its place in files, and what edits do to it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import banditgui
from core.engine.loop import Task
from core.errors import ExperimentError
from core.io.loading import parse
from core.io.saving import as_toml
from core.results.replay import replay
from core.spec import bandit_edits
from core.spec.address import Address
from core.spec.edits import changes_for
from core.spec.experiment import STORIES
from core.spec.script import MOST_SCRIPTED, with_step
from core.spec.stages import edited
from core.spec.usual_sweeps import sweeping_bandit
from tests.helpers import QUICK, agent, build, sweep

MENU = {"arms": [{"name": name, "mean": 1} for name in ("Soup", "Curry", "Pie")]}
EACH_ARM = [{"arm": 1}, {"arm": 2, "reward": 5}, {"arm": 3}]

entries = st.fixed_dictionaries({}, optional={"arm": st.integers(1, 3), "reward": st.floats(-1e12, 1e12)})
scripts = st.lists(entries, max_size=6)


def arms_of(experiment):
    return [entry.arm for entry in experiment.script]


def without(experiment, *places, stage=0, **keys):
    bandit = bandit_edits.without_arms(experiment.at_stage(stage).bandit, set(places))
    return edited(experiment, stage, {"bandit": bandit}, **keys)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("script = [{}, { arm = 11 }]", "script[2].arm: there is no arm 11; the bandit has 10 arms"),
        ("script = [{ arm = 0 }]", "script[1].arm: must be a whole number from 1"),
        ("script = [{ reward = nan }]", "script[1].reward: must be a number"),
        ("script = [{ arms = 1 }]", 'script[1].arms: unknown key; did you mean "arm"?'),
        ("script = [1, 2]", "script[1]: must be a table"),
        (f"script = [{'{}, ' * (MOST_SCRIPTED + 1)}]", "script: must be a list of at most 1,000 items"),
        ("[bandit]\nscript = []", "bandit.script: unknown key; it belongs at the top"),
        ("[[lesson.stages]]\nscript = [{ arm = 11 }]", "lesson.stages[1].script[1].arm: there is no arm 11"),
        (
            "script = [{ arm = 3 }]\n[[lesson.stages]]\nbandit = { arms = 2 }",
            "lesson.stages[1]: script[1].arm: there is no arm 3; the bandit has 2 arms, so this stage needs a script",
        ),
        ("view.pinned = { runs = 1, steps = 1, script = [{ arm = 11 }] }", "view.pinned.script[1].arm: there is no"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_script_is_refused_with_its_address(text, message):
    with pytest.raises(ExperimentError) as fault:
        parse(text)
    assert message in str(fault.value)


def test_the_loop_itself_refuses_an_arm_that_is_not_there():
    small, large = build({"arms": 2}, agent("greedy")), build({}, script=[{"arm": 3}])
    with pytest.raises(ExperimentError, match=r"script\[1\].arm: there is no arm 3"):
        list(replay(Task(small.bandit, small.agents, range(1), 5, 0, large.script), range(6)))


def test_a_file_that_could_not_be_opened_is_not_saved(tmp_path):
    experiment = build({}, lesson={"stages": [{"bandit": {"arms": 2}}]}).changed(script=[{"arm": 3}])
    with pytest.raises(ExperimentError, match="this stage needs a script of its own"):
        banditgui.save(experiment, tmp_path / "lesson.toml")
    assert not list(tmp_path.iterdir())


def test_a_sweep_of_the_arm_count_must_keep_the_scripted_arms():
    experiment = build({}, agent("greedy"), script=[{"arm": 6}], study={"sweep": sweep("arms", 8, 5)})
    with pytest.raises(ExperimentError, match=r"study.sweep.values\[2\]: script\[1\].arm: there is no arm 6"):
        banditgui.study(experiment)
    assert min(sweeping_bandit(experiment)["study"].sweep.values) >= 6


def test_one_stage_s_script_is_not_held_against_another_s_bandit():
    whole = build({}, lesson={"stages": [{"script": [{"arm": 9}]}, {"bandit": {"arms": 2}}]})
    assert arms_of(whole.at_stage(0).changed(runs=3)) == [9]
    assert arms_of(edited(whole, 0, {"script": [{"arm": 8}]}).at_stage(0)) == [8]
    with pytest.raises(ExperimentError, match="there is no arm 8"):
        edited(whole, 0, {"script": [{"arm": 8}]}, all_stages=True)


@pytest.mark.parametrize("bandit", [MENU, {"arms": [1, 1, 1]}], ids=["named", "all alike"])
def test_steps_follow_their_arm_or_lose_it(bandit):
    experiment = build(bandit, script=EACH_ARM)
    assert arms_of(without(experiment, 0)) == [None, 1, 2]
    assert without(experiment, 1).as_data()["script"] == [{"arm": 1}, {"reward": 5}, {"arm": 2}]
    assert arms_of(without(experiment, 0, 2)) == [None, 1]


def test_other_edits_of_the_bandit_leave_each_step_its_arm():
    experiment = build(MENU, script=EACH_ARM)
    bandit = experiment.bandit
    for changed in (
        bandit_edits.with_arm_added(bandit),
        bandit_edits.with_law(bandit, "bernoulli"),
        bandit_edits.with_arm_moved(bandit, 1, 1, by=2),
        bandit_edits.as_drawn(bandit),
        bandit.changed_at("arms.1.name", "Pie"),
    ):
        assert edited(experiment, 0, {"bandit": changed}).script == experiment.script
    pasted = {"arms": [{"name": name, "mean": 2} for name in ("Pie", "Soup", "Rice")]}
    assert arms_of(edited(experiment, 0, {"bandit": pasted})) == [2, None, 1]
    drawn = build({"arms": 3}, script=EACH_ARM)
    assert arms_of(edited(drawn, 0, changes_for(drawn, Address.of("bandit.arms"), 2))) == [1, 2]


def test_each_stage_s_script_follows_its_own_arms():
    arms = {"arms": [1, 2, 3]}
    whole = build(
        arms, script=EACH_ARM, lesson={"stages": [{}, {"script": [{"arm": 3}]}, {"bandit": arms | {"sd": 2}}]}
    )
    one, every = without(whole, 0), without(whole, 0, all_stages=True)
    assert [arms_of(one.at_stage(stage)) for stage in range(3)] == [[None, 1, 2], [3], [1, 2, 3]]
    assert [arms_of(every.at_stage(stage)) for stage in range(3)] == [[None, 1, 2], [2], [None, 1, 2]]
    assert [stage.script is None for stage in every.lesson.stages] == [True, False, True]


def test_a_step_past_the_end_is_reached_over_free_ones():
    script = with_step((), 3, reward=0)
    assert [entry.as_data() for entry in script] == [{}, {}, {"reward": 0}]
    assert with_step(script, 3, reward=None) == ()
    with pytest.raises(ExperimentError, match="only the first 1,000 steps"):
        with_step((), MOST_SCRIPTED + 1, arm=1)


def test_a_script_is_saved_a_step_to_a_line():
    text = as_toml(build(MENU, script=[{"arm": 1, "reward": -1}, {}, {"reward": 0}]))
    assert "\nscript = [\n  { arm = 1, reward = -1 },\n  {},\n  { reward = 0 },\n]\n\n[bandit]" in text


@QUICK
@given(scripts, scripts, scripts, st.sampled_from(list(STORIES)))
def test_stories_and_scripts_survive_saving_and_so_do_comments(first, second, staged, story):
    opened = build(MENU, agent("greedy"), script=first, story=story, lesson={"stages": [{"script": staged}]})
    text = as_toml(opened).replace("[bandit]", "# The menu\n[bandit]")
    assert parse(text) == opened
    changed = opened.changed(script=second, story="clinic")
    saved = as_toml(changed, text)
    assert parse(saved) == changed and "# The menu\n[bandit]" in saved
