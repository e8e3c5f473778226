# Expands many boards at once, so that their look-ups wait for memory together.

cimport cython
from libc.stdint cimport uint8_t, uint32_t

from fastsearch._core.domains.layout cimport Layout, Tiles
from fastsearch._core.puzzles.optimal.automaton cimport Automaton
from fastsearch._core.puzzles.patterns.lookup cimport MOST_GROUPS, MOST_VIEWS, Patterns, Place
from fastsearch._core.puzzles.patterns.ranking cimport MOST_CELLS
from fastsearch._core.searcher cimport Tally

cdef enum:
    MOST_PARENTS = 128


cdef struct PatternNode:
    # 32 bytes, followed by a place for each group.
    uint8_t homes[MOST_CELLS]  # by cell; the blank's holds `parent_number` instead
    uint8_t slack[MOST_VIEWS]  # how many more times each view's distance may rise
    uint32_t situation


cdef struct Padded:
    PatternNode entry
    Place places[MOST_GROUPS + 4]  # and the rest of the stride


@cython.final
cdef class Expander:
    cdef Patterns patterns
    cdef Automaton automaton
    cdef size_t stride  # from one entry to the next, in entries

    cdef int make_root(self, Layout layout, Tiles board, PatternNode* root) except -1 nogil
    cdef size_t expand(
        self, const PatternNode* parents, size_t count, PatternNode* children, Tally* tally
    ) noexcept nogil


cdef inline Place* places_of(const PatternNode* entry) noexcept nogil:
    return <Place*>(entry + 1)


cdef inline size_t parent_number(const PatternNode* entry) noexcept nogil:
    """Among the nodes that were expanded together."""
    return entry.homes[entry.situation & 0xFF]
