"""How an agent makes its choice: a die against ε, a wheel of chances, or the arm that comes out on top."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF

from banditgui.scene import art
from banditgui.scene.setting import CENTRE, around, eased, pixels, stand
from banditgui.scene.tableau import Tableau
from banditgui.state.playhead import Beat
from banditgui.state.simulations import MOST_PICTURES
from banditgui.theme.look import Look
from banditgui.theme.qt import colour, text_width
from banditgui.widgets.painted import write
from core.agents.step_record import StepRecord
from core.agents.yardsticks import Random, RoundRobin
from core.text import decimals_apart, show

DECIDED = 0.55  # of the way through the first beat
_CORNERS = ((-1, -1), (1, 1), (1, -1), (-1, 1), (-1, 0), (1, 0))
_MOST_SECTORS = 60


def die_face(record: StepRecord) -> int | None:
    """From 1 to 6, if ε is so many sixths that a real die would do. Then the lowest faces explore."""
    sixths = 6 * float(record.workings["epsilon"])
    return (
        int(6 * record.workings["roll"]) + 1 if abs(sixths - round(sixths)) < 1e-6 and 0 < round(sixths) < 6 else None
    )


def verdict(tableau: Tableau) -> str:
    """Why this arm, in a word or two."""
    record = tableau.record
    if record is None:
        return ""
    if record.arm_scripted:
        return "given"
    if "epsilon" in record.workings:
        return "explore!" if record.workings["explored"] else "exploit"
    if "π" in record.before:
        return f"chance {record.before['π'][record.arm]:.0%}"
    if "bonus" in record.before:
        return "untried" if math.isinf(record.before["bonus"][record.arm]) else "highest bound"
    if "draws" in record.workings:
        return "untried" if record.untried and getattr(tableau.agent, "prior_sd", 0) is None else "highest draw"
    if tableau.agent and tableau.agent.sees_truth:
        return "it is told"
    if isinstance(tableau.agent, RoundRobin):
        return "next in turn"
    if isinstance(tableau.agent, Random):
        return "at random"
    if record.untried and getattr(tableau.agent, "try_all_first", False):
        return "untried"
    if record.workings.get("explored"):
        return "explore!"
    return "its choice" if tableau.surely_explored or "at top" not in record.workings else "highest Q"


def paint_thought(
    painter: QPainter, rect: QRectF, tableau: Tableau, story: str, look: Look, text: int, progress: float
) -> None:
    theme, record = look.theme, tableau.record
    rect = around(rect.center().x(), rect.center().y(), rect.width(), min(rect.height(), 1.25 * rect.width()))
    painter.setPen(QPen(colour(theme.edge), 1.5))
    painter.setBrush(colour(theme.paper))
    painter.drawRoundedRect(rect, 1.2 * text, 1.2 * text)
    turning = eased(progress, 0, DECIDED) if tableau.beat == Beat.CHOOSE else 1.0
    words = QRectF(rect.left(), rect.bottom() - 2.1 * text, rect.width(), 1.8 * text)
    area = QRectF(rect.left(), rect.top(), rect.width(), words.top() - rect.top()).adjusted(text, 0.7 * text, -text, 0)
    if record is None:
        write(painter, area, "?", theme.faint, round(min(5 * text, 0.7 * area.height())), bold=True, align=CENTRE)
        write(painter, words, "which first?", theme.muted, text, align=CENTRE)
        return
    if "epsilon" in record.workings and not record.arm_scripted:
        _paint_die(painter, area, record, look, text, turning)
    elif "π" in record.before and not record.arm_scripted and len(tableau.names) <= _MOST_SECTORS:
        _paint_wheel(painter, area, record, look, turning)
    elif turning < 1:
        write(painter, area, "?", theme.faint, round(0.7 * min(area.width(), area.height())), bold=True, align=CENTRE)
    elif len(tableau.names) <= MOST_PICTURES:
        size = pixels(painter, min(area.width(), area.height()))
        picture = art.arm_picture(story, record.arm, record.name[:80], look.arm_colour(record.arm), theme, size)
        stand(painter, picture, area.center().x(), area.center().y() + min(area.width(), area.height()) / 2)
    else:
        write(painter, area, record.name, theme.text, 2 * text, bold=True, align=CENTRE)
    if turning == 1:
        said = verdict(tableau)
        size = round(1.2 * text) if text_width(said, round(1.2 * text), True) < words.width() - 6 else text - 1
        write(painter, words, said, theme.warning if said == "explore!" else theme.text, size, bold=True, align=CENTRE)


def _paint_die(painter: QPainter, area: QRectF, record: StepRecord, look: Look, text: int, turning: float) -> None:
    """Under it is the line from 0 to 1, on which a roll in the first ε explores."""
    theme, roll, epsilon = look.theme, float(record.workings["roll"]), float(record.workings["epsilon"])
    tumbling = (roll + 0.37 * int(9 * (1 - turning))) % 1
    line = QRectF(area.left(), area.bottom() - 1.75 * text, area.width(), 0.5 * text)
    side = max(8.0, min(0.62 * area.width(), line.top() - area.top() - 1.1 * text))
    painter.save()
    painter.translate(area.center().x(), (area.top() + line.top() - 0.7 * text) / 2)
    painter.rotate(-540 * (1 - turning))
    painter.setPen(QPen(colour(theme.text), max(1.5, side / 28)))
    painter.setBrush(colour(theme.paper))
    painter.drawRoundedRect(around(0, 0, side, side), side / 5, side / 5)
    if face := die_face(record):
        face = face if turning == 1 else int(6 * tumbling) + 1
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour(theme.text))
        for pip in [*_CORNERS[: face // 2 * 2], *([(0, 0)] if face % 2 else [])]:
            painter.drawEllipse(QPointF(*pip) * 0.26 * side, side / 11, side / 11)
    else:
        number = f"{tumbling:.{decimals_apart([roll, epsilon], 2)}f}"
        size = round(1.45 * side / max(4, len(number)))
        write(painter, around(0, 0, 2 * side, side), number, theme.text, size, bold=True, align=CENTRE)
    painter.restore()
    painter.setPen(Qt.PenStyle.NoPen)
    for share, ink in ((1.0, theme.faint), (epsilon, theme.warning)):
        painter.setBrush(colour(ink))
        painter.drawRoundedRect(QRectF(line.left(), line.top(), share * line.width(), line.height()), 2, 2)
    x, tip = line.left() + line.width() * tumbling, 0.42 * text
    painter.setBrush(colour(theme.text))
    painter.drawPolygon(
        QPolygonF(
            [QPointF(x, line.top()), QPointF(x - tip, line.top() - 1.5 * tip), QPointF(x + tip, line.top() - 1.5 * tip)]
        )
    )
    label = f"ε = {round(6 * epsilon)}/6" if die_face(record) else f"ε = {show(epsilon)}"
    write(painter, QRectF(line.left(), line.bottom(), line.width(), 1.3 * text), label, theme.warning, text - 1)


def _paint_wheel(painter: QPainter, area: QRectF, record: StepRecord, look: Look, turning: float) -> None:
    """It spins until the pulled arm's sector is under the pointer."""
    chances, side = record.before["π"].tolist(), min(area.width(), area.height()) * 0.93
    wheel = around(area.center().x(), area.bottom() - side / 2, side, side)
    angle = 90 - 360 * (sum(chances[: record.arm]) + chances[record.arm] / 2) + 720 * (1 - turning)
    painter.setPen(QPen(colour(look.theme.paper), 1))
    for arm, chance in enumerate(chances):
        painter.setBrush(colour(look.arm_colour(arm)))
        painter.drawPie(wheel, round(16 * angle), round(16 * 360 * chance))
        angle += 360 * chance
    x, y, tip = wheel.center().x(), wheel.top(), side / 11
    painter.setPen(QPen(colour(look.theme.paper), 1.5))
    painter.setBrush(colour(look.theme.text))
    painter.drawPolygon(QPolygonF([QPointF(x, y + 1.5 * tip), QPointF(x - tip, y - tip), QPointF(x + tip, y - tip)]))
