cimport cython
from libc.stdint cimport uint8_t

from fastsearch._core.containers.memory cimport address
from fastsearch._core.domains.domain cimport PACKED_TILES
from fastsearch._core.domains.layout cimport (
    NO_CELL,
    NO_MOVE,
    Tiles,
    conflict_change,
    find_blank,
    heuristic_named,
    tile_at,
)
from fastsearch._core.searcher cimport Query

import numpy as np


@cython.final
cdef class PackedTiles(Domain):
    def __init__(self, Layout layout not None, heuristic):
        self.kind = PACKED_TILES
        self.has_moves = True
        self.layout = layout
        self.shown_bytes = 8 * layout.cells
        self.heuristic = heuristic_named(heuristic)
        self.goal = pack(layout.goal, layout.cells)

    cdef int configure(self, options) except -1:
        cdef int blank, last
        if options.order != self.order:
            self.order = options.order
            for blank in range(self.layout.cells):
                for last in range(NO_MOVE + 1):
                    fill_situation(self, blank, last)
        self.whole_ceiling = 511  # more than linear conflict reaches in a line of 16
        return 0

    cdef int begin(self, const Query* query, Node* root) except -1 nogil:
        cdef int h = self.layout.measure(query.board, self.heuristic)
        root.state = pack(query.board, self.layout.cells)
        root.note = h << H_SHIFT | offset_of(find_blank(root.state), NO_MOVE)
        root.h = h
        return self.layout.can_solve(query.board)

    cdef uint32_t add_conflicts(
        self, uint64_t before, uint32_t old_note, uint64_t after, uint32_t note
    ) noexcept nogil:
        cdef int source = self.situation(note).blank, target = self.situation(old_note).blank
        return note + conflict_change(self.layout, before, after, source, target) * (1 << H_SHIFT)

    cdef object describe(self, const Node* node):
        cdef int cell
        return tuple([tile_at(node.state, cell) for cell in range(self.layout.cells)])

    cdef object describe_all(self, const Node* nodes, size_t count):
        cdef int cell, cells = self.layout.cells
        boards = np.empty((count, cells), np.uint8)
        cdef uint8_t* tiles = <uint8_t*>address(boards, 1)
        cdef uint64_t board
        cdef size_t number
        for number in range(count):
            board = nodes[number].state
            for cell in range(cells):
                tiles[number * cells + cell] = tile_at(board, cell)
        return boards


cdef uint64_t pack(Tiles board, int cells) noexcept nogil:
    cdef uint64_t packed = 0
    cdef int cell
    for cell in range(cells):
        packed |= <uint64_t>board[cell] << 4 * cell
    return packed


cdef int offset_of(int blank, int last_move) noexcept nogil:
    return (blank * (NO_MOVE + 1) + last_move) * sizeof(Situation)


cdef void fill_situation(PackedTiles domain, int blank, int last_move) except *:
    cdef Situation* situation = &domain.situations[blank][last_move]
    cdef Layout layout = domain.layout
    cdef int index, move, cell, tile, change
    situation.blank, situation.last_move, situation.count = blank, last_move, 0
    for index in range(4):
        for tile in range(16):
            situation.note_changes[index][tile] = FAR
    for move in domain.order:
        cell = layout.neighbors[blank][move]
        if cell == NO_CELL or move == 3 - last_move:
            continue
        index = situation.count
        situation.count += 1
        situation.both_cells[index] = <uint64_t>1 << 4 * cell | <uint64_t>1 << 4 * blank
        situation.shifts[index] = 4 * cell
        for tile in range(layout.cells):
            change = layout.tile_cost(domain.heuristic, tile, blank)
            change -= layout.tile_cost(domain.heuristic, tile, cell)
            situation.note_changes[index][tile] = (
                change * (1 << H_SHIFT) + offset_of(cell, move) - offset_of(blank, last_move)
            )
