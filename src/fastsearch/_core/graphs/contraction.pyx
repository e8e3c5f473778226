"""Builds a contraction hierarchy (Geisberger, Sanders, Schultes and Delling, 2008).

It takes out the least important nodes first, and adds shortcuts that keep the distances among
the rest. A node's priority is its level plus its edge and hop quotients, as in Dibbelt, Strasser
and Wagner, "Customizable contraction hierarchies" (2016).
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t

from fastsearch._core.containers.memory cimport Buffer, Owner, address, reserve
from fastsearch._core.graphs.overlay cimport LONGEST_LIST, Arc, ArcList, Overlay
from fastsearch._core.graphs.rows cimport BACKWARD, FORWARD, poll_at
from fastsearch._core.graphs.witness cimport Shortcut, Witnesses
from fastsearch._core.monitor cimport Monitor

import numpy as np

from fastsearch._core.graphs.hierarchy import NODE_WORK, Hierarchy

# Priorities, in levels. The values were tuned on road maps and lattices.
cdef float EDGE_WEIGHT = 6  # of the edge quotient: arcs added over arcs removed
cdef float HOP_WEIGHT = 3  # of the hop quotient: the same, in the graph's own arcs
cdef float USUAL_QUOTIENT = 5  # a low guess, for a node whose arcs are new or have changed
cdef float STEP = 3  # from one sweep to the next

# When to stop.
FREE_SHARE = 0.25  # the share of the budget that may be spent before the graph has shrunk
cdef double MOST_GROWTH = 1.25  # of what is left, over the least that it has been
# The last hundredth of a large graph is dense. Its work grows faster than the graph, and its very
# top saves the queries little. So it gets only a share of the work before it, or this least amount.
cdef double TOP_SHARE = 0.3, LEAST_TOP_WORK = 2e7

cdef enum:
    MOST_SHORTCUTS_PER_ARC = 4  # that contracting one node may add, for each that it removes
    MOST_SHORTCUTS = 0x7F000000  # so that pieces and offsets fit 32 bits
    ENTRIES_PER_SAMPLE = 8
    VISIT_WORK = 30  # what looking at a node costs, in arcs
    POLL_INTERVAL = 1 << 16


cdef struct Priority:
    # A node's priority is the sum. The lowest go first.
    float level  # one more than that of any contracted neighbour, which keeps searches short
    float quotient  # the weighted edge and hop quotients, when last worked out


def contract(adjacency, numbering, int64_t budget, Monitor monitor not None):
    """A hierarchy, and the budget that it needed to get as far as it did.

    `budget` is the work of the searches that are to follow. Contraction may spend `FREE_SHARE`
    of it, and beyond that only the share that it has saved by making the core smaller.

    `numbering` gives near numbers to near nodes. `monitor.work` counts the nodes contracted.
    """
    cdef Contraction contraction = Contraction(adjacency, budget, monitor)
    cdef const uint32_t* numbers = <uint32_t*>address(numbering, 4)
    with nogil:
        contraction.overlay.fill(numbers)
        contraction.run()
    return contraction.export(numbers), contraction.needed


@cython.final
cdef class Contraction(Owner):
    cdef Overlay overlay
    cdef Witnesses witnesses
    cdef Monitor monitor
    cdef int64_t budget, next_poll, node_work
    cdef double free_share, needed, most_work, first_size, least_size
    cdef size_t nodes, contracted, remaining_count, shortcut_count
    cdef Buffer priorities, order, remaining
    cdef Buffer halves, lengths  # of each shortcut

    def __init__(self, adjacency, int64_t budget, Monitor monitor):
        self.own(&self.priorities)
        self.own(&self.order)
        self.own(&self.remaining)
        self.own(&self.halves)
        self.own(&self.lengths)
        self.overlay = Overlay(adjacency, monitor)
        self.witnesses = Witnesses(self.overlay)
        self.monitor = monitor
        self.budget, self.free_share = budget, FREE_SHARE
        self.most_work = INFINITY
        self.node_work = NODE_WORK
        self.nodes = self.remaining_count = self.overlay.graph.nodes

    cdef int run(self) except -1 nogil:
        """Sweep the nodes under a rising threshold. Unlike a heap, this reads memory in order."""
        cdef size_t index
        cdef float threshold = 1
        reserve(&self.priorities, self.nodes * sizeof(Priority))
        reserve(&self.order, self.nodes * sizeof(uint32_t))
        reserve(&self.remaining, self.nodes * sizeof(uint32_t))
        for index in range(self.nodes):
            poll_at(self.monitor, index)
            (<uint32_t*>self.remaining.data)[index] = index
            (<Priority*>self.priorities.data)[index] = Priority(0, self.guess(index))
        self.first_size = self.least_size = self.size()
        while threshold < INFINITY and self.may_go_on():
            threshold = max(threshold + STEP, self.sweep(threshold))
        return 0

    cdef inline double size(self) noexcept nogil:
        """The work of searching all that is left. It is never 0."""
        return 1 + self.node_work * <int64_t>(self.nodes - self.contracted) + self.overlay.live_arcs

    cdef inline bint may_go_on(self) noexcept nogil:
        cdef double share = self.free_share + 1 - self.size() / self.first_size
        self.needed = max(self.needed, self.overlay.work / share if share > 0 else INFINITY)
        return (
            self.needed < self.budget
            and self.overlay.work < self.most_work
            and self.size() <= MOST_GROWTH * self.least_size
            and self.shortcut_count < MOST_SHORTCUTS
        )

    cdef float sweep(self, float threshold) except -1 nogil:
        """Contract the nodes up to a priority, and return the lowest that is left."""
        cdef uint32_t* remaining = <uint32_t*>self.remaining.data
        cdef Priority* priority
        cdef size_t index, kept = 0
        cdef uint32_t node
        cdef float lowest = INFINITY
        for index in range(self.remaining_count):
            node = remaining[index]
            priority = <Priority*>self.priorities.data + node
            self.overlay.work += 1
            if self.overlay.work >= self.next_poll:
                self.next_poll = self.overlay.work + POLL_INTERVAL
                self.monitor.work = self.contracted
                self.monitor.poll()
            if priority.level + priority.quotient <= threshold and self.may_go_on():
                priority.quotient = self.simulate(node, threshold - priority.level)
                if priority.quotient <= threshold - priority.level:
                    self.contract_node(node)
                    continue
            lowest = min(lowest, priority.level + priority.quotient)
            remaining[kept] = node
            kept += 1
        self.remaining_count = kept
        return lowest

    cdef inline float guess(self, size_t node) noexcept nogil:
        """A quotient to go by until contraction is simulated. Dead ends are looked at first."""
        cdef size_t entries = self.overlay.list_of(node, BACKWARD).count
        return USUAL_QUOTIENT if entries * self.overlay.list_of(node, FORWARD).count > 1 else 0

    cdef float simulate(self, uint32_t node, float allowed) except -1 nogil:
        """A node's quotient, or infinity if it must stay. Up to `allowed`, finds its shortcuts."""
        cdef size_t entries = self.overlay.list_of(node, BACKWARD).count, sampled = 0
        cdef float quotient, scale
        self.overlay.work += VISIT_WORK
        if max(entries, self.overlay.list_of(node, FORWARD).count) > LONGEST_LIST:
            return INFINITY
        self.witnesses.shortcut_count = 0
        if entries >= ENTRIES_PER_SAMPLE:  # most such nodes are turned down, and a sample shows it
            sampled = 1 + entries // ENTRIES_PER_SAMPLE
            self.witnesses.find_shortcuts(node, 0, sampled)
            scale = <float>entries / sampled
            if self.overlay.is_symmetric:  # each entry is paired only with those after it
                scale *= <float>(entries - 1) / (2 * entries - sampled - 1)
            quotient = self.quotient_of(node, scale)
            if quotient > allowed:
                return quotient
        self.witnesses.find_shortcuts(node, sampled, entries)
        return self.quotient_of(node, 1)

    cdef float quotient_of(self, uint32_t node, float scale) noexcept nogil:
        """From the shortcuts found so far, each of which stands for `scale` of them."""
        cdef size_t index, length, added = self.witnesses.shortcut_count
        cdef size_t removed = 0, added_length = 0, removed_length = 0
        cdef const ArcList* listed
        cdef int way
        if added == 0:
            return 0
        for way in range(2):
            listed = self.overlay.list_of(node, way)
            removed += listed.count
            for index in range(listed.count):
                removed_length += self.length_of(self.overlay.arcs_in(listed)[index].piece)
        if scale * added > MOST_SHORTCUTS_PER_ARC * removed:
            return INFINITY
        for index in range(added):
            length = self.length_across(<Shortcut*>self.witnesses.shortcuts.data + index)
            if length > self.nodes:  # only cycles of zero cost make a path this long
                return INFINITY
            added_length += length
        return scale * (
            EDGE_WEIGHT * added / removed + HOP_WEIGHT * added_length / removed_length
        )

    cdef inline size_t length_of(self, size_t piece) noexcept nogil:
        """How many of the graph's arcs it stands for."""
        cdef size_t arcs = self.overlay.graph.arcs
        return 1 if piece < arcs else (<uint32_t*>self.lengths.data)[piece - arcs]

    cdef inline size_t length_across(self, const Shortcut* shortcut) noexcept nogil:
        return self.length_of(shortcut.first.piece) + self.length_of(shortcut.second.piece)

    cdef int contract_node(self, uint32_t node) except -1 nogil:
        """Contract the node that was last simulated."""
        cdef Priority* priorities = <Priority*>self.priorities.data
        cdef const ArcList* listed
        cdef size_t index, neighbor
        cdef int way
        self.overlay.detach(node)
        for index in range(self.witnesses.shortcut_count):
            self.add(<Shortcut*>self.witnesses.shortcuts.data + index)
        for way in range(2):
            listed = self.overlay.list_of(node, way)
            for index in range(listed.count):
                neighbor = self.overlay.arcs_in(listed)[index].head
                priorities[neighbor] = Priority(
                    max(priorities[neighbor].level, priorities[node].level + 1),
                    self.guess(neighbor),
                )
        (<uint32_t*>self.order.data)[self.contracted] = node
        self.contracted += 1
        self.least_size = min(self.least_size, self.size())
        if self.nodes - self.contracted == self.nodes // 100:
            self.most_work = self.overlay.work + max(TOP_SHARE * self.overlay.work, LEAST_TOP_WORK)
        return 0

    cdef int add(self, const Shortcut* shortcut) except -1 nogil:
        cdef size_t number = self.shortcut_count
        cdef Arc first = shortcut.first, second = shortcut.second
        reserve(&self.halves, 2 * (number + 1) * sizeof(uint32_t))
        reserve(&self.lengths, (number + 1) * sizeof(uint32_t))
        (<uint32_t*>self.halves.data)[2 * number] = first.piece
        (<uint32_t*>self.halves.data)[2 * number + 1] = second.piece
        (<uint32_t*>self.lengths.data)[number] = self.length_across(shortcut)
        self.shortcut_count += 1
        return self.overlay.connect(
            first.head, Arc(first.cost + second.cost, second.head, self.overlay.graph.arcs + number)
        )

    cdef object export(self, const uint32_t* numbers):
        cdef uint32_t* order = <uint32_t*>self.order.data
        cdef uint32_t* ranks = <uint32_t*>self.priorities.data  # which are no longer needed
        cdef size_t index
        self.witnesses = None
        arrays = np.empty(self.nodes, np.uint32), np.empty((self.shortcut_count, 2), np.uint32)
        cdef uint32_t* node_ranks = <uint32_t*>address(arrays[0], 4)
        cdef uint32_t* halves = <uint32_t*>address(arrays[1], 4)
        with nogil:
            for index in range(self.remaining_count):
                order[self.contracted + index] = (<uint32_t*>self.remaining.data)[index]
            for index in range(self.nodes):
                poll_at(self.monitor, index)
                ranks[order[index]] = index
            for index in range(self.nodes):
                poll_at(self.monitor, index)
                node_ranks[index] = ranks[numbers[index]]
            for index in range(2 * self.shortcut_count):
                poll_at(self.monitor, index)
                halves[index] = (<uint32_t*>self.halves.data)[index]
        forward = self.overlay.export(FORWARD, order, ranks, self.contracted)
        backward = self.overlay.export(BACKWARD, order, ranks, self.contracted)
        return Hierarchy(arrays[0], forward, backward, arrays[1], self.contracted)
