import tomllib
from typing import Any

import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

import banditgui
from core.agents.catalogue import AGENTS
from core.agents.decay import DECAYS
from core.bandits.arms import MEANS
from core.bandits.drifts import DRIFTS
from core.bandits.laws import LAWS
from core.errors import ExperimentError
from core.io import toml_text
from core.io.loading import parse
from core.io.saving import as_toml
from core.spec.experiment import Experiment
from core.spec.settings import Choice, ListOf, Number, OneOf, Setting, Switch, Table, Text
from core.spec.view import PLOTS, View
from core.stopping import Cancelled, stopping_by
from tests.helpers import FORMAT_1, QUICK

TEXTS = st.text(max_size=12) | st.text("\"'\\\n\r#[]= \x1b\x7f.,0ε", max_size=12)
WRITTEN = """\
# Week 3
runs = 100  # enough for a lecture

[bandit]
# three gardens
arms = [
  # the sunny one
  { name = "Roses", mean = 1 },  # red
  { mean = 2.50 },  # plain
  3,  # bare
]

# about the first
[[agents]]
kind = "Epsilon_Greedy"  # the classic
epsilon = 0.1  # try 0.01

# about the second
[[agents]]
kind = "ucb"
c = 1  # small bonus

# how it opens
[view]
paused = true
"""
SPELLINGS = [
    WRITTEN,
    WRITTEN.replace("\n", "\r\n"),
    '# dotted\nbandit.arms = 3 # three\nbandit.means.from = "uniform"\nagents = [{kind = "ucb"}] # inline',
    '# inline\nbandit = { arms = [1, 2], SD = 2 }\nagents = [\n{ kind = "ucb" } # a\n, { kind = "moss" } # a\n]\n',
    '[[bandit.arms]] # one\nmean = 1\n# two\n[[bandit.arms]]\nmean = 2\n[[agents]]\nkind = "ucb"\n[bandit.drift]\n'
    'kind = "walk" # late\nsd = 1\n[[agents]]\n"kind" = \'epsilon-greedy\'\n[agents.decay] # sub\nkind = "inverse"\n',
    "notes = '''\n# not a comment\n[[agents]]\n''' # but this is\n[ Bandit ]\n"
    "  Arms = 4 # four\n[[Agents]]\nKind = 'ucb'",
    FORMAT_1.read_text(encoding="utf-8"),
]


def values_for(mark):
    """Follows the declarations, so that a new setting is covered at once."""
    if isinstance(mark, Number):
        if mark.whole:
            return st.integers(int(mark.low), int(mark.high))
        return st.floats(mark.low, mark.high, exclude_min=mark.above)
    if isinstance(mark, ListOf):
        if isinstance(mark.each, tuple):
            return st.tuples(*map(values_for, mark.each))
        return st.lists(values_for(mark.each), min_size=mark.least, max_size=3)
    if isinstance(mark, OneOf):
        return st.one_of([tables_for(kind) for kind in mark.kinds.values()])
    if isinstance(mark, Table):
        return BANDITS if mark.of.__name__ == "Bandit" else tables_for(mark.of)
    if isinstance(mark, Choice):
        return st.sampled_from(list(mark.options))
    if isinstance(mark, Text | Switch):
        return TEXTS if isinstance(mark, Text) else st.booleans()
    if mark in View.model_fields["y_ranges"].metadata:
        return st.dictionaries(st.sampled_from(list(PLOTS)), st.tuples(st.floats(-9, 0), st.floats(1, 9)), max_size=2)
    return st.dictionaries(TEXTS, st.booleans() | st.floats(-9, 9), max_size=2)  # an own agent's settings


def tables_for(model):
    def checked(data):
        try:
            table = model.from_data(data)
            return table.with_stages_checked() if model is Experiment else table
        except ExperimentError:
            return None

    required: dict[str, Any] = {}
    optional: dict[str, Any] = {}
    for key, info in model.model_fields.items():
        if not info.exclude:
            mark = next(mark for mark in info.metadata if isinstance(mark, Setting))
            (required if info.is_required() else optional)[key] = values_for(mark)
    return st.fixed_dictionaries(required, optional=optional).map(checked).filter(lambda table: table is not None)


_FIXTURE = banditgui.load(FORMAT_1)
_ARMS = st.fixed_dictionaries({"mean": st.floats(-1e12, 1e12)}, optional={"name": TEXTS, "sd": st.floats(0, 1e12)})
BANDITS = st.sampled_from([_FIXTURE.at_stage(at).bandit for at in range(5)]) | st.fixed_dictionaries(
    {},
    optional={
        "arms": st.integers(1, 10_000) | st.lists(_ARMS, min_size=1, max_size=4),
        "means": st.one_of([tables_for(kind) for kind in MEANS.values()]),
        "drift": st.one_of([tables_for(kind) for name, kind in DRIFTS.items() if name != "schedule"]),
        "variance": st.floats(0, 1e12),
        "shift": st.floats(-1e12, 1e12),
        "redraw": st.booleans(),
    },
)
EXPERIMENTS = tables_for(Experiment)


