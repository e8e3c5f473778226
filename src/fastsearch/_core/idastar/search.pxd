# What the IDA* searches behind `auto` share: the bounds, counting their work, and threads.

cimport cython
from cpython.pythread cimport PyThread_type_lock
from libc.stdint cimport int64_t, uint8_t

from fastsearch._core.searcher cimport Searcher, Tally

ctypedef const uint8_t* State


cdef class Locked:
    cdef PyThread_type_lock lock


@cython.final
cdef class WorkCounter(Locked):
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


cdef class IdaStar(Searcher):
    cdef int bound_step
    cdef WorkCounter counter
    cdef public Team team
    cdef readonly int64_t ticket  # the shared node that this thread has claimed
    cdef int64_t passed  # how many shared nodes it has come to, in all iterations
    cdef int64_t max_expansions
    cdef int64_t next_poll, charged  # in the nodes that this search has generated
    cdef int64_t unreported_nodes, unreported_searches

    cdef bint can_solve(self, State start) noexcept nogil
    cdef int begin(self, State start) except -1 nogil
    cdef int search_within(self, int bound, Tally* tally) except -1 nogil
    cdef int deepen(self, State start, Tally* tally) except -1 nogil
    cdef int poll(self, const Tally* tally) except -1 nogil
    cdef void report_work(self, const Tally* tally) noexcept nogil
    cdef bint takes_next(self) noexcept nogil
