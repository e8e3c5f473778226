"""Reads a NetworkX graph for the searches, which see only numbered nodes and arrays of arcs.

A node gets its number when it is first met, and its row is read when it is first expanded. If rows
are not kept, each overwrites the last, and the search is of the graph itself. If they are, they
add up to a copy of as much of the graph as the searches have needed.
"""

cimport cython
from cpython.dict cimport PyDict_GetItemWithError, PyDict_Next
from cpython.object cimport Py_EQ, PyObject, PyObject_RichCompareBool
from libc.string cimport memset

from fastsearch._core.containers.hash_set cimport (
    MAX_ITEMS,
    Slot,
    empty_set,
    fill,
    grow_set,
    insert,
    next_candidate,
    probe_for,
    room_in,
    tag_of,
)
from fastsearch._core.containers.heap cimport sortable, unsortable
from fastsearch._core.containers.memory cimport reserve, resize_zeroed
from fastsearch._core.containers.stamped_array cimport ABSENT
from fastsearch._core.machine cimport rarely
from fastsearch._core.monitor cimport MAX_MEMORY, halt
from fastsearch._core.networkx.prefetching cimport prefetch_dicts, prefetch_weights
from fastsearch._core.networkx.watcher cimport current_version, watch

import numpy as np

from fastsearch._core.networkx.subgraphs import unfiltered


cdef extern from "Python.h":
    const bint HAS_NO_GIL "CYTHON_COMPILING_IN_CPYTHON_FREETHREADING"
    long long PyLong_AsLongLongAndOverflow(object value, int* overflow)

cdef enum:
    CACHED_NODES = 1000  # a smaller graph gains nothing from prefetching
    SMALL_TABLE_BITS = 9

cdef object FLOAT64 = np.float64, INT64 = np.int64
cdef double WHOLE_LIMIT = 2.0**52  # any two integers below this add up exactly
cdef size_t TABLE_OFFSET = dict.__basicsize__ - 2 * sizeof(void*)

# In place of a weight. None will not do: NetworkX looks it up like any other attribute.
UNWEIGHTED = object()


class Inexact(Exception):
    """Only NetworkX's own function is sure to give its answer, or its error."""


cdef int read_number(value, Amount* amount) except -1:
    """Take only numbers that are immutable, not negative, and add up as doubles do."""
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
    return 0 if 0 <= amount.value < WHOLE_LIMIT else check_exact(amount[0])


cdef int check_exact(Amount amount) except -1 nogil:
    if not amount.value >= 0 or (amount.value >= WHOLE_LIMIT and not amount.kind & FLOAT):
        with gil:
            raise Inexact
    return 0


cdef object as_python(Amount amount):
    if amount.kind & FLOAT:
        return FLOAT64(amount.value) if amount.kind & NUMPY else <object>amount.value
    return INT64(amount.value) if amount.kind & NUMPY else <object><long long>amount.value


def new_copy(tuple dicts, weight, bint is_multigraph, size_t rows_to_wait):
    """An empty copy. After so many rows, it keeps those that it reads and watches their dicts."""
    cdef Adjacency copy = Adjacency()
    copy.bind(dicts, weight, is_multigraph)
    copy.rows_to_wait = rows_to_wait
    if not rows_to_wait:
        copy.keep_rows(True)
    return copy


