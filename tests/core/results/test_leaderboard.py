from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import banditgui
from core.errors import ExperimentError
from core.results.intervals import Interval
from core.results.leaderboard import leaderboard, leaderboard_table, summary
from core.results.outcome import Scores
from tests.helpers import RARE, agent, build, constant


@pytest.mark.parametrize("runs", [4, 40])
def test_intervals_cover_the_truth_95_times_in_100(runs):
    trials = 1000
    results = banditgui.run(build({"arms": [0, 1]}, agent("random"), agent("round-robin"), runs=runs * trials))
    covered = {"reward": 0, "optimal": 0, "regret": 0, "difference": 0}
    for first in range(0, runs * trials, runs):
        scores = [
            replace(result.scores_to_rank, per_run={k: v[first : first + runs] for k, v in result.scores.items()})
            for result in results.agents.values()
        ]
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
    assert verdict(50, "random", "random").startswith("No winner")
    assert verdict(50, "random", "round-robin").startswith("No clear winner")
    assert "one run cannot tell" in verdict(1, "random", "oracle")
    assert "no rival" in verdict(5, "random")
    with pytest.raises(ExperimentError, match='did you mean "reward"'):
        verdict(5, "random", by="rewards")


TENTHS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.1]


@pytest.mark.parametrize(
    ("bandit", "by"),
    [
        ({"arms": TENTHS}, "regret"),
        ({"arms": TENTHS}, "reward"),
        ({"arms": TENTHS}, "optimal"),
        (constant(*TENTHS, shift=1e9), "reward"),
        (constant(*TENTHS, scale=1e-9), "reward"),
        ({"arms": [mean + 1e6 for mean in TENTHS], "scale": 1e6}, "regret"),
        ({}, "regret"),
    ],
)
def test_rounding_wins_no_verdict(bandit, by):
    # Both pull each arm once, in different orders.
    standings = banditgui.run(build(bandit, agent("round-robin"), agent("ucb"), runs=2000, steps=10)).leaderboard(by)
    assert [standing.verdict for standing in standings] == ["leads", "level with the leader"]
    assert (standings[0].name, standings[1].behind) == ("round robin", Interval(0, 0))
    assert summary(standings, 2000) == "No winner: round robin is level with UCB (c = 2) in all 2,000 runs."


@pytest.mark.parametrize("by", ["regret", "reward"])
@pytest.mark.parametrize("bandit", [constant(0, 1, scale=1e-12), constant(1e9, 1e9 + 0.002), constant(0, 1, shift=1e9)])
def test_a_small_but_true_difference_still_counts(bandit, by):
    standings = banditgui.run(build(bandit, agent("round-robin"), agent("oracle"), runs=5)).leaderboard(by)
    assert [(each.name, each.verdict) for each in standings] == [("oracle", "leads"), ("round robin", "clearly behind")]


@pytest.mark.parametrize(("agents", "runs"), [(3, 5), (12, 30), (40, 10)])
def test_one_of_many_equal_agents_is_seldom_called_behind(agents, runs):
    trials, source, names = 400, np.random.default_rng(0), list(map(str, range(agents)))
    wronged = 0
    for regrets in source.normal(size=(trials, agents, runs)):
        standings = leaderboard(names, [Scores({"regret": each}, {"regret": 0}) for each in regrets])
        wronged += any(standing.verdict == "clearly behind" for standing in standings)
    assert stats.binomtest(wronged, trials, 0.05, alternative="greater").pvalue > RARE


def test_only_the_interval_among_all_is_widened():
    regrets = np.random.default_rng(0).normal(size=(4, 30))
    leader, *others = leaderboard("abcd", [Scores({"regret": each}, {"regret": 0}) for each in regrets])
    for standing in others:
        error = stats.sem(regrets[standing.place] - regrets[leader.place])
        assert standing.behind.margin == pytest.approx(stats.t.isf(0.025, 29) * error, rel=1e-3)
        assert standing.behind_among_all.margin == pytest.approx(stats.t.isf(0.025 / 6, 29) * error, rel=1e-3)


@pytest.mark.parametrize("runs", [1, 20])
@pytest.mark.parametrize("bandit", [{"scale": 1e-9}, {"arms": [1e9, 1e9 + 0.002], "sd": 0.001}], ids=["tiny", "huge"])
def test_scores_that_differ_read_differently(bandit, runs):
    results = banditgui.run(build(bandit, agent("oracle"), agent("random"), runs=runs, steps=100))
    _, oracle, blind = leaderboard_table(results.leaderboard(), "regret")
    for ours, theirs in zip(oracle[1:4], blind[1:4], strict=True):
        assert ours.split(" ± ")[0] != theirs.split(" ± ")[0]
    assert not any(cell.endswith("± 0") for cell in blind)
