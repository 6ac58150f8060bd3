"""What holds for every agent under a script."""

import json
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import banditgui
from banditgui.cli import printing
from tests.helpers import (
    BANDITS,
    CURVES,
    QUICK,
    agent,
    build,
    coins,
    constant,
    each_bandit,
    every_agent,
    outcomes,
    sweep,
    trace,
    traces,
)

VARIANTS = [
    agent("softmax", try_all_first=True),
    agent("epsilon-greedy", try_all_first=True, initial=5),
    agent("explore-then-commit", pulls=2),
    agent("thompson-normal", prior_sd=1),
    agent("sliding-window-ucb", window=5),
]
EVERYONE = [*every_agent(), *VARIANTS]
SCRIPT = [
    {"arm": 2, "reward": -1},
    {"arm": 2},
    {},
    {"reward": 0.37},
    *[{"arm": 2, "reward": 7}] * 9,
    {"reward": 0},
    {"arm": 3, "reward": math.pi},
]


def pulls(arms, rewards):
    return [{"arm": arm, "reward": reward} for arm, reward in zip(arms, rewards, strict=True)]


def assert_obeys(played, script):
    for step, entry in enumerate(script[: played.ready], 1):
        record, why = played.record(step), played.explain(step)
        assert record.arm + 1 == entry.get("arm", record.arm + 1)
        assert record.reward == entry.get("reward", record.reward)
        assert record.arm_scripted == ("arm" in entry) == why.startswith("The script chose")
        assert record.reward_scripted == ("reward" in entry) == ("set by the script" in why)
        assert "arm" not in entry or not any(claim in why for claim in ("explore", "exploit", "highest", "Drew"))
        assert "nan" not in why and "inf" not in why


def estimate(player, arm, past):
    """Q, from the pulls so far. None for an arm that it knows nothing of."""
    kind, fade = player.kind, getattr(player, "discount", 1)
    past = past[-player.window :] if kind == "sliding-window-ucb" else past
    low, high = player.range if kind in ("ucb1-tuned", "kl-ucb") else (-math.inf, math.inf)
    own = [(fade**age, min(max(paid, low), high)) for age, (pulled, paid) in enumerate(past[::-1]) if pulled == arm]
    return sum(weight * paid for weight, paid in own) / sum(weight for weight, _ in own) if own else None


def assert_learns_as_usual(played):
    past = list(zip(played.arms.tolist(), played.rewards.tolist(), strict=True))
    for step, (pulled, _) in enumerate(past, 1):
        table, before = played.table(step), played.tables[played.agent.shown[0]][step - 1]
        assert table["N"].tolist() == np.bincount(played.arms[:step], minlength=len(before)).tolist()
        assert played.gaps[step - 1] == pytest.approx(table["Δ"][pulled])
        assert played.greedy[step] == (before[pulled] == before.max())
        for arm, Q in enumerate(table.get("Q", ())):
            expected = estimate(played.agent, arm, past[:step])
            assert expected is None or pytest.approx(expected, abs=1e-9) == Q, (played.agent, step)


def assert_same_run(one, other):
    assert np.array_equal(one.arms, other.arms) and np.array_equal(one.rewards, other.rewards), one.agent
    assert all(np.array_equal(one.tables[name], other.tables[name]) for name in one.tables), one.agent


def test_exercise_2_2_of_sutton_and_barto():
    experiment = build({"arms": 4}, agent("epsilon-greedy"), steps=5, script=pulls([1, 2, 2, 2, 3], [-1, 1, -2, 2, 0]))
    played = banditgui.trace(experiment)
    steps = json.loads("".join(printing.trace_json(played)))["agents"][0]["steps"]
    assert [step["greedy"] for step in steps] == [True, True, True, False, False]
    assert steps[-1]["estimates"] == [-1, 1 / 3, 0, 0]
    assert np.flatnonzero(next(iter(played.values())).explored).tolist() == [4, 5]


@each_bandit
def test_every_agent_obeys_and_learns_as_usual(bandit):
    for played in traces(bandit, *EVERYONE, steps=25, script=SCRIPT):
        assert_obeys(played, SCRIPT)
        assert_learns_as_usual(played)


