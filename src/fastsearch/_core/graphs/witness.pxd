cimport cython
from libc.stdint cimport uint32_t, uint64_t

from fastsearch._core.containers.memory cimport Buffer, Owner
from fastsearch._core.graphs.overlay cimport LONGEST_LIST, Arc, Overlay

cdef enum:
    MOST_EFFORT = 4000  # arcs read by one search
    MOST_LABELS = MOST_EFFORT + 2 * LONGEST_LIST


cdef struct Shortcut:
    Arc first  # as listed among the arcs into the node, so its `head` is the tail
    Arc second


cdef struct Mark:
    double g
    double wanted  # a path this cheap is a witness; negative if none is sought


@cython.final
cdef class Witnesses(Owner):
    cdef Overlay overlay
    cdef Buffer marks, shortcuts
    cdef size_t shortcut_count
    cdef uint64_t heap[MOST_LABELS]
    cdef uint32_t touched[MOST_LABELS]
    cdef double last_steps[LONGEST_LIST]

    cdef int find_shortcuts(self, uint32_t node, size_t first, size_t end) except -1 nogil
    cdef void search(
        self, uint32_t source, const Arc* exits, size_t count, size_t effort
    ) noexcept nogil
    cdef double radius(self, const Arc* exits, size_t count) noexcept nogil
