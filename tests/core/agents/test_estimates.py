"""Averages that are equal in exact arithmetic tie, for every agent that takes a highest value."""

import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import QUICK, agent, coins, constant, outcomes, trace, traces

# Each of these goes by Q alone, or adds a bonus that is the same for arms with the same N.
BY_AVERAGES = [
    agent("greedy", try_all_first=True),
    agent("epsilon-greedy", epsilon=0, try_all_first=True),
    *(agent(kind, c=c) for kind in ("ucb", "ucb-horizon", "moss", "sliding-window-ucb") for c in (0, 1)),
    *(agent("discounted-ucb", discount=1, c=c) for c in (0, 1)),
    agent("sliding-window-ucb", window=7, c=0),
    agent("ucb1-tuned"),
    agent("kl-ucb"),
]
each_agent = pytest.mark.parametrize("player", BY_AVERAGES, ids=lambda player: " ".join(map(str, player.values())))


def test_0_0_1_ties_with_0_1_0():
    changes = [{"after": 3, "means": [0, 1]}, {"after": 4, "means": [1, 0]}, {"after": 6, "means": [0, 0]}]
    bandit = coins(0, 0, drift={"kind": "schedule", "changes": changes})
    players = [agent("explore-then-commit", pulls=3, ties=ties) for ties in ("first", "random")]
    assert trace(bandit, players[0], steps=7).rewards[:6].reshape(3, 2).T.tolist() == [[0, 0, 1], [0, 1, 0]]
    first, fair = outcomes(bandit, *players, runs=1000, steps=7)
    assert first.pulls.tolist() == [4, 3]
    assert fair.pulls == pytest.approx([3.5, 3.5], abs=0.065)


def listed(*values, **keys):
    return {"arms": [{"law": "discrete", "values": values}] * 3, **keys}


REPEATING = {
    "coins": coins(0.4, 0.4, 0.4),
    "scaled coins": coins(0.4, 0.4, 0.4, scale=0.3, shift=0.1),
    "tenths": listed(0.1, 0.2, 0.7),
    "thirds": listed(0, 1 / 3, 2 / 3),
    "elevenths of the range": listed(0, 1, 2, 3, 11),
    "coins beside a sure 1/√20": {"arms": [{"mean": 0.05**0.5, "sd": 0}, *[{"law": "bernoulli", "mean": 0.4}] * 2]},
    "a sure arm among coins": {"arms": [{"mean": 0.4, "sd": 0}, *[{"law": "bernoulli", "mean": 0.4}] * 2]},
}


def exact_records(played, player, done):
    """Each arm's pulls, and the exact means of its rewards and of their squares, as far as the agent remembers."""
    first, bandit = max(0, done - player.get("window", done)), played.bandit
    amounts = [
        Fraction((paid - bandit.shift) / bandit.scale).limit_denominator(1000) for paid in played.rewards[first:done]
    ]
    for arm in range(bandit.arm_count):
        own = [amount for amount, pulled in zip(amounts, played.arms[first:done], strict=True) if pulled == arm]
        yield (len(own), sum(own) / len(own), sum(each**2 for each in own) / len(own)) if own else None


@each_agent
@pytest.mark.parametrize("ties", ["first", "random"])
@pytest.mark.parametrize("bandit", REPEATING.values(), ids=REPEATING)
def test_rounding_never_breaks_a_tie(bandit, player, ties):
    has_bonus = player.get("c", "try_all_first" not in player)
    for run in range(1, 5):
        played = trace(bandit, player | {"ties": ties}, run=run, steps=30)
        for done in range(3, 30):
            records, pulled = list(exact_records(played, player, done)), played.arms[done]
            if None in records:
                continue
            deciding = slice(0, 3) if player["kind"] == "ucb1-tuned" else slice(0, 2) if has_bonus else slice(1, 2)
            tied = [arm for arm, record in enumerate(records) if record[deciding] == records[pulled][deciding]]
            assert played.workings["at top"][done + 1][tied].all(), (run, done)
            assert ties == "random" or pulled == tied[0]


@pytest.mark.parametrize("value", [0.1, 1 / 3, 1e9 + 0.1, 1e-7, math.pi, 0.5**0.5])
@pytest.mark.parametrize("keys", [{}, {"scale": 0.7, "shift": 0.2}], ids=["plain", "scaled"])
@pytest.mark.parametrize("company", [[], [{"law": "bernoulli", "mean": 0}]], ids=["alone", "with a coin"])
def test_equal_constant_arms_stay_tied(value, keys, company):
    forgetful = [agent("discounted-ucb", c=0), agent("ucb", c=0, step_size=0.3, unbiased=True, initial=5)]
    forgetful += [agent("greedy", try_all_first=True, initial=5), agent("ucb", c=0, step_size=1, initial=5)]
    others = [agent("explore-then-commit", pulls=7), agent("thompson-normal"), agent("thompson-beta"), *forgetful]
    for played in traces(constant(value, value, *company, **keys), *BY_AVERAGES, *others, steps=60):
        table = played.tables
        known = table.get("recent", table["N"])[:, :2].min(axis=1) > 1e-100
        assert known.any() and (table["Q"][known, 0] == table["Q"][known, 1]).all(), played.agent


@QUICK
@given(
    rewards=st.lists(st.integers(-999, 999), min_size=2, max_size=12),
    denominator=st.sampled_from([1, 3, 7, 10, 1000]),
    data=st.data(),
)
def test_the_order_of_rewards_does_not_change_their_average(rewards, denominator, data):
    pairs = zip(rewards, data.draw(st.permutations(rewards)), strict=True)
    first, *later = ([one / denominator, other / denominator] for one, other in pairs)
    changes = [{"after": 2 * done, "means": means} for done, means in enumerate(later, 1)]
    bandit = constant(*first, drift={"kind": "schedule", "changes": changes})
    estimates = trace(bandit, agent("round-robin"), steps=2 * len(rewards)).tables["Q"][-1]
    assert estimates.tolist() == [float(Fraction(sum(rewards), denominator * len(rewards)))] * 2
