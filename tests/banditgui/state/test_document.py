"""Undo, and edits in the stages of a lesson."""

import pytest
from PySide6.QtWidgets import QComboBox

import banditgui
from tests.banditgui.driving import SMALL, click, pick, type_into


def test_every_edit_can_be_undone_and_redone(teacher):
    history = [teacher.experiment.changed(view={})]
    for edit in (
        lambda: teacher.add_agent("Softmax"),
        lambda: type_into(teacher.transport.fields["runs"], 9),
        lambda: click(teacher.editor("Bandit").add_button),
        lambda: pick(teacher.control("bandit.drift", QComboBox), "Waves"),
    ):
        edit()
        history.append(teacher.experiment.changed(view={}))
    for key, states in (("Ctrl+Z", history[-2::-1]), ("Ctrl+Y", history[1:])):
        for expected in states:
            teacher.press(key)
            assert teacher.experiment.changed(view={}) == expected


STAGES = """
[lesson]
highlight = ["agents.2.c"]
[[lesson.stages]]
highlight = ["agents.1.epsilon", "agents.2.c"]
[[lesson.stages]]
[[lesson.stages]]
agents = [{ kind = "greedy" }, { kind = "ucb" }]
"""


def test_highlights_stay_with_their_agents_when_one_is_removed(open_window):
    teacher = open_window(SMALL + '[lesson]\nhighlight = ["agents.1.epsilon", "agents.2.c", "seed"]')
    click(teacher.editor("Agents").remove_button)
    assert teacher.experiment.lesson.highlight == ("agents.1.c", "seed")


@pytest.mark.parametrize(
    ("stage", "all_stages", "highlights"),
    [
        (0, True, ["agents.1.c", "agents.1.c", "agents.2.c"]),
        (0, False, ["agents.1.c", "agents.2.c", "agents.2.c"]),
        (2, False, ["agents.1.epsilon agents.2.c", "agents.2.c", "agents.1.c"]),
    ],
)
def test_highlights_of_every_stage_stay_with_their_agents(open_window, stage, all_stages, highlights):
    teacher = open_window(SMALL + STAGES)
    document = teacher.session.document
    document.go_to_stage(stage)
    pick(teacher.sidebar.scope_combo, "all" if all_stages else "only")
    click(teacher.editor("Agents").remove_button)
    assert [" ".join(document.whole.at_stage(index).lesson.highlight) for index in range(3)] == highlights


def test_edits_in_one_stage_of_a_lesson_are_saved_with_all_its_stages(teacher):
    teacher.lesson("why-average")
    teacher.press("PgDown")
    type_into(teacher.transport.fields["runs"], 5)
    saved = banditgui.load(teacher.save_as("lesson.toml"))
    assert [stage.runs for stage in saved.lesson.stages] == [1, 5, 20, 100, 2000]


def test_an_edit_changes_only_the_stage_on_show_unless_the_teacher_says_all(teacher):
    document = teacher.lesson("why-average").session.document

    def steps():
        return [document.whole.at_stage(stage).steps for stage in range(5)]

    teacher.press("PgDown")
    type_into(teacher.transport.fields["steps"], 50)
    assert steps() == [1000, 50, 1000, 1000, 1000]
    teacher.tab(teacher.sidebar.tabs, "Agents")
    pick(teacher.sidebar.scope_combo, "all the stages")
    type_into(teacher.transport.fields["steps"], 70)
    assert steps() == [70] * 5
