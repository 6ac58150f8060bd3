"""Edits to a bandit that must change several settings at once to leave it valid."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from core.bandits.arms import Arm, RewardSettings, keys_taken
from core.bandits.bandit import ARM_COUNT, Bandit
from core.bandits.drifts import Change, Drift, Schedule
from core.bandits.laws import LAWS, Payout
from core.errors import ExperimentError
from core.results.study import swept_bandit
from core.results.true_values import opening
from core.spec.experiment import Experiment
from core.spec.settings import Refusal

_EVEN_MEANS = {"from": "uniform", "low": 0, "high": 1}


def with_setting(experiment: Experiment, path: str, value: Any) -> Bandit:
    bandit = experiment.bandit
    if path == "law":
        return with_law(bandit, value)
    if path in ("sd", "df"):
        return swept_bandit(bandit, path, value)
    if path == "arms":
        try:
            return _resized(bandit, int(ARM_COUNT.check(value)), range(int(value)))
        except Refusal as refusal:
            raise ExperimentError(f"arms: {refusal}") from None
    if path == "values":
        return bandit.changed(values=value, weights=bandit.weights if len(value) == len(bandit.weights or ()) else None)
    if path == "drift" and value and value["kind"] == "schedule":
        return with_change_added(experiment)
    if path == "drift":
        if value and value["kind"] == "wave" and all(each.law.means == (0, 1) for each in bandit.phases[0].payouts):
            value = value | {"amplitude": 0.2}
        return _with_means_that_fit(bandit, drift=value)
    return bandit.changed_at(path, value)


def _with_means_that_fit(bandit: Bandit, **changes: Any) -> Bandit:
    with suppress(ExperimentError):
        return bandit.changed(**changes)
    return bandit.changed(**changes, means=_EVEN_MEANS)


def _rounded_opening(bandit: Bandit, seed: int, run: int) -> list[float]:
    payouts, means = opening(bandit, seed, run - 1)
    return [held(payout, round(mean, 2)) for payout, mean in zip(payouts, means.tolist(), strict=True)]


def held(payout: Payout, mean: float) -> float:
    low, high = payout.law.mean_limits(payout)
    return min(max(mean, low), high)


def _arm_at(mean: float, payout: Payout, like: Arm) -> Arm:
    """An arm like another, with a new mean. Listed values move with it."""
    if payout.values:
        return like.changed(values=[round(value + mean - payout.listed_mean, 10) for value in payout.values])
    return like.changed(mean=mean)


def as_listed(bandit: Bandit, seed: int, run: int) -> Bandit:
    """A random testbed, fixed at the means of one of its runs."""
    if bandit.listed:
        return bandit
    payout = bandit.phases[0].payouts[0]
    return bandit.changed(arms=[_arm_at(mean, payout, Arm()) for mean in _rounded_opening(bandit, seed, run)])


def as_drawn(bandit: Bandit) -> Bandit:
    return _with_means_that_fit(bandit, arms=bandit.arm_count, **_shared_law(bandit, bandit.law or "normal"))


def with_arm_moved(bandit: Bandit, place: int, *, mean: float | None = None, sd: float | None = None) -> Bandit:
    """For drags: a value that the arm's law does not allow stops at the nearest that it does."""
    arms, payout = list(bandit.listed), bandit.phases[0].payouts[place]
    if mean is not None:
        arms[place] = _arm_at(held(payout, mean), payout, arms[place])
    if sd is not None and payout.law.takes_sd:
        arms[place] = arms[place].changed(sd=sd, variance=None)
    try:
        return bandit.changed(arms=arms)
    except ExperimentError:
        return bandit


def _fitting_sd(law: str, sd: float | None) -> float | None:
    if law == "beta":
        return sd if sd and sd < 0.25 else 0.1
    if sd is not None and (sd < 1 if law == "rounded-normal" else law == "gamma" and sd == 0):
        return 1.0
    return sd


def _shared_law(bandit: Bandit, law: str) -> dict[str, Any]:
    """The bandit's own keys for a law, with a start for those that it needs."""
    sd = _fitting_sd(law, bandit.given_sd)
    return {
        "law": None if law == "normal" else law,
        **({} if sd == bandit.given_sd else {"sd": sd, "variance": None}),
        **({"df": bandit.df or 3} if law == "student-t" else {}),
        **({"values": bandit.values or (-1, 1)} if law == "discrete" else {"values": None, "weights": None}),
    }


def _fitted(means: Sequence[float], law: str) -> list[float]:
    """The means as they are if the law allows them; else moved into its range, in the same order."""
    low, high = (0.1, 0.9) if law == "beta" else (1e-3, math.inf) if law == "gamma" else LAWS[law].means
    least, most = min(means), max(means)
    if low <= least and most <= high:
        return list(means)
    if math.isinf(high):
        return [round(mean - least + 1, 10) for mean in means]
    return [round(0.1 + 0.8 * (mean - least) / (most - least), 3) if most > least else 0.5 for mean in means]


def _arm_under(law: str, arm: Arm, mean: float) -> Arm:
    if law == "discrete":
        return Arm(name=arm.name, values=(mean - 1, mean + 1))
    sd = _fitting_sd(law, arm.given_sd) if arm.given_sd is not None and LAWS[law].takes_sd else None
    return Arm(name=arm.name, mean=mean, sd=sd)


