import itertools
import weakref

import pytest

import banditgui
from core.errors import ExperimentError
from core.results.study import run_study
from core.spec.sweeps import swept_bandit
from core.stopping import Cancelled, stopping_by
from tests.helpers import agent, build, coins, outcome, sweep


def assert_point_is_run(curve, point, result, first=1):
    regret = result.regret[-1] - (result.regret[first - 2] if first > 1 else 0)
    expected = [result.reward[first - 1 :].mean(), result.optimal[first - 1 :].mean(), regret]
    assert [curve.means[score][point] for score in ("reward", "optimal", "regret")] == pytest.approx(expected)


@pytest.mark.parametrize("from_step", [1, 2, 129, 200])
def test_each_point_is_the_run_with_that_setting(from_step):
    agents = agent("epsilon-greedy", sweep=sweep("epsilon", 0.3, 0)), agent("ucb")
    swept, level = banditgui.study(build({}, *agents, runs=30, steps=200, study={"from_step": from_step})).values()
    for point, epsilon in enumerate(swept.values):
        result = outcome({}, agent("epsilon-greedy", epsilon=epsilon), runs=30, steps=200)
        assert_point_is_run(swept, point, result, from_step)
    assert from_step > 1 or swept.errors["regret"][-1] == pytest.approx(result.regret_se[-1])
    assert (level.key, level.values) == (None, (None,))
    assert_point_is_run(level, 0, outcome({}, agent("ucb"), runs=30, steps=200), from_step)


def changing(*arms):
    return {"kind": "schedule", "changes": [{"after": 9, "arms": arms}]}


@pytest.mark.parametrize(
    ("bandit", "key", "value", "same"),
    [
        ({"arms": [0, 5, 1]}, "gap", 0.5, {"arms": [0, 1.5, 1]}),
        ({"arms": [0, {"mean": 1, "variance": 9}]}, "sd", 2, {"arms": [0, 1], "sd": 2}),
        ({"arms": [0], "drift": changing({"mean": 1, "sd": 9})}, "sd", 2, {"arms": [0], "sd": 2, "drift": changing(1)}),
        ({}, "arms", 3, {"arms": 3}),
        ({}, "means.sd", 3, {"means": {"from": "normal", "sd": 3}}),
        ({"drift": {"kind": "walk", "sd": 1}}, "drift.sd", 0.1, {"drift": {"kind": "walk", "sd": 0.1}}),
        ({"drift": {"kind": "redraw", "after": [3]}}, "drift.every", 9, {"drift": {"kind": "redraw", "every": 9}}),
    ],
)
def test_a_setting_of_the_bandit_can_be_swept(bandit, key, value, same):
    experiment = build(bandit, agent("ucb"), agent("greedy"), runs=10, study={"sweep": sweep(key, 2 * value, value)})
    for curve, player in zip(banditgui.study(experiment).values(), experiment.agents, strict=True):
        assert_point_is_run(curve, 1, outcome(same, player, runs=10))


@pytest.mark.parametrize(
    ("player", "study", "message"),
    [
        (agent("ucb", sweep=sweep("cc", 1)), {}, r'agents\[1\]\.sweep\.key: .*did you mean "c"'),
        (agent("random", sweep=sweep("c", 1)), {}, "no setting to sweep"),
        (agent("ucb", sweep=sweep("c", 1, -1)), {}, r"agents\[1\]\.sweep\.values\[2\]"),
        (agent("ucb"), {"from_step": 51}, r"study\.from_step: must be from 1 to steps \(50\)"),
        (agent("ucb"), {"sweep": sweep("gap", 0.1, 0.9)}, r"study\.sweep\.values\[2\]: .*from 0 to 1"),
        (agent("ucb"), {"sweep": sweep("gap", -1)}, r"study\.sweep\.values\[1\]"),
        (agent("ucb"), {"sweep": sweep("arms", 2)}, r"study\.sweep\.key"),
        (agent("ucb", sweep=sweep("c", 1)), {"sweep": sweep("gap", 0.1)}, "not both"),
    ],
)
def test_a_bad_study_names_its_key(player, study, message):
    with pytest.raises(ExperimentError, match=message):
        banditgui.study(build(coins(0.4, 0.5), player, study=study))


@pytest.fixture
def bandits_made(monkeypatch):
    """Weak references to the bandits of a study's points, in the order of their making."""
    made = []

    def counting(*arguments):
        bandit = swept_bandit(*arguments)
        made.append(weakref.ref(bandit))
        return bandit

    monkeypatch.setattr("core.spec.sweeps.swept_bandit", counting)
    return made


def wide_sweep(arms, points):
    listed = [{"mean": arm / arms, "sd": 1 + arm / arms} for arm in range(arms)]
    return build(
        {"arms": listed}, agent("greedy"), runs=2, steps=5, study={"sweep": sweep("sd", *range(1, points + 1))}
    )


def test_a_sweep_makes_each_bandit_in_its_turn_and_lets_it_go(bandits_made):
    updates = run_study(wide_sweep(20, 200), cores=1)
    next(updates)
    assert len(bandits_made) == 3  # the two ends are tried first
    for _ in updates:
        assert sum(bandit() is not None for bandit in bandits_made) <= 2


def test_a_sweep_can_be_stopped_before_it_has_made_one_bandit(bandits_made):
    experiment, checks = wide_sweep(2000, 200), itertools.count()

    def stop_soon():
        if next(checks) == 100:
            raise Cancelled

    with stopping_by(stop_soon), pytest.raises(Cancelled):
        list(run_study(experiment, cores=1))
    assert not bandits_made
