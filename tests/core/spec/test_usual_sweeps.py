import numpy as np
import pytest

import banditgui
from core.spec.usual_sweeps import sweeping_agents, sweeping_bandit
from tests.helpers import agent, build, each_bandit, every_agent


def test_like_agents_all_sweep_their_main_setting():
    players = (
        agent("epsilon-greedy"),
        agent("epsilon-greedy", step_size=0.1),
        agent("random"),
        agent("ucb", hidden=True),
    )
    first, second, *others = sweeping_agents(build({}, *players))["agents"]
    assert first.sweep == second.sweep and first.sweep.key == "epsilon"
    assert [each.sweep for each in others] == [None, None]


@pytest.mark.parametrize("sweeping", [sweeping_agents, sweeping_bandit])
@each_bandit
def test_the_usual_sweeps_can_be_run(bandit, sweeping):
    experiment = build(bandit, *every_agent(), steps=3)
    curves = banditgui.study(experiment.changed(**sweeping(experiment)), cores=1)
    assert all(np.isfinite(curve.means["regret"]).all() for curve in curves.values())
