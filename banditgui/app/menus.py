"""Builds the menus, the keys and the shortcut sheet from the table of commands."""

import html
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QLabel, QMainWindow, QMenu, QMessageBox, QWidget

from banditgui.app.commands import Command, Table
from banditgui.app.file_actions import FileActions
from banditgui.state.recovery import describe
from banditgui.widgets.basic import STRETCH, Button, column, literal, row

_OTHER_KEYS = {
    "Play or pause, from a remote": ". or B",
    "Pull an arm, in Play": "1 to 9, 0",
    "Move between controls": "Tab",
    "Fill with the focused plot": "Enter",
    "Zoom the focused plot": "+, −, 0",
    "Copy the selected cells": "Ctrl+C",
    "Leave a filled plot or a presentation": "Esc",
}


def _key_text(command: Command) -> str:
    return QKeySequence(command.keys[0]).toString(QKeySequence.SequenceFormat.NativeText)


def recent_menu(files: FileActions, parent: QWidget) -> QMenu:
    def fill() -> None:
        menu.clear()
        for path in files.recent():
            menu.addAction(literal(f"{path.name} ({path.parent.name})"), partial(files.open, path))
        for draft in files.recovery.orphans():
            menu.addAction(literal(f"Unsaved work: {describe(draft)}"), partial(files.restore, draft))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    menu = QMenu("Open &recent", parent)
    menu.aboutToShow.connect(fill)
    return menu


class Menus:
    def __init__(self, window: QMainWindow, table: Table) -> None:
        self._window = window
        self.actions: dict[str, QAction] = {}  # by the command's id
        self._commands: list[tuple[Command, QAction]] = []
        self._table = table | {
            "&Help": [
                *table["&Help"],
                Command("shortcuts", "Keyboard shortcuts", ("F1",), self.show_shortcuts),
                Command("about", "About BanditGUI", (), self.show_about),
            ]
        }
        for title, entries in self._table.items():
            menu = QMenu(title, window)
            window.menuBar().addMenu(menu)
            menu.aboutToShow.connect(self._show_states)
            menu.aboutToHide.connect(self._enable_all)
            for entry in entries:
                if entry is None:
                    menu.addSeparator()
                elif isinstance(entry, QMenu):
                    menu.addMenu(entry)
                else:
                    menu.addAction(self._action(entry))

    def press(self, event: QKeyEvent) -> bool:
        """Runs the command of a key that no control had a use for."""
        pressed = QKeySequence(event.key())
        plain = not event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier)
        for command, _ in self._commands:
            if command.yielding and plain and pressed in map(QKeySequence, command.keys):
                self._run(command)
                return True
        return False

    def show_shortcuts(self) -> None:
        groups = {
            title.replace("&", ""): {
                each.text.replace("&", ""): _key_text(each)
                for each in entries
                if isinstance(each, Command) and each.keys
            }
            for title, entries in self._table.items()
        } | {"Also": _OTHER_KEYS}
        dialog = QDialog(self._window)
        dialog.setWindowTitle("Keyboard shortcuts")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        sheets = []
        for titles in (("Playback", "Lesson"), ("View", "Help"), ("File", "Edit", "Also")):
            lines = "".join(
                f"<tr><th align='left' colspan='2'><br>{title}</th></tr>"
                + "".join(
                    f"<tr><td>{html.escape(text)}</td><td>&nbsp; <b>{html.escape(key)}</b></td></tr>"
                    for text, key in groups[title].items()
                )
                for title in titles
            )
            sheets.append(QLabel(f"<table>{lines}</table>", alignment=Qt.AlignmentFlag.AlignTop))
        dialog.setLayout(column(row(*sheets, spacing=24), row(STRETCH, Button("Close", dialog.close)), margin=14))
        dialog.show()

    def show_about(self) -> None:
        text = (
            "BanditGUI shows exploration and exploitation at work.\n\n"
            "Its examples follow chapter 2 of Sutton & Barto, Reinforcement Learning: An Introduction. "
            "It is built with Qt for Python, pyqtgraph, numpy and the Inter typeface."
        )
        box = QMessageBox(QMessageBox.Icon.NoIcon, "About BanditGUI", text, parent=self._window)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    def _action(self, command: Command) -> QAction:
        action = QAction(f"{command.text}\t{_key_text(command)}" if command.yielding else command.text, self._window)
        action.setCheckable(command.checked is not None)
        action.triggered.connect(lambda: self._run(command))
        if not command.yielding:
            action.setShortcuts([QKeySequence(key) for key in command.keys])
            self._window.addAction(action)  # so that it works while the menus are hidden
        self.actions[command.id] = action
        self._commands.append((command, action))
        return action

    def _run(self, command: Command) -> None:
        if command.enabled is None or command.enabled():
            command.run()

    def _show_states(self) -> None:
        for command, action in self._commands:
            action.setChecked(bool(command.checked and command.checked()))
            action.setEnabled(command.enabled is None or command.enabled())

    def _enable_all(self) -> None:
        """Keys ask `enabled` when they are pressed, so outside an open menu no state can go stale."""
        for _, action in self._commands:
            action.setEnabled(True)
