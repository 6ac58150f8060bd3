"""All that the views and the exports may show. This is the one place that hides the true values.

They get their data from an Exhibit, which leaves out whatever is hidden. So none of them asks whether it is.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from banditgui.state.roster import Entry
from banditgui.state.stories import story
from core.agents.agent import Ranged
from core.agents.policy import Columns
from core.arrays import Floats, Ints
from core.bandits.bandit import MOST_TOLD_APART, Bandit
from core.results.leaderboard import Standing, leaderboard
from core.results.outcome import Outcome, Scores, Tables
from core.results.replay import Trace
from core.results.study import StudyCurve
from core.results.swarm import Swarm
from core.results.true_values import TrueArms, TruthHistory, opening
from core.spec.experiment import Experiment
from core.spec.sweeps import swept_setting
from core.spec.view import SCORES, View
from core.text import decimals_apart

HIDDEN = "Hidden, since it would give the true values away."

# The curves, scores and columns that are worked out from the true values.
_SECRETS = frozenset({"optimal", "optimal_se", "regret", "regret_se", "best_value", "q*", "Δ", "N×Δ"})
_INNOCENT_PLOTS = ("reward", "shares", "quantity")


def _without(secrets: frozenset[str], columns: Columns) -> Columns:
    return {name: values for name, values in columns.items() if name not in secrets}


class Averages:
    """One agent over many runs."""

    def __init__(self, entry: Entry, outcome: Outcome, secrets: frozenset[str]) -> None:
        self.entry, self._outcome, self._secrets = entry, outcome, secrets
        self.runs, self.steps, self.ready = outcome.runs, outcome.steps, outcome.ready

    @property
    def whole(self) -> bool:
        return self.ready == self.steps

    def has(self, name: str) -> bool:
        return name not in self._secrets

    def curve(self, name: str, at: Ints | slice | None = None) -> Floats:
        """One of an Outcome's curves, at the steps that are ready or at some of them (as indices from 0)."""
        if not self.has(name):
            raise KeyError(name)
        at = slice(self.ready) if at is None else at
        sums = ("best_value", "reward", "reward_scatter", "hits", "regret", "regret_scatter")
        values: Floats = getattr(replace(self._outcome, **{key: getattr(self._outcome, key)[at] for key in sums}), name)
        return values

    @cached_property
    def tables(self) -> Tables | None:
        tables = self._outcome.tables
        if tables is None or (tables.by_rank and self._secrets):  # their very order is the truth
            return None
        return replace(tables, sums=_without(self._secrets, tables.sums))

    @property
    def scores(self) -> Scores:
        scores = self._outcome.scores_to_rank
        return replace(scores, per_run=_without(self._secrets, scores.per_run))


class Run:
    """One agent in one run."""

    def __init__(self, entry: Entry, trace: Trace, number: int, secrets: frozenset[str]) -> None:
        self.entry, self.number, self._trace, self._secrets = entry, number, trace, secrets
        self.ready, self.detailed, self.tables = trace.ready, trace.detailed, trace.tables
        self.arms, self.rewards = trace.arms[: trace.ready], trace.rewards[: trace.ready]
        self.row_at, self.record = trace.row_at, trace.record
        self.truth = None if secrets else trace

    def table(self, row: int) -> Columns:
        return _without(self._secrets, self._trace.table(row))

    @cached_property
    def _totals(self) -> Floats:
        return np.append(0, np.cumsum(self.rewards))

    def total(self, step: int) -> float:
        """Of the rewards up to a step."""
        return float(self._totals[step])

    def surely_explored(self, row: int) -> bool:
        """Whether the arm pulled did not have a highest estimate."""
        return not self._trace.greedy[row]

    @property
    def explored_steps(self) -> Ints:
        last = self.row_at(self.ready) + 1
        return self.detailed[:last][self._trace.explored[:last]]

    @property
    def reward_range(self) -> tuple[float, float]:
        """What the agent counts as 0 and as 1."""
        agent = self.entry.agent
        return (agent.range if isinstance(agent, Ranged) else None) or self._trace.bandit.pay_range


class Crowd:
    """One agent in its first runs. Where each has its own bandit, places go by true rank, if that may be shown."""

    def __init__(self, entry: Entry, swarm: Swarm, differs_by_run: bool, hidden: bool) -> None:
        self.entry, self.steps, self.row_at = entry, swarm.steps, swarm.row_at
        self.rows, self.by_rank = swarm.row_at(swarm.ready) + 1, differs_by_run and not hidden
        self.places = swarm.ranks if self.by_rank else swarm.arms
        self.optimal = None if hidden else swarm.optimal


@dataclass(frozen=True)
class Computed:
    """The results in hand, by the id of their agent."""

    averages: Mapping[int, Outcome] = field(default_factory=dict)
    faded: Mapping[int, Outcome] = field(default_factory=dict)  # from before an edit, until the new ones are whole
    replays: Mapping[int, Trace] = field(default_factory=dict)
    single_runs: Mapping[int, Sequence[Trace]] = field(default_factory=dict)
    study: Mapping[int, StudyCurve] = field(default_factory=dict)
    ghosts: Sequence[tuple[Entry, Outcome]] = ()
    history: TruthHistory | None = None
    swarms: Mapping[int, Swarm] = field(default_factory=dict)


