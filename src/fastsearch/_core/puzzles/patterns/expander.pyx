cimport cython
from libc.stdint cimport uint16_t, uint64_t

from fastsearch._core.domains.layout cimport find_blank
from fastsearch._core.machine cimport prefetch
from fastsearch._core.puzzles.optimal.automaton cimport Choices, first_situation
from fastsearch._core.puzzles.patterns.lookup cimport (
    Projection,
    Slide,
    find_footprint,
    find_order,
    find_word,
    settle,
)

cdef enum:
    MOST_MOVES = 3 * MOST_PARENTS + 4
    FEW_MOVES = 64  # too few to keep the memory busy in one view


cdef struct Move:
    const PatternNode* parent
    uint32_t situation
    uint32_t number  # of the parent


cdef struct Change:
    # What a move does in one view.
    const uint64_t* word
    Place place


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
        cdef Change changes[MOST_VIEWS][MOST_MOVES]
        cdef uint16_t alive[MOST_MOVES]
        cdef size_t number, left = list_moves(self, parents, count, moves)
        cdef int view, views = self.patterns.views, fetched = views if left <= FEW_MOVES else 0
        tally.expanded += count
        tally.generated += left
        for number in range(left):
            alive[number] = number
        for view in range(fetched):
            fetch(self.patterns.group_of[view], moves, changes[view], alive, left)
        for view in range(views):
            if not fetched:
                fetch(self.patterns.group_of[view], moves, changes[view], alive, left)
            left = sift(view, moves, changes[view], alive, left)
        for number in range(left):
            make_child(self, &moves[alive[number]], &changes[0][alive[number]], children)
            children += self.stride
        return left


cdef inline size_t list_moves(
    Expander expander, const PatternNode* parent, size_t count, Move* moves
) noexcept nogil:
    cdef const Choices* by_state = expander.automaton.choices
    cdef Choices choices
    cdef Move* move = moves
    cdef size_t number, choice, stride = expander.stride
    cdef uint32_t situation
    for number in range(count):
        choices = by_state[parent.situation >> 8]
        for choice in range(4):
            situation = choices.situations[choice]
            move.parent, move.situation, move.number = parent, situation, number
            move += situation != 0
        parent += stride
    return move - moves


cdef void fetch(
    const Projection** group_of,
    const Move* moves,
    Change* changes,
    const uint16_t* alive,
    size_t count,
) noexcept nogil:
    """Slide the tiles in one view. A pass for each step keeps many reads in flight at once."""
    cdef Slide slides[MOST_MOVES]
    cdef const Projection* group
    cdef const Move* move
    cdef Change* change
    cdef Place place
    cdef size_t number, source, target
    for number in range(count):
        move, change = moves + alive[number], changes + alive[number]
        source, target = move.situation & 0xFF, move.parent.situation & 0xFF
        group = group_of[move.parent.homes[source]]
        place = places_of(move.parent)[group.number]
        prefetch(find_footprint(&slides[number], group, source, target, &place))
        change.place = place
    for number in range(count):
        prefetch(find_order(&slides[number], &changes[alive[number]].place))
    for number in range(count):
        change = changes + alive[number]
        change.word = find_word(&slides[number], &change.place)
        prefetch(change.word)


cdef inline size_t sift(
    int view, const Move* moves, Change* changes, uint16_t* alive, size_t count
) noexcept nogil:
    """Keep the moves that one view allows."""
    cdef uint8_t is_allowed[MOST_MOVES]
    cdef Change* change
    cdef size_t number, kept = 0
    for number in range(count):
        change = changes + alive[number]
        is_allowed[number] = (
            settle(&change.place, change.word) <= moves[alive[number]].parent.slack[view]
        )
    for number in range(count):  # apart, or each read above would wait for the one before it
        alive[kept] = alive[number]
        kept += is_allowed[number]
    return kept


cdef inline void make_child(
    Expander expander, const Move* move, const Change* change, PatternNode* child
) noexcept nogil:
    """`change` is the move's in the first view."""
    cdef const PatternNode* parent = move.parent
    cdef size_t part, number, home = parent.homes[move.situation & 0xFF]
    cdef int view
    cdef bint rose
    prefetch(expander.automaton.choices + (move.situation >> 8))
    for part in range(expander.stride):
        child[part] = parent[part]
    child.homes[parent.situation & 0xFF] = home
    child.homes[move.situation & 0xFF], child.situation = move.number, move.situation
    for view in range(expander.patterns.views):
        number = expander.patterns.group_of[view][home].number
        rose = change[view * MOST_MOVES].place.distance > places_of(parent)[number].distance
        child.slack[view] = parent.slack[view] - rose
        places_of(child)[number] = change[view * MOST_MOVES].place
