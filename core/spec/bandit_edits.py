"""Edits to a bandit that must change several settings at once to leave it valid."""

import math
import re
import string
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from typing import Any

from core.bandits.arms import Arm, RewardSettings, keys_taken
from core.bandits.bandit import ARM_COUNT, Bandit
from core.bandits.drifts import Change, Schedule
from core.bandits.laws import LAWS, Payout
from core.errors import ExperimentError
from core.results.true_values import opening
from core.spec.address import Address
from core.spec.experiment import Experiment
from core.spec.sweeps import swept_bandit
from core.stopping import check_stop
from core.text import decimals_apart, decimals_for

_ROOM = 0.1  # left at each end, where means are moved into a range
_EVEN_MEANS = {"from": "uniform", "low": 0, "high": 1}


def with_setting(experiment: Experiment, address: Address, value: Any) -> Bandit:
    bandit, path = experiment.bandit, address.dotted
    if path == "law":
        return with_law(bandit, value)
    if path in ("sd", "df"):
        return swept_bandit(bandit, address, value)
    if path == "arms":
        try:
            return _resized(bandit, int(ARM_COUNT.check(value)), range(int(value)))
        except ExperimentError as fault:
            raise fault.inside("arms") from None
    if path == "values":
        return bandit.changed(values=value, weights=bandit.weights if len(value) == len(bandit.weights or ()) else None)
    if path == "drift" and value and value["kind"] == "schedule":
        return with_change_added(experiment)
    if path == "drift":
        if value and value["kind"] == "wave" and all(each.law.means == (0, 1) for each in bandit.phases[0].payouts):
            value = value | {"amplitude": 0.2}
        return _with_means_that_fit(bandit, drift=value)
    return bandit.changed_at(address, value)


def _with_means_that_fit(bandit: Bandit, **changes: Any) -> Bandit:
    with suppress(ExperimentError):
        return bandit.changed(**changes)
    return bandit.changed(**changes, means=_EVEN_MEANS)


def _rounded_opening(bandit: Bandit, seed: int, run: int) -> list[float]:
    arms = opening(bandit, seed, run - 1)
    means = arms.means.tolist()
    decimals = max(2, decimals_for(max(means) - min(means)))
    decimals = decimals_apart(sorted(means)[-2:], decimals)  # the best arm must not come to tie with the next
    return [payout.law.held(payout, round(mean, decimals)) for payout, mean in zip(arms.payouts, means, strict=True)]


def _tidy(result: float, *terms: float) -> float:
    """A sum, without the rounding error in its last digits."""
    return round(result, 14 - math.floor(math.log10(max(map(abs, terms)) or 1)))


def _arm_at(mean: float, payout: Payout, like: Arm) -> Arm:
    """An arm like another, with a new mean. Listed values move with it."""
    if payout.values:
        return like.changed(values=[_tidy(value + mean - payout.listed_mean, value, mean) for value in payout.values])
    return like.changed(mean=mean)


def as_listed(bandit: Bandit, seed: int, run: int) -> Bandit:
    """A random testbed, fixed at the means of one of its runs."""
    if bandit.listed:
        return bandit
    payout = bandit.phases[0].payouts[0]
    return bandit.changed(arms=[_arm_at(mean, payout, Arm()) for mean in _rounded_opening(bandit, seed, run)])


def as_drawn(bandit: Bandit) -> Bandit:
    return _with_means_that_fit(bandit, arms=bandit.arm_count, **_shared_law(bandit, bandit.law or "normal"))


def with_arm_moved(bandit: Bandit, place: int, step: int, *, by: float = 0.0, sd: float | None = None) -> Bandit:
    """For drags, of the arm as it is at a step. A mean stops at the nearest that its law allows."""
    changes_made = (
        sum(change.after < step for change in bandit.drift.changes) if isinstance(bandit.drift, Schedule) else 0
    )
    arms = scheduled_arms(bandit, changes_made - 1) if changes_made else list(bandit.listed)
    payout, mean = arms[place].resolve(bandit)
    if by:
        arms[place] = _arm_at(payout.law.held(payout, _tidy(mean + by, mean, by)), payout, arms[place])
    if sd is not None and payout.law.takes_sd:
        arms[place] = arms[place].changed(sd=sd, variance=None)
    try:
        return with_scheduled_arms(bandit, changes_made - 1, arms) if changes_made else bandit.changed(arms=arms)
    except ExperimentError:
        return bandit


