import pytest

import banditgui
from core.errors import ExperimentError
from core.io.loading import parse
from core.stopping import Cancelled, stopping_by

CLEAN = """\
title = "Сад 庭"
runs = 5
[bandit]
law = "rounded-normal"
arms = [{ name = "ورد", mean = 1 }, { mean = 2 }]
[[agents]]
kind = "epsilon-greedy"
step_size = 0.5
"""
AGENT = '[[agents]]\nkind = "epsilon-greedy"\n'


def opened(tmp_path, content):
    path = tmp_path / "mine.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return banditgui.load(path)


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("title", "\ufefftitle"),
        ("\n", "\r\n"),
        ("epsilon-greedy", "Epsilon_Greedy"),
        ("rounded-normal", "ROUNDED_NORMAL"),
        ("runs = 5", "Runs = 5.0"),
        ("mean = 2", "mean = 2.000"),
        ("step_size", "step-size"),
        ("{ mean = 2 }", "2"),
    ],
)
def test_a_file_as_people_type_it_reads_like_a_clean_one(tmp_path, clean, typed):
    assert opened(tmp_path, CLEAN.replace(clean, typed)) == parse(CLEAN)


REFUSED = [
    (AGENT + "epsilon = 0,1", ["line 3", "with a point"]),
    ('[bandit]\narms = [{ name = "Bob’s", mean = 0,5 }]', ["line 2", "with a point"]),
    ("[bandit]\narms = [0,5, 0,7]", ["line 2", "with a point"]),
    ("[bandit]\narms = [1,5, 2,5]", ["line 2", "with a point"]),
    ("[bandit]\narms = [10,5 , 12, -9,75]", ["line 2", "with a point"]),
    ("[bandit]\narms = [\n  0,3,  # low\n  0,7,\n]", ["line 2", "[ 0,3, 0,7, ]", "with a point"]),
    ("runs = 2.000", ["runs", "2 or 2000"]),
    ("[bandit]\narms = 1.000", ["bandit.arms", "1 or 1000"]),
    ("steps = 1.000.000", ["line 1", "no separator"]),
    (AGENT + "unbiased = no", ["line 3", "true or false"]),
    (AGENT + "epsilon = sqrt(2)", ["line 3", "decimal number"]),
    (AGENT + "alpha = 0.1", ["agents[1].alpha", 'did you mean "step_size"']),
    (AGENT + "runs = 5", ["agents[1].runs", "at the top"]),
    ('[[agents]]\nkind = "ε-greedy"', ['did you mean "epsilon-greedy"']),
    ('[[agents]]\nkind = "UCB1"', ['"ucb" with c = 1.414']),
    ("[bandit]\narms = [{ mean = 1,\n sd = 2 }]", ["line 2", "on one line"]),
    ("[bandit]\narms = [{ mean = 1, }]", ["line 2", "no comma before"]),
    ("[bandit]\narms = [\n{ mean = 1 }\n{ mean = 2 }\n]", ["line 4", "comma", "line before"]),
    ('title = "C:\\Users\\me"', ["line 1", "single quotes"]),
    ('title = "C:\\my"', ["line 1", "single quotes"]),
    ('title = "open\nruns = 5', ["line 1", "closing quote"]),
    ("[bandit]\narms = 3\nmeans = [1, 2, 3]", ["bandit.means", "arms = [1, 2, 3]"]),
    ("[bandit]\narms = 3\nvalues = [1, 2, 3]", ["bandit.values", "discrete"]),
    (AGENT + "epsilon = .1", ["line 3", "digit before the point"]),
    (AGENT + "epsilon = 10%", ["line 3", "decimal number"]),
    (AGENT + "unbiased = True", ["line 3", "small letters"]),
    ("[[agents]]\nkind = greedy", ["line 2", "in quotes"]),
    ("title = “Hi”", ["line 1", "straight quotes"]),
    ("[bandit]\nshift = −1", ["line 2", "minus"]),
    ('title = "a = b"\ntitle = "a = b"', ["line 2", "twice"]),
    ('runs = 1\nnotes = """never closed\n', ["line 2", "never closed", "further up"]),
    ("runs =\u00a05", ["line 1", "no-break space"]),
    ("# old Mac\rruns = 5\r", ["line 1", "bare CR"]),
    ("```toml\nruns = 5\n```", ["line 1", "backticks"]),
    ('format = "1"', ["format", "the number 1"]),
    ("runs = 1\nRuns = 2", ["runs", "twice"]),
    (AGENT + "epsilom = 0.1", ["agents[1].epsilom", 'did you mean "epsilon"']),
    (AGENT + "epsilon = 10", ["agents[1].epsilon", "from 0 to 1", "not 10"]),
    (AGENT + 'epsilon = "0.1"', ["agents[1].epsilon", "a number"]),
    (AGENT + "epsilon = nan", ["agents[1].epsilon", "not nan"]),
    (AGENT + "epsilon = true", ["agents[1].epsilon", "not true"]),
    (AGENT + 'decay = { kind = "linear", over = 5 }', ["agents[1].decay.final", "missing"]),
    (AGENT + 'decay = { kind = "steps", changes = [[5, 0.1], [5, 0]] }', ["decay.changes[2]", "rise"]),
    ('[[agents]]\nkind = "ubc"', ["agents[1].kind", 'did you mean "ucb"']),
    ("[[agents]]\nc = 1", ["agents[1].kind", "missing", "greedy"]),
    ('[agents]\nkind = "ucb"', ["agents", "[[agents]]"]),
    ('[[agents]]\nkind = "exp3"\nrange = [1, 0]', ["agents[1].range", "low under high"]),
    ("[bandit]\narms = [1, { mean = 1, variance = -1 }]", ["bandit.arms[2].variance", "from 0"]),
    ("[bandit]\narms = [{ mean = 1, variance = 1, sd = 1 }]", ["bandit.arms[1].variance", "not both"]),
    ("[bandit]\narms = [{ sd = 1 }]", ["bandit.arms[1].mean", "missing"]),
    ("[bandit]\narms = []", ["bandit.arms", "1 to 10,000"]),
    ('[bandit]\nlaw = "bernoulli"\narms = [0.5, 1.5]', ["bandit.arms[2].mean", "from 0 to 1"]),
    ('[bandit]\nlaw = "bernoulli"', ["bandit.means", "uniform"]),
    ('[bandit]\nlaw = "rounded-normal"\nsd = 0.5', ["bandit.sd", "at least 1"]),
    ('[bandit]\nlaw = "student-t"\ndf = 2', ["bandit.df", "above 2"]),
    ('[bandit]\narms = [{ law = "beta", mean = 0.01, sd = 0.3 }]', ["bandit.arms[1].mean", "with sd 0.3"]),
    ('[bandit]\narms = [{ law = "poisson", mean = 1, sd = 1 }]', ["bandit.arms[1].sd", "does not apply"]),
    ('[bandit]\narms = [{ law = "discrete", values = [1, 2], weights = [1] }]', ["arms[1].weights", "2 numbers"]),
    ("[bandit]\nscale = 0", ["bandit.scale"]),
    ("[bandit]\nshift = inf", ["bandit.shift", "not inf"]),
    ("[bandit]\nshift = 1.1e12", ["bandit.shift", "1e+12"]),
    ('[bandit]\ndrift = { kind = "shuffle" }', ["bandit.drift", "either after"]),
    ('[bandit.drift]\nkind = "schedule"\nchanges = [{ after = 1, means = [1] }]', ["changes[1].means", "all 10"]),
    ("[bandit]\narms = 10001", ["bandit.arms", "10,000"]),
    ("runs = 1000001", ["runs", "1,000,000"]),
    ("runs = 2.5", ["runs", "whole number"]),
    ("runs = 2024-01-01", ["runs", "whole number"]),
    ("steps = 1e300", ["steps", "1,000,000"]),
    ("seed = -1", ["seed", "from 0"]),
    ("\nseed = " + "9" * 5000, ["line 2", "digits"]),
    ("seed = 0x" + "f" * 5000, ["seed", "so large"]),
    ("format = 0x" + "f" * 5000, ["format"]),
    (AGENT * 65, ["agents", "64"]),
    ("[view]\ny_ranges = { reward = [2, 1] }", ["view.y_ranges.reward", "low under high"]),
    ("[view.pinned]\nruns = 5", ["view.pinned.steps", "missing"]),
    ("format = 2\nnovelty = 1", ["format", "2 is newer"]),
    ("Format = 2", ["format", "2 is newer"]),
    ("\nx = " + "[" * 100_000, ["line 2", "nested"]),
    ("\nx = " + "{a = " * 100_000, ["line 2", "nested"]),
    ("\n" + "a." * 500_000 + "a = 1", ["line 2", "nested"]),
    ("\n[" + '"a".' * 500_000 + "a]", ["line 2", "nested"]),
    ('title = "' + '\\"' * 500_000, ["line 1"]),
    ("k" * 100_000 + " = 1", ["unknown key"]),
    ('"\\u001b[2J" = 1', ["unknown key"]),
    ("", ["empty"]),
    (b"\x89PNG\r\n\x1a\n\x00\xff", ["line 1", "UTF-8"]),
    (b"\x00" * 100, ["line 1"]),
    (CLEAN.encode("utf-16"), ["line 1", "UTF-8"]),
    ('runs = 1\ntitle = "é"'.encode("cp1252"), ["line 2", "UTF-8"]),
    (b"#" * 10_000_001, ["10 MB"]),
]


