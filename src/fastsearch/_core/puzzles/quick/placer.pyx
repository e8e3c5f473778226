"""Puts an outer line of a board in place, a tile at a time.

Each tile gets a weighted A* that tells boards apart only by that tile and the blank, so it is small
and always ends. A move is cheap if it takes some other tile towards its home, and dear if not.
"""

cimport cython
from libc.stdlib cimport abs
from libc.string cimport memcpy

from fastsearch._core.containers.heap cimport exchange, rise
from fastsearch._core.containers.memory cimport reserve, resize_zeroed
from fastsearch._core.containers.steps cimport extend
from fastsearch._core.domains.layout cimport MANHATTAN, NO_CELL, Tiles, find_blank
from fastsearch._core.monitor cimport MAX_MEMORY, halt

cdef uint32_t CHEAP = 1, PLAIN = 6, DEAR = 16  # PLAIN moves the tile that is being placed


@cython.final
cdef class Placer(Owner):
    def __init__(self, Layout layout not None):
        self.own(&self.visits)
        self.own(&self.boards)
        self.own(&self.heap)
        self.own(&self.closed)
        self.layout = layout
        # A corridor has few cheap moves to offer, and looking for them takes long.
        self.weight = 4 + min(max(layout.rows // layout.columns, layout.columns // layout.rows), 8)

    cdef int place_line(
        self, const uint8_t* cells, int length, uint8_t* board, Searcher searcher, Tally* tally
    ) except -1 nogil:
        """Bring home the tiles that belong in these cells, and mark the cells as fixed."""
        cdef int place, last = cells[length - 1], last_but_one = cells[max(length - 2, 0)]
        for place in range(length - 1):
            self.place(cells[place], cells[place], board, searcher, tally)
            self.is_fixed[cells[place]] = place < length - 2
        # The last tile cannot get into its corner unless the one before it makes way.
        self.place(last_but_one, last, board, searcher, tally)
        self.is_fixed[last_but_one] = self.is_fixed[last] = True
        return 0

    cdef int place(
        self, int first, int second, uint8_t* board, Searcher searcher, Tally* tally
    ) except -1 nogil:
        """Bring the tiles that belong in these two cells home."""
        cdef size_t cells = self.layout.cells, boards = 1, cell
        cdef size_t most = searcher.max_memory // (2 * cells + 8 * (sizeof(Visit) + 8))
        cdef Visit start = Visit(0, 0, 0, find_blank(<Tiles>board), 0, [0, 0])
        cdef Visit* visit
        cdef uint64_t* heap
        cdef uint8_t* tiles
        cdef uint32_t number
        self.homes[0], self.homes[1] = first, second
        for cell in range(cells):
            for number in range(2):
                if self.layout.home[board[cell]] == self.homes[number]:
                    start.cells[number] = cell
        resize_zeroed(&self.closed, 1 << 21)
        # Here and not at the end, which a limit may keep a search from.
        for number in range(self.count):
            self.closed_word(<Visit*>self.visits.data + number)[0] = 0
        self.count = self.waiting = 0
        self.offer(&start)
        reserve(&self.boards, cells)
        memcpy(self.boards.data, board, cells)

        while True:
            heap = <uint64_t*>self.heap.data
            self.waiting -= 1
            number = <uint32_t>exchange(heap, self.waiting, heap[self.waiting + 1])
            visit = <Visit*>self.visits.data + number
            if self.closed_word(visit)[0] >> (visit.blank & 63) & 1:
                continue
            self.closed_word(visit)[0] |= <uint64_t>1 << (visit.blank & 63)
            if boards >= most:
                halt(MAX_MEMORY)
            reserve(&self.boards, (boards + 1) * cells)
            tiles = <uint8_t*>self.boards.data + boards * cells
            memcpy(tiles, <uint8_t*>self.boards.data + visit.board * cells, cells)
            tiles[(<Visit*>self.visits.data)[visit.parent].blank] = tiles[visit.blank]
            tiles[visit.blank] = 0
            visit.board = boards
            boards += 1
            if visit.cells[0] == first and visit.cells[1] == second:
                memcpy(board, tiles, cells)
                return self.write_moves(number, searcher)
            if tally.expanded % 0x1000 == 0:
                searcher.monitor.poll()
            self.expand(number, tally)

    cdef int expand(self, uint32_t number, Tally* tally) except -1 nogil:
        cdef Visit child, parent = (<Visit*>self.visits.data)[number]
        cdef Tiles tiles = <uint8_t*>self.boards.data + parent.board * <size_t>self.layout.cells
        cdef int move, cell, which, cost
        tally.expanded += 1
        for move in range(4):
            cell = self.layout.neighbors[parent.blank][move]
            if cell == NO_CELL or self.is_fixed[cell]:
                continue
            tally.generated += 1
            child = parent
            child.parent, child.blank, child.move, cost = number, cell, move, DEAR
            if self.layout.tile_cost(MANHATTAN, tiles[cell], parent.blank) < self.layout.tile_cost(
                MANHATTAN, tiles[cell], cell
            ):
                cost = CHEAP
            for which in range(2):
                if parent.cells[which] == cell:
                    child.cells[which], cost = parent.blank, PLAIN
            child.cost += cost
            if not self.closed_word(&child)[0] >> (cell & 63) & 1:
                self.offer(&child)
        return 0

    cdef int offer(self, const Visit* visit) except -1 nogil:
        cdef uint64_t priority = visit.cost + self.weight * self.moves_left(visit)
        reserve(&self.visits, (self.count + 1) * sizeof(Visit))
        reserve(&self.heap, (self.waiting + 4) * sizeof(uint64_t))
        (<Visit*>self.visits.data)[self.count] = visit[0]
        self.waiting += 1
        rise(<uint64_t*>self.heap.data, self.waiting, <uint64_t>(priority << 32 | self.count))
        self.count += 1
        return 0

    cdef int moves_left(self, const Visit* visit) noexcept nogil:
        """A tile takes 3 moves a step along a diagonal, and 5 along a line."""
        cdef const uint8_t* row_of = self.layout.row_of
        cdef const uint8_t* column_of = self.layout.column_of
        cdef int which, cell, down, across, moves = 0, fetching = 0
        for which in range(1 + (self.homes[0] != self.homes[1])):
            cell = visit.cells[which]
            down = abs(row_of[cell] - row_of[self.homes[which]])
            across = abs(column_of[cell] - column_of[self.homes[which]])
            if down or across:
                moves += 3 * (down + across) + 2 * abs(down - across)
                fetching = abs(row_of[cell] - row_of[visit.blank])
                fetching += abs(column_of[cell] - column_of[visit.blank])
        return moves + fetching

    cdef int write_moves(self, uint32_t number, Searcher searcher) except -1 nogil:
        cdef const Visit* visits = <Visit*>self.visits.data
        cdef uint32_t step = number, length = 0
        while step:
            step, length = visits[step].parent, length + 1
        cdef uint8_t* moves = <uint8_t*>extend(&searcher.steps, length)
        while number:
            length -= 1
            moves[length], number = visits[number].move, visits[number].parent
        return 0
