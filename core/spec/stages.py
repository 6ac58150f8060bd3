"""Where an edit goes in a lesson with stages: to the stage on show, or to them all."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from core.agents.agent import Agent
from core.errors import ExperimentError
from core.spec.address import Address, agent_address
from core.spec.bandit_edits import new_places
from core.spec.experiment import LESSON_TEXTS, STAGED, Experiment, Stage
from core.spec.script import Script, with_arms_moved
from core.spec.settings import Settings


def edited(whole: Experiment, index: int, changes: Mapping[str, Any], *, all_stages: bool = False) -> Experiment:
    """`changes` are top-level keys, or a lesson's texts, as that stage is to have them.

    Unless they give a script too, a scripted pull follows its arm, or goes back to the agent if that arm is removed.
    """
    stages = whole.lesson.stages
    if "bandit" in changes and "script" not in changes and (whole.script or any(each.script for each in stages)):
        unscripted = _with_stages(whole, [stage.changed(script=None) for stage in stages]).changed(script=())
        return _with_scripts_kept(whole, _edited(unscripted, index, changes, all_stages))
    return _edited(whole, index, changes, all_stages).with_stages_checked()


def _edited(whole: Experiment, index: int, changes: Mapping[str, Any], all_stages: bool) -> Experiment:
    before = whole.at_stage(index)
    after = _with(before, changes)
    if not whole.lesson.stages:
        return _with_highlights_kept(whole, after)
    old, new = _stage_keys(before), _stage_keys(after)
    # Agents that are alike may have traded places, and then only their ids differ.
    moved = [agent.id for agent in before.agents] != [agent.id for agent in after.agents]
    touched = [key for key in new if new[key] != old[key] or (key == "agents" and moved)]
    result = _with(whole, {key: value for key, value in changes.items() if key not in new})
    stages = list(whole.lesson.stages)
    if all_stages:

        def carried(others: Mapping[str, Any]) -> dict[str, Any]:
            return {key: _carried(old[key], new[key], others[key]) for key in touched if key in others}

        result = _with(result, carried(_stage_keys(whole)))
        for place, stage in enumerate(stages):
            try:
                stages[place] = stage.changed(**carried(stage.given(STAGED + LESSON_TEXTS)))
            except ExperimentError as fault:
                raise fault.found_in(f"Stage {place + 1}") from None
    else:
        shared = _stage_keys(whole)
        stages[index] = stages[index].changed(**{key: None if new[key] == shared[key] else new[key] for key in touched})
    return _with_highlights_kept(whole, _with_stages(result, stages))


def with_views_of(whole: Experiment, other: Experiment) -> Experiment:
    """`other` has the same stages."""
    pairs = zip(whole.lesson.stages, other.lesson.stages, strict=True)
    return _with_stages(whole, [stage.changed(view=its.view) for stage, its in pairs]).changed(view=other.view)


def with_each_agent(whole: Experiment, change: Callable[[Agent], Agent]) -> Experiment:
    stages = [stage.changed(agents=stage.agents and list(map(change, stage.agents))) for stage in whole.lesson.stages]
    return _with_stages(whole, stages).changed(agents=list(map(change, whole.agents)))


def _stage_keys(experiment: Experiment) -> dict[str, Any]:
    texts = {key: getattr(experiment.lesson, key) for key in LESSON_TEXTS}
    return {key: getattr(experiment, key) for key in STAGED} | texts


def _with(experiment: Experiment, changes: Mapping[str, Any]) -> Experiment:
    texts = {key: value for key, value in changes.items() if key in LESSON_TEXTS}
    others = {key: value for key, value in changes.items() if key not in texts}
    return experiment.changed(**{"lesson": experiment.lesson.changed(**texts)} | others)


def _with_stages(experiment: Experiment, stages: Sequence[Stage]) -> Experiment:
    return experiment.changed(lesson=experiment.lesson.changed(stages=stages))


def _carried(old: Any, new: Any, other: Any) -> Any:
    """`other`, with what changed from `old` to `new`. Whatever else sets it apart stays."""
    if isinstance(old, tuple) and isinstance(new, tuple) and any(isinstance(each, Agent) for each in (*old, *new)):
        return _carried_to_agents(old, new, other)
    if other == old or not (isinstance(new, Settings) and type(old) is type(new) is type(other)):
        return new
    before, after, own = old.declared(), new.declared(), other.declared()
    return other.changed(
        **{key: _carried(before[key], after[key], own[key]) for key in own if before[key] != after[key]}
    )


def _carried_to_agents(old: Sequence[Agent], new: Sequence[Agent], others: Sequence[Agent]) -> list[Agent]:
    same_kinds = [agent.kind for agent in old] == [agent.kind for agent in others]
    now, places = {agent.id: agent for agent in new}, {agent.id: place for place, agent in enumerate(new)}
    carried: list[tuple[int | None, Agent]] = []  # each with its twin's new place
    for place, agent in enumerate(others):
        by_place = [old[place]] if same_kinds else []
        twins = [each for each in old if each.id == agent.id] or by_place or [each for each in old if each == agent]
        if not twins:
            carried.append((None, agent))
        elif (twin := twins[0]).id in now:
            edited_too = _carried(twin, now[twin.id], agent).model_copy(update={"identity": agent.identity})
            carried.append((places[twin.id], edited_too))
    carried += [(place, agent) for place, agent in enumerate(new) if agent.id not in {each.id for each in old}]
    if same_kinds:
        carried.sort(key=lambda pair: pair[0] or 0)
    return [agent for _, agent in carried]


def _followed(before: Experiment, after: Experiment) -> tuple[str, ...]:
    """The highlights of `after`, pointing at the agents that they pointed at before."""
    if before.agents == after.agents or before.lesson.highlight != after.lesson.highlight:
        return after.lesson.highlight
    places = {agent.id: place for place, agent in enumerate(after.agents)}
    kept = []
    for path in before.lesson.highlight:
        address = Address.of(path)
        if address.agent is None or not 0 <= address.agent < len(before.agents):
            kept.append(path)
        elif (place := places.get(before.agents[address.agent].id)) is not None:
            kept.append((agent_address(place) / address.rest.rest).dotted)
    return tuple(kept)


def _script_after(before: Experiment, after: Experiment) -> Script:
    return before.script and with_arms_moved(before.script, new_places(before.bandit, after.bandit))


def _with_scripts_kept(before: Experiment, after: Experiment) -> Experiment:
    shared, stages = _script_after(before, after), list(after.lesson.stages)
    for index, stage in enumerate(before.lesson.stages):
        own = _script_after(before.at_stage(index), after.at_stage(index))
        if stage.script is not None or own != shared:
            stages[index] = stages[index].changed(script=own)
    return _with_stages(after, stages).changed(script=shared)


def _with_highlights_kept(before: Experiment, after: Experiment) -> Experiment:
    shared, stages = _followed(before, after), list(after.lesson.stages)
    for index, stage in enumerate(stages):
        own = _followed(before.at_stage(index), after.at_stage(index))
        if own != (shared if stage.highlight is None else stage.highlight):
            stages[index] = stage.changed(highlight=own)
    return after.changed(lesson=after.lesson.changed(highlight=shared, stages=stages))
