import pytest

import banditgui


def test_every_source_of_chance_repeats_run_by_run(own):
    draws = "self.rng.integers(3) + random.randrange(3) + np.random.randint(3) + int(9 * random.gauss(0, 1))"
    experiment = own(f"return ({draws} + int(9 * np.random.randn())) % 3", runs=5)
    (result,) = banditgui.run(experiment).agents.values()
    (played,) = banditgui.trace(experiment, 4).values()
    assert played.rewards.mean() == pytest.approx(result.scores["reward"][3], abs=1e-12)
    assert len(set(result.scores["optimal"])) > 1 and set(played.arms) == {0, 1, 2}


OWN_CHANCE = {
    "np.random.seed": {"init": "np.random.seed(42)", "choose": "return np.random.randint(3)"},
    "random.seed": {"init": "random.seed(42)", "choose": "return random.randrange(3)"},
    "default_rng()": {"init": "self.rng = np.random.default_rng()"},
    "default_rng(42)": {"init": "self.rng = np.random.default_rng(42)"},
    "a list": {"init": "self.rng = np.random.default_rng([4, 2])"},
    "the clock": {"init": "self.rng = np.random.default_rng(time.time_ns())"},
    "a global": {"top": "G = np.random.default_rng(1)", "init": "self.rng = G"},
    "SeedSequence": {"init": "self.rng = np.random.default_rng(np.random.SeedSequence(entropy=4).spawn(2)[1])"},
    "PCG64": {"init": "self.rng = np.random.Generator(np.random.PCG64())"},
    "RandomState": {"init": "self.r = np.random.RandomState(); self.r.seed(1)", "choose": "return self.r.randint(3)"},
    "Random()": {"init": "self.r = random.Random()", "choose": "return self.r.randrange(3)"},
    "Random(1)": {"init": "self.r = random.Random(1)", "choose": "return self.r.randrange(3)"},
    "secrets": {"choose": "return secrets.randbelow(3)"},
}


@pytest.mark.parametrize("code", OWN_CHANCE.values(), ids=OWN_CHANCE)
def test_runs_differ_and_replay_whatever_a_student_seeds(own, code):
    experiment = own(**{"choose": "return self.rng.integers(3)"} | code, runs=200, steps=20)
    regrets = banditgui.run(experiment).agents["mine"].scores["regret"]
    # Twenty pulls at random of arms 0, 1 and 2 have a regret of 20, with an sd of 3.65.
    assert (regrets.mean(), regrets.std()) == pytest.approx((20, 3.65), abs=0.8)
    replayed = banditgui.trace(experiment, 150)["mine"]
    assert replayed.regret[-1] == regrets[149]


def test_within_a_run_equal_seeds_give_equal_draws(own):
    draws = "[np.random.default_rng(seed).random() for seed in (7, 7, 8)]"
    banditgui.run(own(init=f"one, same, other = {draws}; assert one == same != other", runs=3, steps=1))


def test_generators_can_still_be_copied_and_recognised(own):
    made = "np.random.Generator(np.random.PCG64(3)), np.random.RandomState(3), random.Random(3)"
    same = "all(a.random() == b.random() for a, b in zip(made, copy.deepcopy(made)))"
    kind = "isinstance(rng.bit_generator, np.random.BitGenerator) and isinstance(made[1], np.random.RandomState)"
    banditgui.run(own(top="import copy", init=f"made = {made}; assert {same} and {kind}", steps=1))


@pytest.mark.parametrize(
    ("code", "regret"),
    [
        ({"choose": "return (self.rng.integers(3) + random.randrange(3) + np.random.randint(3)) % 3"}, 20.315),
        ({"init": "self.g = np.random.default_rng(rng.integers(2**32))", "choose": "return self.g.integers(3)"}, 20.01),
    ],
)
def test_an_agent_that_follows_the_seed_keeps_its_numbers_of_version_0_1(own, code, regret):
    assert banditgui.run(own(**code, runs=200, steps=20)).agents["mine"].regret[-1] == pytest.approx(regret, abs=1e-9)
