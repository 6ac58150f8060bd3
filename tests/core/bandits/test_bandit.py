import math

import pytest

import banditgui
from core.text import show_fixed
from tests.helpers import agent, build, coins, constant, each_bandit


@pytest.mark.parametrize(
    ("bandit", "expected"),
    [
        (coins(0.2, scale=10, shift=1), (1, 11)),
        (constant(1, 4), (1, 4)),
        (constant(1, 4, drift={"kind": "wave", "amplitude": 2, "period": 9}), (-1, 6)),
        (constant(1, 4, drift={"kind": "walk", "sd": 1}), (-math.inf, math.inf)),
        ({"law": "uniform", "sd": 3**0.5, "means": {"from": "uniform"}}, (-3, 4)),
        ({"arms": [{"law": "discrete", "values": [-2, 3, 9], "weights": [1, 1, 0]}]}, (-2, 3)),
        ({"arms": [1], "law": "poisson"}, (0, math.inf)),
    ],
)
def test_the_range_that_a_bandit_can_pay(bandit, expected):
    assert build(bandit).bandit.pay_range == pytest.approx(expected)


@pytest.mark.parametrize(
    ("bandit", "shown"),
    [
        ({"arms": [1, 2.5]}, ["1.00", "2.50"]),
        ({"arms": [1e9, 1e9 + 0.002, 1.002e9]}, ["1,000,000,000.000", "1,000,000,000.002", "1,002,000,000.000"]),
        ({"arms": [1, 1.25], "scale": 1e-9}, ["1.00e−9", "1.25e−9"]),
        (coins(0.04, 0.05), ["0.040", "0.050"]),
    ],
)
def test_true_values_that_differ_read_differently(bandit, shown):
    bandit = build(bandit).bandit
    assert [show_fixed(bandit.paid(mean), bandit.decimals) for mean in bandit.phases[0].means] == shown


def test_drawn_values_of_a_tiny_scale_read_differently():
    bandit = build({"scale": 1e-9}).bandit
    assert [show_fixed(value, bandit.decimals) for value in (1.54e-9, -0.3e-9)] == ["1.5e−9", "−3e−10"]


@each_bandit
def test_bandits_that_have_been_played_can_still_be_compared(bandit):
    one, twin, other = (build(bandit | keys, agent("greedy")) for keys in ({}, {}, {"shift": 9}))
    for experiment in one, twin, other:
        banditgui.trace(experiment)
    assert one == twin != other and hash(one.bandit) == hash(twin.bandit)
