"""First guesses at what a study should vary, and ranges of values."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from core.agents.agent import Agent
from core.bandits.bandit import Bandit
from core.errors import ExperimentError
from core.spec.address import Address
from core.spec.experiment import Experiment
from core.spec.settings import Number
from core.spec.sweeps import bandit_at, bandit_sweeps, swept_bandit

_MOST_POINTS = 200
_SECONDARY = ("initial", "step_size", "discount")


def spaced(first: float, last: float, count: float, *, log: bool, whole: bool) -> list[float]:
    if not 1 <= count <= _MOST_POINTS:
        raise ExperimentError(f"a range has 1 to {_MOST_POINTS} points, not {count:g}")
    if log and min(first, last) <= 0:
        raise ExperimentError("a log range must stay above 0")
    values = (np.geomspace if log else np.linspace)(first, last, int(count))
    digits = 4 if log else 8
    return list(dict.fromkeys(round(value) if whole else float(f"{value:.{digits}g}") for value in values))


def _usual_values(setting: Number) -> list[float]:
    low, high = setting.slider or (0.0, 1.0)
    if low > high / 2:  # such as a discount
        return spaced(low, high, 6, log=False, whole=setting.whole)
    low = low if low > 0 else max(high / 100, setting.whole)
    for sizes in (1, 2, 5), (1, 3), (1,):
        ladder = [float(f"{size}e{power}") for power in range(-7, 13) for size in sizes]
        if len(values := [value for value in ladder if low <= value <= high]) <= 8:
            break
    return values


def _allowed_values(setting: Number, apply: Callable[[float], object]) -> list[float]:
    """The usual ones, without those that `apply` refuses, such as a gap too wide for coins."""
    allowed = []
    for value in _usual_values(setting):
        with suppress(ExperimentError):
            apply(value)
            allowed.append(value)
    return allowed


def _sweep(key: Address, setting: Number, allowed: list[float]) -> dict[str, Any]:
    """If none is allowed, running the usual ones will say why."""
    return {"key": key.dotted, "values": allowed or _usual_values(setting)}


def agent_settings(agent: Agent) -> dict[Address, Number]:
    """What it can sweep, with the setting that sets it apart first."""
    return dict(sorted(agent.numbers().items(), key=lambda item: item[0].head in _SECONDARY))


def agent_sweep(agent: Agent, key: Address) -> dict[str, Any]:
    setting = agent.numbers()[key]
    return _sweep(key, setting, _allowed_values(setting, partial(agent.changed_at, key)))


def bandit_sweep(bandit: Bandit, key: Address) -> dict[str, Any]:
    setting = bandit_sweeps(bandit)[key]
    return _sweep(key, setting, _allowed_values(setting, partial(swept_bandit, bandit, key)))


def sweeping_agents(experiment: Experiment) -> dict[str, Any]:
    """Each agent sweeps its main setting. A discount shares no axis well with the others."""
    agents = []
    for agent in experiment.agents:
        key = next(iter(agent_settings(agent)), None)
        sweeps = key and key.head != "discount" and not agent.hidden
        agents.append(agent.changed(sweep=agent_sweep(agent, key)) if key and sweeps else agent)
    return {"agents": agents, "study": experiment.study.changed(sweep=None)}


def sweeping_bandit(experiment: Experiment) -> dict[str, Any]:
    """The first setting that can vary. The gap cannot, say, if the next best arm is a sure coin."""
    sweep = next(
        _sweep(key, setting, allowed)
        for key, setting in bandit_sweeps(experiment.bandit).items()
        if (allowed := _allowed_values(setting, partial(bandit_at, experiment, key)))
    )
    return {
        "agents": [agent.changed(sweep=None) for agent in experiment.agents],
        "study": experiment.study.changed(sweep=sweep),
    }
