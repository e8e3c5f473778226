from libc.stdint cimport uint32_t

from fastsearch._core.containers.memory cimport Buffer
from fastsearch._core.containers.stamped_array cimport StampedArray
from fastsearch._core.graphs.labels cimport LabelSearcher
from fastsearch._core.graphs.rows cimport Rows
from fastsearch._core.searcher cimport Query, Tally


cdef struct Hop:
    double cost
    uint32_t node  # that it enters
    uint32_t piece  # in a hierarchy, instead of the two above


cdef class PathSearcher(LabelSearcher):
    cdef Rows graph
    cdef const uint32_t* halves
    cdef bint is_whole
    cdef bint always_sums  # even a path that is not wanted, as that is quick beside its search
    cdef double ceiling  # `max_cost`, and what rounding may add to a path that costs that
    cdef Buffer hops, pending
    cdef size_t hop_count
    cdef StampedArray places
    cdef uint32_t places_used

    cdef double rounding(self, double cost) noexcept nogil
    cdef int find(self, const Query* query, Tally* tally) except -1 nogil
    cdef int gather(self, const Query* query) except -1 nogil
    cdef uint32_t follow(self, int way, uint32_t node, size_t end) except? 0xFFFFFFFFU nogil
    cdef void turn_around(self) noexcept nogil
    cdef int conclude(self, const Query* query, Tally* tally) except -1 nogil
    cdef int unpack(self) except -1 nogil
    cdef int cut_loops(self, uint32_t start) except -1 nogil
    cdef int write_path(self, uint32_t start, Tally* tally) except -1 nogil
