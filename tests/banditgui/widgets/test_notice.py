"""Messages."""

from tests.banditgui.driving import in_view, pump, type_into


def test_a_notice_covers_nothing(teacher):
    type_into(teacher.control("agents.1.epsilon"), "10")
    pump(0.02)
    assert in_view(teacher.window.notice)
    assert not teacher.window.notice.geometry().intersects(teacher.window.splitter.geometry())
