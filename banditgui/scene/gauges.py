"""What a player knows of each arm: its estimate as a gauge, and its pulls as a pile."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF

from banditgui.figures.scales import round_step
from banditgui.scene.plan import Plan
from banditgui.scene.setting import CENTRE, around, eased
from banditgui.scene.tableau import Tableau
from banditgui.scene.thought import DECIDED
from banditgui.state.playhead import Beat
from banditgui.theme.look import Look
from banditgui.theme.qt import colour, text_width
from banditgui.widgets.painted import RIGHT, write
from core.arrays import Floats
from core.text import show_fixed

_NO_PEN = Qt.PenStyle.NoPen


def numbers_that_fit(name: str, values: Floats, decimals: int, room: float, size: int) -> list[str]:
    """In the fullest form that fits each arm's room, or none."""
    for prefix, places in ((f"{name} = ", decimals), ("", decimals), ("", max(0, decimals - 1))):
        texts = [prefix + ("?" if math.isnan(value) else show_fixed(value, places)) for value in values.tolist()]
        if max(text_width(text, size, True) for text in texts) <= room:
            return texts
    return []


def _room_for_a_number(plan: Plan) -> float:
    return 0.41 * plan.row.cell if plan.truths and plan.truths.x() else plan.row.cell - 4


def _heights(tableau: Tableau, progress: float) -> Floats:
    """The estimates, on their way to their new values while it learns."""
    now = tableau.table[tableau.estimate]
    if tableau.beat != Beat.LEARN or progress >= 1:
        return now
    was = np.where(np.isnan(tableau.before[tableau.estimate]), now, tableau.before[tableau.estimate])
    moving: Floats = was + (now - was) * eased(progress, 0.1, 0.8)
    return moving


def paint_gauges(painter: QPainter, plan: Plan, tableau: Tableau, look: Look, ink: str, progress: float) -> None:
    row, theme, text = plan.row, look.theme, plan.row.text
    if not row.picture:
        _paint_plain_bars(painter, plan, tableau, look, ink)
        return
    span, width = tableau.span, plan.gauge_width
    zero, radius = plan.level(0, span), min(4.0, width / 4)
    name = tableau.estimate
    texts = numbers_that_fit(
        name, tableau.table[name], tableau.decimals if name == "Q" else 2, _room_for_a_number(plan), text
    )
    heights = _heights(tableau, progress).tolist()
    chosen = None if tableau.beat == Beat.CHOOSE and progress < DECIDED else tableau.arm
    for arm, value in enumerate(heights):
        x = plan.gauge_x(arm)
        painter.setPen(_NO_PEN)
        painter.setBrush(colour(theme.faint, 0.3))
        painter.drawRoundedRect(QRectF(x - width / 2, plan.top, width, plan.bottom - plan.top), radius, radius)
        if not math.isnan(value):
            level = plan.level(value, span)
            below = level > zero + 2  # hollow, like a debt
            painter.setBrush(colour(ink, 0.15 if below else 0.45 if tableau.beliefs else 1))
            painter.setPen(QPen(colour(ink), 1.5) if below else QPen(_NO_PEN))
            bar = QRectF(x - width / 2, min(level, zero - 1), width, max(2.0, abs(level - zero)))
            painter.drawRoundedRect(bar, min(2.0, radius), min(2.0, radius))
        if texts:
            place = around(x, plan.numbers, row.cell, 1.4 * text)
            write(painter, place, texts[arm], ink if arm == chosen else theme.muted, text, bold=True, align=CENTRE)
    if not texts or "=" not in texts[0]:
        _name_the_band(painter, plan, tableau.estimate, plan.numbers, ink)
    if marks_zero := span[0] < 0 < span[1] and plan.bottom - zero > 0.3 * text:
        _paint_zero(painter, plan, zero, look)
    if "bonus" in tableau.table:
        _paint_bounds(painter, plan, tableau, look, ink, heights, progress)
    if tableau.beliefs:
        _paint_beliefs(painter, plan, tableau, look, ink, progress)
    if tableau.truth is not None:
        _paint_truth(painter, plan, tableau, tableau.truth, look, zero if marks_zero else -math.inf)


def _paint_zero(painter: QPainter, plan: Plan, y: float, look: Look) -> None:
    """A line across all the gauges; where arms stand between them, a label on each."""
    row, text = plan.row, plan.row.text
    ends = [plan.gauge_x(arm) - plan.gauge_width / 2 for arm in range(row.count)] if plan.gauge_shift else [row.left]
    painter.setPen(QPen(colour(look.theme.muted, 0.45), 1))
    if not plan.gauge_shift:
        painter.drawLine(QLineF(row.left, y, row.right, y))
    for x in ends:
        write(painter, around(x - 1.4 * text, y, 2 * text, 2 * text), "0", look.theme.muted, text, align=RIGHT)


def _name_the_band(painter: QPainter, plan: Plan, name: str, y: float, ink: str) -> None:
    text = plan.row.text
    write(painter, around(plan.row.left - 1.3 * text, y, 2 * text, 2 * text), name, ink, text, bold=True, align=RIGHT)


