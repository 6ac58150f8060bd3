"""The plots that the Compare view can show, by the names that files and the command line use."""

from dataclasses import replace

from banditgui.figures.arms import arms_figure, means_figure
from banditgui.figures.averages import NO_AGENTS, optimal_figure, regret_figure, reward_figure
from banditgui.figures.figure import Figure
from banditgui.figures.one_agent import final_regret_figure, shares_figure
from banditgui.figures.quantity import quantity_figure
from banditgui.state.exhibit import Exhibit
from banditgui.theme.look import Look
from core.spec.view import PLOTS

_OF_ALL_AGENTS = {
    "reward": reward_figure,
    "optimal": optimal_figure,
    "regret": regret_figure,
    "quantity": quantity_figure,
}


def compare_figure(name: str, exhibit: Exhibit, look: Look, step: int = 1) -> Figure:
    """Only the picture of the arms depends on `step`."""
    figure = _figure(name, exhibit, look, step)
    if span := dict(exhibit.view.y_ranges).get(name):
        return replace(figure, y=replace(figure.y, span=span, locked=True))
    return figure


def _figure(name: str, exhibit: Exhibit, look: Look, step: int) -> Figure:
    if name == "arms":
        return arms_figure(exhibit, look, step)
    if name == "means":
        return means_figure(exhibit, look)
    if not exhibit.entries:
        return Figure(PLOTS[name], message=NO_AGENTS)
    if name in _OF_ALL_AGENTS:
        return _OF_ALL_AGENTS[name](exhibit, look)
    averages = exhibit.averages_of(exhibit.chosen)
    if name == "final-regret":
        return final_regret_figure(exhibit, look, averages)
    return shares_figure(exhibit, look, averages) if averages else Figure(PLOTS[name], message="Working…")
