# What can end a search from outside: the clock, Ctrl-C, and the memory that it may use.

from libc.stdint cimport int64_t


# The values of `fastsearch._model.engine.Ending`.
cdef enum:
    SOLVED
    RULED_OUT
    EXHAUSTED
    STUCK
    MAX_EXPANSIONS
    MAX_COST
    TIMEOUT
    MAX_MEMORY
    INTERRUPTED


cdef int halt(int ending) except -1 nogil


cdef class Monitor:
    cdef double timeout, deadline, next_tick
    cdef double now  # at the last poll
    cdef public object on_tick

    # For progress bars.
    cdef readonly int64_t work
    cdef readonly double bound
    cdef readonly size_t row  # of a batch

    cdef void start(self) noexcept nogil
    cdef double spent(self) noexcept nogil
    cdef int poll(self) except -1 nogil
