"""Reads edges from lists and arrays into one form."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.values import show
from fastsearch._spaces.arrays import as_array
from fastsearch._spaces.numbering import HashedLabels, IntegerLabels, Labels

MAX_NODES = MAX_EDGES = 2**31 - 1

_ROWS = tuple, list, np.ndarray
_COST_NAMES = "cost", "weight", "length", "distance"


class Edges(NamedTuple):
    """Edges between node indices, in the order given.

    The user holds no reference to `tails` or `heads`. The costs are not copied or checked yet.
    """

    labels: Labels
    tails: NDArray[Any]
    heads: NDArray[Any]
    costs: NDArray[Any] | list[Any]


def listed_edges(edges: Iterable[Any], nodes: Iterable[Hashable]) -> Edges:
    index_of: dict[Hashable, int] = {}
    ends: list[int] = []
    costs: list[Any] = []
    width = None
    for edge in edges:
        if not isinstance(edge, _ROWS) or len(edge) != width:
            width = _checked_width(edge, len(costs), width)
        try:
            ends.append(index_of.setdefault(edge[0], len(index_of)))
            ends.append(index_of.setdefault(edge[1], len(index_of)))
        except TypeError:
            raise TypeError(
                f"edge {len(costs)} is {show(edge)}, whose ends are not both hashable"
            ) from None
        costs.append(edge[2] if width == 3 else 1)
    for node in nodes:
        index_of.setdefault(node, len(index_of))
    for label, index in index_of.items():
        if type(label) is not str and _is_missing(label):
            where = f"edge {ends.index(index) // 2}" if index in ends else "a node"
            raise ValueError(f"{where} has the missing value {show(label)} as a label")
    indices = np.array(ends, np.uint32)
    return Edges(HashedLabels(index_of), indices[::2], indices[1::2], costs)


def _checked_width(edge: Any, row: int, earlier: int | None) -> int:
    if not isinstance(edge, _ROWS) or not 2 <= len(edge) <= 3:
        raise ValueError(f"edge {row} is {show(edge)}, but must be (from, to) or (from, to, cost)")
    if earlier is not None:
        raise ValueError(
            f"edge {row} is {show(edge)}, but those before it have {'a' if earlier == 3 else 'no'} "
            "cost; give a cost for every edge, or for none"
        )
    return len(edge)


def _is_missing(label: object) -> bool:
    """As tables write it: None, NaN, or pandas' NA and NaT."""
    is_nan = isinstance(label, float | np.floating | np.datetime64) and label != label
    return label is None or is_nan or type(label).__name__ in ("NAType", "NaTType")


def table_columns(edges: Any) -> list[Any] | None:
    """The columns of a DataFrame, which keep their own types, or of a 2-D array."""
    if hasattr(edges, "itertuples"):
        columns = [column for _, column in edges.items()]
        if any(str(name).lower() in _COST_NAMES for name in edges.columns[:2]):
            raise ValueError(
                f"the columns are {show(list(edges.columns))}, but must be from, to and then cost"
            )
    elif isinstance(edges, np.ndarray) and edges.ndim == 2:
        columns = list(edges.T)
    else:
        return None
    if not 2 <= len(columns) <= 3:
        raise ValueError(f"edges must have 2 or 3 columns, not {len(columns)}")
    return columns


def array_edges(tails: Any, heads: Any, costs: Any, nodes: Iterable[Hashable]) -> Edges:
    columns = list(map(_column, [tails, heads] if costs is None else [tails, heads, costs]))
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


def _column(values: Any) -> NDArray[Any] | list[Any]:
    # A list stays one, since NumPy would turn [1, "a"] into two strings.
    if isinstance(values, tuple) and set(map(type, values)) != {np.int64}:
        return list(values)
    return values if isinstance(values, list) else as_array(values, "edges")


def _extra_nodes(nodes: Iterable[Hashable]) -> NDArray[Any] | list[Any]:
    if isinstance(nodes, range):
        check_size(len(nodes), 0)
        return np.arange(nodes.start, nodes.stop, nodes.step)
    return as_array(nodes, "nodes") if isinstance(nodes, np.ndarray) else list(nodes)


def _as_integers(labels: NDArray[Any] | list[Any]) -> NDArray[Any] | None:
    """Always a copy, so that no other thread can change a label once it has been checked."""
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
    return labels.astype(np.int64) if labels.dtype.kind in "iu" else None


def _range(labels: list[int]) -> tuple[int, int]:
    return min(labels, default=0), max(labels, default=0)


def _numbered(parts: list[Any]) -> tuple[NDArray[np.int64], list[NDArray[Any]]]:
    """The distinct labels in order, and each part as indices into them."""
    # Read as unsigned, a negative label is a very large one.
    largest = int(max(part.view(np.uint64).max(initial=0) for part in parts))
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


def check_size(nodes: int, edges: int) -> None:
    if nodes > MAX_NODES:
        raise ValueError(f"a graph of {nodes:,} nodes is past the limit of {MAX_NODES:,}")
    if edges > MAX_EDGES:
        raise ValueError(f"a graph of {edges:,} edges is past the limit of {MAX_EDGES:,}")
