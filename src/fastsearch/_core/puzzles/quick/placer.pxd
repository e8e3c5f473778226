cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from fastsearch._core.containers.memory cimport Buffer, Owner
from fastsearch._core.domains.layout cimport MAX_CELLS, Layout
from fastsearch._core.searcher cimport Searcher, Tally


cdef struct Visit:
    uint32_t parent
    uint32_t board  # the parent's, until this is expanded
    uint32_t cost
    uint8_t blank
    uint8_t move
    uint8_t cells[2]  # of the tiles being placed; the same twice if there is one


@cython.final
cdef class Placer(Owner):
    cdef Layout layout
    cdef Buffer visits, boards, heap, closed
    cdef size_t count, waiting
    cdef uint32_t weight  # of each move that is left
    cdef uint8_t homes[2]
    cdef uint8_t is_fixed[MAX_CELLS]

    cdef int place_line(
        self, const uint8_t* cells, int length, uint8_t* board, Searcher searcher, Tally* tally
    ) except -1 nogil
    cdef int place(
        self, int first, int second, uint8_t* board, Searcher searcher, Tally* tally
    ) except -1 nogil
    cdef int expand(self, uint32_t number, Tally* tally) except -1 nogil
    cdef int offer(self, const Visit* visit) except -1 nogil
    cdef int moves_left(self, const Visit* visit) noexcept nogil
    cdef int write_moves(self, uint32_t number, Searcher searcher) except -1 nogil
    cdef inline uint64_t* closed_word(self, const Visit* visit) noexcept nogil:
        return <uint64_t*>self.closed.data + (
            ((visit.cells[0] ^ visit.cells[1]) << 16 | visit.cells[0] << 8 | visit.blank) >> 6
        )
