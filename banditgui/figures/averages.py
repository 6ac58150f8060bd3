"""The figures of the Compare view: every agent's curves over time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from banditgui.figures.figure import Axis, Curve, Figure, Mark
from banditgui.state.roster import Entry
from banditgui.theme.look import Look, Pen
from core.agents.greedy import EpsilonGreedy
from core.arrays import Floats, Ints
from core.results.outcome import Outcome, critical_value
from core.results.replay import Trace
from core.results.true_values import lai_robbins, opening
from core.spec.experiment import Experiment
from core.text import counted, show

Values = Callable[[Ints], Floats]
HIDDEN = "Hidden, since it would give the true values away."
NO_AGENTS = "Add or tick an agent to see it play."
DOTTED, BOUND_DASH = (1.5, 2.0), (5, 2, 1.5, 2, 1.5, 2)
_STEADY_RUNS = 1000


@dataclass(frozen=True)
class Compared:
    """All that the figures are drawn from."""

    experiment: Experiment
    look: Look
    current: Sequence[tuple[Entry, Outcome]]
    faded: Sequence[tuple[Entry, Outcome]] = ()  # from before an edit, until the new curves are there
    ghosts: Sequence[tuple[Entry, Outcome]] = ()
    single_runs: Sequence[tuple[Entry, Trace]] = field(default=())


def time_axis(experiment: Experiment, log: bool = False) -> Axis:
    return Axis("Step (log scale)" if log else "Step", (int(log), experiment.steps), log=log, whole=True)


def change_points(experiment: Experiment) -> Sequence[int]:
    drift = experiment.bandit.drift
    return drift.change_points(experiment.steps) if drift and not experiment.view.hide_truth else ()


def lower_bound(experiment: Experiment) -> float | None:
    """The constant of the Lai–Robbins line, if the regret plot has that line."""
    view = experiment.view
    wanted = view.lower_bound and view.regret != "per-step" and not view.hide_truth
    return lai_robbins(experiment.bandit, experiment.seed) if wanted else None


def describe_runs(runs: Sequence[int], wanted: int) -> str:
    least = min(runs, default=wanted)
    if wanted == 1:
        return "One run"
    return f"Mean of {counted(wanted, 'run')}" if least == wanted else f"Mean of {least:,} of {wanted:,} runs"


def _margins(outcome: Outcome, name: str) -> Values | None:
    def margins(at: Ints) -> Floats:
        # Only the steps that are drawn: the whole curve may have a million.
        few = {key: getattr(outcome, key)[at] for key in ("hits", "reward_scatter", "regret_scatter")}
        errors: Floats = getattr(replace(outcome, **few), f"{name}_se")
        return critical_value(outcome.runs) * errors

    return margins if outcome.runs > 1 else None


def _smoothing_window(steps: int) -> int:
    return max(2, steps // 50)


def _averaged(rewards: Floats, ready: int, form: str, steps: int) -> Values:
    if form == "per-step":
        return rewards.__getitem__
    totals = np.concatenate([[0], np.cumsum(rewards[:ready] - rewards[0])])
    window = ready if form == "running" else _smoothing_window(steps)

    def trailing_mean(at: Ints) -> Floats:
        first = np.maximum(at + 1 - window, 0)
        mean: Floats = rewards[0] + (totals[at + 1] - totals[first]) / (at + 1 - first)
        return mean

    return trailing_mean


def _regret_values(regret: Floats, source: Outcome | Trace, rewards: Floats, form: str) -> Values:
    if form == "received":
        return np.cumsum(source.best_value[: source.ready] - rewards[: source.ready]).__getitem__
    if form == "per-step":
        return lambda at: regret[at] - np.where(at > 0, regret[at - 1], 0)
    return regret.__getitem__


def _curves(
    compared: Compared, of_outcome: Callable[[Outcome], Values], of_trace: Callable[[Trace], Values] | None, band: str
) -> list[Curve]:
    """Back to front: ghosts, single runs, old curves, then the present ones."""
    pen_of = compared.look.agent_pen
    curves = [
        Curve(old.ready, of_outcome(old), replace(pen_of(entry.style), opacity=0.3), f"{entry.short}, pinned")
        for entry, old in compared.ghosts
    ]
    for entry, trace in compared.single_runs if of_trace else ():
        assert of_trace is not None
        curves.append(Curve(trace.ready, of_trace(trace), Pen(pen_of(entry.style).colour, 0.8, opacity=0.3)))
    curves += [
        Curve(old.ready, of_outcome(old), replace(pen_of(entry.style), opacity=0.35)) for entry, old in compared.faded
    ]
    for entry, outcome in compared.current:
        margins = _margins(outcome, band) if band else None
        curves.append(Curve(outcome.ready, of_outcome(outcome), pen_of(entry.style), entry.short, entry.short, margins))
    return curves


def _timed(
    compared: Compared, title: str, y: Axis, marks: Sequence[Mark | Curve], notes: Sequence[str], form: str
) -> Figure:
    experiment = compared.experiment
    runs = describe_runs([outcome.runs for _, outcome in compared.current], experiment.runs)
    changes = change_points(experiment)
    caption = ", ".join([runs, *notes])
    steady = form != "per-step" or experiment.runs >= _STEADY_RUNS  # or else one step's value is mostly noise
    x = time_axis(experiment, experiment.view.log_time)
    return Figure(title, caption, x, y, marks, True, changes, end_values=steady)


def _band_note(compared: Compared, banded: bool) -> list[str]:
    return ["95% band"] if banded and compared.experiment.runs > 1 else []


def reward_figure(compared: Compared) -> Figure:
    experiment, theme = compared.experiment, compared.look.theme
    form, steps = experiment.view.reward, experiment.steps
    marks = _curves(
        compared,
        lambda outcome: _averaged(outcome.reward, outcome.ready, form, steps),
        lambda trace: _averaged(trace.rewards, trace.ready, form, steps),
        "reward" if form == "per-step" else "",
    )
    known = [outcome for _, outcome in (*compared.current, *compared.faded)]
    if known and not experiment.view.hide_truth:
        best = _averaged(known[0].best_value, known[0].ready, form, steps)
        marks.append(Curve(known[0].ready, best, Pen(theme.muted, 1.4, DOTTED), "best possible", "best possible"))
    return _timed(compared, "Average reward", Axis("Reward"), marks, _averaging_notes(compared), form)


def _averaging_notes(compared: Compared) -> list[str]:
    return {
        "per-step": _band_note(compared, True),
        "running": ["running average"],
        "smoothed": [f"smoothed over {_smoothing_window(compared.experiment.steps):,} steps"],
    }[compared.experiment.view.reward]


def optimal_figure(compared: Compared) -> Figure:
    experiment, form = compared.experiment, compared.experiment.view.reward
    if experiment.view.hide_truth:
        return Figure("% optimal action", message=HIDDEN)

    def shares(outcome: Outcome) -> Values:
        hits = _averaged(outcome.hits, outcome.ready, form, experiment.steps)
        return lambda at: hits(at) / outcome.runs

    marks = _curves(compared, shares, None, "optimal" if form == "per-step" else "")
    ceilings = _ceilings(compared) if experiment.view.ceiling else []
    notes = _averaging_notes(compared) + ["dotted: 1 − ε + ε/k"] * bool(ceilings)
    return _timed(
        compared, "% optimal action", Axis("Best arm pulled", (0, 1), percent=True), marks + ceilings, notes, form
    )


def _ceilings(compared: Compared) -> list[Curve]:
    bandit, curves = compared.experiment.bandit, []
    best_arms = 1
    if not bandit.differs_by_run and not bandit.drift:
        means = opening(bandit, compared.experiment.seed, 0)[1]
        best_arms = int((means == means.max()).sum())
    missed = 1 - best_arms / bandit.arm_count
    for entry, _ in compared.current:
        if isinstance(agent := entry.agent, EpsilonGreedy):

            def ceiling(at: Ints, agent: EpsilonGreedy = agent) -> Floats:
                return 1 - agent.epsilon_at(at.astype(float) + 1) * missed

            pen = replace(compared.look.agent_pen(entry.style), width=1.4, dash=DOTTED)
            curves.append(Curve(compared.experiment.steps, ceiling, pen, f"ceiling, {entry.short}", "ceiling"))
    return curves


def regret_figure(compared: Compared) -> Figure:
    experiment, view = compared.experiment, compared.experiment.view
    form = view.regret
    title = "Regret per step" if form == "per-step" else "Total regret"
    if view.hide_truth:
        return Figure(title, message=HIDDEN)
    marks = _curves(
        compared,
        lambda outcome: _regret_values(outcome.regret, outcome, outcome.reward, form),
        lambda trace: _regret_values(trace.regret, trace, trace.rewards, form),
        "regret" if form == "total" else "",
    )
    notes = _band_note(compared, form == "total") + ["by the rewards received"] * (form == "received")
    if view.lower_bound and form != "per-step":
        if (constant := lower_bound(experiment)) is None:
            notes.append("no Lai–Robbins bound for this bandit")
        else:
            pen = Pen(compared.look.theme.text, 1.4, BOUND_DASH)
            marks.insert(
                0, Curve(experiment.steps, lambda at: constant * np.log(at + 1.0), pen, "Lai–Robbins", "Lai–Robbins")
            )
            notes.append(f"Lai–Robbins: {show(constant)} ln t")
    y = Axis("Regret (log scale)" if view.log_regret else "Regret", log=view.log_regret, zero=True)
    return _timed(compared, title, y, marks, notes, form)
