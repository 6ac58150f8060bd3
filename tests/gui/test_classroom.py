"""One run step by step, play by hand, hidden true values, lessons and the projector."""

import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QLabel,
    QLineEdit,
    QSlider,
    QWidget,
)

import banditgui
from banditgui.charts.chart import Chart
from banditgui.figures.figure import Area, Dots, Segments
from banditgui.state.gallery import gallery
from banditgui.theme.look import THEMES
from banditgui.widgets.arm_table import ArmTable
from tests.gui.driving import SMALL, TESTBED, choose, click, click_at, curves, pump, rows_of, type_into, wait_until


def state_of(card):
    overlay = card.picture.chart.overlay
    return card.explanation.text, overlay.highlight, {row.label: row.values.tolist() for row in overlay.footers}


def test_each_step_is_explained_and_stepping_back_returns_the_same_state(teacher):
    card = teacher.view("One run").cards[0]
    trace = banditgui.trace(teacher.experiment)["ε-greedy (ε = 0.1)"]
    forwards = []
    for step in range(1, 13):
        teacher.press("Right")
        text, pulled, rows = state_of(card)
        assert (text, pulled) == (f"Step {step}. {trace.explain(step)}", trace.arms[step - 1])
        assert (rows["Q"], rows["N"]) == (trace.tables["Q"][step].tolist(), trace.tables["N"][step].tolist())
        forwards.append((state_of(card), card.picture.grab().toImage()))
    for expected in reversed(forwards[:-1]):
        teacher.press("Left")
        assert (state_of(card), card.picture.grab().toImage()) == expected
    marked = card.history.chart.figure.strip.marked_steps
    assert marked.tolist() == [step for step in range(1, 61) if ": explore." in trace.explain(step)]


def test_the_best_median_and_worst_runs_are_those_of_the_average(teacher):
    page = teacher.view("One run")
    regrets = np.sort(banditgui.run(teacher.experiment).agents["ε-greedy (ε = 0.1)"].scores["regret"])
    for name, expected in (("best", regrets[0]), ("median", regrets[20]), ("worst", regrets[-1])):
        click(page.rank_buttons[name])
        assert teacher.settle().page.cards[0].trace.regret[-1] == expected


def test_a_low_window_shows_the_history_or_the_histogram(teacher):
    page = teacher.view("One run")

    def shown():
        pump(0.05)
        assert page.history_box.isChecked() == page.cards[0].history.isVisible()
        return page.cards[0].history.isVisible(), page.histogram.isVisible()

    assert shown() == (True, True)
    teacher.window.resize(1280, 620)
    assert shown() == (False, True)
    click(page.history_box)
    assert shown() == (True, False)
    click(page.histogram_box)
    teacher.window.resize(1280, 720)
    assert shown() == (True, True)


def test_a_click_on_the_histogram_opens_a_run_from_that_bar(teacher):
    page = teacher.view("One run")
    bars = [mark for mark in page.histogram.chart.figure.marks if isinstance(mark, Area)]
    assert sum(bar.y.max() for bar in bars) == 40
    bar, opened = max(bars, key=lambda bar: bar.y.max()), set()
    for _ in range(int(bar.y.max())):
        click_at(page.histogram.chart, bar.x.mean(), 0.5)
        assert bar.x.min() <= teacher.settle().page.cards[0].trace.regret[-1] <= bar.x.max()
        opened.add(teacher.session.run)
    assert len(opened) == bar.y.max()


def test_a_run_too_long_to_keep_whole_is_exact_wherever_the_playhead_rests(open_window):
    text = 'runs = 1\nsteps = 900\n[bandit]\narms = 1000\n[[agents]]\nkind = "epsilon-greedy"\n[view]\npaused = true'
    teacher = open_window(text)
    card = teacher.view("One run").cards[0]
    (trace,) = banditgui.trace(teacher.experiment).values()
    teacher.session.playhead.seek(701)
    wait_until(lambda: card.explanation.text == f"Step 701. {trace.explain(701)}")


def test_a_game_hides_the_truth_until_the_reveal(teacher):
    page = teacher.view("Play")
    type_into(page.budget_field, 5)
    click(page.buttons[0])
    teacher.press("2", "2")
    click_at(page.picture.chart, 3, page.game.rewards[0])
    game = page.game
    assert game.arms == [0, 1, 1, 2]
    assert rows_of(page.table)[0] == ["Arm", "Q", "N"]
    assert rows_of(page.table)[2] == ["2", f"{np.mean(game.rewards[1:3]):z.2f}".replace("-", "−"), "2"]
    assert all(isinstance(mark, Dots) for mark in page.picture.chart.figure.marks)
    assert not teacher.sidebar.violins.chart.figure.marks and not page.scores.isVisible()
    assert not teacher.editor("Bandit").arms.isVisible()
    teacher.press("1", "1")
    assert len(game.arms) == 5 and not page.buttons[0].isEnabled()

    click(page.reveal_button)
    truth = game.truth.means[:, 0]
    assert sorted(truth) == [1, 1.5, 2]
    scores = {row[0]: row[1:] for row in rows_of(teacher.settle().page.scores)}
    assert scores.keys() == {"You", "ε-greedy (ε = 0.1)", "UCB (c = 2)"}
    assert float(scores["You"][1]) == (2 - truth[game.arms]).sum()
    assert rows_of(page.table)[0] == ["Arm", "q*", "Q", "N"]