def _fitting_sd(law: str, sd: float | None) -> float | None:
    """The sd as it is, if the law allows it at any of the means that `_fitted` gives."""
    rule, given = LAWS[law], 1.0 if sd is None else sd
    fits = rule.allows_sd(given) and rule.mean_limits(Payout(rule, given))[1] >= 1 - _ROOM
    return sd if fits else rule.usual_sd


def _shared_law(bandit: Bandit, law: str) -> dict[str, Any]:
    """The bandit's own keys for a law, with a start for those that it needs."""
    sd = _fitting_sd(law, bandit.given_sd)
    return {
        "law": None if law == "normal" else law,
        **({} if sd == bandit.given_sd else {"sd": sd, "variance": None}),
        **({"df": bandit.df or 3} if law == "student-t" else {}),
        **({"values": bandit.values or (-1, 1)} if law == "discrete" else {"values": None, "weights": None}),
    }


def _fitted(means: Sequence[float], law: str, sds: Sequence[float]) -> list[float]:
    """The means as they are if the law allows them; else moved into its range, in the same order."""
    rule = LAWS[law]
    low, high = rule.mean_limits(Payout(rule, max((_fitting_sd(law, sd) or 0 for sd in sds), default=rule.usual_sd)))
    least, most = min(means), max(means)
    if low <= least and most <= high:
        return list(means)
    if math.isinf(high):
        return [_tidy(mean - least + max(1, low), mean, least, 1) for mean in means]
    shares = [_ROOM + (1 - 2 * _ROOM) * (mean - least) / (most - least) if most > least else 0.5 for mean in means]
    decimals = decimals_apart(shares, 3)
    return [round(share, decimals) for share in shares]


def _as_values(payout: Payout, mean: float) -> dict[str, Any]:
    """Listed values with an arm's mean and spread: the very same arm, where that can be listed."""
    if payout.values:
        shifted = [_tidy(value + mean - payout.listed_mean, value, mean) for value in payout.values]
        return {"values": shifted, "weights": payout.chances}
    if payout.law.name == "bernoulli":
        return {"values": (0, 1), "weights": (_tidy(1 - mean, 1), mean)}
    sd = payout.law.spread(payout, mean)
    return {"values": (_tidy(mean - sd, mean, sd), _tidy(mean + sd, mean, sd)) if sd else (mean,)}


def _arm_under(law: str, arm: Arm, payout: Payout, mean: float, new_mean: float, shared_sd: float | None) -> Arm:
    """It keeps its spread too, as far as the law allows. `shared_sd` is what it would get by giving none."""
    if law == "discrete":
        return arm.changed(law=None) if arm.values else Arm.from_data({"name": arm.name} | _as_values(payout, mean))
    sd = _fitting_sd(law, payout.law.spread(payout, mean)) if LAWS[law].takes_sd else None
    return Arm.from_data({"name": arm.name, "mean": new_mean, "sd": None if sd == shared_sd else sd})


def _spread_of_drawn_arms(bandit: Bandit, law: str) -> dict[str, Any]:
    """The keys that keep it, on the way to or from listed values."""
    payout = bandit.phases[0].payouts[0]
    sd = payout.law.spread(payout, sum(bandit.means.extent(sds=0)) / 2)
    if law == "discrete" and not payout.values:
        return {"values": (-sd, sd) if sd else (0,), "weights": None}
    return {"sd": _fitting_sd(law, sd), "variance": None} if payout.values and LAWS[law].takes_sd else {}


