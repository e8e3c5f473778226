"""IDA* with linear conflict, for a board of any size. It slides one board to and fro in place.

Two tiles in their own line but in the wrong order cost two moves more than their Manhattan
distances (Hansson, Mayer and Yung, "Criticizing solutions to relaxed models", 1992).
"""

cimport cython
from libc.stdint cimport uint8_t, uint32_t
from libc.stdlib cimport abs
from libc.string cimport memcpy

from fastsearch._core.containers.memory cimport Buffer, reserve
from fastsearch._core.containers.steps cimport extend
from fastsearch._core.domains.layout cimport (
    LINEAR_CONFLICT,
    MAX_CELLS,
    Layout,
    Tiles,
    find_blank,
    leavers,
)
from fastsearch._core.machine cimport rarely
from fastsearch._core.puzzles.optimal.automaton cimport Automaton, first_situation, move_between
from fastsearch._core.puzzles.optimal.tile_search cimport SHARED_DEPTH, TileSearch
from fastsearch._core.searcher cimport Tally
from fastsearch._core.monitor cimport EXHAUSTED, SOLVED


cdef struct Frame:
    uint32_t situation
    int slack  # how many more times the heuristic may rise
    int tried


@cython.final
cdef class ConflictSearch(TileSearch):
    cdef Automaton automaton
    cdef Buffer frames
    cdef int estimate
    cdef uint8_t board[MAX_CELLS]

    def __init__(self, layout, counter, Automaton automaton not None):
        TileSearch.__init__(self, layout, counter)
        self.own(&self.frames)
        self.automaton = automaton

    cdef int begin(self, Tiles board) except -1 nogil:
        memcpy(self.board, board, self.layout.cells)
        self.estimate = self.layout.measure(board, LINEAR_CONFLICT)
        return self.estimate

    cdef int search_within(self, int bound, Tally* tally) except -1 nogil:
        reserve(&self.frames, (bound + 1) * sizeof(Frame))
        cdef uint8_t* board = self.board
        cdef Frame* first = <Frame*>self.frames.data
        cdef Frame* frame = first
        cdef uint32_t situation
        cdef int blank, cell, slack, ending
        cdef int shared_depth = -1 if self.team is None else SHARED_DEPTH
        first[0] = Frame(first_situation(find_blank(<Tiles>board)), (bound - self.estimate) // 2, 0)
        tally.expanded += 1

        while True:
            blank, situation = frame.situation & 0xFF, 0
            if frame.tried < 4:
                situation = self.automaton.choices[frame.situation >> 8].situations[frame.tried]
            if situation == 0:
                if frame == first:
                    return EXHAUSTED
                frame -= 1
                cell = frame.situation & 0xFF
                board[blank], board[cell] = board[cell], 0
                continue
            frame.tried += 1
            tally.generated += 1
            cell = situation & 0xFF
            slack = frame.slack - rises(self.layout, board, cell, blank)
            if slack < 0 or (frame + 1 - first == shared_depth and not self.takes_next()):
                continue
            board[blank], board[cell] = board[cell], 0
            frame += 1
            frame[0] = Frame(situation, slack, 0)
            if frame - first == bound:
                return self.write_moves(bound)
            tally.expanded += 1
            if rarely(tally.generated >= self.next_poll) and (ending := self.poll(tally)):
                return ending

    cdef int write_moves(self, int length) except -1 nogil:
        cdef const Frame* path = <Frame*>self.frames.data
        cdef uint8_t* moves = <uint8_t*>extend(&self.steps, length)
        cdef int depth
        for depth in range(length):
            moves[depth] = move_between(
                self.layout.columns, path[depth].situation & 0xFF, path[depth + 1].situation & 0xFF
            )
        return SOLVED


cdef inline bint rises(Layout layout, uint8_t* board, int source, int target) noexcept nogil:
    """Whether moving a tile would raise the heuristic by 1, and not lower it by 1."""
    cdef bint is_row = layout.row_of[source] != layout.row_of[target]
    cdef const uint8_t* line_of = &layout.row_of[0] if is_row else &layout.column_of[0]
    cdef int tile = board[source], home = layout.home[tile], line = line_of[home]
    cdef bint recedes = abs(line - line_of[target]) > abs(line - line_of[source])
    cdef int inside = source if recedes else target
    if line != line_of[inside] or not has_conflict(layout, board, is_row, home, inside):
        return recedes
    cdef int before = leavers(layout, <Tiles>board, is_row, line)
    board[source], board[target] = 0, tile
    cdef int after = leavers(layout, <Tiles>board, is_row, line)
    board[source], board[target] = tile, 0
    return recedes ^ (after != before)


cdef inline bint has_conflict(
    Layout layout, Tiles board, bint is_row, int home, int cell
) noexcept nogil:
    """Whether a tile in this cell of its own line would have to pass another of that line."""
    cdef const uint8_t* line_of = &layout.row_of[0] if is_row else &layout.column_of[0]
    cdef int line = line_of[cell], stride = 1 if is_row else layout.columns
    cdef int other = line * layout.columns if is_row else line
    cdef int _place, other_home, found = 0
    for _place in range(layout.columns if is_row else layout.rows):
        other_home = layout.home[board[other]]
        found |= (
            (board[other] != 0)
            & (line_of[other_home] == line)
            & ((other < cell) != (other_home < home))
        )
        other += stride
    return found
