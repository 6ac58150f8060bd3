"""An equation as plain data. It reads as two lines of one shape: symbols, and under them one step's numbers."""

from dataclasses import dataclass, replace
from functools import cached_property

OPERATORS = ("+", "−", "×")
RELATIONS = ("=", "←", "→", "<", ">", "≤", "≥", "~")


@dataclass(frozen=True)
class Term:
    """A symbol or a constant. With nothing `shown` for it, it stands as itself in both lines."""

    symbol: str
    role: str = ""  # "estimate", "reward", "count" or "choice"
    value: float | None = None  # unrounded
    shown: str = ""
    subscript: str = ""


@dataclass(frozen=True)
class Sign:
    """An operator, a relation or a comma."""

    text: str
    numbers_only: bool = False  # γ N needs no sign, but 0.9 × 3 does


@dataclass(frozen=True)
class Words:
    """Upright text: a function's name, or a remark."""

    text: str
    remark: bool = False
    role: str = ""


@dataclass(frozen=True)
class Fraction:
    top: "Row"
    bottom: "Row"


@dataclass(frozen=True)
class Root:
    inside: "Row"
    role: str = ""


@dataclass(frozen=True)
class Power:
    base: "Row"
    exponent: "Row"


@dataclass(frozen=True)
class Brackets:
    inside: "Row"
    pair: str = "()"
    function: str = ""


@dataclass(frozen=True)
class Split:
    """A place where the two lines differ in shape. A brace says that the number below stands for all above it."""

    symbols: "Row"
    numbers: "Row" = ()
    braced: bool = False


Part = Term | Sign | Words | Fraction | Root | Power | Brackets | Split
Row = tuple[Part, ...]  # neighbours with no sign between them are multiplied

TIMES = Sign("×", numbers_only=True)


def row(*items: Part | Row | str | int) -> Row:
    """Takes a string as a sign and an integer as a constant, and brackets a negative number after an operator."""
    parts: list[Part] = []
    for item in items:
        if isinstance(item, str):
            parts.append(Sign(item))
        elif isinstance(item, int):
            parts.append(Term(str(item), value=item))
        else:
            parts.extend(item if isinstance(item, tuple) else [item])
    for place, part in enumerate(parts[1:], 1):
        before = parts[place - 1]
        if isinstance(part, Term) and part.shown[:1] == "−" and isinstance(before, Sign) and before.text in OPERATORS:
            parts[place] = replace(part, shown=f"({part.shown})")
    return tuple(parts)


def rows_in(part: Part) -> tuple[Row, ...]:
    match part:
        case Fraction(one, other) | Power(one, other) | Split(one, other):
            return one, other
        case Root(inside) | Brackets(inside):
            return (inside,)
    return ()


def terms_in(parts: Row) -> list[Term]:
    found: list[Term] = []
    for part in parts:
        if isinstance(part, Term):
            found.append(part)
        for inner in rows_in(part):
            found += terms_in(inner)
    return found


@dataclass(frozen=True)
class Equation:
    clauses: tuple[Row, ...]

    @cached_property
    def terms(self) -> list[Term]:
        return [term for clause in self.clauses for term in terms_in(clause)]

    @cached_property
    def has_numbers(self) -> bool:
        return any(term.shown for term in self.terms)

    @cached_property
    def text(self) -> str:
        """One plain line: each clause in symbols, and then in numbers."""
        readings = []
        for clause in self.clauses:
            numbers = any(term.shown for term in terms_in(clause))
            readings.append(_read(clause, False) + (f": {_read(clause, True)}" if numbers else ""))
        return "; ".join(readings)


def _read(parts: Row, numbers: bool) -> str:
    return " ".join(filter(None, (_read_part(part, numbers) for part in parts))).replace(" ,", ",")


def _read_as_one(parts: Row, numbers: bool) -> str:
    text = _read(parts, numbers)
    alone = len(parts) == 1 and not isinstance(parts[0], Fraction) and not text.startswith("−")
    applied = isinstance(parts[0], Words) and len(parts) == 2  # as in ln t
    return text if alone or applied else f"({text})"


def _read_part(part: Part, numbers: bool) -> str:
    match part:
        case Term():
            return (numbers and part.shown) or part.symbol + (f"_{part.subscript}" if part.subscript else "")
        case Sign():
            return "" if part.numbers_only and not numbers else part.text
        case Words():
            return part.text
        case Fraction():
            top, bottom = _read_as_one(part.top, numbers), _read_as_one(part.bottom, numbers)
            return f"{top} / {bottom}" if " " in top + bottom else f"{top}/{bottom}"
        case Root():
            return f"√{_read_as_one(part.inside, numbers)}"
        case Power():
            return f"{_read_as_one(part.base, numbers)}^{_read_as_one(part.exponent, numbers)}"
        case Brackets():
            return f"{part.function}{part.pair[0]}{_read(part.inside, numbers)}{part.pair[1]}"
        case Split():
            return _read(part.numbers if numbers else part.symbols, numbers)
