"""A script fixes the first steps of every run, for every agent: the arm, the reward, or both."""

from typing import Annotated

from core.spec.settings import MAX_ARMS, ListOf, Number, Settings, Table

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
