"""The distance and the whole solution of every board of up to 10 cells.

A board's index is the rank of its tiles' homes among all permutations. So a table depends only
on the shape and on where the goal has its blank.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastsearch._core.containers.memory cimport Buffer, Owner, release, resize
from fastsearch._core.containers.steps cimport extend
from fastsearch._core.domains.layout cimport NO_CELL, Layout, Tiles, find_blank
from fastsearch._core.machine cimport prefetch, rarely
from fastsearch._core.searcher cimport Batch, Query, Searcher, Tally
from fastsearch._core.monitor cimport MAX_COST, RULED_OUT, SOLVED, Monitor

import math

cdef enum:
    UNSOLVABLE = 255
    BLOCK = 64  # boards ranked ahead of their look-ups, which then wait for memory together


cdef inline uint32_t rank(const uint8_t* home, Tiles board, int cells) noexcept nogil:
    # Nibble i counts the homes below i that are still unused.
    cdef uint64_t unused_below = 0xFEDCBA9876543210ULL
    cdef uint32_t total = 0
    cdef int cell, shift
    for cell in range(cells - 1):
        shift = 4 * home[board[cell]]
        total = total * (cells - cell) + (unused_below >> shift & 15)
        unused_below -= 0x1111111111111110ULL << shift
    return total


@cython.final
cdef class ExactTable(Owner):
    cdef Buffer distance_buffer, solution_buffer, queue
    cdef uint8_t* distances
    cdef uint64_t* solutions  # two bits a move, the first move lowest
    cdef size_t words  # for each solution

    def __init__(self, Layout layout not None, Monitor monitor not None):
        cdef size_t size = math.factorial(layout.cells)
        self.own(&self.distance_buffer)
        self.own(&self.solution_buffer)
        self.own(&self.queue)
        self.words = 1 if layout.rows == layout.columns or layout.cells < 8 else 2
        resize(&self.distance_buffer, size)
        resize(&self.solution_buffer, size * self.words * sizeof(uint64_t))
        resize(&self.queue, (size // 2 + 2) * layout.cells)
        self.distances = <uint8_t*>self.distance_buffer.data
        self.solutions = <uint64_t*>self.solution_buffer.data
        with nogil:
            memset(self.distances, UNSOLVABLE, size)
            memset(self.solutions, 0, self.solution_buffer.capacity)
            self.spread(layout, monitor)
        release(&self.queue)

    cdef int spread(self, Layout layout, Monitor monitor) except -1 nogil:
        """Breadth first from the goal. A board's solution starts with its first downhill move."""
        cdef int cells = layout.cells, blank, move, cell
        cdef uint8_t* board = <uint8_t*>self.queue.data
        cdef uint8_t* end = board + cells
        cdef uint32_t here, there, done = 0
        cdef uint64_t* solution
        cdef const uint64_t* rest
        memcpy(board, layout.goal, cells)
        self.distances[rank(layout.home, board, cells)] = 0
        while board < end:
            done += 1
            if done % 4096 == 0:
                monitor.poll()
            here = rank(layout.home, board, cells)
            blank = find_blank(<Tiles>board)
            for move in range(3, -1, -1):
                cell = layout.neighbors[blank][move]
                if cell == NO_CELL:
                    continue
                memcpy(end, board, cells)
                end[blank], end[cell] = end[cell], 0
                there = rank(layout.home, end, cells)
                if self.distances[there] == UNSOLVABLE:
                    self.distances[there] = self.distances[here] + 1
                    end += cells
                elif self.distances[there] < self.distances[here]:
                    solution = self.solutions + here * self.words
                    rest = self.solutions + there * self.words
                    solution[0] = rest[0] << 2 | move
                    if self.words == 2:
                        solution[1] = rest[1] << 2 | rest[0] >> 62
            board += cells
        return 0


cdef uint8_t FOUR_MOVES[256][4]  # a byte of a solution, as a byte for each move
for _byte in range(256):
    for _place in range(4):
        FOUR_MOVES[_byte][_place] = _byte >> 2 * _place & 3


cdef inline void unpack(const uint64_t* solution, size_t words, uint8_t* out) noexcept nogil:
    """Write all 32 moves of each word, which is faster than stopping at the last real one."""
    cdef size_t word, place
    cdef uint64_t bits
    for word in range(words):
        bits = solution[word]
        for place in range(8):
            memcpy(out + 32 * word + 4 * place, FOUR_MOVES[bits >> 8 * place & 0xFF], 4)


@cython.final
cdef class TableSearcher(Searcher):
    cdef ExactTable table
    cdef Layout layout

    def __init__(self, ExactTable table not None, Layout layout not None):
        self.table, self.layout = table, layout
        self.steps.width = 1

    cdef inline int ending_at(self, int distance) noexcept nogil:
        if distance == UNSOLVABLE:
            return RULED_OUT
        return SOLVED if distance <= self.max_cost else MAX_COST

    cdef int search(self, const Query* query, Tally* tally) except -1 nogil:
        cdef uint32_t index = rank(self.layout.home, query.board, self.layout.cells)
        cdef int distance = self.table.distances[index]
        cdef size_t words = self.table.words
        unpack(self.table.solutions + index * words, words, <uint8_t*>extend(&self.steps, 64))
        tally.cost = self.steps.count = distance
        return self.ending_at(distance)

    cdef int search_rows(self, Batch batch, size_t* row, size_t end, Tally* tally) except -1 nogil:
        cdef uint32_t indices[BLOCK]
        cdef size_t at, count
        while row[0] < end:
            count = min(<size_t>BLOCK, end - row[0])
            for at in range(count):
                indices[at] = self.index_of(batch.boards + (row[0] + at) * batch.cells)
            self.write_block(batch, row[0], indices, count)
            row[0] += count
        return 0

    cdef inline uint32_t index_of(self, Tiles board) noexcept nogil:
        cdef uint32_t index
        if self.layout.cells == 9:
            index = rank(self.layout.home, board, 9)  # with a constant, the compiler unrolls it
        else:
            index = rank(self.layout.home, board, self.layout.cells)
        if self.wants_path:
            prefetch(self.table.solutions + index * self.table.words)
        return index

    cdef int write_block(
        self, Batch batch, size_t row, const uint32_t* indices, size_t count
    ) except -1 nogil:
        """The counts stay at 0, so their pages are never touched."""
        cdef const uint8_t* distances = self.table.distances
        cdef const uint64_t* solutions = self.table.solutions
        cdef double* costs = batch.costs + row
        cdef size_t at, words = self.table.words
        cdef int64_t lengths[BLOCK]
        cdef int ending
        for at in range(count):
            costs[at] = lengths[at] = distances[indices[at]]
            if rarely(ending := self.ending_at(lengths[at])):
                batch.endings[row + at] = ending
                lengths[at] = 0
        if not self.wants_path:
            return 0
        cdef uint8_t* out = <uint8_t*>extend(&self.steps, 64 * count)
        for at in range(count):
            unpack(solutions + indices[at] * words, words, out)
            out += lengths[at]
        self.steps.count = out - <uint8_t*>self.steps.buffer.data
        memcpy(batch.lengths + row, lengths, count * sizeof(int64_t))
        return 0
