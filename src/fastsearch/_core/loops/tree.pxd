# The nodes of a search that keeps them all, with OPEN and CLOSED over them.
#
# A node's number is its place in `nodes`, and so the order in which it entered OPEN.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t, uint64_t

from fastsearch._core.containers.hash_set cimport (
    HashSet,
    Probe,
    Slot,
    fill,
    next_candidate,
    probe_for,
    remove,
    tag_of,
)
from fastsearch._core.containers.heap cimport WideKey, sortable
from fastsearch._core.containers.memory cimport Buffer
from fastsearch._core.containers.stamped_array cimport (
    ABSENT,
    StampedArray,
    clear_number,
    cover,
    number_at,
    set_number,
)
from fastsearch._core.domains.domain cimport Domain, Node
from fastsearch._core.domains.packed_tiles cimport PackedTiles
from fastsearch._core.loops.loop cimport AnyDomain, Loop
from fastsearch._core.searcher cimport Query, Tally

cdef extern from *:
    const uint32_t SETTLED "0x80000000u"  # marks `Node.parent` once the node is out of OPEN
    const uint32_t DEFERRED "0x40000000u"  # marks it if the node waits behind all that are not


ctypedef fused Key:
    uint64_t
    WideKey


cdef struct Order:
    # A priority is `g_factor * g + h_factor * h + offset`.
    double g_factor, h_factor, offset
    double tie_factor  # of h
    const uint32_t* label_ranks
    uint32_t flip  # of a node's number: all ones if the last in goes first


cdef class Tree(Loop):
    cdef Buffer nodes, heap, later, path, taken
    cdef uint32_t count
    cdef size_t room  # for nodes in every container; `grow` makes more
    cdef size_t taken_count
    cdef HashSet hashed  # CLOSED for packed boards, which also covers OPEN
    cdef StampedArray indexed  # the same for any other domain
    cdef Order order
    cdef object label_ranks
    cdef uint32_t closest_number
    cdef bint defers_cheaper
    cdef bint is_batched  # the heuristic
    cdef size_t width
    cdef list incumbents  # for a trace

    cdef int begin(self, const Query* query, Node* root, Tally* tally) except -1 nogil
    cdef int clear(self) except -1 nogil
    cdef int grow(self) except -1 nogil
    cdef uint32_t latest(self, uint32_t number) noexcept nogil
    cdef size_t trace_back(self, uint32_t number) except 0 nogil
    cdef int succeed(self, uint32_t number, Tally* tally) except -1 nogil
    cdef int note_taken(self, uint32_t number) except -1 nogil
    cdef tuple explain(self, int ending)
    cdef object settled(self, int ending)


cdef inline uint32_t look_up(
    Tree tree, AnyDomain domain, uint64_t state, Slot** place
) except? 0xFFFFFFFFU nogil:
    """The number of a state's node, or ABSENT. `place` is for `remember`."""
    cdef uint32_t number
    cdef Probe probe
    if AnyDomain is PackedTiles:
        probe = probe_for(&tree.hashed, tag_of(state))
        while next_candidate(&tree.hashed, &probe):
            if (<Node*>tree.nodes.data)[probe.number].state == state:
                break
        number, place[0] = probe.number, probe.slot
    else:
        if AnyDomain is Domain:
            cover(&tree.indexed, state)
        number = number_at(&tree.indexed, state)
    return min(number, <uint32_t>ABSENT)


cdef inline uint32_t remember(
    Tree tree, AnyDomain domain, const Node* node, Slot* place
) noexcept nogil:
    """Store a node as the one for its state, and return its number."""
    cdef uint32_t number = tree.count
    cdef Node* stored = <Node*>tree.nodes.data + number
    # Field by field: a wide copy would stall on the narrow writes that have just made the node.
    stored.state, stored.g, stored.h = node.state, node.g, node.h
    stored.parent, stored.note = node.parent, node.note
    tree.count = number + 1
    if AnyDomain is PackedTiles:
        fill(&tree.hashed, place, tag_of(node.state), number)
    else:
        set_number(&tree.indexed, node.state, number)
    return number


cdef inline void forget_last(Tree tree, AnyDomain domain) noexcept nogil:
    """Undo a `remember` of a state that had no node."""
    tree.count -= 1
    cdef uint64_t state = (<Node*>tree.nodes.data)[tree.count].state
    if AnyDomain is PackedTiles:
        remove(&tree.hashed, tag_of(state), tree.count)
    else:
        clear_number(&tree.indexed, state)


cdef inline bint make_key(
    const Order* order, const Node* node, uint32_t number, Key* key
) noexcept nogil:
    """Return whether it fits, which a narrow key may not."""
    cdef double priority = order.g_factor * node.g + order.h_factor * node.h + order.offset
    if Key is WideKey:
        key.priority = sortable(priority)
        key.tie = sortable(order.tie_factor * node.h)
        if order.label_ranks != NULL:
            key.tie = order.label_ranks[node.state]
        key.order = number ^ order.flip
    else:
        if priority >= 0xFFFFFFFFU:
            return False
        key[0] = <uint64_t><int64_t>priority << 32 | (number ^ order.flip)
    return True


cdef inline void defer_key(const Node* node, WideKey* key) noexcept nogil:
    """Put it behind every key that is not deferred, and among the rest by g."""
    key.priority, key.tie = sortable(INFINITY), sortable(node.g)


cdef inline uint32_t number_of(const Order* order, Key key) noexcept nogil:
    if Key is WideKey:
        return <uint32_t>key.order ^ order.flip
    else:
        return <uint32_t>key ^ order.flip
