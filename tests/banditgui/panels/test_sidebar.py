"""What the sidebar shows, and what it folds away."""

from tests.banditgui.driving import SMALL, click, pick


def test_the_violins_show_only_with_the_bandit(teacher):
    for title in ("Agents", "Bandit", "Lesson"):
        teacher.editor(title)
        assert teacher.sidebar.violins.isVisible() == (title == "Bandit")


def test_rare_settings_are_folded_until_asked_for_or_in_use(open_window):
    teacher = open_window(SMALL.replace('"ucb"', '"ucb"\nties = "first"'))
    teacher.select_agent(1)
    agents = teacher.sidebar.agents
    assert not agents.rare_form.isVisible() and not agents.source.isVisible()
    teacher.select_agent(2)
    assert agents.rare_form.isVisible()
    teacher.session.set("agents.2.ties", "random")
    assert agents.rare_form.isVisible()
    bandit = teacher.editor("Bandit")
    assert not bandit.rare_form.isVisible() and not bandit.script.isVisible()
    teacher.session.set("bandit.scale", 10)
    assert bandit.rare_form.isVisible()
    click(bandit.more.button)
    teacher.session.set("runs", 5)
    assert not bandit.rare_form.isVisible()


def test_the_story_can_be_chosen_while_the_truth_is_hidden(teacher):
    teacher.press("H")
    pick(teacher.editor("Bandit").story_combo, "Gardens")
    assert teacher.experiment.story == "gardens"


def test_a_script_opens_its_section(teacher):
    assert teacher.lesson("worked-example").editor("Bandit").script.isVisible()


def test_a_lesson_shows_its_rule_unless_the_page_has_its_own(teacher):
    panel = teacher.lesson("how-much-to-explore").sidebar.lesson
    assert panel.rule.isVisible() and panel.rule_owner.text == teacher.session.exhibit.chosen.label
    teacher.view("Play")
    assert not panel.rule.isVisible()
