import pytest

from core.agents.catalogue import AGENTS
from core.errors import ExperimentError
from tests.helpers import agent, coins, constant, every_agent, outcome, outcomes, trace

MAXIMISERS = [player for player in every_agent() if "ties" in AGENTS[player["kind"]].model_fields]


def test_ties_are_broken_at_random_unless_asked():
    fair, first = outcomes(coins(0.1, 0.1, 0.1, 0.1, 0.9), agent("greedy"), agent("greedy", ties="first"), runs=10_000)
    assert (fair.optimal[0], first.optimal[0]) == (pytest.approx(0.2, abs=0.016), 0)


@pytest.mark.parametrize("player", MAXIMISERS, ids=lambda player: player["kind"])
def test_no_agent_favours_one_of_equal_arms(player):
    assert outcome(constant(1, 1, 1), player, runs=4000, steps=40).pulls / 40 == pytest.approx([1 / 3] * 3, abs=0.03)


@pytest.mark.parametrize("kind", ["thompson-beta", "exp3", "kl-ucb", "ucb1-tuned"])
def test_an_agent_for_bounded_rewards_refuses_unbounded_ones(kind):
    with pytest.raises(ExperimentError, match=r"agents\[1\].*unbounded; set range"):
        outcome({}, agent(kind))


def test_a_step_is_explained_with_its_real_numbers():
    played = trace(constant({"name": "A", "mean": 1}, 1.25), agent("greedy", initial=2, step_size=0.5, ties="first"))
    assert played.explain(1) == (
        "Q(A) = 2 is the highest (the first of 2 tied). Pulled A, got 1. Q(A) = 2 + 0.5 × (1 − 2) = 1.5. Regret +0.25."
    )
