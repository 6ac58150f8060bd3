import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

import banditgui
from banditgui.cli.main import main
from tests.helpers import FORMAT_1, ROOT, TEMPLATE

EXPERIMENT = """\
runs = 6
steps = 8
[bandit]
arms = [1, 2, 0]
[[agents]]
name = "探\\n\\u001b[2J"
kind = "ucb"
sweep = { key = "c", values = [0.5, 2] }
[[agents]]
kind = "gradient"
"""
SCORES = {"reward", "reward_se", "optimal", "optimal_se", "regret", "regret_se"}
COMMAND = [sys.executable, str(ROOT / "main.py")]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="signals and devices")


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "lab.toml"
    path.write_text(EXPERIMENT, encoding="utf-8")
    return path


@pytest.fixture
def printed(capsys):
    def call(*arguments):
        assert main([*map(str, arguments)]) == 0
        out = capsys.readouterr().out
        return json.loads(out, parse_constant=pytest.fail) if "--json" in arguments else out

    return call


def test_run_prints_the_apis_numbers(file, printed):
    data = printed("run", file, "--json", "--runs", "5.0", "--steps", 9, "--seed", 3)
    results = banditgui.run(banditgui.load(file).changed(runs=5, steps=9, seed=3))
    assert data == {
        "runs": 5,
        "steps": 9,
        "seed": 3,
        "best_value": [2] * 9,
        "agents": [
            {"name": name} | {key: getattr(result, key).tolist() for key in (*SCORES, "pulls")}
            for name, result in results.agents.items()
        ],
    }


def test_study_prints_curves_and_level_lines(file, printed):
    swept, level = printed("study", file, "--json")["agents"]
    assert set(swept) == set(level) == {"name", "key", "values", *SCORES}
    assert (swept["key"], swept["values"], level["key"], level["values"]) == ("c", [0.5, 2], None, [None])
    assert swept["regret"][1] == pytest.approx(printed("run", file, "--json")["agents"][0]["regret"][-1])


def test_trace_prints_each_step(file, printed):
    data = printed("trace", file, "--json", "--run", 4)
    for shown, played in zip(data["agents"], banditgui.trace(banditgui.load(file), 4).values(), strict=True):
        assert len(shown["steps"]) == 8
        assert shown["steps"][-1] == {
            "arm": played.arms[-1] + 1,
            "reward": played.rewards[-1],
            "estimates": played.tables["H" if played.agent.kind == "gradient" else "Q"][-1].tolist(),
            "counts": [played.arms.tolist().count(arm) for arm in range(3)],
            "greedy": played.greedy[8],
            "why": played.explain(8),
        }


@pytest.mark.parametrize("command", ["run", "study"])
def test_one_run_has_null_errors(file, printed, command):
    player = printed(command, file, "--json", "--runs", 1)["agents"][0]
    assert {*player["reward_se"], *player["optimal_se"], *player["regret_se"]} == {None}


@pytest.mark.parametrize("runs", [1, 6])
@pytest.mark.parametrize(("command", "part"), [("run", "Verdict"), ("study", "c = 0.5"), ("trace", "Total reward")])
def test_text_for_people(file, printed, command, part, runs):
    text = printed(command, file, "--runs", runs)
    assert part in text and "探  [2J" in text and "nan" not in text


def test_a_stage_can_be_chosen(printed):
    data = printed("run", FORMAT_1, "--json", "--stage", 1, "--runs", 2)
    assert (data["runs"], data["steps"], len(data["agents"])) == (2, 12, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run --runs 0", "--runs: must be a whole number from 1 to 1,000,000, not 0\n"),
        ("run --steps nan", "--steps: must be"),
        ("study --seed -1", "--seed: must be"),
        ("trace --run 7", "run: must be from 1 to runs (6)"),
        ("run --stage 1", "no stages"),
        ("run --agent missing.py", "missing.py"),
    ],
)
def test_a_bad_option_exits_with_2(file, capsys, arguments, message):
    assert main([*arguments.split(), str(file)]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1) and message in err and "lab.toml" in err


