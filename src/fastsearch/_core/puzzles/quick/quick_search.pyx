"""`quick`: a brief exact search, and failing that a beam search.

Whenever the beam stalls, the outermost line that is not yet right is put in place and closed to
the blank. The board thus shrinks each time, so the search always ends.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy, memset

from fastsearch._core.containers.steps cimport extend
from fastsearch._core.domains.layout cimport MAX_CELLS, Layout
from fastsearch._core.puzzles.quick.beam cimport Beam
from fastsearch._core.puzzles.quick.placer cimport Placer
from fastsearch._core.puzzles.optimal.tile_search cimport TileSearch
from fastsearch._core.searcher cimport Query, Searcher, Tally
from fastsearch._core.monitor cimport MAX_COST, MAX_EXPANSIONS, SOLVED

from fastsearch._core.threads import worker_count

ONE_THREAD = "one thread a board"  # as `Options.method`


@cython.final
cdef class QuickSearch(Searcher):
    """`lines` covers every cell but the blank's home. Each is its length, and then its cells."""

    cdef Layout layout
    cdef TileSearch exact
    cdef Beam beam
    cdef Placer placer
    cdef bytes lines
    cdef const uint8_t* first_line
    cdef int64_t max_expansions

    def __init__(self, TileSearch exact not None, Beam beam not None, bytes lines not None):
        self.steps.width = 1
        self.layout, self.exact, self.beam = exact.layout, exact, beam
        self.placer, self.lines, self.first_line = Placer(exact.layout), lines, lines
        exact.monitor = beam.monitor = self.monitor

    @property
    def held_bytes(self):
        return self.beam.held_bytes + self.placer.held_bytes + self.steps.buffer.capacity

    def configure(self, options):
        Searcher.configure(self, options)
        cells = self.layout.cells
        brief = min(options.max_expansions, 30 * cells * min(cells, 25))
        self.exact.configure(options._replace(max_expansions=brief))
        self.max_expansions = self.beam.max_expansions = options.max_expansions
        threads = 1 if options.method == ONE_THREAD else worker_count(options)
        self.beam.width, self.beam.threads = min(options.width, 1 << 30), threads
        self.beam.max_memory = self.max_memory

    cdef int search(self, const Query* query, Tally* tally) except -1 nogil:
        cdef size_t begin = self.steps.count
        self.exact.steps.count = 0
        cdef int ending = self.exact.search(query, tally)
        cdef size_t length = self.exact.steps.count
        if ending == SOLVED and length:
            memcpy(extend(&self.steps, length), self.exact.steps.buffer.data, length)
        elif ending == MAX_EXPANSIONS and tally.expanded <= self.max_expansions:
            ending = self.approximate(query, tally)
        if tally.expanded > self.max_expansions:
            tally.expanded = self.max_expansions
            return MAX_EXPANSIONS
        tally.cost = self.steps.count - begin
        return MAX_COST if ending == SOLVED and tally.cost > self.max_cost else ending

    cdef int approximate(self, const Query* query, Tally* tally) except -1 nogil:
        cdef uint8_t board[MAX_CELLS]
        cdef const uint8_t* line = self.first_line
        cdef size_t before, begin = self.steps.count
        memcpy(board, query.board, self.layout.cells)
        memset(self.placer.is_fixed, 0, MAX_CELLS)
        while not self.beam.advance(board, self.placer.is_fixed, &self.steps, tally):
            before = self.steps.count
            while self.steps.count == before:
                self.placer.place_line(line + 1, line[0], board, self, tally)
                line += line[0] + 1
        self.steps.count = begin + without_reversals(
            <uint8_t*>self.steps.buffer.data + begin, self.steps.count - begin
        )
        return SOLVED


cdef size_t without_reversals(uint8_t* moves, size_t count) noexcept nogil:
    """One stage may begin by undoing the last. Return how many moves are left."""
    cdef size_t place, kept = 0
    for place in range(count):
        if kept and moves[kept - 1] == 3 - moves[place]:
            kept -= 1
        else:
            moves[kept] = moves[place]
            kept += 1
    return kept
