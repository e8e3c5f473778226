# Expands many boards at once, so that their look-ups wait for memory together.

cimport cython
from libc.stdint cimport uint8_t, uint32_t

from fastsearch._core.domains.layout cimport Layout, Tiles
from fastsearch._core.puzzles.optimal.automaton cimport Automaton
from fastsearch._core.puzzles.patterns.lookup cimport MOST_VIEWS, Patterns, Place
from fastsearch._core.puzzles.patterns.zones cimport MOST_CELLS
from fastsearch._core.searcher cimport Tally

cdef enum:
    MOST_PARENTS = 128


cdef struct Entry:
    # 32 bytes, followed by a place for each lens.
    uint8_t homes[MOST_CELLS]  # by cell; the blank's is left over from the last tile there
    uint8_t slack[MOST_VIEWS]  # how many more times each view's distance may rise
    uint8_t parent  # among those that were expanded together
    uint32_t situation


cdef struct Padded:
    Entry entry
    Place places[16]


@cython.final
cdef class Expander:
    cdef Patterns patterns
    cdef Automaton automaton
    cdef size_t stride  # from one entry to the next, in entries

    cdef int make_root(self, Layout layout, Tiles board, Entry* root) except -1 nogil
    cdef size_t expand(
        self, const Entry* parents, size_t count, Entry* children, Tally* tally
    ) noexcept nogil


cdef inline Place* places_of(const Entry* entry) noexcept nogil:
    return <Place*>(entry + 1)
