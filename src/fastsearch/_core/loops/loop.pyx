from libc.math cimport INFINITY

from fastsearch._core.containers.hash_set cimport MAX_ITEMS
from fastsearch._core.containers.steps cimport append

from fastsearch._model.algorithms import TRAITS

cdef double CHECK_SECONDS = 0.001
cdef size_t RECORD_BYTES = 200  # the Python objects for one node of a trace, its state aside


cdef class Loop(Searcher):
    def __init__(self, Domain domain not None):
        self.domain = domain
        self.steps.width = domain.step_bytes or (1 if domain.has_moves else 4)
        domain.monitor = self.monitor

    def configure(self, options):
        Searcher.configure(self, options)
        self.domain.configure(options)
        self.calls_python = self.domain.calls_python or self.domain.has_custom
        self.weight = options.weight
        self.is_informed = "heuristic" in TRAITS[options.algorithm].takes
        self.traces = options.trace
        self.max_expansions = options.max_expansions
        self.check_interval = 1 if self.calls_python else 16

    def finish(self):
        Searcher.finish(self)
        self.domain.finish()

    @property
    def held_bytes(self):
        return super().held_bytes + self.domain.held_bytes

    cdef int set_node_bytes(self, size_t size) except -1:
        """Turn `max_memory` into a count of nodes, which owes nothing to earlier searches."""
        size += self.domain.state_bytes
        if self.traces:
            size += RECORD_BYTES + self.domain.shown_bytes
        self.node_limit = max(min(self.max_memory // size, <size_t>MAX_ITEMS), <size_t>1)
        self.domain.state_limit = self.node_limit
        return 0

    cdef int begin(self, const Query* query, Node* root, Tally* tally) except -1 nogil:
        """Make the root. Return 0 if the query is ruled out."""
        root[0] = Node(0, 0, 0, 0, 0)
        self.next_check, self.lower_bound = 0, 0
        if not self.domain.begin(query, root):
            return 0
        tally[0], self.lower_bound = Tally(0, 0, 1, 1), root.h
        return 1

    cdef int check_limits(self, const Tally* tally) except -1 nogil:
        """Poll the monitor, and return whether `max_expansions` is reached."""
        if tally.expanded >= self.max_expansions:
            return True
        self.monitor.work = tally.generated
        self.monitor.poll()
        # An expansion takes from nanoseconds to milliseconds, so the pace follows the clock.
        # Any callback may be the slow one, though, that a timeout should follow.
        if tally.expanded and not (self.calls_python and self.monitor.timeout < INFINITY):
            if self.monitor.now - self.last_check < CHECK_SECONDS:
                self.check_interval = min(4 * self.check_interval, 4096)
            else:
                self.check_interval = max(self.check_interval // 4, 1)
        self.last_check = self.monitor.now
        self.next_check = min(tally.expanded + self.check_interval, self.max_expansions)
        return False

    cdef int write(self, Steps* steps, const Node* path, size_t begin, size_t end) except -1 nogil:
        """Add the nodes `begin` to `end` of a path. No move leads to the root."""
        cdef size_t index
        for index in range(max(begin, <size_t>self.domain.has_moves), end):
            append(steps, self.domain.step(path + index))
        return 0

    cdef int write_solution(self, const Node* path, size_t length, Tally* tally) except -1 nogil:
        cdef size_t index
        for index in range(1, length):
            tally.cost += self.domain.step_cost(path + index - 1, path + index)
        return self.write(&self.steps, path, 0, length) if self.wants_path else 0

    cdef object export(self, const Steps* steps):
        return self.domain.export(Searcher.export(self, steps))
