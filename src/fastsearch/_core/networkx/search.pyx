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
from fastsearch._core.networkx.tree cimport Amount, SearchTree, Label
from fastsearch._core.networkx.prefetching cimport HAS_NO_GIL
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
    PREFETCH_GROUP = 16  # nodes whose dicts are fetched together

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
cdef class Search:
    """Scratch memory for one search at a time. Each method gives (length, path), or None.

    The source and the target are different nodes of the graph. `finish` follows every search.
    """

    cdef SearchTree forward, backward
    cdef Monitor monitor
    cdef uint32_t unpolled
    cdef object weight, heuristic, target
    cdef bint calls_weight, is_multigraph, is_bidirectional
    cdef double cutoff

    # The best route so far through a node that both trees have reached.
    cdef object meeting
    cdef Amount meeting_length

    def __init__(self):
        self.monitor = Monitor(let_others_run)
        self.forward, self.backward = SearchTree(self.monitor), SearchTree(self.monitor)

    def finish(self):
        """Let go of the user's objects, and return how many bytes are still held."""
        self.weight = self.heuristic = self.target = self.meeting = None
        self.forward.rows = self.forward.nodes = self.backward.rows = self.backward.nodes = None
        return self.forward.held_bytes + self.backward.held_bytes

    cdef int configure(self, graph, weight, heuristic, cutoff, bint is_bidirectional) except -1:
        cdef Amount limit = Amount(INFINITY, FLOAT)
        if cutoff:  # to NetworkX, 0 is no limit
            read_number(cutoff, &limit)
        self.cutoff = limit.value
        self.weight, self.calls_weight = weight, callable(weight)
        self.is_multigraph = graph.is_multigraph()
        self.heuristic = heuristic
        self.is_bidirectional = is_bidirectional
        return 0

    def best_first(self, graph, source, target, weight, heuristic=None, cutoff=None):
        """A* (Hart, Nilsson and Raphael, 1968), or with no heuristic Dijkstra's algorithm."""
        cdef SearchTree tree = self.forward
        cdef uint32_t entry, goal = ABSENT, target_tag = tag_of(hash(target))
        cdef Label* label
        self.configure(graph, weight, heuristic, cutoff, False)
        self.target = target
        tree.begin(graph._adj, source)
        while tree.heap_size:
            entry = tree.pop()
            if goal == ABSENT:
                goal = tree.find(target, target_tag)
            if tree.entries[entry].label == goal:
                path = tree.trace_back(entry, True)[::-1]
                path.append(tree.nodes[entry])
                return as_python(tree.entries[entry].g), path
            label = tree.labels + tree.entries[entry].label
            if label.taken == ABSENT or label.latest == entry:
                label.taken = entry
                self.expand(tree, entry)
        return None

    def bidirectional(self, graph, source, target, weight):
        """Dijkstra's algorithm from both ends in turn (Pohl, 1971)."""
        cdef SearchTree tree = self.backward, other = self.forward
        cdef uint32_t entry, across
        cdef Label* label
        self.configure(graph, weight, None, None, True)
        is_directed = graph.is_directed()
        self.forward.begin(graph._succ if is_directed else graph._adj, source)
        self.backward.begin(graph._pred if is_directed else graph._adj, target)
        while tree.heap_size and other.heap_size:
            tree, other = other, tree
            entry = tree.pop()
            label = tree.labels + tree.entries[entry].label
            if label.taken != ABSENT:
                continue
            label.taken = entry
            if self.meeting is not None:
                node = tree.nodes[entry]
                across = other.find(node, tag_of(hash(node)))
                if across != ABSENT and other.labels[across].taken != ABSENT:
                    return as_python(self.meeting_length), self.path_through(self.meeting)
            self.expand(tree, entry)
        return None

    def bidirectional_breadth_first(self, graph, source, target, successors, predecessors):
        """Breadth-first search from both ends, a layer at a time from the one with fewer nodes."""
        cdef SearchTree forward = self.forward, backward = self.backward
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

    cdef int expand_layer(self, SearchTree tree, SearchTree other) except -1:
        """Stop at the first node that the other tree has reached."""
        cdef uint32_t tag, end = tree.entry_count
        while tree.expanded < end:
            for row in tree.rows_of(tree.expanded, min(tree.expanded + PREFETCH_GROUP, end)):
                for node in row:
                    self.poll()
                    tag = tag_of(hash(node))
                    if tree.find(node, tag) == ABSENT:
                        tree.enter(node, tag, ABSENT, Amount(0, 0), 0, tree.expanded)
                        if other.find(node, tag) != ABSENT:
                            self.meeting = node
                            return 0
                tree.expanded += 1
        return 0

    cdef list path_through(self, node):
        return [*reversed(ancestors(self.forward, node)), node, *ancestors(self.backward, node)]

    cdef inline int poll(self) except -1:
        self.unpolled += 1
        return self.monitor.poll() if rarely(self.unpolled % 256 == 0) else 0

    cdef int expand(self, SearchTree tree, uint32_t entry) except -1:
        cdef Py_ssize_t place = 0
        cdef PyObject* head
        cdef PyObject* data
        node = tree.nodes[entry]
        row = tree.rows[node]
        if type(row) is not dict:
            for neighbor, attributes in row.items():
                self.relax(tree, entry, node, neighbor, attributes)
            return 0
        tree.expanded += 1
        if tree.is_beyond_cache and tree.expanded % PREFETCH_GROUP == 0:
            tree.prefetch_open(3 if self.is_multigraph else 2)
        with cython.critical_section(row):  # keeps what is borrowed alive until it is owned
            while PyDict_Next(row, &place, &head, &data):
                neighbor, attributes = <object>head, <object>data
                self.relax(tree, entry, node, neighbor, attributes)
        return 0

    cdef inline int relax(self, SearchTree tree, uint32_t parent, node, neighbor, data) except -1:
        cdef Amount step, estimate = Amount(0, 0)
        self.poll()
        if not self.calls_weight:
            self.read_edge(data, &step)
        elif tree is self.forward:
            read_weight(self.weight(node, neighbor, data), &step)
        else:
            read_weight(self.weight(neighbor, node, data), &step)
        if step.kind == HIDDEN:
            return 0
        cdef Amount g = add(tree.entries[parent].g, step)
        if rarely(g.value >= WHOLE_LIMIT and not g.kind & FLOAT):
            raise Inexact

        cdef uint32_t tag = tag_of(hash(neighbor))
        cdef uint32_t label = tree.find(neighbor, tag)
        if label != ABSENT:
            if tree.labels[label].g <= g.value:
                return 0
            estimate.value = tree.labels[label].h
        elif self.heuristic is not None:
            read_number(self.heuristic(neighbor, self.target), &estimate)
        cdef double priority = g.value + estimate.value
        if priority <= self.cutoff:
            tree.push(tree.enter(neighbor, tag, label, g, estimate.value, parent), priority)
            if self.is_bidirectional:
                self.meet(tree, neighbor, tag, g)
        return 0

    cdef inline int meet(self, SearchTree tree, node, uint32_t tag, Amount g) except -1:
        cdef SearchTree other = self.backward if tree is self.forward else self.forward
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


cdef list ancestors(SearchTree tree, node):
    return tree.trace_back(tree.labels[tree.find(node, tag_of(hash(node)))].latest, False)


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