@each_bandit
def test_a_replay_is_the_run_that_was_averaged(bandit):
    averaged = outcomes(bandit, *EVERYONE, runs=3, steps=25, script=SCRIPT)
    replays = [traces(bandit, *EVERYONE, run=run, steps=25, script=SCRIPT) for run in (1, 2, 3)]
    for result, *runs in zip(averaged, *replays, strict=True):
        assert result.reward == pytest.approx(np.mean([played.rewards for played in runs], axis=0))
        assert result.scores["regret"] == pytest.approx([played.regret[-1] for played in runs])


@each_bandit
def test_empty_entries_change_nothing(bandit):
    plain, scripted = (outcomes(bandit, *EVERYONE, runs=5, script=script) for script in ([], [{}] * 80))
    for one, other in zip(plain, scripted, strict=True):
        assert all(np.array_equal(getattr(one, curve), getattr(other, curve)) for curve in CURVES)


@each_bandit
def test_forcing_an_agent_s_own_choices_changes_nothing(bandit):
    for free in traces(bandit, *EVERYONE, steps=30):
        forced = trace(bandit, free.agent, steps=30, script=[{"arm": arm + 1} for arm in free.arms[:20]])
        assert_same_run(free, forced)
        assert "the agent would have pulled the same" in forced.explain(20)


def test_scripting_what_coins_paid_changes_nothing_and_nor_does_a_later_step():
    bandit = BANDITS["coins"]
    for free in traces(bandit, *every_agent(0, 1), steps=30):
        script = [*pulls(free.arms + 1, free.rewards), {"reward": 0.37}]
        assert_same_run(free, trace(bandit, free.agent, steps=30, script=script))


def test_the_agent_s_own_choice_is_kept_beside_the_script_s():
    free, forced = (trace(constant(1, 2, 3), agent("round-robin"), script=script) for script in ([], [{}, {"arm": 3}]))
    assert [forced.record(step).own_choice for step in (1, 2, 3)] == [None, 1, None]
    assert forced.explain(2).startswith("The script chose arm 3; the agent would have pulled arm 2. Pulled arm 3")
    assert np.array_equal(free.arms[2:], forced.arms[2:])


@pytest.mark.parametrize("player", [agent("random"), agent("epsilon-greedy", epsilon=1), agent("oracle")], ids=str)
def test_a_scripted_pull_explores_only_if_it_is_not_greedy(player):
    played = trace(constant(1, 2), player, steps=3, script=[{"arm": 1}, {"arm": 1}, {"arm": 2}])
    assert played.explored.tolist() == [False, False, False, True]


def test_arms_that_a_script_passed_over_are_still_tried_first():
    players = [player for player in every_agent() if "ucb" in player["kind"] or player["kind"] == "moss"]
    players += [agent("thompson-normal"), *(agent(kind, try_all_first=True) for kind in ("greedy", "softmax"))]
    script = [{}, *[{"arm": 1, "reward": 3}] * 9]  # which leaves some runs more untried arms than others
    for run in range(1, 7):
        for played in traces({"arms": 4}, *players, run=run, steps=13, script=script):
            untried = np.flatnonzero(played.tables["N"][10] == 0).tolist()
            assert sorted(played.arms[10 : 10 + len(untried)]) == untried, played.agent


def test_explore_then_commit_keeps_to_its_timetable():
    played = trace(constant(1, 2), agent("explore-then-commit", pulls=2), steps=6, script=[{"arm": 1}] * 2)
    assert played.arms.tolist() == [0, 0, 0, 1, 1, 1]
    assert played.explain(3).startswith("Still testing: in round 2 of 2, it is the turn of arm 1.")


def test_a_reward_that_coins_cannot_pay_is_clipped_by_ranged_agents():
    players = [agent(kind) for kind in ("exp3", "ucb1-tuned", "kl-ucb", "thompson-beta")]
    beyond, within = (traces(coins(0.3, 0.6), *players, script=pulls([1, 2], ends)) for ends in ([-1, 5], [0, 1]))
    for one, other in zip(beyond, within, strict=True):
        assert np.array_equal(one.arms, other.arms) and one.rewards[:2].tolist() == [-1, 5]
    assert "Clipped to the range, that counts as 0." in beyond[1].explain(1)