@cython.final
cdef class Adjacency(Owner):
    """One search at a time may read rows into it. Rows that are kept may be shared by threads."""

    def __init__(self):
        self.own(&self.node_memory)
        self.own(&self.arc_memory)
        self.own(&self.numbers.slots)
        self.own(&self.numbers.spare)
        # A program may have thousands of small graphs, each with its copy.
        resize_zeroed(&self.numbers.slots, sizeof(Slot) << SMALL_TABLE_BITS)
        self.numbers.base = 1
        self.numbers.shift, self.numbers.mask = 32 - SMALL_TABLE_BITS, (1 << SMALL_TABLE_BITS) - 1

    cdef int bind(self, tuple dicts, weight, bint is_multigraph) except -1:
        """Begin on a graph, with no node numbered and no row to be kept."""
        if self.node_count:
            empty_set(&self.numbers, self.node_count)
        self.dicts, self.weight, self.is_multigraph = dicts, weight, is_multigraph
        self.is_weighted, self.calls_weight = weight is not UNWEIGHTED, callable(weight)
        self.unfiltered, self.shown = dicts, None
        # A weight function must be given the view of parallel edges, as NetworkX gives it.
        if type(dicts[0]) is not dict and not (is_multigraph and self.calls_weight):
            self.unfiltered, self.shown = unfiltered(dicts, is_multigraph)
        self.is_beyond_cache = (
            not HAS_NO_GIL
            and type(self.unfiltered[0]) is type(self.unfiltered[1]) is dict
            and self.most_nodes() > CACHED_NODES
        )
        self.keeps_rows = self.is_watched = self.has_hidden_edges = False
        self.names = []
        self.node_count = self.name_count = self.rows_read = 0
        self.exponent_sum = self.positive_count = 0
        self.arc_count = UNREAD + 1
        return 0

    cdef int keep_rows(self, bint is_watched) except -1:
        self.keeps_rows, self.is_watched = True, is_watched
        if is_watched:
            self.version = current_version()
            for mapping in self.dicts:
                self.is_dict(mapping)
        return 0

    cdef void forget_rows(self) noexcept:
        """Read the graph itself from now on. The nodes keep their numbers."""
        cdef uint32_t node
        self.keeps_rows = self.is_watched = False
        for node in range(self.node_count):
            self.nodes[node].rows[0].begin = self.nodes[node].rows[1].begin = UNREAD

    cdef void unbind(self) noexcept:
        """Let go of the user's objects."""
        self.dicts = self.unfiltered = self.shown = self.weight = self.names = None

    cdef bint is_current(self) noexcept:
        return self.is_watched and self.version == current_version()

    cdef size_t most_nodes(self) except? 0:
        """The graph has no more. A filtered view other than a subgraph is slow to count."""
        return len(self.dicts[0] if self.shown is None else self.shown)

    cdef double typical_weight(self) noexcept nogil:
        """About the geometric mean of those read so far, which a few huge ones hardly move."""
        return unsortable(self.exponent_sum // max(self.positive_count, <uint64_t>1) << 40)

    def mirrors(self, tuple dicts, bint is_multigraph):
        """Whether it is a copy of these very dicts as they are now."""
        return (
            self.is_current()
            and dicts[0] is self.dicts[0]
            and dicts[1] is self.dicts[1]
            and is_multigraph == self.is_multigraph
        )

    cdef inline bint is_dict(self, mapping) except -1:
        """Every mapping passes through here before it is read, so that none goes unwatched."""
        if type(mapping) is not dict:
            self.is_watched = False  # it may answer differently with no edit to any dict
            return False
        if self.is_watched:
            self.is_watched = watch(mapping)
        return True

    cdef inline uint32_t number(self, key) except? 0xFFFFFFFFU:
        """A node's number, which is new if it has none yet."""
        cdef Probe probe = probe_for(&self.numbers, tag_of(hash(key)))
        cdef PyObject* known
        while next_candidate(&self.numbers, &probe):
            known = self.nodes[probe.number].key
            if known == <PyObject*>key or is_same_node(<object>known, key):
                return probe.number
        return self.add_node(key, &probe)

    cdef inline uint32_t add_node(self, key, const Probe* probe) except? 0xFFFFFFFFU:
        cdef uint32_t node = self.node_count
        reserve(&self.node_memory, (node + 1) * sizeof(Node))
        self.nodes = <Node*>self.node_memory.data
        cdef Node* added = self.nodes + node
        added.rows[0].begin = added.rows[1].begin = UNREAD
        added.key, added.name, added.prefetched_sides = <PyObject*>key, self.add_name(key), 0
        if node < room_in(&self.numbers):
            fill(&self.numbers, probe.slot, probe.tag, node)
        else:
            grow_set(&self.numbers, node, self.monitor)
            insert(&self.numbers, probe.tag, node)
        self.node_count += 1
        return node

    cdef inline uint32_t add_name(self, key) except? 0xFFFFFFFFU:
        if rarely(self.name_count >= MAX_ITEMS):
            halt(MAX_MEMORY)
        self.names.append(key)
        self.name_count += 1
        return self.name_count - 1

    cdef const Row* read_row(self, uint32_t node, int side) except NULL:
        """This may move `nodes` and `arcs`. Unless rows are kept, the row lasts until the next."""
        cdef Py_ssize_t place = 0
        cdef PyObject* head
        cdef PyObject* data
        cdef uint32_t begin = self.arc_count
        cdef set shown = self.shown
        tail = <object>self.nodes[node].key
        row = self.unfiltered[side][tail]
        # A view of a multigraph gives so long a row in the order of the set.
        if shown is not None and (
            type(row) is not dict or (self.is_multigraph and len(row) > 2 * len(shown))
        ):
            row = self.dicts[side][tail]
        if self.is_dict(row):
            with cython.critical_section(row):  # keeps what is borrowed alive until it is owned
                while PyDict_Next(row, &place, &head, &data):
                    neighbor = <object>head
                    attributes = <object>data if self.is_weighted else None
                    if shown is not None and neighbor not in shown:
                        continue
                    if self.is_weighted:
                        self.add_edge(tail, neighbor, attributes, side)
                    else:
                        self.add_arc(neighbor, Amount(1, 0))
        elif self.is_weighted:
            for neighbor, attributes in row.items():
                self.add_edge(tail, neighbor, attributes, side)
        else:
            for neighbor in row:
                self.add_arc(neighbor, Amount(1, 0))
        if self.arc_count > begin:
            memset(self.arcs + self.arc_count, 0, (GROUP - 1) * sizeof(Arc))
        self.rows_read += 1
        self.last_row = Row(begin, self.arc_count)
        if self.keeps_rows:
            self.nodes[node].rows[side] = self.last_row
        else:
            self.arc_count = begin
            if self.rows_read == self.rows_to_wait:
                self.keep_rows(True)
        return &self.last_row

    cdef inline int add_edge(self, tail, head, data, int side) except -1:
        cdef Amount weight = Amount(0, 0)
        cdef bint is_visible = True
        if self.calls_weight:
            if side and not self.is_reversed:
                is_visible = read_weight(self.weight(head, tail, data), &weight)
            else:
                is_visible = read_weight(self.weight(tail, head, data), &weight)
        elif not self.is_multigraph:
            is_visible = self.read_attribute(data, &weight)
        elif self.is_dict(data):
            self.read_parallel_edges(data, &weight)
        else:
            self.read_parallel_edges(dict(enumerate(data.values())), &weight)
        if not is_visible:
            self.has_hidden_edges = True
            return 0
        self.exponent_sum += sortable(weight.value + 0.0) >> 40  # -0.0 becomes 0.0
        self.positive_count += weight.value > 0
        return self.add_arc(head, weight)

    cdef inline int add_arc(self, head, Amount weight) except -1:
        cdef uint32_t node = self.number(head), name = self.nodes[node].name
        cdef PyObject* known = self.nodes[node].key
        if not is_interchangeable(<object>known, head):
            name = self.add_name(head)
        if rarely(self.arc_count % 4096 == 0):
            self.monitor.poll()
        if rarely(self.arc_count >= ABSENT):
            halt(MAX_MEMORY)
        reserve(&self.arc_memory, (self.arc_count + GROUP) * sizeof(Arc))
        self.arcs = <Arc*>self.arc_memory.data
        self.arcs[self.arc_count] = Arc(weight.value, node, name << KIND_BITS | weight.kind)
        self.arc_count += 1
        return 0

    cdef inline int read_parallel_edges(self, edges, Amount* weight) except -1:
        """The first of the least weights."""
        cdef Amount parallel
        cdef bint is_first = True
        cdef Py_ssize_t place = 0
        cdef PyObject* found
        with cython.critical_section(edges):
            while PyDict_Next(edges, &place, NULL, &found):
                attributes = <object>found
                if not self.read_attribute(attributes, &parallel):
                    raise Inexact
                if is_first or parallel.value < weight.value:
                    weight[0], is_first = parallel, False
        if is_first:
            raise Inexact
        return 0

    cdef inline bint read_attribute(self, attributes, Amount* weight) except -1:
        """False if it is None, which hides the edge."""
        cdef PyObject* name = <PyObject*>self.weight
        cdef PyObject* found
        # What is only borrowed, another thread may free meanwhile if there is no GIL.
        if not self.is_dict(attributes) or HAS_NO_GIL:
            return read_weight(attributes.get(self.weight, 1), weight)
        found = PyDict_GetItemWithError(attributes, <object>name)
        return read_weight(1, weight) if found == NULL else read_weight(<object>found, weight)

    cdef int prefetch_rows(self, const uint32_t* nodes, size_t count, int side) except -1:
        """Bring the dicts of nodes that will soon be read into the processor's cache."""
        cdef Node* node
        cdef PyObject* row
        cdef size_t index
        rows = []
        for index in range(count):
            node = self.nodes + nodes[index]
            if node.rows[side].begin == UNREAD and not node.prefetched_sides >> side & 1:
                node.prefetched_sides |= 1 << side
                row = PyDict_GetItemWithError(self.unfiltered[side], <object>node.key)
                if row != NULL:
                    rows.append(<object>row)
        if self.is_weighted:
            attributes = []
            prefetch_dicts(rows, 1 + self.is_multigraph, attributes, TABLE_OFFSET)
            prefetch_weights(attributes, self.weight, self.calls_weight)
        else:
            prefetch_dicts(rows, 1, None, TABLE_OFFSET)
        return 0


cdef inline bint read_weight(value, Amount* weight) except -1:
    if value is None:
        return False
    read_number(value, weight)
    return True


cdef inline bint is_same_node(one, other) except -1:
    """A dict compares only keys of equal hash, and `==` may fail on those of unlike types."""
    if rarely(type(one) is not type(other)) and hash(one) != hash(other):
        return False
    return PyObject_RichCompareBool(one, other, Py_EQ)


cdef inline bint is_interchangeable(one, other) noexcept:
    """Of two equal keys. Equal tuples, say, may hold numbers of different types."""
    return one is other or (type(one) is type(other) and (type(one) is int or type(one) is str))
