"""TOML as text: writing plain values, and telling code from strings and comments."""

import json
import re
from collections.abc import Mapping
from typing import Any

from core.stopping import check_stop

# Closing quotes are optional, so that a broken file is scanned once and not once for each quote.
STRING_OR_COMMENT = (
    r'"""(?:\\[\s\S]|[^\\"]|"(?!""))*+"{0,5}|"(?:\\.|[^"\\\n])*+"?|'
    r"'''(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*+'?|#.*"
)

_SECTIONS = {"bandit", "study", "view", "lesson", "agents", "stages"}


def comments(text: str) -> list[str]:
    return [token.rstrip() for token in re.findall(STRING_OR_COMMENT, text) if token.startswith("#")]


def code(text: str) -> str:
    """The same lines, with comments dropped and strings emptied."""
    return re.sub(
        STRING_OR_COMMENT, lambda token: "" if token[0][0] == "#" else '""' + "\n" * token[0].count("\n"), text
    )


def document(data: Mapping[str, Any], prefix: str = "") -> str:
    """tomlkit takes seconds over 10,000 arms, and writes escapes that tomllib cannot read."""
    keys, sections = [], []
    for key, value in data.items():
        if key not in _SECTIONS or value == []:
            keys.append(f"{_key(key)} = {_spread(value)}\n")
        elif isinstance(value, list):
            sections += [f"\n[[{prefix}{key}]]\n{document(entry, f'{prefix}{key}.')}" for entry in value]
        else:
            sections.append(f"\n[{prefix}{key}]\n{document(value, f'{prefix}{key}.')}")
    return "".join(keys + sections)


def inline(value: Any) -> str:
    if isinstance(value, dict):
        check_stop()
        keys = ", ".join(f"{_key(key)} = {inline(inner)}" for key, inner in value.items())
        return f"{{ {keys} }}" if keys else "{}"
    if isinstance(value, list) and value and isinstance(value[0], dict | list):
        return f"[{', '.join(map(inline, value))}]"
    # JSON spells numbers, booleans, strings and lists of them as TOML does, but leaves DEL unescaped.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _spread(value: Any) -> str:
    """Over several lines, where that reads better."""
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + "".join(f"  {inline(entry)},\n" for entry in value) + "]"
    if isinstance(value, str) and "\n" in value.strip():
        return '"""\n' + "\n".join(inline(line)[1:-1] for line in value.split("\n")) + '"""'
    return inline(value)


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else inline(key)


def long_lists(text: str, least: int) -> list[tuple[int, int]]:
    """Where the outermost lists start and end that are values, hold no comment, and have this many characters."""
    found: list[tuple[int, int]] = []
    opened: list[int | None] = []  # None for a bracket that starts no such list
    for token in re.finditer(rf"{STRING_OR_COMMENT}|=[ \t]*\[|[][]", text):
        if token[0].endswith("[") and token[0][0] in "=[":
            opened.append(token.end() - 1 if token[0][0] == "=" else None)
        elif token[0][0] == "#":
            opened = [None] * len(opened)
        elif token[0] == "]" and opened and (start := opened.pop()) is not None and token.end() - start >= least:
            check_stop()
            while found and found[-1][0] > start:
                found.pop()
            found.append((start, token.end()))
    return found
