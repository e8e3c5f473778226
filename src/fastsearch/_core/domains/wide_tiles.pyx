"""Boards of any size, a byte a cell.

A node's note is `blank << 3 | last move`.
"""

from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memcmp, memcpy

from fastsearch._core.containers.byte_store cimport tag_of_state
from fastsearch._core.containers.hash_set cimport first_slot
from fastsearch._core.containers.memory cimport address
from fastsearch._core.domains.byte_states cimport ByteStates
from fastsearch._core.domains.domain cimport Domain, Node
from fastsearch._core.domains.layout cimport NO_CELL, NO_MOVE, Layout, Tiles, find_blank
from fastsearch._core.machine cimport prefetch
from fastsearch._core.monitor cimport Monitor
from fastsearch._core.searcher cimport Query

import numpy as np


cdef class WideTiles(ByteStates):
    """It asks the user's function. For a named heuristic, a subclass gives `measure`.

    To be faster, it may also set `largest_h`, and have `estimate` go on from a parent's h.
    """

    def __init__(self, Layout layout not None):
        ByteStates.__init__(self, layout.cells)
        self.largest_h = -1
        self.layout = layout

    cdef int configure(self, options) except -1:
        cdef int blank, last, move, note
        Domain.configure(self, options)
        if options.order != self.order:
            self.order = options.order
            for blank in range(self.layout.cells):
                for last in range(NO_MOVE + 1):
                    note = blank << 3 | last
                    self.counts[note] = 0
                    for move in self.order:
                        if self.layout.neighbors[blank][move] != NO_CELL and move != 3 - last:
                            self.moves[note][self.counts[note]] = move
                            self.counts[note] += 1
        if not self.has_custom:
            self.whole_ceiling = self.largest_h
        return 0

    cdef int measure(self, Tiles board) except -1 nogil:
        """The heuristic of a board, solvable or not. Several threads may ask at once."""
        return 0

    def measure_all(self, boards):
        values = np.empty(len(boards), np.int64)
        cdef Monitor monitor = Monitor()
        cdef Tiles tiles = <Tiles>address(boards, 1)
        cdef int64_t* out = <int64_t*>address(values, 8)
        cdef size_t row, count = len(boards)
        with nogil:
            for row in range(count):
                out[row] = self.measure(tiles + row * self.layout.cells)
                if row % 64 == 63:
                    monitor.poll()
        return values

    cdef int begin(self, const Query* query, Node* root) except -1 nogil:
        return self.layout.can_solve(query.board) and self.add_start(query, root, True)

    cdef int add_start(self, const Query* query, Node* root, bint is_first) except -1 nogil:
        root.state = self.store_root(query.board, is_first)
        root.note = find_blank(query.board) << 3 | NO_MOVE
        root.h = self.estimate(NULL, root)
        return 1

    cdef int is_goal(self, const Node* node) except -1 nogil:
        return memcmp(self.board(node.state), self.layout.goal, self.layout.cells) == 0

    cdef void expect(self, const Node* node) noexcept nogil:
        cdef uint8_t board[256]
        cdef int index, cell, blank = node.note >> 3
        memcpy(board, self.board(node.state), self.store.stride)
        for index in range(self.counts[node.note]):
            cell = self.layout.neighbors[blank][self.moves[node.note][index]]
            board[blank], board[cell] = board[cell], 0
            prefetch(first_slot(&self.store.known, tag_of_state(board, self.store.stride)))
            board[cell] = board[blank]

    cdef uint32_t open(self, Node* node) except? 0xFFFFFFFFU nogil:
        return self.counts[node.note]

    cdef int produce(self, const Node* parent, uint32_t index, Node* child) except -1 nogil:
        cdef int move = self.moves[parent.note][index], blank = parent.note >> 3
        cdef int cell = self.layout.neighbors[blank][move]
        cdef uint8_t* board = self.draft()
        memcpy(board, self.board(parent.state), self.store.stride)
        board[blank], board[cell] = board[cell], 0
        child.state = self.store_draft()
        child.note = cell << 3 | move
        child.g = parent.g + 1
        return 1

    cdef double estimate(self, const Node* parent, Node* child) except -1 nogil:
        return self.ask(child) if self.has_custom else self.measure(self.board(child.state))

    cdef uint32_t step(self, const Node* node) except? 0xFFFFFFFFU nogil:
        return node.note & 7
