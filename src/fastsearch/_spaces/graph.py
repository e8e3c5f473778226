"""Graphs with costs on their edges."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsearch._model.engine import Adjacency
from fastsearch._model.options import Vocabulary, checked_flag
from fastsearch._model.values import EXACT_INTEGERS, are_whole, edge_name
from fastsearch._spaces import edges as reading
from fastsearch._spaces import libraries
from fastsearch._spaces.arrays import refuse_masked
from fastsearch._spaces.costs import checked_costs
from fastsearch._spaces.edges import Edges
from fastsearch._spaces.numbering import Labels
from fastsearch._spaces.positions import Placed, checked_positions, placed, safe_scale
from fastsearch._spaces.routing import RoutingSpace

Positions = Mapping[Any, Any] | ArrayLike

_MARGIN = 1 - 2**-40  # more than the rounding error of a distance
_LARGEST_SCALE = 1e150  # so that no estimate overflows, and reads as a dead end


class _DefaultName(str):
    """Tells the default `weight` from the same word passed on purpose."""


_WEIGHT = _DefaultName("weight")


class Graph(RoutingSpace):
    """A graph whose nodes have any hashable labels. Make one with a `from_` method.

    Parallel edges are kept, and an edge that costs `inf` is left out. Positions are (x, y),
    or (longitude, latitude) in degrees for `haversine`. They are a mapping from the labels, a
    DataFrame or Series with those as its index, or rows: one for each of `nodes`, else for 0, 1, 2
    and so on.

    >>> roads = fs.Graph.from_edges([("a", "b", 2), ("b", "c", 3)], directed=True)
    >>> roads.solve("a", "c").cost, len(roads), "b" in roads
    (5.0, 3, True)
    """

    _vocabulary = Vocabulary(
        "graph",
        ("manhattan", "euclidean", "octile", "haversine", "zero"),
        ties=("low-h", "fifo", "lifo", "label"),
    )
    _numbering: Labels
    _guides_auto = False  # a search from both ends needs no heuristic, whose scale takes a pass

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("use Graph.from_edges, from_arrays, from_scipy or from_networkx")

    @classmethod
    def from_edges(
        cls,
        edges: Iterable[Any],
        *,
        directed: bool,
        positions: Positions | None = None,
        nodes: Iterable[Hashable] = (),
    ) -> Self:
        """Make a graph from a list of edges.

        Args:
            edges: (from, to, cost) items, or the rows of an array or DataFrame. If all are
                (from, to), each costs 1.
            directed: If False, each edge leads both ways.
            positions: Where the nodes are, for heuristics and pictures. See `Graph`.
            nodes: More nodes, which no edge need touch. `positions` may add some too.

        >>> fs.Graph.from_edges([("a", "b", 2.5)], directed=False, nodes=["c"])
        Graph(3 nodes, 2 arcs, undirected)
        """
        if columns := reading.table_columns(edges):
            return cls.from_arrays(*columns, directed=directed, positions=positions, nodes=nodes)
        libraries.refuse_mapping(edges)
        nodes, given = _placed_nodes(nodes, positions)
        return cls._build(reading.listed_edges(edges, nodes), directed, not directed, given)

    @classmethod
    def from_arrays(
        cls,
        tails: ArrayLike,
        heads: ArrayLike,
        costs: ArrayLike | None = None,
        *,
        directed: bool,
        positions: Positions | None = None,
        nodes: Iterable[Hashable] = (),
    ) -> Self:
        """Make a graph from columns. With integer labels, this is the fastest way.

        Args:
            tails: The node that each edge leaves.
            heads: The node that it enters.
            costs: Its cost. The default is 1 each.
            directed, positions, nodes: As in `from_edges`.

        >>> fs.Graph.from_arrays([0, 1], [1, 2], [4, 5], directed=True).solve(0, 2).cost
        9.0
        """
        nodes, given = _placed_nodes(nodes, positions)
        found = reading.array_edges(tails, heads, costs, nodes)
        return cls._build(found, directed, not directed, given)

    @classmethod
    def from_scipy(
        cls, matrix: Any, *, directed: bool = True, positions: Positions | None = None
    ) -> Self:
        """Make a graph from a sparse matrix. Its nodes are 0, 1, 2 and so on.

        Args:
            matrix: Entry (i, j) is the cost of an edge from i to j. Repeated entries add up. A
                stored zero is an edge, except where zeros are padding: in DIA, and in BSR with
                blocks of several entries.
            directed, positions: As in `from_edges`.

        >>> from scipy.sparse import csr_array
        >>> fs.Graph.from_scipy(csr_array([[0, 7], [0, 0]])).solve(0, 1).cost
        7.0
        """
        return cls._build(libraries.scipy_edges(matrix), directed, not directed, placed(positions))

    @classmethod
    def from_networkx(
        cls,
        graph: Any,
        weight: Hashable | Callable[[Any, Any, Any], float | None] = _WEIGHT,
        *,
        positions: Positions | None = None,
    ) -> Self:
        """Make a copy of a NetworkX graph.

        Args:
            graph: Of any kind: directed or not, with parallel edges or not.
            weight: An attribute that every edge has, or a function of (from, to, attributes) as in
                NetworkX, where None hides the edge. Each edge costs 1 if `weight` is None, or if it
                is left at its default and no edge has a numeric attribute.
            positions: As in `from_edges`. They default to the nodes' `x` and `y`, or their `pos`.

        >>> import networkx
        >>> fs.Graph.from_networkx(networkx.cycle_graph(5)).solve(0, 3).path
        [0, 4, 3]
        """
        found = libraries.networkx_edges(graph, weight, optional=weight is _WEIGHT)
        # A function may price the two ways along an undirected edge differently.
        directed = graph.is_directed() or (callable(weight) and not libraries.is_symmetric(found))
        given = placed(positions)
        if given is None and (points := libraries.networkx_positions(graph)):
            given = Placed(list(graph), points)
        return cls._build(found, directed, False, given)

    @classmethod
    def _build(cls, edges: Edges, directed: bool, mirror: bool, positions: Placed | None) -> Self:
        """`mirror` lists each edge from its other end too."""
        directed = checked_flag("directed", directed)
        labels, tails, heads, given = edges

        def name(at: int) -> str:
            ends = labels.state(int(tails[at])), labels.state(int(heads[at]))
            return f"the cost of edge {edge_name(*ends)}"

        costs, integers = checked_costs(given, name)
        if not len(tails) == len(heads) == len(costs):  # the engine trusts them
            raise ValueError("the edges changed while they were being read")
        reading.check_size(len(labels.labels), len(costs) * (1 + mirror))
        points = None if positions is None else checked_positions(positions, labels)
        rows = compressed(len(labels.labels), *_usable(tails, heads, costs, mirror))

        graph = object.__new__(cls)
        graph._numbering = labels
        graph._integer_costs = integers
        graph._uniform = not len(rows[2]) or bool(rows[2].min() == rows[2].max())
        whole = integers or (are_whole(rows[2][:16]) and are_whole(rows[2]))  # a few mostly tell
        graph._adjacency = Adjacency(*rows, points, directed, whole)
        graph._scales = {}
        return graph

    _adjacency: Adjacency
    _scales: dict[str, float]

    @property
    def nodes(self) -> list[Any]:
        """The labels: in rising order if they came as integer arrays, else as first met.

        >>> fs.Graph.from_edges([("b", "a")], directed=True).nodes
        ['b', 'a']
        """
        return self._numbering.labels.tolist()  # type: ignore[no-any-return]

    @property
    def directed(self) -> bool:
        """Whether edges lead one way only.

        >>> fs.Graph.from_edges([("a", "b")], directed=False).directed
        False
        """
        return self._adjacency.directed

    def __len__(self) -> int:
        return len(self._numbering.labels)

    def __contains__(self, label: object) -> bool:
        return label in self._numbering

    def __repr__(self) -> str:
        kind = "directed" if self.directed else "undirected"
        return f"Graph({len(self):,} nodes, {len(self._adjacency.heads):,} arcs, {kind})"

    def _description(self) -> tuple[Adjacency, Any]:
        return self._adjacency, self._prepared

    def _may_reach_inexact_totals(self, table: NDArray[np.float64]) -> bool:
        costs = self._adjacency.costs
        return table.size < len(costs) or bool(costs.max(initial=0) * len(self) >= EXACT_INTEGERS)

    def _safe_scale(self, metric: str) -> float:
        if metric not in self._scales:
            self._scales[metric] = safe_scale(self._adjacency, metric)
        return self._scales[metric]

    def _default_heuristic(self) -> tuple[str, float]:
        if self._adjacency.positions is None:
            return "zero", 1.0
        scale = self._safe_scale("euclidean")
        return ("euclidean", scale * _MARGIN) if 0 < scale < _LARGEST_SCALE else ("zero", 1.0)

    def _is_admissible(self, heuristic: str) -> bool:
        # Lengths that were measured with the same formula differ from ours in the last bit.
        return self._safe_scale(heuristic) >= 1 - 2**-50


def _placed_nodes(nodes: Iterable[Hashable], positions: Any) -> tuple[Any, Placed | None]:
    """The nodes with all that have a position, and those positions."""
    listed: Any = nodes if isinstance(nodes, range | np.ndarray) else list(nodes)
    refuse_masked(listed, "nodes")
    given = placed(positions, listed)
    if given is None or given.labels is listed:
        return listed, given
    return [*listed, *given.labels] if len(listed) else given.labels, given


def _usable(
    tails: NDArray[Any], heads: NDArray[Any], costs: NDArray[np.float64], mirror: bool
) -> tuple[NDArray[Any], NDArray[Any], NDArray[np.float64]]:
    """The arcs that a search may follow, still in the order given."""
    heads = np.ascontiguousarray(heads, np.uint32)
    usable = costs != np.inf
    if mirror:
        tails = tails.astype(np.uint32, copy=False)
        pairs = (usable, usable & (tails != heads)), (tails, heads), (heads, tails), (costs, costs)
        usable, tails, heads, costs = (np.column_stack(pair).ravel() for pair in pairs)
    return (tails, heads, costs) if usable.all() else (tails[usable], heads[usable], costs[usable])


def compressed(
    nodes: int, tails: NDArray[Any], heads: NDArray[Any], costs: NDArray[np.float64]
) -> tuple[NDArray[np.uint32], NDArray[np.uint32], NDArray[np.float64]]:
    if (tails[1:] < tails[:-1]).any():
        # Sorting (tail, place) as one integer is stable, and far faster than a stable argsort.
        keys = tails.astype(np.int64)
        keys <<= 32
        keys |= np.arange(len(keys), dtype=np.uint32)
        keys.sort()
        tails = keys >> 32
        keys &= 0xFFFFFFFF
        heads, costs = heads.take(keys), costs.take(keys)
    offsets = np.zeros(nodes + 1, np.uint32)
    np.cumsum(np.bincount(tails, minlength=nodes), out=offsets[1:])
    return offsets, heads, costs
