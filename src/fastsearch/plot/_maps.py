"""A grid or a graph, with what a search took and the path that it found."""

from collections import defaultdict
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from matplotlib.patches import FancyArrowPatch

from fastsearch._model.engine import Arcs
from fastsearch._model.values import show
from fastsearch._results.result import Result, checked_result
from fastsearch._results.text import label, number
from fastsearch._spaces import Graph, Grid, inspection
from fastsearch._spaces.inspection import Floats, Indices
from fastsearch.plot import _style as style
from fastsearch.plot._style import write

MAX_LABELLED_NODES = 40


class _Marks(NamedTuple):
    path: Indices
    expanded: Indices
    waiting: Indices
    start: int | None


def search(space: Graph | Grid, result: Result, *, ax: Axes | None = None) -> Axes:
    """A grid or a graph with a result's path, or its `closest` if it gave up.

    With `trace=True` it also shows the nodes expanded, and those left in OPEN.

    Args:
        space: A graph or a grid.
        result: Of one search on it.
        ax: Where to draw; by default, on a new figure.

    Returns:
        The axes.

    >>> grid = fs.Grid(np.ones((5, 5)))
    >>> fs.plot.search(grid, grid.solve((0, 0), (4, 2), trace=True)).figure.savefig("map.png")
    """
    if not isinstance(space, Graph | Grid):
        raise TypeError(f"search draws a Graph or a Grid, not {show(space)}; try solution or tree")
    marks = _marks(space, checked_result(result))
    ax = _grid(space, marks, ax) if isinstance(space, Grid) else _graph(space, marks, ax)
    key = {}
    if len(marks.path):
        key[f"path, cost {number(result.cost)}" if result.solved else "closest"] = style.LINE
    if len(marks.expanded):
        key[f"{len(marks.expanded):,} expanded"] = style.EXPANDED
    if len(marks.waiting):
        key[f"{len(marks.waiting):,} in OPEN"] = style.WAITING
    style.add_key(ax, key)
    return ax


def _marks(space: Graph | Grid, result: Result) -> _Marks:
    path = result.path or result.closest or []
    taken = waiting = []
    if result.trace:
        taken = [step.node for step in result.trace]
        waiting = result.trace[-1].open or []
    start = inspection.indices_of(space, path[:1] or taken[:1]).tolist()
    return _Marks(
        inspection.indices_of(space, path),
        np.unique(inspection.indices_of(space, taken[: result.expanded])),
        inspection.indices_of(space, waiting),
        start[0] if start else None,
    )


def axes_for_grid(grid: Grid, ax: Axes | None) -> Axes:
    rows, columns = grid.shape
    scale = 6 / max(rows, columns)
    return style.blank_axes(ax, max(scale * columns, 5), scale * rows + 0.5)


def _grid(grid: Grid, marks: _Marks, ax: Axes | None) -> Axes:
    (rows, columns), ax = grid.shape, axes_for_grid(grid, ax)
    costs, is_open = grid.costs.ravel(), np.isfinite(grid.costs).ravel()
    colours = np.full((rows * columns, 3), to_rgb("#f3f4f6"), np.float32)
    colours[marks.expanded], colours[marks.waiting] = to_rgb(style.EXPANDED), to_rgb(style.WAITING)
    if is_open.any() and (spread := np.ptp(costs[is_open])):
        colours[is_open] *= 1 - 0.4 * (costs[is_open, None] - costs.min()) / spread
    colours[~is_open] = to_rgb(style.INK)
    ax.imshow(colours.reshape(rows, columns, 3))
    y, x = np.divmod(marks.path, columns)
    ax.plot(x, y, color=style.LINE, linewidth=2.2, solid_joinstyle="round")
    _mark_ends(ax, x, y)
    return ax


def _mark_ends(ax: Axes, x: Any, y: Any) -> None:
    """A disc where the path starts, and a star where it ends."""
    for end, marker, size in (slice(1), "o", 8), (slice(-1, None), "*", 15):
        ax.plot(x[end], y[end], marker, color=style.LINE, mec="white", ms=size, clip_on=False)


def axes_for_graph(graph: Graph, start: int, ax: Axes | None) -> tuple[Axes, Arcs, Floats]:
    """With the arcs, and where to draw the nodes."""
    arcs = inspection.arcs(graph, np.arange(len(graph)))
    points = inspection.positions(graph)
    ax = style.blank_axes(ax, 6, 4.8)
    if points is None:
        points = _in_columns(graph, arcs, start)
    else:
        ax.set_aspect("equal", adjustable="datalim")
    ax.update_datalim(points)
    return ax, arcs, points


