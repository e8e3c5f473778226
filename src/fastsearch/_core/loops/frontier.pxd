# What a best-first search holds between expansions: its settings, OPEN and the incumbent.

from libc.stdint cimport int64_t, uint32_t, uint64_t

from fastsearch._core.containers.memory cimport Buffer
from fastsearch._core.containers.open_list cimport OpenList
from fastsearch._core.domains.domain cimport Node
from fastsearch._core.loops.tree cimport Order, Tree
from fastsearch._core.searcher cimport Tally


cdef class Frontier(Tree):
    cdef bint takes_cheaper, is_narrow
    cdef Order narrow_order
    cdef uint64_t layer_mask

    # These outlive the loop, which can go on where it paused.
    cdef OpenList queue
    cdef bint is_sorted  # see `put_last`
    cdef size_t passed
    cdef int64_t open_size
    cdef uint32_t current  # the node last taken
    cdef double least_h
    cdef bint dropped  # whether `max_cost` has hidden anything
    cdef Buffer pending  # successors that wait for a batched heuristic
    cdef size_t pending_count

    cdef bint keeps_incumbent, ends_at_goal
    cdef uint32_t incumbent  # or ABSENT
    cdef double incumbent_cost
    cdef double ceiling  # on g: `max_cost`, or just under the incumbent's cost

    cdef size_t start_count  # in a search with no goal; otherwise 0
    cdef size_t start_bytes  # of a board, or 0 where the starts are indices
    cdef const void* starts

    cdef int choose_keys(self) except -1
    cdef int conclude(self, int ending, Tally* tally) except -1 nogil
    cdef double least_f(self) noexcept nogil
    cdef int note_incumbent(self, const Node* goal) except -1 nogil
    cdef int postpone(self, const Node* child) except -1 nogil
    cdef int add_start(self, size_t position, Node* root) except -1 nogil


cdef inline Node* attach(Frontier frontier, OpenList* queue) noexcept nogil:
    """Point OPEN at its memory, and return the nodes. Growing moves them all."""
    queue.heap, queue.later = frontier.heap.data, <uint64_t*>frontier.later.data
    return <Node*>frontier.nodes.data


cdef inline bint is_pruned(Frontier frontier, const Node* node) noexcept nogil:
    """Whether an incumbent has made it useless since it entered OPEN."""
    cdef double most = frontier.incumbent_cost if frontier.ends_at_goal else frontier.ceiling
    return node.g + node.h > most
