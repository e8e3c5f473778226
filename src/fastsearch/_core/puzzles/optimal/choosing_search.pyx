"""IDA* that picks, from a collection of views, the few that suit the board.

The tiles that get in each other's way at the start do so in most of the search, and a view sees
that only if they share a group. So a few well-chosen views do much of the pruning of them all,
for far fewer look-ups. Before each iteration, much smaller ones try each candidate in turn.
"""

cimport cython
from libc.stdint cimport INT64_MAX, int64_t, uint8_t
from libc.string cimport memcpy

from fastsearch._core.containers.memory cimport Buffer, resize
from fastsearch._core.domains.layout cimport Tiles
from fastsearch._core.monitor cimport EXHAUSTED, SOLVED
from fastsearch._core.puzzles.optimal.pattern_search cimport PatternSearch
from fastsearch._core.puzzles.patterns.expander cimport Expander
from fastsearch._core.puzzles.patterns.lookup cimport Patterns, Projection
from fastsearch._core.puzzles.patterns.ranking cimport MOST_CELLS
from fastsearch._core.searcher cimport Tally

cdef enum:
    MOST_CANDIDATES = 128
    VIEWS = 3  # with more, the look-ups cost more than they prune
    SWEEPS = 2  # how many of them are chosen anew before an iteration
    TRIAL_GAP = 8  # a first trial's bound is this much lower, so it is thousands of times smaller
    FINALISTS = 10  # candidates that get a second, larger trial
    # Expansions. A smaller trial says too little, and a larger one no more than the last did.
    SMALLEST_TRIAL = 5
    LARGEST_TRIAL = 10_000


@cython.final
cdef class ChoosingSearch(PatternSearch):
    """All the views have the same number of groups.

    The choice depends only on the board and the bound, so the threads of a team agree on it.
    """

    cdef Buffer candidates  # the groups of every view, end to end
    cdef int count, groups  # of candidates, and in each
    cdef int chosen[VIEWS]
    cdef int next_view  # to be chosen anew
    cdef int ending  # of the last trial: anything but EXHAUSTED stops the search
    cdef uint8_t board[MOST_CELLS]

    def __init__(self, layout, counter, views, tables, automaton):
        cdef Patterns candidate
        cdef int number
        expander = Expander(Patterns(views[:VIEWS], tables), automaton)
        PatternSearch.__init__(self, layout, counter, expander)
        self.count, self.groups = min(len(views), <int>MOST_CANDIDATES), len(views[0])
        self.own(&self.candidates)
        resize(&self.candidates, self.count * self.groups * sizeof(Projection))
        for number in range(self.count):
            candidate = Patterns(views[number : number + 1], tables)
            memcpy(self.groups_of(number), candidate.groups, self.groups * sizeof(Projection))

    cdef inline Projection* groups_of(self, int candidate) noexcept nogil:
        return <Projection*>self.candidates.data + candidate * self.groups

    cdef int begin(self, Tiles board) except -1 nogil:
        cdef int view
        memcpy(self.board, board, self.layout.cells)
        self.next_view = self.expander.patterns.views - 1
        for view in range(self.expander.patterns.views):
            self.chosen[view] = view
            self.expander.patterns.set_view(view, self.groups_of(view), self.groups)
        return PatternSearch.begin(self, board)

    cdef int search_within(self, int bound, Tally* tally) except -1 nogil:
        cdef int _sweep
        self.ending = EXHAUSTED
        for _sweep in range(SWEEPS):
            self.choose(bound - TRIAL_GAP, tally)
        if self.ending != EXHAUSTED:
            return self.ending
        return PatternSearch.search_within(self, bound, tally)

    cdef int choose(self, int bound, Tally* tally) except -1 nogil:
        """Replace the next view with the candidate that makes the smallest trial."""
        cdef int64_t sizes[MOST_CANDIDATES]
        cdef int _round, candidate, finalist, view = self.next_view
        cdef int64_t size, least = self.trial(view, self.chosen[view], bound, LARGEST_TRIAL, tally)
        if not SMALLEST_TRIAL <= least < LARGEST_TRIAL:
            return 0
        for candidate in range(self.count):
            sizes[candidate] = self.trial(view, candidate, bound, least + least // 2 + 1, tally)
        least = self.trial(view, self.chosen[view], bound + 2, INT64_MAX // 2, tally)
        for _round in range(min(<int>FINALISTS, self.count)):
            finalist = 0
            for candidate in range(self.count):
                if sizes[candidate] < sizes[finalist]:
                    finalist = candidate
            sizes[finalist] = INT64_MAX
            if (size := self.trial(view, finalist, bound + 2, least, tally)) < least:
                self.chosen[view], least = finalist, size
        self.next_view = (view + 1) % self.expander.patterns.views
        return self.use(view, self.chosen[view])

    cdef int64_t trial(
        self, int view, int candidate, int bound, int64_t limit, Tally* tally
    ) except -1 nogil:
        """How many nodes are expanded within a bound, or `limit` if that is less."""
        cdef int64_t before = tally.expanded
        if self.ending == EXHAUSTED:
            self.use(view, candidate)
            self.ending = self.explore(bound, tally, before + limit, False)
        if self.ending == SOLVED:  # by another thread of the team, in an earlier iteration
            self.ending = EXHAUSTED
        return min(tally.expanded - before, limit)

    cdef int use(self, int view, int candidate) except -1 nogil:
        self.expander.patterns.set_view(view, self.groups_of(candidate), self.groups)
        return self.expander.patterns.locate_view(view, self.layout, self.board, self.root.places)