def draw_edges(ax: Axes, graph: Graph, arcs: Arcs, points: Floats) -> None:
    # One line with gaps draws far faster than a line for each edge.
    once = graph.directed | (arcs.tails < arcs.heads)
    ends = points[arcs.tails[once]], points[arcs.heads[once]]
    line = np.stack([*ends, np.full_like(ends[0], np.nan)], axis=1).reshape(-1, 2)
    pieces: Any = np.split(line, range(30_000, len(line), 30_000))
    ax.add_collection(LineCollection(pieces, colors=style.FAINT, linewidths=0.4, zorder=1))


def _graph(graph: Graph, marks: _Marks, ax: Axes | None) -> Axes:
    ax, arcs, points = axes_for_graph(graph, marks.start or 0, ax)
    if len(graph) <= MAX_LABELLED_NODES:
        _labelled_graph(ax, graph, arcs, points, marks)
    else:
        draw_edges(ax, graph, arcs, points)
        size = float(np.clip(20_000 / len(graph), 2, 40))
        for nodes, colour, rim in (
            (marks.expanded, style.EXPANDED, 0),
            (marks.waiting, style.WAITING, 0.3),
        ):
            x, y = points[nodes].T
            ax.scatter(x, y, size, colour, edgecolors=style.INK, linewidths=rim, zorder=1.5)
        ax.plot(*points[marks.path].T, color=style.LINE, linewidth=2)
        _mark_ends(ax, *points[marks.path].T)
    ax.autoscale_view()
    return ax


def _labelled_graph(ax: Axes, graph: Graph, arcs: Arcs, points: Floats, marks: _Marks) -> None:
    ax.margins(0.1)
    faces = np.full(len(graph), "white", object)
    faces[marks.expanded], faces[marks.waiting] = style.EXPANDED, style.WAITING
    boxes = []
    for node, (x, y) in enumerate(points.tolist()):
        text = label(inspection.state_at(graph, node))
        box = {"boxstyle": "circle" if len(text) < 3 else "round", "facecolor": faces[node]}
        box |= {"ec": style.LINE, "lw": 2.5} if node in marks.path else {"ec": style.INK}
        write(ax, x, y, text, 12 if len(text) < 3 else 9, bbox=box)
        boxes.append(ax.texts[-1].get_bbox_patch())

    cheapest: dict[tuple[int, int], float] = defaultdict(lambda: np.inf)
    for tail, head, cost in zip(*(part.tolist() for part in arcs), strict=True):
        if tail != head:
            cheapest[tail, head] = min(cheapest[tail, head], cost)
    walked = set(pairwise(marks.path.tolist()))
    for (tail, head), cost in cheapest.items():
        if not graph.directed and tail > head:
            continue
        on_path = (tail, head) in walked or (not graph.directed and (head, tail) in walked)
        bow = 0.2 if graph.directed and (head, tail) in cheapest else 0  # parts opposite edges
        edge = FancyArrowPatch(
            points[tail],
            points[head],
            arrowstyle="-|>" if graph.directed else "-",
            connectionstyle=f"arc3,rad={bow}",
            patchA=boxes[tail],
            patchB=boxes[head],
            shrinkA=0,
            shrinkB=0,
            mutation_scale=14,
            color=style.LINE if on_path else style.FAINT,
            linewidth=2.5 if on_path else 1.2,
            zorder=2 + on_path,
        )
        ax.add_artist(edge)
        # Off the middle, where two edges often cross.
        along = points[head] - points[tail]
        x, y = points[tail] + 0.45 * along + bow / 2 * along[::-1] * (1, -1)
        backing = {"boxstyle": "round,pad=0.15", "facecolor": "white", "edgecolor": "none"}
        write(ax, x, y, number(cost), 10, bbox=backing, zorder=4)


def _in_columns(graph: Graph, arcs: Arcs, start: int) -> Floats:
    """Positions for a graph that has none: a column for each count of edges from the start."""
    if not (count := len(graph)):
        return np.empty((0, 2))
    tails, heads = np.r_[arcs.tails, arcs.heads], np.r_[arcs.heads, arcs.tails]
    both_ways = Arcs(tails, heads, np.ones(len(tails)))
    hops = inspection.distances_from(np.array([start]), both_ways, count, graph)
    joined = hops < np.inf
    columns = np.where(joined, hops, hops[joined].max() + 1).astype(np.intp)
    order = np.argsort(columns, kind="stable")
    sizes = np.bincount(columns)
    places = np.empty(count)
    places[order] = np.arange(count) - np.repeat(np.cumsum(sizes) - (sizes + 1) / 2, sizes)
    # A column bows, so that an edge within it passes by the nodes between its ends.
    bow = 1.2 * (places / np.maximum(sizes[columns], 2)) ** 2
    return np.column_stack([columns - bow, -places])
