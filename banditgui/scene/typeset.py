"""Sets an Equation in type. Lengths are in ems, x runs right, and y runs down from a line's baseline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPainterPath, QPen, QTransform

from banditgui.scene.terms import (
    OPERATORS,
    RELATIONS,
    Brackets,
    Equation,
    Fraction,
    Part,
    Power,
    Root,
    Row,
    Sign,
    Split,
    Term,
    Words,
)
from banditgui.theme.look import Look
from banditgui.theme.qt import colour, font

LARGEST = 1.7  # times the size of body text

# Of Inter: how far its letters and brackets reach, and the height of its minus sign.
_ASCENT, _DESCENT, _AXIS = 0.78, 0.2, 0.29
_STROKE = 0.065
_SCRIPT, _IN_FRACTION = 0.7, 0.92
_LINE_GAP, _CLAUSE_GAP, _MARGIN = 0.5, 1.5, 0.12
_MEASURED_AT = 200
_AS_ZEROS = str.maketrans("123456789", "0" * 9)
_REMARK = "remark"


class _Text(NamedTuple):
    text: str
    size: float
    slanted: bool
    role: str


class _Stroke(NamedTuple):
    path: QPainterPath
    role: str
    level: bool = False  # a fraction's bar, which is put on whole pixels


@dataclass
class _Line:
    up: float = 0.0
    down: float = 0.0
    marks: list[tuple[float, float, _Text | _Stroke]] = field(default_factory=list)

    def put(self, other: "_Line", x: float, y: float = 0.0) -> None:
        if other.marks:
            self.up, self.down = max(self.up, other.up - y), max(self.down, other.down + y)
            self.marks += [(left + x, base + y, mark) for left, base, mark in other.marks]

    def draw(self, stroke: _Stroke, up: float = 0.0, down: float = 0.0) -> None:
        self.up, self.down = max(self.up, up), max(self.down, down)
        self.marks.append((0.0, 0.0, stroke))


class _Box(NamedTuple):
    """A part in each of the lines. They share one width, which is what keeps a number under its symbol."""

    width: float
    lines: list[_Line]


_Lines = tuple[bool, ...]  # for each line, whether it is the line of numbers


def paint_equation(painter: QPainter, rect: QRectF, equation: Equation, look: Look, inks: Mapping[str, str]) -> None:
    """Centred, as large as fits. `inks` has colours for the roles "estimate", "reward", "count" and "choice"."""
    paint_at_most(painter, rect, equation, look, inks, LARGEST * look.size)


def paint_at_most(
    painter: QPainter, rect: QRectF, equation: Equation, look: Look, inks: Mapping[str, str], largest: float
) -> None:
    """As `paint_equation`, in type no larger than `largest` pixels."""
    em, (width, (line,)) = _fitted(equation, rect.size(), largest)
    if em < 1:
        return
    left, top = rect.center().x() - width * em / 2, rect.center().y() + (line.up - line.down) * em / 2
    palette = {_REMARK: look.theme.muted, **inks}
    pen = QPen(colour(look.theme.text), max(1.0, _STROKE * em))
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for x, y, mark in line.marks:
        ink, x, y = colour(palette.get(mark.role, look.theme.text)), left + x * em, top + y * em
        if isinstance(mark, _Text):
            painter.setPen(ink)
            painter.setFont(_font(max(1, round(mark.size * em)), mark.slanted))
            # Small type comes in whole pixels, so it may be a little off the width that it was given.
            slack = _width(mark.text) * (mark.size * em - max(1, round(mark.size * em)))
            painter.drawText(QPointF(x + slack / 2, round(y)), mark.text)
        elif mark.level:
            bar, thick = mark.path.boundingRect(), max(1, round(_STROKE * em))
            painter.fillRect(QRectF(x, round(y + bar.top() * em - thick / 2), bar.width() * em, thick), ink)
        else:
            pen.setColor(ink)
            painter.strokePath(QTransform(em, 0, 0, em, x, y).map(mark.path), pen)
    painter.restore()


def role_inks(look: Look, estimate: str) -> dict[str, str]:
    """The usual colours for the roles, given the agent's."""
    theme = look.theme
    return {"estimate": estimate, "reward": theme.best, "count": theme.muted, "choice": theme.warning}


def type_size(equation: Equation, room: QSizeF, largest: float) -> int:
    """The size in pixels at which it would be set."""
    return _fitted(equation, room, largest)[0]


def height_needed(equation: Equation, width: float, largest: float) -> float:
    em, (_, (line,)) = _fitted(equation, QSizeF(width, 1e6), largest)
    return (line.up + line.down + 2 * _MARGIN) * em + 2


