"""Menus and keys."""

from PySide6.QtWidgets import QDialog, QLabel


def test_the_shortcut_sheet_lists_the_keys(teacher):
    teacher.press("F1")
    sheet = teacher.window.findChild(QDialog)
    text = " ".join(label.text() for label in sheet.findChildren(QLabel))
    assert all(words in text for words in ("Play or pause", "Space", "PgDown", "Hide true values", "Ctrl+Z"))
    assert sheet.width() <= 1280 and sheet.height() <= 720
