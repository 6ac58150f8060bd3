"""Textbook and course experiments, against figures from a separate implementation with ten times the runs.

The figures come from the project's acceptance cases; each tolerance is 4.5 standard errors. The testbeds are
those of Sutton & Barto, Reinforcement Learning: An Introduction, chapter 2.
"""

import pytest

import banditgui
from tests.helpers import agent, build

# An agent's figures: mean reward; share optimal at step 11 and over the last tenth; final regret.
_FALLS = zip((112, 250, 429, 667, 1000, 1500, 2334, 4000, 9000), range(9, 0, -1), strict=True)
_DECAY = {"kind": "steps", "changes": [[step, percent / 100] for step, percent in _FALLS]}
FALLING_EPSILON = agent("epsilon-greedy", epsilon=0.1, ties="first", decay=_DECAY)

RUNS = {
    "drift-optimism": (
        {
            "sd": 0.1,
            "arms": [0.25, 0.75, 0.5],
            "drift": {"kind": "schedule", "changes": [{"after": 300, "means": [1.25, 0.75, 0.5]}]},
        },
        2000,
        1000,
        [
            (agent("greedy", initial=2, step_size=0.5), "0.7594±0.0059 0.81±0.042 0.056±0.025 340.6±5.8"),
            (agent("epsilon-greedy", step_size=0.5), "1.0403±0.0021 0.443±0.053 0.9336±0.0028 59.7±1.9"),
        ],
    ),
    "drift-walk": (
        {"arms": 10, "means": {"from": "normal", "mean": 0, "sd": 0}, "drift": {"kind": "walk", "sd": 0.01}},
        500,
        10000,
        [
            (agent("epsilon-greedy"), "0.707±0.069 0.104±0.065 0.459±0.085 3189±305"),
            (agent("epsilon-greedy", step_size=0.1), "0.873±0.063 0.103±0.065 0.758±0.04 1529±43"),
        ],
    ),
    "gardens-close": (
        {
            "law": "rounded-normal",
            "arms": [{"mean": 10, "variance": 1}, {"mean": 25, "variance": 1}, {"mean": 15, "variance": 25}],
        },
        200,
        10000,
        [
            (agent("greedy", ties="first"), "9.9997±0.0036 - 0±0.0001 150000±0.0001"),
            (agent("greedy"), "16.8±2.1 0.35±0.16 0.35±0.16 81525±20908"),
            (agent("random"), "16.665±0.023 0.34±0.16 0.3335±0.0051 83347±204"),
            (agent("epsilon-greedy", epsilon=0.1, ties="first"), "24.133±0.016 0.3±0.16 0.9333±0.0028 8667±148"),
            (
                FALLING_EPSILON,
                "24.722±0.013 0.3±0.16 0.9932±0.00098 2782±119",
            ),
        ],
    ),
    "gardens-far-apart": (
        {"law": "rounded-normal", "arms": [{"mean": 10, "sd": 5}, {"mean": 20, "sd": 3}, {"mean": 90, "sd": 1}]},
        200,
        10000,
        [
            (agent("greedy", ties="first"), "10.15±0.42 - 0±0.0001 798450±4123"),
            (agent("greedy"), "40±12 0.33±0.16 0.33±0.16 498600±118358"),
            (agent("random"), "39.99±0.12 0.33±0.16 0.3334±0.0051 500079±1179"),
            (agent("epsilon-greedy", epsilon=0.1, ties="first"), "84.803±0.094 0.3±0.16 0.9332±0.0027 51965±934"),
            (
                FALLING_EPSILON,
                "88.336±0.078 0.3±0.16 0.99334±0.00095 16640±773",
            ),
        ],
    ),
    "rewards-scaled": (
        {"arms": 10, "scale": 100},
        2000,
        1000,
        [
            (agent("ucb", c=2), "140±6.8 0.431±0.053 0.696±0.049 13076±2531"),
            (agent("ucb", c=200), "138.2±6.4 0.431±0.053 0.853±0.024 14855±352"),
        ],
    ),
    "testbed-epsilon": (
        {"arms": 10},
        2000,
        1000,
        [
            (agent("greedy"), "1.024±0.063 0.288±0.048 0.357±0.051 507±62"),
            (agent("epsilon-greedy", epsilon=0.01), "1.185±0.062 0.288±0.048 0.591±0.051 346±45"),
            (agent("epsilon-greedy", epsilon=0.1), "1.297±0.057 0.287±0.048 0.799±0.031 234±14"),
            (agent("epsilon-greedy", epsilon=0.16666667), "1.222±0.055 0.283±0.048 0.764±0.027 309±12"),
            (agent("round-robin"), "-0±0.034 0.096±0.032 0.1±0.0001 1532±52"),
        ],
    ),
    "testbed-gradient": (
        {"arms": 10, "means": {"from": "normal", "mean": 4, "sd": 1}},
        2000,
        1000,
        [
            (agent("gradient", step_size=0.1, baseline=True), "5.346±0.062 0.114±0.034 0.852±0.036 185.1±9.2"),
            (agent("gradient", step_size=0.1, baseline=False), "5.074±0.07 0.125±0.035 0.485±0.053 457±48"),
            (agent("gradient", step_size=0.4, baseline=True), "5.383±0.064 0.177±0.041 0.735±0.047 148±24"),
            (agent("gradient", step_size=0.4, baseline=False), "4.742±0.082 0.176±0.041 0.277±0.048 789±77"),
        ],
    ),
    "testbed-optimistic": (
        {"arms": 10},
        2000,
        1000,
        [
            (agent("greedy", initial=5, step_size=0.1), "1.289±0.063 0.43±0.053 0.856±0.035 241.7±3.9"),
            (agent("epsilon-greedy", epsilon=0.1, step_size=0.1), "1.24±0.053 0.286±0.048 0.752±0.034 291±21"),
        ],
    ),
    "testbed-ucb": (
        {"arms": 10},
        2000,
        1000,
        [
            (agent("ucb", c=2), "1.382±0.064 0.431±0.053 0.853±0.024 148.5±3.6"),
            (agent("ucb-horizon", delta=0.05), "1.478±0.063 0.431±0.053 0.929±0.025 53±3.9"),
            (agent("epsilon-greedy", epsilon=0.1), "1.297±0.057 0.287±0.048 0.799±0.031 234±14"),
            (
                agent("epsilon-greedy", epsilon=1, decay={"kind": "inverse", "tau": 20}),
                "1.372±0.06 0.196±0.043 0.842±0.037 159.5±9.6",
            ),
        ],
    ),
    "five-coins": (
        {"law": "bernoulli", "arms": [0.3, 0.4, 0.5, 0.6, 0.7]},
        2000,
        1000,
        [
            (
                agent("epsilon-greedy", epsilon=1, decay={"kind": "inverse"}),
                "0.62±0.011 0.314±0.05 0.547±0.053 79.9±9.9",
            ),
            (
                agent("epsilon-greedy", epsilon=1, decay={"kind": "inverse", "power": 0.5}),
                "0.6625±0.0045 0.305±0.049 0.833±0.036 37.3±4.1",
            ),
            (agent("ucb", c=1.41421356), "0.6187±0.002 0.226±0.045 0.696±0.019 81.3±1.1"),
            (agent("ucb1-tuned"), "0.6757±0.0023 0.396±0.052 0.945±0.016 24.3±1.6"),
            (agent("kl-ucb"), "0.6661±0.0021 0.394±0.052 0.912±0.016 34±1.2"),
            (agent("moss"), "0.665±0.002 0.171±0.04 0.9913±0.0065 35±1.2"),
            (agent("thompson-beta"), "0.6713±0.0023 0.309±0.049 0.9439±0.0099 28.7±1.6"),
            (agent("exp3"), "0.6065±0.0026 0.211±0.044 0.709±0.018 93.5±2"),
            (agent("softmax", temperature=0.1), "0.6376±0.0055 0.317±0.05 0.667±0.032 62.5±5.2"),
            (agent("explore-then-commit", pulls=20), "0.6459±0.0065 - 0.702±0.049 54.2±6.2"),
        ],
    ),
    "sudden-change": (
        {"arms": 10, "drift": {"kind": "redraw", "after": [1000]}},
        1000,
        2000,
        [
            (agent("epsilon-greedy"), "0.917±0.06 0.289±0.068 0.366±0.065 1241±99"),
            (agent("epsilon-greedy", step_size=0.1), "1.215±0.055 0.289±0.068 0.712±0.051 645±48"),
            (
                agent("epsilon-greedy", step_size=0.1, unbiased=True, initial=3),
                "1.263±0.059 0.261±0.066 0.726±0.049 549±38",
            ),
            (agent("sliding-window-ucb"), "1.314±0.064 0.433±0.075 0.718±0.033 437.3±8.4"),
            (agent("discounted-ucb"), "1.228±0.064 0.432±0.075 0.644±0.031 609.1±8.3"),
        ],
    ),
    "wave": (
        {
            "arms": 4,
            "law": "uniform",
            "sd": 0.5,
            "means": {"from": "uniform", "low": 0, "high": 1},
            "drift": {"kind": "wave", "amplitude": 1, "period": 500},
        },
        1000,
        1500,
        [
            (agent("thompson-normal", noise_sd=0.5), "0.823±0.028 0.837±0.056 0.4±0.04 923±27"),
            (agent("epsilon-greedy", step_size=0.3), "1.216±0.023 0.519±0.075 0.624±0.024 333.2±8.1"),
            (
                agent(
                    "epsilon-greedy", epsilon=0.5, step_size=0.3, decay={"kind": "linear", "final": 0.05, "over": 400}
                ),
                "1.174±0.024 0.481±0.075 0.555±0.028 397±11",
            ),
        ],
    ),
}

