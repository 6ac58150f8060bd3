import re

import banditgui
from banditgui.cli import printing
from tests.helpers import agent, build, constant, sweep


def cells(lines):
    return [re.split(r" {3,}", line) for line in "".join(lines).splitlines() if "   " in line]


def test_huge_means_that_differ_read_differently():
    experiment = build(constant(1e9, 1e9 + 0.002, 1_002_000_000), agent("round-robin"), runs=2, steps=3)
    assert "Best possible reward: 1,002,000,000. " in "".join(printing.run_text(banditgui.run(experiment)))
    text = "".join(printing.trace_text(banditgui.trace(experiment)))
    assert re.findall(r"got ([\d,.]+)\.", text) == ["1,000,000,000", "1,000,000,000.002", "1,002,000,000"]
    assert "Total reward 3,002,000,000.002, total regret 3,999,999.998." in text


def test_a_tiny_scale_keeps_its_intervals():
    experiment = build({"scale": 1e-9}, agent("epsilon-greedy"), agent("greedy"), runs=20, steps=100)
    expected = ["1.03e−9 ± 3.3e−10", "41% ± 19", "4.3e−8 ± 1.6e−8"]
    assert cells(printing.run_text(banditgui.run(experiment)))[1][1:4] == expected
    assert cells(printing.study_text(banditgui.study(experiment), 20))[1][1:] == expected


def test_a_study_tells_close_values_and_close_scores_apart():
    study = {"sweep": sweep("shift", 1e9, 1e9 + 0.001)}
    experiment = build(constant(0, 1), agent("oracle"), runs=2, steps=1, study=study)
    rows = cells(printing.study_text(banditgui.study(experiment), 2))[1:]
    assert [row[1:3] for row in rows] == [
        ["shift = 1000000000", "1,000,000,001 ± 0"],
        ["shift = 1000000000.001", "1,000,000,001.001 ± 0"],
    ]