def test_a_game_can_be_given_more_pulls(teacher):
    page = teacher.view("Play")
    type_into(page.budget_field, 3)
    teacher.window.setFocus()
    teacher.press("1", "2", "3")
    before = page.game
    type_into(page.budget_field, 5)
    assert (page.game.rewards, page.game.bandit, page.game.left) == (before.rewards, before.bandit, 2)
    type_into(page.budget_field, 1)
    assert (page.game.rewards, page.game.left) == (before.rewards, 0)


def test_each_new_game_is_a_new_shuffle(teacher):
    page, orders = teacher.view("Play"), set()
    for _ in range(40):
        click(page.new_button)
        orders.add(tuple(page.game.bandit.arm_names))
    assert len(orders) > 1


@pytest.mark.parametrize("text", [SMALL, TESTBED])
def test_hiding_true_values_hides_all_that_gives_them_away(open_window, text):
    teacher = open_window(text + '\n[[agents]]\nkind = "oracle"\n').finish()
    teacher.plot_option("Columns Δ")
    click(teacher.window.truth_box)
    teacher.editor("Bandit")
    for view in ("Compare", "One run", "Who won?"):
        teacher.view(view)
        words = [label.text() for label in teacher.page.findChildren(QLabel) if label.isVisible()]
        for chart in [chart for chart in teacher.window.findChildren(Chart) if chart.isVisible()]:
            figure = chart.figure
            words += [figure.title, figure.caption, figure.y.label, *(row.label for row in chart.overlay.footers)]
            words += [getattr(mark, "label", "") for mark in figure.marks]
            assert view == "Who won?" or not any(isinstance(mark, Area | Segments) for mark in figure.marks)
        words += [
            cell
            for table in teacher.window.findChildren(ArmTable)
            if table.isVisible()
            for row in rows_of(table)
            for cell in row
        ]
        words += [card.explanation.text for card in teacher.page.cards] if view == "One run" else []
        assert re.findall(r"q\*|★|Δ|True rank|optimal|[Rr]egret|best|oracle", " ".join(words)) == []
    assert teacher.page.table.columnCount() == 4
    assert not teacher.sidebar.bandit.source_combo.isVisible()
    teacher.press("H")
    assert "best possible" in curves(teacher.view("Compare").plots()[0])


def test_every_lesson_opens_from_the_gallery_with_its_highlights(open_window):
    teacher = open_window()
    panel = teacher.sidebar.lesson
    assert len(gallery()) == 20
    for number, listing in enumerate(gallery(), 1):
        choose(teacher.transport.lessons_button.menu(), f"{number}. ")
        for stage in range(max(1, len(teacher.experiment.lesson.stages))):
            teacher.session.document.go_to_stage(stage)
            lesson = teacher.experiment.lesson
            assert panel.isVisible() and panel.title.text() == listing.title
            assert panel.question.text() and lesson.answer and not panel.answer.isVisible()
            assert [field.path for field in panel.form.rows] == list(lesson.highlight)
            assert len(teacher.session.playable) == len(teacher.experiment.agents)
    assert teacher.answers.questions == []


def test_a_remote_walks_through_stages_answer_and_lessons(teacher):
    choose(teacher.transport.lessons_button.menu(), "4. ")
    runs = [teacher.experiment.runs]
    for _ in range(4):
        teacher.press("PgDown")
        runs.append(teacher.experiment.runs)
    assert runs == [1, 3, 20, 100, 2000]
    teacher.press("PgDown")
    assert "One run is mostly noise" in teacher.sidebar.lesson.answer.toPlainText()
    teacher.press("PgDown")
    assert teacher.experiment.title == "How much to explore"
    teacher.press("PgUp")
    assert (teacher.experiment.title, teacher.experiment.runs) == ("Why average?", 2000)
    choose(teacher.transport.lessons_button.menu(), "11. ")
    teacher.press("PgDown", "PgDown", "PgUp")
    assert teacher.session.playhead.step == 1


def test_a_teacher_writes_a_lesson_and_it_opens_again(teacher):
    click(teacher.editor("Lesson").edit_button)
    dialog = teacher.window.findChild(QDialog)
    dialog.notes.setPlainText("**Bold**, and <b>not</b>")
    dialog.question.setPlainText("Who wins?")
    dialog.highlights.findItems("UCB (c = 2): c", Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Checked)
    click(dialog.buttons.button(QDialogButtonBox.StandardButton.Close))
    path = teacher.save_as("mine.toml")
    teacher.press("Ctrl+N")
    teacher.open(path)
    panel = teacher.sidebar.lesson
    assert (panel.notes.toPlainText(), panel.question.text()) == ("Bold, and <b>not</b>", "Who wins?")
    assert teacher.control("agents.2.c").text() == "2"


