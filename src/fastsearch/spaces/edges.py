"""Reads edges from lists, arrays, SciPy and NetworkX into one form."""

from collections.abc import Hashable, Iterable
from itertools import chain, repeat, takewhile
from numbers import Real
from operator import itemgetter, methodcaller
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsearch.spaces.places import HashedLabels, IntegerLabels, Labels
from fastsearch.values import edge_name, is_masked, show

MAX_NODES = MAX_EDGES = 2**31 - 1

_values = methodcaller("values")


class Edges(NamedTuple):
    """Edges between node indices, in the order given. The costs are not checked yet."""

    labels: Labels
    tails: NDArray[Any]
    heads: NDArray[Any]
    costs: NDArray[Any] | list[Any]


def listed_edges(edges: Iterable[Any], nodes: Iterable[Hashable]) -> Edges:
    if isinstance(edges, dict):
        raise TypeError("edges must be (from, to, cost) items, and a dict would lose its values")
    index_of: dict[Hashable, int] = {}
    ends: list[int] = []
    costs: list[Any] = []
    for edge in edges:
        if not isinstance(edge, tuple | list | np.ndarray) or not 2 <= len(edge) <= 3:
            raise ValueError(
                f"edge {len(costs)} is {show(edge)}, but must be (from, to) or (from, to, cost)"
            )
        try:
            ends.append(index_of.setdefault(edge[0], len(index_of)))
            ends.append(index_of.setdefault(edge[1], len(index_of)))
        except TypeError:
            raise TypeError(
                f"edge {len(costs)} is {show(edge)}, whose ends are not both hashable"
            ) from None
        costs.append(edge[2] if len(edge) == 3 else 1)
    for node in nodes:
        index_of.setdefault(node, len(index_of))
    for label, index in index_of.items():
        if type(label) is not str and _is_missing(label):
            where = f"edge {ends.index(index) // 2}" if index in ends else "a node"
            raise ValueError(f"{where} has the missing value {show(label)} as a label")
    indices = np.array(ends, np.uint32)
    return Edges(HashedLabels(index_of), indices[::2], indices[1::2], costs)


def _is_missing(label: object) -> bool:
    """As tables write it: None, NaN, or pandas' NA and NaT."""
    is_nan = isinstance(label, float | np.floating) and label != label
    return label is None or is_nan or type(label).__name__ in ("NAType", "NaTType")


def array_edges(tails: Any, heads: Any, costs: Any, nodes: Iterable[Hashable]) -> Edges:
    columns = [tails, heads] if costs is None else [tails, heads, costs]
    if any(map(is_masked, columns)):
        raise ValueError("the edges have masked values")
    # A list stays one, since NumPy would turn [1, "a"] into two strings.
    columns = [part if isinstance(part, list) else _column(part) for part in columns]
    if any(not isinstance(part, list) and part.ndim != 1 for part in columns):
        raise ValueError("tails, heads and costs must each have one dimension")
    if len(set(map(len, columns))) > 1:
        raise ValueError(f"tails, heads and costs differ in length: {list(map(len, columns))}")
    check_size(0, len(columns[0]))
    costs = np.ones(len(columns[0]), np.uint8) if costs is None else columns[2]
    ends = [*columns[:2], _extra_nodes(nodes)]
    integers = [_as_integers(part) for part in ends]
    if any(part is None for part in integers):
        tails, heads, extra = (part if isinstance(part, list) else part.tolist() for part in ends)
        return listed_edges(zip(tails, heads, strict=True), extra)._replace(costs=costs)
    labels, (tails, heads, _) = _numbered(integers)
    return Edges(IntegerLabels(labels), tails, heads, costs)


def _column(values: Any) -> NDArray[Any]:
    array = np.asarray(values)
    # Dates keep their type, where `tolist` might make integers of them.
    return np.fromiter(values, object, len(array)) if array.dtype.kind in "Mm" else array


def _extra_nodes(nodes: Iterable[Hashable]) -> NDArray[Any] | list[Any]:
    if isinstance(nodes, range):
        check_size(len(nodes), 0)
        return np.arange(nodes.start, nodes.stop, nodes.step)
    return nodes if isinstance(nodes, np.ndarray) else list(nodes)


def _as_integers(labels: NDArray[Any] | list[Any]) -> NDArray[Any] | None:
    if isinstance(labels, list):
        small = set(map(type, labels)) <= {int} and all(abs(end) < 2**63 for end in _range(labels))
        return np.array(labels, np.int64) if small else None
    if labels.dtype.kind == "f":
        # An (edges, 3) array with fractional costs holds its labels as floats.
        exact = 2.0 ** (np.finfo(labels.dtype).nmant + 1)
        wrong = np.flatnonzero(~(np.abs(labels) < exact))
        if len(wrong):
            raise ValueError(
                f"edge {wrong[0]} has the end {labels[wrong[0]]}, which {labels.dtype} cannot hold "
                "as an exact label; pass integer ends to Graph.from_arrays"
            )
        integers = labels.astype(np.int64)
        return integers if np.array_equal(integers, labels) else None
    if labels.dtype.kind == "u" and labels.max(initial=0) >= 2**63:
        return None
    return labels.astype(np.int64, copy=False) if labels.dtype.kind in "iu" else None


