import pytest

from core.agents.labels import palette_places
from core.errors import ExperimentError
from core.spec.address import Address
from core.spec.edits import changes_for, without_agent
from tests.helpers import agent, build


def test_the_other_agents_keep_their_colours_when_one_goes():
    experiment = build({}, *[agent("ucb")] * 4)
    assert palette_places(without_agent(experiment, 1)["agents"]) == [0, 2, 3]


def test_a_refused_edit_says_where():
    with pytest.raises(ExperimentError) as caught:
        changes_for(build({}, agent("ucb")), Address.of("agents.1.c"), -1)
    assert caught.value.address == Address.of("agents.1.c")
