cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t

from fastsearch._core.containers.memory cimport Buffer, Owner
from fastsearch._core.containers.steps cimport Steps
from fastsearch._core.domains.layout cimport MAX_CELLS
from fastsearch._core.monitor cimport Monitor
from fastsearch._core.puzzles.quick.score cimport Score
from fastsearch._core.searcher cimport Tally


cdef struct Trail:
    uint32_t moves  # the latest 16, with the last in the lowest bits
    uint32_t earlier  # where the history has the trail before these


cdef struct Node:  # followed by its tiles, by cell, and their headings, by tile
    uint64_t hash
    Trail trail


cdef struct Bucket:  # the nodes of a layer that have the blank in one cell
    size_t first, count
    size_t best
    int32_t best_score
    int32_t limit  # only children that score below it come in
    size_t generated


cdef struct Layer:
    Buffer nodes
    Buffer scores  # of the nodes' children, by move and then by node
    size_t size  # with the gaps that duplicates leave
    Bucket buckets[MAX_CELLS]
    uint8_t filled[MAX_CELLS]  # the cells whose buckets are in use
    int filled_count


cdef struct Best:  # the board with the lowest score so far
    int32_t score
    size_t depth
    Trail trail
    uint8_t tiles[MAX_CELLS]


@cython.final
cdef class Beam(Owner):
    cdef Score score
    cdef Monitor monitor
    cdef size_t width, threads
    cdef uint64_t max_memory
    cdef int64_t max_expansions
    cdef public list samples

    cdef Tally* tally
    cdef Best best
    cdef Layer layers[2]
    cdef Layer* parents
    cdef Layer* children
    cdef Buffer history, seen
    cdef size_t stride, seen_slots, history_size, depth
    cdef int16_t neighbors[MAX_CELLS][4]  # as the layout's, less the fixed cells
    cdef int32_t offsets[MAX_CELLS]  # by the blank's cell, from `Score.steer`

    cdef int advance(
        self, uint8_t* board, const uint8_t* is_fixed, Steps* steps, Tally* tally
    ) except -1 nogil
    cdef int begin(self, const uint8_t* board, const uint8_t* is_fixed) except -1 nogil
    cdef int next_layer(self) except -1 nogil
    cdef int prepare_layer(self, Tally* tally) except -1 nogil
    cdef void set_limits(self) noexcept nogil
    cdef int make_room(self) except -1 nogil
    cdef void fill(self, int cell) noexcept nogil
    cdef void score_children(self, int cell, size_t begin, size_t end, int back) noexcept nogil
    cdef int write_moves(self, Trail trail, size_t depth, Steps* steps) except -1 nogil
