"""Paints one player with its bandit: it chooses and walks over, the arm pays, and the gauge moves."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from banditgui.scene.gauges import paint_gauges, paint_piles
from banditgui.scene.plan import Plan
from banditgui.scene.setting import (
    between,
    eased,
    paint_arms,
    paint_backdrop,
    paint_character,
    paint_token,
    pill,
)
from banditgui.scene.tableau import Tableau
from banditgui.scene.thought import DECIDED, paint_thought, verdict
from banditgui.state.playhead import Beat
from banditgui.state.stories import Story
from banditgui.theme.look import Look
from banditgui.theme.qt import colour, text_width
from banditgui.widgets.painted import RIGHT, draw_swatch, write
from core.text import show_fixed


def ink_of(tableau: Tableau, look: Look) -> str:
    return look.theme.text if tableau.style is None else look.agent_pen(tableau.style).colour


def amount(tableau: Tableau, value: float) -> str:
    return show_fixed(value, 0 if value == round(value) else tableau.decimals)


def paint_lane(
    painter: QPainter, plan: Plan, tableau: Tableau, story: Story, look: Look, progress: float, x: float | None
) -> None:
    """`x` is where the character is, if it is on the move in a flow of steps."""
    row, ink = plan.row, ink_of(tableau, look)
    paint_backdrop(painter, story.name, look, plan.rect, row.floor)
    walked = eased(progress, DECIDED) if tableau.beat == Beat.CHOOSE else 1.0
    if tableau.arm is not None and walked > 0 and x is None:
        _paint_spotlight(painter, plan, tableau.arm, ink, walked)
    paint_gauges(painter, plan, tableau, look, ink, progress)
    paying = (tableau.arm,) if tableau.reward is not None and tableau.reward > 0 else ()
    paint_arms(painter, story.name, look, row, tableau.names, tableau.best, paying)
    worth = paint_piles(painter, plan, tableau, look, progress)
    _paint_heading(painter, plan, tableau, story, look, worth, decided=walked > 0 and x is None)
    if plan.thought:
        paint_thought(painter, plan.thought, tableau, story.name, look, row.text, progress)
    start, end = plan.place_of(tableau.last_arm), plan.place_of(tableau.arm)
    hop = 0.22 * plan.character * abs(math.sin(2 * math.pi * walked)) if start != end else 0
    place, mood = (between(start, end, walked), tableau.mood) if x is None else (x, "thinking")
    paint_character(painter, story, look, ink, mood, place, row.floor + 0.07 * plan.character - hop, plan.character)
    if x is None:
        _paint_reward(painter, plan, tableau, story, look, progress)
    for arm, reward, age in tableau.in_the_air:
        painter.setOpacity(1 - eased(age, 0.5))
        centre = QPointF(row.x(arm), row.floor - max(row.picture, plan.character) * (0.75 + 0.6 * age))
        paint_token(painter, story.name, look, centre, _token_size(plan), reward > 0)
    painter.setOpacity(1)


def _token_size(plan: Plan) -> float:
    return max(14.0, min(0.34 * plan.character, 2.6 * plan.row.text))


def _paint_spotlight(painter: QPainter, plan: Plan, arm: int, ink: str, strength: float) -> None:
    row = plan.row
    width, top = max(3.0, row.cell - 2), plan.heading.bottom()
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(ink, round(0.1 * strength, 2)))
    painter.drawRoundedRect(QRectF(row.x(arm) - width / 2, top, width, plan.rect.bottom() - 3 - top), 8, 8)


def _paint_heading(
    painter: QPainter, plan: Plan, tableau: Tableau, story: Story, look: Look, worth: float, *, decided: bool
) -> None:
    rect, text = plan.heading, plan.row.text
    notes = [verdict(tableau)] if decided and not plan.thought else []
    notes += [f"● = {worth:,.0f} pulls"] if worth > 1 and rect.width() > 42 * text else []
    total = amount(tableau, tableau.total)
    note = "    ".join(
        filter(None, [*notes, f"total {story.reward}: {total}" if rect.width() > 36 * text else f"total {total}"])
    )
    write(painter, rect, note, look.theme.muted, text, align=RIGHT)
    paint_name(
        painter, rect.adjusted(0, 0, -text_width(note, text) - text, 0), tableau.label, tableau.style, look, text
    )


def paint_name(painter: QPainter, rect: QRectF, name: str, style: int | None, look: Look, text: int) -> None:
    if style is not None:
        draw_swatch(painter, look, look.agent_pen(style), QRectF(rect.left(), rect.top(), 1.8 * text, rect.height()))
        rect = rect.adjusted(2.3 * text, 0, 0, 0)
    write(painter, rect, name, look.theme.text, text, bold=True)


def _paint_reward(painter: QPainter, plan: Plan, tableau: Tableau, story: Story, look: Look, progress: float) -> None:
    """It flies from the arm to its own level on the gauge, which then moves towards it."""
    if tableau.reward is None or tableau.arm is None:
        return
    row, size = plan.row, _token_size(plan)
    flown = eased(progress, 0.05, 0.75) if tableau.beat == Beat.REWARD else 1.0
    x = plan.gauge_x(tableau.arm)
    level = plan.level(tableau.reward, tableau.span) if tableau.estimate == "Q" else (plan.top + plan.bottom) / 2
    start, end = (
        QPointF(row.x(tableau.arm), row.floor - 0.5 * row.picture),
        QPointF(x + plan.gauge_width / 2 + 0.62 * size, level),
    )
    arc = 0.35 * (row.floor - plan.top) * math.sin(math.pi * flown)
    height = max(plan.top + 0.5 * size, between(start.y(), end.y(), flown) - arc)  # clear of the numbers above
    centre = QPointF(between(start.x(), end.x(), flown), height)
    if flown == 1 and tableau.estimate == "Q":
        painter.setPen(QPen(colour(look.theme.best), row.text / 7, Qt.PenStyle.DotLine))
        painter.drawLine(QPointF(x - plan.gauge_width / 2, level), end)
    paint_token(painter, story.name, look, centre, size, tableau.reward > 0)
    words = ("+" if tableau.reward > 0 else "") + amount(tableau, tableau.reward)
    beside = centre + QPointF(0.5 * size + 0.5 * text_width(words, row.text, True) + 0.6 * row.text, 0)
    if beside.x() + text_width(words, row.text, True) > plan.rect.right():
        beside = centre + QPointF(0, 0.5 * size + 0.8 * row.text)
    pill(painter, beside, words, look.theme.best, look.theme.paper, row.text, plan.rect)
