"""Parameter studies and the leaderboard."""

import numpy as np
import pytest
from scipy import stats

import banditgui
from core.errors import ExperimentError
from core.results.leaderboard import Interval, leaderboard, show_interval, summary
from core.results.study import bandit_sweeps
from tests.helpers import agent, build, coins, constant, outcome


def sweep(key, *values):
    return {"key": key, "values": values}


def assert_point_is_run(curve, point, result, first=1):
    regret = result.regret[-1] - (result.regret[first - 2] if first > 1 else 0)
    expected = [result.reward[first - 1 :].mean(), result.optimal[first - 1 :].mean(), regret]
    assert [curve.means[score][point] for score in ("reward", "optimal", "regret")] == pytest.approx(expected)


@pytest.mark.parametrize("from_step", [1, 2, 129, 200])
def test_each_point_is_the_run_with_that_setting(from_step):
    agents = agent("epsilon-greedy", sweep=sweep("epsilon", 0.3, 0)), agent("ucb")
    swept, level = banditgui.study(build({}, *agents, runs=30, steps=200, study={"from_step": from_step})).values()
    for point, epsilon in enumerate(swept.values):
        result = outcome({}, agent("epsilon-greedy", epsilon=epsilon), runs=30, steps=200)
        assert_point_is_run(swept, point, result, from_step)
    assert from_step > 1 or swept.errors["regret"][-1] == pytest.approx(result.regret_se[-1])
    assert (level.key, level.values) == (None, (None,))
    assert_point_is_run(level, 0, outcome({}, agent("ucb"), runs=30, steps=200), from_step)


def changing(*arms):
    return {"kind": "schedule", "changes": [{"after": 9, "arms": arms}]}


@pytest.mark.parametrize(
    ("bandit", "key", "value", "same"),
    [
        ({"arms": [0, 5, 1]}, "gap", 0.5, {"arms": [0, 1.5, 1]}),
        ({"arms": [0, {"mean": 1, "variance": 9}]}, "sd", 2, {"arms": [0, 1], "sd": 2}),
        ({"arms": [0], "drift": changing({"mean": 1, "sd": 9})}, "sd", 2, {"arms": [0], "sd": 2, "drift": changing(1)}),
        ({}, "arms", 3, {"arms": 3}),
        ({}, "means.sd", 3, {"means": {"from": "normal", "sd": 3}}),
        ({"drift": {"kind": "walk", "sd": 1}}, "drift.sd", 0.1, {"drift": {"kind": "walk", "sd": 0.1}}),
        ({"drift": {"kind": "redraw", "after": [3]}}, "drift.every", 9, {"drift": {"kind": "redraw", "every": 9}}),
    ],
)
def test_a_setting_of_the_bandit_can_be_swept(bandit, key, value, same):
    experiment = build(bandit, agent("ucb"), agent("greedy"), runs=10, study={"sweep": sweep(key, 2 * value, value)})
    for curve, player in zip(banditgui.study(experiment).values(), experiment.agents, strict=True):
        assert_point_is_run(curve, 1, outcome(same, player, runs=10))


def test_only_settings_with_an_effect_are_offered():
    assert set(bandit_sweeps(build(coins(0.1, 0.2)).bandit)) == {"gap", "scale", "shift"}


def test_a_curves_name_leaves_out_the_swept_setting():
    agents = [
        agent("epsilon-greedy", step_size=0.5, sweep=sweep("Epsilon", 0.1, 0.2)),
        agent("epsilon-greedy", decay={"kind": "exponential", "half_life": 5}, sweep=sweep("decay.half_life", 5, 9)),
    ]
    assert list(banditgui.study(build({}, *agents))) == ["ε-greedy (α = 0.5)", "ε-greedy (ε = 0.1)"]


@pytest.mark.parametrize(
    ("player", "study", "message"),
    [
        (agent("ucb", sweep=sweep("cc", 1)), {}, r'agents\[1\]\.sweep\.key: .*did you mean "c"'),
        (agent("random", sweep=sweep("c", 1)), {}, "no setting to sweep"),
        (agent("ucb", sweep=sweep("c", 1, -1)), {}, r"agents\[1\]\.sweep\.values\[2\]"),
        (agent("ucb"), {"from_step": 51}, r"study\.from_step: must be from 1 to steps \(50\)"),
        (agent("ucb"), {"sweep": sweep("gap", 0.1, 0.9)}, r"study\.sweep\.values\[2\]: .*from 0 to 1"),
        (agent("ucb"), {"sweep": sweep("gap", -1)}, r"study\.sweep\.values\[1\]"),
        (agent("ucb"), {"sweep": sweep("arms", 2)}, r"study\.sweep\.key"),
        (agent("ucb", sweep=sweep("c", 1)), {"sweep": sweep("gap", 0.1)}, "not both"),
    ],
)
def test_a_bad_study_names_its_key(player, study, message):
    with pytest.raises(ExperimentError, match=message):
        banditgui.study(build(coins(0.4, 0.5), player, study=study))


@pytest.mark.parametrize("runs", [2, 3, 5, 6, 10, 2000])
def test_an_interval_is_students(runs):
    scores = np.arange(runs) ** 0.5
    assert Interval.of(scores).margin == pytest.approx(stats.t.ppf(0.975, runs - 1) * stats.sem(scores), rel=1e-3)


@pytest.mark.parametrize("runs", [4, 40])
def test_intervals_cover_the_truth_95_times_in_100(runs):
    trials = 1000
    results = banditgui.run(build({"arms": [0, 1]}, agent("random"), agent("round-robin"), runs=runs * trials))
    covered = {"reward": 0, "optimal": 0, "regret": 0, "difference": 0}
    for first in range(0, runs * trials, runs):
        scores = [{k: v[first : first + runs] for k, v in result.scores.items()} for result in results.agents.values()]
        standings = leaderboard(["random", "turns"], scores)
        found = next(standing.scores for standing in standings if standing.name == "random")
        for score, truth in {"reward": 0.5, "optimal": 0.5, "regret": 25}.items():
            covered[score] += abs(found[score].mean - truth) <= found[score].margin
        covered["difference"] += not standings[1].behind.excludes_zero
    assert list(covered.values()) == pytest.approx([950] * 4, abs=4 * (trials * 0.95 * 0.05) ** 0.5)


def test_the_leaderboard_says_who_won_or_that_it_cannot_tell():
    def verdict(runs, *kinds, by="regret"):
        results = banditgui.run(build(constant(0, 1), *map(agent, kinds), runs=runs))
        return summary(results.leaderboard(by), runs)

    assert verdict(50, "random", "oracle").startswith("oracle wins")
    assert verdict(50, "random", "oracle", by="reward").startswith("oracle wins")
    assert verdict(50, "random", "random").startswith("No clear winner")
    assert "one run cannot tell" in verdict(1, "random", "oracle")
    assert "no rival" in verdict(5, "random")
    with pytest.raises(ExperimentError, match='did you mean "reward"'):
        verdict(5, "random", by="rewards")


def test_a_mean_is_shown_as_precisely_as_its_margin_allows():
    assert show_interval(Interval(1234.5678, 12.3), "regret") == "1,235 ± 12"
    assert show_interval(Interval(0.12345, 0.0123), "optimal") == "12.3% ± 1.2"
    assert show_interval(Interval(-2, 0), "reward") == "−2 ± 0"
    assert show_interval(Interval(1e6 + 0.0042, 0.00051), "reward") == "1,000,000.00420 ± 0.00051"
