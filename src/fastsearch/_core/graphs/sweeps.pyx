"""Rows of a table of distances, by sweeps over a contraction hierarchy.

A search from the root goes upward and through the core. One pass over the contracted nodes, from
the highest rank down, then gives each the least over the arcs that come down to it. This is PHAST
(Delling, Goldberg, Nowatzyk and Werneck, 2011). The pass serves several roots at once, and covers
only the nodes above the leaves, as in RPHAST (Delling, Goldberg and Werneck, 2011).
"""

cimport cython
from libc.math cimport INFINITY, NAN
from libc.stdint cimport uint32_t

from fastsearch._core.containers.heap cimport unsortable
from fastsearch._core.containers.memory cimport Buffer, address, reserve
from fastsearch._core.graphs.rows cimport Rows, poll_at, rows_of
from fastsearch._core.graphs.stepping cimport (
    Nodes,
    SteppingSearcher,
    entries_of,
    node_of,
    nodes_of,
)
from fastsearch._core.machine cimport prefetch
from fastsearch._core.monitor cimport MAX_MEMORY, Monitor

import numpy as np

from fastsearch._core.graphs.hierarchy import ArcRows, Selection
from fastsearch._core.monitor import Halt

cdef enum:
    LANES = 8  # roots to a sweep, so that a node's distances fill a cache line

ROOTS_PER_SWEEP = LANES


def select(hierarchy, bint reverse, leaves, Monitor monitor not None):
    """The `Selection` for some leaves, in time that goes by its size."""
    cdef Rows down = rows_of(hierarchy.forward if reverse else hierarchy.backward)
    leaf_ranks = hierarchy.ranks if leaves is None else hierarchy.ranks[leaves]
    place_of, found = np.zeros(down.nodes, np.uint32), np.empty(down.nodes + 1, np.uint32)
    cdef Nodes ends = nodes_of(leaf_ranks)
    cdef uint32_t* places = <uint32_t*>address(place_of, 4)
    cdef uint32_t* ranks = <uint32_t*>address(found, 4)
    cdef size_t index, rank, arc, count = 0, arcs = 0, contracted = hierarchy.contracted
    with nogil:
        for index in range(ends.count):
            count = add_once(ends.items[index], places, ranks, count)
        index = 0
        while index < count:
            poll_at(monitor, index)
            rank = ranks[index]
            index += 1
            if rank < contracted:
                for arc in range(down.offsets[rank], down.offsets[rank + 1]):
                    count = add_once(down.heads[arc], places, ranks, count)
                    arcs += 1
    found[:count].sort()
    rows = ArcRows(np.zeros(count + 2, np.uint32), np.empty(arcs, np.uint32), np.empty(arcs))
    cdef uint32_t* offsets = <uint32_t*>address(rows.offsets, 4)
    cdef uint32_t* heads = <uint32_t*>address(rows.heads, 4)
    cdef double* costs = <double*>address(rows.costs, 8)
    arcs = 0
    with nogil:
        for index in range(1, count + 1):
            poll_at(monitor, index)
            rank = ranks[count - index]
            places[rank] = index
            if rank < contracted:
                for arc in range(down.offsets[rank], down.offsets[rank + 1]):
                    heads[arcs], costs[arcs] = places[down.heads[arc]], down.costs[arc]
                    arcs += 1
            offsets[index + 1] = arcs
    return Selection(place_of, rows, place_of[leaf_ranks])


cdef inline size_t add_once(
    uint32_t rank, uint32_t* marks, uint32_t* ranks, size_t count
) noexcept nogil:
    ranks[count] = rank
    count += marks[rank] == 0
    marks[rank] = 1
    return count


@cython.final
cdef class Sweeper(SteppingSearcher):
    cdef object hierarchy, selection  # these keep the arrays alive
    cdef const uint32_t* ranks
    cdef const uint32_t* places
    cdef Rows down
    cdef Nodes columns
    cdef Buffer memory
    cdef double* lanes  # `LANES` distances for each place

    def __init__(self, hierarchy, bint reverse, selection):
        SteppingSearcher.__init__(self, hierarchy.backward if reverse else hierarchy.forward)
        self.own(&self.memory)
        self.hierarchy, self.selection = hierarchy, selection
        self.ranks = <uint32_t*>address(hierarchy.ranks, 4)
        self.places = <uint32_t*>address(selection.places, 4)
        self.down, self.columns = rows_of(selection.arcs), nodes_of(selection.columns)

    def fill_rows(self, rows, query):
        """Return whether a search ran out of memory."""
        cdef double* table = <double*>address(rows, 8)
        cdef Nodes roots = nodes_of(query.roots)
        cdef size_t done = 0, count = 0
        is_short = False
        while done < roots.count:
            try:
                with nogil:
                    while done < roots.count:
                        count = min(roots.count - done, <size_t>LANES)
                        self.search_upward(Nodes(roots.items + done, count))
                        self.sweep()
                        self.write_rows(table + done * self.columns.count, count)
                        done += count
            except Halt as halt:
                is_short |= halt.ending == MAX_MEMORY
                rows[done:done + count] = NAN
                done += count
        return is_short

    cdef int search_upward(self, Nodes roots) except -1 nogil:
        cdef size_t index, lane, node, line = LANES * sizeof(double)
        reserve(&self.memory, (self.down.nodes + 1) * line)
        cdef double* lanes = <double*>((<size_t>self.memory.data + line - 1) // line * line)
        self.lanes = lanes
        for index in range(LANES * self.down.nodes):
            lanes[index] = INFINITY
        for lane in range(roots.count):
            self.run(NULL, Nodes(self.ranks + roots.items[lane], 1), Nodes(NULL, 0))
            for index in range(self.expanded.count):
                node = node_of(entries_of(&self.expanded)[index])
                lanes[LANES * <size_t>self.places[node] + lane] = unsortable(self.labels[node])
        self.monitor.deadline = INFINITY
        return 0

    cdef int sweep(self) except -1 nogil:
        cdef Rows down = self.down
        cdef double* lanes = self.lanes
        cdef const double* above
        cdef double least[LANES]
        cdef double cost, onward
        cdef size_t place, arc
        cdef int lane
        for place in range(down.nodes):
            poll_at(self.monitor, place)
            for lane in range(LANES):
                least[lane] = lanes[LANES * place + lane]
            for arc in range(down.offsets[place], down.offsets[place + 1]):
                above, cost = lanes + LANES * <size_t>down.heads[arc], down.costs[arc]
                for lane in range(LANES):
                    onward = above[lane] + cost
                    least[lane] = least[lane] if least[lane] < onward else onward
            for lane in range(LANES):
                lanes[LANES * place + lane] = least[lane]
        return 0

    cdef int write_rows(self, double* rows, size_t count) except -1 nogil:
        cdef Nodes columns = self.columns
        cdef const double* lanes = self.lanes
        cdef double distance, max_cost = self.max_cost
        cdef size_t block, column, lane
        for block in range(0, columns.count, 256):  # whose lanes stay in the cache
            poll_at(self.monitor, block)
            for column in range(block + 256, min(block + 512, columns.count)):
                prefetch(lanes + LANES * <size_t>columns.items[column])
            for lane in range(count):
                for column in range(block, min(block + 256, columns.count)):
                    distance = lanes[LANES * <size_t>columns.items[column] + lane]
                    rows[lane * columns.count + column] = (
                        distance if distance <= max_cost else INFINITY
                    )
        return 0
