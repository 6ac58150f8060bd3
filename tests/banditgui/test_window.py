"""The window as a whole."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QComboBox, QLineEdit, QSlider, QWidget

from banditgui.widgets.arm_table import ArmTable
from banditgui.widgets.plot_card import PlotCard
from tests.banditgui.driving import LEFT, SMALL, wait_until


def test_presenting_puts_the_editors_away_and_sets_large_type(teacher):
    teacher.lesson("how-much-to-explore")
    teacher.press("F5")
    wait_until(lambda: teacher.session.look.presenting)
    window = teacher.finish().window
    assert window.isFullScreen() and window.size().toTuple() == (1920, 1080)
    assert not teacher.sidebar.agents.isVisible() and not teacher.transport.fields["runs"].isVisible()
    assert teacher.control("agents.3.epsilon", QSlider).isVisible()
    sizes = {widget.font().pixelSize() for widget in window.findChildren(QWidget) if widget.isVisible()}
    assert min(*sizes, teacher.session.look.small) >= 20
    teacher.press("F")
    assert [card.isVisible() for card in teacher.page.plots()] == [True, False]
    teacher.press("Ctrl+=")
    assert teacher.session.look.small > 20
    teacher.press("Esc")
    assert all(card.isVisible() for card in teacher.page.plots())
    teacher.press("Esc")
    wait_until(lambda: not teacher.session.look.presenting)
    assert not window.isFullScreen()


def test_every_control_has_a_name_and_takes_the_keyboard(teacher):
    for editor, view in zip(
        ("Agents", "Bandit", "Lesson") * 2, ("Compare", "One run", "Play", "Study", "Who won?"), strict=False
    ):
        teacher.editor(editor)
        teacher.view(view)
        kinds = (QAbstractButton, QComboBox, QLineEdit, QSlider, QAbstractItemView)
        controls = [each for kind in kinds for each in teacher.window.findChildren(kind) if each.isVisible()]
        for control in [each for each in controls if not each.inherits("QHeaderView")]:
            assert control.accessibleName(), control
            inner = isinstance(control.parent(), PlotCard | ArmTable)  # these take the keys for their own buttons
            assert inner or control.focusPolicy() & Qt.FocusPolicy.TabFocus, control


def test_a_file_dropped_on_the_window_opens(teacher):
    other, data = teacher.folder / "other.toml", QMimeData()
    other.write_text(SMALL.replace("Small", "Dropped"))
    data.setUrls([QUrl.fromLocalFile(other)])
    common = (Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(teacher.window, QDragEnterEvent(QPointF(500, 300), *common))
    QApplication.sendEvent(teacher.window, QDropEvent(QPointF(500, 300), *common))
    wait_until(lambda: teacher.experiment.title == "Dropped")


def test_the_slowest_speed_is_two_seconds_a_step(teacher):
    teacher.press(*"[[[[")
    assert teacher.session.view.speed == 0.5 and teacher.transport.speed_combo.currentText() == "2 s a step"
