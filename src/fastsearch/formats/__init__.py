"""Reads boards, graphs, maps and queries from the files that people have them in."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fastsearch.formats._boards import read_boards
    from fastsearch.formats._graphs import read_graph
    from fastsearch.formats._grids import read_grid, read_maze
    from fastsearch.formats._scenarios import read_scenarios

__all__ = ["read_boards", "read_graph", "read_grid", "read_maze", "read_scenarios"]

_MODULES = dict(zip(__all__, ["boards", "graphs", "grids", "grids", "scenarios"], strict=True))


def __getattr__(name: str) -> object:
    """Each reader loads when it is first used, which keeps the command quick to start."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}._{_MODULES[name]}"), name)
