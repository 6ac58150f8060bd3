from dataclasses import fields

import numpy as np

from core.agents.catalogue import AGENTS
from core.agents.policy import Briefing
from tests.helpers import KINDS, every_agent, traces


def test_only_the_oracle_is_shown_the_truth():
    assert [kind for kind in KINDS if AGENTS[kind].sees_truth] == ["oracle"]
    assert not {"bandit", "world", "means", "scene"} & {field.name for field in fields(Briefing)}


def test_choices_cannot_depend_on_an_arm_not_yet_pulled():
    worlds = [traces({"arms": [0, 0.5, 1, hidden]}, *every_agent()) for hidden in (-5, 5)]
    for poor, rich in zip(*worlds, strict=True):
        until = [*poor.arms.tolist(), 3].index(3) + 1
        assert np.array_equal(poor.arms[:until], rich.arms[:until]) == (poor.agent.kind != "oracle")
