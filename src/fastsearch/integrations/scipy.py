"""`dijkstra` and `shortest_path` of `scipy.sparse.csgraph`, but faster. Only the import changes.

Distances agree with SciPy's to a relative 1e-12. Predecessors give a shortest path, though among
equal ones not always SciPy's. Many long searches use every core. What is not made faster here, such
as negative weights or another `method`, goes to SciPy, and so does any input that it would refuse.
"""

import math
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import __version__ as scipy_version  # type: ignore[import-untyped]
from scipy.sparse import csgraph as original  # type: ignore[import-untyped]
from scipy.sparse import issparse

from fastsearch._core.graphs.hierarchy import ArcRows
from fastsearch._core.graphs.method import LEAST_TABLE_ROOTS
from fastsearch._core.graphs.one_to_all import OneToAll
from fastsearch._core.graphs.passes import narrowed, reverse_arcs
from fastsearch._core.graphs.solver import GraphSolver
from fastsearch._core.graphs.stepping import DAMAGED
from fastsearch._core.monitor import Monitor
from fastsearch._core.pool import Pool
from fastsearch._core.table_rows import fill_on_threads
from fastsearch._model.distance_table import TableQuery
from fastsearch._model.engine import Adjacency, States
from fastsearch._model.options import NO_LIMIT, Options
from fastsearch._model.values import LARGEST_COST
from fastsearch._spaces.distance_table import empty_table, fill_to_the_bit
from fastsearch._spaces.edges import MAX_EDGES

__all__ = ["dijkstra", "shortest_path"]

_NO_NODE = -9999
_WORTH_THREADS = 400_000  # nodes and arcs, over all the searches
_SHORT_SEARCH = 4000  # nodes
_DENSE_ZERO = 1e-8  # SciPy reads an entry of a dense matrix as zero up to this
_DROPS_PADDING = np.lib.NumpyVersion(scipy_version) >= "1.18.0"  # the zeros of a BSR matrix


def dijkstra(
    csgraph: Any,
    directed: bool = True,
    indices: Any = None,
    return_predecessors: bool = False,
    unweighted: bool = False,
    limit: float = math.inf,
    min_only: bool = False,
) -> Any:
    """Find the distances from some nodes to all nodes.

    Args:
        csgraph: A square matrix of weights. In a sparse one, each stored entry is an edge, even a
            zero. In a dense one, zero, `inf` and `nan` are not. In a masked one, all else is.
        directed: If False, each edge leads both ways.
        indices: The nodes to search from, in any shape. The default is all.
        return_predecessors: Also give the node before each on its path, or -9999.
        unweighted: Count the edges of a path, not their weights.
        limit: Distances beyond this are `inf`, and take no time to search.
        min_only: Give one row: the distances from the nearest of `indices`.

    Returns:
        The distances, with a row for each of `indices`. With `return_predecessors`, a tuple of
        those and the predecessors and, with `min_only`, each node's nearest source.

    >>> from fastsearch.integrations.scipy import dijkstra
    >>> dijkstra(np.array([[0, 2, 9], [0, 0, 3], [0, 0, 0]]), indices=0)
    array([0., 2., 5.])
    """
    arguments = directed, indices, return_predecessors, unweighted, limit, min_only
    arcs = _arcs_of(csgraph, directed)
    found = None if arcs is None else _search(arcs, *arguments)
    return original.dijkstra(csgraph, *arguments) if found is None else found


def shortest_path(
    csgraph: Any,
    method: str = "auto",
    directed: bool = True,
    return_predecessors: bool = False,
    unweighted: bool = False,
    overwrite: bool = False,
    indices: Any = None,
) -> Any:
    """As `dijkstra`, with SciPy's other methods to choose from.

    Args:
        csgraph, directed, return_predecessors, unweighted, indices: As in `dijkstra`.
        method: "D" runs here. So does "auto", unless a weight is negative or it is asked for all
            pairs of a matrix that is a quarter full. SciPy runs those, "FW", "BF" and "J".
        overwrite: Lets SciPy's "FW" write over a dense matrix.

    Returns:
        The distances or, with `return_predecessors`, a tuple of those and the predecessors.

    >>> from fastsearch.integrations.scipy import shortest_path
    >>> shortest_path(np.array([[0, 2, 0], [0, 0, 3], [0, 0, 0]]), directed=False)[2]
    array([5., 3., 0.])
    """
    found = None
    is_ours = method == "D" or (method == "auto" and (indices is not None or _is_sparse(csgraph)))
    if is_ours and (arcs := _arcs_of(csgraph, directed)) is not None:
        found = _search(arcs, directed, indices, return_predecessors, unweighted)
    arguments = method, directed, return_predecessors, unweighted, overwrite, indices
    return original.shortest_path(csgraph, *arguments) if found is None else found


def _is_sparse(graph: Any) -> bool:
    """Enough for SciPy to choose Dijkstra's algorithm. Its other reads some entries differently."""
    if issparse(graph):
        edges = graph.nnz
    elif isinstance(graph, np.ma.MaskedArray):
        edges = graph.count()
    elif isinstance(graph, np.ndarray) and graph.dtype.kind in "biuf":
        edges = np.count_nonzero(np.isfinite(graph) & (graph != 0))
    else:
        return False
    return bool(4 * edges < math.prod(graph.shape))


