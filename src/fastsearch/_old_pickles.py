"""Opens the pickles of version 0.1.0, which name the modules that its classes were in."""

import sys
from importlib import import_module
from types import ModuleType

_OLD_MODULES = (
    "batch compiled engine explain.checks explain.comparison history options result "
    "spaces spaces.moves spaces.places trace"
)
_HOMES = {
    "_compiled": "Graph Grid Problem Puzzle",
    "_model.engine": "Adjacency Terrain",
    "_model.options": "Options",
    "_results.batch": "BatchResult KeptStarts",
    "_results.history": "History",
    "_results.notation": "StateNotation",
    "_results.result": "Result Status",
    "_spaces.moves": "MoveNotation",
    "_spaces.numbering": "Cells HashedLabels IntegerLabels",
    "explain": "Comparison Entry Inconsistency Overestimate Run Shortfall Step Trace Verdict",
}


class _OldModule(ModuleType):
    def __getattr__(self, name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"fastsearch.{home}"), name)
        raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")


def register() -> None:
    """`pickle` imports this package first, and then finds the old modules already loaded."""
    for name in _OLD_MODULES.split():
        sys.modules[f"fastsearch.{name}"] = _OldModule(f"fastsearch.{name}")