def test_a_bad_file_exits_with_2_and_no_traceback(file):
    file.write_text("runs = 0,5")
    done = subprocess.run([*COMMAND, "run", file], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "lab.toml: line 1" in done.stderr


@pytest.mark.parametrize("command", ["run", "study", "trace"])
def test_printing_needs_no_qt_and_no_utf8_console(file, command):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1", "PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*COMMAND, command, file], capture_output=True, encoding="utf-8", env=environment, check=True)
    assert "探" in done.stdout and "numpy" in done.stderr
    assert "PySide" not in done.stderr and "pyqtgraph" not in done.stderr


def test_an_own_agents_prints_do_not_spoil_the_json(file, tmp_path):
    noisy = tmp_path / "noisy.py"
    noisy.write_text("import os\nprint('hello')\nos.write(1, b'raw')\n" + TEMPLATE.read_text("utf-8"), "utf-8")
    done = subprocess.run([*COMMAND, "run", file, "--json", "--agent", noisy], capture_output=True, check=True)
    assert json.loads(done.stdout)["agents"][2]["name"] == "noisy (epsilon = 0.1)"
    assert b"hello" in done.stderr


@linux_only
def test_a_closed_pipe_is_no_fault(file):
    arguments = [*COMMAND, "trace", file, "--steps", "3000"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert b"Error" not in process.stderr.read() and process.wait() == 0


def living(processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            found += [process] if process.status() != psutil.STATUS_ZOMBIE else []
    return found


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@contextmanager
def long_job(file, *options):
    """Yields the process once it has a child at work, and the file that holds its standard error."""
    if not options and len(os.sched_getaffinity(0)) < 2:
        pytest.skip("one core has no helpers")
    log = file.with_name("stderr")
    arguments = [*COMMAND, "run", file, "--runs", "1e6", "--steps", "5000", *options]
    # Tests that a shell runs in the background ignore Ctrl-C, and their children would inherit that.
    as_in_a_terminal = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with (
        log.open("w") as err,
        subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=err, **as_in_a_terminal) as process,
    ):
        try:
            children = psutil.Process(process.pid).children
            wait_until(lambda: any("spawn_main" in "".join(child.cmdline()) for child in children()))
            family = children()
            yield process, log
            wait_until(lambda: not living(family))
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


with_children = pytest.mark.parametrize("options", [(), ("--agent", TEMPLATE)], ids=["helpers", "own agent"])


@linux_only
@with_children
@pytest.mark.parametrize("when", ["a child starts", "progress shows"])
def test_ctrl_c_stops_cleanly(file, options, when):
    with long_job(file, *options) as (process, log):
        if when == "progress shows":
            wait_until(lambda: "% |" in log.read_text())
        else:
            time.sleep(0.05)  # into the child's imports
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        assert (process.communicate(timeout=30)[0], process.returncode) == (b"", 130)
    assert log.read_text().endswith("banditgui: stopped\n") and "Traceback" not in log.read_text()


@linux_only
def test_ctrl_c_while_the_libraries_load_prints_nothing(file, tmp_path):
    (tmp_path / "numpy.py").write_text("import signal\nsignal.raise_signal(signal.SIGINT)\n")
    done = subprocess.run([*COMMAND, "run", file], capture_output=True, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert (done.returncode, done.stdout, done.stderr) == (-signal.SIGINT, b"", b"")


@linux_only
@with_children
def test_no_process_outlives_a_killed_command(file, options):
    with long_job(file, *options) as (process, log):
        wait_until(lambda: "% |" in log.read_text())
        family = psutil.Process(process.pid).children(recursive=True)
        process.kill()
    wait_until(lambda: not living(family))


@linux_only
def test_what_an_agent_started_does_not_outlive_a_killed_command(file, tmp_path):
    waiting = tmp_path / "waiting.py"
    waiting.write_text("import subprocess\nsubprocess.run(['sleep', '60'])\nclass Agent: ...")
    with long_job(file, "--agent", waiting) as (process, _):
        children = psutil.Process(process.pid).children
        wait_until(lambda: "sleep" in [child.name() for child in children(recursive=True)])
        family = children(recursive=True)
        process.kill()
    wait_until(lambda: not living(family))


@linux_only
def test_a_full_disk_under_the_results_gets_a_message(file):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, "run", file], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "banditgui: the results cannot be written: No space left on device\n")


def test_a_misspelt_command_gets_the_nearest(file, capsys):
    assert main(["rn", str(file)]) == 2
    assert 'did you mean "run"' in capsys.readouterr().err
