"""Iterative deepening: depth-first searches under a rising bound, on f (IDA*) or depth (DFID).

Both are from Korf, "Depth-first iterative-deepening" (1985).
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint32_t

from fastsearch._core.containers.memory cimport Buffer, reserve
from fastsearch._core.containers.stamped_array cimport (
    StampedArray,
    cover,
    empty_array,
    number_at,
    set_number,
)
from fastsearch._core.containers.steps cimport Steps
from fastsearch._core.domains.domain cimport PACKED_TILES, Node
from fastsearch._core.domains.packed_tiles cimport FAR, H_SHIFT, PackedTiles
from fastsearch._core.loops.loop cimport AnyDomain, Loop, begin_expansion
from fastsearch._core.machine cimport rarely
from fastsearch._core.searcher cimport Query, Tally
from fastsearch._core.monitor cimport EXHAUSTED, MAX_COST, MAX_MEMORY, RULED_OUT, SOLVED, halt

from fastsearch._model.engine import Record

# Under an integer bound, packed boards are pushed in bursts. All else goes one at a time.
ctypedef fused Bound:
    int
    double

cdef enum:
    ENTERED = 1 << 30  # marks the depth, which a node's `parent` field holds here


cdef struct Cursor:
    uint32_t next, count  # of a node's successors


@cython.final
cdef class Deepening(Loop):
    cdef Buffer path, cursors, stack
    cdef StampedArray depth_of  # by state: where on the path it last stood
    cdef size_t deepest
    cdef bint bursts
    cdef bint dropped
    cdef double next_bound, least_h
    cdef Steps closest
    cdef size_t shared  # how many nodes the path still has in common with the closest
    cdef object recorded
    cdef list recorded_path

    def __cinit__(self):
        self.own(&self.path)
        self.own(&self.cursors)
        self.own(&self.stack)
        self.own(&self.closest.buffer)
        self.own(&self.depth_of.entries)

    def configure(self, options):
        Loop.configure(self, options)
        self.domain.keeps_only_path = True
        self.closest.width = self.steps.width
        self.by_depth = options.algorithm == "dfid"
        by_table = options.heuristic != "linear-conflict"  # if the boards are packed
        self.bursts = by_table and self.weight == 1 and not self.traces
        self.set_node_bytes(2 * (4 * sizeof(Node) + sizeof(Cursor)))
        self.recorded = self.recorded_path = None
        if self.traces:
            self.recorded, self.recorded_path = Record.empty(), []

    def finish(self):
        Loop.finish(self)
        self.recorded = self.recorded_path = None

    cdef int search(self, const Query* query, Tally* tally) except -1 nogil:
        if self.domain.kind == PACKED_TILES:
            return deepen(self, <PackedTiles>self.domain, query, tally)
        return deepen(self, self.domain, query, tally)

    cdef int reach(self, size_t depth, Tally* tally) except -1 nogil:
        """The path is about to be longer than it has been."""
        if depth >= self.node_limit:
            halt(MAX_MEMORY)
        reserve(&self.path, (depth + 1) * sizeof(Node))
        reserve(&self.cursors, (depth + 1) * sizeof(Cursor))
        reserve(&self.stack, 3 * (depth + 2) * sizeof(Node))
        tally.largest_open = self.deepest = depth + 1
        return 0

    cdef int note_closest(self, size_t depth) except -1 nogil:
        """Only the part of the path that has changed is written again."""
        cdef const Node* path = <Node*>self.path.data
        self.least_h = path[depth].h
        self.closest.count = max(self.shared, <size_t>self.domain.has_moves) - self.domain.has_moves
        self.write(&self.closest, path, self.shared, depth + 1)
        self.shared = depth + 1
        return 0

    cdef int record(self, const Node* node, double bound) except -1 with gil:
        cdef size_t number = len(self.recorded.taken)
        if number and number >= self.node_limit:
            halt(MAX_MEMORY)
        del self.recorded_path[node.parent:]
        parent = self.recorded_path[node.parent - 1] if node.parent else number
        self.recorded_path.append(number)
        state = self.domain.describe(node)
        self.recorded.add(state, parent, node.g, node.h, bound)
        self.recorded.taken.append(number)
        return 0

    cdef tuple explain(self, int ending):
        closest = None
        if ending > EXHAUSTED and self.is_informed and self.least_h < INFINITY:
            closest = self.export(&self.closest)
        return closest, self.recorded


cdef int deepen(Deepening loop, AnyDomain domain, const Query* query, Tally* tally) except -1 nogil:
    cdef Node root
    cdef double bound
    cdef int ending
    loop.least_h = INFINITY
    loop.shared = loop.dropped = loop.closest.count = 0
    if not domain.has_moves:
        empty_array(&loop.depth_of, loop.deepest, domain.size)
    if not loop.begin(query, &root, tally):
        return RULED_OUT
    loop.reach(0, tally)
    loop.next_bound = INFINITY if root.h == INFINITY else loop.weight * root.h
    while loop.next_bound < INFINITY:
        bound = loop.monitor.bound = loop.next_bound
        loop.next_bound = INFINITY
        if not loop.by_depth:
            loop.lower_bound = max(loop.lower_bound, bound / max(loop.weight, 1.0))
        if AnyDomain is PackedTiles and loop.bursts and bound < min(loop.max_cost - 1, 1000):
            ending = search_within(loop, domain, &root, tally, <int>bound)
        else:
            ending = search_within(loop, domain, &root, tally, bound)
        if ending != EXHAUSTED:
            return ending
    return MAX_COST if loop.dropped else EXHAUSTED


cdef int search_within(
    Deepening loop, AnyDomain domain, const Node* root, Tally* tally, Bound bound
) except -1 nogil:
    """One depth-first search. The stack holds nodes to enter, and nodes to go on expanding."""
    cdef Node node
    cdef Node* path = <Node*>loop.path.data
    cdef Node* stack = <Node*>loop.stack.data
    cdef size_t depth, waiting = 1
    cdef uint32_t least_excess = FAR
    cdef int ending
    stack[0] = root[0]

    while waiting:
        waiting -= 1
        if Bound is int:
            node = Node(stack[waiting].state, 0, 0, stack[waiting].parent, stack[waiting].note)
            node.h = <int>(node.note >> H_SHIFT)
        else:
            node = stack[waiting]
            if node.parent & ENTERED:
                waiting = push_next(loop, domain, &node, waiting, tally, bound)
                continue

        depth = node.parent
        if rarely(depth >= loop.deepest):
            loop.reach(depth, tally)
            path, stack = <Node*>loop.path.data, <Node*>loop.stack.data
        path[depth] = node
        loop.shared = min(loop.shared, depth)
        if rarely(node.h < loop.least_h):
            loop.note_closest(depth)
        if Bound is double and loop.traces:
            loop.record(path + depth, bound)
        ending = SOLVED
        if rarely(domain.is_goal(&node)) or (ending := begin_expansion(loop, tally)):
            if AnyDomain is PackedTiles and Bound is int:
                take_back(domain, path, depth, tally)
            if ending == SOLVED:
                loop.write_solution(path, depth + 1, tally)
            return ending

        if AnyDomain is PackedTiles and Bound is int:
            waiting = push_burst(domain, &node, stack, waiting, tally, bound, &least_excess)
        elif Bound is double:
            (<Cursor*>loop.cursors.data)[depth] = Cursor(0, domain.open(&node))
            if not domain.has_moves:
                cover(&loop.depth_of, node.state)
                set_number(&loop.depth_of, node.state, depth)
            waiting = push_next(loop, domain, &node, waiting, tally, bound)

    if least_excess < FAR // 2:
        loop.next_bound = bound + 1 + (least_excess >> H_SHIFT)
    return EXHAUSTED


cdef inline Py_ssize_t push_next(
    Deepening loop, AnyDomain domain, Node* parent, size_t waiting, Tally* tally, double bound
) except -1 nogil:
    """Produce successors until one is within the bound. Push the parent, then that one."""
    cdef size_t stood, depth = parent.parent & ~ENTERED
    cdef Cursor* cursor = <Cursor*>loop.cursors.data + depth
    cdef Node* stack = <Node*>loop.stack.data + waiting
    cdef Node* child = stack + 1
    cdef double value
    while cursor.next < cursor.count:
        if AnyDomain is not PackedTiles:
            domain.forget_after(parent)
        if not domain.produce(parent, cursor.next, child):
            break
        cursor.next += 1
        tally.generated += 1
        if child.g > loop.max_cost:
            loop.dropped = True
            continue
        if not domain.has_moves:
            cover(&loop.depth_of, child.state)
            stood = number_at(&loop.depth_of, child.state)
            if stood <= depth and (<Node*>loop.path.data)[stood].state == child.state:
                continue
        child.h = domain.estimate(parent, child)
        if child.h == INFINITY:
            continue  # a dead end
        value = depth + 1 if loop.by_depth else child.g + loop.weight * child.h
        if value <= bound:
            stack[0] = parent[0]
            stack[0].parent, child.parent = depth | ENTERED, depth + 1
            return waiting + 2
        loop.next_bound = min(loop.next_bound, value)
    return waiting


cdef inline size_t push_burst(
    PackedTiles domain,
    Node* parent,
    Node* stack,
    size_t waiting,
    Tally* tally,
    int bound,
    uint32_t* least_excess,
) noexcept nogil:
    """Push every successor that is within the bound, the last one first.

    No processor can predict which those are, so each is written, and kept by arithmetic alone.
    """
    cdef uint32_t too_high = <uint32_t>(bound - parent.parent) << H_SHIFT  # the least such note
    cdef uint32_t count = domain.situation(parent.note).count
    tally.generated += count
    if rarely(count == 4):  # only at the start
        waiting = push_if_low(domain, parent, 3, stack, waiting, too_high, least_excess)
    waiting = push_if_low(domain, parent, 2, stack, waiting, too_high, least_excess)
    waiting = push_if_low(domain, parent, 1, stack, waiting, too_high, least_excess)
    return push_if_low(domain, parent, 0, stack, waiting, too_high, least_excess)


cdef inline size_t push_if_low(
    PackedTiles domain,
    const Node* parent,
    uint32_t index,
    Node* stack,
    size_t waiting,
    uint32_t too_high,
    uint32_t* least_excess,
) noexcept nogil:
    cdef Node child
    domain.produce(parent, index, &child)
    stack[waiting].state = child.state
    stack[waiting].note = child.note
    stack[waiting].parent = parent.parent + 1
    least_excess[0] = min(least_excess[0], child.note - too_high)  # a low note wraps around
    return waiting + (child.note < too_high)


cdef int take_back(PackedTiles domain, Node* path, size_t depth, Tally* tally) except -1 nogil:
    """Uncount what a search that goes one successor at a time would not yet have produced."""
    cdef Node child
    cdef size_t level
    cdef uint32_t index, count
    for level in range(depth):
        count = domain.open(path + level)
        for index in range(count):
            domain.produce(path + level, index, &child)
            if child.state == path[level + 1].state:
                tally.generated -= count - index - 1
    return 0