def with_law(bandit: Bandit, law: str) -> Bandit:
    """Every arm under one law."""
    count = bandit.arm_count
    listed = [mean for phase in bandit.phases for mean in phase.means or ()]
    fitted = _fitted(listed, law) if listed else []
    rows = [fitted[start : start + count] for start in range(0, len(fitted), count)]
    arms = [
        _arm_under(law, arm, mean)
        for arm, mean in zip(bandit.listed, rows.pop(0) if bandit.listed else (), strict=True)
    ]
    drift: Drift | None = bandit.drift
    if isinstance(drift, Schedule):
        drift = drift.changed(
            changes=[Change(after=old.after, means=tuple(row)) for old, row in zip(drift.changes, rows, strict=True)]
        )
    return _with_means_that_fit(bandit, arms=arms or count, drift=drift, **_shared_law(bandit, law))


def arm_with(arm: Arm, shared: RewardSettings, key: str, value: Any) -> Arm:
    """One arm with one of its keys changed."""
    payout, mean = arm.resolve(shared)
    if key == "mean":
        return _arm_at(value, payout, arm)
    if key in ("sd", "variance"):
        return arm.changed(**{"sd": None, "variance": None} | {key: value})
    if key == "values" and len(value) != len(arm.weights or value):
        return arm.changed(values=value, weights=None)
    if key != "law":
        return arm.changed(**{key: value})
    moved = _arm_under(value, arm.changed(sd=payout.sd or None, variance=None), _fitted([mean], value)[0])
    needs = {"sd": _fitting_sd(value, moved.sd or 1.0), "df": 3}
    return moved.changed(law=value, **{name: start for name, start in needs.items() if name in keys_taken(value)})


def _resized(bandit: Bandit, arms: int | Sequence[Arm], kept: Sequence[int]) -> Bandit:
    """`kept` says which old arm each new one is; a place past the end is a new arm. A schedule follows suit."""
    drift = bandit.drift
    if isinstance(drift, Schedule):
        last = bandit.arm_count - 1
        changes = []
        for change in drift.changes:
            key, old = ("arms", change.arms) if change.arms else ("means", change.means or ())
            changes.append(change.changed(**{key: [old[min(place, last)] for place in kept]}))
        drift = drift.changed(changes=changes)
    return bandit.changed(arms=arms, drift=drift)


def with_arm_added(bandit: Bandit) -> Bandit:
    return _resized(bandit, [*bandit.listed, bandit.listed[-1].changed(name="")], range(bandit.arm_count + 1))


def without_arms(bandit: Bandit, places: set[int]) -> Bandit:
    kept = [place for place in range(bandit.arm_count) if place not in places]
    if not kept:
        raise ExperimentError("A bandit needs at least one arm.")
    return _resized(bandit, [bandit.listed[place] for place in kept], kept)


def with_arms(bandit: Bandit, arms: Sequence[Arm]) -> Bandit:
    return _resized(bandit, arms, range(len(arms)))


def scheduled_arms(bandit: Bandit, index: int) -> list[Arm]:
    """The arms after a scheduled change, however the change describes them."""
    assert isinstance(bandit.drift, Schedule)
    arms = list(bandit.listed) or [Arm()] * bandit.arm_count
    for change, phase in zip(bandit.drift.changes[: index + 1], bandit.phases[1:], strict=False):
        moved = zip(phase.means or (), phase.payouts, arms, strict=True)
        arms = list(change.arms) if change.arms else [_arm_at(*each) for each in moved]
    return arms


def with_scheduled_arms(bandit: Bandit, index: int, arms: Sequence[Arm]) -> Bandit:
    assert isinstance(bandit.drift, Schedule)
    changes = list(bandit.drift.changes)
    changes[index] = Change(after=changes[index].after, arms=tuple(arms))
    whole = bandit.changed_at("drift.changes", changes)
    before, after = whole.phases[index : index + 2]
    if before.payouts != after.payouts:
        return whole
    changes[index] = Change(after=changes[index].after, means=after.means)
    return bandit.changed_at("drift.changes", changes)


def with_change_added(experiment: Experiment) -> Bandit:
    """A new last change, half way to the end, that turns the arms' order around as far as their laws allow."""
    bandit = experiment.bandit
    schedule = bandit.drift if isinstance(bandit.drift, Schedule) else None
    changes = list(schedule.changes) if schedule else []
    last = bandit.phases[-1]
    means = last.means or _rounded_opening(bandit, experiment.seed, 1)
    done = changes[-1].after if changes else 0
    reversed_means = [held(payout, mean) for payout, mean in zip(last.payouts, reversed(means), strict=True)]
    added = {"after": max(done + 1, (done + experiment.steps) // 2), "means": reversed_means}
    smooth = bool(schedule and schedule.smooth)
    return bandit.changed(drift={"kind": "schedule", "changes": [*changes, added], "smooth": smooth})


def with_change_moved(bandit: Bandit, index: int, after: float) -> Bandit:
    assert isinstance(bandit.drift, Schedule)
    changes = list(bandit.drift.changes)
    changes[index] = changes[index].changed(after=after)
    return bandit.changed_at("drift.changes", changes)


def without_change(bandit: Bandit, index: int) -> Bandit:
    assert isinstance(bandit.drift, Schedule)
    changes = [change for place, change in enumerate(bandit.drift.changes) if place != index]
    return bandit.changed_at("drift.changes", changes) if changes else bandit.changed(drift=None)
