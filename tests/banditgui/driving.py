"""Drives the real window through its widgets, as a teacher would."""

import time
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QGraphicsSimpleTextItem,
    QInputDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QWidget,
)

from banditgui import launch
from banditgui.figures.figure import Curve
from banditgui.state.gallery import place_of
from banditgui.widgets.arm_table import ArmTable
from banditgui.window import MainWindow
from banditgui.worker import Worker

OFFSCREEN = ["banditgui", "-platform", f"offscreen:configfile={Path(__file__).with_name('screen.json')}"]
LEFT = Qt.MouseButton.LeftButton
Buttons = QMessageBox.StandardButton

SMALL = """
title = "Small"
runs = 40
steps = 60

[bandit]
arms = [{ name = "A", mean = 1 }, { name = "B", mean = 2, sd = 2 }, { name = "C", mean = 1.5 }]

[[agents]]
kind = "epsilon-greedy"

[[agents]]
kind = "ucb"

[view]
paused = true
"""
TESTBED = SMALL.replace(SMALL[SMALL.index("arms = [") : SMALL.index("[[agents]]")], "arms = 4\n\n")
ENDLESS = 'runs = 100000\nsteps = 100000\n[[agents]]\nkind = "epsilon-greedy"\n'


AB_TEST = """
runs = 300
steps = 10000
agents = [
  { kind = "epsilon-greedy" },
  { kind = "thompson-beta" },
  { kind = "random" },
  { kind = "explore-then-commit", pulls = 2000 },
]
bandit = { law = "bernoulli", arms = [{ name = "Page A", mean = 0.04 }, { name = "Page B", mean = 0.05 }] }
"""


def many_agents(count, arms=10):
    agents = "".join(f'[[agents]]\nkind = "epsilon-greedy"\nepsilon = {place / 20}\n' for place in range(1, count + 1))
    return f"runs = 5\nsteps = 30\n[bandit]\narms = {arms}\n{agents}[view]\npaused = true\n"


def long_schedule():
    changes = ", ".join(f"{{ after = {step}, means = {[0.5] * 300} }}" for step in range(1, 200))
    return f'runs = 1\n[bandit]\narms = {[0] * 300}\ndrift = {{ kind = "schedule", changes = [{changes}] }}'


def pump(seconds=0.0):
    """Runs the event loop. QTest.qWait would hold the GIL, and starve the worker."""
    end = time.monotonic() + seconds
    while True:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if time.monotonic() >= end:
            return
        time.sleep(0.002)


def wait_until(condition, patience=120):
    end = time.monotonic() + patience
    while not condition():
        assert time.monotonic() < end, "it never happened"
        pump(0.002)


class Answers:
    def __init__(self, patch):
        self.path, self.button, self.text, self.questions = None, Buttons.Discard, "", []
        patch(QFileDialog, "getOpenFileName", lambda *_: (str(self.path or ""), ""))
        patch(QFileDialog, "getSaveFileName", lambda *_: (str(self.path or ""), ""))
        patch(QInputDialog, "getText", lambda *_: (self.text, True))
        patch(QMessageBox, "exec", lambda box: self._answer(box))

    def _answer(self, box):
        self.questions.append(box.text())
        return self.button or box.standardButton(box.defaultButton())  # None presses Enter


