"""The tree of a traced search."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from fastsearch._model.options import checked_integer
from fastsearch._results.display import board_rows
from fastsearch._results.history import NEVER, History
from fastsearch._results.result import Result, checked_result
from fastsearch._results.text import label, screen_width
from fastsearch._results.trace import history_of
from fastsearch._results.trace_table import formula
from fastsearch.plot import _style as style
from fastsearch.plot._boards import draw_board
from fastsearch.plot._style import write

_INCHES_PER_UNIT = 0.19  # a unit is a tile, or a line of text
_LARGEST_SIDE = 40  # inches


def tree(result: Result, *, ax: Axes | None = None, max_nodes: int = 60) -> Axes:
    """The tree of a search made with `trace=True`.

    Under each node is its f, and beside it the step that took it. For `idastar` and `dfid` it is
    the tree of the last bound.

    Args:
        result: Of one search, on any space.
        ax: Where to draw; by default, on a new figure.
        max_nodes: Of a larger tree, this many nodes are drawn, the earliest first.

    Returns:
        The axes.

    >>> fs.plot.tree(fs.solve("123405786", trace=True)).figure.savefig("tree.png")
    """
    trace = checked_result(result).trace
    if trace is None:
        raise ValueError("the tree comes from the trace, so solve with trace=True")
    history = history_of(trace)
    shape = history.shape
    roots = np.flatnonzero(history.depths == 0)
    if not len(roots):
        raise ValueError(f"there was no search to draw: {result.reason}")
    whole = range(roots[-1], history.count)
    nodes = whole[: checked_integer("max_nodes", max_nodes, 1)]
    on_path = set(history.path(len(trace)) if result.solved else ())

    names = [label(history.state(node)) for node in nodes]
    height, width = shape or (1.5, max(map(_box_width, names)))
    values = [formula(history, node) for node in nodes]
    step_x, step_y = max(width + 1.6, 0.5 * max(map(len, values)) + 0.8), height + 2.8
    places = _numbering(history, nodes) * (step_x, step_y)
    extent = places.max(axis=0) + np.array([step_x, height + 2])
    inches = np.minimum(_INCHES_PER_UNIT * extent, _LARGEST_SIDE)
    ax = style.blank_axes(ax, max(inches[0], 4.5), inches[1] + 0.5)
    ax.set(xlim=(-step_x / 2, extent[0] - step_x / 2), ylim=(extent[1] - 0.7, -0.7), aspect="equal")
    size = style.points_per_unit(ax, *extent)

    key = {}
    for node, (x, y), name, value in zip(nodes, places.tolist(), names, values, strict=True):
        kind, colour = _kind(history, node, on_path)
        key[kind] = colour
        if shape is None:
            box = {"boxstyle": "round", "facecolor": colour, "edgecolor": style.FAINT}
            write(ax, x, y + height / 2, name, 0.9 * size, bbox=box)
        else:
            draw_board(
                ax, x - width / 2, y, board_rows(history.state(node), shape), size, colour, {}
            )
        write(ax, x, y + height + 0.6, value, 0.75 * size)
        if (step := history.taken_at[node]) != NEVER:
            look: Any = {"ha": "right", "color": style.LINE, "weight": "bold"}
            half = (width if shape else _box_width(name)) / 2
            write(ax, x - half - 0.15, y + 0.4, str(step), 0.75 * size, **look)

    above = places[history.parents[nodes[1:]] - nodes[0]] + (0, height + 1.1)
    segments: Any = np.stack([above, places[1:] - (0, 0.1)], axis=1)
    colours = [style.LINE if node in on_path else style.FAINT for node in nodes[1:]]
    ax.add_collection(LineCollection(segments, colors=colours, linewidths=1.3), autolim=False)
    style.add_key(ax, key)
    if len(nodes) < len(whole):
        ax.set_title(f"the first {len(nodes):,} of {len(whole):,} nodes")
    return ax


def _box_width(name: str) -> float:
    return 0.8 + 0.55 * screen_width(name)


def _kind(history: History, node: int, on_path: set[int]) -> tuple[str, str]:
    if node in on_path:
        return "path", style.ON_PATH
    if history.taken_at[node] != NEVER:
        return "taken", style.EXPANDED
    if history.left_at[node] == NEVER:
        return "in OPEN", style.WAITING
    return "dropped" if history.has_layers else "superseded", style.PLAIN


def _numbering(history: History, nodes: range) -> Any:
    """Each node's column and row. Leaves have a column each, and a parent is above its children."""
    parents = (history.parents[nodes] - nodes[0]).tolist()
    leaves = [0] * len(nodes)
    for node in reversed(range(len(nodes))):  # a child always comes after its parent
        leaves[node] = max(leaves[node], 1)
        if node:
            leaves[parents[node]] += leaves[node]
    free = [0] * len(nodes)  # the first column that no child of the node has yet
    columns = [(leaves[0] - 1) / 2]
    for node in range(1, len(nodes)):
        free[node] = free[parents[node]]
        free[parents[node]] += leaves[node]
        columns.append(free[node] + (leaves[node] - 1) / 2)
    return np.column_stack([columns, history.depths[nodes]])
