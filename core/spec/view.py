"""How an experiment is shown. None of this changes a result."""

from typing import Annotated

from core.spec.settings import MAX_AGENTS, MAX_RUNS, Choice, ListOf, Number, Settings, Switch

FASTEST = 1e9

TABS = {"compare": "Compare", "run": "One run", "play": "Play", "study": "Study", "ranking": "Who won?"}
PLOTS = {
    "reward": "Average reward",
    "optimal": "% optimal action",
    "regret": "Regret",
    "final-regret": "Final regret of each run",
    "shares": "Share of pulls per arm",
    "arms": "The arms' rewards",
    "means": "True means over time",
}
REWARD_FORMS = {"per-step": "At each step", "running": "Running average", "smoothed": "Smoothed"}
REGRET_FORMS = {"total": "Total", "per-step": "Per step", "received": "Total, by rewards received"}
SCORES = {"reward": "Average reward", "optimal": "% optimal action", "regret": "Total regret"}


class View(Settings):
    tab: Annotated[str, Choice(options=TABS)] = "compare"
    speed: Annotated[float | None, Number(low=0.1)] = None  # steps a second; unset plays it all in ten seconds
    paused: Annotated[bool, Switch()] = False
    run: Annotated[int, Number(low=1, high=MAX_RUNS, whole=True)] = 1
    agent: Annotated[int, Number(low=1, high=MAX_AGENTS, whole=True)] = 1  # for plots of one agent
    side_by_side: Annotated[bool, Switch("Side by side")] = True
    histogram: Annotated[bool, Switch("Histogram")] = True
    history: Annotated[bool, Switch("History")] = True
    hide_truth: Annotated[bool, Switch("Hide true values")] = False

    plots: Annotated[tuple[str, ...], ListOf(each=Choice(options=PLOTS), least=0, most=len(PLOTS))] = (
        "reward",
        "optimal",
        "regret",
    )
    reward: Annotated[str, Choice("Reward and % optimal", options=REWARD_FORMS)] = "per-step"
    regret: Annotated[str, Choice("Regret", options=REGRET_FORMS)] = "total"
    log_time: Annotated[bool, Switch("Log time axis")] = False
    log_regret: Annotated[bool, Switch("Log regret axis")] = False
    single_runs: Annotated[bool, Switch("A few single runs, faintly")] = False
    ceiling: Annotated[bool, Switch("Ceiling 1 − ε + ε/k")] = False
    lower_bound: Annotated[bool, Switch("Lai–Robbins lower bound")] = False

    tables: Annotated[str, Choice("Tables", options={"mean": "Mean over runs", "run": "One run", "none": "None"})] = (
        "mean"
    )
    gaps: Annotated[bool, Switch("Columns Δ and N × Δ")] = False

    score: Annotated[str, Choice("Score", options=SCORES)] = "reward"
    rank_by: Annotated[str, Choice("Rank by", options=SCORES)] = "regret"
    budget: Annotated[int, Number("Pulls", low=1, high=1000, whole=True)] = 30
