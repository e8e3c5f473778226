cimport cython
from libc.stdint cimport uint32_t

from fastsearch._core.networkx.adjacency cimport Adjacency
from fastsearch._core.networkx.tree cimport Meeting, SearchTree


@cython.final
cdef class Search:
    cdef Adjacency graph, scratch
    cdef SearchTree forward, backward
    cdef int forward_side, backward_side
    cdef Meeting meeting
    cdef object copies

    cdef int take_turns(self) except -1
    cdef int take_layers(self) except -1
    cdef list path_through_meeting(self, bint is_spur)
