"""BanditGUI's Python API: load or build an experiment, run it, and get numpy arrays. It imports no Qt."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from banditgui.api import Results, build, load, run, save, study, trace, with_agent_file
    from core.errors import ExperimentError
    from core.spec.experiment import Experiment
else:

    def __getattr__(name: str) -> object:
        """The API loads on first use, so that the command can see to Ctrl-C before the slow imports."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        with _our_core():
            return getattr(import_module("banditgui.api"), name)

    @contextmanager
    def _our_core() -> Iterator[None]:
        """A script may have a core.py of its own beside it. Ours is loaded past that, and then gives the name back."""
        home, theirs = Path(__file__).parents[1], sys.modules.get("core")
        found = getattr(theirs, "__spec__", None) or find_spec("core")
        if "banditgui.api" in sys.modules or found is None or Path(found.origin or "") == home / "core" / "__init__.py":
            yield
            return
        sys.modules.pop("core", None)
        sys.path.insert(0, str(home))
        try:
            yield
        finally:
            sys.path.remove(str(home))
            sys.modules.pop("core", None)
            sys.modules.update({"core": theirs} if theirs else {})

    def __dir__() -> list[str]:
        return [*globals(), *__all__]


__all__ = [
    "Experiment",
    "ExperimentError",
    "Results",
    "build",
    "load",
    "run",
    "save",
    "study",
    "trace",
    "with_agent_file",
]
