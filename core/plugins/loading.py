"""Loads a student's file afresh for each run, so that no global or class attribute carries one run into another."""

import ast
import io
import sys
import time
import types
from contextlib import redirect_stdout
from pathlib import Path

from core.plugins.confinement import ProcessTree

_RETURNED_AT = "__returned_at__"
# A file that is dearer to load than this, such as one that builds a large table, is shared by the runs.
_FREE_SECONDS, _SECONDS_A_LOAD, _MOST_BYTES = 0.25, 0.004, 3e8


class _NoteReturns(ast.NodeTransformer):
    """Has each `return` of choose() note its line, which is otherwise gone by the time that its arm proves bad."""

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return self.generic_visit(node) if node.name == "choose" else node

    def visit_Return(self, node: ast.Return) -> list[ast.stmt]:
        return [*ast.parse(f"{_RETURNED_AT}[0] = {node.lineno}").body, node]


class Loader:
    def __init__(self, source: str, path: Path, process: ProcessTree) -> None:
        self.returned_at = [0]
        self._path, self._process = path, process
        self._code = compile(_NoteReturns().visit(ast.parse(source)), str(path), "exec")
        sys.path.insert(0, str(path.parent))
        self._forget({name for name in ("core", "banditgui") if self._is_beside_it(name)})  # its own come first
        known = set(sys.modules)
        self._module = self._load()
        self._neighbours = {name for name in set(sys.modules) - known if "." not in name and self._is_beside_it(name)}
        self._seconds_left, self._most_memory = _FREE_SECONDS, process.memory() + _MOST_BYTES

    def module_for_a_run(self) -> types.ModuleType:
        if self._seconds_left > 0 and self._process.memory() < self._most_memory:
            started = time.thread_time()
            self._forget(self._neighbours)
            with redirect_stdout(io.StringIO()):  # what it prints as it loads has been seen
                self._module = self._load()
            self._seconds_left += _SECONDS_A_LOAD - (time.thread_time() - started)
        return self._module

    def _load(self) -> types.ModuleType:
        module = sys.modules["own_agent"] = types.ModuleType("own_agent")
        vars(module).update({"__file__": str(self._path), _RETURNED_AT: self.returned_at})
        exec(self._code, vars(module))
        return module

    def _is_beside_it(self, name: str) -> bool:
        place = self._path.parent / name
        return place.with_suffix(".py").is_file() or any(place.glob("*.py"))

    def _forget(self, packages: set[str]) -> None:
        for name in [name for name in sys.modules if name.partition(".")[0] in packages] if packages else ():
            del sys.modules[name]
