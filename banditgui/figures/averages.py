"""Every agent's reward, % optimal and regret over time."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from banditgui.figures.figure import Axis, Curve, Figure
from banditgui.figures.scales import ALL_SHARES
from banditgui.state.exhibit import HIDDEN, Averages, Exhibit, Run
from banditgui.theme.look import DASHED, DOTTED, Look, Pen
from core.agents.agent import Agent
from core.arrays import Floats, Ints
from core.results.intervals import critical_value
from core.results.true_values import lai_robbins
from core.text import counted, show

NO_AGENTS = "Add or tick an agent to see it play."
BEST_POSSIBLE, LAI_ROBBINS = "best possible", "Lai–Robbins"


def time_axis(exhibit: Exhibit, *, may_be_log: bool = True) -> Axis:
    log = may_be_log and exhibit.view.log_time
    step = exhibit.story.step.capitalize()
    return Axis(f"{step} (log scale)" if log else step, (1 if log else 0, exhibit.steps), log=log, whole=True)


def describe_runs(runs: Sequence[int], wanted: int) -> str:
    least = min(runs, default=wanted)
    if wanted == 1:
        return "One run"
    return f"Mean of {counted(wanted, 'run')}" if least == wanted else f"Mean of {least:,} of {wanted:,} runs"


def averaging_window(exhibit: Exhibit) -> int:
    """Over how many of the last steps a value at each step is averaged."""
    return {"per-step": 1, "running": exhibit.steps, "smoothed": max(2, exhibit.steps // 50)}[exhibit.view.reward]


def averaging_notes(exhibit: Exhibit) -> list[str]:
    notes = {"running": ["running average"], "smoothed": [f"smoothed over {averaging_window(exhibit):,} steps"]}
    return notes.get(exhibit.view.reward, [])


def trailing_mean(values: Floats, window: int) -> Floats:
    if window == 1 or not len(values):
        return values
    totals = np.cumsum(values - values[0])  # from the first, so that rewards near a million keep their digits
    totals[window:] -= totals[:-window].copy()
    mean: Floats = values[0] + totals / np.minimum(np.arange(1, len(values) + 1), window)
    return mean


def _curves(
    exhibit: Exhibit,
    look: Look,
    of_averages: Callable[[Averages], Floats],
    of_run: Callable[[Run], Floats],
    *,
    errors: str = "",
    total: bool = False,
) -> list[Curve]:
    """Back to front: ghosts, single runs, old curves, then the present ones. `errors` names their standard errors."""
    window = 1 if total else averaging_window(exhibit)
    noise_lasts = 0 if total or exhibit.view.reward == "running" else window

    def curve(count: int, values: Callable[[], Floats], pen: Pen, label: str = "", end: str = "") -> Curve:
        return Curve(count, lambda: trailing_mean(values(), window), pen, label, end, noise_lasts=noise_lasts)

    def faint(each: Averages, opacity: float, label: str = "") -> Curve:
        pen = replace(look.agent_pen(each.entry.style), opacity=opacity, marker="")
        return curve(each.ready, partial(of_averages, each), pen, label)

    def margins(each: Averages, at: Ints) -> Floats:
        return critical_value(each.runs) * each.curve(errors, at)

    curves = [faint(each, 0.35, f"{each.entry.short}, pinned") for each in exhibit.ghosts]
    for run in exhibit.single_runs:
        name = f"run {run.number}"
        if len(exhibit.entries) == 1:  # each can then have a colour and a name of its own
            pen = Pen(look.agent_pen(run.entry.style + run.number).colour, 1.2, opacity=0.85)
            curves.append(curve(run.ready, partial(of_run, run), pen, name, name))
        else:
            curves.append(
                curve(run.ready, partial(of_run, run), Pen(look.agent_pen(run.entry.style).colour, 1, opacity=0.45))
            )
    curves += [faint(each, 0.4) for each in exhibit.faded]
    for each in exhibit.averages:
        pen, name = look.agent_pen(each.entry.style), each.entry.short
        weight = 1.5 if exhibit.single_runs else 0.75 if len(exhibit.entries) > 6 else 1
        present = curve(each.ready, partial(of_averages, each), replace(pen, width=weight * pen.width), name, name)
        banded = errors and window == 1 and each.runs > 1  # errors at neighbouring steps are not independent
        curves.append(replace(present, margins=partial(margins, each)) if banded else present)
    return curves


def over_time(exhibit: Exhibit, title: str, y: Axis, curves: Sequence[Curve], notes: Sequence[str]) -> Figure:
    caption = ", ".join([describe_runs([each.runs for each in exhibit.averages], exhibit.runs), *notes])
    return Figure(
        title, caption, time_axis(exhibit), y, curves, True, exhibit.change_points, calm=exhibit.view.single_runs
    )


def reward_figure(exhibit: Exhibit, look: Look) -> Figure:
    curves = _curves(exhibit, look, lambda each: each.curve("reward"), lambda run: run.rewards, errors="reward_se")
    known = max([*exhibit.averages, *exhibit.faded], key=lambda each: each.ready, default=None)
    if known and known.has("best_value"):
        window, pen = averaging_window(exhibit), Pen(look.theme.muted, 1.4, DOTTED)
        best = Curve(
            known.ready, lambda: trailing_mean(known.curve("best_value"), window), pen, BEST_POSSIBLE, BEST_POSSIBLE
        )
        curves.append(best)
    return over_time(
        exhibit,
        f"Average {exhibit.story.reward}",
        Axis(exhibit.story.reward.capitalize()),
        curves,
        averaging_notes(exhibit),
    )


def _gaps(run: Run) -> Floats:
    assert run.truth is not None
    return run.truth.gaps[: run.ready]


def optimal_figure(exhibit: Exhibit, look: Look) -> Figure:
    title = "% optimal action"
    if "optimal" not in exhibit.scores:
        return Figure(title, message=HIDDEN)
    curves = _curves(
        exhibit,
        look,
        lambda each: each.curve("optimal"),
        lambda run: (_gaps(run) == 0).astype(float),
        errors="optimal_se",
    )
    ceilings = _ceilings(exhibit, look) if exhibit.view.ceiling else []
    notes = averaging_notes(exhibit) + (["dotted: 1 − ε + ε/k"] if ceilings else [])
    return over_time(
        exhibit, title, Axis(f"Best {exhibit.story.arm} chosen", ALL_SHARES, percent=True), curves + ceilings, notes
    )


def _ceilings(exhibit: Exhibit, look: Look) -> list[Curve]:
    arms = exhibit.true_arms(1)
    fixed = arms and not exhibit.differs_by_run and not arms.bandit.drift
    missed = 1 - (np.count_nonzero(arms.gaps == 0) if arms and fixed else 1) / len(exhibit.arm_names)

    def ceiling(agent: Agent) -> Floats:
        epsilon = agent.epsilon_at(np.arange(1.0, exhibit.steps + 1))
        assert epsilon is not None
        highest = 1 - epsilon * float(missed)
        given = [step for step, each in enumerate(exhibit.script[: exhibit.steps]) if each.arm is not None]
        highest[given] = 1  # ε does not choose there
        return highest

    return [
        Curve(
            exhibit.steps,
            partial(ceiling, each.agent),
            Pen(look.agent_pen(each.style).colour, 1.4, DOTTED),
            f"ceiling, {each.short}",
            "ceiling",
        )
        for each in exhibit.entries
        if each.agent.epsilon_at(np.ones(1)) is not None
    ]


def regret_figure(exhibit: Exhibit, look: Look) -> Figure:
    view, form = exhibit.view, exhibit.view.regret
    title = "Regret per step" if form == "per-step" else "Total regret"
    if exhibit.bandit is None:
        return Figure(title, message=HIDDEN)

    def of_averages(each: Averages) -> Floats:
        if form == "received":
            return np.cumsum(each.curve("best_value") - each.curve("reward"))
        return np.diff(each.curve("regret"), prepend=0) if form == "per-step" else each.curve("regret")

    def of_run(run: Run) -> Floats:
        if form == "received" and run.truth:
            return np.cumsum(run.truth.best_value[: run.ready] - run.rewards)
        return _gaps(run) if form == "per-step" else np.cumsum(_gaps(run))

    curves = _curves(
        exhibit, look, of_averages, of_run, errors="regret_se" if form == "total" else "", total=form != "per-step"
    )
    notes = {"per-step": averaging_notes(exhibit), "received": ["by the rewards received"]}.get(form, [])
    if view.lower_bound and form != "per-step":
        constant = lai_robbins(exhibit.bandit, exhibit.seed)
        notes.append(
            f"no {LAI_ROBBINS} bound for this bandit" if constant is None else f"{LAI_ROBBINS}: {show(constant)} ln t"
        )
        if constant is not None:
            pen = Pen(look.theme.text, 1.4, DASHED)
            curves.insert(
                0,
                Curve(
                    exhibit.steps,
                    lambda: constant * np.log(np.arange(1, exhibit.steps + 1)),
                    pen,
                    LAI_ROBBINS,
                    LAI_ROBBINS,
                ),
            )
    y = Axis("Regret (log scale)" if view.log_regret else "Regret", log=view.log_regret, reach=(0,))
    return over_time(exhibit, title, y, curves, notes)
