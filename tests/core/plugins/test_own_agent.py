import pytest

import banditgui
from core.errors import ExperimentError
from tests.helpers import TEMPLATE, agent, build, constant


def test_the_template_plays_like_the_built_in_epsilon_greedy():
    experiment = banditgui.with_agent_file(build({}, agent("epsilon-greedy"), runs=400, steps=150), TEMPLATE)
    results = banditgui.run(experiment, tables=True)
    assert list(results.agents) == ["ε-greedy (ε = 0.1)", "agent_template (epsilon = 0.1)"]
    behind = results.leaderboard()[1].behind
    assert behind.mean < 2 * behind.margin


def test_its_settings_can_be_set_and_swept():
    sweep = {"key": "settings.epsilon", "values": [0, 1]}
    named = agent("python", file="agents/agent_template.py", settings={"epsilon": 0}, sweep=sweep)
    experiment = banditgui.with_agent_file(build(constant(-1, 1), named, runs=40), TEMPLATE)
    assert banditgui.study(experiment)["agent_template"].means["optimal"] == pytest.approx([0.99, 0.5], abs=0.045)
    (played,) = banditgui.trace(experiment).values()
    assert played.arms[1:].all() and played.explain(2).startswith("choose(2) returned 1.")


def test_a_misspelt_setting_is_refused():
    named = agent("python", file=TEMPLATE.name, settings={"epsilom": 0})
    with pytest.raises(ExperimentError, match=r'agents\[1\]\.settings\.epsilom: .*did you mean "epsilon"'):
        banditgui.with_agent_file(build({}, named), TEMPLATE)


def test_an_experiment_file_never_runs_code(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("open('ran', 'w')\nclass Agent: ...")
    path = tmp_path / "lab.toml"
    banditgui.save(banditgui.with_agent_file(build({}), "mine.py"), path)
    for command in (banditgui.run, banditgui.study, banditgui.trace):
        with pytest.raises(ExperimentError, match=r"needs its Python file, mine\.py"):
            command(banditgui.load(path))
    with pytest.raises(ExperimentError, match="never holds code"):
        build({}, agent("python", file="mine.py", program={"path": "mine.py", "source": "", "defaults": []}))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("order", [("al", "bo", "cy"), ("cy", "bo", "al")])
def test_files_of_one_name_compete_and_find_their_agents_again(tmp_path, order):
    def with_files(experiment, students):
        for student in students:
            experiment = banditgui.with_agent_file(experiment, tmp_path / student / "agent.py")
        return experiment

    for arm, student in enumerate(("al", "bo", "cy")):
        (tmp_path / student).mkdir()
        (tmp_path / student / "agent.py").write_text(
            TEMPLATE.read_text("utf-8").replace("if self.rng", f"return {arm}\n        if self.rng"), "utf-8"
        )
    first = with_files(build({"arms": 3}, runs=1, steps=1), ("al", "bo", "cy", "bo"))
    banditgui.save(first, tmp_path / "class.toml")
    for experiment in first, with_files(banditgui.load(tmp_path / "class.toml"), order):
        pulled = {name: trace.arms[0] for name, trace in banditgui.trace(experiment).items()}
        assert pulled == {f"{name}/agent (epsilon = 0.1)": arm for arm, name in enumerate(("al", "bo", "cy"))}
