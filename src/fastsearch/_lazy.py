"""The exports that load on first use, so that importing the package stays quick."""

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
    "read_scenarios": "formats",
}


def load(package: str, name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("fastsearch-solver")
    if name not in _HOMES:
        raise AttributeError(f"module {package!r} has no attribute {name!r}")
    return getattr(import_module(f"fastsearch.{_HOMES[name]}"), name)