@settings(QUICK, max_examples=120)
@given(EXPERIMENTS)
def test_any_experiment_survives_save_and_open(experiment):
    assert parse(as_toml(experiment)) == experiment


@settings(QUICK, max_examples=80)
@given(EXPERIMENTS, st.sampled_from(SPELLINGS))
def test_any_edit_keeps_settings_and_comments(experiment, original):
    text = as_toml(experiment, original)
    assert parse(text) == experiment
    assert sorted(toml_text.comments(text)) == sorted(toml_text.comments(original))


def test_an_unedited_file_is_written_back_as_it_was():
    original = WRITTEN.replace("runs", "format = 1\nruns")
    assert as_toml(parse(original), original) == original


def test_an_edit_touches_only_its_line():
    original = WRITTEN.replace("runs", "format = 1\nruns")
    experiment = parse(original)
    first, second = experiment.agents
    edited = experiment.changed(runs=5, agents=[first.changed(epsilon=0.3), second])
    assert as_toml(edited, original) == original.replace("= 100", "= 5").replace("= 0.1", "= 0.3")


def test_comments_follow_their_agents():
    experiment = parse(WRITTEN)
    first, second = experiment.agents
    text = as_toml(experiment.changed(agents=[second.changed(c=3), {"kind": "moss"}, first]), WRITTEN)
    assert (
        '# about the second\n[[agents]]\nkind = "ucb"\nc = 3  # small bonus\n\n[[agents]]\nkind = "moss"\n\n'
        '# about the first\n[[agents]]\nkind = "Epsilon_Greedy"  # the classic\n'
    ) in text
    assert "# how it opens\n[view]" in text


def test_a_comment_between_blank_lines_belongs_to_what_follows():
    original = WRITTEN.replace("# about the second\n", "# about the second\n\n")
    experiment = parse(original)
    text = as_toml(experiment.changed(agents=experiment.agents[1:]), original)
    assert '# about the second\n\n[[agents]]\nkind = "ucb"\n' in text


def test_comments_of_a_removed_agent_move_to_the_end():
    experiment = parse(WRITTEN)
    text = as_toml(experiment.changed(agents=[experiment.agents[1].changed(c=3)]), WRITTEN)
    assert '# about the second\n[[agents]]\nkind = "ucb"\nc = 3  # small bonus\n' in text
    assert text.endswith("# about the first\n# the classic\n# try 0.01\n")


TWINS = """\
format = 1

# the cautious one
[[agents]]
kind = "epsilon-greedy"
epsilon = 0.01  # rarely

# the bold one
[[agents]]
kind = "epsilon-greedy"
epsilon = 0.3  # often
"""


def test_an_agent_that_is_removed_and_brought_back_has_its_comments():
    opened = parse(TWINS)
    assert as_toml(opened.changed(agents=opened.agents[1:]), TWINS, opened).endswith("# the cautious one\n# rarely\n")
    assert as_toml(opened, TWINS, opened) == TWINS


def test_comments_stay_with_an_edited_agent_among_others_of_its_kind():
    opened = parse(TWINS)
    text = as_toml(opened.changed(agents=[opened.agents[1].changed(epsilon=0.01)]), TWINS, opened)
    assert '# the bold one\n[[agents]]\nkind = "epsilon-greedy"\nepsilon = 0.01  # often\n' in text


def test_a_new_agent_takes_no_comments_from_a_removed_one():
    opened = parse(TWINS)
    text = as_toml(opened.changed(agents=[opened.agents[1], {"kind": "epsilon-greedy"}]), TWINS, opened)
    assert text.endswith("# the cautious one\n# rarely\n")


@settings(QUICK, max_examples=30)
@given(st.permutations(range(4)), st.lists(st.sampled_from([0.2, 0.3]), min_size=1, max_size=4))
def test_comments_follow_agents_through_any_moves_and_edits(order, epsilons):
    block = '\n# number {}\n[[agents]]\nkind = "epsilon-greedy"\nepsilon = {}\n'
    original = "format = 1\n" + "".join(block.format(place, 0.2) for place in range(4))
    opened, kept = parse(original), list(zip(order, epsilons, strict=False))
    agents = [opened.agents[place].changed(epsilon=epsilon) for place, epsilon in kept]
    text = as_toml(opened.changed(agents=agents), original, opened)
    assert text.startswith("format = 1\n" + "".join(block.format(*each) for each in kept))


