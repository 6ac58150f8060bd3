from hypothesis import given
from hypothesis import strategies as st

from core.agents.catalogue import AGENTS
from core.agents.labels import labels, palette_places, short_labels
from tests.helpers import QUICK, agent, build


def test_labels_tell_every_agent_apart():
    agents = build({}, agent("ucb"), agent("ucb"), agent("moss", name="UCB (c = 2) #2"), agent("epsilon-greedy")).agents
    assert labels(agents) == ["UCB (c = 2)", "UCB (c = 2) #3", "UCB (c = 2) #2", "ε-greedy (ε = 0.1)"]
    assert len(set(short_labels(agents))) == 4


def test_twins_keep_their_short_labels():
    agents = [AGENTS[kind]() for kind in ("epsilon-greedy", "epsilon-greedy", "ucb")]
    assert short_labels(agents) == ["ε = 0.1", "ε = 0.1 #2", "UCB"]


def short(*agents):
    return short_labels(build({}, *agents).agents)


def test_a_short_label_keeps_its_method_among_other_methods():
    gradients = agent("gradient"), agent("gradient", step_size=0.4)
    assert short(*gradients) == ["α = 0.1", "α = 0.4"]
    assert short(*gradients, agent("epsilon-greedy")) == ["gradient, α = 0.1", "gradient, α = 0.4", "ε = 0.1"]


def test_a_short_label_names_what_is_not_usual():
    assert short(agent("greedy", initial=5), agent("ucb")) == ["greedy, Q₀ = 5", "UCB"]


def test_an_agent_that_picks_no_details_is_labelled_by_its_numbers():
    agents = build({}, agent("moss", c=3), agent("exp3"), agent("kl-ucb", colour=2)).agents
    assert labels(agents) == ["MOSS (c = 3)", "Exp3 (γ = 0.1)", "KL-UCB"]


def test_settings_that_differ_read_differently():
    agents = build({}, agent("ucb", c=1.00001), agent("ucb", c=1.00002)).agents
    assert labels(agents) == ["UCB (c = 1.00001)", "UCB (c = 1.00002)"]
    assert short_labels(agents) == ["c = 1.00001", "c = 1.00002"]


@QUICK
@given(
    st.lists(
        st.builds(
            agent,
            st.sampled_from(["greedy", "epsilon-greedy", "ucb"]),
            name=st.sampled_from(["", "", "UCB", "greedy #2"]),
            initial=st.sampled_from([0, 1, 1.00001]),
            ties=st.sampled_from(["first", "random"]),
            colour=st.none(),
        ),
        min_size=1,
        max_size=8,
    )
)
def test_no_two_agents_are_called_or_coloured_alike(players):
    agents = build({}, *players).agents
    for given_to in labels, short_labels, palette_places:
        assert len(set(given_to(agents))) == len(agents)


def test_an_agent_takes_the_first_colour_that_none_has_asked_for():
    assert palette_places(build({}, *[agent("ucb")] * 12).agents) == list(range(12))
    assert palette_places(build({}, agent("ucb"), agent("ucb", colour=1), agent("ucb")).agents) == [1, 0, 2]
