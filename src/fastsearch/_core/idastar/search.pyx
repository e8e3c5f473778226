"""Iterative-deepening A* (Korf, "Depth-first iterative-deepening", 1985), less its inner loop."""

cimport cython
from cpython.pythread cimport (
    WAIT_LOCK,
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_free_lock,
    PyThread_release_lock,
)
from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX

from fastsearch._core.searcher cimport Query
from fastsearch._core.monitor cimport (
    EXHAUSTED,
    MAX_COST,
    MAX_EXPANSIONS,
    MAX_MEMORY,
    RULED_OUT,
    SOLVED,
)

cdef int64_t POLL_NODES = 1 << 14
cdef int64_t FREE_NODES = 256  # no table would speed up a search as small as this
cdef double TRUST = 16  # how far past the work done a forecast is believed
cdef size_t BYTES_PER_MOVE = 16  # the least that a search holds for each move of its path

# One more ending, which no user sees: the search has stopped for better tables, or for another
# thread's answer.
cdef int STOPPED = 255
RESTART = STOPPED


cdef class Locked:
    def __cinit__(self):
        self.lock = PyThread_allocate_lock()
        if self.lock == NULL:
            raise MemoryError

    def __dealloc__(self):
        if self.lock != NULL:
            PyThread_free_lock(self.lock)


@cython.final
cdef class WorkCounter(Locked):
    """Counts the nodes generated for want of better tables.

    It falls due when those, with a forecast for the `waiting` states, reach the `price`.
    Searches then end with RESTART, to be run again.
    """

    def __init__(self, double price=INFINITY):
        self.price = price

    @property
    def credit(self):
        return self.earned()

    def reset(self):
        self.nodes = self.searches = self.is_due = 0

    def postpone(self, double price):
        self.price, self.is_due = price, False

    cdef double earned(self) noexcept nogil:
        return self.nodes * min(1 + self.waiting / (self.searches + 1.0), TRUST)

    cdef void charge(self, int64_t nodes, int64_t searches) noexcept nogil:
        # The other writers take no lock: at worst, a table comes a little early or late.
        PyThread_acquire_lock(self.lock, WAIT_LOCK)
        self.nodes += nodes
        self.searches += searches
        self.waiting = max(self.waiting - searches, 0)
        if self.earned() >= self.price:
            self.is_due = True
        PyThread_release_lock(self.lock)


@cython.final
cdef class Team(Locked):
    """Shares one search among threads.

    Each thread walks the top of every iteration, and so gives the same tickets to the same shared
    nodes. It goes below only those that it has claimed. Tickets follow the order of a lone search,
    so the thread that ends on the lowest has the answer.
    """

    def __init__(self):
        self.last_wanted = INT64_MAX

    cdef int64_t claim(self) noexcept nogil:
        PyThread_acquire_lock(self.lock, WAIT_LOCK)
        self.claimed += 1
        cdef int64_t ticket = self.claimed
        PyThread_release_lock(self.lock)
        return ticket

    cdef bint wants(self, int64_t ticket) noexcept nogil:
        PyThread_acquire_lock(self.lock, WAIT_LOCK)
        cdef bint wanted = ticket <= self.last_wanted
        PyThread_release_lock(self.lock)
        return wanted

    cdef void end_at(self, int64_t ticket) noexcept nogil:
        PyThread_acquire_lock(self.lock, WAIT_LOCK)
        self.last_wanted = min(self.last_wanted, ticket)
        PyThread_release_lock(self.lock)


cdef class IdaStar(Searcher):
    """Finds the first shortest solution. A subclass gives the three methods that follow `finish`.

    `bound_step` is 2 where all solutions have one parity, and otherwise 1.
    """

    def __init__(self, WorkCounter counter not None, int bound_step):
        self.counter, self.bound_step = counter, bound_step
        self.steps.width = 1

    def configure(self, options):
        Searcher.configure(self, options)
        self.max_expansions = options.max_expansions

    def finish(self):
        Searcher.finish(self)
        self.team = None

    cdef bint can_solve(self, State start) noexcept nogil:
        return True

    cdef int begin(self, State start) except -1 nogil:
        """Take a solvable state, and return the first bound, which is 0 only for the goal."""
        with gil:
            raise NotImplementedError

    cdef int search_within(self, int bound, Tally* tally) except -1 nogil:
        """One iteration. Write the moves if it is SOLVED. Only EXHAUSTED leads to another."""
        with gil:
            raise NotImplementedError

    cdef int search(self, const Query* query, Tally* tally) except -1 nogil:
        if not self.can_solve(query.board):
            return RULED_OUT
        self.next_poll, self.charged = POLL_NODES, FREE_NODES
        self.ticket = self.passed = 0
        cdef int ending = self.deepen(query.board, tally)
        if self.team is not None:
            self.team.end_at(self.ticket)
        if ending in (STOPPED, MAX_EXPANSIONS) and tally.generated:  # it will be run again
            tally.cost = self.monitor.spent()  # so that it does not get that time again
        self.report_work(tally)
        return ending

    cdef int deepen(self, State start, Tally* tally) except -1 nogil:
        # A lone state goes on to its first poll, so that an easy one never waits for tables.
        if self.counter.is_due and self.counter.waiting:
            return STOPPED
        self.unreported_searches += 1
        cdef int ending, bound = self.begin(start)
        tally.generated = 1
        if bound == 0:
            return SOLVED
        if self.monitor.timeout < INFINITY or self.unreported_searches % 64 == 0:
            self.monitor.poll()
        while bound <= self.max_cost:
            # One test for every subclass, so that the tables at hand do not change the answer.
            if <size_t>(bound + 1) * BYTES_PER_MOVE > self.max_memory:
                return MAX_MEMORY
            self.monitor.bound = tally.cost = bound
            if (ending := self.search_within(bound, tally)) != EXHAUSTED:
                return ending
            bound += self.bound_step
        return MAX_COST

    cdef int poll(self, const Tally* tally) except -1 nogil:
        """Call this when `next_poll` is passed. If it returns an ending, stop with that."""
        self.next_poll = tally.generated + POLL_NODES
        self.report_work(tally)
        self.monitor.work = tally.generated
        self.monitor.poll()
        if self.counter.is_due or self.team is not None and not self.team.wants(self.ticket):
            return STOPPED
        return MAX_EXPANSIONS if tally.expanded >= self.max_expansions else 0

    cdef void report_work(self, const Tally* tally) noexcept nogil:
        if tally.generated > self.charged:
            self.unreported_nodes += tally.generated - self.charged
            self.charged = tally.generated
        if self.unreported_nodes >= POLL_NODES // 2:
            self.counter.charge(self.unreported_nodes, self.unreported_searches)
            self.unreported_nodes = self.unreported_searches = 0

    cdef bint takes_next(self) noexcept nogil:
        """In a team: whether the next node at the shared depth falls to this thread."""
        self.passed += 1
        if self.ticket < self.passed:
            self.ticket = self.team.claim()
        return self.ticket == self.passed
