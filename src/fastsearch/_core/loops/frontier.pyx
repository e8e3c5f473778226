"""All of a best-first search but its loop, which a subclass gives as `search`."""

from libc.math cimport INFINITY, nextafter
from libc.stdint cimport uint8_t

from fastsearch._core.containers.memory cimport address, reserve
from fastsearch._core.containers.stamped_array cimport ABSENT
from fastsearch._core.domains.domain cimport GRID, PACKED_TILES
from fastsearch._core.loops.tree cimport SETTLED
from fastsearch._core.monitor cimport (
    EXHAUSTED,
    INTERRUPTED,
    MAX_COST,
    MAX_EXPANSIONS,
    MAX_MEMORY,
    SOLVED,
    halt,
)
from fastsearch._core.searcher cimport Query

from collections import namedtuple

from fastsearch._core.monitor import Halt
from fastsearch._model.algorithms import KEEP_INCUMBENT
from fastsearch._model.options import defers_cheaper

Setting = namedtuple(
    "Setting",
    [
        "g_factor",  # in the priority
        "h_factor",
        "takes_cheaper",  # whether a cheaper route to a known state counts
        "by_depth",  # the depth stands in for h
    ],
    defaults=[False] * 2,
)

SETTINGS = {
    "greedy": Setting(0, 1),
    "astar": Setting(1, 1, takes_cheaper=True),
    "anytime": Setting(1, 1, takes_cheaper=True),
    "dijkstra": Setting(1, 0, takes_cheaper=True),
    "branch-and-bound": Setting(1, 0, takes_cheaper=True),
    "bfs": Setting(0, 1, by_depth=True),
    "dfs": Setting(0, -1, by_depth=True),
}


cdef class Frontier(Tree):
    def __cinit__(self):
        self.own(&self.pending)

    def configure(self, options):
        Tree.configure(self, options)
        setting = SETTINGS[options.algorithm]
        self.order.g_factor, self.order.h_factor = setting.g_factor, setting.h_factor
        self.defers_cheaper = defers_cheaper(options)
        self.takes_cheaper = setting.takes_cheaper or self.defers_cheaper
        self.by_depth = setting.by_depth
        self.keeps_incumbent = options.algorithm in KEEP_INCUMBENT
        self.ends_at_goal = options.algorithm != "anytime"
        if not self.order.g_factor or (not self.order.h_factor and options.heuristic == "zero"):
            self.order.tie_factor = 0  # equal priorities have equal h
        self.order.h_factor *= self.weight
        self.order.offset = ABSENT if self.order.h_factor < 0 else 0  # keeps priorities positive
        self.start_count = 0
        self.choose_keys()

    cdef int choose_keys(self) except -1:
        """Where priorities and ties are whole, scale them into the top half of one integer."""
        cdef double ceiling = self.domain.whole_ceiling
        denominator = self.weight.as_integer_ratio()[1]
        self.is_narrow = (
            (ceiling >= 0 or self.by_depth)
            and denominator <= 64
            and self.order.label_ranks == NULL
            and not self.traces
            # Callbacks must not run twice, as they would if a key did not fit. A depth always does.
            and (not self.calls_python or (self.by_depth and not self.defers_cheaper))
        )
        if self.is_narrow:
            span = 1 << int(ceiling).bit_length() if self.order.tie_factor else 1
            scale = denominator * span
            self.layer_mask = <uint64_t>-1
            if self.domain.kind in (PACKED_TILES, GRID) and self.order.g_factor:
                self.layer_mask = (min(span, 1 << 32) << 32) - 1
            self.narrow_order = self.order
            self.narrow_order.g_factor *= scale
            self.narrow_order.h_factor = self.order.h_factor * scale + self.order.tie_factor
        return 0

    cdef int halted(self, int ending, Tally* tally) except -1:
        try:
            return ending if ending == INTERRUPTED else self.conclude(ending, tally)
        except Halt:
            return MAX_MEMORY  # there is none even for the incumbent's path

    cdef int conclude(self, int ending, Tally* tally) except -1 nogil:
        """Set the lower bound, and fall back on the incumbent."""
        if ending >= MAX_EXPANSIONS and ending != MAX_COST:
            if self.takes_cheaper and not self.defers_cheaper and self.current != ABSENT:
                self.lower_bound = max(self.lower_bound, self.least_f())
        elif self.keeps_incumbent:
            self.lower_bound = INFINITY
        if ending == SOLVED or self.incumbent == ABSENT:
            return ending
        tally.cost = 0
        return self.succeed(self.incumbent, tally)

    cdef double least_f(self) noexcept nogil:
        """A path not ruled out goes through OPEN, or a node whose successors have not entered."""
        cdef const Node* nodes = <Node*>self.nodes.data
        cdef const Node* node = nodes + self.current
        cdef double least = node.g + node.h
        cdef size_t number
        for number in range(self.count):
            if not nodes[number].parent & SETTLED:
                least = min(least, nodes[number].g + nodes[number].h)
        for number in range(self.pending_count):
            node = nodes + (<Node*>self.pending.data)[number].parent
            least = min(least, node.g + node.h)
        return least

    cdef int note_incumbent(self, const Node* goal) except -1 nogil:
        """For the newest node."""
        self.incumbent, self.incumbent_cost = self.count - 1, goal.g
        self.ceiling = nextafter(goal.g, -INFINITY)
        if self.traces:
            with gil:
                self.incumbents.append(self.incumbent)
        return 0

    cdef int postpone(self, const Node* child) except -1 nogil:
        if self.count + self.pending_count >= self.node_limit:
            halt(MAX_MEMORY)
        reserve(&self.pending, (self.pending_count + 1) * sizeof(Node))
        (<Node*>self.pending.data)[self.pending_count] = child[0]
        self.pending_count += 1
        return 0

    def settle(self, starts):
        """Dijkstra's search from an array of distinct indices or boards, until OPEN is empty."""
        cdef Query query = Query(NULL, 0, NULL, 0)
        cdef Tally tally = Tally(0, 0, 0, 0)
        cdef int ending = SOLVED
        self.starts, self.start_count = address(starts, starts.itemsize), len(starts)
        self.start_bytes = starts.shape[1] if starts.ndim == 2 else 0
        self.monitor.start()
        try:
            if not self.start_count:
                self.clear()
            elif self.calls_python:
                ending = self.search(&query, &tally)
            else:
                with nogil:
                    ending = self.search(&query, &tally)
        except Halt as halt:
            ending = halt.ending
        return self.settled(SOLVED if ending in (EXHAUSTED, MAX_COST) else ending)

    cdef int add_start(self, size_t position, Node* root) except -1 nogil:
        cdef Query query = Query(NULL, 0, NULL, 0)
        if self.start_bytes:
            query.board = <uint8_t*>self.starts + position * self.start_bytes
        else:
            query.start = (<uint32_t*>self.starts)[position]
        if position % 1024 == 1023:
            self.monitor.poll()
        if self.count == self.room:
            self.grow()
        root[0] = Node(0, 0, 0, self.count, 0)
        return self.domain.add_start(&query, root, position == 0)
