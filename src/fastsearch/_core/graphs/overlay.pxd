cimport cython
from libc.stdint cimport int64_t, uint32_t

from fastsearch._core.containers.memory cimport Buffer, Owner
from fastsearch._core.graphs.rows cimport Rows
from fastsearch._core.monitor cimport Monitor

cdef enum:
    # A longer list belongs to a hub, and is never read until the end: the hub is not contracted
    # or searched through, and keeps its dead and parallel arcs.
    LONGEST_LIST = 200


cdef struct Arc:
    double cost
    uint32_t head
    uint32_t piece


cdef struct ArcList:
    size_t begin
    uint32_t count
    uint32_t capacity


@cython.final
cdef class Overlay(Owner):
    cdef Rows graph
    cdef bint is_symmetric  # each arc has a mirror image of the same cost
    cdef Monitor monitor
    cdef Buffer lists  # two for each node: out, then in
    cdef Buffer arcs
    cdef size_t arcs_used
    cdef int64_t live_arcs
    cdef int64_t work  # arcs read

    cdef int fill(self, const uint32_t* numbers) except -1 nogil
    cdef int connect(self, uint32_t tail, Arc arc) except -1 nogil
    cdef void detach(self, uint32_t node) noexcept nogil
    cdef object export(self, int way, const uint32_t* order, const uint32_t* ranks, size_t core)

    cdef inline ArcList* list_of(self, size_t node, int way) noexcept nogil:
        return <ArcList*>self.lists.data + 2 * node + way

    cdef inline Arc* arcs_in(self, const ArcList* listed) noexcept nogil:
        """Good until the next `connect`."""
        return <Arc*>self.arcs.data + listed.begin
