# What the two IDA* searches behind `auto` share: the bounds, the meter, and working as a team.

cimport cython
from cpython.pythread cimport PyThread_type_lock
from libc.stdint cimport int64_t

from fastsearch._core.domains.layout cimport Layout, Tiles
from fastsearch._core.searcher cimport Searcher, Tally

cdef enum:
    SHARED_DEPTH = 12  # a team shares out the nodes that are this deep


cdef class Locked:
    cdef PyThread_type_lock lock


@cython.final
cdef class Meter(Locked):
    cdef public double price
    cdef public int64_t waiting
    cdef readonly bint is_due
    cdef int64_t nodes, searches

    cdef double earned(self) noexcept nogil
    cdef void charge(self, int64_t nodes, int64_t searches) noexcept nogil


@cython.final
cdef class Team(Locked):
    cdef int64_t claimed, last_wanted

    cdef int64_t claim(self) noexcept nogil
    cdef bint wants(self, int64_t ticket) noexcept nogil
    cdef void end_at(self, int64_t ticket) noexcept nogil


cdef class Shortest(Searcher):
    cdef Layout layout
    cdef Meter meter
    cdef public Team team
    cdef readonly int64_t ticket  # the shared node that this thread has claimed
    cdef int64_t passed  # how many shared nodes it has come to, in all iterations
    cdef int64_t max_expansions
    cdef bint stops_for_tables
    cdef int64_t next_poll, charged  # in the nodes that this search has generated
    cdef int64_t unpaid_nodes, unpaid_searches

    cdef int begin(self, Tiles board) except -1 nogil
    cdef int search_within(self, int bound, Tally* tally) except -1 nogil
    cdef int deepen(self, Tiles board, Tally* tally) except -1 nogil
    cdef int poll(self, const Tally* tally) except -1 nogil
    cdef void settle_up(self, const Tally* tally) noexcept nogil
    cdef bint takes_next(self) noexcept nogil
