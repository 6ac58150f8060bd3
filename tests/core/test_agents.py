"""Each agent's rule, written again in plain Python and held against its trace."""

import math
from statistics import fmean

import numpy as np
import pytest
from scipy import optimize, special, stats

from core.agents.catalogue import AGENTS
from core.agents.labels import labels, short_labels
from tests.helpers import KINDS, agent, build, coins, constant, outcome, trace

ARMS, STEPS = 4, 120
NORMAL = {"arms": [0.2, 0.5, 0.6, -0.3], "sd": 0.7}
COINS = coins(0.2, 0.5, 0.6, 0.9)


def paid(past, arm):
    return [reward for pulled, reward in past if pulled == arm]


def unit(reward, low=-1, high=2):
    return min(1, max(0, (reward - low) / (high - low)))


def moments(played):
    """For each step: t, the pulls before it, the arm pulled, and the table that it was chosen by."""
    pulls = list(zip(played.arms.tolist(), played.rewards.tolist(), strict=True))
    for done, (arm, _) in enumerate(pulls):
        yield done + 1, pulls[:done], arm, played.table(done)


def faded(past, arm, discount):
    weighed = [(discount**age, reward) for age, (pulled, reward) in enumerate(reversed(past)) if pulled == arm]
    return sum(weight for weight, _ in weighed), sum(weight * reward for weight, reward in weighed)


def recency(rewards, start, alpha):
    return (1 - alpha) ** len(rewards) * start + sum(
        alpha * (1 - alpha) ** age * r for age, r in enumerate(rewards[::-1])
    )


def kl_by_bisection(p, allowance):
    def excess(q):
        return special.rel_entr(p, q) + special.rel_entr(1 - p, 1 - q) - allowance

    top = 1 - 1e-13
    return 1.0 if p >= top or excess(top) < 0 else optimize.bisect(excess, p, top, xtol=1e-13)


def tuned(rewards, t):
    shares, n = [unit(reward) for reward in rewards], len(rewards)
    variance = fmean(share**2 for share in shares) - fmean(shares) ** 2
    return fmean(shares) + math.sqrt(math.log(t) / n * min(0.25, variance + math.sqrt(2 * math.log(t) / n)))


def tried(index):
    return lambda past, arm, t: index(rewards, t) if (rewards := paid(past, arm)) else math.inf


def windowed(past, arm, t):
    return tried(lambda r, t: fmean(r) + 0.8 * math.sqrt(math.log(min(t, 15)) / len(r)))(past[-15:], arm, t)


def discounted(past, arm, t):
    count, total = faded(past, arm, 0.9)
    everything = sum(0.9**age for age in range(len(past)))
    return total / count + 0.8 * math.sqrt(math.log(everything) / count) if count else math.inf


def unbiased(past, arm, t):
    rewards = paid(past, arm)
    return recency(rewards, 0, 0.2) / (1 - 0.8 ** len(rewards)) if rewards else 3


INDICES = [
    (agent("greedy"), lambda past, arm, t: fmean(paid(past, arm) or [0])),
    (agent("greedy", initial=3, step_size=0.2), lambda past, arm, t: recency(paid(past, arm), 3, 0.2)),
    (agent("greedy", initial=3, step_size=0.2, unbiased=True), unbiased),
    (agent("greedy", try_all_first=True), tried(lambda r, t: fmean(r))),
    (agent("ucb", c=0.8), tried(lambda r, t: fmean(r) + 0.8 * math.sqrt(math.log(t) / len(r)))),
    (
        agent("ucb", initial=1, step_size=0.2),
        tried(lambda r, t: recency(r, 1, 0.2) + 2 * math.sqrt(math.log(t) / len(r))),
    ),
    (
        agent("ucb-horizon", c=0.8, delta=0.1),
        tried(lambda r, t: fmean(r) + 0.8 * math.sqrt(math.log(2 * STEPS / 0.1) / (2 * len(r)))),
    ),
    (
        agent("moss", c=0.8),
        tried(lambda r, t: fmean(r) + 0.8 * math.sqrt(max(0, math.log(STEPS / ARMS / len(r))) / len(r))),
    ),
    (agent("ucb1-tuned", range=[-1, 2]), tried(lambda r, t: 3 * tuned(r, t) - 1)),
    (
        agent("kl-ucb", range=[-1, 2]),
        tried(lambda r, t: 3 * kl_by_bisection(fmean(map(unit, r)), math.log(t) / len(r)) - 1),
    ),
    (agent("sliding-window-ucb", window=15, c=0.8), windowed),
    (agent("discounted-ucb", discount=0.9, c=0.8), discounted),
]


@pytest.mark.parametrize("bandit", [NORMAL, COINS], ids=["normal", "coins"])
@pytest.mark.parametrize(("player", "index"), INDICES, ids=[player["kind"] for player, _ in INDICES])
def test_an_index_agent_pulls_its_highest_index(bandit, player, index):
    for t, past, pulled, table in moments(trace(bandit, player, steps=STEPS)):
        indices = [index(past, arm, t) for arm in range(ARMS)]
        assert indices[pulled] == pytest.approx(max(indices), abs=1e-6)
        if not player.get("try_all_first"):
            assert table["Q"] + table.get("bonus", 0) == pytest.approx(indices, abs=1e-6)


