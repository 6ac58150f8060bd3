"""The plots that the Compare view can show, by the names that files and the command line use."""

from banditgui.figures import averages
from banditgui.figures.arms import arms_figure, means_figure
from banditgui.figures.averages import Compared
from banditgui.figures.figure import Figure
from banditgui.figures.one_agent import final_regret_figure, shares_figure
from banditgui.state.roster import Entry
from core.results.true_values import TruthHistory
from core.spec.view import PLOTS

_OVER_TIME = {"reward": averages.reward_figure, "optimal": averages.optimal_figure, "regret": averages.regret_figure}


def compare_figure(name: str, compared: Compared, chosen: Entry | None, course: TruthHistory | None) -> Figure:
    experiment, look = compared.experiment, compared.look
    run = experiment.shown_run
    if name == "arms":
        return arms_figure(experiment, look, run)
    if name == "means":
        return means_figure(experiment, look, course, run, timed=True)
    if chosen is None:
        return Figure(PLOTS[name], message=averages.NO_AGENTS)
    if name in _OVER_TIME:
        return _OVER_TIME[name](compared)
    outcome = next((outcome for entry, outcome in compared.current if entry.place == chosen.place), None)
    if outcome is None and compared.current and not compared.faded:
        return Figure(PLOTS[name], message=f"There are no results for {chosen.short}.")
    if name == "shares":
        return shares_figure(experiment, look, chosen, outcome)
    return final_regret_figure(experiment, look, chosen, outcome, run)
