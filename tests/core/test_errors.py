import pickle

import pytest

from core.errors import ExperimentError
from core.spec.address import Address
from tests.helpers import agent, build


def test_an_error_carries_its_address_and_its_reason():
    with pytest.raises(ExperimentError) as caught:
        build({}, agent("ucb"), agent("epsilon-greedy", epsilon=2))
    for fault in caught.value.found_in("a.toml"), pickle.loads(pickle.dumps(caught.value.found_in("a.toml"))):
        assert (fault.address, fault.reason) == (Address.of("agents.2.epsilon"), "must be a number from 0 to 1, not 2")
        assert str(fault) == "a.toml: agents[2].epsilon: must be a number from 0 to 1, not 2"
