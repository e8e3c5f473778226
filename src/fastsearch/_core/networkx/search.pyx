"""NetworkX's searches between two nodes, over the dicts of the graph itself.

They cannot be settings of the best-first loop, since they must break every tie as NetworkX
does, which at times means expanding a superseded entry. Where its arithmetic might differ
from that of doubles, or a negative number would make it misbehave, they raise `Inexact`.
"""

cimport cython
from cpython.dict cimport PyDict_Next
from cpython.object cimport PyObject
from libc.math cimport INFINITY
from libc.stdint cimport uint32_t

from fastsearch._core.containers.hash_set cimport tag_of
from fastsearch._core.containers.stamped_array cimport ABSENT
from fastsearch._core.networkx.front cimport Amount, Front, Label
from fastsearch._core.networkx.warming cimport HAS_NO_GIL
from fastsearch._core.machine cimport rarely
from fastsearch._core.monitor cimport Monitor

import numpy as np


cdef extern from "Python.h":
    long long PyLong_AsLongLongAndOverflow(object value, int* overflow)

# The kind of a sum is the union of the kinds of its terms.
cdef enum:
    FLOAT = 1
    NUMPY = 2
    HIDDEN = 4  # a weight of None

cdef enum:
    BURST = 16  # nodes whose dicts are fetched together

cdef object FLOAT64 = np.float64, INT64 = np.int64
cdef tuple TYPE_OF_KIND = (int, float, INT64, FLOAT64)
cdef double WHOLE_LIMIT = 2.0**52  # any two integers below this add up exactly


class Inexact(Exception):
    """Only NetworkX's own search is sure to give its answer."""


cdef inline int read_number(value, Amount* amount) except -1:
    cdef int overflow
    if type(value) is float:
        amount[0] = Amount(value, FLOAT)
    elif type(value) is int or type(value) is bool:
        amount[0] = Amount(<double>PyLong_AsLongLongAndOverflow(value, &overflow), 0)
    elif type(value) is FLOAT64:
        amount[0] = Amount(value, FLOAT | NUMPY)
    elif type(value) is INT64:
        amount[0] = Amount(value, NUMPY)
    else:
        raise Inexact
    if rarely(not amount.value >= 0 or (amount.value >= WHOLE_LIMIT and not amount.kind & FLOAT)):
        raise Inexact
    return 0


cdef inline Amount add(Amount one, Amount other) noexcept:
    return Amount(one.value + other.value, one.kind | other.kind)


cdef object as_python(Amount amount):
    return TYPE_OF_KIND[amount.kind](amount.value)


def let_others_run(monitor):
    """Python code would have given up the GIL by now."""
    with nogil:
        pass


