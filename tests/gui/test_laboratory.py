"""Studies, the leaderboard and students' own agents, in the window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import banditgui
from banditgui.figures.figure import Dots, Segments
from tests.gui.driving import SMALL, choose, click, click_at, curves, pick, pump, rows_of, type_into, wait_until

STUBBORN = """class Agent:
    def __init__(self, arms, rng, arm=0):
        self.arm = arm

    def choose(self, t):
        return self.arm

    def learn(self, arm, reward):
        pass
"""


def points(page):
    return [mark for mark in page.picture.chart.figure.marks if isinstance(mark, Dots)]


def test_a_study_is_set_up_by_hand_and_a_point_opens_in_compare(teacher):
    page = teacher.view("Study")
    editor = page.editors[0]
    pick(editor.key_combo, "ε")
    pick(editor.spacing_combo, "Log")
    for field, value in ((editor.first, "1%"), (editor.last, 1), (editor.count, 3), (page.from_field, 31)):
        type_into(field, value)
    pick(page.score_combo, "Total regret")
    (dots,) = points(teacher.settle().page)
    expected = banditgui.study(teacher.experiment)["ε-greedy"]
    assert (dots.x.tolist(), dots.y.tolist()) == ([0.01, 0.1, 1], expected.means["regret"].tolist())
    bars = next(mark for mark in page.picture.chart.figure.marks if isinstance(mark, Segments))
    assert bars.y1 - dots.y == pytest.approx(2.0227 * expected.errors["regret"], rel=1e-4)

    click_at(page.picture.chart, 1, dots.y[2])
    regret = curves(teacher.settle().page.plot_cards["regret"])["ε = 1"]
    assert regret[-1] - regret[29] == pytest.approx(dots.y[2])


def test_a_setting_of_the_bandit_can_be_swept(teacher):
    page = teacher.view("Study")
    pick(page.subject_combo, "A setting of the bandit")
    type_into(teacher.settle().page.editors[0].values_field, "0.1 1 3")
    assert [dots.x.tolist() for dots in points(teacher.settle().page)] == [[0.1, 1, 3]] * 2
    assert page.picture.chart.figure.x.label.startswith("Gap")
    type_into(page.editors[0].values_field, "-1")
    assert "value 1: must be" in teacher.settle().page.picture.chart.figure.message


def test_points_appear_as_they_finish_and_the_study_can_be_stopped(open_window):
    values = ", ".join(str(number / 200) for number in range(200))
    sweep = f'sweep = {{ key = "epsilon", values = [{values}] }}'
    teacher = open_window(f'[[agents]]\nkind = "epsilon-greedy"\n{sweep}\n[view]\ntab = "study"')
    status = teacher.window.status
    wait_until(lambda: status.isVisible() and points(teacher.page) and np.isfinite(points(teacher.page)[0].y).any())
    click(status.stop_button)
    assert not teacher.busy()
    assert np.isnan(points(teacher.settle().page)[0].y).any()


def test_the_leaderboard_says_when_agents_cannot_be_told_apart(open_window):
    twins = SMALL.replace("epsilon-greedy", 'oracle"\n[[agents]]\nname = "<b>"\nkind = "oracle')
    page = open_window(twins).view("Who won?")
    assert [(row[0], row[-1]) for row in rows_of(page.table)] == [
        ("oracle", "leads"),
        ("<b>", "cannot be told from the leader"),
        ("UCB (c = 2)", "clearly behind"),
    ]
    assert page.headline.text().startswith("No clear winner")


@pytest.fixture
def agent_file(teacher):
    teacher.answers.path = path = teacher.folder / "stubborn.py"
    path.write_text(STUBBORN)
    teacher.add_agent("Your own agent")
    return path


def final_regret(teacher):
    found = [
        values[-1]
        for label, values in curves(teacher.page.plot_cards["regret"]).items()
        if label == "stubborn" and len(values) == 60
    ]
    return found[0] if found else None


def test_an_own_agent_competes_gets_sliders_and_reloads(teacher, agent_file):
    assert final_regret(teacher.settle()) == 60
    type_into(teacher.control("agents.3.settings.arm"), 2)
    assert final_regret(teacher.settle()) == 30
    agent_file.write_text(STUBBORN.replace("return self.arm", "return self.arm - 1"))
    wait_until(lambda: final_regret(teacher) == 0)
    teacher.press("End")
    assert "choose(60) returned 1" in teacher.view("One run").cards[2].explanation.text
    assert rows_of(teacher.view("Who won?").table)[0][0].startswith("stubborn")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("return 1 / 0", "line 6: ZeroDivisionError"),
        ("return 3", "line 6: choose() returned 3"),
        ("while True: pass", "line 6: still running"),
    ],
)
def test_a_faulty_own_agent_is_reported_and_the_others_play_on(teacher, agent_file, line, cause):
    agent_file.write_text(STUBBORN.replace("return self.arm", line))
    wait_until(lambda: cause in teacher.sidebar.agents.problem.text())
    assert list(curves(teacher.settle().page.plot_cards["regret"])) == ["ε = 0.1", "UCB"]


def test_a_saved_experiment_runs_no_code_until_the_file_is_chosen(teacher, agent_file):
    path = teacher.settle().save_as("with-code.toml")
    teacher.press("Ctrl+N")
    teacher.open(path)
    panel = teacher.settle().editor("Agents")
    assert final_regret(teacher) is None and "stubborn.py" in panel.problem.text()
    assert panel.choose_button.isVisible() and "stubborn.py does not run until" in teacher.notice
    teacher.answers.path = agent_file
    click(teacher.window.notice.offer_button)
    assert final_regret(teacher.settle()) == 60


def test_a_fault_in_a_study_is_not_blamed_on_an_own_agent(teacher, agent_file):
    page = teacher.view("Study")
    pick(page.subject_combo, "A setting of the bandit")
    type_into(page.from_field, 50)
    type_into(teacher.transport.fields["steps"], 40)
    assert "from 1 to steps" in teacher.settle().page.picture.chart.figure.message
    assert not page.left_out.isVisible()


def test_the_template_plays_at_once(teacher):
    teacher.answers.path = teacher.folder / "mine.py"
    teacher.add_agent("New agent from the template")
    assert "class Agent" in teacher.answers.path.read_text(encoding="utf-8")
    assert len(curves(teacher.settle().page.plot_cards["regret"])["mine"]) == 60


def test_a_faulty_own_agent_is_named_wherever_it_is_left_out(teacher, agent_file):
    agent_file.write_text(STUBBORN.replace("return self.arm", "return 1 / 0"))
    wait_until(teacher.sidebar.agents.problem.text)
    assert "stubborn" in teacher.view("Who won?").left_out.text()
    teacher.answers.path = teacher.folder / "report.html"
    choose(teacher.window.menus.export, "Report")
    assert "Left out: stubborn" in teacher.notice and "Left out: stubborn" in teacher.answers.path.read_text("utf-8")
    click(teacher.view("Study").start_button)
    assert len(points(teacher.settle().page)) == 2 and "ZeroDivisionError" in teacher.page.left_out.text()


def test_typed_sweeps_survive_a_look_at_the_bandits_and_its_values_fit_the_law(open_window):
    sweep = 'sweep = { key = "epsilon", values = [0, 0.3] }'
    coins = '[bandit]\nlaw = "bernoulli"\narms = [0.7, 0.5]'
    teacher = open_window(f'runs = 9\nsteps = 9\n{coins}\n[[agents]]\nkind = "epsilon-greedy"\n{sweep}')
    page = teacher.view("Study")
    pick(page.subject_combo, "A setting of the bandit")
    assert points(teacher.settle().page)[0].x.max() == 0.5
    pick(page.subject_combo, "A setting of each agent")
    assert points(teacher.settle().page)[0].x.tolist() == [0, 0.3]


def test_mending_one_agents_sweep_brings_back_all_the_curves(teacher):
    page = teacher.view("Study")
    click(page.start_button)
    type_into(teacher.settle().page.editors[0].values_field, "5")
    type_into(teacher.transport.fields["seed"], 1)
    assert "ε-greedy, values[1]: epsilon" in teacher.settle().page.picture.chart.figure.message
    type_into(page.editors[0].values_field, "0.5")
    assert len(points(teacher.settle().page)) == 2


def test_a_running_study_survives_a_look_elsewhere_but_is_not_restarted_from_there(open_window):
    sweep = 'sweep = { key = "epsilon", values = [0.1, 0.2] }'
    teacher = open_window(f'steps = 1000000\n[[agents]]\nkind = "epsilon-greedy"\n{sweep}\n[view]\ntab = "study"')
    worker = teacher.session.study.worker
    wait_until(lambda: worker.share > 0)
    teacher.tab(teacher.window.tabs, "Play")
    assert worker.busy and worker.share > 0
    type_into(teacher.transport.fields["seed"], 1)
    assert not worker.busy


def test_one_broken_file_does_not_stop_another_from_reloading(teacher, agent_file):
    teacher.answers.path = other = teacher.folder / "other.py"
    other.write_text(STUBBORN)
    teacher.add_agent("Your own agent")
    other.write_text("class Agent(")
    agent_file.write_text(STUBBORN.replace("return self.arm", "return 1"))
    wait_until(lambda: final_regret(teacher) == 0 and "other.py, line 1" in teacher.notice)


def test_a_chosen_file_survives_an_undo_and_a_misspelt_setting_is_named(open_window, tmp_path):
    teacher = open_window(SMALL + '[[agents]]\nkind = "python"\nfile = "stubborn.py"\nsettings = { amr = 2 }')
    type_into(teacher.transport.fields["seed"], 1)
    (tmp_path / "stubborn.py").write_text(STUBBORN)
    teacher.window.open_any(tmp_path / "stubborn.py")
    assert 'did you mean "arm"' in teacher.notice
    teacher.press("Ctrl+Z")
    wait_until(lambda: teacher.experiment.agents[2].program)
    teacher.open(teacher.file)
    pump(0.4)
    assert teacher.experiment.agents[2].program is None


def test_a_range_survives_its_ends_meeting_while_it_is_typed(teacher):
    editor = teacher.view("Study").editors[0]
    pick(editor.key_combo, "ε")
    pick(editor.spacing_combo, "Linear")
    for field, value in ((editor.count, 3), (editor.last, 0.2), (editor.first, 0.2), (editor.last, 0.4)):
        type_into(field, value)
    assert teacher.experiment.agents[0].sweep.values == (0.2, 0.3, 0.4)
    for value in (1, 2):
        type_into(editor.count, value)
    assert teacher.experiment.agents[0].sweep.values == (0.2, 0.4)


def test_each_edit_of_a_range_builds_on_the_last_before_any_result_is_in(teacher):
    editor = teacher.view("Study").editors[0]
    pick(editor.key_combo, "ε")
    pick(editor.spacing_combo, "Linear")
    type_into(editor.count, 3)
    teacher.settle()
    for _ in range(4):  # a key that is held down
        QTest.keyClick(editor.count, Qt.Key.Key_Up)
    assert len(teacher.experiment.agents[0].sweep.values) == 7


def test_files_of_one_name_return_to_their_own_agents_in_any_order(teacher):
    paths = [teacher.folder / team / "agent.py" for team in ("team-1", "team-2")]
    for path in paths:
        path.parent.mkdir()
        path.write_text(STUBBORN)
        teacher.answers.path = path
        teacher.add_agent("Your own agent")
    saved = teacher.settle().save_as("teams.toml")
    teacher.press("Ctrl+N")
    teacher.open(saved)
    for path in reversed(paths):
        teacher.select_agent(3)
        teacher.answers.path = path
        click(teacher.sidebar.agents.choose_button)
    found = [(agent.file, agent.program.path) for agent in teacher.experiment.agents[2:]]
    assert found == [(f"{path.parent.name}/agent.py", path.resolve()) for path in paths]
