# Boards of up to 16 cells, four bits a cell, with a named heuristic.
#
# A node's note has h in its top half, and the byte offset of its situation in the bottom half.
# One addition from a table then updates both.

cimport cython
from libc.stdint cimport uint16_t, uint32_t, uint64_t

from fastsearch._core.domains.domain cimport Domain, Node
from fastsearch._core.domains.layout cimport LINEAR_CONFLICT, Layout, TileHeuristic
from fastsearch._core.machine cimport rarely

cdef enum:
    H_SHIFT = 16
    FAR = 1 << 28  # the change in a note for a successor that does not exist


# Where the blank is and how it came there. The arrays are by successor.
cdef struct Situation:
    uint64_t both_cells[4]  # times the tile, this takes it out of one cell and into the other
    uint32_t shifts[4]  # of the tile's cell
    uint32_t count, blank, last_move
    int note_changes[4][16]  # and by tile


@cython.final
cdef class PackedTiles(Domain):
    cdef Layout layout
    cdef TileHeuristic heuristic
    cdef uint64_t goal
    cdef tuple order  # of the moves
    cdef Situation situations[16][5]

    cdef uint32_t add_conflicts(
        self, uint64_t before, uint32_t old_note, uint64_t after, uint32_t note
    ) noexcept nogil

    cdef inline const Situation* situation(self, uint32_t note) noexcept nogil:
        return <Situation*>(<char*>self.situations + <uint16_t>note)

    cdef inline int is_goal(self, const Node* node) except -1 nogil:
        return node.state == self.goal

    cdef inline uint32_t open(self, Node* node) except? 0xFFFFFFFFU nogil:
        return self.situation(node.note).count

    cdef inline int produce(self, const Node* parent, uint32_t index, Node* child) except -1 nogil:
        cdef const Situation* situation = self.situation(parent.note)
        cdef uint64_t tile = parent.state >> situation.shifts[index] & 15
        child.state = parent.state ^ tile * situation.both_cells[index]
        child.note = parent.note + situation.note_changes[index][tile]
        child.g = parent.g + 1
        return 1

    cdef inline double estimate(self, const Node* parent, Node* child) except -1 nogil:
        if rarely(self.heuristic == LINEAR_CONFLICT):
            child.note = self.add_conflicts(parent.state, parent.note, child.state, child.note)
        return <int>(child.note >> H_SHIFT)

    cdef inline uint32_t step(self, const Node* node) except? 0xFFFFFFFFU nogil:
        return self.situation(node.note).last_move
