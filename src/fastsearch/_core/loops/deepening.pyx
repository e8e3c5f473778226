"""Iterative deepening: depth-first searches under a rising bound, on f (IDA*) or depth (DFID).

Whether a successor is within the bound is a branch that no processor can predict. So on packed
boards the loop produces a burst of them, and pushes each by arithmetic alone. At the end it takes
back those that a search going one at a time would not have come to, and the counts are the same.
Other domains may run the user's code, and do go one at a time.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport INT32_MAX, uint32_t

from fastsearch._core.containers.memory cimport Buffer, reserve
from fastsearch._core.containers.stamped_array cimport (
    StampedArray,
    cover,
    empty_array,
    number_at,
    set_number,
)
from fastsearch._core.domains.domain cimport PACKED_TILES, Node
from fastsearch._core.domains.packed_tiles cimport PackedTiles
from fastsearch._core.loops.loop cimport AnyDomain, Loop, begin_expansion
from fastsearch._core.machine cimport rarely
from fastsearch._core.searcher cimport Query, Tally
from fastsearch._core.watch cimport EXHAUSTED, MAX_COST, MAX_MEMORY, RULED_OUT, SOLVED, halt

from fastsearch.engine import Record, RecordedNode

ctypedef fused Number:
    int
    double

cdef enum:
    BURST = 3  # only the start can have four successors


cdef struct Task:
    Node node  # its `parent` field holds its depth
    uint32_t resume  # the successor to go on from; 0 to enter the node
    uint32_t count


@cython.final
cdef class Deepening(Loop):
    cdef Buffer path, tasks
    cdef StampedArray depth_of  # by state: where on the path it last stood
    cdef size_t deepest
    cdef bint is_whole
    cdef public bint stops_at_max_cost  # `auto` knows that the bound never overestimates
    cdef bint dropped
    cdef double least_h
    cdef size_t shared  # how many nodes the path still has in common with the closest
    cdef list recorded, recorded_path

    def __cinit__(self):
        self.own(&self.path)
        self.own(&self.tasks)
        self.own(&self.depth_of.entries)

    def configure(self, options):
        Loop.configure(self, options)
        self.domain.keeps_only_path = True
        self.by_depth = options.algorithm == "dfid"
        self.is_whole = self.weight <= 1024 and self.weight.is_integer() and not self.traces
        self.set_node_bytes(2 * (sizeof(Node) + 4 * sizeof(Task)))
        self.recorded = self.recorded_path = None
        if self.traces:
            self.recorded, self.recorded_path = [], []

    def finish(self):
        Loop.finish(self)
        self.recorded = self.recorded_path = None

    cdef int search(self, const Query* query, Tally* tally) except -1 nogil:
        if self.domain.kind != PACKED_TILES:
            return deepen(self, self.domain, query, tally, self.weight)
        if self.is_whole:
            return deepen(self, <PackedTiles>self.domain, query, tally, <int>self.weight)
        return deepen(self, <PackedTiles>self.domain, query, tally, self.weight)

    cdef int reach(self, size_t depth, Tally* tally) except -1 nogil:
        """The path is about to be longer than it has been."""
        if depth >= self.node_limit:
            halt(MAX_MEMORY)
        reserve(&self.path, (depth + 1) * sizeof(Node))
        reserve(&self.tasks, 4 * (depth + 2) * sizeof(Task))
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
        number = len(self.recorded)
        if number and number >= self.node_limit:
            halt(MAX_MEMORY)
        del self.recorded_path[node.parent:]
        parent = self.recorded_path[node.parent - 1] if node.parent else number
        self.recorded_path.append(number)
        state = self.domain.describe(node)
        self.recorded.append(RecordedNode(state, parent, node.g, node.h, (bound,)))
        return 0

    cdef tuple explain(self, int ending):
        closest = record = None
        if ending > EXHAUSTED and self.is_informed and self.least_h < INFINITY:
            closest = self.export(&self.closest)
        if self.traces:
            record = Record(self.recorded, list(range(len(self.recorded))))
        return closest, record


cdef int deepen(
    Deepening loop, AnyDomain domain, const Query* query, Tally* tally, Number weight
) except -1 nogil:
    cdef Node root
    cdef Number bound, never = INT32_MAX
    cdef int ending
    if Number is double:
        never = INFINITY
    loop.least_h = INFINITY
    loop.shared = loop.dropped = 0
    if not domain.has_moves:
        empty_array(&loop.depth_of, loop.deepest, domain.size)
    if not loop.begin(query, &root, tally):
        return RULED_OUT
    loop.reach(0, tally)
    bound = never if root.h == INFINITY else weight * <Number>root.h
    while bound < never:
        if loop.stops_at_max_cost and bound > loop.max_cost:
            return MAX_COST
        loop.watch.bound = bound
        ending = search_within(loop, domain, &root, tally, weight, &bound, never)
        if ending != EXHAUSTED:
            return ending
    return MAX_COST if loop.dropped else EXHAUSTED


cdef int search_within(
    Deepening loop,
    AnyDomain domain,
    const Node* root,
    Tally* tally,
    Number weight,
    Number* limit,
    Number never,
) except -1 nogil:
    """One depth-first search. If it is EXHAUSTED, `limit` becomes the next bound."""
    cdef Number value, bound = limit[0], next_bound = never
    cdef Node parent, child
    cdef Node* path = <Node*>loop.path.data
    cdef Task* tasks = <Task*>loop.tasks.data
    cdef size_t waiting = 1, depth, stood
    cdef uint32_t first, count, slot, burst = BURST if AnyDomain is PackedTiles else 1
    cdef bint exists
    cdef int ending
    tasks[0].node, tasks[0].resume = root[0], 0

    while waiting:
        waiting -= 1
        parent, first = tasks[waiting].node, tasks[waiting].resume
        depth = parent.parent
        if first:
            count = tasks[waiting].count
        else:
            if rarely(depth >= loop.deepest):
                loop.reach(depth, tally)
                path, tasks = <Node*>loop.path.data, <Task*>loop.tasks.data
            path[depth] = parent
            loop.shared = min(loop.shared, depth)
            if rarely(parent.h < loop.least_h):
                loop.note_closest(depth)
            if Number is double and loop.traces:
                loop.record(&parent, bound)
            if AnyDomain is not PackedTiles and not domain.has_moves:
                cover(&loop.depth_of, parent.state)
                set_number(&loop.depth_of, parent.state, depth)
            if rarely(domain.is_goal(&parent)):
                take_back(domain, path, depth, burst, tally)
                loop.write_solution(path, depth + 1, tally)
                return SOLVED
            if ending := begin_expansion(loop, tally):
                take_back(domain, path, depth, burst, tally)
                return ending
            count = domain.open(&parent)

        if count > first + burst:
            tasks[waiting] = Task(parent, first + burst, count)
            waiting += 1
        if AnyDomain is not PackedTiles:
            domain.forget_after(&parent)
        for slot in range(burst):
            exists = first + burst - 1 - slot < count  # the last goes on the stack first
            if AnyDomain is not PackedTiles and not exists:
                break
            if not domain.produce(&parent, first + burst - 1 - slot, &child):
                waiting -= 1  # there is nothing to resume
                break
            tally.generated += exists
            if rarely(child.g > loop.max_cost):
                loop.dropped |= exists
                continue
            if AnyDomain is not PackedTiles and not domain.has_moves:
                cover(&loop.depth_of, child.state)
                stood = number_at(&loop.depth_of, child.state)
                if stood <= depth and path[stood].state == child.state:
                    continue
            child.h = domain.estimate(&parent, &child)
            if AnyDomain is not PackedTiles and child.h == INFINITY:
                continue  # a dead end
            child.parent = depth + 1
            if AnyDomain is PackedTiles or loop.by_depth:
                value = <Number>(depth + 1) + weight * <Number>child.h
            else:
                value = <Number>child.g + weight * <Number>child.h
            tasks[waiting].node, tasks[waiting].resume = child, 0
            waiting += exists & (value <= bound)
            if rarely(exists & (value > bound) & (value < next_bound)):
                next_bound = value
    limit[0] = next_bound
    return EXHAUSTED


cdef int take_back(
    AnyDomain domain, Node* path, size_t depth, uint32_t burst, Tally* tally
) except -1 nogil:
    """Uncount the successors that came in a burst after the one that the path goes through."""
    cdef Node child
    cdef size_t level
    cdef uint32_t index, count
    if AnyDomain is PackedTiles:
        for level in range(depth):
            count = domain.open(path + level)
            for index in range(count):
                domain.produce(path + level, index, &child)
                if child.state == path[level + 1].state:
                    tally.generated -= min(count, (index // burst + 1) * burst) - index - 1
    return 0