@pytest.mark.parametrize(("content", "parts"), REFUSED, ids=[f"{at}-{row[1][0]}" for at, row in enumerate(REFUSED)])
def test_a_bad_file_gets_a_short_message(tmp_path, content, parts):
    with pytest.raises(ExperimentError) as refusal:
        opened(tmp_path, content)
    message = str(refusal.value).replace(str(tmp_path), "")
    assert [part for part in ["mine.toml", *parts] if part not in message] == [], message
    assert len(message) < 300 and message.isprintable()


def test_strings_comments_and_tight_lists_spring_no_trap():
    odd = "[0,5, 0,7] " + "[a." * 100
    experiment = parse(f'notes = """\n{odd}""" # {odd}\n[bandit]\narms = [0,5,0,7]')
    assert (experiment.notes, experiment.bandit.arm_count) == (odd, 4)


@pytest.mark.parametrize("name", ["missing.toml", "."])
def test_an_unreadable_path_is_named(tmp_path, name):
    with pytest.raises(ExperimentError, match="cannot be read"):
        banditgui.load(tmp_path / name)


def test_a_refusal_carries_its_file_its_address_and_its_reason():
    with pytest.raises(ExperimentError) as refusal:
        parse(AGENT + "epsilon = 10", "lab.toml")
    fault = refusal.value
    assert (fault.source, fault.address.parts) == ("lab.toml", ("agents", 0, "epsilon"))
    assert fault.reason == "must be a number from 0 to 1, not 10"


@pytest.mark.parametrize("key", ["identity = 1", "program = 'x'"])
def test_a_file_cannot_give_what_is_internal(key):
    with pytest.raises(ExperimentError):
        parse(f'[[agents]]\nkind = "python"\nfile = "mine.py"\n{key}')


def test_opening_a_long_file_reports_progress_and_can_be_stopped():
    text, shares = f"[bandit]\narms = {[arm + 0.5 for arm in range(5000)]}", []

    def stop_halfway():
        if shares and shares[-1] > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled), stopping_by(stop_halfway):
        parse(text, progress=shares.append)
    assert shares == sorted(shares) and shares[-1] < 0.6
