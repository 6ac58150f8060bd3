"""Results are reproducible and paired, and any run can be opened."""

import multiprocessing
import random
from collections import deque

import numpy as np
import pytest

import banditgui
from core.engine.jobs import Job, run_jobs
from core.engine.loop import Task
from core.results.game import Game
from core.results.replay import detailed_steps, replay
from tests.helpers import CURVES, agent, build, coins, every_agent, outcome, outcomes, trace, traces

MIXED = {
    "arms": [
        0.4,
        {"law": "gamma", "mean": 0.5, "sd": 1},
        {"law": "poisson", "mean": 1},
        {"law": "bernoulli", "mean": 1},
    ],
    "drift": {"kind": "shuffle", "every": 17},
}
BANDITS = {
    "testbed": {"scale": 2, "shift": 1},
    "coins": coins(0.3, 0.5, 0.5),
    "walk": {"arms": 4, "drift": {"kind": "walk", "sd": 0.2}},
    "mixed": MIXED,
}
each_bandit = pytest.mark.parametrize("bandit", BANDITS.values(), ids=BANDITS)


def differences(one, other):
    return [curve for curve in CURVES if not np.array_equal(getattr(one, curve), getattr(other, curve), equal_nan=True)]


def sibling(player):
    """The same kind with other numbers, so that the two are simulated side by side."""
    (player,) = build({}, player).agents
    for key, number in player.numbers().items():
        if not number.whole and player.value_at(key):
            player = player.changed_at(key, player.value_at(key) * 0.7)
    return player


@each_bandit
@pytest.mark.parametrize("runs", [1, 70])
def test_an_agents_numbers_ignore_its_name_place_and_company(bandit, runs):
    agents = every_agent()
    renamed = [player | {"name": "x", "colour": 2} for player in reversed(agents)]
    crowd = outcomes(bandit, *map(sibling, agents), *renamed, runs=runs, steps=40)
    for player, in_company in zip(agents, reversed(crowd), strict=False):
        assert differences(outcome(bandit, player, runs=runs, steps=40), in_company) == [], player


@each_bandit
def test_a_run_is_the_same_whatever_runs_is(bandit):
    few, some, many = (outcomes(bandit, *every_agent(), runs=runs, steps=40) for runs in (3, 130, 2200))
    lasts = traces(bandit, *every_agent(), run=2200, steps=40)
    for *results, last in zip(few, some, many, lasts, strict=True):
        rewards = [result.scores["reward"] for result in results]
        assert rewards[0] == pytest.approx(rewards[1][:3], abs=1e-12), last.agent
        assert rewards[1] == pytest.approx(rewards[2][:130], abs=1e-12), last.agent
        assert last.rewards.mean() == pytest.approx(rewards[2][-1], abs=1e-12), last.agent


@each_bandit
def test_more_steps_leave_the_earlier_ones_as_they_were(bandit):
    agents = [player for player in every_agent() if player["kind"] not in ("moss", "ucb-horizon")]
    short, long = (outcomes(bandit, *agents, runs=20, steps=steps) for steps in (141, 300))
    for player, before, after in zip(agents, short, long, strict=True):
        assert np.array_equal(before.reward, after.reward[:141]), player
        assert np.array_equal(before.regret_se, after.regret_se[:141]), player


def test_the_number_of_cores_changes_no_number():
    job = Job.of(build({}, agent("thompson-normal"), agent("gradient"), agent("ucb"), runs=30_000, steps=200))
    helped = False
    for update in run_jobs([job], cores=2):  # noqa: B007
        helped = helped or bool(multiprocessing.active_children())
    (alone,) = deque(run_jobs([job], cores=1), maxlen=1)
    assert [differences(*pair) for pair in zip(update.outcomes, alone.outcomes, strict=True)] == [[], [], []]
    if not helped:
        pytest.skip("this machine finished the job before a second core was worth starting")


def test_only_the_experiments_seed_matters():
    before = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    first, again, other = (outcome({}, agent("softmax"), runs=9, seed=seed) for seed in (10**12, 10**12, 1))
    assert differences(first, again) == [] and "reward" in differences(first, other)
    assert before == (random.getstate(), np.random.get_state()[1].tolist())  # noqa: NPY002


