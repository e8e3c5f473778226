"""A field of distances on a grid or a graph."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import BoundaryNorm, ListedColormap, Normalize
from matplotlib.ticker import MaxNLocator

from fastsearch._model.options import checked_integer
from fastsearch._model.values import checked_number, show
from fastsearch._results.distances import Distances, starts_of
from fastsearch._results.text import label
from fastsearch._spaces import Graph, Grid, inspection
from fastsearch._spaces.inspection import Floats, Indices
from fastsearch.plot import _style as style
from fastsearch.plot._maps import MAX_LABELLED_NODES, axes_for_graph, axes_for_grid, draw_edges

Levels = int | Sequence[float]

_COLOURS = ListedColormap(colormaps["viridis_r"](np.linspace(0, 0.85, 256)))  # lighter than walls
_MOST_LEVELS = 100


def distances(
    space: Graph | Grid,
    field: Distances,
    *,
    ax: Axes | None = None,
    bands: Levels | None = None,
    contours: Levels | None = None,
) -> Axes:
    """A grid or a graph, coloured by its distances. What was not reached is grey.

    Args:
        space: A graph or a grid.
        field: From `space.distances`.
        ax: Where to draw; by default, on a new figure.
        bands: Colour in steps, as isochrones are drawn: the costs at which the bands end, or
            about how many to make.
        contours: Draw lines of equal cost: those costs, or about how many. On a graph they are
            interpolated between the nodes' positions.

    Returns:
        The axes.

    >>> grid = fs.Grid(np.ones((20, 30)), neighbors=8)
    >>> fs.plot.distances(grid, grid.distances((5, 5)), bands=[5, 10, 20]).figure.savefig("map.png")
    """
    if not isinstance(space, Graph | Grid):
        raise TypeError(f"distances draws a Graph or a Grid, not {show(space)}")
    if not isinstance(field, Distances):
        raise TypeError(f"field must come from space.distances(), and is {show(field)}")
    if field.cost.shape != (space.shape if isinstance(space, Grid) else (len(space),)):
        raise ValueError("the field is of another space than this one")
    costs = np.where(np.isfinite(field.cost), field.cost, np.nan)
    farthest = float(np.nanmax(costs, initial=0)) or 1.0
    scale = ScalarMappable(Normalize(0, farthest), _COLOURS)
    lines = None if contours is None else _levels("contours", contours, farthest)
    shown = costs
    if bands is not None:
        ends = _levels("bands", bands, farthest)
        scale.set_norm(BoundaryNorm([0, *ends], _COLOURS.N))
        # A band includes its end, as `max_cost` does.
        shown = np.where(costs <= ends[-1], np.nextafter(costs, 0), np.nan)
    starts = inspection.indices_of(space, starts_of(field))
    if isinstance(space, Grid):
        ax, points = _grid(space, shown, scale, starts, ax)
    else:
        ax, points = _graph(space, shown, scale, starts, ax)
    if lines is not None:
        _draw_contours(ax, space, costs, lines)
    ax.plot(*points.T, "o", color=style.LINE, mec="white", ms=8, clip_on=False, zorder=4)
    ax.figure.colorbar(scale, ax=ax, shrink=0.7, label="cost")
    return ax


def _levels(name: str, given: Any, farthest: float) -> list[float]:
    count = checked_integer(name, given, 1) if isinstance(given, Integral | float) else len(given)
    if not 0 < count <= _MOST_LEVELS:
        raise ValueError(f"{name} is a count from 1 to {_MOST_LEVELS}, or a list of as many costs")
    if isinstance(given, Integral | float):
        given = MaxNLocator(count).tick_values(0, farthest)[1:]
    levels = sorted({checked_number(level, f"a level of {name}") for level in given})
    if not 0 < levels[0] <= levels[-1] < np.inf:
        raise ValueError(f"the levels of {name} must be finite and above zero")
    return levels


def _grid(
    grid: Grid, costs: Floats, scale: ScalarMappable, starts: Indices, ax: Axes | None
) -> tuple[Axes, Any]:
    ax = axes_for_grid(grid, ax)
    colours = scale.to_rgba(np.nan_to_num(costs), bytes=True)
    colours[np.isnan(costs)] = style.as_bytes(style.PLAIN)
    colours[np.isinf(grid.costs)] = style.as_bytes(style.INK)
    ax.imshow(colours)
    return ax, np.column_stack(np.divmod(starts, grid.shape[1])[::-1])


def _graph(
    graph: Graph, costs: Floats, scale: ScalarMappable, starts: Indices, ax: Axes | None
) -> tuple[Axes, Any]:
    ax, arcs, points = axes_for_graph(graph, starts.item(0) if len(starts) else 0, ax)
    draw_edges(ax, graph, arcs, points)
    ends = np.column_stack([arcs.tails, arcs.heads])
    farther = costs[ends].max(axis=1)
    within = ~np.isnan(farther)
    segments: Any = points[ends[within]]
    colours = scale.to_rgba(farther[within])
    ax.add_collection(LineCollection(segments, colors=colours, linewidths=1.2, zorder=1.5))
    reached = ~np.isnan(costs)
    size = float(np.clip(6000 / max(len(graph), 1), 1, 200))
    x, y = points.T
    ax.scatter(x[reached], y[reached], size, scale.to_rgba(costs[reached]), linewidths=0, zorder=2)
    if len(graph) <= MAX_LABELLED_NODES:
        ax.margins(0.1)
        ax.scatter(x[~reached], y[~reached], size, style.PLAIN, linewidths=0, zorder=2)
        for node in range(len(graph)):
            name = label(inspection.state_at(graph, node))
            style.write(ax, x[node], y[node], f"{name}\n\n", 11, va="center")
    ax.autoscale_view()
    return ax, points[starts]


def _draw_contours(ax: Axes, space: Graph | Grid, costs: Floats, levels: list[float]) -> None:
    reached = ~np.isnan(costs)
    look: Any = {"levels": levels, "colors": style.INK, "linewidths": 0.7}
    if isinstance(space, Grid):
        if min(space.shape) < 2 or not reached.any():
            return
        lines: Any = ax.contour(costs, **look)
    elif (points := inspection.positions(space)) is None:
        raise ValueError("contours need a graph with positions; bands do not")
    elif reached.sum() < 3 or np.linalg.matrix_rank(points[reached] - points[reached][0]) < 2:
        return  # the nodes enclose no area
    else:
        x, y = points[reached].T
        lines = ax.tricontour(x, y, costs[reached], **look)
    ax.clabel(lines, fmt="%g", fontsize=8)
