import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import ExperimentError
from core.io.numbers import parse_number, parse_numbers, read_number
from tests.helpers import QUICK


@pytest.mark.parametrize(
    ("typed", "value"),
    {
        " 0.5 ": 0.5,
        "0,5": 0.5,
        "0,125": 0.125,
        ",5": 0.5,
        "1/6": 1 / 6,
        "1 / 6": 1 / 6,
        "10%": 0.1,
        "1,1 %": 0.011,
        "−2": -2,
        "１．５": 1.5,
        "1e-6": 1e-6,
        "1.000": 1,
        "1,000.5": 1000.5,
        "1.000,5": 1000.5,
        "1,000,000": 1e6,
        "1.000.000": 1e6,
        "1\u00a0000,5": 1000.5,
    }.items(),
)
def test_typed_numbers(typed, value):
    assert parse_number(typed) == value


@pytest.mark.parametrize(
    "typed", ["", "abc", "1/0", "nan", "inf", "1/inf", "1e999", "1/2/3", "%", "1 1/2", "1,2,3", "√-1", "10²"]
)
def test_what_is_no_number_is_refused(typed):
    with pytest.raises(ExperimentError, match="is not a number"):
        parse_number(typed)


def test_an_ambiguous_comma_is_not_guessed():
    with pytest.raises(ExperimentError, match=r"could mean 1250 or 1\.250"):
        parse_number("1,250")
    assert (read_number("1,250", ","), read_number("1,250", ".")) == (1.25, 1250)
    assert [parse_number(typed, whole=True) for typed in ("2,000", "2.000", "2 000", "5.0")] == [2000, 2000, 2000, 5]


@pytest.mark.parametrize("text", ["0.5, 1.5", "0.5,1.5", "0,5 1,5", "0,5; 1,5", "0,5, 1,5", "[1/2, 150 %]"])
def test_lists_are_read_however_they_are_parted(text):
    assert parse_numbers(text) == [0.5, 1.5]


@pytest.mark.parametrize("text", ["0,1", "1,2, 3"])
def test_a_list_whose_comma_could_be_either_kind_is_refused(text):
    with pytest.raises(ExperimentError, match="could be a decimal"):
        parse_numbers(text)


@pytest.mark.parametrize(
    ("typed", "value"),
    {
        "1/√2": 1 / math.sqrt(2),
        "1/sqrt(2)": 1 / math.sqrt(2),
        "1 / SQRT(2)": 1 / math.sqrt(2),
        "√2": math.sqrt(2),
        "-√(0,5)": -math.sqrt(0.5),
        "2*sqrt(3)/4": 2 * math.sqrt(3) / 4,
        "2^-7": 2**-7,
        "-2**2": -4,
    }.items(),
)
def test_roots_and_powers_are_numbers(typed, value):
    assert parse_number(typed) == value


def test_a_list_may_hold_roots():
    assert parse_numbers("1/sqrt(2), √4") == [1 / math.sqrt(2), 2]


def test_a_list_is_read_by_one_convention():
    assert parse_numbers("1.250; 12,5") == [1250, 12.5]
    with pytest.raises(ExperimentError, match="both decimal points and decimal commas"):
        parse_numbers("1.5; 12,5")


@QUICK
@given(st.floats(-1e12, 1e12), st.sampled_from(["", " ", "'", "the other mark"]))
def test_a_number_reads_back_under_either_convention(value, grouping):
    for mark, other in (".,", ",."):
        between = {ord("."): mark, ord(","): other if len(grouping) > 1 else grouping}
        assert read_number(f"{value:,}".translate(between), mark) == value


@QUICK
@given(st.text("0123456789.,-/%^*√() e;", max_size=12))
def test_any_typing_gives_finite_numbers_or_a_message(text):
    for read in (parse_numbers, lambda text: [parse_number(text)]):
        try:
            assert all(map(math.isfinite, read(text)))
        except ExperimentError as fault:
            assert fault.reason