def mouse(widget, kind, point):
    held = Qt.MouseButton.NoButton if kind == QEvent.Type.MouseButtonRelease else LEFT
    button = Qt.MouseButton.NoButton if kind == QEvent.Type.MouseMove else LEFT
    point = QPointF(point)
    event = QMouseEvent(kind, point, widget.mapToGlobal(point), button, held, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(widget, event)


def drag(widget, points, after_each=pump):
    mouse(widget, QEvent.Type.MouseButtonPress, points[0])
    for point in points[1:]:
        mouse(widget, QEvent.Type.MouseMove, point)
        after_each()
    mouse(widget, QEvent.Type.MouseButtonRelease, points[-1])


def wheel(widget, point, turn):
    point, plain = QPointF(point), Qt.KeyboardModifier.NoModifier
    rest = (QPoint(), QPoint(0, turn), Qt.MouseButton.NoButton, plain, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(widget, QWheelEvent(point, widget.mapToGlobal(point), *rest))
    pump()


def along(slider, share):
    return QPoint(round(share * slider.width()), slider.height() // 2)


def click(widget):
    assert widget.isVisible() and widget.isEnabled()
    QTest.mouseClick(widget, LEFT, pos=QPoint(8, widget.height() // 2))
    pump()


def click_at(chart, x, y):
    point = chart.pixel_at(x, y)
    drag(chart.viewport(), [point, point])
    pump()


def type_into(field, text):
    assert field.isVisible()
    field.setFocus()
    field.selectAll()
    field.insert(str(text))
    QTest.keyClick(field, Qt.Key.Key_Return)
    pump()


def pick(combo, text):
    assert combo.isVisible()
    index = combo.findText(text, Qt.MatchFlag.MatchStartsWith)
    assert index >= 0, text
    combo.setCurrentIndex(index)
    combo.activated.emit(index)
    pump()


def menu_actions(menu):
    menu.aboutToShow.emit()
    found = []
    for action in menu.actions():
        inner = QMenu.menuInAction(action)
        if inner:
            found += menu_actions(inner)
        elif not action.isSeparator():
            found.append(action)
    menu.aboutToHide.emit()
    return found


def choose(menu, text):
    next(action for action in menu_actions(menu) if action.text().replace("&", "").startswith(text)).trigger()
    pump()


def edit_cell(table, row, column, text):
    index = table.model().index(row, column)
    table.setCurrentIndex(index)
    table.edit(index)
    type_into(next(editor for editor in table.findChildren(QLineEdit) if editor.isVisible()), text)


def cells(table):
    model = table.model()
    return [[model.index(row, column).data() for column in range(4)] for row in range(model.rowCount())]


def rows_of(table):
    """A table of scores as it reads, or a table of arms by the headings of its rows."""
    if not isinstance(table, ArmTable):
        return [
            [table.item(row, at).text().strip() for at in range(table.columnCount())] for row in range(table.rowCount())
        ]
    model, across, down = table.model(), Qt.Orientation.Horizontal, Qt.Orientation.Vertical
    arms = range(model.columnCount())
    body = {
        model.headerData(row, down): [model.index(row, arm).data() for arm in arms] for row in range(model.rowCount())
    }
    return {table.rows.corner: [model.headerData(arm, across) for arm in arms]} | body


def curves(card):
    """The labelled curves of a plot, at every step."""
    return {mark.label: mark.values() for mark in card.chart.figure.marks if isinstance(mark, Curve) and mark.label}


def drawn(card):
    """What its chart shows, once that is laid out."""
    card.chart.lay_out()
    wait_until(lambda: card.chart.drawing.figure is card.chart.figure)
    return card.chart.drawing


def y_span(card):
    return drawn(card).y


def end_labels(chart):
    """Their words, from the top down."""
    chart.lay_out()
    texts = [each for each in chart.scene().items() if isinstance(each, QGraphicsSimpleTextItem)]
    shown = sorted((each for each in texts if each.isVisible() and not each.parentItem()), key=lambda each: each.y())
    return [" ".join(each.text().split()) for each in shown]


def in_view(widget):
    window = widget.window()
    return widget.isVisible() and window.rect().contains(QRect(widget.mapTo(window, QPoint()), widget.size()))


class Teacher:
    def __init__(self, folder, answers, text=None):
        self.folder, self.answers = folder, answers
        self.window = MainWindow(folder / "home")
        self.session, self.sidebar, self.transport = self.window.session, self.window.sidebar, self.window.transport
        self.file = folder / "experiment.toml"
        if text:
            self.file.write_text(text, encoding="utf-8")
        launch.show_first_experiment(self.window, self.file if text else None, [])
        self.window.resize(1280, 720)
        self.window.show()
        self.window.activateWindow()
        pump()

    @property
    def experiment(self):
        return self.session.experiment

    @property
    def page(self):
        return self.window.page

    @property
    def notice(self):
        return self.window.notice.message.text() if self.window.notice.isVisible() else ""

    def busy(self):
        return any(worker.busy for worker in self.window.findChildren(Worker))

    def settle(self):
        for _ in range(2):  # a redraw may ask for more
            wait_until(lambda: not self.busy())
            pump(0.005)
        return self

    def finish(self):
        self.settle()
        self.press("End")
        pump(0.02)  # layouts settle one level at a time
        return self

    def press(self, *keys):
        for key in keys:
            self.window.activateWindow()
            pump()
            combination = QKeySequence(key)[0]
            QTest.keyClick(
                QApplication.focusWidget() or self.window, combination.key(), combination.keyboardModifiers()
            )
            pump()

    def tab(self, bar, title):
        index = [bar.tabText(index) for index in range(bar.count())].index(title)
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())
        pump()

    def view(self, title):
        self.tab(self.window.tabs, title)
        return self.settle().page

    def run_view(self, name):
        click(self.view("One run").view_buttons[name])
        return self.settle().page

    def editor(self, title):
        self.tab(self.sidebar.tabs, title)
        return getattr(self.sidebar, title.lower())

    def control(self, path, kind=QLineEdit):
        """The control of a setting in a generated form."""
        return next(row for row in self.window.findChildren(QWidget, path) if row.isVisible()).findChild(kind)

    def add_agent(self, title):
        choose(self.editor("Agents").add_button.menu(), title)

    def select_agent(self, number):
        agents = self.editor("Agents").list
        QTest.mouseClick(agents.viewport(), LEFT, pos=agents.visualItemRect(agents.item(number - 1)).center())
        pump()

    def plot_option(self, text):
        choose(self.page.options_menu, text)
        self.settle()

    def lesson(self, name):
        self.window.files.open_lesson(place_of(name))
        pump()
        return self

    def present(self, presenting=True):
        """On a projector of 1280 × 720."""
        if presenting:
            self.press("F5")
            self.window.setWindowState(Qt.WindowState.WindowNoState)
            self.window.resize(1280, 720)
            wait_until(lambda: self.session.look.presenting and self.session.look.size == 16)
        return self.settle()

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.press("Ctrl+V")

    def export(self, action, name):
        self.answers.path = self.folder / name
        choose(self.window.export_menu, action)
        self.settle()
        return self.folder / name

    def save_as(self, name):
        self.answers.path = self.folder / name
        self.press("Ctrl+Shift+S")
        return self.answers.path

    def open(self, path):
        self.answers.path = path
        self.press("Ctrl+O")

    def leave(self):
        self.answers.button = Buttons.Discard
        if self.window:
            assert self.window.close()
            self.window.deleteLater()
            self.window = None
            pump()
