"""The Who won? view."""

from tests.banditgui.driving import SMALL, rows_of


def test_the_leaderboard_says_when_agents_cannot_be_told_apart(open_window):
    twins = SMALL.replace("epsilon-greedy", 'oracle"\n[[agents]]\nname = "<b>"\nkind = "oracle')
    page = open_window(twins).view("Who won?")
    assert [(row[0], row[-1]) for row in rows_of(page.table)] == [
        ("oracle", "leads"),
        ("<b>", "level with the leader"),
        ("UCB (c = 2)", "clearly behind"),
    ]
    assert page.headline.text() == "No winner: oracle is level with <b> in all 40 runs."


def test_a_difference_of_rounding_is_level(open_window):
    arms = "arms = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.1]"
    text = f'steps = 10\nagents = [{{ kind = "round-robin" }}, {{ kind = "ucb" }}]\n[bandit]\n{arms}'
    assert [row[-1] for row in rows_of(open_window(text).view("Who won?").table)] == ["leads", "level with the leader"]


def test_the_headline_leaves_out_the_oracle_when_others_race(open_window):
    page = open_window(SMALL + '[[agents]]\nkind = "oracle"').view("Who won?")
    assert rows_of(page.table)[0][0] == "oracle"
    assert page.headline.text().count("oracle") == 1 and "UCB" in page.headline.text()