def with_law(bandit: Bandit, law: str) -> Bandit:
    """Every arm under one law."""
    if {payout.law.name for payout in bandit.payouts} == {law}:
        return bandit
    keys, count = _shared_law(bandit, law), bandit.arm_count
    if not bandit.listed:
        keys |= _spread_of_drawn_arms(bandit, law)
    shared_sd = keys.get("sd", bandit.given_sd)
    phases = [phase for phase in bandit.phases if phase.means]
    pairs = [pair for phase in phases for pair in zip(phase.payouts, phase.means or (), strict=True)]
    fitted = (
        _fitted([mean for _, mean in pairs], law, [each.law.spread(each, mean) for each, mean in pairs])
        if pairs
        else []
    )

    def arms_of(index: int, like: Sequence[Arm]) -> list[Arm]:
        rows = zip(
            like, pairs[index * count : (index + 1) * count], fitted[index * count : (index + 1) * count], strict=False
        )
        return [_arm_under(law, arm, *pair, mean, 1.0 if shared_sd is None else shared_sd) for arm, pair, mean in rows]

    changed = bandit.changed(drift=None) if isinstance(bandit.drift, Schedule) else bandit
    changed = _with_means_that_fit(changed, arms=arms_of(0, bandit.listed) or count, **keys)
    if not isinstance(bandit.drift, Schedule):
        return changed
    changes, payouts = [], changed.phases[0].payouts
    for index, old in enumerate(bandit.drift.changes, bool(bandit.listed)):
        check_stop()
        arms = arms_of(index, [Arm()] * count)
        new_payouts, means = zip(*(arm.resolve(changed) for arm in arms), strict=True)
        changes.append({"after": old.after} | ({"means": means} if new_payouts == payouts else {"arms": arms}))
        payouts = new_payouts
    return changed.changed(drift=bandit.drift.changed(changes=changes))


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
    (fitted,) = _fitted([mean], value, [payout.law.spread(payout, mean)])
    moved = _arm_under(value, arm, payout, mean, fitted, None)
    return moved.changed(law=value, **({"df": payout.df or 3} if "df" in keys_taken(value) else {}))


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


def _next_name(names: Sequence[str]) -> str:
    """D after A, B, C, and Page 3 after Page 2. Other arms go by their number."""
    last = re.fullmatch(r"(.*\D)(\d{1,6})|(.*\s|)([A-Za-z])", names[-1])
    if last is None:
        return ""
    if last[2]:
        following = (f"{last[1]}{int(last[2]) + more:0{len(last[2])}}" for more in range(1, len(names) + 1))
    else:
        alphabet = string.ascii_uppercase if last[4].isupper() else string.ascii_lowercase
        following = (last[3] + letter for letter in alphabet.partition(last[4])[2] + alphabet)
    return next((name for name in following if name not in names), "")


def with_arm_added(bandit: Bandit) -> Bandit:
    return _resized(
        bandit,
        [*bandit.listed, bandit.listed[-1].changed(name=_next_name(bandit.arm_names))],
        range(bandit.arm_count + 1),
    )


def without_arms(bandit: Bandit, places: set[int]) -> Bandit:
    kept = [place for place in range(bandit.arm_count) if place not in places]
    if not kept:
        raise ExperimentError("A bandit needs at least one arm.")
    return _resized(bandit, [bandit.listed[place] for place in kept], kept)


def new_places(old: Bandit, new: Bandit) -> dict[int, int]:
    """Where each arm is after an edit, by its old place. One that was removed is left out."""
    likenesses: list[Callable[[Arm], Hashable]] = [id, lambda arm: arm.name or object()]  # surest first
    if new.arm_count < old.arm_count:
        likenesses.append(lambda arm: arm)
    places: dict[int, int] = {}
    for likeness in likenesses:
        free: dict[Hashable, deque[int]] = defaultdict(deque)
        for place in sorted(set(range(len(new.listed))).difference(places.values())):
            free[likeness(new.listed[place])].append(place)
        for place, arm in enumerate(old.listed):
            if place not in places and (alike := free[likeness(arm)]):
                places[place] = alike.popleft()
    # Any other was edited where it stands, unless another arm has moved there.
    unmoved = set(range(min(old.arm_count, new.arm_count))).difference(places, places.values())
    return places | {place: place for place in unmoved}


def with_arms(bandit: Bandit, arms: Sequence[Arm]) -> Bandit:
    return _resized(bandit, arms, range(len(arms)))


def scheduled_arms(bandit: Bandit, index: int) -> list[Arm]:
    """The arms after a scheduled change, however the change describes them."""
    assert isinstance(bandit.drift, Schedule)
    changes, phase = bandit.drift.changes[: index + 1], bandit.phases[index + 1]
    if changes[-1].arms:
        return list(changes[-1].arms)
    last_listed = next((change.arms for change in reversed(changes) if change.arms), bandit.listed)
    moved = zip(phase.means or (), phase.payouts, last_listed or [Arm()] * bandit.arm_count, strict=True)
    return [_arm_at(*each) for each in moved]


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
    reversed_means = [payout.law.held(payout, mean) for payout, mean in zip(last.payouts, reversed(means), strict=True)]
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
