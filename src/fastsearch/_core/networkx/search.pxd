cimport cython

from fastsearch._core.networkx.adjacency cimport Adjacency
from fastsearch._core.networkx.tree cimport Meeting, SearchTree


@cython.final
cdef class Search:
    cdef Adjacency graph, scratch
    cdef SearchTree forward, backward
    cdef int forward_side, backward_side
    cdef Meeting meeting
    cdef object copies

    cdef size_t read_reachable(self, list sources) except? 0
    cdef list path_through_meeting(self, bint is_spur)
