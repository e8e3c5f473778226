from libc.stdint cimport uint8_t

from fastsearch._core.domains.byte_states cimport ByteStates
from fastsearch._core.domains.layout cimport MAX_CELLS, Layout, Tiles


cdef class WideTiles(ByteStates):
    cdef Layout layout
    cdef tuple order  # of the moves
    cdef int largest_h  # or -1
    cdef uint8_t counts[MAX_CELLS << 3]
    cdef uint8_t moves[MAX_CELLS << 3][4]  # by note

    cdef int measure(self, Tiles board) except -1 nogil
