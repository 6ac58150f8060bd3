"""The Q/N table as a Qt table."""

import pytest
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QApplication

import banditgui
from tests.banditgui.driving import drag


def test_cells_are_selected_and_copied_with_their_headings_and_all_their_digits(teacher):
    table = teacher.finish().page.board.table
    first, last = (table.visualRect(table.model().index(*cell)).center() for cell in ((0, 0), (2, 1)))
    drag(table.viewport(), [first, last])
    table.setFocus()
    teacher.press("Ctrl+C")
    heading, truth, _, pulls = (line.split("\t") for line in QApplication.clipboard().text().split("\n"))
    assert (heading, truth) == (["", "A", "★ B"], ["q*", "1", "2"])
    expected = banditgui.run(teacher.experiment).agents["ε-greedy (ε = 0.1)"].pulls[:2]
    assert (pulls[0], list(map(float, pulls[1:]))) == ("ε = 0.1: N", pytest.approx(expected))


def test_a_screen_reader_reads_the_cells(teacher):
    table = QAccessible.queryAccessibleInterface(teacher.finish().page.board.table)
    names = [table.child(place).text(QAccessible.Text.Name) for place in range(table.childCount())]
    assert table.role() == QAccessible.Role.Table
    assert {"★ B", "q*", "1.50", "UCB: bonus"} <= set(names)


def test_space_still_plays_while_the_table_has_the_focus(teacher):
    teacher.page.board.table.setFocus()
    teacher.press("Space")
    assert teacher.session.playhead.playing
