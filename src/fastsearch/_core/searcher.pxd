from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from fastsearch._core.containers.memory cimport Buffer, Owner
from fastsearch._core.containers.steps cimport Steps
from fastsearch._core.monitor cimport Monitor


cdef struct Query:
    const uint8_t* board  # on a puzzle; elsewhere the three below
    uint32_t start
    const uint32_t* goals  # sorted
    size_t goal_count


cdef struct Tally:
    double cost
    int64_t expanded
    int64_t generated
    int64_t largest_open


cdef class Batch:
    cdef readonly object queries, outcomes
    cdef readonly dict cut_short
    cdef readonly size_t count
    cdef const uint8_t* boards
    cdef size_t cells
    cdef const uint32_t* starts
    cdef const uint32_t* goals
    cdef const int64_t* spans
    cdef uint8_t* endings
    cdef double* costs
    cdef int64_t* expanded
    cdef int64_t* generated
    cdef double* bounds  # NULL if the searchers give none
    cdef int64_t* lengths  # of the paths; NULL if they are not wanted

    cdef size_t total_length(self, size_t begin, size_t end) noexcept nogil
    cdef void read(self, size_t row, Query* query) noexcept nogil
    cdef void write(self, size_t row, int ending, const Tally* tally, size_t length) noexcept nogil


cdef class Searcher(Owner):
    cdef char padding[64]  # keeps two threads' searchers out of one cache line
    cdef readonly Monitor monitor
    cdef Steps steps
    cdef Buffer goals
    cdef bint calls_python  # if so, the GIL is kept
    cdef bint wants_path
    cdef double max_cost
    cdef uint64_t max_memory
    cdef double lower_bound  # `Outcome.bound` for the search that has just ended

    cdef int search(self, const Query* query, Tally* tally) except -1 nogil
    cdef int search_rows(self, Batch batch, size_t* row, size_t end, Tally* tally) except -1 nogil
    cdef int halted(self, int ending, Tally* tally) except -1
    cdef object export(self, const Steps* steps)
    cdef tuple explain(self, int ending)
