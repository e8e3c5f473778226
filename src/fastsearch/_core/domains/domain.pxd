# The contract between a search space and the loops. `domain.pyx` says what each method does.

from libc.stdint cimport uint32_t, uint64_t

from fastsearch._core.containers.memory cimport Owner
from fastsearch._core.domains.heuristic cimport Heuristic
from fastsearch._core.searcher cimport Query
from fastsearch._core.monitor cimport Monitor


cdef struct Node:
    uint64_t state  # a packed board, or else a dense index
    double g
    double h
    uint32_t parent  # the loop's own
    uint32_t note  # the domain's own


# The domains for which each loop is compiled apart, with their hot methods inline.
# Any other is called through the methods of `Domain`, and needs no change to a loop.
# A loop casts a domain to the class of its kind, so every other must stay GENERAL.
cdef enum Kind:
    GENERAL
    PACKED_TILES
    GRAPH
    GRID


cdef class Domain(Owner):
    cdef char padding[64]  # keeps two threads' domains out of one cache line
    cdef Kind kind
    cdef bint has_moves  # a path is its moves, and deepening prunes only the undoing one
    cdef size_t step_bytes  # if not the usual 1 for a move, or 4 for an index
    cdef bint calls_python
    cdef readonly size_t size  # how many indices there are, if known
    cdef size_t state_bytes  # what the domain stores for each state that it meets
    cdef size_t shown_bytes  # what `describe` makes of one
    cdef double whole_ceiling  # if every cost and h is whole, the largest h; otherwise -1
    cdef Heuristic custom  # the user's heuristic, or None
    cdef bint has_custom

    cdef Query query  # where states are indices

    # The loop sets these before `begin`.
    cdef Monitor monitor
    cdef size_t state_limit
    cdef bint keeps_only_path
    cdef bint postpones  # `ask` gives 0, and the loop will call `ask_many`

    cdef int configure(self, options) except -1
    cdef int finish(self) except -1
    cdef int begin(self, const Query* query, Node* root) except -1 nogil
    cdef int add_start(self, const Query* query, Node* root, bint is_first) except -1 nogil
    cdef int is_goal(self, const Node* node) except -1 nogil
    cdef void expect(self, const Node* node) noexcept nogil
    cdef uint32_t open(self, Node* node) except? 0xFFFFFFFFU nogil
    cdef int produce(self, const Node* parent, uint32_t index, Node* child) except -1 nogil
    cdef double estimate(self, const Node* parent, Node* child) except -1 nogil
    cdef int forget_after(self, const Node* node) except -1 nogil
    cdef int forget_between(self, const Node* parent, Node* child) except -1 nogil
    cdef double step_cost(self, const Node* parent, const Node* child) noexcept nogil
    cdef uint32_t step(self, const Node* node) except? 0xFFFFFFFFU nogil
    cdef object export(self, object steps)
    cdef object describe(self, const Node* node)
    cdef object describe_all(self, const Node* nodes, size_t count)
    cdef double ask(self, const Node* node) except -1 nogil
    cdef int ask_many(self, Node* nodes, size_t count) except -1 with gil
