"""The positions of a graph's nodes, and how far a distance between them can be trusted."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch.engine import Adjacency
from fastsearch.spaces.places import Labels
from fastsearch.values import EARTH_RADIUS, ROOT_TWO, show

LARGEST_COORDINATE = 1e100
"""Low enough that no square of a distance overflows."""

_RESOLUTION = 1e-8  # metres: degrees in float64 place a point no more exactly than this


def checked_positions(positions: Any, labels: Labels) -> NDArray[np.float64]:
    """A (nodes, 2) array, from a mapping by label or from rows in the order of the nodes."""
    nodes = labels.labels
    if isinstance(positions, Mapping):
        try:
            positions = [positions[label] for label in nodes.tolist()]
        except KeyError as missing:
            raise ValueError(f"node {show(missing.args[0])} has no position") from None
    if len(positions) != len(nodes):
        raise ValueError(f"there are {len(nodes)} nodes, but {len(positions)} positions")
    points = _as_points(positions) if len(nodes) else np.empty((0, 2))
    if points is None:
        at = next(at for at, point in enumerate(positions) if _as_points([point]) is None)
        raise ValueError(
            f"the position of node {show(labels.state(at))} is {show(positions[at])}, "
            "but must be two finite numbers"
        )
    return points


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
    lengths = _distances(metric, tails, points[adjacency.heads])
    if metric == "haversine":
        lengths -= _RESOLUTION
    apart = lengths > 0
    with np.errstate(over="ignore"):
        return float((adjacency.costs[apart] / lengths[apart]).min(initial=np.inf))


def _distances(metric: str, tails: NDArray[np.float64], heads: NDArray[np.float64]) -> Any:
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