@cython.final
cdef class LiveSearch:
    """Scratch memory for one search at a time. Each method gives (length, path), or None.

    The source and the target are different nodes of the graph. `finish` follows every search.
    """

    cdef Front forward, backward
    cdef Monitor monitor
    cdef uint32_t unpolled
    cdef object weight, heuristic, target
    cdef bint calls_weight, is_multigraph, is_two_way
    cdef double cutoff

    # The best route so far through a node that both fronts have reached.
    cdef object meeting
    cdef Amount meeting_length

    def __init__(self):
        self.monitor = Monitor(let_others_run)
        self.forward, self.backward = Front(self.monitor), Front(self.monitor)

    def finish(self):
        """Let go of the user's objects, and return how many bytes are still held."""
        self.weight = self.heuristic = self.target = self.meeting = None
        self.forward.rows = self.forward.nodes = self.backward.rows = self.backward.nodes = None
        return self.forward.held_bytes + self.backward.held_bytes

    cdef int configure(self, graph, weight, heuristic, cutoff, bint is_two_way) except -1:
        cdef Amount limit = Amount(INFINITY, FLOAT)
        if cutoff:  # to NetworkX, 0 is no limit
            read_number(cutoff, &limit)
        self.cutoff = limit.value
        self.weight, self.calls_weight = weight, callable(weight)
        self.is_multigraph = graph.is_multigraph()
        self.heuristic = heuristic
        self.is_two_way = is_two_way
        return 0

    def one_way(self, graph, source, target, weight, heuristic=None, cutoff=None):
        """A*, which with no heuristic is Dijkstra's algorithm."""
        cdef Front front = self.forward
        cdef uint32_t entry, goal = ABSENT, target_tag = tag_of(hash(target))
        cdef Label* label
        self.configure(graph, weight, heuristic, cutoff, False)
        self.target = target
        front.begin(graph._adj, source)
        while front.heap_size:
            entry = front.pop()
            if goal == ABSENT:
                goal = front.find(target, target_tag)
            if front.entries[entry].label == goal:
                path = front.trace_back(entry, True)[::-1]
                path.append(front.nodes[entry])
                return as_python(front.entries[entry].g), path
            label = front.labels + front.entries[entry].label
            if label.taken == ABSENT or label.latest == entry:
                label.taken = entry
                self.expand(front, entry)
        return None

    def two_way(self, graph, source, target, weight):
        """Dijkstra's algorithm from both ends in turn."""
        cdef Front front = self.backward, other = self.forward
        cdef uint32_t entry, across
        cdef Label* label
        self.configure(graph, weight, None, None, True)
        is_directed = graph.is_directed()
        self.forward.begin(graph._succ if is_directed else graph._adj, source)
        self.backward.begin(graph._pred if is_directed else graph._adj, target)
        while front.heap_size and other.heap_size:
            front, other = other, front
            entry = front.pop()
            label = front.labels + front.entries[entry].label
            if label.taken != ABSENT:
                continue
            label.taken = entry
            if self.meeting is not None:
                node = front.nodes[entry]
                across = other.find(node, tag_of(hash(node)))
                if across != ABSENT and other.labels[across].taken != ABSENT:
                    return as_python(self.meeting_length), self.path_through(self.meeting)
            self.expand(front, entry)
        return None

    def by_layers(self, graph, source, target, successors, predecessors):
        """Breadth-first search from both ends, a layer at a time from the one with fewer nodes."""
        cdef Front forward = self.forward, backward = self.backward
        forward.begin(successors, source)
        backward.begin(predecessors, target)
        while self.meeting is None:
            ahead = forward.entry_count - forward.expanded
            behind = backward.entry_count - backward.expanded
            if not ahead or not behind:
                return None
            if ahead <= behind:
                self.expand_layer(forward, backward)
            else:
                self.expand_layer(backward, forward)
        path = self.path_through(self.meeting)
        return len(path) - 1, path

    cdef int expand_layer(self, Front front, Front other) except -1:
        """Stop at the first node that the other front has reached."""
        cdef uint32_t tag, end = front.entry_count
        while front.expanded < end:
            for row in front.rows_of(front.expanded, min(front.expanded + BURST, end)):
                for node in row:
                    self.poll()
                    tag = tag_of(hash(node))
                    if front.find(node, tag) == ABSENT:
                        front.enter(node, tag, ABSENT, Amount(0, 0), 0, front.expanded)
                        if other.find(node, tag) != ABSENT:
                            self.meeting = node
                            return 0
                front.expanded += 1
        return 0

    cdef list path_through(self, node):
        return [*reversed(trail(self.forward, node)), node, *trail(self.backward, node)]

    cdef inline int poll(self) except -1:
        self.unpolled += 1
        return self.monitor.poll() if rarely(self.unpolled % 256 == 0) else 0

    cdef int expand(self, Front front, uint32_t entry) except -1:
        cdef Py_ssize_t place = 0
        cdef PyObject* head
        cdef PyObject* data
        node = front.nodes[entry]
        row = front.rows[node]
        if type(row) is not dict:
            for neighbor, attributes in row.items():
                self.relax(front, entry, node, neighbor, attributes)
            return 0
        front.expanded += 1
        if front.is_beyond_cache and front.expanded % BURST == 0:
            front.warm_open(3 if self.is_multigraph else 2)
        with cython.critical_section(row):  # keeps what is borrowed alive until it is owned
            while PyDict_Next(row, &place, &head, &data):
                neighbor, attributes = <object>head, <object>data
                self.relax(front, entry, node, neighbor, attributes)
        return 0

    cdef inline int relax(self, Front front, uint32_t parent, node, neighbor, data) except -1:
        cdef Amount step, estimate = Amount(0, 0)
        self.poll()
        if not self.calls_weight:
            self.read_edge(data, &step)
        elif front is self.forward:
            read_weight(self.weight(node, neighbor, data), &step)
        else:
            read_weight(self.weight(neighbor, node, data), &step)
        if step.kind == HIDDEN:
            return 0
        cdef Amount g = add(front.entries[parent].g, step)
        if rarely(g.value >= WHOLE_LIMIT and not g.kind & FLOAT):
            raise Inexact

        cdef uint32_t tag = tag_of(hash(neighbor))
        cdef uint32_t label = front.find(neighbor, tag)
        if label != ABSENT:
            if front.labels[label].g <= g.value:
                return 0
            estimate.value = front.labels[label].h
        elif self.heuristic is not None:
            read_number(self.heuristic(neighbor, self.target), &estimate)
        cdef double priority = g.value + estimate.value
        if priority <= self.cutoff:
            front.push(front.enter(neighbor, tag, label, g, estimate.value, parent), priority)
            if self.is_two_way:
                self.meet(front, neighbor, tag, g)
        return 0

    cdef inline int meet(self, Front front, node, uint32_t tag, Amount g) except -1:
        cdef Front other = self.backward if front is self.forward else self.forward
        cdef uint32_t label = other.find(node, tag)
        cdef Amount length
        if label != ABSENT:
            length = add(g, other.entries[other.labels[label].latest].g)
            if self.meeting is None or length.value < self.meeting_length.value:
                self.meeting, self.meeting_length = node, length
        return 0

    cdef inline int read_edge(self, data, Amount* step) except -1:
        """The weight attribute, or on a multigraph the first of the least."""
        cdef Amount parallel
        if not self.is_multigraph:
            return read_weight(attribute(data, self.weight), step)
        step.kind = HIDDEN
        for attributes in (<dict>data).values() if type(data) is dict else data.values():
            read_number(attribute(attributes, self.weight), &parallel)
            if step.kind == HIDDEN or parallel.value < step.value:
                step[0] = parallel
        return 0


cdef list trail(Front front, node):
    return front.trace_back(front.labels[front.find(node, tag_of(hash(node)))].latest, False)


cdef inline int read_weight(value, Amount* step) except -1:
    if value is None:
        step.kind = HIDDEN
        return 0
    return read_number(value, step)


cdef inline object attribute(attributes, name):
    # Cython's own `get` borrows the value, which with no GIL another thread may free meanwhile.
    if not HAS_NO_GIL and type(attributes) is dict:
        return (<dict>attributes).get(name, 1)
    return attributes.get(name, 1)
