"""Each lesson's claim holds in the lesson as it ships."""

import numpy as np
import pytest
from pytest import approx

import banditgui
from banditgui.state.gallery import gallery, place_of


def lesson(name, stage=1):
    return banditgui.load(gallery()[place_of(name)].path).at_stage(stage - 1)


def outcomes(name, stage=1):
    return list(banditgui.run(lesson(name, stage)).agents.values())


def traces(name, stage=1):
    experiment = lesson(name, stage)
    return list(banditgui.trace(experiment, experiment.view.run).values())


def late(curve):
    return curve[-len(curve) // 10 :].mean()


def near(outcome, score, expected, rounding):
    """Within 4.5 standard errors of a figure that was itself rounded."""
    per_run = outcome.scores[score]
    return abs(per_run.mean() - expected) <= 4.5 * per_run.std() / np.sqrt(len(per_run)) + rounding


def test_the_restaurant():
    round_robin, greedy = traces("restaurant")
    assert round_robin.tables["Q"][-1] == approx([1, 2, 3], abs=4.5 * 0.3 / np.sqrt(10))
    assert greedy.tables["N"][-1].tolist() == [30, 0, 0] and greedy.tables["Q"][-1][1:].tolist() == [0, 0]


def test_roll_a_die():
    greedy, rolling = traces("roll-a-die")
    assert set(greedy.arms) == {0} and rolling.arms[0] == 0 and rolling.tables["Q"][-1].argmax() == 2
    for step in range(1, 31):
        verdict = "explore" if rolling.workings["roll"][step] < 1 / 6 else "exploit"
        assert rolling.explain(step).startswith("Rolled 0") and f": {verdict}." in rolling.explain(step)


def test_the_testbed_is_another_bandit_in_each_run():
    assert len({traces("testbed", stage)[0].means[0].argmax() for stage in (1, 2, 3)}) > 1


def test_noise_falls_as_runs_are_added():
    roughness = [np.diff(outcomes("why-average", stage)[0].reward).std() for stage in range(1, 6)]
    assert roughness == sorted(roughness, reverse=True)
    assert roughness[0] / roughness[3] == approx(10, rel=0.25)


def test_how_much_to_explore():
    greedy, rare, often = (outcome.reward for outcome in outcomes("how-much-to-explore"))
    assert late(often) > late(rare) > late(greedy) == approx(1.0, abs=0.1)
    assert often[250:350].mean() > 0.95 * late(often)
    assert late(rare) - rare[450:550].mean() > 0.05


def test_the_long_run():
    _, rare, often = outcomes("long-run")
    assert rare.reward[:1000].mean() < often.reward[:1000].mean() and rare.regret[-1] < often.regret[-1]
    _, rare, often = outcomes("long-run", 2)
    assert (late(rare.optimal), late(often.optimal)) == approx((0.991, 0.91), abs=0.005)


@pytest.mark.parametrize(
    ("name", "rewards"), [("three-gardens", (10, 40, 85, 88.3)), ("closer-gardens", (10.0, 16.7, 24.1, 24.7))]
)
def test_the_gardens(name, rewards):
    for outcome, reward in zip(outcomes(name), rewards, strict=True):
        assert near(outcome, "reward", reward, 0.5 if isinstance(reward, int) else 0.05)


def test_random_ties_lock_each_run_on_one_garden():
    greedy, _ = outcomes("three-gardens", 2)
    assert near(greedy, "reward", 40, 0.5)
    assert set(greedy.scores["reward"].round(-1)) == {10, 20, 90}


@pytest.mark.parametrize("stage", [1, 2])
def test_which_epsilon(stage):
    def best(experiment):
        (curve,) = banditgui.study(experiment).values()
        assert (np.diff(curve.means["reward"][-5:]) < 0).all()
        return curve.values[curve.means["reward"].argmax()]

    assert 0.01 < best(lesson("which-epsilon", stage)) <= 0.05
    assert best(lesson("which-epsilon", stage).changed(steps=1000)) > best(lesson("which-epsilon", stage))


def test_regret():
    agents = outcomes("regret")
    for outcome, total, rounding in zip(agents, (1900, 310, 80, 74), (50, 5, 0.5, 0.5), strict=True):
        assert near(outcome, "regret", total, rounding)
    for regret in (outcome.regret for outcome in agents[:2]):
        assert regret[-1] / regret[4999] == approx(2, abs=0.1)
    for regret in (outcome.regret for outcome in agents[2:]):
        assert regret[-1] - regret[3161] == approx(regret[3161] - regret[999], rel=0.15)
    assert agents[1].scores["regret"].std() > 5
    assert agents[1].pulls @ [0.6, 0.3, 0] == approx(agents[1].regret[-1])


def test_the_optimistic_doctor():
    (doctor,) = traces("optimistic-doctor")
    assert (doctor.arms[:3].tolist(), doctor.rewards[:3].tolist()) == ([0, 1, 2], [1, 0, 1])
    assert doctor.tables["Q"][3].tolist() == [1.5, 1, 1.5]


def test_optimistic_starts():
    optimistic, realistic = (outcome.optimal for outcome in outcomes("optimistic-starts"))
    assert optimistic[:100].mean() < realistic[:100].mean() and late(optimistic) > late(realistic)
    assert (
        outcomes("optimistic-starts", 2)[0].optimal.argmax() == 10
        and 0.4 < optimistic[10] < 0.5
        and optimistic[9] < 0.15
    )


def test_where_optimism_fails():
    optimistic, exploring = (outcome.optimal for outcome in outcomes("where-optimism-fails"))
    assert optimistic[299] > 0.9 and late(optimistic) < 0.1 < 0.9 < late(exploring)
    too_low, high_enough = (late(outcome.optimal) for outcome in outcomes("where-optimism-fails", 2))
    assert too_low < 0.15 and high_enough > 0.8


def test_preferences_not_values():
    (run,) = traces("preferences")
    change, pulled = run.tables["H"][1], run.arms[0]
    assert change[pulled] > 0 and np.delete(change, pulled) == approx(-change[pulled] / 9)
    assert run.tables["π"][-1].max() > 0.9 and run.tables["π"][-1].argmax() != run.means[0].argmax()
    slow, fast, slow_without, fast_without = (late(outcome.optimal) for outcome in outcomes("preferences", 2))
    assert slow > slow_without + 0.3 and fast > fast_without + 0.3


def test_confidence_bounds():
    (run,) = traces("confidence-bounds")
    assert sorted(run.arms[:10]) == list(range(10))
    assert (run.arms[10:] == (run.tables["Q"] + run.tables["bonus"])[10:-1].argmax(axis=1)).all()
    assert run.tables["bonus"][11][run.arms[10]] < run.tables["bonus"][10][run.arms[10]]
    ucb, dice = outcomes("confidence-bounds", 2)
    assert late(ucb.reward) > late(dice.reward)
    whiskers = [run.tables["bonus"][3][0] for run in traces("confidence-bounds", 3)]
    assert whiskers == sorted(set(whiskers))
    assert all(
        near(outcome, "regret", total, 0.5)
        for outcome, total in zip(outcomes("confidence-bounds", 4), (20, 24, 39), strict=True)
    )


def test_huge_rewards():
    plain, shifted, scaled = (
        [late(outcome.optimal) for outcome in outcomes("huge-rewards", stage)] for stage in (1, 2, 3)
    )
    assert shifted == approx(plain)
    assert scaled[0] == approx(scaled[2], abs=0.02) and scaled[2] == approx(0.7, abs=0.046)
    assert scaled[1] == approx(plain[0]) and scaled[1] > 0.9


def test_very_many_arms():
    ucb, dice = (outcome.reward for outcome in outcomes("many-arms"))
    assert ucb[:1000].mean() == approx(0, abs=0.02) and dice[:1000].mean() > 1.5
    assert ucb.mean() == approx(dice.mean(), abs=0.15)
    assert late(ucb) > 3 and late(dice) == approx(2.5, abs=0.2)


def test_a_world_that_drifts():
    average, constant = (np.abs(run.tables["Q"] - run.means)[1000:].mean() for run in traces("drift"))
    assert constant < average
    for stage in (2, 3):
        average, constant = (late(outcome.optimal) for outcome in outcomes("drift", stage))
        assert constant > average + 0.2


def test_sampling_beliefs():
    (run,) = traces("sampling-beliefs")
    a, b = run.tables["a"][:, 4], run.tables["b"][:, 4]
    spread = np.sqrt(a * b / (a + b + 1)) / (a + b)
    assert spread[-1] < spread[0] / 5
    thompson, ucb1, kl = (outcome.regret[-1] for outcome in outcomes("sampling-beliefs", 2))
    assert thompson < kl < ucb1


def test_the_parameter_study():
    scores = {name: curve.means["reward"] for name, curve in banditgui.study(lesson("parameter-study")).items()}
    for score in scores.values():
        peak = score.argmax()
        assert 0 < peak < len(score) - 1
        assert (np.diff(score[: peak + 1]) > 0).all() and (np.diff(score[peak:]) < 0).all()
    assert max(scores, key=lambda name: scores[name].max()) == "UCB"
    assert all(
        getattr(agent, agent.sweep.key) > 0 for agent in lesson("parameter-study").agents
    )  # as the other views play them


def test_you_play_first():
    experiment = lesson("you-play-first")
    assert (experiment.view.tab, experiment.view.budget, experiment.bandit.arm_count) == ("play", 20, 3)
    assert all(f"**{word}" in experiment.lesson.answer for word in ("arm", "pull", "reward", "explore", "exploit"))


def test_a_worked_example():
    (run,) = traces("worked-example")
    assert np.flatnonzero(~run.greedy).tolist() == [4, 5]
    assert (run.tables["Q"][3][1], run.tables["Q"][5].tolist()) == (-0.5, approx([-1, 1 / 3, 0, 0]))


def test_one_unlucky_start():
    greedy, rolling = outcomes("unlucky-start", 2)
    assert greedy.runs == 500 and not greedy.optimal[1:].any() and late(rolling.optimal) > 0.8
    greedy, rolling = traces("unlucky-start")
    assert greedy.tables["N"][-1][2] == 1 and rolling.tables["Q"][-1].argmax() == 2


def test_two_hundred_bees():
    greedy, rolling = outcomes("two-hundred-bees")
    assert set(greedy.scores["optimal"]) == {0, 1} and near(greedy, "optimal", 1 / 3, 0)
    assert late(rolling.optimal) == approx(0.93, abs=0.02)
