from dataclasses import replace

import numpy as np
import pytest

from core.errors import ExperimentError
from tests.core.engine.dividing import finish, job_of
from tests.helpers import outcomes


def test_an_experiment_with_no_agents_is_refused():
    with pytest.raises(ExperimentError, match="there are none"):
        outcomes({})


@pytest.mark.parametrize("arms", [4, 70])
def test_a_runs_scores_do_not_depend_on_the_size_of_its_block(arms):
    job = job_of(runs=300, bandit={"arms": arms})
    for player, among_many in zip(job.agents, finish(job, 1), strict=True):
        for runs in 1, 3:
            (among_few,) = finish(replace(job, agents=(player,), runs=runs), 1)
            assert all(np.array_equal(few, among_many.scores[name][:runs]) for name, few in among_few.scores.items())
