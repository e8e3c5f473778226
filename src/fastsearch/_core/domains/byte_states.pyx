"""What the domains share whose states are rows of bytes, and whose paths are moves."""

from libc.string cimport memcpy, memmove, memset

from fastsearch._core.containers.byte_store cimport (
    empty_store,
    intern_draft,
    keep_first,
    set_up_store,
    tag_of_state,
)
from fastsearch._core.containers.hash_set cimport BYTES_PER_ITEM
from fastsearch._core.containers.memory cimport address
from fastsearch._core.domains.domain cimport Node

import numpy as np


cdef class ByteStates(Domain):
    """A node's state is a number in the store.

    A subclass calls `store_root` in `add_start`. In `produce` it writes to `draft()`, and then
    calls `store_draft`.
    """

    def __init__(self, size_t width):
        set_up_store(&self.store, self, width)
        self.has_moves = True
        self.width = width
        self.shown_bytes = 8 * width
        self.state_bytes = 2 * self.store.stride + BYTES_PER_ITEM

    cdef uint32_t store_root(self, const uint8_t* state, bint is_first) except? 0xFFFFFFFFU nogil:
        if is_first:
            empty_store(&self.store)
        cdef uint8_t* root = new_draft(&self.store)
        memset(root, 0, self.store.stride)
        memcpy(root, state, self.width)
        return self.store_draft()

    cdef uint32_t store_draft(self) except? 0xFFFFFFFFU nogil:
        if self.keeps_only_path:  # then no state is looked up
            self.store.count += 1
            return self.store.count - 1
        cdef uint32_t tag = tag_of_state(self.board(self.store.count), self.store.stride)
        return intern_draft(&self.store, tag, self.monitor)

    cdef int forget_after(self, const Node* node) except -1 nogil:
        self.store.count = <uint32_t>node.state + 1
        return 0

    cdef int forget_between(self, const Node* parent, Node* child) except -1 nogil:
        keep_first(&self.store, parent.state + 1)
        memmove(self.board(self.store.count), self.board(child.state), self.store.stride)
        child.state = self.store_draft()
        return 0

    cdef object describe(self, const Node* node):
        return tuple(<bytes>self.board(node.state)[:self.width])

    cdef object describe_all(self, const Node* nodes, size_t count):
        rows = np.empty((count, self.width), np.uint8)
        cdef uint8_t* out = <uint8_t*>address(rows, 1)
        cdef size_t number
        for number in range(count):
            memcpy(out + number * self.width, self.board(nodes[number].state), self.width)
        return rows