def _paint_truth(painter: QPainter, plan: Plan, tableau: Tableau, truth: Floats, look: Look, zero: float) -> None:
    """The first line is named, unless that would run into the label at the height `zero`."""
    text, reach = plan.row.text, plan.gauge_width / 2 + 0.3 * plan.row.text
    texts = numbers_that_fit("q*", truth, tableau.decimals, _room_for_a_number(plan), text) if plan.truths else []
    for arm, value in enumerate(truth.tolist()):
        x, y = plan.gauge_x(arm), plan.level(value, tableau.span)
        best = tableau.best is not None and tableau.best[arm]
        ink = look.theme.best if best else look.theme.text
        if tableau.estimate == "Q":
            painter.setPen(QPen(colour(ink), text / 4.5 if best else text / 7, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(QLineF(x - reach, y, x + reach, y))
            if not arm and abs(y - zero) > 1.1 * text:
                write(painter, QRectF(x - reach - 53, y - text, 50, 2 * text), "q*", ink, text - 1, align=RIGHT)
        if texts and plan.truths:
            place = around(x + plan.truths.x(), plan.numbers + plan.truths.y(), plan.row.cell, 1.4 * text)
            write(painter, place, texts[arm], ink, text, align=CENTRE)
    if texts and plan.truths and "=" not in texts[0]:
        _name_the_band(painter, plan, "q*", plan.numbers + plan.truths.y(), look.theme.text)


def _paint_bounds(
    painter: QPainter, plan: Plan, tableau: Tableau, look: Look, ink: str, heights: list[float], progress: float
) -> None:
    """While it chooses, the bonuses race upwards, and a line marks the winner's."""
    choosing, span, width = tableau.beat == Beat.CHOOSE, tableau.span, plan.gauge_width
    grown = eased(progress, 0, 0.5) if choosing else 1.0
    for arm, (value, bonus) in enumerate(zip(heights, tableau.table["bonus"].tolist(), strict=True)):
        x, foot = plan.gauge_x(arm), plan.level(value, span)
        top = foot + (plan.level(value + bonus, span) - foot) * grown
        painter.setBrush(colour(ink, 0.2))
        painter.setPen(
            QPen(colour(ink), 1.2, Qt.PenStyle.DotLine if value + bonus > span[1] else Qt.PenStyle.SolidLine)
        )
        painter.drawRect(QRectF(x - width / 2, top, width, foot - top))
        if value + bonus > span[1] and grown == 1 and width >= 0.8 * plan.row.text:
            mark, place = (
                "∞" if math.isinf(bonus) else "↑",
                around(x, top + 0.6 * plan.row.text, 2 * width, 1.2 * plan.row.text),
            )
            write(painter, place, mark, ink, plan.row.text, bold=True, align=CENTRE)
        if choosing and grown == 1 and arm == tableau.arm and tableau.record and not tableau.record.arm_scripted:
            _paint_finish_line(painter, plan, top, ink)


def _paint_finish_line(painter: QPainter, plan: Plan, y: float, ink: str) -> None:
    painter.setPen(QPen(colour(ink), plan.row.text / 9, Qt.PenStyle.DashLine))
    painter.drawLine(QLineF(plan.row.left, y, plan.row.right, y))


def _paint_beliefs(painter: QPainter, plan: Plan, tableau: Tableau, look: Look, ink: str, progress: float) -> None:
    """While it chooses, a draw from each slides out of the middle of its belief."""
    assert tableau.beliefs
    (levels, widths), span, record = tableau.beliefs, tableau.span, tableau.record
    half, size = min(0.3 * plan.row.cell, 0.95 * plan.gauge_width), 0.42 * plan.row.text
    believes = np.isfinite(levels[0])  # with no prior, an untried arm has no belief, and goes first
    draws = record.workings["draws"] if record and tableau.beat != Beat.LEARN and believes.all() else None
    out = eased(progress, 0, 0.5) if tableau.beat == Beat.CHOOSE else 1.0
    for arm in range(plan.row.count):
        x, middle = plan.gauge_x(arm), plan.top
        if believes[arm]:
            outline = [
                (half * wide, plan.level(at, span))
                for at, wide in zip(levels[:, arm].tolist(), widths[:, arm].tolist(), strict=True)
            ]
            sides = [QPointF(x - wide, y) for wide, y in outline] + [QPointF(x + wide, y) for wide, y in outline[::-1]]
            painter.setPen(QPen(colour(ink), 1.4))
            painter.setBrush(colour(ink, 0.25))
            painter.drawPolygon(QPolygonF(sides))
            middle = outline[len(outline) // 2][1]
        if draws is not None:
            y = middle + (plan.level(float(draws[arm]), span) - middle) * out
            painter.setPen(QPen(colour(look.theme.paper), 1.5))
            painter.setBrush(colour(look.theme.accent if arm == tableau.arm and out == 1 else look.theme.text))
            painter.drawEllipse(QPointF(x, y), size, size)
            if arm == tableau.arm and out == 1 and tableau.beat == Beat.CHOOSE and record and not record.arm_scripted:
                _paint_finish_line(painter, plan, y, ink)


def _paint_plain_bars(painter: QPainter, plan: Plan, tableau: Tableau, look: Look, ink: str) -> None:
    """For many arms. Where they outnumber the pixels, a bar is the highest of its neighbours."""
    row, (low, high) = plan.row, tableau.span
    together = math.ceil(2 / row.cell)
    starts = np.arange(0, row.count, together)
    left, width = (row.left + starts * row.cell).tolist(), max(1.0, 0.8 * together * row.cell)

    def levels(values: Floats) -> list[float]:
        shares = np.clip((np.maximum.reduceat(np.nan_to_num(values), starts) - low) / (high - low), 0, 1)
        return list((plan.bottom - shares * (plan.bottom - plan.top)).tolist())

    def bars(values: Floats, fill: str, opacity: float) -> None:
        painter.setBrush(colour(fill, opacity))
        painter.drawRects(
            [QRectF(x, y, width, zero - y).normalized() for x, y in zip(left, levels(values), strict=True)]
        )

    zero, estimates = plan.level(0, tableau.span), tableau.table[tableau.estimate]
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(_NO_PEN)
    if "bonus" in tableau.table:
        bars(np.minimum(estimates + tableau.table["bonus"], high), ink, 0.2)
    bars(estimates, ink, 1)
    if tableau.truth is not None and tableau.estimate == "Q":
        painter.setBrush(colour(look.theme.text))
        painter.drawRects([QRectF(x, y - 1, width, 2) for x, y in zip(left, levels(tableau.truth), strict=True)])
    counts = np.maximum.reduceat(tableau.table["N"], starts)
    tall = (counts / max(1, counts.max()) * plan.pile.height()).tolist()
    painter.setBrush(colour(look.theme.muted))
    painter.drawRects([QRectF(x, plan.pile.bottom() - up, width, up) for x, up in zip(left, tall, strict=True) if up])
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for value in (low, high):
        place = around(row.left - 2.3 * row.text, plan.level(value, tableau.span), 4 * row.text, 2 * row.text)
        write(
            painter, place, show_fixed(value, max(0, tableau.decimals - 1)), look.theme.muted, row.text - 1, align=RIGHT
        )
    _name_the_band(painter, plan, tableau.estimate, (plan.top + plan.bottom) / 2, ink)
    _name_the_band(painter, plan, "N", plan.pile.center().y(), look.theme.muted)


def paint_piles(painter: QPainter, plan: Plan, tableau: Tableau, look: Look, progress: float) -> float:
    """A counter for each pull, or for each few once they would not fit. Returns how many a counter stands for."""
    row, band, text, counts = plan.row, plan.pile, plan.row.text, tableau.table["N"].tolist()
    if not row.picture:
        return 1
    prefix = "N = " if row.cell > 9 * text else ""
    number_width = text_width(f"{prefix}{max(100, *counts):,.0f}", text, True) + 0.4 * text
    disc = 0.62 * text
    across = int(min(0.92 * row.cell - number_width, 12 * text) / (disc + 1))
    high = max(1, int((band.height() - 2) / (disc + 1)))
    above = across < 4  # too narrow for a pile beside its number
    if above:
        across, high = int(0.85 * row.cell / (disc + 1)), int((band.height() - 1.2 * text) / (disc + 1))
    worth = round_step(max(1.0, max(counts) / max(1, across * high)))
    for arm, count in enumerate(counts):
        discs = math.ceil(count / worth) if high > 0 and across > 0 else 0
        start = row.x(arm) - (min(across, discs) * (disc + 1) + (0 if above else number_width)) / 2
        if above:
            number, align = around(row.x(arm), band.top() + 0.6 * text, row.cell, 1.3 * text), CENTRE
        else:
            number, align = QRectF(start - text, band.top(), number_width + 0.6 * text, 1.3 * text), RIGHT
            start += number_width
        ink = look.theme.text if arm == tableau.arm else look.theme.muted
        write(painter, number, f"{prefix}{count:,.0f}", ink, text, bold=True, align=align)
        painter.setPen(_NO_PEN)
        painter.setBrush(colour(look.arm_colour(arm)))
        landing = arm == tableau.arm and tableau.beat == Beat.LEARN
        for place in range(discs):
            size = disc * (eased(progress, 0, 0.5) if landing and place == discs - 1 else 1) / 2
            y = band.top() + (1.25 * text if above else 0.35 * text) + place // across * (disc + 1) + disc / 2
            painter.drawEllipse(QPointF(start + place % across * (disc + 1) + disc / 2, y), size, size)
    if not prefix:
        _name_the_band(painter, plan, "N", band.top() + 0.6 * text, look.theme.muted)
    return worth if high > 0 and across > 0 else 1
