"""Cells copied from spreadsheets, and lists typed by hand."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import ExperimentError
from core.io.arm_table import parse_numbers, read_arms
from tests.helpers import QUICK


def read(text):
    return [(arm.name, arm.mean, arm.given_sd) for arm in read_arms(text)[0]]


@pytest.mark.parametrize(
    "text",
    [
        "name\tmean\tvariance\nRed rose\t1.5\t4\nTulip\t-2\t0.25",
        "Red rose\t1.5\t4\nTulip\t-2\t0.25\n",
        "1,5\t4\tRed rose\r\n−2\t0,25\tTulip\r\n",
        "\ufeffStd. Dev.;Arm;MEAN\r\n2;Red rose;1,5\r\n;;\r\n0,5;Tulip;-2\r\n",
        'Our gardens, 2026\n\nname,mean,sd\n"Red rose",1.5,2\nTulip,-2,0.5',
        "Our gardens\t\t\n\t\t\nRed rose\t3/2\t4\nTulip\t-2\t25%",
        "\tFlower\tMean (μ)\tVariance\tsd\n\tRed rose\t1.5\t4\t2\n\tTulip\t-2\t0.25\t0.5",
        "name mean sd\nRed rose 1.5 2\nTulip -2 0.5",
        "Red rose 1,5 4\nTulip -2 0,25",
        "sep=;\rname;mean;var\rRed rose;1,5;4\rTulip;-2;0,25",
        "name, mean, sd\nRed rose, 1.5, 2\nTulip, -2, 0.5",
    ],
)
def test_tables_as_people_copy_them_read_alike(text):
    assert read(text) == [("Red rose", 1.5, 2), ("Tulip", -2, 0.5)]


@pytest.mark.parametrize("text", ["0.5\n1.25", "0,5\n1,25\n", "mean\n0,5\n1,25", "50%\n125%"])
def test_one_column_is_the_means(text):
    assert read(text) == [("", 0.5, None), ("", 1.25, None)]


def test_one_row_of_numbers_is_the_means():
    assert [mean for _, mean, _ in read("0.1\t0.5\t0.7")] == [0.1, 0.5, 0.7]


def test_a_separator_inside_a_name_stays_in_the_name():
    assert read("name,mean\na;b,1.5\nc,2\nd,3")[0] == ("a;b", 1.5, None)


@pytest.mark.parametrize(
    ("text", "remarks"),
    [
        ("name\tmean\tsd\nA\t1\t2", []),
        ("name\tmean\tRemarks\nA\t1\tpretty", ['The column "Remarks" was left out.']),
        ("A\t\nB\t1\nC\t2", ['Row 1, "A", has no number and was left out.']),
        ("A\t1\t4", ["With no header, the numbers were read as mean, then variance."]),
    ],
)
def test_whatever_is_assumed_or_left_out_is_said(text, remarks):
    assert read_arms(text)[1] == remarks


def test_other_cells_settle_what_a_comma_means():
    assert [mean for _, mean, _ in read("A\t1,250\nB\t0,5")] == [1.25, 0.5]
    assert [mean for _, mean, _ in read("A\t1,250\nB\t0.5")] == [1250, 0.5]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A\t1,250\nB\t2", "Row 1.*could mean 1250 or 1.250"),
        ("1,5\n2,5", "one number or two"),
        ("name\tmean\nA\t1\nB\tlots", "Row 3.*not a number"),
        ("name\tmean\nA\t1\nB\t", "Row 3.*no mean"),
        ("A\t1\t-4", "Row 1.*variance"),
        ("name,mean\nA,1,5", "Row 2.*decimal comma"),
        ("mean\tsd\tvariance\n1\t2\t9", "disagree"),
        ("name\tmean\tsdd\nA\t1\t2", '"sdd"'),
        ("A\t1\nB\t2\nTotal\t3", "Row 3.*summary"),
        ("1\t0.5\n2\t0.7\n3\t0.2", "arm numbers or means"),
        ("A\t$1.50", r'"\$1.50" is not a plain number'),
        ("flower\tyield\nA\t1", 'no column is called "mean"'),
        ("1\t2\t3\n4\t5\t6", "need a header"),
        ("", "no numbers"),
        ("1\n" * 10_001, "limit is 10,000"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(text, cause):
    with pytest.raises(ExperimentError, match=cause):
        read_arms(text)


@settings(QUICK, max_examples=300)
@given(st.text('0123456789,.;\t\n "%/-meansd', max_size=40))
def test_any_text_gives_arms_or_a_message(text):
    try:
        assert all(arm.mean is not None for arm in read_arms(text)[0])
    except ExperimentError as fault:
        assert str(fault)


@pytest.mark.parametrize("text", ["0.5, 1.5", "0.5,1.5", "0,5 1,5", "0,5; 1,5", "0,5, 1,5", "[1/2, 150 %]"])
def test_lists_are_read_however_they_are_parted(text):
    assert parse_numbers(text) == [0.5, 1.5]


@pytest.mark.parametrize("text", ["0,1", "1,2, 3"])
def test_a_list_whose_comma_could_be_either_kind_is_refused(text):
    with pytest.raises(ExperimentError, match="could be a decimal"):
        parse_numbers(text)
