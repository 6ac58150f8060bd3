import pytest

from core.results.game import Game
from tests.helpers import BANDITS, agent, build, trace

SCHEDULED = {"arms": [1, 2, 3], "drift": {"kind": "schedule", "changes": [{"after": 5, "means": [10, 20, 30]}]}}


@pytest.mark.parametrize("bandit", [*BANDITS.values(), SCHEDULED])
def test_a_game_meets_the_same_luck_as_the_agents(bandit):
    game = Game(build(bandit).bandit, 5, 50)
    played = trace(game.bandit, agent("epsilon-greedy", epsilon=0.5), seed=5)
    assert [game.pull(arm) for arm in played.arms.tolist()] == played.rewards.tolist()
    assert game.gaps == pytest.approx(played.gaps)
    with pytest.raises(ValueError, match="no pulls"):
        game.pull(0)


def test_each_game_deals_the_arms_anew_with_their_schedule():
    dealt = [Game(build(SCHEDULED).bandit, seed, 1).bandit.phases for seed in range(60)]
    assert len({start.means for start, _ in dealt}) == 6
    assert all(later.means == tuple(10 * mean for mean in start.means) for start, later in dealt)