def test_ucb1_tuned_shrinks_the_bonus_of_a_steady_arm():
    played = trace({"arms": [0.5], "sd": 0.1}, agent("ucb1-tuned", range=[-1, 2]), steps=1000)
    bound = played.tables["Q"][-1, 0] + played.tables["bonus"][-1, 0]
    assert bound == pytest.approx(3 * tuned(played.rewards, 1001) - 1, abs=1e-6)


@pytest.mark.parametrize("mean", [0, 1e-9, 1e-4, 0.01, 0.3, 0.5, 0.9, 0.999, 1 - 1e-9, 1])
def test_the_kl_bound_agrees_with_bisection(mean):
    played = trace(constant(mean, 1), agent("kl-ucb", range=[0, 1]), steps=300)
    alone = trace(constant(mean), agent("kl-ucb", range=[0, 1]), steps=3000)
    for run, done in [(played, 2), (played, 300), *((alone, done) for done in (1, 2, 10, 100, 3000))]:
        table = run.table(done)
        expected = kl_by_bisection(mean, math.log(done + 1) / table["N"][0])
        assert table["Q"][0] + table["bonus"][0] == pytest.approx(expected, abs=1e-6)


DECAYS = [
    (None, [0.8, 0.8, 0.8, 0.8]),
    ({"kind": "inverse"}, [0.8, 0.8 / 4, 0.8 / 5, 0.8 / 9]),
    ({"kind": "inverse", "power": 0.5}, [0.8, 0.4, 0.8 / 5**0.5, 0.8 / 3]),
    ({"kind": "inverse", "tau": 4, "power": 2}, [0.8, 0.8 / 1.75**2, 0.2, 0.8 / 9]),
    ({"kind": "exponential", "half_life": 4}, [0.8, 0.8 / 2**0.75, 0.4, 0.2]),
    ({"kind": "linear", "final": 0.2, "over": 6}, [0.8, 0.5, 0.4, 0.2]),
    ({"kind": "steps", "changes": [[4, 0.3], [8, 0]]}, [0.8, 0.8, 0.3, 0]),
]


@pytest.mark.parametrize(("decay", "epsilons"), DECAYS)
def test_epsilon_at_steps_1_4_5_and_9(decay, epsilons):
    player = agent("epsilon-greedy", epsilon=0.8, decay=decay)
    assert trace(NORMAL, player).facts["epsilon"][[1, 4, 5, 9]] == pytest.approx(epsilons)
    # Greedy would stay on arm 1, and exploring lands on each arm half the time.
    result = outcome(constant(0, -1), player | {"ties": "first"}, runs=10_000, steps=9)
    assert 1 - result.optimal[[0, 3, 4, 8]] == pytest.approx(np.array(epsilons) / 2, abs=0.02)


def test_epsilon_greedy_explores_just_when_its_roll_is_under_epsilon():
    played = trace(NORMAL, agent("epsilon-greedy", epsilon=0.3), steps=STEPS)
    for t, past, pulled, _ in moments(played):
        values = [fmean(paid(past, arm) or [0]) for arm in range(ARMS)]
        exploring = played.facts["roll"][t] < 0.3
        assert exploring or values[pulled] == max(values)
        assert played.explored[t] == exploring == (": explore." in played.explain(t))


def test_epsilon_still_applies_while_trying_all_first():
    result = outcome(constant(1, 0), agent("epsilon-greedy", epsilon=1, try_all_first=True), runs=10_000, steps=2)
    assert np.mean(result.scores["optimal"] != 0.5) == pytest.approx(0.5, abs=0.02)


def test_softmax_can_try_all_first():
    result = outcome(constant(9, 0, 0), agent("softmax", try_all_first=True), runs=200, steps=3)
    assert result.pulls.tolist() == [1, 1, 1]


def test_turn_takers():
    assert trace(NORMAL, agent("round-robin"), steps=6).arms.tolist() == [0, 1, 2, 3, 0, 1]
    change = {"kind": "schedule", "changes": [{"after": 6, "means": [0, -50, 0]}]}
    committed = trace(constant(1, 3, 2, drift=change), agent("explore-then-commit", pulls=2), steps=10)
    assert committed.arms.tolist() == [0, 1, 2, 0, 1, 2, 1, 1, 1, 1]


def softmax_chances(past):
    return special.softmax([fmean(paid(past, arm) or [0.5]) / 0.3 for arm in range(ARMS)])


def gradient_chances(past, baseline):
    preferences = np.zeros(ARMS)
    for done, (arm, reward) in enumerate(past, 1):
        level = fmean(reward for _, reward in past[:done]) if baseline else 0
        preferences += 0.2 * (reward - level) * (np.eye(ARMS)[arm] - special.softmax(preferences))
    return special.softmax(preferences)


