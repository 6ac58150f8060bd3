"""Settings by address, such as "agents.2.epsilon" or "bandit.drift.sd". Lists count from 1."""

import re
from typing import Any

from banditgui.state.roster import roster
from core.agents.base import Agent
from core.bandits.bandit import ARM_COUNT
from core.errors import ExperimentError
from core.spec import bandit_edits
from core.spec.experiment import Experiment
from core.spec.settings import Setting, Settings


def _holder(experiment: Experiment, path: str) -> tuple[Settings, str]:
    """The agent, bandit or other table that a path starts in, and the rest of the path."""
    head, _, rest = path.partition(".")
    if head == "agents":
        number, _, rest = rest.partition(".")
        return experiment.agents[int(number) - 1], rest
    return (getattr(experiment, head), rest) if rest else (experiment, head)


def value_at(experiment: Experiment, path: str) -> Any:
    bandit = experiment.bandit
    if path == "bandit.law":
        laws = {payout.law.name for payout in bandit.phases[0].payouts}
        return laws.pop() if len(laws) == 1 else None
    if path == "bandit.sd":
        return max(payout.sd for payout in bandit.phases[0].payouts)
    holder, rest = _holder(experiment, path)
    return holder.value_at(rest)


def setting_at(experiment: Experiment, path: str) -> Setting | None:
    """None if the experiment has no such setting, as after its agent was removed."""
    if path == "bandit.arms":
        return None if experiment.bandit.listed else ARM_COUNT
    try:
        holder, rest = _holder(experiment, path)
        inner, _, key = rest.rpartition(".")
        return dict(holder.form()).get(rest) or dict(holder.value_at(inner).form())[key]
    except (AttributeError, LookupError, ValueError):
        return None


def changes_for(experiment: Experiment, path: str, value: Any) -> dict[str, Any]:
    """The top-level keys that change when one setting does."""
    holder, rest = _holder(experiment, path)
    head = path.partition(".")[0]
    if head == "bandit":
        return {"bandit": bandit_edits.with_setting(experiment, rest, value)}
    try:
        return {head: getattr(experiment.changed_at(path, value), head)}
    except ExperimentError as fault:
        raise ExperimentError(f"{holder.label}: {fault}") if isinstance(holder, Agent) else fault from None


def without_agent(whole: Experiment, stage: int, place: int) -> dict[str, Any]:
    """The others keep their styles, and the highlights of every stage keep pointing at the same agents."""
    entries = roster(whole.at_stage(stage).agents)
    gone = entries.pop(place)
    agents = [each.agent.changed(colour=each.style + 1) if each.style > gone.style else each.agent for each in entries]
    stages = list(whole.lesson.stages)
    shared = not stages or stages[stage].agents is None
    common = _highlights_without(whole.lesson.highlight, place) if shared else whole.lesson.highlight
    for index, each in enumerate(stages):
        paths = whole.at_stage(index).lesson.highlight
        if index == stage or (shared and each.agents is None):
            paths = _highlights_without(paths, place)
        if each.highlight is not None or paths != common:
            stages[index] = each.changed(highlight=paths)
    return {"agents": agents, "lesson": whole.lesson.changed(highlight=common, stages=stages)}


def _highlights_without(paths: tuple[str, ...], place: int) -> tuple[str, ...]:
    def renumbered(found: re.Match[str]) -> str:
        number = int(found[1])
        return f"agents.{number - 1 if number > place + 1 else number}."

    kept = (path for path in paths if not path.startswith(f"agents.{place + 1}."))
    return tuple(re.sub(r"^agents\.(\d{1,3})\.", renumbered, path) for path in kept)


def in_words(message: str) -> str:
    """A file's key, such as "bandit.arms[2].sd: ...", as the window would say it: "Arm 2, sd: ..."."""
    key = re.match(r"(?:bandit\.|study\.)?([a-z_]+(?:\[\d+\])*(?:\.[a-z_]+(?:\[\d+\])*)*): ", message)
    if not key or key[1].endswith((".toml", ".py")):
        return message
    words = re.sub(r"s?\[(\d+)\]", r" \1", key[1]).replace(".", ", ").replace("_", " ")
    return f"{words[0].upper()}{words[1:]}: {message[key.end() :]}"