def _fitted(equation: Equation, room: QSizeF, largest: float) -> tuple[int, _Box]:
    """Clauses go on further rows only where that allows clearly larger type."""
    best: tuple[int, _Box] | None = None
    for rows in range(1, len(equation.clauses) + 1):
        box = _set(equation, rows)
        height = box.lines[0].up + box.lines[0].down
        across, down = (room.width() - 2) / (box.width + 2 * _MARGIN), (room.height() - 2) / (height + 2 * _MARGIN)
        em = int(min(largest, across, down))
        if best is None or em > 1.15 * best[0]:
            best = em, box
        if across >= min(largest, down):
            break
    return best or (0, _Box(0, [_Line()]))


@lru_cache(maxsize=64)
def _set(equation: Equation, rows: int) -> _Box:
    """The whole equation as one block, with its clauses shared between so many rows."""
    lines = (False, True) if equation.has_numbers else (False,)
    clauses = [_row(clause, 1.0, lines) for clause in equation.clauses]
    each = -(-len(clauses) // rows)
    boxes = [_beside(clauses[at : at + each], _CLAUSE_GAP) for at in range(0, len(clauses), each)]
    width, block = max(box.width for box in boxes), _Line()
    for box in boxes:
        for line in box.lines:
            block.put(line, (width - box.width) / 2, block.down + _LINE_GAP + line.up if block.marks else 0)
    return _Box(width, [block])


@lru_cache(maxsize=128)
def _font(size: int, slanted: bool) -> QFont:
    made = QFont(font(size))
    made.setItalic(slanted)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # so that widths grow evenly with the size
    return made


def _width(text: str) -> float:
    return _pattern_width(text.translate(_AS_ZEROS))  # all digits are equally wide


@lru_cache(maxsize=1024)
def _pattern_width(pattern: str) -> float:
    return QFontMetricsF(_font(_MEASURED_AT, False)).horizontalAdvance(pattern) / _MEASURED_AT


def _text(text: str, size: float, role: str = "", *, slanted: bool = False) -> _Box:
    marks: list[tuple[float, float, _Text | _Stroke]] = [(0.0, 0.0, _Text(text, size, slanted, role))] if text else []
    return _Box((_width(text) + 0.05 * slanted) * size, [_Line(_ASCENT * size, _DESCENT * size, marks)])


def _aligned(boxes: Sequence[_Box]) -> _Box:
    """Boxes of one line each, centred on one another."""
    width = max(box.width for box in boxes)
    lines = [_Line() for _ in boxes]
    for line, box in zip(lines, boxes, strict=True):
        line.put(box.lines[0], (width - box.width) / 2)
    return _Box(width, lines)


def _beside(boxes: Sequence[_Box], gap: float) -> _Box:
    lines, x = [_Line() for _ in boxes[0].lines], 0.0
    for box in boxes:
        for line, own in zip(lines, box.lines, strict=True):
            line.put(own, x)
        x += box.width + gap
    return _Box(x - gap, lines)


def _row(parts: Row, size: float, lines: _Lines) -> _Box:
    parts = tuple(part for part in parts if any(lines) or not (isinstance(part, Sign) and part.numbers_only))
    made, x = [_Line() for _ in lines], 0.0
    for place, part in enumerate(parts):
        x += _space(parts[place - 1], part) * size if place else 0
        box = _part(part, size, lines)
        for line, own in zip(made, box.lines, strict=True):
            line.put(own, x)
        x += box.width
    return _Box(x, made)


def _space(left: Part, right: Part) -> float:
    while isinstance(right, Split):
        right = (right.symbols or right.numbers)[0]
    signs = {part.text for part in (left, right) if isinstance(part, Sign)}
    if "→" in signs:
        return 0.5
    if isinstance(right, Sign) and right.text == ",":
        return 0.0
    if signs.intersection(RELATIONS):
        return 0.34
    if signs.intersection(OPERATORS):
        return 0.18 if "×" in signs else 0.26
    if "/" in signs or (isinstance(left, Words) and left.text == "Σ"):
        return 0.06
    if signs or isinstance(left, Words | Split) or isinstance(right, Words):
        return 0.3
    return 0.22 if isinstance(right, Brackets) else 0.12


def _part(part: Part, size: float, lines: _Lines) -> _Box:
    match part:
        case Term():
            return _aligned([_term(part, size, numbers) for numbers in lines])
        case Sign():
            return _aligned([_text(part.text if numbers or not part.numbers_only else "", size) for numbers in lines])
        case Words():
            box = _text(part.text, size, _REMARK if part.remark else part.role)
            return _Box(box.width, box.lines * len(lines))
        case Fraction():
            return _fraction(part, size, lines)
        case Root():
            return _root(part, size, lines)
        case Power():
            return _power(part, size, lines)
        case Brackets():
            return _brackets(part, size, lines)
        case Split():
            box = _aligned([_row(part.numbers if numbers else part.symbols, size, (numbers,)) for numbers in lines])
            if part.braced and len(lines) > 1:
                _underbrace(box.lines[0], box.width)
            return box


def _term(term: Term, size: float, numbers: bool) -> _Box:
    if numbers and term.shown:
        return _text(term.shown, size, term.role)
    box = _text(term.symbol, size, term.role, slanted=_is_variable(term.symbol))
    if not term.subscript:
        return box
    script = _text(term.subscript, size * _SCRIPT, term.role, slanted=_is_variable(term.subscript))
    box.lines[0].put(script.lines[0], box.width - 0.04 * size, 0.18 * size)
    return _Box(box.width + script.width - 0.04 * size, box.lines)


def _is_variable(symbol: str) -> bool:
    letters = symbol.rstrip("*")
    return len(letters) == 1 and letters.isalpha()


def _path(*points: tuple[float, float]) -> QPainterPath:
    path = QPainterPath(QPointF(*points[0]))
    for point in points[1:]:
        path.lineTo(*point)
    return path


def _fraction(fraction: Fraction, size: float, lines: _Lines) -> _Box:
    top, bottom = (_row(parts, size * _IN_FRACTION, lines) for parts in (fraction.top, fraction.bottom))
    width, axis = max(top.width, bottom.width) + 0.24 * size, -_AXIS * size
    made = [_Line() for _ in lines]
    for line, over, under in zip(made, top.lines, bottom.lines, strict=True):
        line.put(over, (width - top.width) / 2, axis - 0.1 * size - over.down)
        line.put(under, (width - bottom.width) / 2, axis + 0.19 * size + under.up)
        line.draw(_Stroke(_path((0, axis), (width, axis)), "", level=True))
    return _Box(width, made)


def _root(root: Root, size: float, lines: _Lines) -> _Box:
    inside = _row(root.inside, size, lines)
    hook = (0.72 if max(line.up + line.down for line in inside.lines) > 1.5 * size else 0.6) * size
    width, made = hook + inside.width + 0.2 * size, [_Line() for _ in lines]
    for line, own in zip(made, inside.lines, strict=True):
        top, bottom = -own.up - 0.16 * size, own.down - 0.1 * size
        knee = bottom - min(0.42 * (bottom - top), 0.75 * size)
        sign = _path((0.03, knee + 0.09 * size), (0.2 * hook, knee), (0.52 * hook, bottom), (hook, top), (width, top))
        line.put(own, hook + 0.12 * size)
        line.draw(_Stroke(sign, root.role), up=_STROKE - top)
    return _Box(width, made)


def _power(power: Power, size: float, lines: _Lines) -> _Box:
    """Each line is set by itself, so that an exponent stays close to its base."""
    boxes = []
    for numbers in lines:
        base, exponent = _row(power.base, size, (numbers,)), _row(power.exponent, size * _SCRIPT, (numbers,))
        base.lines[0].put(exponent.lines[0], base.width + 0.04 * size, -0.38 * size)
        boxes.append(_Box(base.width + 0.04 * size + exponent.width, base.lines))
    return _aligned(boxes)


def _brackets(brackets: Brackets, size: float, lines: _Lines) -> _Box:
    inside = _row(brackets.inside, size, lines)
    tall = max(line.up + line.down for line in inside.lines) > 1.5 * size
    sides = []
    for side, character in enumerate(brackets.pair):
        if tall:
            sides.append(_Box(0.46 * size, [_tall_bracket(brackets.pair, side, own, size) for own in inside.lines]))
        else:
            sides.append(_part(Words(character), size, lines))
    name = [_part(Words(brackets.function), size, lines)] if brackets.function else []
    return _beside([*name, sides[0], inside, sides[1]], 0.04 * size)


def _tall_bracket(pair: str, closing: int, inside: _Line, size: float) -> _Line:
    top, bottom = -inside.up - 0.06 * size, inside.down + 0.02 * size
    back, tips = (0.36 * size, 0.08 * size) if closing else (0.1 * size, 0.38 * size)
    if pair == "()":
        path = _path((tips, top))
        path.quadTo(2 * back - tips, (top + bottom) / 2, tips, bottom)
    else:
        path = _path((tips, top), (back, top), (back, bottom), (tips, bottom))
    line = _Line()
    line.draw(_Stroke(path, ""), _STROKE - top, _STROKE + bottom)
    return line


def _underbrace(line: _Line, width: float) -> None:
    top, curl, middle = line.down + 0.04, 0.15, width / 2
    level, path = top + curl, _path((0, top))
    path.quadTo(0, level, 2 * curl, level)
    path.lineTo(middle - 2 * curl, level)
    path.quadTo(middle, level, middle, level + curl)
    path.quadTo(middle, level, middle + 2 * curl, level)
    path.lineTo(width - 2 * curl, level)
    path.quadTo(width, level, width, top)
    line.draw(_Stroke(path, _REMARK), down=level)
