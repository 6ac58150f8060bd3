"""The examples in the manual work, and its reference pages leave nothing out."""

import os
import re
import subprocess
import sys

import pytest

import banditgui
from banditgui.cli.main import EXPORTS, main
from core.agents.catalogue import AGENTS
from core.agents.decay import DECAYS
from core.bandits.arms import MEANS, Arm
from core.bandits.bandit import Bandit
from core.bandits.drifts import DRIFTS
from core.bandits.laws import LAWS
from core.io.loading import parse
from core.spec.experiment import Experiment, Lesson, Stage, Study
from core.spec.view import PLOTS, QUANTITIES, TABS, Pinned, View
from tests.helpers import ROOT


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def examples(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def test_the_python_example_runs_as_a_script(tmp_path):
    (tmp_path / "example.py").write_text(examples("python-api", "python")[0], encoding="utf-8")
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}
    output = subprocess.check_output([sys.executable, "example.py"], cwd=tmp_path, env=environment, encoding="utf-8")
    _, leader, _, why, seed = output.splitlines()
    assert (leader, "Pulled arm" in why, seed) == ("Thompson", True, "1")


def test_the_own_agent_example_learns(tmp_path):
    (tmp_path / "loyal.py").write_text(examples("own-agent", "python")[0], encoding="utf-8")
    experiment = parse(examples("own-agent", "toml")[0]).changed(runs=50, steps=100)
    rewards = banditgui.study(banditgui.with_agent_file(experiment, tmp_path / "loyal.py"))["loyal"].means["reward"]
    assert len(rewards) == 3 and rewards.min() > 0.2


@pytest.mark.parametrize("example", examples("file-format", "toml"), ids=lambda text: text[:10])
def test_the_example_files_run(example):
    experiment = parse(example).at_stage(-1).changed(runs=3)
    assert len(banditgui.study(experiment)) == len(experiment.agents)


def test_every_key_and_kind_is_documented():
    catalogues = AGENTS | DECAYS | DRIFTS | MEANS
    models = (Experiment, Bandit, Arm, Study, View, Pinned, Lesson, Stage, *catalogues.values())
    keys = {key for model in models for key, info in model.model_fields.items() if not info.exclude}
    quoted = " ".join(re.findall(r"`([^`\n]+)`", page("file-format") + page("agents")))
    assert {*keys, *catalogues, *LAWS, *PLOTS, *QUANTITIES, *TABS} - set(re.findall(r"[\w-]+", quoted)) == set()


@pytest.mark.parametrize("command", ["run", "study", "trace", "export"])
def test_every_option_is_documented(capsys, command):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    options = set(re.findall(r"--\w+", capsys.readouterr().out)) - {"--help"}
    assert [word for word in (*options, *EXPORTS) if f"`{word}" not in page("command-line")] == []
