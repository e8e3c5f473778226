from cpython.exc cimport PyErr_CheckSignals

from fastsearch._core.containers.hash_set cimport BYTES_PER_ITEM, empty_set, grow_set, room_in
from fastsearch._core.containers.heap cimport unsortable
from fastsearch._core.containers.memory cimport address, reserve, resize
from fastsearch._core.containers.stamped_array cimport empty_array
from fastsearch._core.domains.domain cimport PACKED_TILES
from fastsearch._core.monitor cimport EXHAUSTED, MAX_MEMORY, SOLVED, halt

import numpy as np

from fastsearch._core.monitor import Halt
from fastsearch._model.engine import Record, Settled


cdef class Tree(Loop):
    def __cinit__(self):
        self.own(&self.nodes)
        self.own(&self.heap)
        self.own(&self.later)
        self.own(&self.path)
        self.own(&self.taken)
        self.own(&self.hashed.slots)
        self.own(&self.hashed.spare)
        self.own(&self.indexed.entries)

    def configure(self, options):
        Loop.configure(self, options)
        self.is_batched = self.domain.has_custom and self.domain.custom.is_batched
        self.width, self.incumbents = options.width, [] if self.traces else None
        self.label_ranks = options.label_ranks
        self.order.label_ranks = <uint32_t*>address(self.label_ranks, 4)
        self.order.tie_factor = options.ties == "low-h"
        self.order.flip = 0xFFFFFFFFU if options.ties == "lifo" else 0
        closed_bytes = BYTES_PER_ITEM if self.domain.kind == PACKED_TILES else 8
        self.set_node_bytes(sizeof(Node) + sizeof(WideKey) + sizeof(uint64_t) + closed_bytes)

    cdef int begin(self, const Query* query, Node* root, Tally* tally) except -1 nogil:
        self.lower_bound = 0
        self.clear()
        cdef int is_possible = Loop.begin(self, query, root, tally)
        self.domain.postpones = self.is_batched
        return is_possible

    cdef int clear(self) except -1 nogil:
        cdef uint32_t used = self.count
        self.count = self.room = self.taken_count = self.domain.postpones = 0
        self.closest_number = ABSENT
        if self.domain.kind == PACKED_TILES:
            empty_set(&self.hashed, used)
        else:
            empty_array(&self.indexed, used, self.domain.size)
        return self.grow()

    cdef int grow(self) except -1 nogil:
        if self.count >= self.node_limit:
            halt(MAX_MEMORY)
        cdef size_t room = max(self.nodes.capacity // sizeof(Node), <size_t>256)
        if room <= self.count:
            room *= 2
        room = min(room, self.node_limit)
        if room * sizeof(Node) > self.nodes.capacity:
            resize(&self.heap, (room + 2) * sizeof(WideKey))
            resize(&self.later, room * sizeof(uint64_t))
            resize(&self.nodes, room * sizeof(Node))
        if self.domain.kind == PACKED_TILES:
            if self.count >= room_in(&self.hashed):
                grow_set(&self.hashed, self.count, self.monitor)
            room = min(room, room_in(&self.hashed))
        self.room = room
        return 0

    cdef uint32_t latest(self, uint32_t number) noexcept nogil:
        """The node that stands for this one's state now, which may have a new parent."""
        cdef uint64_t state = (<Node*>self.nodes.data)[number].state
        cdef Slot* place
        if self.domain.kind == PACKED_TILES:
            return look_up(self, <PackedTiles>self.domain, state, &place)
        return number_at(&self.indexed, state)

    cdef size_t trace_back(self, uint32_t number) except 0 nogil:
        """Copy the nodes from the root to this one into `path`, and return how many they are."""
        cdef const Node* nodes = <Node*>self.nodes.data
        cdef size_t index, length = 0
        cdef Node* path
        cdef uint32_t parent
        while True:
            if not self.defers_cheaper:
                number = self.latest(number)
            reserve(&self.path, (length + 1) * sizeof(Node))
            path = <Node*>self.path.data
            path[length] = nodes[number]
            length += 1
            parent = nodes[number].parent & ~(SETTLED | DEFERRED)
            if parent == number:
                break
            number = parent
        for index in range(length // 2):
            path[index], path[length - 1 - index] = path[length - 1 - index], path[index]
        return length

    cdef int succeed(self, uint32_t number, Tally* tally) except -1 nogil:
        cdef size_t length = self.trace_back(number)
        self.write_solution(<Node*>self.path.data, length, tally)
        return SOLVED

    cdef int note_taken(self, uint32_t number) except -1 nogil:
        reserve(&self.taken, (self.taken_count + 1) * sizeof(uint32_t))
        (<uint32_t*>self.taken.data)[self.taken_count] = number
        self.taken_count += 1
        return 0

    cdef tuple explain(self, int ending):
        closest = None
        if ending > EXHAUSTED and self.is_informed and self.closest_number != ABSENT:
            try:
                length = self.trace_back(self.closest_number)
                self.steps.count = 0
                self.write(&self.steps, <Node*>self.path.data, 0, length)
                closest = self.export(&self.steps)
            except Halt:
                pass  # the system is out of memory, which the ending already says
        return closest, record_of(self) if self.traces else None

    cdef object settled(self, int ending):
        """The nodes in the order that they were taken. It spoils their `g` and `h`."""
        cdef size_t position, count = self.taken_count
        costs, parents = np.empty(count), np.empty(count, np.uint32)
        numbers = np.empty(count, np.uint32)
        cdef double* cost = <double*>address(costs, 8)
        cdef uint32_t* parent_at = <uint32_t*>address(parents, 4)
        cdef uint32_t* number_at = <uint32_t*>address(numbers, 4)
        cdef Node* nodes = <Node*>self.nodes.data
        cdef Node* node
        cdef const Node* parent
        for position in range(count):
            number_at[position] = (<uint32_t*>self.taken.data)[position]
            node = nodes + number_at[position]
            parent = nodes + (node.parent & ~SETTLED)
            if parent != node:  # as `write_solution` sums it, where a search rounds its steps
                node.g = parent.g + self.domain.step_cost(parent, node)
            node.h = position
            cost[position], parent_at[position] = node.g, <uint32_t>parent.h
        states = self.domain.describe_all(nodes, self.count)
        if isinstance(states, list):
            return Settled(ending, [states[at] for at in numbers.tolist()], costs, parents)
        return Settled(ending, states.take(numbers, axis=0), costs, parents)


cdef object record_of(Tree tree):
    """The nodes already hold the whole trace, but for the order in which they were taken."""
    record = Record(
        tree.domain.describe_all(<Node*>tree.nodes.data, tree.count),
        parents=np.empty(tree.count, np.uint32),
        g=np.empty(tree.count),
        h=np.empty(tree.count),
        keys=np.empty((tree.count, 3)),
        taken=np.empty(tree.taken_count, np.uint32),
        incumbents=tree.incumbents,
    )
    cdef uint32_t* parents = <uint32_t*>address(record.parents, 4)
    cdef double* g = <double*>address(record.g, 8)
    cdef double* h = <double*>address(record.h, 8)
    cdef double* keys = <double*>address(record.keys, 8)
    cdef uint32_t* taken = <uint32_t*>address(record.taken, 4)
    cdef const Node* node
    cdef WideKey key
    cdef size_t index
    for index in range(tree.count):
        if index % 1024 == 0:
            PyErr_CheckSignals()
        node = <Node*>tree.nodes.data + index
        parents[index] = node.parent & ~(SETTLED | DEFERRED)
        g[index], h[index] = node.g, 0 if tree.by_depth else node.h
        make_key(&tree.order, node, index, &key)
        keys[1] = unsortable(key.tie) if tree.order.label_ranks == NULL else key.tie
        if node.parent & DEFERRED:
            defer_key(node, &key)
            keys[1] = unsortable(key.tie)
        keys[0], keys[2] = unsortable(key.priority), key.order
        keys += 3
    for index in range(tree.taken_count):
        taken[index] = (<uint32_t*>tree.taken.data)[index]
    return without_rejects(record) if tree.is_batched else record


def without_rejects(record):
    """A beam stores its candidates before a batched heuristic rejects any, with an h of inf."""
    kept = np.flatnonzero(record.h < np.inf)
    states = record.states
    return record._replace(
        states=[states[at] for at in kept.tolist()] if isinstance(states, list) else states[kept],
        parents=kept.searchsorted(record.parents[kept]),
        g=record.g[kept],
        h=record.h[kept],
        keys=record.keys[kept],
        taken=kept.searchsorted(record.taken),
    )
