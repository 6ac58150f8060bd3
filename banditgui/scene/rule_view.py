"""An agent's two rules, typeset in symbols."""

import math

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QPainter, QResizeEvent

from banditgui.scene.equations import Equation, choice_rule, learning_rule
from banditgui.scene.typeset import height_needed, paint_at_most, role_inks, type_size
from banditgui.state.session import Session
from banditgui.theme.look import Look
from banditgui.theme.qt import metrics
from banditgui.widgets.painted import Painted, write
from core.agents.agent import Agent

_NARROWEST = 200  # a widget that no layout has placed yet is narrower than it will ever be shown
_SIDE_BY_SIDE = 620


def _title_height(look: Look) -> float:
    return metrics(look.small).height() + look.px(4)


class RuleView(Painted):
    """How it chooses and how it learns: side by side when wide, and stacked when narrow."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.rules: dict[str, Equation] = {}
        self._style = 0

    def show_agent(self, agent: Agent | None, style: int) -> None:
        rules = {"Choose": choice_rule(agent), "Learn": learning_rule(agent)} if agent else {}
        if agent and rules["Choose"] == rules["Learn"]:  # a kind that has only its formula
            rules = {"Rule": rules["Choose"]}
        if (rules, style) != (self.rules, self._style):
            self.rules, self._style = rules, style
            self.setAccessibleName(". ".join(f"{title}: {rule.text}" for title, rule in rules.items()))
            self.updateGeometry()
            self.update()

    def places(self) -> tuple[int, list[QRectF]]:
        """The size of type, which the rules share, and the room for each with its title."""
        look, width = self.session.look, max(self.width(), _NARROWEST)
        wide, gap = width >= look.px(_SIDE_BY_SIDE) and len(self.rules) > 1, look.px(16)
        each = (width - gap) / 2 if wide else width
        largest = round(look.size * (1.4 if wide else 1.15))
        size = min((type_size(rule, QSizeF(each, 1e6), largest) for rule in self.rules.values()), default=largest)
        title = _title_height(look)
        heights = [math.ceil(title + height_needed(rule, each, size)) for rule in self.rules.values()]
        if wide:
            return size, [QRectF(place * (each + gap), 0, each, max(heights)) for place in range(len(heights))]
        tops = [sum(heights[:place]) + place * look.px(8) for place in range(len(heights))]
        return size, [QRectF(0, top, each, height) for top, height in zip(tops, heights, strict=True)]

    def sizeHint(self) -> QSize:
        bottom = max((place.bottom() for place in self.places()[1]), default=0)
        return QSize(self.session.look.px(250), math.ceil(bottom))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.updateGeometry()

    def paint(self, painter: QPainter, look: Look, rect: QRectF) -> None:
        inks, line = role_inks(look, look.agent_pen(self._style).colour), _title_height(look)
        size, places = self.places()
        for (title, rule), place in zip(self.rules.items(), places, strict=True):
            place = place.intersected(rect)
            heading = QRectF(place.left(), place.top(), place.width(), line)
            write(painter, heading, title, look.theme.muted, look.small, bold=True, align=Qt.AlignmentFlag.AlignCenter)
            paint_at_most(painter, place.adjusted(0, line, 0, 0), rule, look, inks, size)
