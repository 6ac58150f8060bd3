"""What a study can vary, and the bandit and agent that each of its points stands for."""

from core.agents.agent import Agent, Sweep
from core.agents.labels import labels
from core.bandits.arms import Arm
from core.bandits.bandit import ARM_COUNT, Bandit
from core.bandits.drifts import Redraw, Schedule
from core.errors import ExperimentError
from core.spec.address import Address
from core.spec.experiment import Experiment
from core.spec.script import check_script
from core.spec.settings import Number, fold_key
from core.stopping import check_stop
from core.text import show, suggest

GAP = Number("Gap", "How far the best arm is above the next best.", low=0, slider=(0.01, 2), log=True)


def bandit_sweeps(bandit: Bandit) -> dict[Address, Number]:
    payouts = set(bandit.phases[0].payouts)
    found = {"gap": GAP} if len(bandit.listed) > 1 and not any(payout.values for payout in payouts) else {}
    if not bandit.listed:
        found["arms"] = ARM_COUNT
    unused = {
        "sd": not any(payout.law.takes_sd for payout in payouts),
        "df": not any(payout.df for payout in payouts),
        "means": bool(bandit.listed) and not isinstance(bandit.drift, Redraw),
    }
    numbers = {address: number for address, number in bandit.numbers().items() if not unused.get(str(address.head))}
    return {Address.of(key): number for key, number in found.items()} | numbers


def swept_bandit(bandit: Bandit, address: Address, value: float) -> Bandit:
    key = address.dotted
    if key == "gap":
        GAP.check(value)
        *_, second, best = sorted(range(bandit.arm_count), key=lambda arm: bandit.listed[arm].mean or 0)
        arms = list(bandit.listed)
        arms[best] = arms[best].changed(mean=(arms[second].mean or 0) + value)
        return bandit.changed(arms=arms)
    if key not in ("sd", "df"):
        return bandit.changed_at(address, value)
    cleared = dict.fromkeys(("sd", "variance") if key == "sd" else ("df",))

    def without_its_own(arm: Arm) -> Arm:
        check_stop()
        return arm if all(getattr(arm, name) is None for name in cleared) else arm.model_copy(update=cleared)

    def without_their_own(arms: tuple[Arm, ...]) -> list[Arm]:
        return list(map(without_its_own, arms))

    drift = bandit.drift
    if isinstance(drift, Schedule):
        changes = [each.changed(arms=without_their_own(each.arms)) if each.arms else each for each in drift.changes]
        drift = drift.changed(changes=changes)
    return bandit.changed(arms=without_their_own(bandit.listed) or bandit.arms, drift=drift, **cleared | {key: value})


def bandit_at(experiment: Experiment, address: Address, value: float) -> Bandit:
    """The swept bandit, which must still have every arm that the script pulls."""
    bandit = swept_bandit(experiment.bandit, address, value)
    check_script(experiment.script, bandit.arm_count)
    return bandit


def _where(experiment: Experiment, place: int) -> tuple[str | int, ...]:
    return ("study", "sweep") if experiment.study.sweep else ("agents", place, "sweep")


def sweep_of(experiment: Experiment, place: int) -> Sweep | None:
    return experiment.study.sweep or experiment.agents[place].sweep


def swept_setting(experiment: Experiment, place: int) -> tuple[Address, Number]:
    """What varies along an agent's curve."""
    sweep = sweep_of(experiment, place)
    assert sweep is not None
    known = bandit_sweeps(experiment.bandit) if experiment.study.sweep else experiment.agents[place].numbers()
    for address in Address.of(sweep.key), Address.of(fold_key(sweep.key)):
        if address in known:
            return address, known[address]
    hint = (
        suggest(fold_key(sweep.key), [each.dotted for each in known]) if known else "this agent has no setting to sweep"
    )
    raise ExperimentError(f'"{sweep.key[:40]}" cannot be swept; {hint}', *_where(experiment, place), "key")


def study_point(experiment: Experiment, place: int, point: int) -> tuple[Bandit, Agent]:
    """The bandit and the agent that one point of one curve stands for."""
    bandit, agent, sweep = experiment.bandit, experiment.agents[place], sweep_of(experiment, place)
    if sweep is None:
        return bandit, agent
    address, _ = swept_setting(experiment, place)
    try:
        if experiment.study.sweep:
            return bandit_at(experiment, address, sweep.values[point]), agent
        return bandit, agent.changed_at(address, sweep.values[point])
    except ExperimentError as fault:
        raise ExperimentError(str(fault), *_where(experiment, place), "values", point) from None


def ends_of(sweep: Sweep) -> list[int]:
    """The points with its least and its greatest value."""
    return sorted({sweep.values.index(end(sweep.values)) for end in (min, max)})


def curve_names(experiment: Experiment) -> list[str]:
    # A label such as "ε-greedy (ε = 0.1)" would be wrong for a curve over ε.
    def renamed(place: int, agent: Agent) -> Agent:
        if agent.name or not agent.sweep:
            return agent
        ends = [study_point(experiment, place, point)[1].details(show) for point in ends_of(agent.sweep)]
        others = ", ".join(detail for detail in agent.details(show) if all(detail in details for details in ends))
        return agent.changed(name=f"{agent.family()} ({others})" if others else agent.family())

    return labels([renamed(place, agent) for place, agent in enumerate(experiment.agents)])
