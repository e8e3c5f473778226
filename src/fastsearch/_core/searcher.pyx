"""What every way of searching shares: taking queries in, and giving outcomes back."""

from libc.string cimport memchr, memset

from fastsearch._core.containers.memory cimport address, reserve
from fastsearch._core.containers.steps cimport as_bytes
from fastsearch._core.monitor cimport INTERRUPTED, RULED_OUT, SOLVED

import numpy as np

from fastsearch._core.monitor import Halt
from fastsearch._model.engine import Outcome, Outcomes

cdef object make_tuple = tuple.__new__  # skips the Python code of a named tuple


cdef class Batch:
    """Boards or routes, and the arrays for their outcomes. Threads fill different rows.

    Until `sum_lengths` comes to it, `outcomes.offsets[i + 1]` holds the length of path `i`.
    Where an exception has ended a chunk, `cut_short[begin]` is the row reached and the paths.
    """

    def __init__(self, queries, bint paths, bint bounded=False):
        self.queries, self.cut_short = queries, {}
        if isinstance(queries, np.ndarray):
            self.boards = <uint8_t*>address(queries, 1)
            self.count, self.cells = queries.shape
        else:
            self.starts = <uint32_t*>address(queries.starts, 4)
            self.goals = <uint32_t*>address(queries.goals, 4)
            self.spans = <int64_t*>address(queries.spans, 8)
            self.count = len(queries.starts)
        ending, cost = np.zeros(self.count, np.uint8), np.empty(self.count)
        expanded, generated = np.zeros(self.count, np.int64), np.zeros(self.count, np.int64)
        offsets = np.empty(self.count + 1, np.int64) if paths else None
        bounds = np.zeros(self.count) if bounded else None
        columns = ending, cost, expanded, generated, offsets, None, bounds
        self.outcomes, self.bounds = make_tuple(Outcomes, columns), <double*>address(bounds, 8)
        self.endings, self.costs = <uint8_t*>address(ending, 1), <double*>address(cost, 8)
        self.expanded = <int64_t*>address(expanded, 8)
        self.generated = <int64_t*>address(generated, 8)
        if paths:
            offsets[0] = 0
            self.lengths = <int64_t*>address(offsets, 8) + 1

    def leave_unfinished(self, size_t begin, size_t end):
        cdef Tally nothing = Tally(0, 0, 0, 0)
        cdef size_t row
        for row in range(begin, end):
            self.write(row, INTERRUPTED, &nothing, 0)

    def has_ending(self, size_t begin, size_t end, int ending):
        return memchr(self.endings + begin, ending, end - begin) != NULL

    def sum_lengths(self, size_t begin, size_t end):
        """Turn the lengths of these rows into offsets, once those before them are."""
        if self.lengths == NULL:
            return
        cdef int64_t total = (self.lengths - 1)[begin]
        cdef int64_t* lengths = self.lengths
        cdef size_t row
        for row in range(begin, end):
            total += lengths[row]
            lengths[row] = total

    cdef size_t total_length(self, size_t begin, size_t end) noexcept nogil:
        cdef size_t row, total = 0
        if self.lengths != NULL:
            for row in range(begin, end):
                total += self.lengths[row]
        return total

    cdef void read(self, size_t row, Query* query) noexcept nogil:
        if self.cells:
            query.board = self.boards + row * self.cells
            query.goal_count = 1
        else:
            query.start = self.starts[row]
            query.goals = self.goals + self.spans[2 * row]
            query.goal_count = self.spans[2 * row + 1] - self.spans[2 * row]

    cdef void write(self, size_t row, int ending, const Tally* tally, size_t length) noexcept nogil:
        self.endings[row] = ending
        self.costs[row] = tally.cost
        self.expanded[row] = tally.expanded
        self.generated[row] = tally.generated
        if self.lengths != NULL:
            self.lengths[row] = length


