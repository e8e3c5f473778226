"""`quick`: a brief exact search, and failing that, the outer lines one by one and then a beam."""

cimport cython
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy

from fastsearch._core.containers.steps cimport extend
from fastsearch._core.domains.layout cimport MAX_CELLS, Layout
from fastsearch._core.puzzles.quick.pattern_beam cimport PatternBeam
from fastsearch._core.puzzles.quick.placer cimport Placer
from fastsearch._core.puzzles.optimal.tile_search cimport TileSearch
from fastsearch._core.searcher cimport Query, Searcher, Tally
from fastsearch._core.monitor cimport MAX_COST, MAX_EXPANSIONS, SOLVED


@cython.final
cdef class QuickSearch(Searcher):
    """`lines` is as `Placer` takes it, and `core` lists the cells left for the beam."""

    cdef Layout layout
    cdef TileSearch exact
    cdef Placer placer
    cdef PatternBeam beam
    cdef object make_beam
    cdef bytes lines, core
    cdef int64_t max_expansions

    def __init__(self, TileSearch exact not None, bytes lines, bytes core, make_beam):
        self.steps.width = 1
        self.layout, self.exact, self.placer = exact.layout, exact, Placer(exact.layout)
        self.lines, self.core, self.make_beam = lines, core, make_beam
        exact.monitor = self.monitor

    def configure(self, options):
        Searcher.configure(self, options)
        cells = self.layout.cells
        brief = min(options.max_expansions, 30 * cells * min(cells, 25))
        self.exact.configure(options._replace(max_expansions=brief))
        self.max_expansions = options.max_expansions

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
        cdef const uint8_t* lines
        cdef const uint8_t* core
        cdef size_t size, begin = self.steps.count
        cdef int cell
        with gil:
            lines, size, core = self.lines, len(self.lines), self.core
            if self.beam is None:
                self.beam = self.make_beam()
                self.monitor.start()  # building tables does not count towards the timeout
        memcpy(board, query.board, self.layout.cells)
        self.placer.place_lines(lines, size, board, self, tally)
        for cell in range(self.beam.layout.cells):
            board[cell] = board[core[cell]]
        self.beam.solve(board, self, tally)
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