# For each value of the setting: mean reward and total regret.
STUDIES = {
    "gardens-study": (
        {"law": "rounded-normal", "arms": [{"mean": 10, "sd": 5}, {"mean": 20, "sd": 3}, {"mean": 90, "sd": 1}]},
        100,
        10000,
        [
            (
                agent("epsilon-greedy", ties="first"),
                "epsilon",
                {
                    0.01: "87.3±1.1 26874±10235",
                    0.02: "87.91±0.5 20890±4934",
                    0.03: "87.75±0.35 22489±3451",
                    0.04: "87.46±0.26 25434±2530",
                    0.05: "87.06±0.22 29354±2125",
                    0.1: "84.81±0.14 51897±1319",
                    0.2: "79.9±0.13 100947±1265",
                    0.3: "74.94±0.15 150634±1445",
                    0.4: "69.96±0.16 200376±1551",
                    0.5: "64.97±0.17 250244±1616",
                    0.6: "59.98±0.17 300220±1637",
                },
            )
        ],
    ),
    "parameter-study": (
        {"arms": 10},
        2000,
        1000,
        [
            (
                agent("epsilon-greedy"),
                "epsilon",
                {
                    0.0078125: "1.162±0.062 369±48",
                    0.015625: "1.232±0.061 299±39",
                    0.03125: "1.294±0.06 237±28",
                    0.0625: "1.32±0.059 211±18",
                    0.125: "1.272±0.057 259±12",
                    0.25: "1.11±0.052 421±15",
                },
            ),
            (
                agent("gradient"),
                "step_size",
                {
                    0.03125: "1.086±0.06 444.7±8",
                    0.0625: "1.273±0.062 257.7±7.9",
                    0.125: "1.367±0.062 164±11",
                    0.25: "1.396±0.063 135±17",
                    0.5: "1.366±0.065 165±27",
                    1: "1.275±0.068 256±41",
                    2: "1.123±0.072 408±55",
                },
            ),
            (
                agent("ucb"),
                "c",
                {
                    0.0625: "1.409±0.067 122±25",
                    0.125: "1.421±0.066 110±22",
                    0.25: "1.443±0.065 88±19",
                    0.5: "1.471±0.064 60±12",
                    1: "1.472±0.063 59.3±3.4",
                    2: "1.382±0.064 148.5±3.6",
                    4: "1.158±0.063 372.9±5.3",
                },
            ),
            (
                agent("greedy", step_size=0.1),
                "initial",
                {
                    0.25: "1.314±0.056 217±37",
                    0.5: "1.39±0.058 141±27",
                    1: "1.445±0.064 86±12",
                    2: "1.403±0.066 127.5±5.9",
                    4: "1.318±0.064 213.1±4.1",
                },
            ),
        ],
    ),
}


