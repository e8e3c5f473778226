cimport cython
from libc.stdint cimport uint16_t, uint64_t

from fastsearch._core.domains.layout cimport find_blank
from fastsearch._core.machine cimport prefetch
from fastsearch._core.puzzles.optimal.automaton cimport Choices, first_situation
from fastsearch._core.puzzles.patterns.lookup cimport Projection, settle, slide

cdef enum:
    MOST_MOVES = 3 * MOST_PARENTS + 4


cdef struct Move:
    uint32_t situation
    uint8_t parent
    uint8_t home  # of the tile
    uint8_t slack[MOST_VIEWS]
    Place places[MOST_VIEWS]
    const uint64_t* word


@cython.final
cdef class Expander:
    """It never changes, so threads may share it."""

    def __init__(self, Patterns patterns not None, Automaton automaton not None):
        self.patterns, self.automaton = patterns, automaton
        self.stride = 2 + (patterns.count * sizeof(Place) - 1) // sizeof(PatternNode)

    cdef int make_root(self, Layout layout, Tiles board, PatternNode* root) except -1 nogil:
        """Set all but the slack, and return the heuristic."""
        cdef int cell
        for cell in range(MOST_CELLS):
            root.homes[cell] = layout.home[board[cell]] if cell < layout.cells else 0
        root.situation = first_situation(find_blank(board))
        return self.patterns.locate(layout, board, places_of(root))

    cdef size_t expand(
        self, const PatternNode* parents, size_t count, PatternNode* children, Tally* tally
    ) noexcept nogil:
        """Write the children that have slack left, in move order, and return how many there are.

        Each pass is free of branches that depend on the boards.
        """
        cdef Move moves[MOST_MOVES]
        cdef uint16_t alive[MOST_MOVES]
        cdef size_t number, left = list_moves(self, parents, count, moves)
        tally.expanded += count
        tally.generated += left
        for number in range(left):
            alive[number] = number
        left = sift(self, 0, parents, moves, alive, left)
        if self.patterns.views == 2:
            left = sift(self, 1, parents, moves, alive, left)
        for number in range(left):
            make_child(self, parents, &moves[alive[number]], children + number * self.stride)
        return left


cdef inline size_t list_moves(
    Expander expander, const PatternNode* parents, size_t count, Move* moves
) noexcept nogil:
    cdef const Choices* by_state = expander.automaton.choices
    cdef const Choices* choices
    cdef size_t parent, choice, listed = 0, stride = expander.stride
    cdef uint32_t situation
    for parent in range(count):
        choices = by_state + (parents[parent * stride].situation >> 8)
        for choice in range(4):
            situation = choices.situations[choice]
            moves[listed].situation, moves[listed].parent = situation, parent
            listed += situation != 0
    return listed


cdef inline size_t sift(
    Expander expander, int view, const PatternNode* parents, Move* moves, uint16_t* alive,
    size_t count
) noexcept nogil:
    """Keep the moves that one view allows."""
    cdef const Projection** group_of = expander.patterns.group_of[view]
    cdef const Projection* group
    cdef const PatternNode* parent
    cdef Move* move
    cdef size_t number, kept = 0, stride = expander.stride
    cdef int source, slack
    for number in range(count):
        move = moves + alive[number]
        parent, source = parents + move.parent * stride, move.situation & 0xFF
        move.home, move.slack[view] = parent.homes[source], parent.slack[view]
        group = group_of[move.home]
        move.word = slide(
            group,
            places_of(parent) + group.number,
            source,
            parent.situation & 0xFF,
            &move.places[view],
        )
        prefetch(move.word)
    for number in range(count):
        alive[kept] = alive[number]
        move = moves + alive[number]
        slack = move.slack[view] - <int>settle(&move.places[view], move.word)
        move.slack[view] = slack
        kept += slack >= 0
    return kept


cdef inline void make_child(
    Expander expander, const PatternNode* parents, const Move* move, PatternNode* child
) noexcept nogil:
    cdef const PatternNode* parent = parents + move.parent * expander.stride
    cdef size_t part
    cdef int view
    prefetch(expander.automaton.choices + (move.situation >> 8))
    for part in range(expander.stride):
        child[part] = parent[part]
    child.homes[parent.situation & 0xFF] = move.home
    child.parent, child.situation = move.parent, move.situation
    for view in range(MOST_VIEWS):
        if view < expander.patterns.views:
            child.slack[view] = move.slack[view]
            places_of(child)[expander.patterns.group_of[view][move.home].number] = move.places[view]
