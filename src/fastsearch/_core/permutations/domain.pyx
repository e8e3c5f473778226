"""A permutation puzzle as the shared loops see it. A node's note is the move that led to it."""

cimport cython
from libc.math cimport INFINITY, ceil
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcmp

from fastsearch._core.containers.byte_store cimport state_at
from fastsearch._core.domains.byte_states cimport ByteStates
from fastsearch._core.domains.domain cimport Node
from fastsearch._core.permutations.definition cimport Definition
from fastsearch._core.searcher cimport Query


@cython.final
cdef class PermutationDomain(ByteStates):
    cdef Definition definition
    cdef bint is_hamming
    cdef double scale

    def __init__(self, Definition definition not None):
        ByteStates.__init__(self, definition.places)
        self.definition = definition
        self.step_bytes = 1 if definition.move_count <= 256 else 4

    cdef int configure(self, options) except -1:
        ByteStates.configure(self, options)
        self.is_hamming, self.scale = options.heuristic == "hamming", options.scale
        if not self.has_custom:
            self.whole_ceiling = self.width
        return 0

    cdef int begin(self, const Query* query, Node* root) except -1 nogil:
        root.state = self.store_root(query.board, True)
        root.h = self.estimate(NULL, root)
        return 1

    cdef int is_goal(self, const Node* node) except -1 nogil:
        return self.definition.is_goal(self.board(node.state))

    cdef uint32_t open(self, Node* node) except? 0xFFFFFFFFU nogil:
        return self.definition.move_count

    cdef int produce(self, const Node* parent, uint32_t index, Node* child) except -1 nogil:
        cdef size_t place, stride = self.store.stride
        cdef uint8_t* after = self.draft()
        cdef const uint8_t* before = self.board(parent.state)
        cdef const uint8_t* move = <uint8_t*>self.definition.move_rows.data + index * stride
        for place in range(stride):
            after[place] = before[move[place]]
        child.state = self.store_draft()
        child.note = index
        child.g = parent.g + 1
        return 1

    cdef double estimate(self, const Node* parent, Node* child) except -1 nogil:
        cdef const uint8_t* state = self.board(child.state)
        cdef size_t ancestor
        if self.keeps_only_path:  # the store is then the path, which must not cross itself
            for ancestor in range(child.state):
                if memcmp(self.board(ancestor), state, self.store.stride) == 0:
                    return INFINITY
        if self.has_custom:
            return self.ask(child)
        return ceil(self.misplaced(state) / self.scale) if self.is_hamming else 0

    cdef uint32_t misplaced(self, const uint8_t* state) noexcept nogil:
        """In how many places it differs from the goal that it is most like."""
        cdef const uint8_t* goal
        cdef uint32_t count, least = 256
        cdef size_t number, place
        for number in range(self.definition.goal_store.count):
            goal, count = state_at(&self.definition.goal_store, number), 0
            for place in range(self.store.stride):
                count += state[place] != goal[place]
            least = min(least, count)
        return least

    cdef uint32_t step(self, const Node* node) except? 0xFFFFFFFFU nogil:
        return node.note