def _hides_truth(view: View) -> bool:
    return view.hide_truth or view.tab == "play"


def disclosed_view(experiment: Experiment) -> View:
    """The view, less whatever cannot be shown."""
    view = experiment.view
    one_run = "run" if experiment.runs == 1 or (_hides_truth(view) and experiment.bandit.differs_by_run) else "mean"
    changes: dict[str, object] = {key: one_run for key in ("tables", "quantity_of") if getattr(view, key) == "mean"}
    if _hides_truth(view):
        plots = tuple(name for name in view.plots if name in _INNOCENT_PLOTS) or ("reward",)
        # A range that was locked with the truth on show has room for it.
        changes |= {"plots": plots, "score": "reward", "rank_by": "reward", "histogram": False, "y_ranges": ()}
        changes |= {"quantity_arm": view.quantity_arm or 1, "gaps": False, "lower_bound": False}
    return view.model_copy(update=changes)


class Exhibit:
    def __init__(self, experiment: Experiment, entries: Sequence[Entry], computed: Computed) -> None:
        hidden, bandit = _hides_truth(experiment.view), experiment.bandit
        secrets = _SECRETS if hidden else frozenset()
        self._whole = experiment
        self.title, self.notes, self.view = experiment.title, experiment.notes, disclosed_view(experiment)
        self.runs, self.steps, self.seed, self.run = (
            experiment.runs,
            experiment.steps,
            experiment.seed,
            experiment.shown_run,
        )
        self.from_step, self.arm_names, self.differs_by_run = (
            experiment.study.from_step,
            bandit.arm_names,
            bandit.differs_by_run,
        )
        self.scores = [score for score in SCORES if score not in secrets]
        self.story, self.script = story(experiment.story), experiment.script
        self.coins = bandit.pay_range == (0, 1) and all(payout.law.name == "bernoulli" for payout in bandit.payouts)
        # These three are None while the truth is hidden.
        self.experiment = None if hidden else experiment
        self.bandit: Bandit | None = None if hidden else bandit
        self.history = None if hidden else computed.history

        def showable(entry: Entry) -> bool:
            return not (hidden and entry.agent.sees_truth)

        self.entries = [entry for entry in entries if showable(entry)]
        with_ids = [(entry, entry.agent.id) for entry in self.entries]
        self.averages, self.faded = (
            [Averages(entry, outcomes[key], secrets) for entry, key in with_ids if key in outcomes]
            for outcomes in (computed.averages, computed.faded)
        )
        self.ghosts = [Averages(entry, outcome, secrets) for entry, outcome in computed.ghosts if showable(entry)]
        self.replays = [
            Run(entry, computed.replays[key], self.run, secrets) for entry, key in with_ids if key in computed.replays
        ]
        self.single_runs = [
            Run(entry, trace, number, secrets)
            for entry, key in with_ids
            for number, trace in enumerate(computed.single_runs.get(key, ()), 1)
        ]
        self.crowds = [
            Crowd(entry, computed.swarms[key], bandit.differs_by_run, hidden)
            for entry, key in with_ids
            if key in computed.swarms
        ]
        self.study = [
            (entry, replace(curve, means=_without(secrets, curve.means), errors=_without(secrets, curve.errors)))
            for entry, key in with_ids
            if (curve := computed.study.get(key))
        ]

    @property
    def chosen(self) -> Entry | None:
        """The agent that plots of a single agent show."""
        first = self.entries[0] if self.entries else None
        return next((entry for entry in self.entries if entry.place == self.view.agent - 1), first)

    def averages_of(self, entry: Entry | None) -> Averages | None:
        return next((each for each in self.averages if each.entry is entry), None)

    def replay_of(self, entry: Entry) -> Run | None:
        return next((each for each in self.replays if each.entry is entry), None)

    def leaderboard(self) -> list[Standing]:
        return self._ranked(self.averages)

    def leaderboard_of_learners(self) -> list[Standing]:
        """Without the oracle, which always wins. It is empty if there is no oracle, or no race without it."""
        learners = [each for each in self.averages if not each.entry.agent.sees_truth]
        return self._ranked(learners) if 1 < len(learners) < len(self.averages) else []

    def _ranked(self, agents: Sequence[Averages]) -> list[Standing]:
        return leaderboard([each.entry.label for each in agents], [each.scores for each in agents], self.view.rank_by)

    @property
    def change_points(self) -> Sequence[int]:
        return self.bandit.drift.change_points(self.steps) if self.bandit and self.bandit.drift else ()

    def true_arms(self, step: int) -> TrueArms | None:
        """In the run on show. Until its history is worked out, they are as at step 1."""
        if self.history:
            return self.history.at(step)
        return opening(self.bandit, self.seed, self.run - 1) if self.bandit else None

    def decimals(self, values: Floats | None = None) -> int:
        """For rewards and estimates. There are enough to tell these true values apart, if they stay put."""
        bandit = self._whole.bandit
        if values is None or bandit.drift or len(values) > MOST_TOLD_APART:
            return bandit.decimals
        return decimals_apart(values.tolist(), bandit.decimals)

    def swept_label(self, entry: Entry) -> str:
        """What varies along an agent's curve in the study."""
        return swept_setting(self._whole, entry.place)[1].label
