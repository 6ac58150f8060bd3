import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text import decimals_apart, printable, show, show_exactly, show_fixed, show_percent, suggest
from tests.helpers import QUICK


def read(text):
    return float(text.replace(",", "").replace("−", "-"))


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0"),
        (-0.0, "0"),
        (1 / 3, "0.333"),
        (-1234.567, "−1,234.57"),
        (1e9, "1,000,000,000"),
        (1.5e-9, "1.5e−9"),
        (1e24, "1e24"),
        (math.inf, "∞"),
        (math.nan, "–"),
    ],
)
def test_a_number_in_a_sentence(value, text):
    assert show(value) == text


@QUICK
@given(st.floats(-1e36, 1e36, allow_subnormal=False))
def test_a_number_keeps_three_digits_at_any_size(value):
    assert read(show(value)) == pytest.approx(value, rel=5e-3, abs=0)


@QUICK
@given(
    st.integers(-(10**13), 10**13),
    st.lists(st.integers(0, 999), min_size=2, max_size=5, unique=True),
    st.integers(-20, 12),
)
def test_values_that_differ_read_differently(base, offsets, power):
    values = [float(f"{base + offset}e{power}") for offset in offsets]
    decimals = decimals_apart(values)
    for shown in show, show_fixed:
        assert len({read(shown(value, decimals)) for value in values}) == len(values)


def test_rounding_error_asks_for_no_more_digits():
    assert decimals_apart([0.3, 0.1 + 0.2, 0.5], 2) == 2
    assert show_exactly(0.1 + 0.2) == "0.3"


@pytest.mark.parametrize(("share", "text"), [(0.12345, "12.3%"), (1, "100%"), (1e-7, "0.00001%")])
def test_a_percentage(share, text):
    assert read(show_percent(share)[:-1]) == read(text[:-1])


def test_a_name_loses_its_control_codes():
    assert printable("a\x1b[2Jb\nc\ufffe") == "a [2Jb c "


def test_a_suggestion_knows_what_books_call_things():
    assert suggest("alpha", ["step_size", "initial"]) == 'did you mean "step_size"?'
    assert suggest("zzz", ["a", "b"]) == "allowed: a, b"