def exp3_chances(past):
    weights, chances = np.ones(ARMS), np.full(ARMS, 1 / ARMS)
    for arm, reward in past:
        weights[arm] *= math.exp(0.3 * unit(reward) / (ARMS * chances[arm]))
        chances = 0.7 * weights / weights.sum() + 0.3 / ARMS
    return chances


@pytest.mark.parametrize(
    ("player", "chances"),
    [
        (agent("random"), None),
        (agent("softmax", temperature=0.3, initial=0.5), softmax_chances),
        (agent("gradient", step_size=0.2), lambda past: gradient_chances(past, True)),
        (agent("gradient", step_size=0.2, baseline=False), lambda past: gradient_chances(past, False)),
        (agent("exp3", gamma=0.3, range=[-1, 2]), exp3_chances),
    ],
)
def test_a_chance_agent_keeps_and_follows_its_chances(player, chances):
    for _, past, _, table in moments(trace(NORMAL, player, steps=60)) if chances else ():
        assert table["π"] == pytest.approx(chances(past), abs=1e-5)
    # Each step's pull less its chance is a martingale difference.
    played = trace(NORMAL, player, steps=2000)
    expected = played.tables["π"][:-1] if chances else np.full((2000, ARMS), 1 / ARMS)
    surplus = played.tables["N"][-1] - expected.sum(axis=0)
    assert (abs(surplus) < 4 * np.sqrt((expected * (1 - expected)).sum(axis=0))).all()


@pytest.mark.parametrize("discount", [1, 0.9])
@pytest.mark.parametrize("prior", [{}, {"prior_mean": 1, "prior_sd": 2}])
def test_normal_thompson_draws_from_its_posterior(prior, discount):
    played = trace(NORMAL, agent("thompson-normal", noise_sd=0.7, discount=discount, **prior), steps=STEPS)
    assert prior or sorted(played.arms[:ARMS]) == [0, 1, 2, 3]
    scores = []
    for t, past, pulled, table in list(moments(played))[ARMS:]:
        counts, totals = np.array([faded(past, arm, discount) for arm in range(ARMS)]).T
        precision = counts / 0.49 + (1 / 4 if prior else 0)
        centre = (totals / 0.49 + (1 / 4 if prior else 0)) / precision
        assert table["belief"] == pytest.approx(centre) and table["sd"] == pytest.approx(precision**-0.5)
        assert pulled == played.facts["draws"][t].argmax()
        scores += list((played.facts["draws"][t] - centre) * precision**0.5)
    assert stats.kstest(scores, "norm").pvalue > 1e-4


@pytest.mark.parametrize(("prior", "discount"), [([1, 1], 1), ([0.5, 3], 0.9)])
def test_beta_thompson_draws_from_its_posterior(prior, discount):
    played = trace(COINS, agent("thompson-beta", prior=prior, discount=discount), steps=300)
    ranks = []
    for t, past, pulled, table in moments(played):
        counts, wins = np.array([faded(past, arm, discount) for arm in range(ARMS)]).T
        a, b = prior[0] + wins, prior[1] + counts - wins
        assert table["a"] == pytest.approx(a) and table["b"] == pytest.approx(b)
        assert pulled == played.facts["draws"][t].argmax()
        ranks += list(special.betainc(a, b, played.facts["draws"][t]))
    assert stats.kstest(ranks, "uniform").pvalue > 1e-4


def test_beta_thompson_counts_a_part_reward_as_a_success_with_that_chance():
    played = trace(constant(13), agent("thompson-beta", range=[10, 20]), steps=3000)
    assert stats.binomtest(round(played.tables["a"][-1, 0] - 1), 3000, 0.3).pvalue > 1e-4
    assert played.tables["Q"][-1, 0] == pytest.approx(13)


def test_a_step_is_explained_with_its_real_numbers():
    played = trace(constant({"name": "A", "mean": 1}, 1.25), agent("greedy", initial=2, step_size=0.5, ties="first"))
    assert played.explain(1) == (
        "Q(A) = 2 is the highest (the first of 2 tied). Pulled A, got 1. Q(A) = 2 + 0.5 × (1 − 2) = 1.5. Regret +0.25."
    )


@pytest.mark.parametrize("kind", KINDS)
def test_every_agent_has_its_help(kind):
    player = AGENTS[kind]()
    assert player.formula and player.about and player.source
    assert all(setting.help for _, setting in player.form())


def test_labels_tell_every_agent_apart():
    agents = build({}, agent("ucb"), agent("ucb"), agent("moss", name="UCB (c = 2) #2"), agent("epsilon-greedy")).agents
    assert labels(agents) == ["UCB (c = 2)", "UCB (c = 2) #3", "UCB (c = 2) #2", "ε-greedy (ε = 0.1)"]
    assert len(set(short_labels(agents))) == 4


def test_twins_keep_their_short_labels():
    agents = [AGENTS[kind]() for kind in ("epsilon-greedy", "epsilon-greedy", "ucb")]
    assert short_labels(agents) == ["ε = 0.1", "ε = 0.1 #2", "UCB"]