def test_comments_follow_their_arms():
    experiment = parse(WRITTEN)
    roses, plain, bare = experiment.bandit.listed
    arms = [bare.changed(mean=4), plain, roses.changed(mean=7), {"mean": 9}]
    assert (
        "arms = [\n  { mean = 4 },  # bare\n  { mean = 2.50 },  # plain\n  # the sunny one\n"
        '  { name = "Roses", mean = 7 },  # red\n  { mean = 9 },\n]\n'
    ) in as_toml(experiment.changed_at("bandit.arms", arms), WRITTEN)


@pytest.mark.parametrize("original", SPELLINGS, ids=range(len(SPELLINGS)))
def test_everyday_edits_of_odd_spellings_keep_the_layout(original):
    experiment = parse(original)
    edited = experiment.changed(seed=9, agents=[*experiment.agents, {"kind": "random"}]).changed_at("bandit.shift", 3)
    text = as_toml(edited, original)
    assert parse(text) == edited
    assert tomllib.loads(text)["format"] == 1
    assert toml_text.comments(text)[-1] not in text.split("\n")[-2:]  # none was orphaned


def test_ten_thousand_arms_are_saved():
    experiment = banditgui.build(bandit={"arms": [{"name": f"a{arm}", "mean": arm / 7} for arm in range(10_000)]})
    assert parse(as_toml(experiment)) == experiment


def long_schedule(arms, changes):
    means = [arm + 0.25 for arm in range(arms)]
    listed = "".join(f"  {{ after = {step + 1}, means = {means} }},  # {step}\n" for step in range(changes))
    return (
        f'format = 1\nseed = 1\n[bandit]\narms = {means}\n[bandit.drift]\nkind = "schedule"\nchanges = [\n{listed}]\n'
    )


@pytest.mark.parametrize(("arms", "changes"), [(1000, 20), (100, 200)])
def test_the_numbers_of_a_long_schedule_never_reach_the_slow_editor(monkeypatch, arms, changes):
    original, given, real = long_schedule(arms, changes), [], tomlkit.parse
    monkeypatch.setattr(tomlkit, "parse", lambda text: given.append(len(text)) or real(text))
    opened = parse(original)
    assert as_toml(opened.changed(seed=2), original, opened) == original.replace("seed = 1", "seed = 2")
    edited = opened.changed_at("bandit.drift.changes.3.means", [0.5] * arms)
    text = as_toml(edited, original, opened)
    assert parse(text) == edited and "0.5] },  # 2\n" in text
    assert max(given) < len(original) / 10


def test_saving_a_long_file_can_be_stopped_halfway():
    original, shares = long_schedule(1000, 20), []
    opened = parse(original)

    def stop_halfway():
        if shares and shares[-1] > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled), stopping_by(stop_halfway):
        as_toml(opened.changed(seed=2), original, opened, shares.append)
    assert shares[-1] < 0.6


def test_many_listed_arms_keep_a_comment_each():
    arms = "".join(f"  {{ mean = {arm} }},  # number {arm}\n" for arm in range(1000))
    original = f"format = 1\n[bandit]\narms = [\n{arms}]\n"
    opened = parse(original)
    text = as_toml(opened.changed_at("bandit.arms.501.mean", 0.5), original, opened)
    assert text == original.replace("mean = 500 ", "mean = 0.5 ")


def test_a_file_too_large_to_open_is_not_written():
    with pytest.raises(ExperimentError, match="10 MB"):
        as_toml(banditgui.build(notes="x" * 10_000_000))


def test_the_api_keeps_the_comments_of_the_file_it_replaces(tmp_path):
    path = tmp_path / "week.toml"
    path.write_text(WRITTEN, encoding="utf-8-sig")
    banditgui.save(banditgui.load(path).changed(runs=7), path)
    assert "runs = 7  # enough for a lecture" in path.read_text(encoding="utf-8")


def test_the_format_1_fixture_opens_and_runs():
    experiment = banditgui.load(FORMAT_1)
    assert (experiment.runs, experiment.bandit.arm_names[0], experiment.view.budget) == (20, "Roses", 12)
    assert parse(as_toml(experiment)) == experiment
    stages = [experiment.at_stage(at) for at in range(5)]
    assert [len(banditgui.run(each).agents) for each in (experiment, *stages[:4])] == [21, 1, 21, 21, 21]
    text = FORMAT_1.read_text(encoding="utf-8")
    assert [kind for kind in (*AGENTS, *DECAYS, *DRIFTS, *MEANS, *LAWS) if f'"{kind}"' not in text] == []
