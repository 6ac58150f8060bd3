"""What a chart draws, and how it answers the mouse."""

import pyqtgraph as pg
import pytest
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

import banditgui
from banditgui.charts.read_out import read_out
from banditgui.figures.figure import Area
from banditgui.theme.look import THEMES
from core.text import show_fixed
from tests.banditgui.driving import click, drawn, wheel


def test_bands_are_95_percent_intervals_and_the_cursor_reads_them(teacher):
    teacher.finish()
    outcome = banditgui.run(teacher.experiment).agents["UCB (c = 2)"]
    chart = teacher.page.plot_cards["regret"].chart
    drawing = drawn(teacher.page.plot_cards["regret"])
    line, text = next(row for row in read_out(drawing, 30) if row[0].label == "UCB")
    assert text.startswith(f"{show_fixed(outcome.regret[29], 1)} ± ")
    high, low = [mark for mark in drawing.marks if isinstance(mark, Area)][1].y.reshape(2, -1)
    assert (high - low[::-1]) / 2 == pytest.approx(2.0227 * outcome.regret_se, rel=1e-4)  # Student's t, with 39 df
    assert line.exact(30)[0] == outcome.regret[29]
    QTest.mouseMove(chart.viewport(), chart.pixel_at(30, 5).toPoint())
    assert chart.read_out.isVisible() and "Step 30" in chart.read_out.text() and text in chart.read_out.text()


def test_nothing_past_the_playhead_is_drawn(teacher):
    chart = teacher.page.plot_cards["regret"].chart
    ink = QColor(teacher.session.look.agent_pen(0).colour)

    def inked_columns():
        image = chart.grab().toImage()
        return [x for x in range(image.width()) for y in range(image.height()) if near(image.pixelColor(x, y), ink)]

    def near(one, other):
        return sum(abs(a - b) for a, b in zip(one.getRgb(), other.getRgb(), strict=True)) < 60

    assert inked_columns() == []
    teacher.session.playhead.seek(30)
    assert max(inked_columns()) == pytest.approx(chart.pixel_at(30, 0).x(), abs=3)


def test_hundreds_of_frames_are_drawn_with_the_axes_still(open_window):
    teacher = open_window().settle()
    teacher.press("Home")
    spans = set()
    for step in range(0, 1001, 3):
        teacher.session.playhead.seek(step)
        teacher.window.repaint()
        spans.add(str([card.chart.box.viewRange() for card in teacher.page.plot_cards.values()]))
    assert len(spans) == 1


def test_the_wheel_zooms_and_a_button_goes_back(teacher):
    card = teacher.finish().page.plots()[0]
    wheel(card.chart.viewport(), card.chart.pixel_at(30, 1.5), 480)
    low, high = drawn(card).x
    assert 0 < low < 30 < high < 60
    click(card.unzoom_button)
    assert drawn(card).x == (0, 60)


def test_themes_repaint_the_plots(teacher):
    papers = []
    for _ in THEMES:
        teacher.press("T")
        papers.append(teacher.settle().page.plots()[0].chart.grab().toImage().pixelColor(2, 2).name())
    assert papers == ["#1e242e", "#000000", "#ffffff"]


def test_curves_and_bars_are_pyqtgraph_items_with_the_results_in_them(teacher):
    page, outcome = teacher.finish().page, banditgui.run(teacher.experiment).agents["UCB (c = 2)"]

    def items(card, kind):
        return [item for item in card.chart.scene().items() if isinstance(item, kind) and item.isVisible()]

    lines = {item.name(): item.getData() for item in items(page.plot_cards["regret"], pg.PlotCurveItem)}
    assert lines.keys() == {"ε = 0.1", "UCB"}
    assert [part.tolist() for part in lines["UCB"]] == [list(range(1, 61)), outcome.regret.tolist()]
    (bars,) = items(page.board.histogram, pg.BarGraphItem)
    assert bars.opts["y1"][3:] == pytest.approx(outcome.pulls / 60)


def test_a_zoom_does_not_outlast_its_experiment(teacher):
    card = teacher.finish().page.plots()[0]
    wheel(card.chart.viewport(), card.chart.pixel_at(30, 1.5), 480)
    teacher.open(teacher.file)
    assert drawn(teacher.settle().page.plots()[0]).x == (0, 60)
