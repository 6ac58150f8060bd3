"""Cells copied from spreadsheets, files and Python prompts."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import ExperimentError
from core.io.arm_table import readings
from core.stopping import Cancelled, stopping_by
from tests.helpers import QUICK


def only(text):
    (reading,) = readings(text)
    return reading


def read(text):
    return [(arm.name, arm.mean, arm.given_sd) for arm in only(text).arms]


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
        ("A\t1\t4", ["If the second number is an sd, add a header row that says so."]),
        ("A\t1.250\nB\t12,5", ['"1.250" was read as 1250, to agree with the other cells.']),
    ],
)
def test_whatever_is_assumed_or_left_out_is_said(text, remarks):
    assert list(only(text).remarks) == remarks


def test_other_cells_settle_what_a_comma_means():
    assert [mean for _, mean, _ in read("A\t1,250\nB\t0,5")] == [1.25, 0.5]
    assert [mean for _, mean, _ in read("A\t1,250\nB\t0.5")] == [1250, 0.5]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A\t1.5\nB\t2,5", '"1.5" in row 1 takes a decimal point, but "2,5" in row 2'),
        ("[1,5, 2,5]", "could be a decimal one"),
        ("1,5\n2,5", "one number or two"),
        ("name\tmean\nA\t1\nB\tlots", "Row 3.*not a number"),
        ("name\tmean\nA\t1\nB\t", "Row 3.*no mean"),
        ("A\t1\t-4", "Row 1.*variance"),
        ("name,mean\nA,1,5", "Row 2.*decimal comma"),
        ("mean\tsd\tvariance\n1\t2\t9", "disagree"),
        ("name\tmean\tsdd\nA\t1\t2", '"sdd"'),
        ("A\t1\nB\t2\nTotal\t3", "Row 3.*summary"),
        ("arm,reward\nA,1\nB,0\nA,1\nTotal,2", "Row 5.*summary"),
        ("step,A,B\n1,1,0\n2,1,1\nTotal,2,1", "Row 4.*summary"),
        ("name\tp\nA\t30\nB\t10", "Row 2.*write 30%"),
        ("name\tviews\tclicks\nA\t3\t10", "Row 2.*10 successes in 3 trials"),
        ("A\t$1.50", r'"\$1.50" is not a plain number'),
        ("flower\tyield\nA\t1", 'no column is called "mean"'),
        ("1\t2\t3\n4\t5\t6", "need a header"),
        ("", "no numbers"),
        ("1\n" * 10_001, "limit is 10,000"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(text, cause):
    with pytest.raises(ExperimentError, match=cause):
        readings(text)


@settings(QUICK, max_examples=300)
@given(st.text('0123456789,.;\t\n "%/-meansd', max_size=40))
def test_any_text_gives_arms_or_a_message(text):
    try:
        found = readings(text)
        assert found and all(reading.arms for reading in found)
        assert all(arm.mean is not None or arm.values for reading in found for arm in reading.arms)
    except ExperimentError as fault:
        assert str(fault)


def coin(name, mean):
    return {"name": name, "law": "bernoulli", "mean": mean}


def named(**means):
    return [{"name": name, "mean": mean} for name, mean in means.items()]


AS_ANALYSTS_COPY_THEM = {
    "german": (
        "name\tmean\tsd\nNord\t1.250\t12,5\nOst\t980\t7,5\nSüd\t2.100\t9,25\n",
        [
            {"name": "Nord", "mean": 1250, "sd": 12.5},
            {"name": "Ost", "mean": 980, "sd": 7.5},
            {"name": "Süd", "mean": 2100, "sd": 9.25},
        ],
    ),
    "numbered-names": (
        "Poster 1     0.30\nPoster 2     0.10\nPoster 3     0.20\n",
        named(**{"Poster 1": 0.3, "Poster 2": 0.1, "Poster 3": 0.2}),
    ),
    "numbered-names-and-one-space": ("Poster 1 0.3\nPoster 2 0.1", named(**{"Poster 1": 0.3, "Poster 2": 0.1})),
    "series-header": (",0\nRed,0.30\nGreen,0.10\nBlue,0.20\n", named(Red=0.3, Green=0.1, Blue=0.2)),
    "printed-series": ("Red      0.3\nGreen    0.1\nName: p, dtype: float64", named(Red=0.3, Green=0.1)),
    "log-of-pulls": (
        "arm\treward\nA\t1\nB\t0\nA\t0\nB\t0\nA\t1\nB\t1\n",
        [coin("A", 2 / 3), coin("B", 1 / 3)],
    ),
    "log-with-steps": ("t,arm,clicked\n1,1,0\n2,2,1\n3,1,1", [coin("1", 0.5), coin("2", 1)]),
    "probability": ("name\tprobability\nRed\t0.3\nGreen\t0.1\n", [coin("Red", 0.3), coin("Green", 0.1)]),
    "per-cent-in-the-heading": ("name\tCTR (%)\nA\t3\nB\t1,5", [coin("A", 0.03), coin("B", 0.015)]),
    "clicks": (
        "Poster\tImpressions\tClicks\nRed\t200\t30\nGreen\t400\t20\n",
        [coin("Red", 0.15), coin("Green", 0.05)],
    ),
    "reward-table": (
        "Red\tGreen\tBlue\n1\t0\t0\n1\t1\t0\n0\t0\t0\n1\t1\t1\n",
        [coin("Red", 0.75), coin("Green", 0.5), coin("Blue", 0.25)],
    ),
    "python-list": ("[0.2, 0.6, 0.4]\n", [{"mean": 0.2}, {"mean": 0.6}, {"mean": 0.4}]),
    "numpy-array": ("means = np.array([0.2, 0.6])", [{"mean": 0.2}, {"mean": 0.6}]),
    "list-with-semicolons": ("[0,5; 0,7]", [{"mean": 0.5}, {"mean": 0.7}]),
    "markdown": ("```md\n| name | mean |\n|---|---|\n| A | 1 |\n| B | 2 |\n```", named(A=1, B=2)),
    "typed-with-signs": ("A: 1\nB = 2", named(A=1, B=2)),
    "sideways": ("name\tA\tB\nmean\t1\t2", named(A=1, B=2)),
}


@pytest.mark.parametrize(("text", "arms"), AS_ANALYSTS_COPY_THEM.values(), ids=AS_ANALYSTS_COPY_THEM)
def test_a_table_with_one_meaning_is_read_rightly(text, arms):
    assert [arm.as_data() for arm in only(text).arms] == arms


@pytest.mark.parametrize(
    ("text", "means"),
    [
        ("A\t1,250\nB\t2", [[1250, 2], [1.25, 2]]),
        ("A\t1.250\nB\t980", [[1.25, 980], [1250, 980]]),
        ("1\t0.5\n2\t0.7\n3\t0.2", [[0.5, 0.7, 0.2], [1, 2, 3]]),
        ("2023\t0.3\n2024\t0.5\n2025\t0.1", [[0.3, 0.5, 0.1], [2023, 2024, 2025]]),
        ("A\t200\t30\nB\t400\t20", [[200, 400], [0.15, 0.05]]),
        ("A\t1\nB\t0\nA\t0", [[0.5, 0], [1, 0, 0]]),
        ("Week\tA\tB\n1\t1\t0\n2\t0\t0\n3\t1\t0", [[2 / 3, 0], [None, 2 / 3, 0]]),
    ],
)
def test_a_table_that_could_mean_two_things_has_both_readings(text, means):
    found = readings(text)
    assert [[arm.mean for arm in reading.arms] for reading in found] == means
    assert found[0].how != found[1].how


def test_percentages_may_be_coins_or_means():
    assert [reading.arms[0].law for reading in readings("A\t30%\nB\t10%")] == ["bernoulli", None]


@QUICK
@given(
    st.lists(st.tuples(st.integers(-(10**8), 10**8), st.integers(0, 10**6)), min_size=1, max_size=5),
    st.sampled_from([".,", ",."]),
    st.sampled_from("\t;"),
)
def test_what_a_spreadsheet_shows_is_the_only_reading(hundredths, marks, delimiter):
    rows = [(f"Arm {place}", mean / 100, sd / 100) for place, (mean, sd) in enumerate(hundredths)]
    lines = [f"{name}|{mean:,.2f}|{sd:,.2f}" for name, mean, sd in rows]
    assert read("\n".join(["name|mean|sd", *lines]).translate(str.maketrans(".,|", marks + delimiter))) == rows


def test_reading_can_be_stopped():
    def stop():
        raise Cancelled

    with pytest.raises(Cancelled), stopping_by(stop):
        readings("1\n" * 5000)
