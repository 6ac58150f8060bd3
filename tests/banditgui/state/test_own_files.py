"""Students' own agents, in the window."""

import pytest

from tests.banditgui.driving import SMALL, choose, click, curves, pick, pump, rows_of, type_into, wait_until

STUBBORN = """class Agent:
    def __init__(self, arms, rng, arm=0):
        self.arm = arm

    def choose(self, t):
        return self.arm

    def learn(self, arm, reward):
        pass
"""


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
    teacher.run_view("details")
    teacher.press("3")
    assert "B = choose(60)" in teacher.settle().page.narration.accessibleName()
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
    assert "stubborn" in teacher.view("Who won?").left_out.message.text()
    teacher.answers.path = teacher.folder / "report.html"
    choose(teacher.window.export_menu, "Report")
    teacher.settle()
    assert "Left out: stubborn" in teacher.notice and "Left out: stubborn" in teacher.answers.path.read_text("utf-8")
    click(teacher.view("Study").start_button)
    assert (
        len(teacher.settle().session.exhibit.study) == 2 and "ZeroDivisionError" in teacher.page.left_out.message.text()
    )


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


def test_a_replay_that_is_not_the_averaged_run_says_so(teacher, agent_file):
    card = teacher.run_view("details").cards[2]
    assert not card.warning.isVisible()
    from_the_clock = "import time\n" + STUBBORN.replace("return self.arm", "return hash(str(time.time_ns())) % 3")
    agent_file.write_text(from_the_clock)
    wait_until(card.warning.isVisible)
    assert "not the run that was averaged" in card.warning.text()


def test_a_failed_agent_can_be_tried_again(teacher, agent_file):
    data = teacher.folder / "arm.txt"
    agent_file.write_text(STUBBORN.replace("self.arm = arm", f"self.arm = int(open({str(data)!r}).read())"))
    wait_until(teacher.page.left_out.retry_button.isVisible)
    data.write_text("1")
    click(teacher.page.left_out.retry_button)
    assert final_regret(teacher.settle()) == 0 and not teacher.page.left_out.isVisible()