def _arcs_of(graph: Any, directed: bool) -> ArcRows | None:
    """The edges that SciPy would follow, mostly with no copy, or None to leave it to SciPy."""
    if not (issparse(graph) or isinstance(graph, np.ndarray)) or graph.dtype.kind not in "biuf":
        return None
    if graph.ndim != 2 or not 0 < (nodes := graph.shape[0]) == graph.shape[1] < MAX_EDGES:
        return None
    if issparse(graph):
        # The same conversions as SciPy's, which decide whether repeated entries add up.
        graph = graph.T if not directed and graph.format == "csc" else graph
        if graph.format == "bsr" and _DROPS_PADDING:
            graph = graph.tocsr(copy=True)
            graph.eliminate_zeros()
        graph = graph.tocsr().astype(np.float64, copy=False)
        offsets, heads, costs = graph.indptr, graph.indices, graph.data
    else:
        entries = np.asarray(graph, np.float64)
        if isinstance(graph, np.ma.MaskedArray):
            is_edge = ~np.ma.getmaskarray(graph)
        elif (entries < 0).any():
            return None
        else:
            is_edge = (entries > _DENSE_ZERO) & (entries < math.inf)
        places = np.flatnonzero(is_edge)
        offsets = places.searchsorted(np.arange(nodes + 1) * nodes)
        heads, costs = places % nodes, entries.take(places)
    if 2 * len(heads) > MAX_EDGES or (len(costs) and not costs.min() >= 0):
        return None
    if (len(offsets), offsets[-1], len(costs)) != (nodes + 1, len(heads), len(heads)):
        return None
    return ArcRows(_unsigned(offsets), _unsigned(heads), np.require(costs, requirements=["C", "A"]))


def _unsigned(indices: NDArray[Any]) -> States:
    if indices.dtype == np.int32 and indices.flags.c_contiguous and indices.flags.aligned:
        return indices.view(np.uint32)
    if (copy := narrowed(np.require(indices, np.int64, ["C", "A"]))) is None:
        raise ValueError(DAMAGED)
    return copy


def _checked(arcs: ArcRows) -> ArcRows:
    """A copy that cannot change, for all but `OneToAll`, which checks as it goes."""
    offsets, heads = (part if part.flags.owndata else part.copy() for part in arcs[:2])
    has_ends = offsets[0] == 0 and offsets[-1] == len(heads)
    is_in_order = has_ends and (offsets[1:] >= offsets[:-1]).all()
    if not is_in_order or heads.max(initial=0) >= len(offsets) - 1:
        raise ValueError(DAMAGED)
    return ArcRows(offsets, heads, arcs.costs)


def _search(
    arcs: ArcRows,
    directed: bool,
    indices: Any,
    return_predecessors: bool,
    unweighted: bool,
    limit: float = math.inf,
    min_only: bool = False,
) -> Any:
    """What `dijkstra` returns, or None if an argument is out of range."""
    nodes = len(arcs.offsets) - 1
    given = np.arange(nodes, dtype=np.int32) if indices is None else np.array(indices, np.int32)
    roots = given.ravel()
    if not roots.size or not limit >= 0:
        return None
    lowest, highest = (roots.item(),) * 2 if len(roots) == 1 else (roots.min(), roots.max())
    if lowest < -nodes or highest >= nodes:
        return None
    starts = (roots % nodes if lowest < 0 else roots).view(np.uint32)
    if unweighted:
        arcs = arcs._replace(costs=np.ones(len(arcs.costs)))
    if not directed:
        arcs = ArcRows(*reverse_arcs(_checked(arcs), Monitor(), keep=True))
    options = Options(NO_LIMIT, max_cost=float(limit), progress=False)

    shape = (nodes,) if min_only else (*given.shape, nodes)
    table = empty_table(1 if min_only else len(starts), nodes)
    extras = (1 + bool(min_only)) if return_predecessors else 0
    trees = [np.full(table.shape, _NO_NODE, np.int32) for _ in range(extras)]
    if len(table) == 1:
        _searcher(arcs, options).fill_nearest(table, starts, *trees)
    else:
        _fill(arcs, bool(directed), [table, *trees], starts, options)
    distances = table.reshape(shape)
    return (distances, *[tree.reshape(shape) for tree in trees]) if trees else distances


def _searcher(arcs: ArcRows, options: Options) -> OneToAll:
    searcher = OneToAll(arcs)
    searcher.configure(options)
    return searcher


def _fill(
    arcs: ArcRows, directed: bool, tables: list[NDArray[Any]], starts: States, options: Options
) -> None:
    """On this thread while the searches are short, since they would repay no other method."""
    query, nodes = TableQuery(starts, None, reverse=False), len(arcs.offsets) - 1
    is_small = len(starts) * (nodes + len(arcs.heads)) < _WORTH_THREADS
    short = options if is_small else options._replace(max_expansions=min(nodes // 4, _SHORT_SEARCH))
    done = _searcher(arcs, short).fill_first_rows(tables[0], query, *tables[1:])
    if done == len(starts):
        return
    tables, query = [table[done:] for table in tables], query.part(done, len(starts))
    is_large = len(query.roots) >= LEAST_TABLE_ROOTS
    if is_large and len(tables) == 1 and arcs.costs.max(initial=0) <= LARGEST_COST:
        solver = GraphSolver(Adjacency(*_checked(arcs)[:3], None, directed, whole=False), None)
        fill_to_the_bit(solver, solver.fill_table, False, tables[0], query, options)
    else:
        fill_on_threads(Pool(partial(OneToAll, arcs)), tables, query, options, len(arcs.offsets))
