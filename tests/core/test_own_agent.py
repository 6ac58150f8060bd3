import multiprocessing

import numpy as np
import pytest

import banditgui
from core.engine.jobs import Job, run_jobs
from core.errors import AgentError, Cancelled, ExperimentError
from core.plugins.own_agent import Program
from tests.helpers import TEMPLATE, agent, build, constant

SOURCE = """\
import os, random, sys
import numpy as np
class Agent:
    def __init__(self, arms, rng):
        self.rng = rng
    def choose(self, t):
        {choose}
    def learn(self, arm, reward):
        {learn}
"""


@pytest.fixture
def own(tmp_path):
    def experiment(choose="return 0", learn="pass", source=None, **keys):
        path = tmp_path / "mine.py"
        path.write_text(source or SOURCE.format(choose=choose, learn=learn), encoding="utf-8")
        return banditgui.with_agent_file(build({"arms": 3}, **keys), path)

    before = set(multiprocessing.active_children())
    yield experiment
    assert set(multiprocessing.active_children()) <= before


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


def test_settings_are_read_without_running_the_file(tmp_path):
    path = tmp_path / "mine.py"
    signature = "self, arms, rng, c=-2.5, name='x', m=3, root=2**0.5, *, keen=True"
    path.write_text(f"raise SystemExit\nclass Agent:\n def __init__({signature}): ...", encoding="utf-8-sig")
    assert Program.read(path).defaults == (("c", -2.5), ("m", 3), ("keen", True))


def test_every_source_of_chance_repeats_run_by_run(own):
    draws = "self.rng.integers(3) + random.randrange(3) + np.random.randint(3) + int(9 * random.gauss(0, 1))"
    experiment = own(f"return ({draws} + int(9 * np.random.randn())) % 3", runs=5)
    (result,) = banditgui.run(experiment).agents.values()
    (played,) = banditgui.trace(experiment, 4).values()
    assert played.rewards.mean() == pytest.approx(result.scores["reward"][3], abs=1e-12)
    assert len(set(result.scores["optimal"])) > 1 and set(played.arms) == {0, 1, 2}


def test_its_own_estimates_are_shown_as_q(own):
    (played,) = banditgui.trace(own(learn="self.estimates = np.array([7, 8, 9])")).values()
    assert np.array_equal(played.tables["Q"][:2], [[0, 0, 0], [7, 8, 9]])


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ({"learn": "1 / 0"}, "line 9: ZeroDivisionError"),
        ({"choose": "return random.choice([])"}, "line 7: IndexError"),
        ({"choose": "sys.exit(3)"}, "line 7: SystemExit"),
        ({"choose": "return self.choose(t)"}, "line 7: RecursionError"),
        ({"choose": "return 3"}, r"line 7: choose\(\) returned 3, but .* 0 to 2"),
        ({"choose": "return -1"}, "line 7: .* returned -1"),
        ({"choose": "pass"}, "line 6: .* returned None"),
        ({"choose": "while True: t += 1"}, "line 7: .*endless loop"),
        ({"choose": "os._exit(1)"}, "process ended during choose"),
        ({"choose": "return ("}, r"line \d: SyntaxError"),
        ({"source": "import no_such_module\nclass Agent: ..."}, "line 1: ModuleNotFoundError"),
        ({"source": "class Agent: ..."}, "TypeError"),
        ({"source": "class Other: ..."}, "has no `class Agent`"),
        ({"source": "\0"}, ""),
    ],
)
def test_a_fault_is_reported_with_its_line(own, code, message):
    with pytest.raises(AgentError, match=rf"mine\.py.*{message}"):
        banditgui.run(own(**code))


def test_a_stuck_agent_can_be_cancelled(own, tmp_path):
    stuck = tmp_path / "stuck"

    def check_stop():
        if stuck.exists():
            raise Cancelled

    with pytest.raises(Cancelled):
        list(run_jobs([Job.of(own(f"while True: open({str(stuck)!r}, 'w').close()"))], check_stop))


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
        (tmp_path / student / "agent.py").write_text(SOURCE.format(choose=f"return {arm}", learn="pass"))
    first = with_files(build({"arms": 3}, runs=1, steps=1), ("al", "bo", "cy", "bo"))
    banditgui.save(first, tmp_path / "class.toml")
    for experiment in first, with_files(banditgui.load(tmp_path / "class.toml"), order):
        pulled = {name: trace.arms[0] for name, trace in banditgui.trace(experiment).items()}
        assert pulled == {"al/agent": 0, "bo/agent": 1, "cy/agent": 2}