def test_a_tiny_bandit_is_not_rounded_to_the_script_s_grid():
    played = trace({"arms": [0, 0], "sd": 1e-12}, agent("round-robin"), script=[{"reward": 0.37}])
    assert played.tables["Q"][-1, 1] == pytest.approx(played.rewards[1::2].mean(), rel=1e-9, abs=0)


def test_a_score_s_rounding_allows_for_large_rewards_that_cancel():
    script = [{"reward": 1e9}, {}, {}, {"reward": -1e9}]
    (result,) = outcomes(constant(0.1), agent("greedy"), steps=4, script=script)
    assert 0 < abs(result.scores["reward"][0] - 0.2 / 4) <= result.scores_to_rank.rounding["reward"]


def test_helper_processes_and_studies_obey_it():
    script = [{"arm": 1, "reward": 4}, {"arm": 1, "reward": 2}]
    experiment = build(constant(0, 1), agent("greedy", sweep=sweep("initial", 0, 9)), runs=2500, steps=2, script=script)
    (result,) = banditgui.run(experiment, cores=2).agents.values()
    assert (result.reward.tolist(), result.regret.tolist()) == ([4, 2], [1, 2])
    over_bandits = experiment.changed(agents=[agent("greedy")], study={"sweep": sweep("scale", 1, 3)})
    for studied, regrets in (experiment, [2, 2]), (over_bandits, [2, 6]):
        (curve,) = banditgui.study(studied, cores=1).values()
        assert (curve.means["reward"].tolist(), curve.means["regret"].tolist()) == ([3, 3], regrets)


def test_a_script_carries_on_across_chunks():
    script = [{"arm": step % 3 + 1, "reward": step} for step in range(300)]
    played = trace({"arms": 3}, agent("ucb"), steps=280, script=script)
    assert_obeys(played, script)
    assert played.record(280).own_choice is not None


def test_an_own_agent_is_told_the_arm_that_was_pulled(tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Agent:\n"
        "    def __init__(self, arms, rng):\n"
        "        self.rng, self.estimates, self.n = rng, [0.0] * arms, [0] * arms\n"
        "    def choose(self, t):\n"
        "        return int(self.rng.integers(len(self.n)))\n"
        "    def learn(self, arm, reward):\n"
        "        self.n[arm] += 1\n"
        "        self.estimates[arm] += (reward - self.estimates[arm]) / self.n[arm]\n",
        encoding="utf-8",
    )
    experiment = banditgui.with_agent_file(build({"arms": 3}, runs=3, steps=20), tmp_path / "mine.py")
    free, empty, played = (
        banditgui.trace(experiment.changed(script=script), 3)["mine"] for script in ([], [{}] * 9, SCRIPT)
    )
    assert_same_run(free, empty)
    assert_obeys(played, SCRIPT)
    assert_learns_as_usual(played)
    assert np.array_equal(free.arms[len(SCRIPT) :], played.arms[len(SCRIPT) :])
    (sums,) = (
        each.tables.sums for each in banditgui.run(experiment.changed(script=SCRIPT), tables=True).agents.values()
    )
    assert sums["Q"][1].sum() == -3


entries = st.fixed_dictionaries({}, optional={"arm": st.integers(1, 3), "reward": st.floats(-100, 100)})


@settings(QUICK, max_examples=20)
@given(st.lists(entries, max_size=12), st.sampled_from(list(BANDITS.values())))
def test_any_script_is_obeyed_and_learned_from(script, bandit):
    for played in traces(bandit, *EVERYONE, steps=10, script=script):
        assert_obeys(played, script)
        assert_learns_as_usual(played)


amounts = st.builds(Fraction, st.integers(-300, 300), st.sampled_from([1, 3, 10, 100]))
TYING = [coins(0.5, 0.5), coins(0.5, 0.5, scale=10, shift=4), {"arms": 2}, constant(math.sqrt(2), 1)]


@QUICK
@given(st.data(), st.lists(amounts, min_size=2, max_size=6), st.sampled_from(TYING))
def test_the_same_rewards_in_another_order_tie(data, rewards, bandit):
    both = [*map(float, rewards + data.draw(st.permutations(rewards)))]
    script = pulls([1] * len(rewards) + [2] * len(rewards), both)
    Q = trace(bandit, agent("greedy"), steps=len(both), script=script).tables["Q"][-1]
    assert Q[0] == Q[1] == pytest.approx(float(sum(rewards) / len(rewards)), abs=1e-12)
