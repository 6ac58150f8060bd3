"""Makes arms of a table's rows, once it is known what their cells mean."""

import statistics
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from core.bandits.arms import MAX_LISTED_VALUES, Arm
from core.errors import ExperimentError
from core.spec.settings import MAX_ARMS
from core.stopping import check_stop

Record = dict[str, Any]  # one row's cells, by what they mean; "line" is where it stood


def _row_by_row(arm_of: Callable[[Record], Record], records: list[Record]) -> list[Arm]:
    arms = []
    for record in records[: MAX_ARMS + 1]:
        check_stop()
        try:
            arms.append(Arm.from_data(arm_of({key: value for key, value in record.items() if key != "line"})))
        except ExperimentError as fault:
            raise fault.found_in(f"Row {record['line']}") from None
    if len(records) > MAX_ARMS:
        raise ExperimentError(f"That is {len(records):,} rows, and the limit is {MAX_ARMS:,} arms.")
    return arms


def _with_mean(record: Record) -> Record:
    if "mean" not in record:
        raise ExperimentError("there is no mean")
    if "sd" in record and "variance" in record:
        sd, variance = record.pop("sd"), record["variance"]
        if abs(sd * sd - variance) > 0.02 * variance:
            raise ExperimentError(f"sd {sd:g} and variance {variance:g} disagree")
    return record


def _coin(record: Record) -> Record:
    if not 0 <= (chance := _with_mean(record)["mean"]) <= 1:
        raise ExperimentError(f"a probability is from 0 to 1, not {chance:g}; for per cent, write {chance:g}%")
    return record | {"law": "bernoulli"}


def _coin_of_counts(record: Record) -> Record:
    successes = record.get("successes")
    trials = record.get(
        "trials", successes + record["failures"] if successes is not None and "failures" in record else None
    )
    if successes is None or trials is None:
        raise ExperimentError("it needs both its trials and its successes")
    if successes % 1 or trials % 1 or not 0 <= successes <= trials or not trials:
        raise ExperimentError(f"{successes:g} successes in {trials:g} trials cannot be")
    return {"name": record.get("name", ""), "law": "bernoulli", "mean": successes / trials}


def _paying(name: str, rewards: Sequence[float]) -> Arm:
    """An arm that pays one of these rewards, drawn at random."""
    counts = Counter(rewards)
    if counts.keys() <= {0, 1}:
        return Arm.from_data({"name": name, "law": "bernoulli", "mean": counts[1] / len(rewards)})
    if len(counts) > MAX_LISTED_VALUES:
        spread = {"mean": statistics.fmean(rewards), "sd": statistics.pstdev(rewards)}
        return Arm.from_data({"name": name, "law": "normal"} | spread)
    values, weights = zip(*sorted(counts.items()), strict=True)
    return Arm.from_data({"name": name, "law": "discrete", "values": values, "weights": weights})


def from_log(records: list[Record]) -> list[Arm]:
    rewards: dict[str, list[float]] = {}
    spellings: dict[str, str] = {}
    for record in records:
        if "name" not in record or "mean" not in record:
            raise ExperimentError(f"Row {record['line']}: a pull needs its arm and its reward.")
        rewards.setdefault(spellings.setdefault(record["name"].casefold(), record["name"]), []).append(record["mean"])
    return [_paying(name, paid) for name, paid in list(rewards.items())[: MAX_ARMS + 1]]


def from_columns(names: dict[str, str], records: list[Record]) -> list[Arm]:
    if len(records) == 1:
        return [Arm.from_data({"name": name, "mean": records[0][key]}) for key, name in names.items()]
    return [_paying(name, [record[key] for record in records if key in record]) for key, name in names.items()]


from_means, from_chances, from_counts = (partial(_row_by_row, each) for each in (_with_mean, _coin, _coin_of_counts))
