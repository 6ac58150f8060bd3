import numpy as np
import pytest

import banditgui
from tests.helpers import agent, build, constant, each_bandit, every_agent, trace


@each_bandit
def test_the_traces_of_all_runs_average_to_the_curves_and_tables(bandit):
    experiment = build(bandit, *every_agent(), runs=4, steps=40)
    runs = [banditgui.trace(experiment, run) for run in range(1, 5)]
    for name, result in banditgui.run(experiment, tables=True).agents.items():
        played = [run[name] for run in runs]
        for curve, values in {
            "reward": [run.rewards for run in played],
            "optimal": [run.gaps == 0 for run in played],
            "regret": [run.regret for run in played],
        }.items():
            assert np.allclose(getattr(result, curve), np.mean(values, axis=0)), name
            assert np.allclose(getattr(result, f"{curve}_se"), np.std(values, axis=0, ddof=1) / 2), name
        assert np.allclose(result.best_value, np.mean([run.best_value for run in played], axis=0))
        assert np.allclose(result.pulls, np.mean([run.tables["N"][-1] for run in played], axis=0))
        for step in (0, 1, 18, 40):
            tables = [run.table(step) for run in played]
            orders = [np.argsort(-table["q*"], kind="stable") if result.tables.by_rank else ... for table in tables]
            means = result.tables.means(result.tables.row_at(step))
            regret = [] if experiment.bandit.drift else ["N×Δ"]
            assert ("N×Δ" in means) == ("N×Δ" in tables[0]) == bool(regret)
            for column in (*played[0].agent.shown, "q*", "Δ", *regret):
                values = [table[column][order] for table, order in zip(tables, orders, strict=True)]
                expected = np.ma.masked_invalid(values).mean(axis=0).filled(np.inf)  # over the runs that tried the arm
                assert np.allclose(means[column], expected), (name, step, column)


def last_means(bandit, player, **keys):
    (result,) = banditgui.run(build(bandit, player, **keys), tables=True, cores=1).agents.values()
    return result.tables.means(-1)


def test_a_mean_table_says_how_many_runs_never_tried_an_arm():
    # Greedy stays for good on whichever arm it pulls first.
    means = last_means(constant(1, 2, 3, 4), agent("greedy"), runs=5000, steps=10)
    assert means["untried"] == pytest.approx(1 - means["N"] / 10)
    assert means["untried"] == pytest.approx([0.75] * 4, abs=0.025)
    assert last_means({}, agent("ucb"), runs=50)["untried"].tolist() == [0] * 10


def test_a_mean_bonus_leaves_out_the_runs_whose_window_has_lost_the_arm():
    bandit, player = {"arms": [0, 1, 2]}, agent("sliding-window-ucb", window=10)
    bonuses = np.array([trace(bandit, player, run=run).tables["bonus"][-1] for run in range(1, 41)])
    assert np.isinf(bonuses).any()
    expected = np.ma.masked_invalid(bonuses).mean(axis=0)
    assert last_means(bandit, player, runs=40)["bonus"] == pytest.approx(expected.tolist())
