"""How an experiment is shown. None of this changes a result."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from core.agents.agent import Agent
from core.bandits.bandit import Bandit
from core.errors import ExperimentError
from core.spec.script import SCRIPT, Script
from core.spec.settings import (
    MAX_AGENTS,
    MAX_ARMS,
    MAX_RUNS,
    MAX_STEPS,
    Choice,
    ListOf,
    Number,
    Setting,
    Settings,
    Switch,
    Table,
)
from core.spec.setup import AGENT_LIST, RUNS, SEED, STEPS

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
    "quantity": "One arm, over time",
}
QUANTITIES = {
    "q": "Estimate Q",
    "n": "Pulls N",
    "bonus": "Bonus",
    "chance": "Chance of a pull",
    "share": "Share of pulls",
}
RUN_VIEWS = {"scene": "Scene", "swarm": "Swarm", "details": "Details"}
MEAN_OR_RUN = {"mean": "Mean over runs", "run": "One run"}
REWARD_FORMS = {"per-step": "At each step", "running": "Running average", "smoothed": "Smoothed"}
REGRET_FORMS = {"total": "Total", "per-step": "Per step", "received": "Total, by rewards received"}
SCORES = {"reward": "Average reward", "optimal": "% optimal action", "regret": "Total regret"}

Ranges = tuple[tuple[str, tuple[float, float]], ...]


class Pinned(Settings):
    """An earlier state of the experiment, whose curves stay as ghosts."""

    runs: Annotated[int, RUNS]
    steps: Annotated[int, STEPS]
    seed: Annotated[int, SEED] = 0
    bandit: Annotated[Bandit, Table(of=Bandit)] = Bandit()
    agents: Annotated[tuple[Agent, ...], AGENT_LIST] = ()
    script: Annotated[Script, SCRIPT] = ()


@dataclass(frozen=True)
class _RangeOfEachPlot(Setting):
    def check(self, value: Any) -> Ranges:
        if not isinstance(value, Mapping | tuple):
            raise ExperimentError("must be a table such as { reward = [0, 2] }")
        checked = {}
        for name, ends in dict(value).items():
            try:
                low, high = ListOf(each=(Number(low=-1e40, high=1e40),) * 2).check(ends)
                if low >= high:
                    raise ExperimentError("must be [low, high], with low under high")
                checked[Choice(options=PLOTS).check(name)] = low, high
            except ExperimentError as fault:
                raise fault.inside(str(name)[:40]) from None
        return tuple(sorted(checked.items()))


class View(Settings):
    tab: Annotated[str, Choice(options=TABS)] = "compare"
    speed: Annotated[float | None, Number(low=0.1)] = None  # steps a second; unset plays it all in ten seconds
    paused: Annotated[bool, Switch()] = False
    step: Annotated[int, Number(low=0, high=MAX_STEPS, whole=True)] = 0  # where the playhead starts
    run: Annotated[int, Number(low=1, high=MAX_RUNS, whole=True)] = 1
    agent: Annotated[int, Number(low=1, high=MAX_AGENTS, whole=True)] = 1  # for plots of one agent
    run_as: Annotated[str, Choice(options=RUN_VIEWS)] = "scene"
    side_by_side: Annotated[bool, Switch("Side by side")] = True
    histogram: Annotated[bool, Switch("Histogram")] = True
    history: Annotated[bool, Switch("History")] = True
    hide_truth: Annotated[bool, Switch("Hide true values")] = False

    scene: Annotated[bool, Switch("The scene")] = True  # above the plots
    plots: Annotated[tuple[str, ...], ListOf(each=Choice(options=PLOTS), least=0, most=len(PLOTS))] = (
        "reward",
        "optimal",
        "regret",
    )
    reward: Annotated[str, Choice("Averaging", options=REWARD_FORMS)] = "per-step"
    regret: Annotated[str, Choice("Regret", options=REGRET_FORMS)] = "total"
    log_time: Annotated[bool, Switch("Log time axis")] = False
    log_regret: Annotated[bool, Switch("Log regret axis")] = False
    single_runs: Annotated[bool, Switch("A few single runs")] = False
    ceiling: Annotated[bool, Switch("Ceiling 1 − ε + ε/k")] = False
    lower_bound: Annotated[bool, Switch("Lai–Robbins lower bound")] = False
    y_ranges: Annotated[Any, _RangeOfEachPlot()] = ()
    pinned: Annotated[Pinned | None, Table(of=Pinned)] = None

    quantity: Annotated[str, Choice(options=QUANTITIES)] = "q"
    quantity_arm: Annotated[int | None, Number(low=1, high=MAX_ARMS, whole=True)] = None  # unset is the best
    quantity_of: Annotated[str, Choice(options=MEAN_OR_RUN)] = "mean"

    tables: Annotated[str, Choice("Tables", options=MEAN_OR_RUN | {"none": "None"})] = "mean"
    gaps: Annotated[bool, Switch("Rows Δ and N × Δ")] = False

    score: Annotated[str, Choice("Score", options=SCORES)] = "reward"
    rank_by: Annotated[str, Choice("Rank by", options=SCORES)] = "regret"
    budget: Annotated[int, Number("Pulls", low=1, high=1000, whole=True)] = 30

    @property
    def page(self) -> str:
        """The tab, or which of One run's three views."""
        return self.run_as if self.tab == "run" else self.tab

    def as_data(self) -> dict[str, Any]:
        ranges = {name: list(ends) for name, ends in self.y_ranges}
        return super().as_data() | ({"y_ranges": ranges} if ranges else {})
