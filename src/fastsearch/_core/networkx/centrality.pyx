"""A search from each of many sources, on threads: the sums behind closeness and betweenness."""

cimport cython
from libc.stdint cimport SIZE_MAX, uint32_t
from libc.string cimport memset

from fastsearch._core.containers.memory cimport Buffer, Owner, address, reserve
from fastsearch._core.monitor cimport Monitor
from fastsearch._core.networkx.adjacency cimport NUMPY, UNREAD, Adjacency, Arc, Row
from fastsearch._core.networkx.search cimport Search
from fastsearch._core.networkx.tree cimport NONE, Entry, SearchTree, Tie

import numpy as np

from fastsearch._core.networkx.adjacency import Inexact
from fastsearch._core.threads import popped, run_on_threads
from fastsearch._runtime.resources import usable_cores

cdef enum:
    ARCS_PER_CHUNK = 50_000  # about a millisecond of searching
    ROUND_BYTES = 4 << 20  # for each thread


# What Brandes's algorithm knows of an entry.
cdef struct Tally:
    double paths
    double dependency
    uint32_t first_tie


def closeness_sums(Search search, list sources):
    """For each source: how many nodes it reaches, and the sum of their distances."""
    cdef Job job = Job(search, sources)
    sums = np.empty((len(sources), 3))
    job.run(0, sums)
    return [
        (int(reached), np.float64(total) if is_numpy else total)
        for reached, total, is_numpy in sums.tolist()
    ]


def arc_arrays(Search search, list nodes):
    """The numbers of all the graph's `nodes`, and each arc's tail, head, weight and NumPy-ness."""
    cdef Adjacency graph = search.graph
    cdef uint32_t tail, index
    cdef size_t count = 0
    cdef Row row
    cdef Arc arc
    search.read_reachable(nodes)
    numbers = np.array([graph.number(key) for key in nodes], np.int64)
    arcs = np.empty((graph.arc_count, 4))
    cdef double* fields = <double*>address(arcs, sizeof(double))
    for tail in range(graph.node_count):
        row = graph.nodes[tail].rows[search.forward_side]
        for index in range(row.begin, UNREAD if row.begin == UNREAD else row.end):
            arc = graph.arcs[index]
            fields[0], fields[1], fields[2] = tail, arc.head, arc.weight
            fields[3] = arc.name_and_kind & NUMPY
            fields, count = fields + 4, count + 1
    tails, heads, weights, is_numpy = arcs[:count].T
    return numbers, tails.astype(np.int64), heads.astype(np.int64), weights, is_numpy > 0


def node_betweenness(Search search, list sources, list nodes, bint endpoints):
    """For each of `nodes`, the sum over the sources of its share of their shortest paths."""
    cdef Job job = Job(search, sources)
    job.counts_endpoints = endpoints
    numbers = [search.graph.number(key) for key in nodes]
    return job.add_up(search.graph.node_count)[numbers].tolist()


def edge_betweenness(Search search, list sources, list edges):
    """The same for each of `edges`, which are pairs. An undirected one is given one way round."""
    cdef Job job = Job(search, sources)
    cdef Adjacency graph = search.graph
    cdef uint32_t tail, arc
    cdef Row row
    column_of = {
        (graph.number(edge[0]), graph.number(edge[1])): column for column, edge in enumerate(edges)
    }
    columns = np.zeros(graph.arc_count, np.uint32)
    job.columns = <uint32_t*>address(columns, sizeof(uint32_t))
    for tail in range(graph.node_count):
        row = graph.nodes[tail].rows[job.side]
        for arc in range(row.begin, UNREAD if row.begin == UNREAD else row.end):
            head = graph.arcs[arc].head
            column = column_of.get((tail, head), column_of.get((head, tail)))
            if column is None:
                raise Inexact  # another thread has edited the graph
            job.columns[arc] = column
    return job.add_up(len(edges)).tolist()


