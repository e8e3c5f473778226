cimport cython
from libc.stdint cimport uint32_t, uint64_t

from fastsearch._core.containers.memory cimport Buffer, Owner
from fastsearch._core.domains.layout cimport Layout, Tiles
from fastsearch._core.puzzles.patterns.expander cimport PatternNode, Expander
from fastsearch._core.searcher cimport Searcher, Tally


@cython.final
cdef class PatternBeam(Owner):
    cdef Layout layout
    cdef Expander expander
    cdef size_t width
    cdef Buffer layer, children, candidates, history, seen
    cdef size_t first, kept  # where the layer starts in the history, and its size
    cdef size_t seen_mask

    cdef int solve(self, Tiles board, Searcher searcher, Tally* tally) except -1 nogil
    cdef int sweep(self, Tiles board, size_t width, Searcher searcher, Tally* tally) except -1 nogil
    cdef size_t expand_layer(self, uint32_t* tallies, Tally* tally) noexcept nogil
    cdef int keep_best(self, size_t count, uint32_t* tallies, size_t width) except -1 nogil
    cdef int write_moves(self, size_t last, int length, Searcher searcher) except -1 nogil
