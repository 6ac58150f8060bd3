"""Under the scene: the three beats, the step in the story's words, and the rule with its numbers."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter

from banditgui.scene.equations import Equation, choice_rule, learning_rule, sum_rule
from banditgui.scene.lane import amount, ink_of, paint_name
from banditgui.scene.setting import CENTRE
from banditgui.scene.tableau import Tableau
from banditgui.scene.typeset import paint_equation, role_inks
from banditgui.state.exhibit import Run
from banditgui.state.playhead import Beat
from banditgui.state.session import Session
from banditgui.state.stories import Story
from banditgui.theme.look import Look
from banditgui.theme.qt import colour, font, metrics, text_width
from banditgui.widgets.painted import Painted, write
from core.agents.agent import Agent

_MOST_SUMMED = 5
_NOT_BEGUN = "Press → to step, or Space to play."
_Owner = tuple[str, int | None]  # an agent's name and style


def sentence(tableau: Tableau, story: Story) -> str:
    if tableau.arm is None:
        return _NOT_BEGUN
    name = tableau.names[tableau.arm]
    if tableau.reward is None:
        return story.chose(tableau.step, name)
    return story.paid(tableau.step, name, amount(tableau, tableau.reward), tableau.success)


def equations(run: Run, tableau: Tableau, *, flowing: bool) -> list[Equation]:
    """With numbers only while they stand still long enough to be read."""
    agent, record = run.entry.agent, tableau.record
    if flowing or record is None:
        return [choice_rule(agent), learning_rule(agent)]
    if tableau.beat != Beat.LEARN:
        return [choice_rule(agent, record)]
    update = learning_rule(agent, record)
    if tableau.estimate == "Q" and agent.averages_rewards and 1 < record.after["N"][record.arm] <= _MOST_SUMMED:
        rewards = run.rewards[: record.step][run.arms[: record.step] == record.arm]
        if np.isclose(rewards.mean(), record.after["Q"][record.arm], rtol=1e-12, atol=0):  # some agents forget, or clip
            return [sum_rule(rewards.tolist(), record.decimals), update]
    return [update]


class Narration(Painted):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.text = ""
        self.equations: Sequence[Equation] = ()
        self.beat: Beat | None = None
        self._ink = ""
        self.owner: _Owner | None = None  # shown in place of the beats

    def tell(self, run: Run, tableau: Tableau, *, flowing: bool) -> None:
        text = self._when(tableau) if flowing else sentence(tableau, self.session.exhibit.story)
        beat = None if flowing or not tableau.step else tableau.beat
        self._show(text, equations(run, tableau, flowing=flowing), beat, ink_of(tableau, self.session.look))

    def recount(self, tableau: Tableau, agent: Agent, *, flowing: bool) -> None:
        """A whole step at once, for a view that has no beats."""
        record = None if flowing else tableau.record
        text = sentence(tableau, self.session.exhibit.story) if record else self._when(tableau)
        rules, owner = [choice_rule(agent, record), learning_rule(agent, record)], (tableau.label, tableau.style)
        self._show(text if tableau.step else _NOT_BEGUN, rules, None, ink_of(tableau, self.session.look), owner)

    def wait(self, tableau: Tableau) -> None:
        """While the choice is being made."""
        rules = [choice_rule(tableau.agent)] if tableau.agent else []
        self._show(f"{self._when(tableau)}…", rules, Beat.CHOOSE, ink_of(tableau, self.session.look))

    def clear(self) -> None:
        self._show("", [], None, "")

    def _when(self, tableau: Tableau) -> str:
        return f"{self.session.exhibit.story.step.capitalize()} {tableau.step:,}"

    def _show(
        self, text: str, rules: Sequence[Equation], beat: Beat | None, ink: str, owner: _Owner | None = None
    ) -> None:
        if (text, rules, beat, ink, owner) != (self.text, self.equations, self.beat, self._ink, self.owner):
            self.text, self.equations, self.beat, self._ink, self.owner = text, rules, beat, ink, owner
            self.setAccessibleName(" ".join([text, *(equation.text for equation in rules)]))
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, self.session.look.px(84 if self.session.look.presenting else 96))

    def paint(self, painter: QPainter, look: Look, rect: QRectF) -> None:
        theme, size = look.theme, look.size
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(colour(theme.edge))
        painter.setBrush(colour(theme.paper))
        painter.drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
        inner = rect.adjusted(0.8 * size, 0.5 * size, -0.5 * size, -0.3 * size)
        words = QRectF(inner.left(), inner.top(), max(17.5 * size, 0.33 * inner.width()), inner.height())
        if self.owner:
            paint_name(painter, QRectF(words.left(), words.top(), words.width(), 1.6 * size), *self.owner, look, size)
        else:
            self._paint_beats(painter, look, words)
        words.setTop(words.top() + 2 * size)
        flags = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignVCenter
        fitting = (
            each
            for each in range(look.large, 8, -1)
            if metrics(each).boundingRect(words, flags, self.text).height() <= words.height()
        )
        painter.setFont(font(next(fitting, 8)))
        painter.setPen(colour(theme.text))
        painter.drawText(words, flags, self.text)
        left = words.right() + size
        room = (inner.right() - left) / max(1, len(self.equations))
        for place, equation in enumerate(self.equations):
            area = QRectF(left + place * room + size / 2, rect.top() + 3, room - size, rect.height() - 6)
            paint_equation(painter, area, equation, look, role_inks(look, self._ink))

    def _paint_beats(self, painter: QPainter, look: Look, rect: QRectF) -> None:
        left = rect.left()
        for beat in Beat:
            name, now = f"{beat + 1} {beat.name.lower()}", beat == self.beat
            chip = QRectF(left, rect.top(), text_width(name, look.small, True) + 1.3 * look.small, 1.7 * look.small)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour(look.theme.accent) if now else colour(look.theme.faint, 0.3))
            painter.drawRoundedRect(chip, chip.height() / 2, chip.height() / 2)
            write(
                painter,
                chip,
                name,
                look.theme.on_accent if now else look.theme.muted,
                look.small,
                bold=True,
                align=CENTRE,
            )
            left = chip.right() + 0.35 * look.small
