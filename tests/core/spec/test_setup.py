from tests.helpers import agent, build


def test_an_agent_keeps_its_id_through_edits_and_a_copy_gets_its_own():
    experiment = build({}, agent("ucb"), agent("ucb"))
    first, second = experiment.agents
    edited = experiment.changed(agents=[second, first.changed(c=1), second]).changed_at("agents.1.name", "x")
    assert [each.id for each in edited.agents[:2]] == [second.id, first.id]
    assert len({each.id for each in edited.agents}) == 3
    assert first == second