def misses(measured, figures):
    wanted = [None if figure == "-" else [*map(float, figure.split("±"))] for figure in figures.split()]
    return [
        (got, want) for got, want in zip(measured, wanted, strict=True) if want and not abs(got - want[0]) <= want[1]
    ]


@pytest.mark.parametrize("case", RUNS)
def test_a_known_experiment(case):
    bandit, runs, steps, rows = RUNS[case]
    results = banditgui.run(build(bandit, *(player for player, _ in rows), runs=runs, steps=steps))
    for (name, result), (_, figures) in zip(results.agents.items(), rows, strict=True):
        measured = result.reward.mean(), result.optimal[10], result.optimal[-steps // 10 :].mean(), result.regret[-1]
        assert misses(measured, figures) == [], name


def test_a_change_after_step_300_is_felt_at_step_301():
    bandit, runs, _, (_, (explorer, _)) = RUNS["drift-optimism"]
    (result,) = banditgui.run(build(bandit, explorer, runs=runs, steps=301)).agents.values()
    assert misses(result.optimal[-2:], "0.935±0.027 0.034±0.02") == []


@pytest.mark.parametrize("case", STUDIES)
def test_a_known_study(case):
    bandit, runs, steps, rows = STUDIES[case]
    agents = [player | {"sweep": {"key": key, "values": list(points)}} for player, key, points in rows]
    curves = banditgui.study(build(bandit, *agents, runs=runs, steps=steps))
    for curve, (_, _, points) in zip(curves.values(), rows, strict=True):
        for reward, regret, figures in zip(curve.means["reward"], curve.means["regret"], points.values(), strict=True):
            assert misses((reward, regret), figures) == [], curve.name
