import numpy as np
import pytest
from scipy import stats

from core.results.intervals import Interval, critical_value


@pytest.mark.parametrize("runs", [2, 3, 5, 6, 10, 2000])
def test_an_interval_is_students(runs):
    scores = np.arange(runs) ** 0.5
    assert Interval.of(scores).margin == pytest.approx(stats.t.ppf(0.975, runs - 1) * stats.sem(scores), rel=1e-3)


def test_a_mean_is_shown_as_precisely_as_its_margin_allows():
    assert Interval(1234.5678, 12.3).shown() == "1,235 ± 12"
    assert Interval(0.12345, 0.0123).shown(percent=True) == "12.3% ± 1.2"
    assert Interval(-2, 0).shown() == "−2 ± 0"
    assert Interval(1e6 + 0.0042, 0.00051).shown() == "1,000,000.00420 ± 0.00051"


def test_a_tiny_margin_is_not_shown_as_none():
    assert Interval(1.234e-9, 5.6e-11).shown() == "1.234e−9 ± 5.6e−11"
    assert Interval(1e9 + 0.002, 0).shown(decimals=3) == "1,000,000,000.002 ± 0"


@pytest.mark.parametrize("risk", [0.05, 0.05 / 66, 0.05 / 2016])
def test_critical_values_are_students_at_any_risk(risk):
    for runs in [*range(2, 70), 1000]:
        assert critical_value(runs, risk) == pytest.approx(stats.t.isf(risk / 2, runs - 1), rel=1e-3)
