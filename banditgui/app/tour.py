"""The one-minute tour: what it says, and which parts of the window it points at."""

from functools import partial, reduce

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QTabBar, QWidget

from banditgui.pages.compare import ComparePage
from banditgui.pages.page import Page
from banditgui.panels.sidebar import Sidebar
from banditgui.widgets.call_outs import CallOut
from core.spec.view import TABS


def _around(*parts: QWidget | None) -> QRect:
    """Those of them that are on show, in their window."""
    shown = [each for each in parts if each and not each.visibleRegion().isEmpty()]
    return reduce(QRect.united, (QRect(each.mapTo(each.window(), QPoint()), each.size()) for each in shown), QRect())


def _tab(tabs: QTabBar, name: str) -> QRect:
    return tabs.tabRect(list(TABS).index(name)).translated(tabs.mapTo(tabs.window(), QPoint()))


def _on_compare(page: ComparePage) -> list[CallOut]:
    return [
        CallOut(
            "This is a bandit",
            "Each machine is an arm. It pays a reward at random, and some pay better than others. Each player is an "
            "agent, which must find the best arm by pulling: it explores to learn, and exploits to earn.",
            lambda: _around(getattr(page, "strip", None)),
        ),
        CallOut(
            "The curves show who learns",
            "A run is one whole game. That is mostly luck, so each curve is an agent's average over many runs. "
            "Regret is the reward that it missed by not always pulling the best arm.",
            lambda: _around(*page.plot_cards.values()),
        ),
        CallOut(
            "What the agents believe",
            "q* is what an arm really pays on average. Q is an agent's estimate of it, and N is how often the agent "
            "has pulled that arm.",
            lambda: _around(page.board),
        ),
    ]


def _on_the_sidebar(sidebar: Sidebar) -> CallOut:
    for (address, _), field in sidebar.agents.form.rows.items():
        if address.parts[-1] == "epsilon" and _around(field).isValid():
            text = "ε is how often this agent tries an arm at random. Drag it, and the curves follow at once."
            return CallOut("Change how much it explores", text, partial(_around, field))
    text = "The agents and the bandit are set here. Move a slider, and the results follow at once."
    return CallOut("Change anything", text, partial(_around, sidebar))


def tour(page: Page, sidebar: Sidebar, tabs: QTabBar, lessons_button: QWidget) -> list[CallOut]:
    """It leaves out the parts that are not on show, since it must change nothing to show them."""
    stops = [
        *(_on_compare(page) if isinstance(page, ComparePage) else ()),
        _on_the_sidebar(sidebar),
        CallOut(
            "Watch an agent think",
            "One run slows everything down to single steps: choose an arm, get a reward, learn from it.",
            partial(_tab, tabs, "run"),
        ),
        CallOut(
            "Try it yourself",
            "In Play you pull the arms, and race the agents on the same bandit.",
            partial(_tab, tabs, "play"),
        ),
        CallOut(
            "Follow a lesson",
            "Each lesson sets up an experiment and asks one question. If a word is new, look in Help → Glossary.",
            partial(_around, lessons_button),
        ),
    ]
    return [stop for stop in stops if stop.target().isValid()]