def test_presenting_puts_the_editors_away_and_sets_large_type(teacher):
    choose(teacher.transport.lessons_button.menu(), "5. ")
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


def test_themes_repaint_the_plots(teacher):
    papers = []
    for _ in THEMES:
        teacher.press("T")
        papers.append(teacher.settle().page.plots()[0].chart.grab().toImage().pixelColor(2, 2).name())
    assert papers == ["#1e242e", "#000000", "#ffffff"]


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
            on_plot = control.parent().inherits("PlotCard")  # the plot itself takes the keys for those
            assert on_plot or control.focusPolicy() & Qt.FocusPolicy.TabFocus, control


def test_the_shortcut_sheet_lists_the_keys(teacher):
    teacher.press("F1")
    sheet = teacher.window.findChild(QDialog)
    text = " ".join(label.text() for label in sheet.findChildren(QLabel))
    assert all(words in text for words in ("Play or pause", "Space", "PgDown", "Hide true values", "Ctrl+Z"))
    assert sheet.width() <= 1280 and sheet.height() <= 720


def test_the_truth_stays_hidden_in_the_next_stage_and_lesson(teacher):
    choose(teacher.transport.lessons_button.menu(), "4. ")
    teacher.press("H")
    for _ in range(6):
        teacher.press("PgDown")
        assert teacher.session.view.hide_truth
    assert teacher.experiment.title == "How much to explore"


def test_with_the_truth_hidden_an_axis_knows_only_the_rewards_seen(open_window):
    teacher = open_window(SMALL.replace("mean = 1.5", "mean = 500").replace("epsilon-greedy", "round-robin"))
    page = teacher.view("One run")
    click(page.side_box)
    teacher.press("H", "Right", "Right")
    card = teacher.settle().page.cards[0]
    assert max(plot.chart.lay_out().frame.y.high for plot in (card.picture, card.history)) < 20
    teacher.press("Right")
    assert card.picture.chart.lay_out().frame.y.high > 490


def test_a_remote_reveals_a_game_and_each_stages_own_answer(teacher):
    choose(teacher.transport.lessons_button.menu(), "13. ")
    page = teacher.view("Play")
    teacher.press("1", "PgDown")
    assert page.revealed and teacher.session.document.stage == 0
    teacher.press("PgDown")
    assert "misses the change" in teacher.sidebar.lesson.answer.toPlainText()
    teacher.press("PgDown", "PgDown")
    assert "pessimism" in teacher.sidebar.lesson.answer.toPlainText()


def test_one_run_can_be_read_at_means_near_a_million(open_window):
    text = 'runs = 1\nsteps = 50\n[bandit]\nsd = 0.01\narms = [1e6, 1000000.01]\n[[agents]]\nkind = "ucb"\nc = 0.02'
    card = open_window(text).finish().view("One run").cards[0]
    for plot in (card.picture, card.history):
        assert 999_999 < plot.chart.lay_out().frame.y.low < plot.chart.lay_out().frame.y.high < 1_000_001


def test_highlights_stay_with_their_agents_when_one_is_removed(open_window):
    teacher = open_window(SMALL + '[lesson]\nhighlight = ["agents.1.epsilon", "agents.2.c", "seed"]')
    click(teacher.editor("Agents").remove_button)
    assert teacher.experiment.lesson.highlight == ("agents.1.c", "seed")


STAGES = """
[lesson]
highlight = ["agents.2.c"]
[[lesson.stages]]
highlight = ["agents.1.epsilon", "agents.2.c"]
[[lesson.stages]]
[[lesson.stages]]
agents = [{ kind = "greedy" }, { kind = "ucb" }]
"""


@pytest.mark.parametrize(
    ("stage", "highlights"),
    [
        (0, ["agents.1.c", "agents.1.c", "agents.2.c"]),
        (2, ["agents.1.epsilon agents.2.c", "agents.2.c", "agents.1.c"]),
    ],
)
def test_highlights_of_every_stage_stay_with_their_agents(open_window, stage, highlights):
    teacher = open_window(SMALL + STAGES)
    document = teacher.session.document
    document.go_to_stage(stage)
    click(teacher.editor("Agents").remove_button)
    assert [" ".join(document.whole.at_stage(index).lesson.highlight) for index in range(3)] == highlights


def test_the_doctors_rewards_are_drawn_once_and_its_constant_step_is_written_as_one(teacher):
    choose(teacher.transport.lessons_button.menu(), "11. ")
    card = teacher.settle().page.cards[0]
    for step in range(1, 7):
        teacher.press("PgDown")
        dots = [mark for mark in card.picture.chart.overlay.marks if isinstance(mark, Dots) and mark.shape != "diamond"]
        assert len({x for mark in dots for x in mark.x}) == step
        assert " + 0.5 × (" in card.explanation.text
