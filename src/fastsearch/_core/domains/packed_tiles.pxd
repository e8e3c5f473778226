# Boards of up to 16 cells, four bits a cell, with a named heuristic.
#
# A node's note is `h << 8 | situation`, and a situation is `blank << 3 | last move`.

cimport cython
from libc.stdint cimport int8_t, uint8_t, uint32_t, uint64_t

from fastsearch._core.domains.domain cimport Domain, Node
from fastsearch._core.domains.layout cimport (
    LINEAR_CONFLICT,
    Layout,
    TileHeuristic,
    conflict_change,
)


cdef struct Slide:
    uint64_t both_cells  # times the tile, this takes it out of one cell and into the other
    int8_t change[16]  # in h, by tile
    uint32_t shift  # of the tile's cell
    int note_change  # in the situation


@cython.final
cdef class PackedTiles(Domain):
    cdef Layout layout
    cdef TileHeuristic heuristic
    cdef uint64_t goal
    cdef uint8_t counts[128]
    cdef Slide slides[128][6]  # by situation: the moves but the undoing one, then blanks

    cdef inline int is_goal(self, const Node* node) except -1 nogil:
        return node.state == self.goal

    cdef inline uint32_t open(self, Node* node) except? 0xFFFFFFFFU nogil:
        return self.counts[node.note & 0xFF]

    cdef inline int produce(self, const Node* parent, uint32_t index, Node* child) except -1 nogil:
        # It has no branch, and an index past the last successor is harmless.
        cdef const Slide* slide = &self.slides[parent.note & 0xFF][index]
        cdef uint64_t tile = parent.state >> slide.shift & 15
        child.state = parent.state ^ tile * slide.both_cells
        child.note = parent.note + slide.note_change + slide.change[tile] * 256
        child.g = parent.g + 1
        return 1

    cdef inline double estimate(self, const Node* parent, Node* child) except -1 nogil:
        if self.heuristic == LINEAR_CONFLICT:
            child.note += 256 * conflict_change(
                self.layout, parent.state, child.state, child.note >> 3 & 15, parent.note >> 3 & 15
            )
        return <int>(child.note >> 8)

    cdef inline uint32_t step(self, const Node* node) except? 0xFFFFFFFFU nogil:
        return node.note & 7