def _range(labels: list[int]) -> tuple[int, int]:
    return min(labels, default=0), max(labels, default=0)


def _numbered(parts: list[Any]) -> tuple[NDArray[np.int64], list[NDArray[Any]]]:
    """The distinct labels in order, and each part as indices into them."""
    filled = [part for part in parts if len(part)]
    if filled and min(part.min() for part in filled) >= 0:
        largest = int(max(part.max() for part in filled))
        if largest < 4 * sum(map(len, parts)):  # dense enough to mark, which beats sorting
            present = np.zeros(largest + 1, np.bool_)
            for part in parts:
                present[part] = True
            labels = np.flatnonzero(present)
            if len(labels) == len(present):
                return labels, parts
            index_of = np.cumsum(present, dtype=np.uint32) - np.uint32(1)
            return labels, [index_of[part] for part in parts]
    labels, indices = np.unique(np.concatenate(parts), return_inverse=True)
    return labels, np.split(indices, np.cumsum([len(part) for part in parts[:-1]]))


def scipy_edges(matrix: Any) -> Edges:
    if not hasattr(matrix, "tocoo"):
        raise TypeError(
            f"from_scipy takes a sparse matrix, not {type(matrix).__name__}; in a dense one a zero "
            "could be a free edge or none"
        )
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"the matrix must be square, but has shape {matrix.shape}")
    check_size(matrix.shape[0], matrix.nnz)
    entries = matrix.tocoo()  # keeps stored zeros and repeated entries, unlike tocsr
    labels = IntegerLabels(np.arange(matrix.shape[0], dtype=np.int64))
    return Edges(labels, entries.row, entries.col, entries.data)


def networkx_edges(graph: Any, weight: Hashable, optional: bool) -> Edges:
    """Each node's edges in NetworkX's own order. An undirected edge comes from both ends."""
    if not hasattr(graph, "adjacency"):
        raise TypeError(f"from_networkx takes a NetworkX graph, not {type(graph).__name__}")
    index_of = {node: index for index, node in enumerate(graph)}
    rows = dict(graph.adjacency())
    neighbors = list(map(rows.__getitem__, index_of))
    # The `len` of a filtered view may count what it hides.
    listed = [row if type(row) is dict else list(row) for row in neighbors]
    heads = list(chain.from_iterable(listed))
    records = list(chain.from_iterable(map(_values, neighbors)))
    tails = np.arange(len(index_of), dtype=np.uint32).repeat(list(map(len, listed)))
    if graph.is_multigraph():
        records = [list(edges.values()) for edges in records]
        parallel = list(map(len, records))
        heads, tails = (
            list(chain.from_iterable(map(repeat, heads, parallel))),
            tails.repeat(parallel),
        )
        records = list(chain.from_iterable(records))
    labels = HashedLabels(index_of)
    costs: Any
    if weight is None or (optional and not any(weight in record for record in records)):
        costs = np.ones(len(records), np.uint8)
    else:
        try:
            costs = list(map(itemgetter(weight), records))
        except KeyError:
            at = next(at for at, record in enumerate(records) if weight not in record)
            raise ValueError(
                f"edge {edge_name(labels.state(tails.item(at)), heads[at])} has no {show(weight)}; "
                "name another attribute, or pass weight=None for a cost of 1 each"
            ) from None
    return Edges(labels, tails, labels.indices(heads, "node"), costs)


def networkx_positions(graph: Any) -> list[Any] | None:
    """From `x` and `y` as OSMnx writes them, or from `pos`, if every node has numbers there."""
    for found in (
        ((record.get("x"), record.get("y")) for _, record in graph.nodes(data=True)),
        (record.get("pos") for _, record in graph.nodes(data=True)),
    ):
        points = list(takewhile(_is_point, found))
        if points and len(points) == len(graph):
            return points
    return None


def _is_point(point: Any) -> bool:
    is_pair = isinstance(point, tuple | list | np.ndarray) and len(point) == 2
    return is_pair and all(
        isinstance(value, float | Real) and value - value == 0 for value in point
    )


def check_size(nodes: int, edges: int) -> None:
    if nodes > MAX_NODES:
        raise ValueError(f"a graph of {nodes:,} nodes is past the limit of {MAX_NODES:,}")
    if edges > MAX_EDGES:
        raise ValueError(f"a graph of {edges:,} edges is past the limit of {MAX_EDGES:,}")
