from hypothesis import given
from hypothesis import strategies as st

from core.spec.stages import edited
from tests.helpers import QUICK, agent, build

STAGES = [
    {"label": "shares all"},
    {"label": "shares all too"},
    {"steps": 9, "agents": [agent("ucb", c=5), agent("greedy")]},
]
LESSON = build(
    {"arms": [0, 1]},
    agent("ucb"),
    agent("greedy"),
    lesson={"stages": STAGES, "question": "Why?", "highlight": ["agents.2.initial"]},
)
EDITS = {
    "steps": st.sampled_from([9, 50, 70]),
    "seed": st.integers(0, 2),
    "bandit": st.sampled_from([{"arms": [0, 1]}, {"arms": 3}]),
    "agents": st.lists(st.sampled_from([*LESSON.agents, agent("random")]), max_size=3),
    "view": st.sampled_from([{}, {"tab": "run"}]),
    "question": st.sampled_from(["Why?", "How?", ""]),
}


def at_each_stage(whole, path):
    return [whole.at_stage(index).value_at(path) for index in range(3)]


def on_show(whole, index):
    shown = whole.at_stage(index)
    return shown.changed(lesson=shown.lesson.changed(stages=()))


def test_an_edit_touches_only_the_stage_on_show_unless_it_is_for_all():
    assert at_each_stage(edited(LESSON, 1, {"steps": 70}), "steps") == [50, 70, 9]
    assert at_each_stage(edited(LESSON, 1, {"steps": 70}, all_stages=True), "steps") == [70, 70, 70]


def test_an_edit_for_all_stages_keeps_what_sets_each_apart():
    agents = LESSON.changed_at("agents.1.initial", 3).agents
    whole = edited(LESSON, 0, {"agents": agents}, all_stages=True)
    assert at_each_stage(whole, "agents.1.initial") == [3, 3, 3]
    assert at_each_stage(whole, "agents.1.c") == [2, 2, 5]


def test_an_edit_that_is_taken_back_leaves_no_trace():
    assert edited(edited(LESSON, 1, {"steps": 70}), 1, {"steps": 50}) == LESSON


def test_a_highlight_follows_its_agent():
    whole = edited(LESSON, 1, {"agents": LESSON.agents[1:]})
    assert at_each_stage(whole, "lesson.highlight") == [
        ("agents.2.initial",),
        ("agents.1.initial",),
        ("agents.2.initial",),
    ]


@QUICK
@given(st.lists(st.tuples(st.integers(0, 2), st.fixed_dictionaries({}, optional=EDITS), st.booleans()), max_size=4))
def test_any_edit_takes_effect_and_leaks_nowhere(edits):
    whole = LESSON
    for index, changes, all_stages in edits:
        before, whole = whole, edited(whole, index, changes, all_stages=all_stages)
        for key, value in changes.items():
            if key == "question":
                assert whole.at_stage(index).lesson.question == value
            else:
                assert getattr(whole.at_stage(index), key) == getattr(LESSON.changed(**{key: value}), key)
        for other in set() if all_stages else {0, 1, 2} - {index}:
            assert on_show(whole, other) == on_show(before, other)
