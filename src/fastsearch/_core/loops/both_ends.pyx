"""Dijkstra's search from both ends of a problem. `reference/both_ends.py` has it in plain form."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t

from fastsearch._core.containers.hash_set cimport Slot
from fastsearch._core.containers.heap cimport PairKey, exchange, rise, sortable, unsortable
from fastsearch._core.containers.stamped_array cimport ABSENT, number_at
from fastsearch._core.containers.steps cimport Steps
from fastsearch._core.domains.callbacks cimport Callbacks
from fastsearch._core.domains.domain cimport Node
from fastsearch._core.loops.loop cimport begin_expansion
from fastsearch._core.loops.tree cimport Tree, look_up, remember
from fastsearch._core.monitor cimport EXHAUSTED, MAX_COST, SOLVED
from fastsearch._core.searcher cimport Query, Searcher, Tally

from fastsearch._model.options import NO_LIMIT


@cython.final
cdef class Side(Tree):
    cdef Callbacks callbacks
    cdef size_t heap_size
    cdef int64_t expanded
    cdef uint32_t meeting  # its node on the best path

    def __init__(self, monitor):
        self.monitor, self.callbacks = monitor, Callbacks()
        Tree.__init__(self, self.callbacks)

    cdef int plant(self) except -1:
        """Begin anew, from the domain's starts."""
        cdef Query query = Query(NULL, 0, NULL, 0)
        cdef Node root
        self.clear()
        self.heap_size = self.expanded = 0
        for position in range(len(self.callbacks.starts)):
            root, query.start = Node(0, 0, 0, self.count, 0), position
            self.callbacks.add_start(&query, &root, position == 0)
            self.add(&root)
            if position % 1024 == 1023:
                self.monitor.poll()
        return 0

    cdef int add(self, const Node* node) except -1:
        cdef Slot* place = NULL
        if self.count == self.room:
            self.grow()
        look_up(self, self.domain, node.state, &place)
        cdef PairKey key = PairKey(sortable(node.g), remember(self, self.domain, node, place))
        self.heap_size += 1
        rise(<PairKey*>self.heap.data, self.heap_size, key)
        return 0

    cdef inline uint32_t first(self) noexcept:
        return <uint32_t>(<PairKey*>self.heap.data)[1].order

    cdef inline void remove_first(self) noexcept:
        cdef PairKey* heap = <PairKey*>self.heap.data
        self.heap_size -= 1
        exchange(heap, self.heap_size, heap[self.heap_size + 1])

    cdef double least_g(self) noexcept:
        while self.heap_size and self.latest(self.first()) != self.first():
            self.remove_first()  # a cheaper node has superseded it
        return unsortable((<PairKey*>self.heap.data)[1].priority) if self.heap_size else INFINITY

    cdef inline uint32_t node_for(self, size_t index) noexcept:
        """For a state's index. A limit may have left one without a node."""
        if index >= self.indexed.entries.capacity // sizeof(uint32_t):
            return ABSENT
        return min(number_at(&self.indexed, index), <uint32_t>ABSENT)

    cdef inline double g_of(self, uint32_t number) noexcept:
        return INFINITY if number == ABSENT else (<Node*>self.nodes.data)[number].g


