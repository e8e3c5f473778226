# Which moves are worth trying, given the last few.
#
# A situation is `state << 8 | blank`. A search starts in the one whose state is the blank's cell.

cimport cython
from libc.stdint cimport uint32_t

from fastsearch._core.containers.memory cimport Buffer, Owner


cdef struct Choices:
    uint32_t situations[4]  # in move order, and then zeros: no move leads back to a start


@cython.final
cdef class Automaton(Owner):
    cdef Buffer buffer
    cdef const Choices* choices  # by state
    cdef int columns


cdef inline uint32_t first_situation(int blank) noexcept nogil:
    return blank << 8 | blank


cdef inline int move_between(int columns, int before, int after) noexcept nogil:
    """From the blank's two cells."""
    if after < before:
        return before - after != columns
    return 2 + (after - before == columns)
