"""An unexpected exception."""

import sys

import pytest
from PySide6.QtWidgets import QApplication

from banditgui.app.faults import LOG, FaultReporter
from banditgui.widgets import painted
from tests.banditgui.driving import click, curves, pump, type_into


@pytest.mark.qt_no_exception_capture
def test_an_exception_while_painting_is_shown_and_logged_and_the_app_goes_on(teacher, monkeypatch):
    def broken(*_):
        memoryview(b"x")[0] = 1  # raised from C: the kind that crashes PySide if it is let through

    log = teacher.folder / "log.txt"
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(LOG, "handlers", [])
    reporter = FaultReporter(teacher.window, log)
    reporter.install()
    with monkeypatch.context() as patch:
        patch.setattr(painted.Legend, "paint", broken)
        teacher.window.grab()
        pump()
    assert reporter.dialog.isVisible() and log.read_text(encoding="utf-8").count("TypeError") == 1
    click(next(button for button in reporter.dialog.buttons() if button.text() == "Copy details"))
    assert "in broken" in QApplication.clipboard().text()
    type_into(teacher.transport.fields["steps"], 20)
    assert len(curves(teacher.settle().page.plots()[0])["UCB"]) == 20
    LOG.handlers[0].close()