@cython.final
cdef class Job:
    """Each source gives a row of numbers. All that they reach is read before any thread starts."""

    cdef Adjacency graph
    cdef int side
    cdef list sources, idle_workers
    cdef size_t node_count
    cdef bint is_betweenness, counts_endpoints
    cdef uint32_t* columns  # by arc, or NULL if the columns are nodes

    def __init__(self, Search search, list sources):
        self.graph, self.side = search.graph, search.forward_side
        self.node_count = self.graph.most_nodes()
        self.graph.rows_used += len(sources) * search.read_reachable(sources)
        self.sources = [self.graph.number(key) for key in sources]
        self.idle_workers = []

    cdef object add_up(self, size_t width):
        """Rows are added in the order of the sources, so that the sums round as NetworkX's do."""
        cdef size_t count = len(self.sources), row, column, first
        cdef size_t step = usable_cores() * max(ROUND_BYTES // (8 * width + 1), <size_t>4)
        if self.graph.has_hidden_edges:
            raise Inexact  # NetworkX's betweenness does not take them
        self.is_betweenness = True
        totals, rows = np.zeros(width), np.empty((min(step, count), width))
        cdef double* total = <double*>address(totals, sizeof(double))
        cdef const double* terms = <double*>address(rows, sizeof(double))
        for first in range(0, count, step):
            self.run(first, rows[:count - first])
            for row in range(min(step, count - first)):
                for column in range(width):
                    total[column] += terms[row * width + column]
        return totals

    def run(self, first, rows):
        """Fill the rows, from the source with this index on."""
        size = max(ARCS_PER_CHUNK // self.graph.arc_count, 1)
        chunks = list(range(0, len(rows), size))

        def work(check):
            cdef Worker worker = next(popped(self.idle_workers), None) or Worker(self)
            worker.tree.monitor.on_tick = check
            for begin in popped(chunks):
                chunk = rows[begin:begin + size]
                worker.fill(self, self.sources[first + begin:first + begin + len(chunk)], chunk)
            self.idle_workers.append(worker)

        run_on_threads(work, min(usable_cores(), len(chunks)), lambda: None)


@cython.final
cdef class Worker(Owner):
    cdef SearchTree tree
    cdef Buffer tally_memory

    def __init__(self, Job job):
        self.own(&self.tally_memory)
        self.tree = SearchTree(Monitor())
        self.tree.begin(job.graph, job.side)
        self.tree.records_ties = job.is_betweenness

    cdef int fill(self, Job job, list sources, rows) except -1:
        cdef double* row = <double*>address(rows, sizeof(double))
        cdef size_t index, width = rows.shape[1], count = len(sources)
        numbers = np.array(sources, np.uint32)
        cdef const uint32_t* nodes = <uint32_t*>address(numbers, sizeof(uint32_t))
        with nogil:
            memset(row, 0, count * width * sizeof(double))
            for index in range(count):
                self.tree.clear()
                self.tree.start_at(nodes[index], 0)
                self.tree.reach(SIZE_MAX if job.is_betweenness else job.node_count)
                if job.is_betweenness:
                    reserve(&self.tally_memory, self.tree.entry_count * sizeof(Tally))
                    count_paths(self.tree, <Tally*>self.tally_memory.data)
                    accumulate(self.tree, <Tally*>self.tally_memory.data, job, row + index * width)
                else:
                    add_distances(self.tree, row + index * width)
        return 0


cdef void add_distances(SearchTree tree, double* row) noexcept nogil:
    cdef uint32_t place, kinds = 0
    cdef double total = 0
    for place in range(tree.settled_count):
        total += tree.entries[tree.order[place]].g
        kinds |= tree.entries[tree.order[place]].name_and_kind
    row[0], row[1], row[2] = tree.settled_count, total, kinds & NUMPY


cdef void count_paths(SearchTree tree, Tally* tallies) noexcept nogil:
    """How many shortest paths lead to each entry, added in NetworkX's order.

    Breadth-first search records every arc of a shortest path as a tie. Dijkstra's algorithm
    leaves out the arc from the parent, whose paths count when the entry is settled.
    """
    cdef uint32_t place, entry, index = 0
    cdef Tie* tie
    for entry in range(tree.entry_count):
        tallies[entry] = Tally(entry == 0, 0, NONE)
    for place in range(tree.settled_count):
        entry = tree.order[place]
        if tree.graph.is_weighted:
            tallies[entry].paths += tallies[tree.entries[entry].parent].paths
        while index < tree.tie_count and tree.ties[index].tail == entry:
            tie = tree.ties + index
            tallies[tie.head].paths += tallies[entry].paths
            tie.next_to_head, tallies[tie.head].first_tie = tallies[tie.head].first_tie, index
            index += 1


cdef void accumulate(SearchTree tree, Tally* tallies, Job job, double* row) noexcept nogil:
    """Brandes (2001): from the farthest node back, each passes its dependency to those before it.

    The dependency of the source on a node is the sum, over all targets, of the share of their
    shortest paths that pass through it.
    """
    cdef uint32_t place, entry, index
    cdef const Entry* found
    cdef double per_path
    for place in reversed(range(tree.settled_count)):
        entry = tree.order[place]
        found = tree.entries + entry
        per_path = (1 + tallies[entry].dependency) / tallies[entry].paths
        if tree.graph.is_weighted and entry:
            pass_back(tallies + found.parent, per_path, found.arc, job.columns, row)
        index = tallies[entry].first_tie
        while index != NONE:
            pass_back(
                tallies + tree.ties[index].tail, per_path, tree.ties[index].arc, job.columns, row
            )
            index = tree.ties[index].next_to_head
        if job.columns == NULL:
            if entry:
                row[found.node] = tallies[entry].dependency + job.counts_endpoints
            elif job.counts_endpoints:
                row[found.node] = tree.settled_count - 1


cdef inline void pass_back(
    Tally* tail, double per_path, uint32_t arc, const uint32_t* columns, double* row
) noexcept nogil:
    cdef double share = tail.paths * per_path
    tail.dependency += share
    if columns != NULL:
        row[columns[arc]] += share
