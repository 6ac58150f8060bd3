"""Building bandits and agents through the editors."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QLabel, QSlider, QWidget

import banditgui
from banditgui.state.presets import PRESETS
from core.agents.catalogue import AGENTS
from core.bandits.drifts import DRIFTS
from core.bandits.laws import LAWS
from tests.gui.driving import LEFT, TESTBED, along, cells, click, curves, drag, edit_cell, pick, pump, type_into


def test_variance_and_sd_follow_each_other(teacher):
    table = teacher.editor("Bandit").arms.table
    edit_cell(table, 0, 2, "9")
    assert cells(table)[0] == ["A", "1", "9", "3"]
    edit_cell(table, 0, 3, "0,5")
    assert cells(table)[0] == ["A", "1", "0.25", "0.5"]


@pytest.mark.parametrize(
    ("column", "typed", "cause"), [(2, "-1", "variance"), (1, "lots", "not a number"), (1, "1e13", "1e+12")]
)
def test_a_bad_cell_gets_a_message_and_changes_nothing(teacher, column, typed, cause):
    before, table = teacher.experiment, teacher.editor("Bandit").arms.table
    edit_cell(table, 1, column, typed)
    assert "Arm B" in teacher.notice and cause in teacher.notice
    assert teacher.experiment == before
    assert cells(table)[1] == ["B", "2", "4", "2"]


def test_a_bad_setting_gets_a_message_that_the_next_good_one_clears(teacher):
    field = teacher.control("agents.1.epsilon")
    type_into(field, "10")
    assert "epsilon: must be a number from 0 to 1" in teacher.notice
    assert field.text() == "0.1"
    type_into(field, "1/6")
    assert (teacher.notice, teacher.experiment.agents[0].epsilon) == ("", 1 / 6)


def test_arms_are_added_and_removed_but_never_the_last(teacher):
    panel = teacher.editor("Bandit")
    click(panel.add_button)
    panel.arms.table.selectRow(0)
    click(panel.remove_button)
    assert teacher.experiment.bandit.arm_names == ["B", "C", "3"]
    for _ in range(3):
        click(panel.remove_button)
    assert (teacher.experiment.bandit.arm_names, teacher.notice) == (["B"], "A bandit needs at least one arm.")


def test_a_random_testbed_and_a_table_turn_into_each_other(teacher):
    panel = teacher.editor("Bandit")
    pick(panel.source_combo, "Random")
    type_into(teacher.control("bandit.arms"), 7)
    assert teacher.experiment.bandit.arms == 7
    drawn = next(iter(banditgui.trace(teacher.experiment).values())).means[0]
    pick(panel.source_combo, "Arms listed")
    assert [arm.mean for arm in teacher.experiment.bandit.listed] == pytest.approx(drawn, abs=0.005)


@pytest.mark.parametrize("listed", [True, False])
def test_every_law_and_drift_can_be_picked(open_window, teacher, listed):
    teacher = teacher if listed else open_window(TESTBED)
    panel = teacher.editor("Bandit")
    for law in LAWS.values():
        pick(teacher.control("bandit.law", QComboBox), law.title)
        for drift in DRIFTS.values():
            pick(teacher.control("bandit.drift", QComboBox), drift.title)
            bandit = teacher.settle().experiment.bandit
            assert (teacher.notice, type(bandit.drift), bandit.phases[0].payouts[0].law) == ("", drift, law)
            assert len(panel.preview.chart.figure.marks) == bandit.arm_count
            assert len(curves(teacher.page.plots()[2])) == 2


def test_one_arm_can_have_a_law_of_its_own(teacher):
    arms = teacher.editor("Bandit").arms
    arms.table.setCurrentIndex(arms.model.index(2, 1))
    for law in LAWS.values():
        pick(arms.law_combo, law.title)
        assert [payout.law for payout in teacher.experiment.bandit.phases[0].payouts] == [LAWS["normal"]] * 2 + [law]
    type_into(arms.fields["values"], "0, 10, 100")
    type_into(arms.fields["weights"], "1/2 1/4 1/4")
    assert cells(arms.table)[2][1] == "27.5"


def test_a_schedule_is_edited_in_the_window(teacher):
    panel = teacher.editor("Bandit")
    pick(teacher.control("bandit.drift", QComboBox), "Scheduled")
    schedule = panel.schedule
    type_into(schedule.after_field, 20)
    edit_cell(schedule.arms.table, 0, 1, "9")
    click(schedule.add_button)
    edit_cell(schedule.arms.table, 1, 3, "7")
    first, second = teacher.experiment.bandit.drift.changes
    assert (first.after, first.means, second.after, second.arms[1].sd) == (20, (9, 2, 1), 40, 7)
    assert curves(teacher.settle().page.plots()[0])["best possible"][19:21].tolist() == [2, 9]
    type_into(schedule.after_field, 5)
    assert "steps must rise" in teacher.notice
    click(panel.add_button)
    assert len(teacher.experiment.bandit.drift.changes[0].means) == 4
    click(schedule.remove_button)
    click(schedule.remove_button)
    assert teacher.experiment.bandit.drift is None


def test_a_paste_goes_to_the_scheduled_change_that_has_the_focus(teacher):
    panel, arms = teacher.editor("Bandit"), teacher.experiment.bandit.arms
    pick(teacher.control("bandit.drift", QComboBox), "Scheduled")
    panel.schedule.arms.table.setFocus()
    for text in ("7\n8\n9", "1\n2"):
        QApplication.clipboard().setText(text)
        teacher.press("Ctrl+V")
    assert "each of the 3 arms, not 2" in teacher.notice
    assert (teacher.experiment.bandit.arms, teacher.experiment.bandit.drift.changes[0].means) == (arms, (7, 8, 9))


def test_a_law_with_settings_of_its_own_shows_where_to_type_them(teacher):
    panel = teacher.editor("Bandit")
    pick(teacher.control("bandit.law", QComboBox), "Listed values")
    type_into(panel.arms.fields["values"], "1 2 6")
    assert teacher.experiment.bandit.arms[0].values == (1, 2, 6)


def test_arms_are_pasted_from_a_spreadsheet(teacher):
    QApplication.clipboard().setText("SD\tName\tMean\r\n0,5\t=1+1\t10\r\n2\t<b>\t20,5\r\n")
    panel = teacher.editor("Bandit")
    click(panel.paste_button)
    assert cells(panel.arms.table) == [["=1+1", "10", "0.25", "0.5"], ["<b>", "20.5", "4", "2"]]
    QApplication.clipboard().setText("nothing useful")
    teacher.press("Ctrl+V")
    assert "no numbers" in teacher.notice
    assert teacher.experiment.bandit.arm_count == 2


def test_every_kind_of_agent_is_in_the_menu_with_its_form_help_and_picture(teacher):
    teacher.editor("Bandit")
    pick(teacher.control("bandit.law", QComboBox), "Bernoulli")
    page = teacher.view("One run")
    click(page.side_box)
    teacher.session.playhead.seek(9)
    for title in [title for group in PRESETS.values() for title in group]:
        teacher.add_agent(title)
        agent, panel = teacher.settle().experiment.agents[-1], teacher.sidebar.agents
        assert {field.path.split(".")[2] for field in panel.form.rows} == dict(agent.form()).keys()
        assert all(row.findChildren(QLabel)[-1].text() for row in panel.form.rows.values())
        assert panel.formula.text() and agent.source in panel.source.text()
        assert page.cards[0].explanation.text.startswith("Step 9. ")
        assert not page.grab().isNull()
    assert {agent.kind for agent in teacher.experiment.agents} == AGENTS.keys() - {"python"}


def test_agents_are_duplicated_renamed_hidden_and_removed(teacher):
    panel = teacher.editor("Agents")
    click(panel.duplicate_button)
    assert panel.list.item(2).text() == "ε-greedy (ε = 0.1) #2"
    type_into(panel.name_field, "<b>twin</b>")
    assert list(curves(teacher.settle().page.plots()[1])) == ["ε = 0.1", "UCB", "<b>twin</b>"]
    tick = panel.list.visualItemRect(panel.list.item(1))
    QTest.mouseClick(panel.list.viewport(), LEFT, pos=QPoint(tick.left() + 10, tick.center().y()))
    assert [card.heading.text for card in teacher.settle().page.cards] == ["ε-greedy (ε = 0.1)", "<b>twin</b>"]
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
    assert "unbounded" in teacher.page.cards[2].message.text()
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


def test_dragging_a_violin_moves_its_mean_or_its_spread(teacher):
    chart, best = teacher.sidebar.violins.chart, []

    def look():
        best.append(curves(teacher.settle().page.plots()[0])["best possible"][0])

    drag(chart.viewport(), [chart.pixel_at(1, level) for level in (1, 3, 5)], lambda: (teacher.settle(), look()))
    assert best == pytest.approx([3, 5], abs=0.11)
    drag(chart.viewport(), [chart.pixel_at(3, 4), chart.pixel_at(3, 6.5)])
    third = teacher.experiment.bandit.listed[2]
    assert (third.mean, third.sd) == (1.5, pytest.approx(2, abs=0.11))
    teacher.press("Ctrl+Z", "Ctrl+Z")
    assert teacher.experiment == banditgui.load(teacher.file)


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


def test_typing_a_name_into_a_cell_fires_no_shortcut(teacher):
    table = teacher.editor("Bandit").arms.table
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(0, 0)).center())
    teacher.press("H", "D", "T", "Return")
    assert teacher.experiment.bandit.arm_names[0] == "hdt"
    assert (teacher.experiment.seed, teacher.session.view.hide_truth, teacher.session.look.theme.title) == (
        0,
        False,
        "Light",
    )


@pytest.mark.parametrize("drift", DRIFTS.values())
def test_the_bandit_panel_scrolls_and_squeezes_nothing(teacher, drift):
    panel = teacher.editor("Bandit")
    pick(teacher.control("bandit.drift", QComboBox), drift.title)
    pump(0.1)
    for part in [part for part in panel.findChildren(QWidget) if part.isVisible() and part.layout()]:
        assert part.height() >= part.layout().minimumSize().height(), part


@pytest.mark.parametrize(
    ("rows", "outcome"),
    [
        ("c\t9\nA\t7\nB\t8", (7, 8, 9)),
        ("C\t9\t4\nA\t7\t4\nB\t8\t4", (7, 8, 9)),
        ("x\t9\ny\t7\nz\t8", (9, 7, 8)),
        ("C\t9\nA\t7\nD\t8", "none is named B"),
    ],
)
def test_named_rows_pasted_into_a_change_go_to_their_own_arms(teacher, rows, outcome):
    panel = teacher.editor("Bandit")
    pick(teacher.control("bandit.drift", QComboBox), "Scheduled")
    panel.schedule.arms.table.setFocus()
    QApplication.clipboard().setText(rows)
    teacher.press("Ctrl+V")
    assert [row[0] for row in cells(panel.schedule.arms.table)] == ["A", "B", "C"]
    means = tuple(teacher.experiment.bandit.phases[1].means)
    assert outcome in teacher.notice and means == (1.5, 2, 1) if isinstance(outcome, str) else means == outcome


def test_leaving_listed_arms_for_a_testbed_says_how_to_get_them_back(teacher):
    arms = teacher.experiment.bandit.arms
    pick(teacher.editor("Bandit").source_combo, "Random testbed")
    assert "Undo brings back" in teacher.notice
    teacher.press("Ctrl+Z")
    assert teacher.experiment.bandit.arms == arms