def test_agents_are_paired():
    played = traces(BANDITS["walk"], *every_agent(), run=3)
    noises = [run.rewards - run.means[np.arange(1, 51), run.arms] for run in played]
    for run, noise in zip(played, noises, strict=True):
        assert np.array_equal(run.means, played[0].means) and noise == pytest.approx(noises[0])
    greedy, never, rarely, often = traces(
        {}, agent("greedy"), *(agent("epsilon-greedy", epsilon=e) for e in (0, 0.2, 0.4))
    )
    assert np.array_equal(greedy.arms, never.arms)
    assert rarely.explored.any() and often.explored[rarely.explored].all()


@each_bandit
def test_the_traces_of_all_runs_average_to_the_curves_and_tables(bandit):
    experiment = build(bandit, *every_agent(), runs=4, steps=40)
    runs = [banditgui.trace(experiment, run) for run in range(1, 5)]
    for name, result in banditgui.run(experiment, tables=True).agents.items():
        played = [run[name] for run in runs]
        for curve, values in {
            "reward": [run.rewards for run in played],
            "optimal": [run.gaps == 0 for run in played],
            "regret": [run.regret for run in played],
        }.items():
            assert np.allclose(getattr(result, curve), np.mean(values, axis=0)), name
            assert np.allclose(getattr(result, f"{curve}_se"), np.std(values, axis=0, ddof=1) / 2), name
        assert np.allclose(result.best_value, np.mean([run.best_value for run in played], axis=0))
        assert np.allclose(result.pulls, np.mean([run.tables["N"][-1] for run in played], axis=0))
        for step in (0, 1, 18, 40):
            tables = [run.table(step) for run in played]
            orders = [np.argsort(-table["q*"], kind="stable") if result.tables.by_rank else ... for table in tables]
            means = result.tables.means(result.tables.row_at(step))
            regret = [] if experiment.bandit.drift else ["N×Δ"]
            assert ("N×Δ" in means) == ("N×Δ" in tables[0]) == bool(regret)
            for column in (*played[0].agent.shown, "q*", "Δ", *regret):
                expected = np.mean([table[column][order] for table, order in zip(tables, orders, strict=True)], axis=0)
                assert np.allclose(means[column], expected), (name, step, column)


def test_blocks_of_runs_merge_into_the_plain_statistics():
    result = outcome({}, agent("epsilon-greedy"), runs=5000, steps=20)
    finals = result.scores["regret"]
    assert (result.regret[-1], result.regret_se[-1]) == pytest.approx((finals.mean(), finals.std(ddof=1) / 5000**0.5))


def test_a_replay_with_few_tables_is_the_same_run():
    experiment = build({"arms": 2000}, agent("epsilon-greedy"), agent("ucb"), agent("gradient"), steps=400)
    detailed = detailed_steps(400, 2000, focus=250)
    assert {0, 249, 250, 400} <= set(detailed) and len(detailed) < 400
    ((_, sparse),) = deque(replay(Task(experiment.bandit, experiment.agents, range(1), 400, 0), detailed), maxlen=1)
    for part, whole in zip(sparse, banditgui.trace(experiment).values(), strict=True):
        assert np.array_equal(part.rewards, whole.rewards)
        for row in {part.row_at(step) for step in range(1, 401)}:
            step = part.detailed[row]
            assert (part.explain(row), part.explored[row]) == (whole.explain(step), whole.explored[step])


SCHEDULED = {"arms": [1, 2, 3], "drift": {"kind": "schedule", "changes": [{"after": 5, "means": [10, 20, 30]}]}}


@pytest.mark.parametrize("bandit", [*BANDITS.values(), SCHEDULED])
def test_a_game_meets_the_same_luck_as_the_agents(bandit):
    game = Game(build(bandit).bandit, 5, 50)
    played = trace(game.bandit, agent("epsilon-greedy", epsilon=0.5), seed=5)
    assert [game.pull(arm) for arm in played.arms.tolist()] == played.rewards.tolist()
    assert game.gaps == pytest.approx(played.gaps)
    assert np.nan_to_num(game.estimates) == pytest.approx(played.tables["Q"][-1])
    with pytest.raises(ValueError, match="no pulls"):
        game.pull(0)


def test_each_game_deals_the_arms_anew_with_their_schedule():
    dealt = [Game(build(SCHEDULED).bandit, seed, 1).bandit.phases for seed in range(60)]
    assert len({start.means for start, _ in dealt}) == 6
    assert all(later.means == tuple(10 * mean for mean in start.means) for start, later in dealt)
