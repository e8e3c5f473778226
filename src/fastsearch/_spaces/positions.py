"""The positions of a graph's nodes, and how far a distance between them can be trusted."""

from collections.abc import Collection, Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.engine import Adjacency
from fastsearch._model.values import EARTH_RADIUS, ROOT_TWO, show
from fastsearch._spaces.arrays import refuse_masked
from fastsearch._spaces.numbering import Labels

LARGEST_COORDINATE = 1e100
"""Low enough that no square of a distance overflows."""

_RESOLUTION = 1e-8  # metres: degrees in float64 place a point no more exactly than this


class Placed(NamedTuple):
    """The `i`th label is at the `i`th point. The points are not checked yet."""

    labels: Any
    points: Any


def placed(positions: Any, nodes: Collection[Hashable] = ()) -> Placed | None:
    """Plain rows go with `nodes` if there is one for each, and else with the labels 0, 1, ..."""
    if positions is None:
        return None
    if isinstance(positions, set | frozenset):
        raise TypeError("positions must be in an order, which a set is not")
    if isinstance(positions, Mapping):
        return Placed(list(positions), list(positions.values()))
    if hasattr(positions, "iloc"):  # a DataFrame or a Series
        return Placed(positions.index.tolist(), _rows(positions.to_numpy()))
    rows = _rows(positions)
    return Placed(nodes if len(nodes) == len(rows) else range(len(rows)), rows)


def _rows(positions: Any) -> Any:
    """An array stays one, unless it has one dimension, whose items may each be a pair."""
    is_table = hasattr(positions, "__array__") and getattr(positions, "ndim", 2) > 1
    return positions if is_table else list(positions)


def checked_positions(given: Placed, labels: Labels) -> NDArray[np.float64]:
    """A (nodes, 2) array in the order of the indices. Labels that are no node are left out."""
    count, names = len(labels.labels), given.labels
    row_of = np.full(count, -1)
    try:
        listed = np.arange(names.start, names.stop, names.step) if type(names) is range else names
        row_of[labels.indices(listed, "node")] = np.arange(len(names))
    except ValueError:
        for row, name in enumerate(names):
            if name in labels:
                row_of[labels.index(name, "node")] = row
    if (row_of < 0).any():
        raise ValueError(
            f"node {show(labels.state(int(row_of.argmin())))} has no position; give a mapping "
            "from the labels, or a row for each of `nodes`"
        )
    refuse_masked(given.points, "positions")
    points = _as_points(given.points) if len(names) else np.empty((0, 2))
    if points is None:
        name, point = next(
            pair for pair in zip(*given, strict=True) if _as_points([pair[1]]) is None
        )
        raise ValueError(
            f"the position of node {show(name)} is {show(point)}, but must be two finite numbers"
        )
    return points.take(row_of, axis=0)


def _as_points(positions: Any) -> NDArray[np.float64] | None:
    try:
        given = np.asarray(positions)
        if given.dtype.kind not in "iufO" or given.shape[1:] != (2,):
            return None
        points = given.astype(np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        return None
    return points if (np.abs(points) <= LARGEST_COORDINATE).all() else None


def safe_scale(adjacency: Adjacency, metric: str) -> float:
    """The most that a distance can be multiplied by, and still be no more than any edge's cost."""
    points = adjacency.positions
    if points is None:
        raise ValueError(f"the {metric} heuristic needs a graph with positions")
    if metric == "haversine" and (np.abs(points) > (360, 90)).any():
        raise ValueError("haversine needs positions that are (longitude, latitude) in degrees")
    tails = points.repeat(np.diff(adjacency.offsets), axis=0)
    lengths = distances(metric, tails, points[adjacency.heads])
    if metric == "haversine":
        lengths -= _RESOLUTION
    apart = lengths > 0
    with np.errstate(over="ignore"):
        return float((adjacency.costs[apart] / lengths[apart]).min(initial=np.inf))


def distances(metric: str, tails: NDArray[np.float64], heads: NDArray[np.float64]) -> Any:
    across, along = np.abs(tails - heads).T
    if metric == "manhattan":
        return across + along
    if metric == "octile":
        return np.abs(across - along) + ROOT_TWO * np.minimum(across, along)
    if metric == "euclidean":
        return np.sqrt(across * across + along * along)
    narrowing = np.cos(np.radians(tails[:, 1])) * np.cos(np.radians(heads[:, 1]))
    half_chord = (
        np.sin(np.radians(along) / 2) ** 2 + narrowing * np.sin(np.radians(across) / 2) ** 2
    )
    return 2 * EARTH_RADIUS * np.arcsin(np.sqrt(np.minimum(half_chord, 1)))
