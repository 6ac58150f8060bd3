import banditgui
from core.spec.sweeps import bandit_sweeps
from tests.helpers import agent, build, coins, sweep


def test_only_settings_with_an_effect_are_offered():
    assert {key.dotted for key in bandit_sweeps(build(coins(0.1, 0.2)).bandit)} == {"gap", "scale", "shift"}


def test_a_curves_name_leaves_out_the_swept_setting():
    agents = [
        agent("epsilon-greedy", step_size=0.5, sweep=sweep("Epsilon", 0.1, 0.2)),
        agent("epsilon-greedy", decay={"kind": "exponential", "half_life": 5}, sweep=sweep("decay.half_life", 5, 9)),
    ]
    assert list(banditgui.study(build({}, *agents))) == ["ε-greedy (α = 0.5)", "ε-greedy (ε = 0.1)"]
