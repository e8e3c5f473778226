"""Searches ahead, on threads, for a caller that takes one source's tree at a time."""

cimport cython

from fastsearch._core.monitor cimport Monitor
from fastsearch._core.networkx.adjacency cimport Adjacency
from fastsearch._core.networkx.search cimport Search
from fastsearch._core.networkx.tree cimport SearchTree

from fastsearch._core.threads import popped, run_on_threads
from fastsearch._runtime.resources import usable_cores

FEWEST_ARCS = 40_000  # of a search that is worth a thread

cdef enum:
    MOST_THREADS = 4  # the caller alone makes the dicts, which takes as long as the searches
    TREES_PER_THREAD = 4


@cython.final
cdef class TreesAhead:
    """A tree that was found ahead counts only while the copy that it was found in is in use."""

    cdef list sources, trees, ready
    cdef Adjacency graph
    cdef size_t last_reached

    def __init__(self, list sources):
        self.sources, self.trees, self.ready = sources, [], []

    def reach(self, Search search, size_t index, source):
        """As `search.reach([source])`, where `source` should be the one with this index."""
        cdef Adjacency graph = search.graph
        cdef SearchTree tree
        if graph is not self.graph:
            self.ready.clear()
        if (
            not self.ready
            and self.last_reached * graph.arc_count >= FEWEST_ARCS * graph.rows_read > 0
            and graph.is_current()
        ):
            self.search_ahead(search, index)
        tree = self.ready.pop() if self.ready else None
        if tree is None or tree.roots[0] is not source:
            tree = search.reach([source])
        else:
            graph.rows_used += tree.settled_count
        self.last_reached = tree.settled_count
        return tree

    cdef int search_ahead(self, Search search, size_t index) except -1:
        cdef SearchTree tree
        threads = min(usable_cores(), MOST_THREADS)
        sources = self.sources[index:index + threads * TREES_PER_THREAD]
        if threads == 1 or not all(map(search.graph.dicts[0].__contains__, sources)):
            return 0
        search.read_reachable(sources)
        self.trees += [SearchTree(Monitor()) for _ in sources[len(self.trees):]]
        for tree, source in zip(self.trees, sources):
            tree.begin(search.graph, 0)
            tree.add_root(source)
        grow(self.trees[:len(sources)], threads, search.graph.most_nodes())
        self.graph, self.ready = search.graph, self.trees[:len(sources)][::-1]
        return 0


def grow(list trees, threads, size_t node_count):
    def work(check):
        cdef SearchTree tree
        for tree in popped(trees):
            tree.monitor.on_tick = check
            with nogil:
                tree.reach(node_count)
            tree.monitor.on_tick = None

    run_on_threads(work, threads, lambda: None)
