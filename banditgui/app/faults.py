"""An unexpected exception is logged and shown, and the app carries on."""

import functools
import inspect
import logging
import logging.handlers
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

LOG = logging.getLogger("banditgui")


def shield_overrides(base: type[QObject] = QObject) -> None:
    """Makes our overrides of Qt methods report an exception themselves, and fall back on Qt's behaviour.

    Left to PySide, some exceptions in a nested override, such as one raised while painting, crash the process.
    """
    for kind in base.__subclasses__():
        if kind.__module__.startswith("banditgui."):
            qt_class = next(each for each in kind.__mro__ if each.__module__.startswith("PySide6."))
            for name, method in list(vars(kind).items()):
                ours = inspect.isfunction(method) and not name.startswith("_") and not hasattr(method, "__wrapped__")
                if ours and hasattr(qt_class, name):
                    setattr(kind, name, _shielded(method, getattr(qt_class, name)))
        shield_overrides(kind)


def _shielded(method: Callable[..., Any], original: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def shielded(*arguments: Any, **named: Any) -> Any:
        try:
            return method(*arguments, **named)
        except Exception as fault:
            sys.excepthook(type(fault), fault, fault.__traceback__)
        with suppress(NotImplementedError):  # Qt has no behaviour of its own for some
            return original(*arguments, **named)

    return shielded


class FaultReporter(QObject):
    _raised = Signal(str)

    def __init__(self, window: QWidget, log_file: Path) -> None:
        super().__init__(window)
        self._window, self._log_file = window, log_file
        self._seen: set[str] = set()
        self.dialog: QMessageBox | None = None
        # Queued, since the exception may have come from the middle of a paint.
        self._raised.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        try:
            self._log_file.parent.mkdir(parents=True, exist_ok=True)
            handler = logging.handlers.RotatingFileHandler(self._log_file, "a", 500_000, 1, "utf-8", delay=True)
            handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
            LOG.addHandler(handler)
        except OSError as fault:
            LOG.warning("No log file can be kept: %s", fault)
        sys.excepthook = self.report

    def report(self, kind: type[BaseException], fault: BaseException, trace: TracebackType | None) -> None:
        details = "".join(traceback.format_exception(kind, fault, trace))
        where = "".join(traceback.format_tb(trace))
        if where not in self._seen:  # one that comes at every frame is told once
            self._seen.add(where)
            LOG.error("Unexpected exception\n%s", details)
            self._raised.emit(details)

    def _show(self, details: str) -> None:
        if self.dialog is None:
            self.dialog = box = QMessageBox(
                QMessageBox.Icon.Warning, "BanditGUI", "", QMessageBox.StandardButton.Close, self._window
            )
            box.setTextFormat(Qt.TextFormat.PlainText)
            box.setText(
                "Something went wrong. Your experiment is still open, and you can go on.\n\n"
                f"The details are in {self._log_file}."
            )
            box.setModal(False)
            copy = box.addButton("Copy details", QMessageBox.ButtonRole.ActionRole)
            copy.clicked.connect(lambda: QApplication.clipboard().setText(box.detailedText()))
        self.dialog.setDetailedText(details)
        self.dialog.show()