@cython.final
cdef class BothEnds(Searcher):
    """After one `aim`, the goal's side serves each search that is posed, while any are to come."""

    cdef Side forward, backward
    cdef bint invests, is_planted
    cdef int64_t credit  # what earlier searches have expanded, which the goal's side may match
    cdef int64_t later  # how many searches for this goal are to come
    cdef double best

    def __init__(self):
        self.forward, self.backward = Side(self.monitor), Side(self.monitor)
        self.calls_python = True

    def aim(self, predecessors, goals, name, options):
        self.backward.configure(options._replace(max_memory=options.max_memory // 2))
        self.backward.callbacks.pose(predecessors, goals, None, name)
        self.credit, self.is_planted = 0, False
        # Under a limit of its own, a search does no work for the sake of later ones.
        self.invests = options.timeout == INFINITY and options.max_expansions == NO_LIMIT

    def pose(self, successors, start, later, options):
        self.later = later
        self.forward.configure(options._replace(max_memory=options.max_memory // 2))
        self.forward.callbacks.pose(successors, (start,), None)
        self.configure(options)

    def finish(self):
        self.forward.finish()
        self.backward.finish()

    @property
    def held_bytes(self):
        return self.forward.held_bytes + self.backward.held_bytes

    @property
    def domains(self):
        return self.forward.callbacks, self.backward.callbacks

    cdef int search(self, const Query* query, Tally* tally) except -1 with gil:
        cdef Side forward = self.forward, backward = self.backward, side = forward
        cdef double bound, turn_g = 0
        cdef uint32_t turn_end = 0
        cdef int64_t credit
        self.credit += forward.expanded if self.is_planted and self.invests else 0
        tally[0], self.lower_bound, self.best = Tally(0, 0, 1, 1), 0, INFINITY
        forward.next_check = forward.expanded = 0
        if not self.is_planted:
            backward.plant()
            self.is_planted = True
        forward.plant()
        self.meet(forward, backward, <Node*>forward.nodes.data, 0)

        while (bound := forward.least_g() + backward.least_g()) < self.best:
            if bound > self.max_cost:
                return MAX_COST
            self.lower_bound = bound
            # A turn is a whole layer of equal g, since only its end raises the bound.
            if side.least_g() != turn_g or side.first() >= turn_end:
                credit = min(self.credit, self.later * forward.count)  # no more than they may save
                side = forward if forward.count + credit <= backward.count else backward
                turn_g, turn_end = side.least_g(), side.count
            if limit := begin_expansion(forward, tally):
                return limit
            self.expand(side, backward if side is forward else forward, tally)
            tally.largest_open = max(
                tally.largest_open, <int64_t>(forward.heap_size + backward.heap_size)
            )
        if self.best == INFINITY:
            return EXHAUSTED
        tally.cost = forward.g_of(forward.meeting)
        return SOLVED if self.best <= self.max_cost else MAX_COST

    cdef int expand(self, Side side, Side other, Tally* tally) except -1:
        """The node stays in OPEN meanwhile, so that a limit leaves the side fit for use."""
        cdef Callbacks callbacks = side.callbacks
        cdef uint32_t number = side.first(), state_count = callbacks.count
        cdef Node child, parent = (<Node*>side.nodes.data)[number]
        cdef double beyond = other.least_g()
        cdef bint keeps_all = self.later and side is self.backward
        callbacks.cutoff = INFINITY if keeps_all else self.best - beyond
        callbacks.open(&parent)
        other.callbacks.expect_from(callbacks)
        while callbacks.produce(&parent, 0, &child):
            tally.generated += 1
            if child.state == ABSENT or child.g >= side.g_of(side.node_for(child.state)):
                continue
            if self.meet(side, other, &child, side.count) or keeps_all or (
                child.g + beyond < self.best
            ):
                child.h, child.parent = callbacks.estimate(&parent, &child), number
                side.add(&child)
            elif callbacks.count > state_count:
                callbacks.forget_last()
            state_count = callbacks.count
        side.expanded += 1
        side.remove_first()
        return 0

    cdef int meet(self, Side side, Side other, const Node* node, uint32_t number) except -1:
        """Whether the node, which will get this number, makes a better path with `other`."""
        cdef uint32_t twin = other.node_for(other.callbacks.index_of(side.callbacks, node.state))
        if node.g + other.g_of(twin) >= self.best:
            return False
        self.best, side.meeting, other.meeting = node.g + other.g_of(twin), number, twin
        return True

    cdef object export(self, const Steps* steps):
        cdef Side forward = self.forward, backward = self.backward
        cdef size_t at, length = forward.trace_back(forward.meeting)
        forward.steps.count = 0
        forward.write(&forward.steps, <Node*>forward.path.data, 0, length)
        length = backward.trace_back(backward.meeting)
        cdef const Node* path = <Node*>backward.path.data
        rest = [
            (backward.callbacks.describe(path + at - 1), backward.domain.step_cost(NULL, path + at))
            for at in range(length - 1, 0, -1)
        ]
        return forward.export(&forward.steps), rest
