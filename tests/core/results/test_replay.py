import itertools
from collections import deque

import numpy as np
import pytest
from scipy import special

import banditgui
from core.engine.loop import Task
from core.results.replay import detailed_steps, replay
from tests.helpers import agent, build, constant, every_agent, trace, traces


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


@pytest.mark.parametrize("baseline", [False, True])
def test_preferences_and_chances_are_of_one_moment(baseline):
    bandit = {"means": {"from": "normal", "mean": 4, "sd": 1}}
    played = trace(bandit, agent("gradient", step_size=0.4, baseline=baseline), steps=20)
    for step in range(21):
        table = played.table(step)
        assert table["π"] == pytest.approx(special.softmax(table["H"]), abs=1e-6)
        assert table["N"].sum() == step


def test_only_an_arm_that_the_same_table_calls_untried_has_no_bound():
    for played in traces({}, *every_agent(), agent("sliding-window-ucb", window=12), steps=25):
        for step, name in itertools.product(range(26), {"bonus", "sd"} & set(played.tables)):
            table = played.table(step)
            untried = table["recent" if played.agent.kind == "sliding-window-ucb" else "N"] == 0
            assert np.array_equal(np.isinf(table[name]), untried), (played.agent, step)


def test_a_steps_record_keeps_before_and_after_apart():
    played = trace({}, agent("ucb"), steps=25)
    step = played.record(8)
    assert [(table["N"][step.arm], np.isinf(table["bonus"][step.arm])) for table in (step.before, step.after)] == [
        (0, True),
        (1, False),
    ]


def test_a_step_among_huge_means_is_explained_with_enough_digits():
    played = trace(constant(1e9, 1e9 + 0.002), agent("greedy", try_all_first=True, ties="first"))
    assert "got 1,000,000,000. " in played.explain(1) and played.explain(1).endswith("Regret +0.002.")
    assert played.explain(3).startswith("Q(2) = 1,000,000,000.002 is the highest")
