"""BanditGUI's Python API: load or build an experiment, run it, and get numpy arrays. It imports no Qt."""

from importlib import import_module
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
        return getattr(import_module("banditgui.api"), name)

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
