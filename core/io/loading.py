"""Reading experiment files."""

import os
import re
import tomllib
from collections.abc import Callable
from pathlib import Path

from core.errors import ExperimentError
from core.io import toml_text
from core.spec.experiment import Experiment
from core.spec.settings import MaybeThousands
from core.stopping import check_stop

MAX_FILE_BYTES = 10_000_000

_MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.000")
_DEEPEST = 40
# tomllib's time and memory grow with the square of a dotted key's parts.
_ENDLESS_KEY = re.compile(rf'(?:\.[\w \t"-]++){{{_DEEPEST}}}')
# [0,1, 0,5] is valid TOML for four numbers, but its spacing says that two were meant.
_DECIMAL_COMMAS = re.compile(r"\[(?=[-\d,\s]*?\d,\d)\s*+-?\d++(?:,\d++)?(?:\s*+,\s++-?\d++(?:,\d++)?)++[\s,]*+\]")


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise ExperimentError("is larger than the limit of 10 MB", source=path)
        return content.decode("utf-8-sig")
    except OSError as fault:
        raise ExperimentError(f"cannot be read: {fault.strerror}", source=path) from None
    except UnicodeDecodeError as fault:
        line = content.count(b"\n", 0, fault.start) + 1
        raise ExperimentError(f"line {line}: is not UTF-8 text; save the file as UTF-8", source=path) from None


def parse(
    text: str, source: str | Path = "experiment", progress: Callable[[float], object] = lambda share: None
) -> Experiment:
    code = toml_text.code(text)
    decimals, read = code.count("."), 0

    def read_float(number: str) -> float:
        nonlocal read
        if (read := read + 1) % 256 == 0:  # a long file is mostly numbers
            check_stop()
            progress(min(1.0, read / max(1, decimals)))
        return MaybeThousands(number) if _MAYBE_THOUSANDS.fullmatch(number) else float(number)

    try:
        _refuse_traps(code)
        data = tomllib.loads(text, parse_float=read_float)
        if not data:
            raise ExperimentError("is empty")
        return Experiment.from_data(data).with_stages_checked()
    except tomllib.TOMLDecodeError as fault:
        raise ExperimentError(_explain_syntax(str(fault), text, code), source=source) from None
    except ExperimentError as fault:
        raise fault.found_in(source) from None
    except ValueError:
        line = _line_of(re.search(r"[\d_]{100}", code))
        raise ExperimentError(f"line {line}: a number has far too many digits", source=source) from None


def _line_of(found: re.Match[str] | None) -> int:
    return found.string.count("\n", 0, found.start()) + 1 if found else 1


def _refuse_traps(code: str) -> None:
    depth, too_deep = 0, _ENDLESS_KEY.search(code)
    for bracket in re.finditer(r"[][{}]", code):
        depth += 1 if bracket[0] in "[{" else -1
        if depth > _DEEPEST:
            too_deep = bracket
            break
    if too_deep:
        raise ExperimentError(f"line {_line_of(too_deep)}: lists or tables are nested far too deeply")
    if found := _DECIMAL_COMMAS.search(code):
        raise ExperimentError(
            f"line {_line_of(found)} in `{' '.join(found[0].split())[:60]}`: write decimals with a point, like 0.5, "
            "or else put a space after every comma"
        )


def load(path: str | os.PathLike[str]) -> Experiment:
    return parse(read_text(Path(path)), Path(path))


_TYPING_HINTS = (
    (r"[^\S \t\r]|[\u200b\ufeff]", "there is an invisible character, such as a no-break space; type the line again"),
    (r"^```", "remove the lines of backticks around the experiment"),
    (r"[“”‘’]", 'use straight quotes, like "this"'),
    (r"=\s*[+-]?\d+(,|\.\d+\.)\d", "write decimals with a point, like 0.5, and no separator in thousands"),
    (r"[=\[,]\s*[+-]?\.\d", "write a digit before the point, like 0.5"),
    (r"−", "write a minus with the - key"),
    (r"\d\s*[/%*^]|√|sqrt", "write it as a decimal number, like 0.1"),
    (r"=\s*(?!true|false)(?i:true|false|yes|no|on|off)\s*($|[,}])", "write true or false, in small letters"),
    (r"=\s*(?!true|false)[^\W\d]", 'put text in quotes, like "this"'),
    (r"\{[^}]*$|,\s*\}", "a table in { } must be on one line, with no comma before the }"),
)
# How tomllib's messages start, and what they mean to a person.
_PARSER_HINTS = (
    (("Cannot overwrite", "Cannot declare", "Duplicate"), "this key or table is given twice"),
    (("Invalid hex", "Unescaped"), "put text that has a backslash in single quotes, like 'C:\\this'"),
    (("Illegal character '\\n'",), "the closing quote is missing"),
    (("Unclosed array",), "a comma or a ] is missing, here or on the line before"),
    (("Unterminated string",), "the quotes that open a text, here or further up, are never closed"),
)


def _explain_syntax(message: str, text: str, code: str) -> str:
    lines = text.split("\n")
    place = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)$", message)
    number = int(place[1]) if place and place[1] else len(text.rstrip().split("\n"))
    line = lines[number - 1].strip()
    typed = code.split("\n")[number - 1][:2000]
    reason = next((hint for pattern, hint in _TYPING_HINTS if re.search(pattern, typed)), None)
    if "\r" in line:
        reason = "lines end in a bare CR; save the file with LF or CRLF line ends"
    said = message[: place.start() if place else None][:100]
    reason = reason or next((hint for starts, hint in _PARSER_HINTS if said.startswith(starts)), said)
    shown = f" in `{line[:60]}`" if line and line.isprintable() else ""
    return f"line {number}{shown}: {reason[0].lower()}{reason[1:]}"
