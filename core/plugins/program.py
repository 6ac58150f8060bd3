"""A student's Python file, read but not run."""

import ast
import tokenize
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from core.errors import AgentError

_MAX_SOURCE_BYTES = 1_000_000

Values = tuple[tuple[str, float | bool], ...]


@dataclass(frozen=True)
class Program:
    """A Python file as it was when read. Reading runs none of it."""

    path: Path
    source: str
    defaults: Values
    saved_at: int  # so that saving it again, unchanged, reloads the modules that it imports

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            status = path.stat()
            with tokenize.open(path) as file:
                source = file.read() if status.st_size <= _MAX_SOURCE_BYTES else ""
            tree = ast.parse(source)
            compile(tree, path.name, "exec")
        except OSError as fault:
            raise AgentError(str(fault.strerror), source=path.name) from None
        except SyntaxError as fault:
            raise AgentError(f"SyntaxError: {fault.msg}", source=f"{path.name}, line {fault.lineno or 1}") from None
        except (ValueError, RecursionError, MemoryError):
            raise AgentError("is not Python source in UTF-8", source=path.name) from None
        if status.st_size > _MAX_SOURCE_BYTES:
            raise AgentError("is larger than 1 MB", source=path.name)
        classes = [node for node in tree.body if isinstance(node, ast.ClassDef) and node.name == "Agent"]
        if not classes:
            raise AgentError("has no `class Agent`", source=path.name)
        return cls(path.resolve(), source, tuple(_declared_defaults(classes[-1])), status.st_mtime_ns)


def _declared_defaults(agent: ast.ClassDef) -> Iterator[tuple[str, float | bool]]:
    """The parameters of __init__, after (self, arms, rng), that default to a number or to True or False."""
    for node in agent.body:
        if isinstance(node, ast.FunctionDef) and node.name == "__init__":
            takes = node.args
            pairs = [
                *zip(takes.args[:2:-1], reversed(takes.defaults), strict=False),
                *zip(takes.kwonlyargs, takes.kw_defaults, strict=True),
            ]
            for parameter, default in sorted(pairs, key=lambda pair: (pair[0].lineno, pair[0].col_offset)):
                try:
                    value = ast.literal_eval(default) if default else None
                except ValueError:
                    continue
                if isinstance(value, int | float) and abs(value) <= 1e12:
                    yield parameter.arg, value
