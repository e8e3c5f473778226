from libc.stdint cimport int64_t

from fastsearch._core.containers.memory cimport Buffer
from fastsearch._core.puzzles.optimal.tile_search cimport TileSearch
from fastsearch._core.puzzles.patterns.expander cimport Expander, Padded
from fastsearch._core.searcher cimport Tally


cdef class PatternSearch(TileSearch):
    cdef Expander expander
    cdef Padded root
    cdef Buffer levels, entries

    cdef int explore(self, int bound, Tally* tally, int64_t limit, bint shared) except -1 nogil
    cdef int write_moves(self, int length) except -1 nogil
