"""One run, acted out."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSlider

import banditgui
from banditgui.scene.thought import die_face, verdict
from banditgui.state.playhead import Beat
from core.spec.experiment import STORIES
from core.spec.script import with_step
from tests.banditgui.driving import (
    LEFT,
    SMALL,
    along,
    choose,
    click,
    curves,
    drag,
    in_view,
    menu_actions,
    pick,
    pump,
    type_into,
    wait_until,
)
from tests.helpers import KINDS

EXERCISE = [(1, -1), (2, 1), (2, -2), (2, 2), (3, 0)]


def on_coins(kind, story="casino", arms="[0.2, 0.7, 0.5]"):
    return f"""
story = "{story}"
runs = 3
steps = 12
bandit = {{ law = "bernoulli", arms = {arms} }}
agents = [{{ kind = "{kind}" }}]
view = {{ tab = "run", paused = true, run = 2 }}
"""


def click_arm(stage, arm, lane=0):
    row = stage.plans()[lane].row
    QTest.mouseClick(stage, LEFT, pos=QPoint(round(row.x(arm)), round(row.floor) - 5))
    pump()


@pytest.mark.parametrize("kind", KINDS)
def test_what_the_scene_shows_is_the_trace_beat_by_beat(open_window, kind):
    teacher = open_window(on_coins(kind)).settle()
    page, (trace,) = teacher.page, banditgui.trace(teacher.experiment, 2).values()
    for step in range(1, 13):
        for beat in Beat:
            teacher.press("Right")
            shown, learnt = page.followed, step if beat == Beat.LEARN else step - 1
            assert (shown.step, shown.beat, shown.arm) == (step, beat, trace.arms[step - 1])
            assert shown.reward == (None if beat == Beat.CHOOSE else trace.rewards[step - 1])
            assert shown.total == trace.rewards[: step - 1 if beat == Beat.CHOOSE else step].sum()
            for name in shown.agent.shown:
                assert shown.table[name].tolist() == trace.tables[name][learnt].tolist()
            assert shown.truth.tolist() == [0.2, 0.7, 0.5] and shown.best.tolist() == [False, True, False]
            assert page.narration.beat == beat and verdict(shown) and not page.grab().isNull()
    assert [pull.arm for pull in page.ribbon.pulls] == trace.arms[-len(page.ribbon.pulls) :].tolist()
    assert teacher.session.playhead.at_end


def test_a_gauge_is_as_tall_as_its_estimate(open_window):
    teacher = open_window(SMALL + 'tab = "run"\nside_by_side = false').finish()
    stage, shown = teacher.page.stage, teacher.page.followed
    (plan,), image, ink = stage.plans(), stage.grab().toImage(), QColor(teacher.session.look.agent_pen(0).colour)
    for arm, value in enumerate(shown.table["Q"]):
        x = round(plan.gauge_x(arm) - plan.gauge_width / 4)
        inked = [y for y in range(round(plan.top), round(plan.bottom)) if image.pixelColor(x, y) == ink]
        share = (plan.bottom - min(inked)) / (plan.bottom - plan.top)
        assert shown.span[0] + share * np.ptp(shown.span) == pytest.approx(value, abs=0.05 * np.ptp(shown.span))


def test_stepping_back_gives_the_same_picture(open_window):
    teacher = open_window(on_coins("thompson-beta")).settle()
    playhead, pictures = teacher.session.playhead, []
    for _ in range(5):
        teacher.press("Right")
        wait_until(lambda: playhead.progress == 1)
        pictures.append(teacher.page.stage.grab().toImage())
    assert pictures[2] != pictures[3] != pictures[4]
    for expected in reversed(pictures[:-1]):
        teacher.press("Left")
        assert teacher.page.stage.grab().toImage() == expected


def test_slow_playback_goes_through_the_beats_and_fast_playback_flows(open_window):
    teacher = open_window(on_coins("ucb").replace("steps = 12", "steps = 2")).settle()
    playhead, seen = teacher.session.playhead, []
    playhead.ticked.connect(lambda: seen.extend((each.step, each.beat) for each in teacher.page.stage.tableaux))
    pick(teacher.transport.speed_combo, "1 step/s")
    teacher.press("Space")
    wait_until(lambda: not playhead.playing)
    assert seen == sorted(seen) and seen[-1] == (2, Beat.LEARN) and {beat for _, beat in seen} > {Beat.LEARN}
    type_into(teacher.transport.fields["steps"], 9000)
    pick(teacher.settle().transport.speed_combo, "100 steps/s")
    teacher.press("Space")
    wait_until(lambda: playhead.step > 30)
    (trace,) = banditgui.trace(teacher.experiment, 2).values()
    pulls = set(zip(trace.arms[: playhead.step], trace.rewards[: playhead.step], strict=True))
    flying = teacher.page.followed.in_the_air
    assert flying and {(arm, reward) for arm, reward, _ in flying} <= pulls and teacher.page.narration.beat is None


@pytest.mark.parametrize("view", ["scene", "swarm"])
def test_nothing_is_painted_once_a_paused_scene_has_come_to_rest(teacher, monkeypatch, view):
    page = teacher.run_view(view)
    scene, paints = page.stage if view == "scene" else page.swarm, []
    teacher.press("Right")
    pump(0.05)
    wait_until(lambda: teacher.session.playhead.progress == 1 and getattr(scene, "settled", True))
    pump(0.1)
    monkeypatch.setattr(scene, "paint", lambda *_: paints.append(1))
    pump(0.3)
    assert paints == []


def test_with_reduced_motion_a_beat_is_shown_at_its_end_at_once(open_window):
    teacher = open_window(on_coins("epsilon-greedy")).settle()
    teacher.session.restyle(replace(teacher.session.look, still=True))
    teacher.settle().press("Right")
    first = teacher.page.stage.grab().toImage()
    wait_until(lambda: teacher.session.playhead.progress == 1)
    assert teacher.page.stage.grab().toImage() == first


def test_a_real_die_shows_one_exactly_when_the_diner_explores(teacher):
    page, faces = teacher.lesson("roll-a-die").settle().page, set()
    for step in range(1, 31):
        teacher.session.playhead.hold_at(step)
        faces.add(face := die_face(page.followed.record))
        assert verdict(page.followed) == ("explore!" if face == 1 else "exploit")
    assert faces == {1, 2, 3, 4, 5, 6}


@pytest.mark.parametrize("story", STORIES)
@pytest.mark.parametrize("arms", [2, 12, 13, 3000])
def test_every_story_plays_with_few_arms_or_many(open_window, story, arms):
    teacher = open_window(on_coins("ucb", story, arms).replace("bernoulli", "normal")).finish()
    (plan,) = teacher.page.stage.plans()
    assert (plan.row.picture > 30) == (arms <= 12) and plan.bottom - plan.top > 100
    assert "12" in teacher.page.narration.text and not teacher.page.grab().isNull()


def test_a_story_gives_its_words_to_the_step_and_to_the_axes(teacher):
    teacher.lesson("optimistic-doctor").settle().press("Right", "Right")
    assert teacher.page.narration.text == "Patient 1 got treatment P and was cured."
    figure = teacher.view("Compare").plot_cards["reward"].chart.figure
    assert (figure.x.label, figure.y.label) == ("Patient", "Benefit")


def test_the_worked_example_marks_the_steps_that_surely_explored_and_shows_the_sum(teacher):
    page = teacher.lesson("worked-example").finish().page
    assert [(pull.arm + 1, pull.surely_explored, pull.scripted) for pull in page.ribbon.pulls] == [
        (arm, step >= 4, True) for step, (arm, _) in enumerate(EXERCISE, 1)
    ]
    assert page.followed.table["Q"] == pytest.approx([-1, 1 / 3, 0, 0])
    teacher.session.playhead.hold_at(4)
    as_a_sum, as_an_update = (equation.text for equation in page.narration.equations)
    assert "1 − 2 + 2" in as_a_sum and "−0.5" in as_an_update


def test_what_if_changes_one_step_and_the_run_and_the_curves_follow(teacher):
    page, before = teacher.run_view("scene"), banditgui.trace(teacher.experiment)["ε-greedy (ε = 0.1)"]
    regret = teacher.session.exhibit.averages[0].curve("regret")
    teacher.session.playhead.hold_at(5)
    other = (page.followed.arm + 1) % 3
    choose(page.what_if_menu, f"What if it had chosen machine {'ABC'[other]}")
    teacher.settle()
    choose(page.what_if_menu, "What if it had paid 0")
    teacher.settle()
    assert (page.followed.step, page.followed.arm, page.followed.reward) == (5, other, 0)
    assert [pull.arm for pull in page.ribbon.pulls[:4]] == before.arms[:4].tolist()
    now = curves(teacher.view("Compare").plot_cards["regret"])["ε = 0.1"]
    assert now[:4].tolist() == regret[:4].tolist() and now[4] - now[3] == pytest.approx((1, 0, 0.5)[other])
    teacher.press("Ctrl+Z", "Ctrl+Z")
    assert teacher.experiment.script == ()


def test_a_click_follows_another_agent_and_a_second_offers_that_arm(teacher):
    page = teacher.run_view("scene")
    click_arm(page.stage, 2, lane=1)
    assert teacher.settle().page.followed.label == "UCB (c = 2)"
    click_arm(page.stage, 2, lane=1)
    menu = QApplication.activePopupWidget()
    assert [action.text() for action in menu.actions()] == ["What if it chose machine C?"]
    menu.close()


def test_with_the_truth_hidden_the_gauges_know_only_the_rewards_seen(open_window):
    text = SMALL.replace("mean = 1.5", "mean = 500").replace("epsilon-greedy", "round-robin")
    teacher = open_window(text + 'tab = "run"\nside_by_side = false\nhide_truth = true').settle()
    teacher.session.playhead.hold_at(2)
    teacher.press("Right")
    assert teacher.page.followed.span[1] < 20
    teacher.press("Right")
    assert teacher.page.followed.span[1] > 490


def test_a_remote_steps_into_a_long_run_then_plays_it_then_skips_to_its_end(teacher):
    playhead = teacher.run_view("scene").session.playhead
    teacher.press(*["PgDown"] * 9)
    assert (playhead.step, playhead.beat, playhead.playing) == (3, Beat.LEARN, False)
    teacher.press("PgDown")
    assert playhead.playing
    teacher.press("PgDown")
    assert playhead.at_end and not playhead.playing


def test_the_first_screen_shows_the_bandit_as_a_picture_that_opens_the_scene(open_window):
    teacher = open_window().finish()
    strip = teacher.page.strip
    assert in_view(strip) and strip.pulled == [trace.arms[-1] for trace in banditgui.trace(teacher.experiment).values()]
    click(strip)
    assert (teacher.session.view.page, teacher.session.playhead.step) == ("scene", 0)


def test_a_key_goes_round_the_three_views_of_one_run(teacher):
    teacher.run_view("scene")
    seen = []
    for _ in range(3):
        teacher.press("S")
        seen.append(teacher.session.view.page)
    assert seen == ["swarm", "details", "scene"]


def test_what_if_takes_any_reward_that_is_typed(teacher, answers):
    teacher.run_view("scene")
    teacher.session.playhead.hold_at(2)
    answers.text = "7,5"
    (ask,) = (each for each in menu_actions(teacher.settle().page.what_if_menu) if each.text().endswith("paid…"))
    ask.trigger()
    assert teacher.settle().page.followed.record.reward == 7.5


def test_the_first_screen_keeps_its_scene_under_a_title_bar_and_a_task_bar(open_window):
    teacher = open_window()
    teacher.window.welcome.show()
    teacher.window.resize(1280, 660)
    page = teacher.finish().page
    assert in_view(page.strip) and in_view(page.board)
    assert all(card.height() > 170 for card in page.plot_cards.values())


@pytest.mark.parametrize("hidden", [False, True])
def test_a_bad_first_reward_hangs_below_zero_on_a_gauge_though_it_is_soon_mended(teacher, hidden):
    teacher.lesson("unlucky-start")
    teacher.session.edit(lambda experiment: {"script": with_step(experiment.script, 3, arm=3, reward=None)})
    teacher.session.document.set_view(hide_truth=hidden)
    teacher.settle().session.playhead.hold_at(1)
    low, high = teacher.settle().page.followed.span
    assert low <= -1 and high >= 0.5


def test_a_dragged_agent_is_back_in_the_picture_once_it_is_let_go(teacher):
    slider = teacher.control("agents.1.epsilon").parentWidget().findChild(QSlider)
    drag(slider, [along(slider, share) for share in (0.1, 0.4, 0.7)], teacher.settle)
    traces = banditgui.trace(teacher.experiment).values()
    assert teacher.experiment.agents[0].epsilon > 0.3
    assert teacher.finish().page.strip.pulled == [trace.arms[-1] for trace in traces]
