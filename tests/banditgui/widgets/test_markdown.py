"""A teacher's notes."""

import pytest


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("2*3*4", "2*3*4"),
        ("2**3 and 3**2", "2**3 and 3**2"),
        ("(a+b)*(c+d)*2", "(a+b)*(c+d)*2"),
        ("q* is above Q, and q* is fixed", "q* is above Q, and q* is fixed"),
        ("q*(a) − q*(b)", "q*(a) − q*(b)"),
        ("Q_1 and Q_2", "Q_1 and Q_2"),
        ("*so* and **so**", "so and so"),
        ("`2*3*4`", "2*3*4"),
    ],
)
def test_arithmetic_stays_as_typed_and_emphasis_still_works(teacher, typed, shown):
    teacher.session.edit(lambda _: {"notes": typed})
    assert teacher.editor("Lesson").notes.toPlainText() == shown
