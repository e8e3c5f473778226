"""Boards of any size, a byte a cell.

A state is an index into a store of boards. A node's note is `blank << 3 | last move`.
"""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy, memmove, memset

from fastsearch._core.containers.hash_set cimport (
    BYTES_PER_ITEM,
    Slot,
    empty_set,
    fill,
    first_slot,
    grow_set,
    next_slot,
    number_in,
    remove,
    room_in,
    tag_of,
)
from fastsearch._core.containers.memory cimport address, reserve
from fastsearch._core.containers.stamped_array cimport ABSENT
from fastsearch._core.domains.domain cimport Domain, Node
from fastsearch._core.domains.layout cimport NO_CELL, NO_MOVE, Layout, Tiles, find_blank
from fastsearch._core.searcher cimport Query
from fastsearch._core.monitor cimport MAX_MEMORY, Monitor, halt

import numpy as np


cdef class WideTiles(Domain):
    """It asks the user's function. For a named heuristic, a subclass gives `measure`.

    To be faster, it may also set `largest_h`, and have `estimate` go on from a parent's h.
    """

    def __init__(self, Layout layout not None):
        cdef int blank, last, move, note
        self.own(&self.boards)
        self.own(&self.known.slots)
        self.own(&self.known.spare)
        self.has_moves = True
        self.largest_h = -1
        self.layout = layout
        self.stride = (layout.cells + 7) // 8 * 8
        self.shown_bytes = 8 * layout.cells
        self.state_bytes = 2 * self.stride + BYTES_PER_ITEM
        for blank in range(layout.cells):
            for last in range(NO_MOVE + 1):
                note = blank << 3 | last
                for move in range(4):
                    if layout.neighbors[blank][move] != NO_CELL and move != 3 - last:
                        self.moves[note][self.counts[note]] = move
                        self.counts[note] += 1

    cdef int configure(self, options) except -1:
        Domain.configure(self, options)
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
        if not self.layout.can_solve(query.board):
            return 0
        reserve(&self.boards, self.stride)
        memset(self.board(0), 0, self.stride)
        memcpy(self.board(0), query.board, self.layout.cells)
        empty_set(&self.known, self.most)
        self.count = self.most = 0
        root.state = self.intern()
        root.note = find_blank(query.board) << 3 | NO_MOVE
        root.h = self.estimate(NULL, root)
        return 1

    cdef int is_goal(self, const Node* node) except -1 nogil:
        return memcmp(self.board(node.state), self.layout.goal, self.layout.cells) == 0

    cdef uint32_t open(self, Node* node) except? 0xFFFFFFFFU nogil:
        return self.counts[node.note]

    cdef int produce(self, const Node* parent, uint32_t index, Node* child) except -1 nogil:
        cdef int move = self.moves[parent.note][index], blank = parent.note >> 3
        cdef int cell = self.layout.neighbors[blank][move]
        if self.count >= self.state_limit:
            halt(MAX_MEMORY)
        reserve(&self.boards, (self.count + <size_t>1) * self.stride)
        cdef uint8_t* board = self.board(self.count)
        memcpy(board, self.board(parent.state), self.stride)
        board[blank], board[cell] = board[cell], 0
        child.state = self.intern()
        child.note = cell << 3 | move
        child.g = parent.g + 1
        return 1

    cdef uint32_t intern(self) except? 0xFFFFFFFFU nogil:
        """The index of the board just past the last, which is kept unless it is known."""
        cdef const uint8_t* board = self.board(self.count)
        cdef uint32_t tag, number
        cdef Slot* slot
        if not self.keeps_only_path:
            if self.count >= room_in(&self.known):
                grow_set(&self.known, self.count, self.monitor)
            tag = tag_of_board(board, self.stride)
            slot = first_slot(&self.known, tag)
            while (number := number_in(&self.known, slot)) < ABSENT:
                if slot.tag == tag and memcmp(self.board(number), board, self.stride) == 0:
                    return number
                slot = next_slot(&self.known, slot)
            fill(&self.known, slot, tag, self.count)
            self.most = self.count + 1
        self.count += 1
        return self.count - 1

    cdef double estimate(self, const Node* parent, Node* child) except -1 nogil:
        return self.ask(child) if self.has_custom else self.measure(self.board(child.state))

    cdef int forget_after(self, const Node* node) except -1 nogil:
        self.count = <uint32_t>node.state + 1
        return 0

    cdef int forget_between(self, const Node* parent, Node* child) except -1 nogil:
        while self.count > parent.state + 1:
            self.count -= 1
            remove(&self.known, tag_of_board(self.board(self.count), self.stride), self.count)
        memmove(self.board(self.count), self.board(child.state), self.stride)
        child.state = self.intern()
        return 0

    cdef uint32_t step(self, const Node* node) except? 0xFFFFFFFFU nogil:
        return node.note & 7

    cdef object describe(self, const Node* node):
        return tuple(<bytes>self.board(node.state)[:self.layout.cells])


cdef inline uint32_t tag_of_board(Tiles board, size_t stride) noexcept nogil:
    cdef uint64_t mixed = 0, word
    cdef size_t place
    for place in range(stride // 8):
        memcpy(&word, board + 8 * place, 8)
        mixed = (mixed ^ word) * 0xFF51AFD7ED558CCDULL
        mixed ^= mixed >> 32
    return tag_of(mixed)
