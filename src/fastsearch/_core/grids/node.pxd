# A node of A* on a grid: a cell, and how the search got there.

from libc.stdint cimport int32_t, uint32_t

# The straight directions are those of `DIRECTIONS`, where 4 to 7 are the diagonals.
# Direction `3 - d` is the opposite of `d`.
cdef enum:
    UP
    LEFT
    RIGHT
    DOWN
    NOWHERE = 8  # how the start was entered
    SUPERSEDED = 9


cdef struct GridNode:
    double g
    int32_t row, column
    uint32_t parent
    uint32_t direction  # of the last step
