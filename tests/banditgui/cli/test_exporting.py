import csv
import os
import subprocess
import sys
import tracemalloc
from xml.etree import ElementTree

import pytest

import banditgui
from banditgui.cli.main import main
from banditgui.export import tables
from banditgui.state.exhibit import Computed, Exhibit
from banditgui.state.roster import roster
from tests.helpers import ROOT, agent, build

WITH_AN_ORACLE = """\
runs = 20
steps = 6
[bandit]
arms = [1.0, 2.125, 1.5]
[[agents]]
kind = "ucb"
sweep = { key = "c", values = [1, 2] }
[[agents]]
kind = "oracle"
"""
HIDDEN = WITH_AN_ORACLE + "[view]\nhide_truth = true\n"
SCORES = "reward,reward_se,optimal,optimal_se,regret,regret_se"
COLUMNS = {
    "curves": f"agent,step,runs,{SCORES},best_value",
    "tables": "agent,step,runs,arm,rank,true_value,Q,N,bonus,gap,N_times_gap,pulls,untried",
    "leaderboard": "agent,reward,reward_margin_95,optimal,optimal_margin_95,regret,regret_margin_95,"
    "regret_behind_leader,regret_behind_leader_margin_95,verdict,regret_behind_leader_margin_95_all_pairs",
    "study": f"agent,key,value,{SCORES}",
}
SECRETS = ("oracle", "optimal", "regret", "best_value", "true_value", "gap", "2.125")


@pytest.fixture
def table(tmp_path):
    def export(text, *options):
        (tmp_path / "lab.toml").write_text(text, encoding="utf-8")
        assert main(["export", str(tmp_path / "lab.toml"), str(tmp_path / "out.csv"), *options]) == 0
        return (tmp_path / "out.csv").read_text(encoding="utf-8-sig")

    return export


@pytest.fixture
def command(tmp_path):
    """Whatever draws starts a Qt of its own, so it gets a process of its own."""

    def export(text, out, *options):
        (tmp_path / "lab.toml").write_text(text, encoding="utf-8")
        arguments = [sys.executable, ROOT / "main.py", "export", "lab.toml", out, *options]
        environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
        return subprocess.run(arguments, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")

    return export


@pytest.mark.parametrize("what", COLUMNS)
def test_each_table_has_its_columns(table, what):
    assert table(WITH_AN_ORACLE, "--what", what).splitlines()[0] == COLUMNS[what]


def test_the_curves_are_the_apis_numbers(table, tmp_path):
    rows = list(csv.DictReader(table(WITH_AN_ORACLE, "--steps", "1200").splitlines()))
    for name, outcome in banditgui.run(banditgui.load(tmp_path / "lab.toml").changed(steps=1200)).agents.items():
        for key in SCORES.split(","):
            assert [float(row[key]) for row in rows if row["agent"] == name] == getattr(outcome, key).tolist()


def test_huge_means_differ_in_the_tables(table):
    text = 'runs = 3\nsteps = 1\nbandit.arms = [1e11, 100000000000.02]\nagents = [{ kind = "ucb" }]'
    rows = list(csv.DictReader(table(text, "--what", "tables").splitlines()))
    assert [float(row["true_value"]) for row in rows[:2]] == [1e11, 100000000000.02]


@pytest.mark.parametrize("what", COLUMNS)
def test_a_table_hides_the_truth_unless_told_to_reveal_it(table, what):
    hidden = table(HIDDEN, "--what", what)
    assert "UCB" in hidden and [secret for secret in SECRETS if secret in hidden] == []
    assert table(HIDDEN, "--what", what, "--reveal") == table(WITH_AN_ORACLE, "--what", what)


def test_a_file_that_opens_on_the_game_hides_nothing(table):
    assert table(WITH_AN_ORACLE + '[view]\ntab = "play"') == table(WITH_AN_ORACLE)


def test_a_report_hides_the_truth(command, tmp_path):
    assert command(HIDDEN, "out.html").returncode == 0
    words = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "UCB" in words and "oracle" not in words and "2.125" not in words and "Total regret" not in words


@pytest.mark.parametrize(
    ("text", "out", "what"),
    [
        (HIDDEN, "out.svg", "arms"),
        (HIDDEN, "out.svg", "regret"),
        (HIDDEN.replace("[1.0, 2.125, 1.5]", "3"), "out.csv", "tables"),
    ],
    ids=["arms", "regret", "tables by rank"],
)
def test_what_would_give_the_truth_away_is_refused_with_the_cure(command, tmp_path, text, out, what):
    done = command(text, out, "--what", what)
    assert (done.returncode, "--reveal" in done.stderr, (tmp_path / out).exists()) == (2, True, False)


def test_a_lower_bound_is_drawn_for_arms_of_mixed_laws(command, tmp_path):
    arms = 'bandit.arms = [{ law = "bernoulli", mean = 0.5 }, { law = "normal", mean = 2 }]'
    text = f'runs = 50\nsteps = 50\n{arms}\nagents = [{{ kind = "ucb" }}]\nview.lower_bound = true'
    done = command(text, "out.png", "--what", "regret")
    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")


def test_a_control_code_in_a_name_leaves_the_svg_valid(command, tmp_path):
    text = 'title = "c\\u0001d"\nruns = 2\nsteps = 5\nagents = [{ kind = "ucb", name = "a\\u001bb" }]'
    assert command(text, "out.svg").returncode == 0
    assert "a b" in "".join(ElementTree.parse(tmp_path / "out.svg").getroot().itertext())


def test_a_name_cannot_become_a_formula_or_break_a_row(table):
    text = table('runs = 2\nsteps = 1\nagents = [{ kind = "ucb", name = "=1,\\"2" }]')
    assert list(csv.reader(text.splitlines()))[1][:2] == ["'=1,\"2", "1"]


def test_a_table_is_streamed(tmp_path):
    experiment, path = build({"arms": 2}, agent("random"), runs=2, steps=30_000), tmp_path / "long.csv"
    (outcome,) = banditgui.run(experiment).agents.values()
    exhibit = Exhibit(experiment, roster(experiment.agents), Computed({experiment.agents[0].id: outcome}))
    tracemalloc.start()
    try:
        shares = list(tables.save("curves", exhibit, path))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < path.stat().st_size / 4
    assert shares == sorted(shares) and len(shares) > 50


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("out.txt", "must end in .png"),
        ("out.csv --what reward", "a .csv file can hold curves"),
        ("out.html --what reward", "only the whole report"),
        ("gone/out.csv", "no such folder"),
        ("out.csv --what study", "nothing is swept"),
    ],
)
def test_a_bad_request_is_refused(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lab.toml").write_text('agents = [{ kind = "ucb" }]')
    assert main(["export", "lab.toml", *arguments.split()]) == 2
    assert message in capsys.readouterr().err
