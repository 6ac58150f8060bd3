"""Loads a student's file afresh for each run, so that no global or class attribute carries one run into another."""

import ast
import io
import sys
import time
from contextlib import redirect_stdout
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

from core.plugins.confinement import ProcessTree

MODULE = "own_agent"

_RETURNED_AT = "__returned_at__"
# A file that is dearer to load than this, such as one that builds a large table, is shared by the runs.
_FREE_SECONDS, _SECONDS_A_LOAD, _MOST_BYTES = 0.25, 0.004, 3e8
_SHARED = "is slow or large to load, so its runs share one copy. If they change a global, replays will be other runs."

Modules = dict[str, ModuleType]  # the file's own, and those that it imports from its folder


class _NoteReturns(ast.NodeTransformer):
    """Has each `return` of choose() note its line, which is otherwise gone by the time that its arm proves bad."""

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return self.generic_visit(node) if node.name == "choose" else node

    def visit_Return(self, node: ast.Return) -> list[ast.stmt]:
        return [*ast.parse(f"{_RETURNED_AT}[0] = {node.lineno}").body, node]


@dataclass(frozen=True)
class _TheirCore:
    """Finds a student's own core.py, ahead of our package of that name."""

    folder: Path

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [str(self.folder)]) if name == "core" else None


class Loader:
    def __init__(self, source: str, path: Path, process: ProcessTree) -> None:
        self.returned_at = [0]
        self._path, self._process = path, process
        self._code = compile(_NoteReturns().visit(ast.parse(source)), str(path), "exec")
        self._modules: Modules = {}
        self._loads, self._seconds_left, self._shared = 1, _FREE_SECONDS, False
        sys.path.append(str(path.parent))
        if (finder := _TheirCore(path.parent)).find_spec("core"):
            sys.meta_path.insert(0, finder)
            for name in [name for name in sys.modules if name.partition(".")[0] == "core"]:
                del sys.modules[name]

    def modules_for_a_run(self) -> Modules:
        if not self._modules:
            self._load_first()
        elif self._seconds_left > 0:
            self._load_again()
        elif not self._shared:
            self._shared = True
            print(self._path.name, _SHARED, file=sys.stderr)
        return self._modules

    def _load_first(self) -> None:
        known = set(sys.modules)
        self._load()
        self._modules = {name: sys.modules[name] for name in set(sys.modules) - known if self._is_theirs(name)}
        self._most_memory = self._process.memory() + _MOST_BYTES

    def _load_again(self) -> None:
        started = time.thread_time()
        for name in self._modules:
            sys.modules.pop(name, None)
        with redirect_stdout(io.StringIO()):  # what it prints as it loads has been seen
            self._load()
        self._modules = {name: sys.modules.get(name, module) for name, module in self._modules.items()}
        self._loads += 1
        self._seconds_left += _SECONDS_A_LOAD - (time.thread_time() - started)
        if self._loads % 4 == 0 and self._process.memory() > self._most_memory:  # asking takes as long as a load
            self._seconds_left = 0

    def _load(self) -> None:
        module = sys.modules[MODULE] = ModuleType(MODULE)
        vars(module).update({"__file__": str(self._path), _RETURNED_AT: self.returned_at})
        exec(self._code, vars(module))

    def _is_theirs(self, name: str) -> bool:
        file = Path(getattr(sys.modules[name], "__file__", None) or "")
        place = self._path.parent / name.partition(".")[0]
        return name == MODULE or (file.suffix == ".py" and (file.with_suffix("") == place or place in file.parents))