cdef class Searcher(Owner):
    """One thread's way of searching one space, with scratch memory that it reuses.

    A subclass gives `search`, and sets `steps.width`.
    """

    def __cinit__(self):
        self.monitor = Monitor()
        self.own(&self.steps.buffer)
        self.own(&self.goals)

    def configure(self, options):
        """Take the options for the searches that follow."""
        self.monitor.timeout = options.timeout
        self.wants_path = options.paths
        self.max_cost = options.max_cost
        self.max_memory = options.max_memory

    def finish(self):
        """Let go of the user's objects before lying idle."""
        self.monitor.on_tick = None

    cdef int search(self, const Query* query, Tally* tally) except -1 nogil:
        """Return an ending. If it is SOLVED, set the cost and add the path to `steps`."""
        with gil:
            raise NotImplementedError

    cdef int halted(self, int ending, Tally* tally) except -1:
        """The ending of a search that a limit has halted. It may make it SOLVED after all."""
        return ending

    cdef object export(self, const Steps* steps):
        data = as_bytes(steps)
        return data if steps.width == 1 else np.frombuffer(data, np.uint32)

    cdef tuple explain(self, int ending):
        """The closest path and the record of the search that has just ended."""
        return None, None

    def solve(self, start, goals=(0,)):
        """Search from a board's bytes, or from an index to the nearest of some sorted goals."""
        cdef Query query
        cdef Tally tally = Tally(0, 0, 0, 0)
        cdef size_t index
        cdef int ending
        self.steps.count = 0
        self.monitor.start()
        query.goal_count = len(goals)
        if isinstance(start, bytes):
            query.board = <bytes>start
        else:
            reserve(&self.goals, query.goal_count * sizeof(uint32_t))
            for index in range(query.goal_count):
                (<uint32_t*>self.goals.data)[index] = goals[index]
            query.start = start
            query.goals = <uint32_t*>self.goals.data
        try:
            if self.calls_python:
                ending = self.search(&query, &tally)
            else:
                with nogil:
                    ending = self.search(&query, &tally)
        except Halt as halt:
            ending = self.halted(halt.ending, &tally)
        steps = self.export(&self.steps) if ending == SOLVED else None
        closest, record = (None, None) if ending == RULED_OUT else self.explain(ending)
        counts = tally.cost, tally.expanded, tally.generated
        extras = closest, tally.largest_open, record, self.lower_bound
        return make_tuple(Outcome, (ending, *counts, steps, *extras))

    def solve_rows(self, Batch batch not None, size_t begin, size_t end):
        """Fill in some rows of a batch, and return their paths as bytes."""
        cdef Tally tally
        cdef size_t before, row = begin
        self.steps.count = 0
        while row < end:
            try:
                if self.calls_python:
                    self.search_rows(batch, &row, end, &tally)
                else:
                    with nogil:
                        self.search_rows(batch, &row, end, &tally)
            except Halt as halt:
                self.steps.count = before = batch.total_length(begin, row)  # no half-written path
                if (ending := self.halted(halt.ending, &tally)) != SOLVED:
                    self.steps.count = before
                    tally.cost = self.monitor.spent()  # for a row that is put off
                batch.write(row, ending, &tally, self.steps.count - before)
                if batch.bounds != NULL:
                    batch.bounds[row] = self.lower_bound
                row += 1
            except BaseException:
                self.steps.count = batch.total_length(begin, row)
                batch.cut_short[begin] = row, as_bytes(&self.steps)
                raise
        return as_bytes(&self.steps)

    cdef int search_rows(self, Batch batch, size_t* row, size_t end, Tally* tally) except -1 nogil:
        """Advance `row` to `end`. After a `Halt` it names the search that was halted."""
        cdef Query query
        cdef size_t before
        cdef int ending
        while row[0] < end:
            batch.read(row[0], &query)
            memset(tally, 0, sizeof(Tally))
            before = self.steps.count
            self.monitor.start()
            self.monitor.row = row[0]
            ending = self.search(&query, tally) if query.goal_count else RULED_OUT
            if ending != SOLVED or not self.wants_path:
                self.steps.count = before
            batch.write(row[0], ending, tally, self.steps.count - before)
            if batch.bounds != NULL:
                batch.bounds[row[0]] = self.lower_bound
            row[0] += 1
        return 0
