# A graph's adjacency dicts as arrays, which are filled a row at a time as searches ask.

cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport uint32_t, uint64_t

from fastsearch._core.containers.hash_set cimport HashSet, Probe
from fastsearch._core.containers.memory cimport Buffer, Owner
from fastsearch._core.monitor cimport Monitor

# The kinds of Python number. The kind of a sum is the union of the kinds of its terms.
cdef enum:
    FLOAT = 1
    NUMPY = 2
    KIND_BITS = 2
    KIND_MASK = 3

cdef enum:
    UNREAD = 0  # as the beginning of a row
    GROUP = 4  # so many arcs can be read from any one on, whatever row they are in


cdef struct Amount:
    double value
    uint32_t kind


cdef struct Arc:
    double weight
    uint32_t head
    uint32_t name_and_kind  # the head's name in this row, above the weight's kind


# The arcs of one node.
cdef struct Row:
    uint32_t begin
    uint32_t end


cdef struct Node:
    Row rows[2]  # by side: successors, then predecessors
    PyObject* key  # `Adjacency.names` holds the reference
    uint32_t name
    uint32_t prefetched_sides


cdef int read_number(value, Amount* amount) except -1
cdef int check_exact(Amount amount) except -1 nogil
cdef object as_python(Amount amount)


@cython.final
cdef class Adjacency(Owner):
    cdef tuple dicts  # by side: mappings from a node to its neighbours
    cdef tuple unfiltered  # the same, or for a subgraph those of the whole graph
    cdef set shown  # the nodes of a subgraph, or None
    cdef object weight
    cdef bint is_weighted, calls_weight, is_multigraph, is_reversed, is_beyond_cache
    cdef bint keeps_rows, is_watched
    cdef bint has_hidden_edges  # met so far: their weight is None
    cdef uint64_t version
    cdef size_t rows_to_wait  # before a copy begins to keep them
    cdef readonly size_t rows_read
    cdef public size_t rows_used

    # Equal keys, such as 1 and 1.0, are one node. A result shows the one that NetworkX would meet.
    cdef list names
    cdef HashSet numbers
    cdef Buffer node_memory, arc_memory
    cdef Node* nodes
    cdef Arc* arcs
    cdef uint32_t node_count, name_count, arc_count
    cdef Row last_row
    cdef uint64_t exponent_sum, positive_count  # of the weights read
    cdef Monitor monitor

    cdef int bind(self, tuple dicts, weight, bint is_multigraph) except -1
    cdef int keep_rows(self, bint is_watched) except -1
    cdef void forget_rows(self) noexcept
    cdef void unbind(self) noexcept
    cdef bint is_current(self) noexcept
    cdef size_t most_nodes(self) except? 0
    cdef double typical_weight(self) noexcept nogil
    cdef uint32_t number(self, key) except? 0xFFFFFFFFU
    cdef uint32_t add_node(self, key, const Probe* probe) except? 0xFFFFFFFFU
    cdef uint32_t add_name(self, key) except? 0xFFFFFFFFU
    cdef const Row* read_row(self, uint32_t node, int side) except NULL
    cdef int add_edge(self, tail, head, data, int side) except -1
    cdef int add_arc(self, head, Amount weight) except -1
    cdef int read_parallel_edges(self, edges, Amount* weight) except -1
    cdef bint read_attribute(self, attributes, Amount* weight) except -1
    cdef bint is_dict(self, mapping) except -1
    cdef int prefetch_rows(self, const uint32_t* nodes, size_t count, int side) except -1
