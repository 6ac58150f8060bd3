"""Where each part of one player's lane goes, at any size."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF

from banditgui.figures.figure import Span
from banditgui.scene.setting import Row, picture_size
from banditgui.state.simulations import MOST_PICTURES
from banditgui.theme.look import Look


@dataclass(frozen=True)
class Plan:
    rect: QRectF
    heading: QRectF
    thought: QRectF | None  # for the die, the wheel or whatever else it chooses by
    row: Row
    top: float  # of the gauges
    bottom: float
    gauge_width: float
    gauge_shift: float  # from the middle of the arm
    pile: QRectF  # the band under the names
    character: float  # its height
    numbers: float  # the middle of the line of estimates
    truths: QPointF | None  # how far the true values stand from those, if there is room for them

    def gauge_x(self, arm: int) -> float:
        return self.row.x(arm) + self.gauge_shift

    def level(self, value: float, span: Span) -> float:
        """A value beyond the span is at the gauge's end."""
        share = min(1.0, max(0.0, (value - span[0]) / (span[1] - span[0])))
        return self.bottom - share * (self.bottom - self.top)

    def place_of(self, arm: int | None) -> float:
        """Where the character stands: beside an arm, or waiting at the start."""
        row = self.row
        if arm is None:
            return row.left - 0.05 * self.character
        return row.x(arm) + min(0.34 * row.cell, 0.5 * row.picture + 0.26 * self.character)


def plan(rect: QRectF, count: int, look: Look, *, thinks: bool) -> Plan:
    """A lane that `thinks` has a place for its thought, if it is wide enough."""
    width, height = rect.width(), rect.height()
    text = round(max(look.small - 1, min(1.25 * look.size, height / 17, width / 38)))
    inner = rect.adjusted(0.7 * text, 0.35 * text, -0.7 * text, -0.3 * text)
    side = min(15.0 * text, 0.2 * width, 1.1 * height) if thinks and width > 45 * text else 0
    heading = QRectF(inner.left(), inner.top(), inner.width(), 1.7 * text)
    thought = QRectF(inner.left(), heading.bottom(), side, inner.bottom() - heading.bottom()) if side else None
    left, right = inner.left() + side + 2.6 * text, inner.right()
    pile = min(4.2 * text, max(1.3 * text, 0.11 * height))
    floor = inner.bottom() - pile - 1.75 * text
    top, cell = heading.bottom() + 1.4 * text, (right - left) / count
    room, numbers, truths = floor - top, top - 0.75 * text, None
    beside, under = min(room - 0.2 * text, 0.47 * cell), min(0.48 * room, 0.8 * cell)
    if count > MOST_PICTURES:
        picture, character, right = 0.0, min(3.2 * text, 0.4 * room), right - text
        bottom, shift, gauge = floor - character, 0.0, 0.8 * cell
    elif beside > under or room - under < 4.5 * text:  # each gauge stands beside its arm
        character = picture = picture_size(count, beside)
        gauge = max(5.0, min(2.2 * text, 0.11 * cell))
        bottom, shift = floor - 0.2 * text, -(0.5 * picture + 0.5 * gauge + 0.03 * cell)
        truths = QPointF(0.42 * cell, 0) if cell > 14 * text else None
    else:  # or above it
        picture = picture_size(count, under)
        character, gauge = (
            max(min(picture, 0.62 * cell), min(cell, 4.5 * text, 0.5 * room)),
            min(2.2 * text, 0.3 * cell),
        )
        bottom, shift = floor - picture - 0.4 * text, 0.0
        if bottom - top > 6 * text:
            top, truths = top + 1.25 * text, QPointF(0, 1.25 * text)
    row = Row(left, right, floor, count, picture, text)
    band = QRectF(left, inner.bottom() - pile, right - left, pile)
    return Plan(rect, heading, thought, row, top, bottom, gauge, shift, band, character, numbers, truths)
