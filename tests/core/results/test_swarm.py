"""The choices of the first runs."""

import banditgui
from core.engine.loop import Task
from core.results.swarm import swarms
from tests.helpers import agent, build, coins


def test_a_long_run_keeps_some_steps_and_each_is_right_for_agents_that_share_a_policy():
    experiment = build(
        coins(0.3, 0.6), agent("epsilon-greedy"), agent("epsilon-greedy", epsilon=0.9), runs=3, steps=7000
    )
    *_, (done, found) = swarms(Task(experiment.bandit, experiment.agents, range(3), 7000, 0))
    for swarm, trace in zip(found, banditgui.trace(experiment, 3).values(), strict=True):
        assert (done, len(swarm.steps), swarm.steps[0], swarm.steps[-1]) == (7000, 5000, 1, 7000)
        assert swarm.arms[:, 2].tolist() == trace.arms[swarm.steps - 1].tolist()
        assert (swarm.ranks == 1 - swarm.arms).all() and (swarm.optimal == swarm.arms.mean(axis=1)).all()
