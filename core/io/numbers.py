"""Numbers as people type them: 0.5, 0,5, 1,250.5, 1/6, 1/√2 or 10%."""

import math
import re
from collections.abc import Sequence
from typing import Literal

from core.errors import ExperimentError

DecimalMark = Literal[".", ","]
DECIMAL_MARKS: tuple[DecimalMark, ...] = (".", ",")

_SPELLINGS = {
    mark: re.compile(rf"[+-]?(([1-9]\d{{0,2}}(\{group}\d{{3}})+|\d+)(\{mark}\d*)?|\{mark}\d+)(e[+-]?\d+)?")
    for mark, group in (".,", ",.")
}
_ROOT = re.compile(r"([+-]?)(?:([^√*]+?)\*?)?(?:√|sqrt)(?:\((.+)\)|(.+))")
# A space or an apostrophe may group thousands, but "1 1/2" is not 11/2.
_GROUPING = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
# Typeset minuses, and the full-width signs that Chinese and Japanese keyboards type.
_PLAIN_SIGNS = str.maketrans("−–－＋．／％０１２３４５６７８９", "---+./%0123456789")
_SPLIT_DIGITS = re.compile(r"\d\s+\d")


def _plain(text: str, mark: DecimalMark) -> float:
    if not _SPELLINGS[mark].fullmatch(text):
        raise ValueError(text)
    return float(text.replace("," if mark == "." else ".", "").replace(",", "."))


def _term(text: str, mark: DecimalMark) -> float:
    if root := _ROOT.fullmatch(text):
        factor = _plain(root[1] + (root[2] or "1"), mark)
        return factor * math.sqrt(_plain(root[3] or root[4], mark))
    base, power, exponent = text.partition("^")
    value = _plain(base, mark)
    return math.copysign(abs(value) ** _plain(exponent, mark), value) if power else value


def read_number(text: str, mark: DecimalMark) -> float | None:
    """Its value if `mark` starts the decimals and the other mark groups thousands. None if it is then no number."""
    text = _GROUPING.sub("", text.translate(_PLAIN_SIGNS))
    if len(text) > 100 or _SPLIT_DIGITS.search(text):
        return None
    cleaned = "".join(text.split()).replace("**", "^").lower()
    top, slash, bottom = cleaned.removesuffix("%").partition("/")
    try:
        value = _term(top, mark) / (_term(bottom, mark) if slash else 1)
    except (ValueError, ArithmeticError):
        return None
    if not math.isfinite(value):
        return None
    return float(f"{value / 100:.15g}") if cleaned.endswith("%") else value


def is_number(text: str) -> bool:
    return any(read_number(text, mark) is not None for mark in DECIMAL_MARKS)


def not_a_number(text: str) -> ExperimentError:
    return ExperimentError(f'"{text.strip()[:40]}" is not a number; try 0.5, 1/6 or 10%')


def parse_number(text: str, *, whole: bool = False) -> float:
    """One typed number. A count has no decimals, so both 2,000 and 2.000 are two thousand."""
    by_point, by_comma = (read_number(text, mark) for mark in DECIMAL_MARKS)
    if by_point is None or by_comma is None:
        if (value := by_comma if by_point is None else by_point) is None:
            raise not_a_number(text)
        return value
    if whole:
        return max(by_point, by_comma, key=abs)
    if "," in text:
        typed = text.strip()
        raise ExperimentError(
            f'"{typed}" could mean {typed.replace(",", "")} or {typed.replace(",", ".")}; write one of those'
        )
    return by_point


def marks_that_fit(cells: Sequence[str]) -> list[DecimalMark]:
    """The decimal marks under which all of these are numbers. Only one, if it makes no difference."""
    marked = {cell for cell in cells if "." in cell or "," in cell}
    fitting = [mark for mark in DECIMAL_MARKS if all(read_number(cell, mark) is not None for cell in marked)]
    return fitting if marked else fitting[:1]


def parse_numbers(text: str) -> list[float]:
    """Numbers parted by spaces, semicolons or commas. Where spaces or semicolons part them, 0,5 is a half."""
    text = re.sub(r"\s*/\s*", "/", re.sub(r"\s+%", "%", text)).strip(" \t\n[],;")
    text = text[1:-1] if text.startswith("(") and text.endswith(")") else text
    parts = re.split(r",?[\s;]+", text)
    some_split_again = ", " in text and 0 < sum("," in part for part in parts) < len(parts)
    if re.fullmatch(r"-?0,\d+", text) or some_split_again:
        raise ExperimentError(f'a comma in "{text[:40]}" could be a decimal one; write 0.5, or 0; 5')
    parts = [part for part in (text.split(",") if len(parts) == 1 else parts) if part]
    marks = marks_that_fit(parts)
    if not marks and all(map(is_number, parts)):
        raise ExperimentError(f'"{text[:40]}" has both decimal points and decimal commas; use one kind')
    values = [read_number(part, marks[0]) if len(marks) == 1 else None for part in parts]
    return [parse_number(part) if value is None else value for part, value in zip(parts, values, strict=True)]
