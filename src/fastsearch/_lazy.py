"""The exports that load on first use, so that importing the package stays quick."""

from collections.abc import Callable
from functools import wraps
from importlib import import_module
from typing import Any

_HOMES = {
    "check_admissible": "explain",
    "check_consistent": "explain",
    "check_dominates": "explain",
    "compare": "explain",
    "read_boards": "formats",
    "read_graph": "formats",
    "read_grid": "formats",
    "read_maze": "formats",
    "read_scenarios": "formats",
}
_SUBPACKAGES = {
    "fastsearch": ("explain", "formats", "plot", "reference"),
    "fastsearch.reference": ("explain", "plot"),  # `formats` makes compiled spaces
}
_SPACE_READ = {"read_graph": "Graph", "read_grid": "Grid", "read_maze": "Grid"}


def load(package: str, name: str) -> Any:
    """An export of `fastsearch` or of `fastsearch.reference`, bound to that engine."""
    if name == "__version__":
        return import_module("importlib.metadata").version("fastsearch-solver")
    if name in _SUBPACKAGES[package]:
        return import_module(f"fastsearch.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module {package!r} has no attribute {name!r}")
    export = getattr(import_module(f"fastsearch.{_HOMES[name]}"), name)
    if name in _SPACE_READ and package != "fastsearch":
        export = _reading_into(getattr(import_module(package), _SPACE_READ[name]), export)
    setattr(import_module(package), name, export)
    return export


def names(package: str, exports: list[str]) -> list[str]:
    """For `dir`. It leaves out `plot`, which would make `help` fail without Matplotlib."""
    return [*exports, *(name for name in _SUBPACKAGES[package] if name != "plot")]


def _reading_into(kind: type, reader: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(reader)
    def read(*arguments: Any, **options: Any) -> Any:
        return reader(*arguments, **{"kind": kind} | options)

    read.__module__ = kind.__module__
    return read
