"""Reads the graphs of SciPy and NetworkX as edges."""

from collections.abc import Hashable, Mapping
from datetime import timedelta
from itertools import chain, compress, repeat, takewhile
from numbers import Number, Real
from operator import itemgetter, methodcaller
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.values import edge_name, show
from fastsearch._spaces.edges import Edges, check_size
from fastsearch._spaces.numbering import HashedLabels, IntegerLabels

_values = methodcaller("values")


def scipy_edges(matrix: Any) -> Edges:
    """An edge for each entry of the matrix, whatever format stores it."""
    if not hasattr(matrix, "tocoo"):
        raise TypeError(
            f"from_scipy takes a sparse matrix, not {type(matrix).__name__}; in a dense one a zero "
            "could be a free edge or none"
        )
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"the matrix must be square, but has shape {matrix.shape}")
    check_size(matrix.shape[0], matrix.nnz)
    entries = matrix.tocoo(copy=True)  # SciPy checks the indices of the copy
    if matrix.format == "dia" or getattr(matrix, "blocksize", (1, 1)) != (1, 1):
        entries.eliminate_zeros()  # they pad the diagonals or the blocks
    if not getattr(matrix, "has_canonical_format", True):
        entries.data = _summable(entries.data)
        entries = entries.tocsr().tocoo(copy=False)  # adds up repeated entries
    labels = IntegerLabels(np.arange(matrix.shape[0], dtype=np.int64))
    return Edges(labels, entries.row, entries.col, entries.data)


def _summable(values: NDArray[Any]) -> NDArray[Any]:
    """In a type in which sums do not wrap around."""
    if values.dtype.kind not in "iu":
        return values
    largest = max(int(values.max(initial=0)), -int(values.min(initial=0)))
    if largest * len(values) >= 2**63 and np.abs(values, dtype=np.float64).sum() >= 2**63 - 2**20:
        raise ValueError("the entries are too large to add up as integers; pass them as floats")
    return values.astype(np.int64, copy=False)


def networkx_edges(graph: Any, weight: Any, optional: bool) -> Edges:
    """Each node's edges in NetworkX's own order. An undirected edge comes from both ends."""
    if not hasattr(graph, "adjacency"):
        raise TypeError(f"from_networkx takes a NetworkX graph, not {type(graph).__name__}")
    index_of = {node: index for index, node in enumerate(graph)}
    labels = HashedLabels(index_of)
    rows = dict(graph.adjacency())
    neighbors = list(map(rows.__getitem__, index_of))
    # The `len` of a filtered view may count what it hides.
    listed = [row if type(row) is dict else list(row) for row in neighbors]
    heads = labels.indices(list(chain.from_iterable(listed)), "node")
    records = list(chain.from_iterable(map(_values, neighbors)))
    tails = np.arange(len(index_of), dtype=np.uint32).repeat(list(map(len, listed)))
    if callable(weight):
        costs = list(map(weight, labels.states(tails), labels.states(heads), records))
        shown = np.array([cost is not None for cost in costs], np.bool_)
        return Edges(labels, tails[shown], heads[shown], list(compress(costs, shown)))
    if graph.is_multigraph():
        records = [list(edges.values()) for edges in records]
        parallel = list(map(len, records))
        tails, heads = tails.repeat(parallel), heads.repeat(parallel)
        records = list(chain.from_iterable(records))
    if weight is None or (optional and _is_unweighted(records, weight)):
        return Edges(labels, tails, heads, np.ones(len(records), np.uint8))
    try:
        return Edges(labels, tails, heads, list(map(itemgetter(weight), records)))
    except KeyError:
        at = next(at for at, record in enumerate(records) if weight not in record)
    edge = edge_name(labels.state(tails.item(at)), labels.state(heads.item(at)))
    others = [name for name in _numeric_attributes(records) if name != weight]
    choice = f"one of the numeric attributes {show(others)}" if others else "another attribute"
    raise ValueError(
        f"edge {edge} has no {show(weight)}; as weight, name {choice}, or pass weight=None for a "
        "cost of 1 each"
    )


def _is_unweighted(records: list[Any], weight: Hashable) -> bool:
    """Whether nothing on the edges could be meant as their cost."""
    if not any(records):
        return True
    return not any(weight in record for record in records) and not _numeric_attributes(records)


def _numeric_attributes(records: list[Any]) -> list[Hashable]:
    names = dict.fromkeys(chain.from_iterable(records))
    return [name for name in names if _has_numbers([record.get(name) for record in records])]


def _has_numbers(values: list[Any]) -> bool:
    """Text counts if it is all numbers, as are the lengths in a GraphML file from OSMnx."""
    kinds = set(map(type, values)) - {bool, type(None)}
    if kinds != {str}:
        return any(issubclass(kind, Number | timedelta) for kind in kinds)
    try:
        return bool([float(value) for value in values if value])
    except ValueError:
        return False


def is_symmetric(edges: Edges) -> bool:
    """Whether edges, of which none are parallel, each have a reverse that costs the same."""
    tails, heads = edges.tails.tolist(), edges.heads.tolist()
    forward = dict(zip(zip(tails, heads, strict=True), edges.costs, strict=True))
    return forward == dict(zip(zip(heads, tails, strict=True), edges.costs, strict=True))


def refuse_mapping(edges: object) -> None:
    """Lets through only the `edges` of a NetworkX graph with no costs, and no keys to mistake."""
    if not isinstance(edges, Mapping):
        return
    records = list(edges.values())
    is_view = not isinstance(edges, dict) and all(map(isinstance, records, repeat(Mapping)))
    if not is_view or set(map(len, edges)) - {2} or _numeric_attributes(records):
        raise TypeError(
            "edges must be (from, to, cost) items, and a mapping would lose its values; "
            "for a NetworkX graph, use Graph.from_networkx"
        )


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
