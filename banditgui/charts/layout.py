"""Fits a Figure into a rectangle: margins that no text is clipped by, and ticks that do not collide."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF

from banditgui.charts.drawing import Frame
from banditgui.charts.labels import END_GAP, wrapped_height
from banditgui.figures.figure import Axis, Figure, Line, Mark
from banditgui.figures.scales import Scale, ticks
from banditgui.theme.look import Look
from banditgui.theme.qt import elided, metrics, text_width

Span = tuple[float, float]
Ticks = list[tuple[float, str]]

STRIP_LABEL = "Pulled"
_MOST_X_TICKS = 10
_END_SHARE = 0.26  # the most of the width that end labels may take
_WORD_SHARE = 0.36  # or that one word of theirs may, since a word cannot wrap
_SPARE_IN_PRINT = 1.15  # an SVG viewer that lacks the font may use a wider one


@dataclass(frozen=True)
class Layout:
    figure: Figure
    marks: Sequence[Mark]  # with curves thinned to the visible span
    lines: Sequence[Line]
    frame: Frame
    whole: QRectF
    title: QRectF
    caption: QRectF
    strip: QRectF
    axes: dict[str, tuple[Ticks, QRectF]]  # by side
    end_room: float


def arrange(
    figure: Figure, marks: Sequence[Mark], x: Span, y: Span, whole: QRectF, look: Look, *, ends: bool, for_print: bool
) -> Layout:
    if figure.hint and not for_print:
        figure = replace(figure, caption=f"{figure.caption}; {figure.hint}")
    size, pad, width = look.small, look.px(8), whole.width()
    line = metrics(size).height()
    lines = [mark for mark in marks if isinstance(mark, Line)]

    title = QRectF(pad, pad / 2, width - 2 * pad, metrics(look.size).height() if figure.title else 0)
    caption_height = min(2 * line, wrapped_height(figure.caption, title.width(), size))
    caption = QRectF(pad, title.bottom(), title.width(), caption_height)
    top = caption.bottom() + 0.75 * line
    strip_height = 1.55 * line if figure.strip else 0
    below = line * (1 + figure.footer_rows + bool(figure.x.label)) + strip_height + pad
    height = max(10.0, whole.height() - top - below)

    y_ticks = ticks(figure.y, *y, min(8, int(height / (1.7 * line))))
    row_label = text_width(STRIP_LABEL, size) - line if figure.strip or figure.footer_rows else 0
    tick_width = max([row_label, *(text_width(text, size) for _, text in y_ticks)]) + 8
    left = pad / 2 + 2 + 1.15 * line * bool(figure.y.label) + tick_width
    end_room = _end_room(figure, lines, look, width) * (_SPARE_IN_PRINT if for_print else 1) if ends else 0
    widest_tick, finest_tick = (_widest(ticks(figure.x, *x, count), size) for count in (6, _MOST_X_TICKS))
    ticks_reach_the_end = not 0 < len(figure.x.names or ()) < 100
    right = max(pad, end_room + 3, (max(widest_tick, finest_tick) / 2 + 3) * ticks_reach_the_end)
    rect = QRectF(round(left), round(top), round(max(10.0, width - left - right)), round(height))

    strip = QRectF(rect.left(), rect.bottom(), rect.width(), strip_height)
    x_ticks = _x_ticks(figure.x, x, rect.width(), widest_tick, size)
    axes = {
        "left": (y_ticks, QRectF(rect.left() - tick_width, rect.top(), tick_width, rect.height())),
        "bottom": (x_ticks, QRectF(rect.left(), strip.bottom(), rect.width(), line + 6)),
    }
    x_scale = Scale(*x, rect.left(), rect.right(), figure.x.log)
    y_scale = Scale(*y, rect.bottom(), rect.top(), figure.y.log)
    frame = Frame(rect, x_scale, y_scale, look, for_print)
    return Layout(figure, marks, lines, frame, whole, title, caption, strip, axes, end_room)


def _widest(marked: Ticks, size: int) -> float:
    return max((text_width(text[:40], size) for _, text in marked), default=0)


def _end_room(figure: Figure, lines: Sequence[Line], look: Look, width: float) -> float:
    texts = [line.end[:80] for line in lines if line.end]
    if not texts:
        return 0
    texts += ["100.0%"] * figure.end_values  # the value under the name

    def room_for(pieces: Sequence[str], share: float) -> float:
        return min(max(text_width(piece, look.small, True) for piece in pieces) + look.px(END_GAP) + 3, width * share)

    return max(room_for(texts, _END_SHARE), room_for(" ".join(texts).split(" "), _WORD_SHARE))


def _x_ticks(axis: Axis, span: Span, width: float, widest: float, size: int) -> Ticks:
    if not axis.names:
        return ticks(axis, *span, min(_MOST_X_TICKS, int(width / (widest + size))))
    column = width / (span[1] - span[0])
    if column >= min(widest + 2, 3 * size):
        return [(place, elided(name, column - 2, size)) for place, name in enumerate(axis.names, 1)]
    room = min(widest, 5 * size) + size
    return [
        (at, elided(text, room - 2, size)) for at, text in ticks(axis, *span, min(_MOST_X_TICKS, int(width / room)))
    ]
