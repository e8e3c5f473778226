"""A graph that loses nodes and gains shortcuts as it is contracted."""

cimport cython
from libc.string cimport memcpy

from fastsearch._core.containers.memory cimport address, reserve, resize_zeroed
from fastsearch._core.graphs.rows cimport BACKWARD, FORWARD, poll_at, rows_of

import numpy as np

from fastsearch._core.graphs.hierarchy import ArcRows


@cython.final
cdef class Overlay(Owner):
    """It has no self-loops and, but for hubs, no parallel arcs."""

    def __init__(self, adjacency, Monitor monitor not None):
        self.own(&self.lists)
        self.own(&self.arcs)
        self.graph, self.is_symmetric = rows_of(adjacency), not adjacency.directed
        self.monitor = monitor

    cdef int fill(self, const uint32_t* numbers) except -1 nogil:
        """Copy the graph, with `numbers[i]` for its node `i`."""
        cdef Rows graph = self.graph
        cdef size_t node, arc, index
        resize_zeroed(&self.lists, 2 * graph.nodes * sizeof(ArcList))
        cdef ArcList* lists = <ArcList*>self.lists.data
        for node in range(graph.nodes):
            poll_at(self.monitor, node)
            self.list_of(numbers[node], FORWARD).capacity = (
                graph.offsets[node + 1] - graph.offsets[node]
            )
        for arc in range(graph.arcs):
            poll_at(self.monitor, arc)
            self.list_of(numbers[graph.heads[arc]], BACKWARD).capacity += 1
        for index in range(2 * graph.nodes):
            poll_at(self.monitor, index)
            lists[index].begin = self.arcs_used
            self.arcs_used += lists[index].capacity
        # Pages are taken only as they are used, and this much is rarely outgrown.
        reserve(&self.arcs, 3 * self.arcs_used * sizeof(Arc))
        for node in range(graph.nodes):
            for arc in range(graph.offsets[node], graph.offsets[node + 1]):
                poll_at(self.monitor, arc)
                if graph.heads[arc] != node:
                    self.connect(
                        numbers[node], Arc(graph.costs[arc], numbers[graph.heads[arc]], arc)
                    )
        return 0

    cdef int connect(self, uint32_t tail, Arc arc) except -1 nogil:
        """Add an arc, unless one as cheap is there."""
        cdef int added = insert(self, self.list_of(tail, FORWARD), arc)
        added &= insert(self, self.list_of(arc.head, BACKWARD), Arc(arc.cost, tail, arc.piece))
        self.live_arcs += added
        return 0

    cdef void detach(self, uint32_t node) noexcept nogil:
        """Take a node out of its neighbours' lists. Its own stay as they are."""
        cdef int way
        cdef size_t index
        cdef ArcList* own
        cdef ArcList* other
        cdef Arc* arc
        for way in range(2):
            own = self.list_of(node, way)
            self.live_arcs -= own.count
            for index in range(own.count):
                other = self.list_of(self.arcs_in(own)[index].head, 1 - way)
                if other.count <= LONGEST_LIST:
                    arc = find(self, other, node)
                    other.count -= 1
                    arc[0] = self.arcs_in(other)[other.count]

    cdef object export(self, int way, const uint32_t* order, const uint32_t* ranks, size_t core):
        """One way's `ArcRows` of the hierarchy whose core begins at the rank `core`."""
        cdef size_t rank, index, count = 0
        cdef ArcList* listed
        cdef Arc arc
        for index in range(self.graph.nodes):
            count += self.list_of(index, way).count
        arrays = [
            np.zeros(self.graph.nodes + 1, np.uint32),
            *[np.empty(count, kind) for kind in (np.uint32, np.float64, np.uint32)],
        ]
        cdef uint32_t* offsets = <uint32_t*>address(arrays[0], 4)
        cdef uint32_t* heads = <uint32_t*>address(arrays[1], 4)
        cdef double* costs = <double*>address(arrays[2], 8)
        cdef uint32_t* pieces = <uint32_t*>address(arrays[3], 4)
        count = 0
        with nogil:
            for rank in range(self.graph.nodes):
                poll_at(self.monitor, rank)
                listed = self.list_of(order[rank], way)
                for index in range(listed.count):
                    poll_at(self.monitor, count)
                    arc = self.arcs_in(listed)[index]
                    heads[count], costs[count], pieces[count] = ranks[arc.head], arc.cost, arc.piece
                    count += ranks[arc.head] >= min(rank, core)
                offsets[rank + 1] = count
        return ArcRows(arrays[0], *[array[:count] for array in arrays[1:]])


cdef inline Arc* find(Overlay overlay, const ArcList* listed, uint32_t head) noexcept nogil:
    cdef Arc* arcs = overlay.arcs_in(listed)
    cdef size_t index
    overlay.work += 1 + listed.count // 4
    for index in range(listed.count):
        if arcs[index].head == head:
            return arcs + index
    return NULL


cdef inline int insert(Overlay overlay, ArcList* listed, Arc arc) except -1 nogil:
    """Return whether the list grew."""
    cdef Arc* known = find(overlay, listed, arc.head) if listed.count <= LONGEST_LIST else NULL
    if known != NULL:
        if arc.cost < known.cost:
            known[0] = arc
        return False
    if listed.count == listed.capacity:
        listed.capacity += listed.capacity // 2 + 2
        reserve(&overlay.arcs, (overlay.arcs_used + listed.capacity) * sizeof(Arc))
        known = overlay.arcs_in(listed)
        listed.begin = overlay.arcs_used
        overlay.arcs_used += listed.capacity
        memcpy(overlay.arcs_in(listed), known, listed.count * sizeof(Arc))
    overlay.arcs_in(listed)[listed.count] = arc
    listed.count += 1
    return True
