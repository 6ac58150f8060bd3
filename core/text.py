"""Numbers and names as people read them."""

import difflib
import itertools
import math
import re
from collections.abc import Callable, Iterable

Show = Callable[[float], str]

_FLOAT_DIGITS = 15  # all that a float holds faithfully
_MOST_FIXED_DECIMALS = 6  # past this, small numbers take an exponent
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
# What books and courses call things, where the nearest spelling would be another thing or none.
_OTHER_NAMES = {
    "epsilon-greedy": ("ε-greedy", "e-greedy", "egreedy", "eps-greedy"),
    "softmax": ("boltzmann",),
    "normal": ("gaussian",),
    "epsilon": ("ε", "eps"),
    "step_size": ("α", "alpha", "lr", "learning_rate"),
    "temperature": ("τ", "tau"),
    "sd": ("σ", "sigma", "stddev"),
    "variance": ("var",),
    "arms": ("k",),
}


def magnitude(value: float) -> int:
    return math.floor(math.log10(abs(value)))


def _with_exponent(value: float, digits: int) -> str:
    number, _, power = f"{value:.{min(digits, _FLOAT_DIGITS) - 1}e}".partition("e")
    return f"{number}e{int(power)}".replace("-", "−")


def show(value: float, decimals: int = 0) -> str:
    """A number for a sentence: short, but with at least `decimals` if it has that many."""
    if value == 0 or not math.isfinite(value):
        return show_fixed(value, 0)
    size = abs(value)
    usual = 2 - magnitude(value) if size < 0.1 else 3 if size < 10 else 2
    number, e, power = show_fixed(value, max(usual, decimals)).partition("e")
    return (number.rstrip("0").rstrip(".") if "." in number else number) + e + power


def show_fixed(value: float, decimals: int) -> str:
    """A number for a column, where the decimal points line up."""
    if not math.isfinite(value):
        return "–" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if abs(value) >= 10**_FLOAT_DIGITS:
        return _with_exponent(value, _FLOAT_DIGITS)
    if decimals > _MOST_FIXED_DECIMALS and abs(value) < 1e-4:
        rounded = round(float(value), decimals)  # numpy's own rounding overflows at many decimals
        return _with_exponent(rounded, decimals + magnitude(rounded) + 1) if rounded else "0"
    decimals = min(decimals, _FLOAT_DIGITS - 1 - magnitude(value or 1))
    return f"{value:z,.{decimals}f}".replace("-", "−")


def show_exactly(value: float) -> str:
    """With every digit, in a form that can be typed back."""
    return f"{value:.{_FLOAT_DIGITS}g}"


def decimals_for(spread: float) -> int:
    """Enough to follow values that lie this far apart."""
    if not 0 < spread < math.inf:
        return 2
    return 0 if spread >= 1000 else 1 if spread >= 50 else 2 if spread >= 0.1 else 1 - magnitude(spread)


def decimals_apart(values: Iterable[float], least: int = 0) -> int:
    """The fewest, from `least` up, with which values that differ read differently."""
    ordered = sorted({float(show_exactly(value)) for value in values if math.isfinite(value)})
    return next(
        decimals
        for decimals in itertools.count(least)
        if all(round(low, decimals) != round(high, decimals) for low, high in itertools.pairwise(ordered))
    )


def show_percent(share: float) -> str:
    return f"{show(float(f'{100 * share:.3g}'))}%"


def show_duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{math.ceil(seconds)} s"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shortened(name: str, longest: int) -> str:
    return name if len(name) <= longest else f"{name[: longest - 1]}…"


def printable(text: str) -> str:
    """So that a name cannot break a table's lines, spoil a file, or send codes to a terminal."""
    return _CONTROLS.sub(" ", text)


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest known one, or else all of them."""
    known = list(known)
    if word == "ucb1" and "ucb" in known:
        return 'UCB1 is "ucb" with c = 1.414'
    meant = [name for name in known if word in _OTHER_NAMES.get(name, ())]
    nearest = meant or difflib.get_close_matches(word, known, n=1)
    return f'did you mean "{nearest[0]}"?' if nearest else f"allowed: {', '.join(known)}"


def as_cell_text(name: str) -> str:
    """A spreadsheet would run a name such as =1+1 as a formula. An apostrophe keeps it text."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) or name.startswith(("\t", "\r")) else name
