"""A script fixes the first steps of every run, for every agent: the arm, the reward, or both."""

from collections.abc import Mapping
from typing import Annotated, Any

from core.errors import ExperimentError
from core.spec.settings import MAX_ARMS, ListOf, Number, Settings, Table
from core.text import counted

MOST_SCRIPTED = 1000


class ScriptedStep(Settings):
    arm: Annotated[int | None, Number(low=1, high=MAX_ARMS, whole=True)] = None  # unset, the agent chooses
    reward: Annotated[float | None, Number()] = None  # unset, the bandit pays


Script = tuple[ScriptedStep, ...]
SCRIPT = ListOf(each=Table(of=ScriptedStep), least=0, most=MOST_SCRIPTED)
_FREE = ScriptedStep()


def entry_at(script: Script, step: int) -> ScriptedStep:
    """What is fixed at a step, from 1. Past the script's end, nothing is."""
    return script[step - 1] if step <= len(script) else _FREE


def rewards_of(script: Script) -> list[float]:
    return [entry.reward for entry in script if entry.reward is not None]


def check_script(script: Script, arms: int, *way_in: str | int) -> None:
    """Every arm that it pulls must be one of the bandit's."""
    for place, entry in enumerate(script):
        if entry.arm and entry.arm > arms:
            reason = f"there is no arm {entry.arm:,}; the bandit has {counted(arms, 'arm')}"
            raise ExperimentError(reason, *way_in, "script", place, "arm")


def with_step(script: Script, step: int, **keys: Any) -> Script:
    """With a new `arm` or `reward` at a step, from 1. None frees it."""
    if not 1 <= step <= MOST_SCRIPTED:
        raise ExperimentError(f"a script can fix only the first {MOST_SCRIPTED:,} steps")
    entries = [*script, *[_FREE] * (step - len(script))]
    entries[step - 1] = entries[step - 1].changed(**keys)
    return _trimmed(entries)


def with_arms_moved(script: Script, places: Mapping[int, int]) -> Script:
    """`places` has the new place, from 0, of each arm that is left. Steps that pulled any other go to the agent."""
    numbers: dict[int | None, int] = {old + 1: new + 1 for old, new in places.items()}
    moved = [entry.model_copy(update={"arm": numbers.get(entry.arm)}) for entry in script]
    return script if tuple(moved) == script else _trimmed(moved)


def _trimmed(entries: list[ScriptedStep]) -> Script:
    while entries and entries[-1] == _FREE:
        entries.pop()
    return tuple(entries)
