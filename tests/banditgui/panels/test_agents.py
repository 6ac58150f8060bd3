"""The list of agents, and their forms."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QComboBox, QLabel, QSlider

from banditgui.state.presets import presets
from core.agents.catalogue import AGENTS
from tests.banditgui.driving import LEFT, along, click, curves, drag, pick, type_into


def test_a_bad_setting_gets_a_message_that_the_next_good_one_clears(teacher):
    field = teacher.control("agents.1.epsilon")
    type_into(field, "10")
    assert "epsilon: must be a number from 0 to 1" in teacher.notice
    assert field.text() == "0.1"
    type_into(field, "1/6")
    assert (teacher.notice, teacher.experiment.agents[0].epsilon) == ("", 1 / 6)


def test_every_kind_of_agent_is_in_the_menu_with_its_form_help_and_picture(teacher):
    teacher.editor("Bandit")
    pick(teacher.control("bandit.law", QComboBox), "Bernoulli")
    teacher.session.set("view.run_as", "details")
    page = teacher.view("One run")
    click(page.side_box)
    teacher.session.playhead.seek(9)
    for title in [title for group in presets().values() for title in group]:
        teacher.add_agent(title)
        agent, panel = teacher.settle().experiment.agents[-1], teacher.sidebar.agents
        rows = panel.form.rows | panel.rare_form.rows
        assert {address.parts[2] for address, _ in rows} == dict(agent.form()).keys()
        assert all(row.findChildren(QLabel)[-1].text() for row in rows.values())
        assert panel.rule.accessibleName() and agent.source in panel.source.text()
        assert page.narration.text.startswith("Step 9: ")
        assert not page.grab().isNull()
    assert {agent.kind for agent in teacher.experiment.agents} == AGENTS.keys() - {"python"}


def test_agents_are_duplicated_renamed_hidden_and_removed(teacher):
    panel = teacher.editor("Agents")
    click(panel.duplicate_button)
    assert panel.list.item(2).text() == "ε-greedy (ε = 0.1) #2"
    click(panel.more.button)
    type_into(panel.name_field, "<b>twin</b>")
    assert list(curves(teacher.settle().page.plots()[1])) == ["ε = 0.1", "UCB", "<b>twin</b>"]
    tick = panel.list.visualItemRect(panel.list.item(1))
    QTest.mouseClick(panel.list.viewport(), LEFT, pos=QPoint(tick.left() + 10, tick.center().y()))
    assert [row.owner for row in teacher.settle().page.board.table.rows.rows if row.owner] == ["ε = 0.1", "<b>twin</b>"]
    teacher.select_agent(1)
    click(panel.remove_button)
    assert [(entry.label, entry.style) for entry in teacher.session.entries] == [("UCB (c = 2)", 1), ("<b>twin</b>", 2)]


def test_optional_and_nested_settings(teacher):
    click(teacher.control("agents.1.step_size", QCheckBox))
    pick(teacher.control("agents.1.decay", QComboBox), "In steps")
    type_into(teacher.control("agents.1.decay.changes"), "10 5%; 20 0")
    agent = teacher.experiment.agents[0]
    assert (agent.step_size, agent.decay.changes) == (0.1, ((10, 0.05), (20, 0)))


def test_an_agent_that_needs_a_range_is_greyed_out_alone(teacher):
    teacher.add_agent("Thompson sampling, Beta")
    teacher.settle()
    assert "unbounded" in teacher.sidebar.agents.problem.text()
    assert "unbounded" in teacher.page.left_out.message.text()
    assert len(curves(teacher.page.plots()[1])) == 2
    type_into(teacher.control("agents.3.range"), "-2, 5")
    assert len(curves(teacher.settle().page.plots()[1])) == 3


def test_curves_follow_a_slider_and_the_drag_is_one_undo_step(teacher):
    slider, seen = teacher.control("agents.1.epsilon", QSlider), []

    def look():
        seen.append(curves(teacher.settle().page.plots()[2]))

    drag(slider, [along(slider, share) for share in (0.3, 0.5, 0.7, 1)], lambda: (teacher.settle(), look()))
    assert len({next(iter(plot)) for plot in seen}) == 3
    assert teacher.experiment.agents[0].epsilon == 1
    teacher.press("Ctrl+Z")
    assert (teacher.experiment.agents[0].epsilon, teacher.session.document.can_undo) == (0.1, False)
    teacher.press("Ctrl+Shift+Z")
    assert teacher.experiment.agents[0].epsilon == 1


def test_a_field_takes_a_root(teacher):
    teacher.select_agent(2)
    for typed in ("1/√2", "1/sqrt(2)"):
        type_into(teacher.control("agents.2.c"), 1)
        type_into(teacher.control("agents.2.c"), typed)
        assert teacher.experiment.agents[1].c == pytest.approx(0.5**0.5)
